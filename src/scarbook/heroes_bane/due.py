"""An effect that is ready to be played, whether a house rule states it or a row of an injury table."""

from msgspec import Struct

from scarbook.dice import Die
from scarbook.rulesets.cells import Clause
from scarbook.rulesets.schema import Effect
from scarbook.steps import Step

Gains = tuple[tuple[str, int], ...]
"""Conditions, each with its amount."""


class Due(Struct, frozen=True, eq=False):
    """An effect whose tests all hold, but for those that wait on the dice: `raw` and `chance`."""

    path: str
    name: str
    """What its d6 is called, and what an override calls it."""
    effect: Effect
    toward_shock: bool
    """Whether shock through armor is part of its Vigor, and so does not come on top."""
    wear: int
    gains: Gains
    label: str
    result: str
    step: Step
    timers: Gains = ()
    """Those of `gains` that have rounds of their own, with the rounds."""
    clause: Clause | None = None
    """What the row says, if it comes from an injury table."""
    dice: tuple[tuple[str, Die], ...] = ()
    """The named dice of its amounts. Until `row_effects.rolled` has rolled them, it costs and gives nothing."""

    def fires_on(self, raw: int) -> bool:
        """Whether this raw severity is enough for it."""
        return self.effect.raw is None or raw >= self.effect.raw
