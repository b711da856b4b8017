"""A promise, and what is found when it is measured."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Literal

from msgspec import Struct

from scarbook.odds.promises.bench import Bench, Case, Side
from scarbook.odds.report import percent
from scarbook.odds.report.intervals import Z

Unit = Literal["chance", "count", "amount", "ratio"]


class Promise(Struct, frozen=True):
    """Each of its `cases` must come to at least `least` and at most `most`. Its figure is that of the worst.

    `words` say what the figure is. `aiming` lists the sides whose best aim must be known before its cases are.
    A count is followed no further than its `horizon`, so a figure that is there may in truth be endless.
    """

    name: str
    words: str
    cases: Callable[[Bench], Mapping[str, Case]]
    least: float | None = None
    most: float | None = None
    unit: Unit = "chance"
    aiming: tuple[Side, ...] = ()
    horizon: float = inf

    def margin(self, figure: float) -> float:
        """How far a figure is inside the promise. Below 0, it is how far outside."""
        return min(inf if self.least is None else figure - self.least, inf if self.most is None else self.most - figure)

    def shown(self, figure: float) -> str:
        return self._number(figure) + self.or_more(figure)

    def or_more(self, figure: float) -> str:
        return " or more" if figure >= self.horizon else ""

    def _number(self, figure: float) -> str:
        if self.unit == "chance":
            return percent(figure)
        return f"{figure:.0f}" if self.unit == "count" else f"{figure:.2f}{'×' * (self.unit == 'ratio')}"

    def distance(self, amount: float) -> str:
        """A difference between two figures."""
        return f"{abs(amount) * 100:.1f} points" if self.unit == "chance" else self._number(abs(amount)).rstrip("×")

    @property
    def wanted(self) -> str:
        least, most = (None if end is None else self._bound(end) for end in (self.least, self.most))
        return f"{least} to {most}" if least and most else f"{least} or more" if least else f"{most} at most"

    def _bound(self, end: float) -> str:
        return f"{end:.0%}" if self.unit == "chance" else f"{end:g}{'×' * (self.unit == 'ratio')}"


class Finding(Struct, frozen=True):
    """One promise under one ruleset. `figure` is that of the `worst` of its `cases`, and `error` is its standard error.

    `margin` is in the figure's units, and is below 0 by as much as the promise is broken.
    Where the rules cannot be measured, `figure`, `margin` and `kept` are `None`, and `obstacle` says why.
    """

    name: str
    figure: float | None = None
    kept: bool | None = None
    margin: float | None = None
    error: float = 0.0
    worst: str = ""
    cases: dict[str, float] = {}
    obstacle: str = ""

    @property
    def close(self) -> bool:
        """Whether another seed could well give the other verdict."""
        return self.margin is not None and abs(self.margin) < Z * self.error
