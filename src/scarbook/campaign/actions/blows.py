"""Landing a blow."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from scarbook.campaign.actions.base import Action
from scarbook.campaign.work import Work
from scarbook.characters import Character, attack_meant
from scarbook.dice import Dice, Die
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Cause, Override, dice_names, strike, suffer
from scarbook.heroes_bane.blow import NO_OVERRIDE
from scarbook.heroes_bane.describe import describe, label
from scarbook.names import listed, pick
from scarbook.reading import Label, Modifier, Name
from scarbook.rulesets import Rider, Ruleset
from scarbook.steps import Audience, Step

MAX_TARGETS = 200
_TEXT_DICE = ("wound text", "rider wound text")

Face = Annotated[int, Meta(ge=-999_999, le=999_999)]


class Hit(Action, frozen=True):
    """One attack that got past Defense, on one target or several.

    Give a `type`, or an `attack` that is saved on the attacker (`by`) or is a preset; the other fields outrank it.
    `dice` holds real dice by name, such as `location` or `bleeding`. Each target has its own dice, the second's
    being `d12 #2` and so on, but `d12` serves every target.
    """

    target: Label | tuple[Label, ...]
    type: Name | None = None
    at: Name | None = None
    d12: Face | None = None
    modifier: Modifier | None = None
    natural_20: Name | None = None
    rider: Rider | None = None
    attack: Label | None = None
    by: Label | None = None
    dice: dict[Name, Face | Label] = {}
    override: Override | None = None

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target,) if isinstance(self.target, str) else self.target

    def given(self) -> dict[str, int | str]:
        shared = {_numbered("d12", at): self.d12 for at in range(len(self.targets)) if self.d12 is not None}
        return {**shared, **self.dice}

    def blow(self, rules: Ruleset, attacker: Character | None) -> tuple[Blow, str | None]:
        """The blow, and who or what deals it. `attacker` is the character that `by` names."""
        attack = attack_meant(rules, attacker, self.attack, self.type)
        modifier = attack.modifier if self.modifier is None else self.modifier
        blow = Blow(
            self.type or attack.type,
            self.at or attack.at,
            modifier,
            self.rider or attack.rider,
            self.natural_20,
            self.override or NO_OVERRIDE,
        )
        return blow, "'s ".join(filter(None, (attacker.name if attacker else None, attack.name))) or None

    def run(self, work: Work) -> str:
        work.require("heroes bane")
        if not 1 <= len(self.targets) <= MAX_TARGETS:
            raise BadInput(f"An attack needs 1 to {MAX_TARGETS} targets.")
        targets = [work.find(name) for name in self.targets]
        if len({target.id for target in targets}) < len(targets):
            raise BadInput("A target is named twice.")
        if self.dice:
            names = [*dice_names(work.rules), *_TEXT_DICE]
            known = dict.fromkeys(_numbered(name, at) for at in range(len(targets)) for name in names)
            for typed in self.dice:
                pick(typed, known, "die called")
        blow, by = self.blow(work.rules, work.find(self.by) if self.by else None)
        for at, target in enumerate(targets):
            _land(work, target, blow, by, _DiceOf(work.dice, at))
        return f"{listed([target.name for target in targets], 'and')} hit by {by or blow.type}"


def _land(work: Work, target: Character, blow: Blow, by: str | None, dice: Dice) -> None:
    outcome = strike(work.rules, target.fighter, blow, dice)
    fighter = suffer(work.rules, target.fighter, outcome, Cause(work.entry, work.scene.day, by))
    wounds = list(fighter.wounds)
    newest = len(target.fighter.wounds)
    work.tell(target, outcome.steps)
    for hurt, die_name in zip(outcome.hurts, _TEXT_DICE, strict=False):
        audience: Audience = "gm" if work.rules.types[hurt.type].secret else "everyone"
        headline = f"{target.name}: {label(work.rules, hurt.band, hurt.type, hurt.location)}"
        work.tell(target, [Step(headline, kind="headline", audience=audience)])
        if line := describe(work.rules, target.fighter, hurt, dice, die_name):
            text = f"{line.name}. {line.text}" if line.name else line.text
            work.tell(target, [Step(text, "house", kind="narration", audience=audience)])
            if hurt.wounds:
                wounds[newest] = replace(wounds[newest], name=line.name, text=line.text)
        newest += hurt.wounds
    work.hurts[target.id] = outcome.hurts
    work.put(target, replace(fighter, wounds=tuple(wounds)))


def _numbered(name: str, target: int) -> str:
    return f"{name} #{target + 1}" if target else name


class _DiceOf:
    """One target's share of the dice. The first has the plain names, so adding a target rerolls nothing."""

    def __init__(self, dice: Dice, target: int) -> None:
        self._dice, self._target = dice, target

    def roll(self, name: str, die: Die, cuts: tuple[int, ...] = ()) -> int:
        return self._dice.roll(_numbered(name, self._target), die, cuts)

    def draw(self, name: str, counts: Sequence[int], size: int) -> tuple[int, ...]:
        return self._dice.draw(_numbered(name, self._target), counts, size)

    def choose(self, name: str, options: Sequence[str]) -> str:
        return self._dice.choose(_numbered(name, self._target), options)
