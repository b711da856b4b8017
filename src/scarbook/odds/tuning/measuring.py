"""Taking readings of variants: each only once, and with few trials until it is close."""

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from scarbook.errors import BadInput, located
from scarbook.odds.progress import Progress, TooLarge
from scarbook.odds.report.intervals import MAX_SEED
from scarbook.odds.tuning.goals import Effort, Reading, Target
from scarbook.odds.tuning.numbers import Variant, Variants, nested
from scarbook.odds.tuning.watching import Watch
from scarbook.rulesets import Ruleset
from scarbook.rulesets.house import with_numbers

_CLOSE = 2.5
"""A rough reading within so many standard errors of a bound is taken again with all its trials."""


class Verdict(Enum):
    MET = "met"
    MISSED = "missed, by a simulation"
    RULED_OUT = "missed by an exact figure, or not valid rules"


class _Readings:
    """One target's readings at one effort, each filed under only the numbers that it looked at."""

    def __init__(self) -> None:
        self.by_places: dict[tuple[int, ...], dict[Variant, Reading]] = {}

    def get(self, variant: Variant) -> Reading | None:
        for places, readings in self.by_places.items():
            if reading := readings.get(tuple(variant[place] for place in places)):
                return reading
        return None

    def put(self, variant: Variant, places: tuple[int, ...], reading: Reading) -> None:
        self.by_places.setdefault(places, {})[tuple(variant[place] for place in places)] = reading


class Measurements:
    """All that is known of the variants. Every one is simulated on the same seed, so that they differ by less noise."""

    def __init__(
        self, rules: Ruleset, variants: Variants, targets: Sequence[Target], seed: int, progress: Progress
    ) -> None:
        self.variants, self.targets, self.seed = variants, tuple(targets), seed
        self._rules, self._progress = rules, progress
        self._rough = {target: _Readings() for target in targets}
        self._careful = {target: _Readings() for target in targets}
        self._fresh: dict[Variant, dict[Target, Reading]] = {}
        self._rules_of = lru_cache(maxsize=1)(self._made)
        self._valid: dict[Variant, bool] = {variants.start: True}
        self._careful_runs = 0
        self.measured: dict[Variant, None] = {}
        self.fresh_seeds: dict[Variant, int] = {}
        self.expected_tries = 1

    @property
    def tries(self) -> int:
        """A variant's first measurement is a try, and so is each simulation of it again."""
        return len(self.measured) + self._careful_runs

    @property
    def invalid(self) -> int:
        return sum(not valid for valid in self._valid.values())

    def check_in(self, _: float = 0) -> None:
        self._progress(min(0.99, self.tries / self.expected_tries))

    def is_valid(self, variant: Variant) -> bool:
        if variant not in self._valid:
            self._valid[variant] = self._rules_of(variant) is not None
        return self._valid[variant]

    def known(self, variant: Variant, target: Target) -> Reading | None:
        """The best reading so far, without measuring."""
        fresh = self._fresh.get(variant, {}).get(target)
        return fresh or self._careful[target].get(variant) or self._rough[target].get(variant)

    def reading(self, variant: Variant, target: Target) -> Reading:
        """The best reading so far of a valid variant, or else a rough one."""
        if not self.known(variant, target):
            together = [one for one in self.targets if one.gauge is target.gauge and not self.known(variant, one)]
            self._record(variant, together, self._rough, Effort(self.seed, rough=True))
        reading = self.known(variant, target)
        assert reading
        return reading

    def is_simulated(self, target: Target) -> bool:
        return not self.reading(self.variants.start, target).exact

    def that_count(self, targets: Sequence[Target]) -> set[int]:
        """The places of the numbers that any reading of these has looked at."""
        filed = (readings[target] for readings in (self._rough, self._careful) for target in targets)
        return {place for readings in filed for places in readings.by_places for place in places}

    def judge(self, variant: Variant, targets: Sequence[Target]) -> Verdict:
        """Whether a variant meets these targets. The cheapest way to say no comes first."""
        close = []
        for target in sorted(targets, key=lambda one: (self.is_simulated(one), not self.known(variant, one))):
            if not self.known(variant, target) and not self.is_valid(variant):
                return Verdict.RULED_OUT
            reading = self.reading(variant, target)
            if target.is_close(reading, _CLOSE) and not self._is_settled(variant, target):
                close.append(target)
            elif not target.is_met(reading):
                return Verdict.RULED_OUT if reading.exact else Verdict.MISSED
        if not self.is_valid(variant):
            return Verdict.RULED_OUT
        self.settle(variant, close)
        return Verdict.MET if self.seems_to_meet(variant, close) else Verdict.MISSED

    def seems_to_meet(self, variant: Variant, targets: Sequence[Target]) -> bool:
        """By what is known already."""
        return all((reading := self.known(variant, target)) and target.is_met(reading) for target in targets)

    def settle(self, variant: Variant, targets: Sequence[Target]) -> None:
        """Take again with all their trials any of these readings that are rough."""
        rough = [target for target in targets if not self._is_settled(variant, target)]
        self._careful_runs += bool(rough)
        for together in _by_gauge(rough):
            self._record(variant, together, self._careful, Effort(self.seed))

    def confirm(self, variant: Variant) -> bool:
        """Whether it still meets every target on a seed that had no part in choosing it."""
        simulated = [target for target in self.targets if not self.reading(variant, target).exact]
        if simulated and variant not in self._fresh:
            seed = self.fresh_seeds[variant] = (self.seed + len(self._fresh) + 1) % MAX_SEED
            self._careful_runs += 1
            self._fresh[variant] = {}
            for together in _by_gauge(simulated):
                self._fresh[variant] |= self._measure(variant, together, Effort(seed))[0]
        return self.seems_to_meet(variant, self.targets)

    def _is_settled(self, variant: Variant, target: Target) -> bool:
        is_exact = self.reading(variant, target).exact
        return is_exact or variant in self._fresh or self._careful[target].get(variant) is not None

    def _record(self, variant: Variant, targets: list[Target], into: dict[Target, _Readings], effort: Effort) -> None:
        readings, places = self._measure(variant, targets, effort)
        for target, reading in readings.items():
            into[target].put(variant, places, reading)

    def _measure(
        self, variant: Variant, targets: list[Target], effort: Effort
    ) -> tuple[dict[Target, Reading], tuple[int, ...]]:
        """The readings of targets that share a gauge, and the places of the numbers that it looked at."""
        self.check_in()
        self.measured[variant] = None
        rules = self._rules_of(variant)
        assert rules
        watch, figures = Watch(rules, self.variants.numbers), list(dict.fromkeys(one.figure for one in targets))
        try:
            with located(targets[0].name):
                found = targets[0].gauge(watch.rules, figures, effort, self.check_in)
        except BadInput as error:
            if variant == self.variants.start:
                raise
            # A question that cannot be put has no figure. One that is only too large has a figure that is unknown.
            found = dict.fromkeys(figures, Reading(None, "no figure", exact=not isinstance(error, TooLarge)))
        return {target: found[target.figure] for target in targets}, watch.looked_at()

    def _made(self, variant: Variant) -> Ruleset | None:
        if variant == self.variants.start:
            return self._rules
        try:
            return with_numbers(self._rules, nested(self.variants.changes(variant)))
        except BadInput:
            return None


def _by_gauge(targets: Sequence[Target]) -> list[list[Target]]:
    gauges = dict.fromkeys(target.gauge for target in targets)
    return [[target for target in targets if target.gauge is gauge] for gauge in gauges]
