"""The attack that a player is choosing. It is all in their page's address, and is made only from their own view."""

from msgspec import Struct

from scarbook.campaign.player import OwnAttack, OwnTurn, SentAttack, Target
from scarbook.campaign.proposals import PlayerAttack, dice_to_roll
from scarbook.heroes_bane.attack import aim_cost
from scarbook.reading import load
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import ROLLED
from scarbook.web.forms import Form
from scarbook.web.pages.fight.controls import DieBox, die_label, place_button


class Aiming(Struct, frozen=True):
    """`costs` has what aiming at each location takes off the d20, and `rolled` the dice that can no longer change."""

    target: Target | None
    attack: OwnAttack | None
    at: str | None = None
    located: bool = True
    costs: dict[str, str] = {}
    dice: list[DieBox] = []
    rolled: list[DieBox] = []

    @property
    def fields(self) -> dict[str, str | None]:
        target, attack = self.target, self.attack
        return {"target": target.name if target else None, "attack": attack.name if attack else None, "at": self.at}

    def place_marks(self, place: str) -> dict[str, str]:
        return place_button("aiming", place, chosen=place == self.at, reveal="send")


def aiming(rules: Ruleset, turn: OwnTurn, sent: SentAttack | None, form: Form) -> Aiming:
    """What the address chooses, leaving out whatever can no longer be chosen."""
    target = next((one for one in turn.targets if one.name == form.get("target")), None)
    attack = next((one for one in turn.attacks if one.name == form.get("attack") or len(turn.attacks) == 1), None)
    if not (target and attack):
        return Aiming(target, attack)
    located = rules.types[attack.type].located
    places = (*target.locations, *ROLLED)
    at = next((one for one in (form.get("at"), attack.at) if one in places), None) if located else "random"
    earlier = {roll.name: roll for roll in sent.dice} if sent and sent.stage == "sent back" else {}
    dice, rolled = [], []
    for name, die in dice_to_roll(rules, target.body, attack.type, at).items():
        roll = earlier.get(name)
        face = roll.face if roll and roll.die == die.name else None
        if face is not None and roll and roll.by == "machine":
            rolled.append(DieBox(name, name, die_label(name, die.name), None, face))
        else:
            dice.append(DieBox(name, name, die_label(name, die.name), face, None))
    costs = {place: f"−{cost}" for place in target.locations if (cost := aim_cost(rules, target.body, place))}
    return Aiming(target, attack, at, located, costs, dice, rolled)


def attack_in(form: Form) -> PlayerAttack:
    return load(form.data() | ({"d20": None} if form.get("_has_hit") else {}), PlayerAttack)
