"""Encounters that are saved for later. They name foes of the bestiary, and hold no characters until they start."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from scarbook.bestiary import singulars
from scarbook.characters import Character, Several, Sheet, foe_sheet, muster
from scarbook.errors import BadInput
from scarbook.names import fold, pick
from scarbook.reading import tidy
from scarbook.rulesets import Ruleset

MAX_SAVED = 1000
MAX_FOES = 500
"""In one encounter, with its reinforcements."""


class Group(Struct, frozen=True):
    """So many of one foe."""

    foe: str
    count: int = 1

    def __str__(self) -> str:
        return self.foe if self.count == 1 else f"{self.foe} ×{self.count}"


class SavedEncounter(Struct, frozen=True):
    """All of it is the GM's alone."""

    id: str
    name: str
    foes: tuple[Group, ...] = ()
    reinforcements: tuple[Group, ...] = ()
    notes: str = ""

    def characters(self, rules: Ruleset, *, reinforced: bool = False, taken: Iterable[str] = ()) -> list[Character]:
        """Its foes as they would enter a fight, to simulate it. None is given a name that is `taken`."""
        groups = self.foes + self.reinforcements if reinforced else self.foes
        return muster(rules, sheets_of(joined(groups)), taken=taken)


def sheets_of(groups: Iterable[Group]) -> list[Sheet]:
    return [foe_sheet(group.foe, group.count) for group in groups]


def joined(groups: Iterable[Group]) -> tuple[Group, ...]:
    """One group for each foe, where it first came. A count below 0 takes some away."""
    counts: dict[str, int] = {}
    for group in groups:
        counts[group.foe] = counts.get(group.foe, 0) + group.count
    return tuple(Group(foe, count) for foe, count in counts.items() if count > 0)


def group_meant(rules: Ruleset, typed: str) -> Group:
    """A foe's name or its plural, with any count before or after it.

    >>> from scarbook.rulesets import default_rules
    >>> [str(group_meant(default_rules(), typed)) for typed in ("Wolf", "bandit x4", "2 giant-vipers")]
    ['wolf', 'bandit ×4', 'giant viper ×2']
    """
    name, count = fold(typed), "1"
    if name not in rules.foes:
        if after := re.fullmatch(r"(.+?)(?: ?×| x) ?([0-9]+)", name):
            name, count = after.groups()
        elif before := re.fullmatch(r"([0-9]+)(?: ?[x×])? (.+)", name):
            count, name = before.groups()
    name = next((one for one in (name, *singulars(name)) if one in rules.foes), name)
    return Group(pick(name, rules.foes, "foe"), tidy(count, Several))


def in_words(groups: Iterable[Group]) -> str:
    return ", ".join(map(str, groups))


def party_of(characters: Mapping[str, Character], sides: Iterable[str]) -> list[Character]:
    """Who would face a new encounter: those in the fight who are not the GM's, or are on one of the party's `sides`."""
    return [one for one in characters.values() if one.status == "in the fight" and (not one.npc or one.side in sides)]


def saved_named(prepared: Mapping[str, SavedEncounter], name: str) -> SavedEncounter:
    """A saved encounter by its id, its name or the start of its name."""
    if name in prepared:
        return prepared[name]
    if not prepared:
        raise BadInput("No encounter is saved.")
    by_name = {saved.name: saved for saved in prepared.values()}
    return by_name[pick(name, by_name, "saved encounter", abbreviated=True)]


def saved_with(prepared: Mapping[str, SavedEncounter], words: str = "") -> list[SavedEncounter]:
    """Those whose name, foes or notes hold every one of the words, in order of name."""
    wanted = fold(words).split()

    def holds_them(saved: SavedEncounter) -> bool:
        text = fold(f"{saved.name} {in_words(saved.foes + saved.reinforcements)} {saved.notes}")
        return all(word in text for word in wanted)

    found = filter(holds_them, prepared.values()) if wanted else prepared.values()
    return sorted(found, key=lambda saved: saved.name.casefold())
