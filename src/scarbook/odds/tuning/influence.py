"""Which numbers matter to each goal: what becomes of its figure as each alone goes from lowest to highest."""

from collections.abc import Iterable

from msgspec import Struct

from scarbook.odds.tuning.goals import Reading, Target
from scarbook.odds.tuning.measuring import Measurements
from scarbook.odds.tuning.numbers import Movable, moved

_NOISE = 2
"""A simulated figure that moves by fewer standard errors than this is not said to have moved."""


class Influence(Struct, frozen=True):
    """`readings` are by the number's value, and `swing` is how far apart they lie."""

    number: Movable
    readings: dict[int, Reading]
    swing: float


def influences(known: Measurements) -> dict[Target, list[Influence]]:
    """For each target, the numbers that move it, with the strongest first."""
    found: dict[Target, list[Influence]] = {target: [] for target in known.targets}
    for place, number in enumerate(known.variants.numbers):
        ends = (_first_valid(known, place, values) for values in (number.values, reversed(number.values)))
        readings: dict[Target, dict[int, Reading]] = {target: {} for target in known.targets}
        for value in sorted({number.now, *ends}):
            for target in known.targets:
                readings[target][value] = known.reading(moved(known.variants.start, place, value), target)
        for target, by_value in readings.items():
            if swing := _swing(list(by_value.values())):
                found[target].append(Influence(number, by_value, swing))
    return {target: sorted(each, key=lambda one: -one.swing) for target, each in found.items()}


def _first_valid(known: Measurements, place: int, values: Iterable[int]) -> int:
    return next(value for value in values if known.is_valid(moved(known.variants.start, place, value)))


def _swing(readings: list[Reading]) -> float:
    values = [reading.value for reading in readings if reading.value is not None]
    if not values:
        return len({reading.text for reading in readings}) - 1
    swing = max(values) - min(values)
    return swing if swing > max(1e-12, *(_NOISE * reading.error for reading in readings)) else 0
