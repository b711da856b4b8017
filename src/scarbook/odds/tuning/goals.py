"""What must hold, and what measures it."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from scarbook.names import fold
from scarbook.odds.progress import Progress
from scarbook.rulesets import Ruleset

_ROUNDING = 1e-12
"""A sum of floats that should be exactly a bound can fall this far to either side."""
_NO_FIGURE = 1000.0
"""The gap of a figure that could not be had, which is further than any that could."""


class Reading(Struct, frozen=True):
    """One figure under one variant. `value` is `None` if it is a word, or could not be had.

    `error` is the standard error of a simulated figure. Where the figure is the worst of several, `cases` has each.
    """

    value: float | None
    text: str
    exact: bool = True
    error: float = 0
    cases: tuple[float, ...] = ()


class Effort(Struct, frozen=True):
    """How to simulate. A `rough` reading takes few trials, and only decides whether a variant is worth more."""

    seed: int
    rough: bool = False


Gauge = Callable[[Ruleset, Sequence[str], Effort, Progress], Mapping[str, Reading]]
"""Reads the named figures under the rules that it is given, and under no others."""


class Target(Struct, frozen=True, eq=False):
    """A goal as the search sees it: a gauge's figure, and either its bounds or the `word` that it must be."""

    name: str
    gauge: Gauge
    figure: str
    least: float | None = None
    most: float | None = None
    word: str | None = None
    wanted: str = ""
    """The bounds in words."""
    slow: bool = False
    """Whether one reading plays so many fights that only a few variants can be tried."""

    @property
    def scale(self) -> float:
        """Misses are counted as shares of this, so that rounds and chances can be added up."""
        return max(abs(self.least or 0), abs(self.most or 0)) or 1

    def gaps(self, value: float) -> list[float]:
        """How far a value is past each bound, and so below 0 on the right side of it."""
        under = [] if self.least is None else [(self.least - value) / self.scale]
        return under + ([] if self.most is None else [(value - self.most) / self.scale])

    def gap(self, reading: Reading) -> float:
        if self.word is not None:
            return -1 if fold(reading.text) == fold(self.word) else 1
        if reading.value is None:
            return _NO_FIGURE
        return max(gap for value in reading.cases or [reading.value] for gap in self.gaps(value))

    def is_met(self, reading: Reading) -> bool:
        return self.gap(reading) <= _ROUNDING

    def miss(self, reading: Reading) -> float:
        return 0 if self.is_met(reading) else self.gap(reading)

    def is_close(self, reading: Reading, errors: float) -> bool:
        """Whether a simulated reading is within so many standard errors of a bound."""
        if reading.exact:
            return False
        return self.word is not None or abs(self.gap(reading)) * self.scale <= errors * reading.error

    def contradicts(self, other: "Target") -> bool:
        """Whether the two ask of one figure what no value could give."""
        if (self.gauge, self.figure) != (other.gauge, other.figure):
            return False
        if self.word is not None and other.word is not None:
            return fold(self.word) != fold(other.word)
        floors = [one.least for one in (self, other) if one.least is not None]
        return any(one.most is not None and one.most < floor for one in (self, other) for floor in floors)
