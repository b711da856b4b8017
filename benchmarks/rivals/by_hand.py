"""The rules of the three example scenarios written out again, as anyone who uses a dice library has to.

A state holds only what can matter: Vigor, the bleeding wounds and each piece's Durability.
"""

from collections import Counter
from functools import cache

PARTS = ("face", "head", "neck", "torso", "back", "groin", "arm", "hand", "leg", "foot")
MATERIALS = {"leather": (2, 4), "mail": (3, 6), "plate": (4, 8)}
SCENARIOS = {
    "guard": ("slashing", 0, 12, (("plate", "head"), ("mail", "torso back groin arm"), ("leather", "foot"))),
    "knight": (
        "blunt",
        1,
        30,
        (("plate", "face head neck"), ("plate", "torso back"), ("mail", "arm hand"), ("mail", "groin leg foot")),
    ),
    "champion": (
        "acid",
        0,
        40,
        (
            ("plate", "face head neck"),
            ("plate", "torso back"),
            ("mail", "torso back groin arm"),
            ("leather", "hand"),
            ("mail", "leg"),
            ("leather", "foot"),
        ),
    ),
}
BAND_VIGOR = (0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 6)
DOWN = (0, 0, ())
WAYS = 10 * 12 * 3


def start(name):
    _, _, vigor, armor = SCENARIOS[name]
    return vigor, 0, tuple(MATERIALS[material][1] for material, _ in armor)


@cache
def blows(name, intact):
    """How many of the `WAYS` give each (Vigor lost, new bleeding, piece worn, wear)."""
    damage, modifier, vigor, armor = SCENARIOS[name]
    found = Counter()
    for part in PARTS:
        piece, protection = None, 0
        for at, (material, covers) in enumerate(armor):
            own = MATERIALS[material][0] + 2 * (damage == "slashing" and material != "leather")
            if intact[at] and part in covers.split() and own > protection:
                piece, protection = at, own
        for d12 in range(1, 13):
            severity = min(12, max(0, d12 + modifier - protection))
            lost = BAND_VIGOR[severity] + (severity >= 7 and part in ("neck", "torso"))
            wear = 3 if severity >= 10 else int(severity >= 7)
            thirds_bleeding = 0
            if damage == "blunt":
                lost += severity >= 1 or piece is not None
                thirds_bleeding = 3 * (severity >= 10 and part in ("torso", "back", "groin"))
            elif damage == "slashing":
                thirds_bleeding = 3 if severity >= 7 else int(severity >= 4)
            else:
                lost += severity >= 7
                wear += 2
            worn = (piece, wear) if wear and piece is not None else (0, 0)
            lost = vigor if severity == 12 else lost
            found[lost, 1, *worn] += thirds_bleeding
            found[lost, 0, *worn] += 3 - thirds_bleeding
    return +found


def after(state, blow):
    """The state after a blow and the end of its round."""
    vigor, bleeding, durability = state
    lost, bleeds, piece, wear = blow
    bleeding = min(3, bleeding + bleeds)
    vigor -= lost + bleeding
    if vigor <= 0:
        return DOWN
    if wear:
        durability = (*durability[:piece], max(0, durability[piece] - wear), *durability[piece + 1 :])
    return vigor, bleeding, durability
