"""Each target's part of the blow's panel: their dice, their natural 20 and what the blow does to them."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import Campaign, State
from scarbook.campaign.actions.blows import Share, numbered_die, whose_die
from scarbook.campaign.play.attempts import D20
from scarbook.characters import Character
from scarbook.errors import Stale
from scarbook.heroes_bane import Blow, Hurt, Override, anatomy, nature_of
from scarbook.heroes_bane.attack import NATURAL_20
from scarbook.steps import Step
from scarbook.web.pages.fight.choice import SEVERITY, Choice, choose_natural_20
from scarbook.web.pages.fight.controls import DieBox, die_label
from scarbook.web.pages.fight.devices import Look
from scarbook.web.pages.fight.form import die_field


class Use(Struct, frozen=True):
    """One way to use a natural 20, and what it would do."""

    name: str
    hurts: tuple[Hurt, ...]
    key: str | None = None

    @property
    def gains(self) -> list[str]:
        return list(dict.fromkeys(name for hurt in self.hurts for name, _ in hurt.gains))


class Outcome(Struct, frozen=True):
    """Before the roll, a target has only `dice`. One who is missed has `steps` and no `hurts`."""

    target: Character
    share: Share
    dice: dict[str, DieBox]
    hurts: tuple[Hurt, ...]
    steps: list[Step]
    uses: list[Use]
    fearless: bool

    @property
    def missed(self) -> bool:
        return bool(self.steps) and not self.hurts

    @property
    def natural_20(self) -> str | None:
        """How their natural 20 is used, if they take one."""
        return self.share.natural_20 or (SEVERITY if self.uses else None)

    @property
    def override(self) -> Override:
        return self.share.override or Override()

    @property
    def numbers(self) -> dict[str, int | None]:
        """What can be overridden, and how each came out."""
        lost = {
            name: sum(getattr(hurt, name) for hurt in self.hurts) for name in ("vigor", "morale", "wear", "penalty")
        }
        if self.fearless:
            del lost["morale"]
        return {"severity": self.hurts[0].severity, "protection": None, **lost}


def outcomes_of(campaign: Campaign, state: State, look: Look, blow: Blow | None) -> list[Outcome]:
    uses = {}
    # Another tab of this device may have applied the blow just now, and the page is then about to be told.
    with suppress(Stale):
        uses = _natural_20_uses(campaign, state, look)
    outcomes = []
    for place, (key, share) in enumerate(look.choice.targets.items()):
        if target := state.characters.get(key):
            dice = _die_boxes(state, look, target, place, blow)
            hurts = look.result.hurts[key] if look.result else ()
            steps = [step for step in look.result.steps if step.who == key] if look.result else []
            fearless = bool(nature_of(state.rules, target.fighter.traits).fearless)
            outcomes.append(Outcome(target, share, dice, hurts, steps, uses.get(key, []), fearless))
    return outcomes


def _die_boxes(state: State, look: Look, target: Character, place: int, blow: Blow | None) -> dict[str, DieBox]:
    """The dice that can be typed before the roll, and then every other that the blow asked for."""
    rules, share, dice, rolled = state.rules, look.choice.targets[target.id], {D20: D20}, {}
    body = anatomy(rules, target.fighter.body)
    if len(body.parts) > 1 and (blow is None or rules.types[blow.type].located):
        dice["location"] = body.die.name
    dice["d12"] = rules.settings.severity_die
    for roll in look.result.rolls if look.result else ():
        name, whose = whose_die(roll.name)
        if whose == place:
            dice[name], rolled[name] = roll.die, roll.face
    # A real die that this result has no use for keeps its box, since the next may take it for a smaller one.
    dice |= {name: "" for name in share.dice if name not in dice}
    return {
        name: DieBox(
            id=f"die-{target.id}-{name.replace(' ', '-')}",
            field=die_field(name, place),
            label=die_label(name, die),
            typed=share.dice.get(name),
            rolled=None if name in share.dice else rolled.get(name),
            hint="skip" if name == D20 and not look.choice.has_d20(target.id) else "roll",
        )
        for name, die in dice.items()
    }


def _lucky(look: Look) -> list[str]:
    """The targets who take a natural 20: by their d20, or where there is none, by the GM's word."""
    result, lucky = look.result, []
    faces = {roll.name: roll.face for roll in result.rolls} if result else {}
    for place, (target, share) in enumerate(look.choice.targets.items()):
        d20 = faces.get(numbered_die(D20, place))
        if result and result.hurts[target] and (share.natural_20 if d20 is None else d20 == NATURAL_20):
            lucky.append(target)
    return lucky


def _natural_20_uses(campaign: Campaign, state: State, look: Look) -> dict[str, list[Use]]:
    """What +1 and each move would do to each target who took a natural 20, with the same dice."""
    lucky = _lucky(look)
    if not lucky:
        return {}
    (unmoved,) = campaign.alternatives([_using(look.choice, dict.fromkeys(lucky, SEVERITY)).hit()], look.purpose)
    names = {}
    for target in lucky:
        location = unmoved.hurts[target][0].location
        body = anatomy(state.rules, state.characters[target].fighter.body)
        names[target] = [SEVERITY, *(body.adjacent[location] if location else ())]
    # Targets do not affect one another, so one try serves everyone's first move, the next their second, and so on.
    tries = [
        _using(look.choice, {target: uses[at] for target, uses in names.items() if at < len(uses)}).hit()
        for at in range(1, max(map(len, names.values())))
    ]
    entries = [unmoved, *campaign.alternatives(tries, look.purpose)]
    uses = {
        target: [Use(name, entry.hurts[target]) for name, entry in zip(names[target], entries, strict=False)]
        for target in lucky
    }
    return uses | {lucky[-1]: _keyed(uses[lucky[-1]], look.choice.targets[lucky[-1]].natural_20)}


def _using(choice: Choice, uses: dict[str, str]) -> Choice:
    for target, use in uses.items():
        choice = choose_natural_20(choice, target, use)
    return choice


def _keyed(uses: list[Use], chosen: str | None) -> list[Use]:
    """Two keys step through the uses, from the one that is chosen."""
    at = next((at for at, use in enumerate(uses) if use.name == chosen), 0)
    keys = {(at - 1) % len(uses): "<", (at + 1) % len(uses): ">", at: None}
    return [replace(use, key=keys.get(place)) for place, use in enumerate(uses)]
