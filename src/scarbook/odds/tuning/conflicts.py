"""When nothing meets every goal: which of them are at odds, and which variant comes nearest."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from msgspec import Struct

from scarbook.odds.tuning.goals import Target
from scarbook.odds.tuning.measuring import Measurements
from scarbook.odds.tuning.numbers import Variant
from scarbook.odds.tuning.walking import walk

_MOST_SETS = 200_000


class Conflict(Struct, frozen=True):
    """Targets that no variant meets together. Unless it is `proved`, a simulation turned some variant down.

    `smallest` says that every set of fewer targets was seen to be met.
    """

    targets: tuple[Target, ...]
    proved: bool
    smallest: bool


def smallest_conflict(known: Measurements, tries: int) -> Conflict | None:
    """The fewest targets that were tried against every variant, and never met together."""
    met_together = {_met(known, variant) for variant in known.measured}

    def can_try_all(targets: tuple[Target, ...]) -> bool:
        return known.variants.count(known.that_count(targets)) <= tries

    narrow = tuple(target for target in known.targets if can_try_all((target,)))
    undecided_size = len(narrow) if narrow == known.targets else 3
    for targets in _sets_by_size(known.targets, narrow):
        known.check_in()
        if any(met.issuperset(targets) for met in met_together):
            continue
        smallest = len(targets) <= undecided_size
        if len(targets) == 2 and targets[0].contradicts(targets[1]):
            return Conflict(targets, True, smallest)
        if can_try_all(targets):
            walked = walk(known, targets, tries)
            if walked.found is not None:
                met_together.add(_met(known, walked.found))
                continue
            if walked.finished:
                was_listed = len(targets) < len(narrow) or 2 ** len(targets) <= _MOST_SETS
                return Conflict(targets, walked.exact, smallest and was_listed)
        undecided_size = min(undecided_size, len(targets))
    return None


def _met(known: Measurements, variant: Variant) -> frozenset[Target]:
    return frozenset(target for target in known.targets if known.seems_to_meet(variant, [target]))


def _sets_by_size(targets: tuple[Target, ...], narrow: tuple[Target, ...]) -> Iterator[tuple[Target, ...]]:
    """Each target and each pair. Then the larger sets of the `narrow`, as far as there is time, and all of those."""
    yield from combinations(targets, 1)
    yield from combinations(targets, 2)
    yield from islice((one for size in range(3, len(narrow)) for one in combinations(narrow, size)), _MOST_SETS)
    if len(narrow) > 2:
        yield narrow


def nearest_miss(known: Measurements, variants: Iterable[Variant]) -> Variant:
    """The one whose misses add up to least, and of those the smallest change."""

    def rank(variant: Variant) -> tuple[float, int]:
        """A reading that has not been taken counts as no miss, so measuring can only make this worse."""
        readings = ((target, known.known(variant, target)) for target in known.targets)
        missed_by = sum(target.miss(reading) for target, reading in readings if reading)
        return round(missed_by, 10), known.variants.steps(variant)

    nearest = known.variants.start
    for variant in sorted(variants, key=rank):
        if rank(variant) < rank(nearest) and known.is_valid(variant):
            for target in known.targets:
                known.reading(variant, target)
            nearest = min(nearest, variant, key=rank)
    return nearest
