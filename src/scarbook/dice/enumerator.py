"""Exact odds of any rule, by answering its questions in every possible way."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb, prod
from random import Random
from typing import Any, TypeVar

from scarbook.dice.die import Die
from scarbook.dice.questions import Dice, Unanswered

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)

_Branches = Sequence[tuple[Any, int]]


class _Walk:
    """Answers along one path through the tree of questions, then turns to the next like an odometer."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        self.choices = choices
        self.path: list[int] = []
        self.widths: list[int] = []
        self.depth = 0
        self.weight = self.total = 1

    def roll(self, name: str, die: Die, cuts: tuple[int, ...] = ()) -> int:
        face: int = self._answer(_grouped(die, cuts), die.total)
        return face

    def draw(self, name: str, counts: Sequence[int], size: int) -> tuple[int, ...]:
        hand: tuple[int, ...] = self._answer(_hands(tuple(counts), size), comb(sum(counts), size))
        return hand

    def choose(self, name: str, options: Sequence[str]) -> str:
        if self.choices.get(name) not in options:
            raise Unanswered(name, options=options)
        return self.choices[name]

    def _answer(self, branches: _Branches, total: int) -> Any:
        if self.depth == len(self.path):
            self.path.append(0)
            self.widths.append(len(branches))
        answer, weight = branches[self.path[self.depth]]
        self.depth += 1
        self.weight *= weight
        self.total *= total
        return answer

    def advance(self) -> bool:
        while self.path and self.path[-1] + 1 == self.widths[-1]:
            self.path.pop()
            self.widths.pop()
        if self.path:
            self.path[-1] += 1
        self.depth = 0
        self.weight = self.total = 1
        return bool(self.path)


class _RandomWalk(_Walk):
    """Answers along one path, taking each branch of a question as readily as any other, whatever its weight."""

    def __init__(self, random: Random) -> None:
        super().__init__({})
        self._random = random

    def _answer(self, branches: _Branches, total: int) -> Any:
        self.widths.append(len(branches))
        return self._random.choice(branches)[0]


@lru_cache(maxsize=256)
def _grouped(die: Die, cuts: tuple[int, ...]) -> _Branches:
    """One branch for each run of faces that mean the same, with its lowest face standing for them all."""
    groups: dict[int, tuple[int, int]] = {}
    for face, weight in zip(die.faces, die.weights, strict=True):
        meaning = bisect_right(cuts, face) if cuts else face
        first, so_far = groups.get(meaning, (face, 0))
        groups[meaning] = first, so_far + weight
    return list(groups.values())


@lru_cache(maxsize=256)
def _hands(counts: tuple[int, ...], size: int) -> _Branches:
    """Every hand, weighted by the number of sets of tokens that make it."""
    if not counts:
        return [] if size else [((), 1)]
    return [
        ((taken, *rest), comb(counts[0], taken) * weight)
        for taken in range(min(counts[0], size) + 1)
        for rest, weight in _hands(counts[1:], size - taken)
    ]


def every_way(rule: Callable[[Dice], T], choices: Mapping[str, str] | None = None) -> Iterator[tuple[T, int, int]]:
    """Run `rule` once for each way its dice can fall: its result, with a chance of `weight` in `total`."""
    walk = _Walk(choices or {})
    while True:
        result = rule(walk)
        yield result, walk.weight, walk.total
        if not walk.advance():
            return


def estimated_ways(rules: Sequence[Callable[[Dice], object]], probes: int, random: Random) -> float:
    """About how many times `every_way` would run these rules in all, found by running them only `probes` times.

    A random path is taken once in as many times as the product of its questions' widths. So on average that
    product is the number of paths.

    >>> from scarbook.dice import D6
    >>> estimated_ways([lambda dice: (dice.roll("a", D6), dice.roll("b", D6, (5,)))], 10, Random(1))
    12.0
    """
    paths = 0
    for _ in range(probes):
        walk = _RandomWalk(random)
        random.choice(rules)(walk)
        paths += prod(walk.widths)
    # Past this a float would overflow, and no one could tell the difference.
    return min(paths, 10**100) * len(rules) / probes


def chances(rule: Callable[[Dice], H], choices: Mapping[str, str] | None = None) -> dict[H, Fraction]:
    """The exact chance of each result of `rule`.

    >>> from scarbook.dice import D6
    >>> chances(lambda dice: dice.roll("bleeding", D6, (5,)) >= 5)
    {False: Fraction(2, 3), True: Fraction(1, 3)}
    """
    weights: Counter[tuple[H, int]] = Counter()
    for result, weight, total in every_way(rule, choices):
        weights[result, total] += weight
    found: dict[H, Fraction] = {}
    for (result, total), weight in weights.items():
        found[result] = found.get(result, 0) + Fraction(weight, total)
    return found
