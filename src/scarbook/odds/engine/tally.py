"""Counting how fights ended."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scarbook.odds.engine.condition_states import Ints
from scarbook.odds.engine.fight import Ended
from scarbook.odds.engine.plan import FightPlan

_FATES = 4
_FATES_IN = np.arange(2**_FATES)[:, None] >> np.arange(_FATES) & 1
"""The four fates of a character are counted as the bits of one number. This has the fates that are in each number."""


class Tally(NamedTuple):
    """Counts of fights. `wins` is by side, with the draws last; `lengths` is by round; the rest are by character."""

    wins: Ints
    lengths: Ints
    down: Ints
    out: Ints
    death_risk: Ints
    lasting_wound: Ints

    @property
    def trials(self) -> int:
        return int(self.wins.sum())

    def score(self, side: int = 0) -> float:
        """The share of fights that a side wins, with a draw as half a win."""
        return float(self.wins[side] + self.wins[-1] / 2) / self.trials

    @property
    def median_rounds(self) -> int:
        return int(np.searchsorted(self.lengths.cumsum(), self.trials / 2))


def fates(plan: FightPlan, rows: Ints) -> list[Ints]:
    """For each row, whether they are down, out, at risk of death, and have a lasting wound."""
    return [rows[:, 0] <= 0, ~plan.rows.standing(rows), *plan.marks(rows)]


def counted(plan: FightPlan, ended: Iterable[Ended], lineup_of: Ints, sides: int, seats: int) -> Ints:
    """For each lineup up to the last in `lineup_of`, which is by trial, a line of counts that `tally_of` can read."""
    lineups = int(lineup_of[-1]) + 1
    wins, lengths, by_seat = (np.zeros((lineups, n), int) for n in (sides + 1, plan.rounds + 1, seats * 2**_FATES))

    def count(counts: Ints, lineup: Ints, what: Ints) -> None:
        counts += np.bincount((lineup * counts.shape[1] + what).ravel(), minlength=counts.size).reshape(counts.shape)

    for one in ended:
        lineup = lineup_of[one.trial]
        count(wins, lineup, one.winner)
        count(lengths, lineup, one.rounds)
        happened = fates(plan, one.rows.reshape(one.seat.size, -1))
        bits = sum(fate * np.int16(2**at) for at, fate in enumerate(happened))
        count(by_seat, lineup, one.seat * 2**_FATES + np.reshape(bits, one.seat.shape))
    return np.hstack([wins, lengths, (by_seat.reshape(lineups, seats, -1) @ _FATES_IN).reshape(lineups, -1)])


def line_length(plan: FightPlan, sides: int, seats: int) -> int:
    return sides + 1 + plan.rounds + 1 + seats * _FATES


def tally_of(line: Ints, sides: int, seat_of: list[int]) -> Tally:
    """A line of counts taken apart. `seat_of` has each character's seat."""
    fates_from = len(line) - len(seat_of) * _FATES
    return Tally(line[: sides + 1], line[sides + 1 : fates_from], *line[fates_from:].reshape(-1, _FATES)[seat_of].T)
