"""Seeing which entries of the rules a measurement looks at.

A figure that was worked out without looking at an entry would be the same whatever that entry held. So it need not be
measured again when only the numbers of that entry move.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from scarbook.odds.tuning.numbers import Movable
from scarbook.rulesets import Ruleset


class _WatchedTable(Mapping[str, Any]):
    """It is no `dict`, because compiled code could read one of those unseen."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self._entries = entries
        self.looked_at: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.looked_at.add(name)
        return self._entries[name]

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __reduce__(self) -> tuple[Any, ...]:
        # What another process looks at cannot be seen from here, so it counts as looking at everything.
        return dict, (dict(self),)


class Watch:
    """`rules` is a new object, so nothing that was cached for the original can spare a measurement from looking."""

    def __init__(self, rules: Ruleset, numbers: Sequence[Movable]) -> None:
        sections = {number.keys[0]: getattr(rules, number.keys[0]) for number in numbers}
        self._tables = {name: _WatchedTable(held) for name, held in sections.items() if isinstance(held, dict)}
        self._numbers = numbers
        self.rules = replace(rules, **self._tables)

    def looked_at(self) -> tuple[int, ...]:
        """The places of the numbers that may have counted. One that is in no table of entries always may."""
        return tuple(
            place
            for place, (section, entry, *_) in enumerate(number.keys for number in self._numbers)
            if section not in self._tables or entry in self._tables[section].looked_at
        )
