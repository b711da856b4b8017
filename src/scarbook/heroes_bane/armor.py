"""Making pieces of armor, and what they do to a blow."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import asdict, replace

from scarbook.dice import D6, Dice
from scarbook.errors import BadInput, located
from scarbook.heroes_bane.body import anatomy
from scarbook.heroes_bane.fighter import Fighter, Piece
from scarbook.names import listed, pick
from scarbook.rulesets import Armor, Ruleset
from scarbook.rulesets.places import locations_on, part_of, spellings_on
from scarbook.rulesets.schema import Against
from scarbook.steps import Origin, Step, least_official, signed

MAX_PIECES = 40


def make_armor(rules: Ruleset, body: str, armor: Iterable[str | Armor]) -> tuple[Piece, ...]:
    """New pieces for a body, from descriptions or from the names of presets and kits."""
    pieces: list[Piece] = []
    for item in armor:
        if isinstance(item, str):
            name = pick(item, [*rules.armor, *rules.kits], "armor preset")
            pieces += [_make_piece(rules, body, Armor(preset)) for preset in rules.kits.get(name, (name,))]
        else:
            pieces.append(_make_piece(rules, body, item))
        if len(pieces) > MAX_PIECES:
            raise BadInput(f"A character can have at most {MAX_PIECES} pieces of armor.")
    return tuple(pieces)


def _make_piece(rules: Ruleset, body: str, armor: Armor) -> Piece:
    name = armor.name or armor.material or "armor"
    preset = Armor()
    if not (armor.material and armor.covers):
        with located(f"{name} needs its material and covers, or a preset's name"):
            preset = rules.armor[pick(name, rules.armor, "armor preset")]
    with located(name):
        material = pick(armor.material or preset.material or "", rules.materials, "material")
        covers = [side for place in armor.covers for side in _covered(rules, body, place)]
    covers = covers or [side for place in preset.covers for side in locations_on(rules, body, place)]
    numbers = (armor.durability, preset.durability, rules.materials[material].durability)
    durability = next(number for number in numbers if number is not None)
    if armor.durability == 0:
        # Written as 0 on a piece, it is a destroyed one; it is the material that can say "never wears".
        full = preset.durability or rules.materials[material].durability or None
        left = 0 if full else None
    else:
        full = left = durability or None
    own = replace(preset, **{key: value for key, value in asdict(armor).items() if value is not None})
    piece = Piece(
        name,
        material,
        tuple(dict.fromkeys(covers)),
        own.protection,
        durability=left,
        max_durability=full,
        sealed=bool(own.sealed),
        defense=own.defense or 0,
        adds=bool(own.adds),
    )
    check_piece_fits(rules, body, piece)
    return piece


def _covered(rules: Ruleset, body: str, place: str) -> tuple[str, ...]:
    sides = locations_on(rules, body, place)
    if len(sides) > 1 and place in rules.parts and (plural := rules.parts[place].plural):
        every = f"{plural} for {'both' if len(sides) == 2 else 'all'}"
        raise BadInput(f"Which {place}: {listed([*sides, every])}?")
    return sides


def refitted(fighter: Fighter, body: str, old: Ruleset, new: Ruleset) -> Fighter:
    """A fighter in another body, or under `new` rules. Armor that covered every leg, or every left leg, still does."""
    before, after = spellings_on(old, fighter.body), spellings_on(new, body)

    def covering(covers: tuple[str, ...]) -> tuple[str, ...]:
        for part in dict.fromkeys(part_of(old, location) for location in covers):
            for place in (part, f"left {part}", f"right {part}"):
                was, now = before.get(place), after.get(place)
                if was and now and was != now and set(covers).issuperset(was):
                    covers = tuple(dict.fromkeys((*(one for one in covers if one not in was), *now)))
        return covers

    armor = tuple(replace(piece, covers=covering(piece.covers)) for piece in fighter.armor)
    return replace(fighter, body=body, armor=armor)


def check_piece_fits(rules: Ruleset, body: str, piece: Piece) -> None:
    """Refuse a piece that would protect nothing on this body."""
    if anatomy(rules, body).parts.keys().isdisjoint(piece.covers):
        raise BadInput(f"A {body} has no {listed(piece.covers)} for the {piece.name} to cover.")


def protection_of(rules: Ruleset, piece: Piece) -> int:
    """A piece's Protection before any damage type has its say."""
    return rules.materials[piece.material].protection if piece.protection is None else piece.protection


def pieces_over(armor: Sequence[Piece], location: str | None) -> tuple[int, ...]:
    """The places, in `armor`, of the pieces that protect a location."""
    return tuple(at for at, piece in enumerate(armor) if location in piece.covers and piece.intact)


def layered(rules: Ruleset, layers: Sequence[tuple[Piece, int]]) -> int:
    """The Protection that some pieces give together, from what each gives alone."""
    added = best = 0
    for piece, protection in layers:
        if piece.adds or rules.settings.layers == "sum":
            added += protection
        elif protection > best:
            best = protection
    return added + best


