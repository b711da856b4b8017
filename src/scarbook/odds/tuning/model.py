"""Guessing which variants are worth measuring, from those that have been. A guess is never reported as a figure.

The model is a Gaussian process. It takes each figure to be mostly a straight line in each number, with some bend in
each and a little that depends on them together. It gives a guess and a doubt for every gap between a figure and its
bound, and from those the odds that a variant meets every goal.
"""

from collections.abc import Container, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scarbook.odds.tuning.goals import Reading, Target
from scarbook.odds.tuning.measuring import Measurements
from scarbook.odds.tuning.numbers import Variant

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_BEND, _TOGETHER, _NOISE = 0.5, 0.15, 0.01
"""How much of a figure is put down to each, where the straight line of one number is 1."""
_REACH = 1.5
"""How far apart two variants can be, in half ranges, and still tell of each other."""
_LEAST_DOUBT = 0.003
_STEP_COST = 0.15
"""What a step must add to the logarithm of the odds, to be worth taking."""
_BEAM = 24
_MOST_CLIMBS = 60


class Model:
    def __init__(self, known: Measurements, variants: Sequence[Variant]) -> None:
        """`variants` have a reading of every target, and the first is the start."""
        self._numbers = known.variants.numbers
        self._moving = sorted(known.that_count(known.targets))
        self._start = np.array(known.variants.start)
        self._half_ranges = np.array([max(1, (one.values[-1] - one.values[0]) / 2) for one in self._numbers])
        self._measured = np.array(variants)
        columns = [
            column
            for target in known.targets
            for column in _gap_columns(target, [known.reading(variant, target) for variant in variants])
        ]
        gaps, self._errors = np.array([gaps for gaps, _ in columns]).T, np.array([error for _, error in columns])
        self._usual = gaps[0]
        likeness = self._likeness(self._measured, self._measured)
        self._inverse = np.linalg.inv(likeness + _NOISE * np.eye(len(variants)))
        self._weights = self._inverse @ (gaps - self._usual)
        self._spreads = np.sqrt(np.maximum(0, ((gaps - self._usual) * self._weights).mean(axis=0)))

    def promising(self, how_many: int, tried: Container[Variant], fewer_than: float) -> list[Variant]:
        """The likeliest variants to meet every target, climbing a step at a time from those that were measured."""
        scores: dict[Variant, float] = {}
        climbed: set[Variant] = set()
        new = set(map(tuple, self._measured.tolist()))
        for _ in range(_MOST_CLIMBS):
            batch = sorted(new)
            scores.update(zip(batch, self._scores(np.array(batch), fewer_than).tolist(), strict=True))
            best = set(sorted(scores, key=scores.__getitem__, reverse=True)[:_BEAM]) - climbed
            climbed |= best
            if not (new := {near for variant in best for near in self._neighbors(variant) if near not in scores}):
                break
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return [one for one in ranked if one not in tried and self._steps(np.array(one)) < fewer_than][:how_many]

    def _neighbors(self, variant: Variant) -> Iterator[Variant]:
        for place in self._moving:
            values = self._numbers[place].values
            at = values.index(variant[place])
            for value in values[max(0, at - 2) : at + 3]:
                yield (*variant[:place], value, *variant[place + 1 :])

    def _steps(self, variants: Indexes) -> Indexes:
        steps: Indexes = np.abs(variants - self._start).sum(axis=-1)
        return steps

    def _scores(self, variants: Indexes, fewer_than: float) -> Floats:
        likeness = self._likeness(variants, self._measured)
        offsets = self._offsets(variants)
        before = (offsets**2 + _BEND * np.abs(offsets)).sum(axis=1) + _TOGETHER
        unexplained = np.maximum(0, before - ((likeness @ self._inverse) * likeness).sum(axis=1))
        doubts = np.sqrt(unexplained[:, None] * self._spreads**2 + self._errors**2 + _LEAST_DOUBT**2)
        gaps = self._usual + likeness @ self._weights
        # The logistic curve stands in for the normal one, and is kinder to a guess that is far out.
        log_odds = -np.logaddexp(0, 1.7 * gaps / doubts).sum(axis=1)
        steps = self._steps(variants)
        too_far = np.maximum(0, steps + 1 - fewer_than)
        scores: Floats = log_odds - _STEP_COST * steps - 100 * too_far
        return scores

    def _offsets(self, variants: Indexes) -> Floats:
        offsets: Floats = (variants - self._start) / self._half_ranges
        return offsets

    def _likeness(self, these: Indexes, those: Indexes) -> Floats:
        """How much the figures of each of these vary with those of each of those."""
        one, other = self._offsets(these), self._offsets(those)
        line = one @ other.T
        apart = np.abs(one[:, None] - other[None]).sum(axis=2)
        # The way that the two share, going out from the start along each number.
        shared = (np.abs(one).sum(axis=1)[:, None] + np.abs(other).sum(axis=1) - apart) / 2
        likeness: Floats = line + _BEND * shared + _TOGETHER * np.exp(-apart / _REACH)
        return likeness


def _gap_columns(target: Target, readings: list[Reading]) -> Iterator[tuple[Sequence[float], float]]:
    """Each gap that must close, under every variant, with its error. The worst of several has kinks that they lack."""
    values = [reading.value for reading in readings]
    error = min(reading.error for reading in readings) / target.scale
    if target.word is not None or None in values:
        yield [min(1, target.gap(reading)) for reading in readings], error
        return
    cases = [reading.cases for reading in readings]
    line_up = cases[0] and all(len(its) == len(cases[0]) for its in cases)
    for series in zip(*cases, strict=True) if line_up else [[value or 0 for value in values]]:
        for gaps in zip(*map(target.gaps, series), strict=True):
            yield gaps, error
