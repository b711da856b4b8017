"""The numbers that may move, and the variants of the rules that they make."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import Any

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.fields import fields_of
from scarbook.names import pick, quoted
from scarbook.reading import tidy
from scarbook.rulesets import Ruleset
from scarbook.rulesets.book import RuleBook, field_at
from scarbook.rulesets.references import RulePath, at
from scarbook.rulesets.schema import Tables

MAX_NUMBERS = 24
MAX_VALUES = 100

Variant = tuple[int, ...]
"""A value for each number that may move."""


class Movable(Struct, frozen=True):
    """A number of the rules. Its `values` run upward, and include the one that it has `now`: it need not move."""

    keys: RulePath
    now: int
    values: tuple[int, ...]

    @property
    def path(self) -> str:
        return ".".join(self.keys)


def movable(rules: Ruleset, path: str, values: Iterable[object]) -> Movable:
    """The number at a path, which may take these values.

    >>> from scarbook.rulesets import house_rules
    >>> movable(house_rules({"settings": {"vigor": 12}}), "Settings.Vigor", [9, 10])
    Movable(keys=('settings', 'vigor'), now=12, values=(9, 10, 12))
    """
    book = RuleBook(rules)
    keys = _keys_of(book, path)
    if field_at(keys).kind != "number":
        raise BadInput("This is not a number, and only a number can move by steps.")
    now = book.value(*keys).value
    if now is None:
        raise BadInput("This has no value in the rules in force, so there is nothing to count steps from.")
    values = list(values)
    if not 1 <= len(values) <= MAX_VALUES:
        raise BadInput(f"A number takes from 1 to {MAX_VALUES} values, such as 1..6.")
    return Movable(keys, now, tuple(sorted({now, *(_allowed(keys, value) for value in values)})))


def _keys_of(book: RuleBook, path: str) -> RulePath:
    keys: RulePath = ()
    for typed in path.split("."):
        shape = field_at(keys).struct if keys else Tables
        held = at(book.data, keys)
        if keys and not isinstance(held, dict):
            raise BadInput(f"The rules in force have nothing called {quoted(typed)} under {'.'.join(keys)}.")
        keys += (pick(typed, list(fields_of(shape) if shape else held), "rule called"),)
    return keys


def _allowed(keys: RulePath, value: object) -> int:
    try:
        number = at(tidy(nested({keys: value}), Tables, partial=True), keys)
    except BadInput as error:
        raise BadInput(error.problem) from None
    if type(number) is not int:
        raise BadInput(f"{quoted(value)} must be a whole number.")
    return number


def nested(values: dict[RulePath, Any]) -> dict[str, Any]:
    """Values by their paths, as the tables of a house file."""
    tables: dict[str, Any] = {}
    for keys, value in values.items():
        table = tables
        for key in keys[:-1]:
            table = table.setdefault(key, {})
        table[keys[-1]] = value
    return tables


class Variants:
    """Every way to set the numbers. Where a method takes `moving`, the numbers at other places stay as they are."""

    def __init__(self, numbers: Sequence[Movable]) -> None:
        if not 1 <= len(numbers) <= MAX_NUMBERS:
            raise BadInput(f"From 1 to {MAX_NUMBERS} numbers can be free to move, not {len(numbers)}.")
        paths = [number.path for number in numbers]
        if twice := next((path for path in paths if paths.count(path) > 1), None):
            raise BadInput(f"{twice} is given twice.")
        self.numbers = tuple(numbers)
        self.start: Variant = tuple(number.now for number in numbers)

    def steps(self, variant: Variant) -> int:
        return sum(abs(value - now) for value, now in zip(variant, self.start, strict=True))

    def changes(self, variant: Variant) -> dict[RulePath, int]:
        return {one.keys: value for one, value in zip(self.numbers, variant, strict=True) if value != one.now}

    def count(self, moving: Collection[int]) -> int:
        return prod(len(self.numbers[place].values) for place in moving)

    def one_step_back(self, variant: Variant) -> Iterator[Variant]:
        """Each variant with one number at its next value toward where it started."""
        for place, (number, value) in enumerate(zip(self.numbers, variant, strict=True)):
            if value != number.now:
                nearer = number.values.index(value) + (1 if value < number.now else -1)
                yield moved(variant, place, number.values[nearer])

    def nearest_first(self, moving: Collection[int]) -> Iterator[Variant]:
        """Each variant once, and never one before another of fewer steps."""
        further = {place: _next_further(self.numbers[place]) for place in sorted(moving)}
        waiting = [(0, self.start, 0)]
        while waiting:
            _, variant, last_moved = heapq.heappop(waiting)
            yield variant
            # The numbers are moved in order, so there is only one way to reach each variant.
            for place, after in further.items():
                if place >= last_moved and variant[place] in after:
                    child = moved(variant, place, after[variant[place]])
                    heapq.heappush(waiting, (self.steps(child), child, place))


def _next_further(number: Movable) -> dict[int, int]:
    outward = sorted(number.values, key=lambda value: abs(value - number.now))
    return dict(pairwise(outward))


def moved(variant: Variant, place: int, value: int) -> Variant:
    return (*variant[:place], value, *variant[place + 1 :])
