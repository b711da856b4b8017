"""Landing a blow, with or without the attack roll."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from scarbook.campaign.actions.base import Action
from scarbook.campaign.play.attempts import D20, Attempt
from scarbook.campaign.play.narrating import TEXT_DICE, line_for
from scarbook.campaign.work import Work
from scarbook.characters import Character, attack_meant, blow_of, modified_rider
from scarbook.dice import Dice, Die
from scarbook.errors import BadInput, within
from scarbook.fields import about
from scarbook.heroes_bane import Blow, Cause, Override, dice_names, strike, suffer
from scarbook.heroes_bane.blow import NO_OVERRIDE
from scarbook.heroes_bane.describe import label
from scarbook.names import fold, listed, pick
from scarbook.reading import Label, Modifier, Name
from scarbook.rulesets import Attack, Rider, Ruleset
from scarbook.rulesets.schema import Amount
from scarbook.steps import Audience, Step

MAX_TARGETS = 200
ROLL = "roll"
"""In place of a d20's face, it has the machine roll."""

Face = Annotated[int, Meta(ge=-999_999, le=999_999)]
RealDice = Annotated[
    dict[Name, Face | Label], about("Real dice", "What each real die showed, such as location=7 or bleeding=5.")
]
Natural20 = Annotated[
    Name | None,
    about("Natural 20", "Its choice: severity, an adjacent location, or ask to choose after the d12."),
]
AttackDie = Annotated[
    Face | Label | None,
    about("d20", "What the attack roll showed, or roll to have it rolled. Without it, the blow has hit."),
]
Lands = Annotated[bool | None, about("Lands", "The GM's word on whether it hit, whatever any d20 says.")]
Overrides = Annotated[Override | None, about("Override", "The GM's word over any part of the result.")]


class Share(Struct, frozen=True, omit_defaults=True):
    """The part of a blow that is one target's alone."""

    dice: RealDice = {}
    natural_20: Natural20 = None
    override: Overrides = None
    d20: AttackDie = None
    lands: Lands = None


class Hit(Action, frozen=True):
    """One attack on one target or several. It has hit, unless a `d20` is given and falls short.

    Give a `type`, or an `attack` that is saved on the attacker (`by`) or is a preset; the other fields outrank it.
    `dice` holds real dice by name, such as `location` or `bleeding`. Each target has its own dice, the second's
    being `d12 #2` and so on. `d20`, `d12`, `natural_20` and `override` serve every target, unless `each` gives one
    their own. With a `d20`, `natural_20` is the choice that is made if it shows 20, and is `severity` if not given.
    """

    target: Annotated[Label | tuple[Label, ...], about("Target", "Who is hit.", offers="characters")]
    type: Annotated[Name | None, about("Damage type", "The damage type.", offers="types")] = None
    at: Annotated[Name | None, about("Location", "A location, random or reckless.", offers="locations")] = None
    d12: Annotated[Face | None, about("d12", "What the real severity die showed, for every target.")] = None
    modifier: Annotated[Modifier | None, about("Modifier", "Added to the d12, in place of the attack's own.")] = None
    natural_20: Natural20 = None
    rider: Annotated[Rider | None, about("Rider", "A second damage type, if the first wounds.")] = None
    attack: Annotated[Label | None, about("Attack", "A saved attack or a preset.", offers="attacks")] = None
    by: Annotated[Label | None, about("Attacker", "Who deals the blow.", offers="characters")] = None
    dice: RealDice = {}
    override: Overrides = None
    each: Annotated[
        dict[Label, Share], about("For one target", "A target's own dice, natural 20 and override, under their name.")
    ] = {}
    rider_modifier: Annotated[
        Modifier | None, about("Rider’s modifier", "Added to the rider's d12, in place of its own.")
    ] = None
    d20: AttackDie = None
    lands: Lands = None
    attack_bonus: Annotated[
        Modifier | None, about("Attack bonus", "Added to the d20, in place of the attacker's bonus and penalties.")
    ] = None
    accuracy: Annotated[Modifier | None, about("Accuracy", "Added to the d20, in place of the attack's own.")] = None
    pierces: Annotated[Amount | None, about("Pierces", "Taken from Protection, in place of the attack's own.")] = None

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target,) if isinstance(self.target, str) else self.target

    def shares(self) -> list[Share]:
        """What holds for each target in turn, however it was given."""
        with within("each"):
            own = {pick(name, self.targets, "target"): share for name, share in self.each.items()}
        dice: dict[int, dict[str, int | str]] = defaultdict(dict)
        for numbered, face in self.dice.items():
            name, place = whose_die(numbered)
            dice[place][name] = face
        for_all: dict[str, int | str] = {
            name: face for name, face in ((D20, self.d20), ("d12", self.d12)) if face is not None
        }
        shares = []
        for place, target in enumerate(self.targets):
            share = own.get(target, Share())
            faces = for_all | dice[place] | share.dice | ({} if share.d20 is None else {D20: share.d20})
            # A face that was typed is among the dice, where it outranks a roll as any other does.
            d20 = ROLL if D20 in faces else None
            if d20 and fold(str(faces[D20])) == ROLL:
                del faces[D20]
            natural_20, override = share.natural_20 or self.natural_20, share.override or self.override
            shares.append(Share(faces, natural_20, override, d20, self.lands if share.lands is None else share.lands))
        return shares

    def given(self) -> dict[str, int | str]:
        shares = enumerate(self.shares())
        return {numbered_die(name, place): face for place, share in shares for name, face in share.dice.items()}

    def weapon(self, rules: Ruleset, attacker: Character | None) -> Attack:
        """The attack that is meant, with the fields that outrank it laid over it. `attacker` is whom `by` names."""
        attack = attack_meant(rules, attacker, self.attack, self.type)
        with within("rider_modifier"):
            rider = modified_rider(self.rider or attack.rider, self.rider_modifier)
        given = {key: getattr(self, key) for key in ("type", "at", "modifier", "accuracy", "pierces")}
        return replace(attack, rider=rider, **{key: value for key, value in given.items() if value is not None})

    def attempt(self, rules: Ruleset, attacker: Character | None) -> Attempt:
        return Attempt(self.weapon(rules, attacker), attacker, self.attack_bonus)

    def blow(self, rules: Ruleset, attacker: Character | None) -> tuple[Blow, str | None]:
        """The blow before any target's share of it, and who or what deals it."""
        attempt = self.attempt(rules, attacker)
        return blow_of(attempt.weapon), attempt.by

    def run(self, work: Work) -> str:
        work.require("heroes bane")
        if not 1 <= len(self.targets) <= MAX_TARGETS:
            raise BadInput(f"An attack needs 1 to {MAX_TARGETS} targets.")
        targets = [work.find(name) for name in self.targets]
        if len({target.id for target in targets}) < len(targets):
            raise BadInput("A target is named twice.")
        self._check_dice_names(work.rules)
        attacker = work.find(self.by) if self.by else None
        work.attacker = attacker.id if attacker else None
        attempt = self.attempt(work.rules, attacker)
        by = attempt.by
        attempt.point_out_if_unable(work, targets[0])
        for place, (target, share) in enumerate(zip(targets, self.shares(), strict=True)):
            dice = _DiceOf(work.dice, place)
            for_the_roll = dice if share.d20 else None
            if landed := attempt.landing(work, target, for_the_roll, lands=share.lands, natural_20=share.natural_20):
                _land(work, target, replace(landed, override=share.override or NO_OVERRIDE), by, dice)
        return f"{_hit_and_missed(work, targets)} by {by or attempt.weapon.type}"

    def _check_dice_names(self, rules: Ruleset) -> None:
        """A misspelled die would be rolled by the machine without a word."""
        own = [name for share in self.each.values() for name in share.dice]
        if not (own or self.dice):
            return
        names = [D20, *dice_names(rules), *TEXT_DICE]
        numbered = dict.fromkeys(numbered_die(name, place) for place in range(len(self.targets)) for name in names)
        for typed in self.dice:
            pick(typed, numbered, "die called")
        for typed in own:
            pick(typed, names, "die called")


