"""The words for a fight that is being replayed."""

from collections.abc import Sequence
from random import Random

from scarbook.characters import Character
from scarbook.dice import TableDice
from scarbook.heroes_bane import Fighter, Hurt, Outcome
from scarbook.heroes_bane.describe import describe, label
from scarbook.names import listed
from scarbook.odds.report.shape import Chapter, Passage
from scarbook.rulesets import Ruleset
from scarbook.steps import Step


class Narrator:
    """It has dice of its own, for a group's wound text, so that telling a fight does not change it."""

    def __init__(self, rules: Ruleset, seed: int) -> None:
        self._rules, self._dice = rules, TableDice(Random(seed))
        self._heard: list[str] = []
        self._passages: list[Passage] = []

    def say(self, text: str) -> None:
        self._passages.append(Passage(text, minor=True))

    def attack(
        self, weapon: str, target: Character, after: Fighter, outcome: Outcome | None, roll: Sequence[Step]
    ) -> None:
        """One attack on the `target` as they were. With no `outcome` it missed."""
        if outcome is None:
            self._passages.append(Passage(f"{weapon} misses {target.name}.", working=tuple(roll), minor=True))
            return
        wounds = listed([label(self._rules, hurt.band, hurt.type, hurt.location) for hurt in outcome.hurts], "and")
        text = f"{weapon} hits {target.name}: {wounds}. {_changes(target.fighter, after)}".rstrip()
        aloud = " ".join(filter(None, (self._line(target.fighter, hurt) for hurt in outcome.hurts)))
        self._passages.append(Passage(text, aloud, (*roll, *outcome.steps)))

    def toll(self, name: str, before: Fighter, after: Fighter, working: Sequence[Step]) -> None:
        if changes := _changes(before, after):
            self._passages.append(Passage(f"The round ends for {name}. {changes}", working=tuple(working)))

    def close(self, title: str) -> Chapter:
        passages, self._passages = self._passages, []
        return Chapter(title, tuple(passages))

    def _line(self, target: Fighter, hurt: Hurt) -> str:
        line = describe(self._rules, target, hurt, self._dice, heard=self._heard)
        if line is None:
            return ""
        self._heard.append(line.name)
        return line.spoken


def _changes(before: Fighter, after: Fighter) -> str:
    amounts = [("Vigor", before.vigor, after.vigor), ("Morale", before.morale, after.morale)]
    pieces = zip(before.armor, after.armor, strict=True)
    amounts += [(old.name, old.durability or 0, new.durability or 0) for old, new in pieces]
    moved = ", ".join(f"{name} {old} → {new}" for name, old, new in amounts if old != new)
    gained = [name for name in dict.fromkeys(held.name for held in after.conditions) if not before.has(name)]
    sentences = (moved, gained and f"now {listed(gained, 'and')}")
    return " ".join(f"{one[0].upper()}{one[1:]}." for one in sentences if one)
