"""The attack that a player is choosing. It is all in their page's address, and is made only from their own view."""

from msgspec import Struct

from scarbook.campaign.play.proposals import PlayerAttack, dice_to_roll
from scarbook.campaign.views.player import OwnAttack, PlayerView, SentAttack, Target
from scarbook.dice import Die
from scarbook.heroes_bane.attack import aim_cost
from scarbook.reading import load
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import ROLLED
from scarbook.web.forms import Form
from scarbook.web.pages.fight.controls import DieBox, die_label, place_button


class Aiming(Struct, frozen=True):
    """`costs` has what aiming at each location takes off the d20."""

    target: Target | None
    attack: OwnAttack | None
    at: str | None = None
    located: bool = True
    costs: dict[str, str] = {}
    dice: list[DieBox] = []

    @property
    def fields(self) -> dict[str, str | None]:
        target, attack = self.target, self.attack
        return {"target": target.name if target else None, "attack": attack.name if attack else None, "at": self.at}

    def place_marks(self, place: str) -> dict[str, str]:
        return place_button("aiming", place, chosen=place == self.at, reveal="send")


def moment_of(view: PlayerView) -> object:
    """What an attack is chosen for. Once this changes, it has been sent or is too late."""
    return view.day, view.round, view.sent


def aiming(rules: Ruleset, view: PlayerView, form: Form) -> Aiming | None:
    """What the address chooses, leaving out whatever can no longer be chosen. `None` if they cannot attack now."""
    turn, sent = view.own_turn, view.sent
    if not (turn and turn.targets and turn.attacks) or (sent and sent.stage == "waiting"):
        return None
    target = next((one for one in turn.targets if one.name == form.get("target")), None)
    attack = next((one for one in turn.attacks if one.name == form.get("attack") or len(turn.attacks) == 1), None)
    if not (target and attack):
        return Aiming(target, attack)
    located = rules.types[attack.type].located
    places = (*target.locations, *ROLLED)
    at = next((one for one in (form.get("at"), attack.at) if one in places), None) if located else "random"
    boxes = [_box(name, die, sent) for name, die in dice_to_roll(rules, target.body, attack.type, at).items()]
    costs = {place: f"−{cost}" for place in target.locations if (cost := aim_cost(rules, target.body, place))}
    return Aiming(target, attack, at, located, costs, boxes)


def _box(name: str, die: Die, sent: SentAttack | None) -> DieBox:
    """An attack that was sent back has left its dice."""
    earlier = sent.dice if sent and sent.stage == "sent back" else ()
    faces = {roll.by: roll.face for roll in earlier if (roll.name, roll.die) == (name, die.name)}
    return DieBox(name, name, die_label(name, die.name), typed=faces.get("table"), rolled=faces.get("machine"))


def attack_in(form: Form) -> PlayerAttack:
    return load(form.data() | ({"d20": None} if form.get("_has_hit") else {}), PlayerAttack)
