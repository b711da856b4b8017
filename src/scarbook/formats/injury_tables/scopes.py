"""Which damage types and places a table is for: from its cells, from what was asked, or from its name."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.formats.tables.places import meaning, part_or_role, spelled
from scarbook.names import fold, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.schema import EVERY_TYPE

Names = tuple[str, ...]

_FILLER = re.compile(
    r"\b(?:injury|injuries|wounds?|tables?|damage|criticals?|crits?|hits?|locations?|the|to|at|for|\d*d?\d+)\b|[():]"
)
_BETWEEN = re.compile(r"[,;/&]| and | or ")


class Scope(Struct, frozen=True):
    """`types` is just `all` for a table that is meant for every type, and empty where nothing has been said."""

    types: Names = ()
    at: Names = ()


class Vocabulary:
    """The rules' names for what a file calls its damage types and locations."""

    def __init__(self, rules: Ruleset, renames: Mapping[str, str]) -> None:
        self._rules, self._renames = rules, renames
        self._known: dict[tuple[str, str], Names] = {}

    def names_in(self, column: str, cell: str) -> Names:
        """What a Type or a Location cell lists."""
        if (column, cell) not in self._known:
            self._known[column, cell] = _listed_in(cell, self._type if column == "type" else self._place)
        return self._known[column, cell]

    def names_among(self, column: str, cells: Iterable[str]) -> Names:
        return tuple(dict.fromkeys(name for cell in cells for name in self.names_in(column, cell)))

    def scope_named(self, title: str) -> Scope:
        """What a title such as `Blunt injuries (leg)` says. One with any other word in it says nothing."""
        words = _BETWEEN.sub(" ", _FILLER.sub(" ", fold(title[:80]))).split()
        found: dict[str, list[str]] = {"type": [], "location": []}
        while words:
            if not (opening := self._opening(words)):
                return Scope()
            column, length = opening
            found[column].append(" ".join(words[:length]))
            words = words[length:]
        return Scope(*(self.names_among(column, cells) for column, cells in found.items()))

    def _opening(self, words: list[str]) -> tuple[str, int] | None:
        """Whether a type or a location opens these words, and how many of them it takes."""
        for length in range(min(len(words), 3), 0, -1):
            for column in ("type", "location"):
                with suppress(BadInput):
                    self.names_in(column, " ".join(words[:length]))
                    return column, length
        return None

    def _type(self, word: str) -> str:
        word = self._renames.get(spelled(word), word)
        return EVERY_TYPE if fold(word) in (EVERY_TYPE, "any") else pick(word, self._rules.types, "damage type")

    def _place(self, word: str) -> str:
        name = fold(word)
        return name if name in self._rules.parts else part_or_role(self._rules, meaning(spelled(word), self._renames))


def _listed_in(cell: str, name_of: Callable[[str], str]) -> Names:
    if not cell:
        return ()
    # A group's own name may have a comma in it.
    with suppress(BadInput):
        return (name_of(cell),)
    return tuple(dict.fromkeys(name_of(word.strip()) for word in _BETWEEN.split(cell) if word.strip()))