def repaired(piece: Piece, amount: int | None = None) -> Piece:
    """The piece with some of its Durability restored, or all of it."""
    if piece.durability is None or piece.max_durability is None:
        return piece
    most = piece.max_durability
    return replace(piece, durability=most if amount is None else min(most, piece.durability + amount))


@lru_cache(maxsize=1024)
def names_of(rules: Ruleset, material: str) -> tuple[str, ...]:
    """What rules may call a material, the most particular first: itself, what it acts as, its class."""
    own = rules.materials[material]
    model = rules.materials[own.acts_as or material]
    return tuple(name for name in (material, own.acts_as, own.armor_class or model.armor_class) if name)


@lru_cache(maxsize=1024)
def _against(rules: Ruleset, damage: str, material: str) -> tuple[Against | None, Origin, Origin]:
    """The damage type's rule for a material, its origin, and the origin of the Protection that results."""
    own = rules.origin(f"materials.{material}.protection")
    for name in names_of(rules, material):
        if name in rules.types[damage].armor:
            origin = rules.origin(f"types.{damage}.armor.{name}")
            if name != material and _reclassed(rules, material):
                origin = "house"
            return rules.types[damage].armor[name], origin, least_official(origin, own)
    return None, own, own


def _reclassed(rules: Ruleset, material: str) -> bool:
    """Whether it is the group who put this material under another's rule."""
    changes = rules.house.get("materials", {})
    names = (material, rules.materials[material].acts_as)
    return any(key in changes.get(name, ()) for name in names for key in ("class", "acts_as"))


class Met(Struct, frozen=True, gc=False):
    """The armor that a blow meets. `counts` and `wears` are places in it, and `label` names it in the working."""

    counts: int
    wears: int
    protection: int
    label: str


def protect(
    rules: Ruleset,
    armor: Sequence[Piece],
    covering: Sequence[int],
    damage: str,
    dice: Dice,
    steps: list[Step],
    *,
    rider: bool = False,
) -> Met:
    """Step 4: which of the `covering` pieces counts, which takes the wear, and the Protection to subtract."""
    conduction = _conduction(rules, [armor[at] for at in covering], damage, dice, rider)
    given = {}
    for at in covering:
        given[at], step = _effective(rules, armor[at], damage, conduction)
        steps.append(step)
    if len(covering) == 1:
        return Met(at, at, given[at], armor[at].name)
    shields = [at for at in covering if armor[at].adds]
    worn = [at for at in covering if at not in shields] if shields else covering
    counts = max(worn, key=given.__getitem__) if worn else shields[0]
    wears = shields[0] if shields else counts
    together = layered(rules, [(armor[at], given[at]) for at in covering])
    if rules.settings.layers == "sum":
        steps.append(Step(f"Layers add up to {together}; the {armor[wears].name} takes the wear", "house"))
        return Met(counts, wears, together, "layers")
    if len(worn) > 1:
        steps.append(Step(f"Of the layers, the {armor[counts].name} counts", "house"))
    label = armor[counts].name
    if shields:
        label = listed([armor[at].name for at in dict.fromkeys([*shields, counts])], "and")
        steps.append(Step(f"The {label} add up to {together}; the {armor[wears].name} takes the wear", "house"))
    return Met(counts, wears, together, label)


def goes_through_wound(rules: Ruleset, rider: str) -> bool:
    """Whether a rider of this type passes every piece that is not sealed against it."""
    return rules.types[rider].needs_seal or not rules.settings.riders_meet_armor


def _conduction(rules: Ruleset, pieces: Sequence[Piece], damage: str, dice: Dice, rider: bool) -> int:
    """One d6 serves all the layers, and is rolled only if something there can conduct."""
    cuts = set()
    for piece in pieces:
        against = _against(rules, damage, piece.material)[0]
        if against and against.conducts:
            cuts.add(against.conducts)
    return dice.roll("rider conducts" if rider else "conducts", D6, tuple(sorted(cuts))) if cuts else 0


@lru_cache(maxsize=4096)
def _effective(rules: Ruleset, piece: Piece, damage: str, conduction: int) -> tuple[int, Step]:
    label = f"{piece.name} ({piece.material})"
    if rules.types[damage].needs_seal and not piece.sealed:
        origin = rules.origin(f"types.{damage}.needs_seal")
        return 0, Step(f"{label}: not sealed, so no Protection against {damage}", origin)
    own = protection_of(rules, piece)
    against, rule_origin, origin = _against(rules, damage, piece.material)
    if against is None:
        return own, Step(f"{label}: Protection {own}", origin)
    if against.ignored:
        return 0, Step(f"{label}: no Protection against {damage}", rule_origin)
    if against.conducts:
        label += f", d6 {conduction} (conducts on {against.conducts}+)"
        if conduction >= against.conducts:
            return 0, Step(f"{label}: no Protection against {damage}", rule_origin)
    protection = max(0, own // against.divide + against.add)
    working = f" ÷ {against.divide}" if against.divide > 1 else ""
    if against.add:
        working += f" {signed(against.add)}"
    if working:
        working += f" against {damage} = {protection}"
    return protection, Step(f"{label}: Protection {own}{working}", origin)