def _hit_and_missed(work: Work, targets: Sequence[Character]) -> str:
    """Such as `Mira and Tam hit, and Oswin missed,`."""
    hit, missed = ([one.name for one in targets if bool(work.hurts[one.id]) is landed] for landed in (True, False))
    if hit and missed:
        return f"{listed(hit, 'and')} hit, and {listed(missed, 'and')} missed,"
    return f"{listed(hit or missed, 'and')} {'hit' if hit else 'missed'}"


def _land(work: Work, target: Character, blow: Blow, by: str | None, dice: Dice) -> None:
    outcome = strike(work.rules, target.fighter, blow, dice)
    fighter = suffer(work.rules, target.fighter, outcome, Cause(work.entry, work.scene.day, by))
    wounds = list(fighter.wounds)
    newest = len(target.fighter.wounds)
    work.tell(target, outcome.steps)
    for hurt, die_name in zip(outcome.hurts, TEXT_DICE, strict=False):
        audience: Audience = "gm" if work.rules.types[hurt.type].secret else "everyone"
        headline = f"{target.name}: {label(work.rules, hurt.band, hurt.type, hurt.location)}"
        work.tell(target, [Step(headline, kind="headline", audience=audience)])
        # The lines for an absorbed blow would deny the wound that a rider follows.
        idle_rider = hurt is not outcome.hurts[0] and not (hurt.wounds or hurt.gains)
        if not idle_rider and (line := line_for(work, target, hurt, die_name, dice)):
            work.tell(target, [Step(line.spoken, line.origin, kind="narration", audience=audience)])
            if hurt.wounds:
                wounds[newest] = replace(wounds[newest], name=line.name, text=line.text)
        newest += hurt.wounds
    work.hurts[target.id] = outcome.hurts
    work.put(target, replace(fighter, wounds=tuple(wounds)))


def numbered_die(name: str, place: int) -> str:
    """What a die is called when it is rolled for the target in that place, counted from 0."""
    return f"{name} #{place + 1}" if place else name


def whose_die(numbered: str) -> tuple[str, int]:
    """A die's plain name, and the place of its target.

    >>> whose_die("d12 #2"), whose_die("side")
    (('d12', 1), ('side', 0))
    """
    found = re.fullmatch(r"(.+) #([0-9]+)", numbered)
    return (found[1], int(found[2]) - 1) if found else (numbered, 0)


class _DiceOf:
    """One target's share of the dice. The first has the plain names."""

    def __init__(self, dice: Dice, place: int) -> None:
        self._dice, self._place = dice, place

    def roll(self, name: str, die: Die, cuts: tuple[int, ...] = ()) -> int:
        numbered = numbered_die(name, self._place)
        # A complaint about "a d6" must say which, where one about the d12 or the d20 already does.
        with nullcontext() if numbered in ("d12", D20) else within("dice", numbered):
            return self._dice.roll(numbered, die, cuts)

    def draw(self, name: str, counts: Sequence[int], size: int) -> tuple[int, ...]:
        return self._dice.draw(numbered_die(name, self._place), counts, size)

    def choose(self, name: str, options: Sequence[str]) -> str:
        return self._dice.choose(numbered_die(name, self._place), options)
