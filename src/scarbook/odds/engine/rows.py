"""A fighter in one trial as a row of small numbers, so that a blow or the end of a round is the adding of a row.

NumPy moves a short row about as quickly as it moves one number, so this is several times faster than an array for
each counter.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil

import numpy as np

from scarbook.odds.engine.condition_states import FELLED, Ints, look_up
from scarbook.odds.engine.sampler import Sampler
from scarbook.odds.engine.state_tables import MOST_STEPS
from scarbook.odds.engine.tables import Model


class Rows:
    """The columns are: what is left in each pool, the state in each table of conditions, the words of the armor, and
    then the most Vigor, if anyone regenerates. `starts` has the first row of each of the model's fighters.

    A `label` for each fighter rides along in a last column, for the caller's own use.
    """

    def __init__(self, model: Model, labels: Sequence[int] | None = None) -> None:
        self.model, self._sampler = model, Sampler(model)
        tables, armor = model.state_tables, self._sampler.armor
        most_vigor = model.pools_full[:1] if model.regenerating else []
        counts = (len(model.pools), len(tables), len(armor.starts), len(most_vigor))
        self._states_at, self._armor_at, self._most_vigor_at, self.label_at = accumulate(counts)
        worst_round = FELLED + sum(int(costs.max()) for table in tables for costs in (*table.costs, table.regained))
        small = worst_round <= MOST_STEPS and all(len(table.after_blow) <= MOST_STEPS for table in tables)
        self._type = np.int16 if small else np.int32
        self._most = np.iinfo(self._type).max
        needed = self.label_at + (labels is not None)
        self._width = 4 if needed <= 4 else 8 * ceil(needed / 8)

        starts: list[Ints | Sequence[int]] = [
            *model.pools_left,
            *(table.starts for table in tables),
            *armor.starts,
            *most_vigor,
        ]
        self.starts = self._side_by_side(len(model.fighters), starts + ([] if labels is None else [labels]))
        # A blow adds its offset to each state, which makes that a place in the table's `after_blow`.
        blows = [*(-losses for losses in model.losses), *(table.offset for table in tables), *armor.wear]
        self._blows = self._side_by_side(len(model.results), blows)
        self._after_blow = [table.after_blow.astype(self._type) for table in tables]
        self._round_ends = [self._side_by_side(table.size, [-costs for costs in table.costs]) for table in tables]
        for column, (changes, table) in enumerate(zip(self._round_ends, tables, strict=True), self._states_at):
            changes[:, column] = table.after_round - np.arange(table.size)
        self._regained = {
            at: table.regained.astype(self._type) for at, table in enumerate(tables) if table.regained.any()
        }

    def _side_by_side(self, count: int, columns: Sequence[Ints | Sequence[int]]) -> Ints:
        rows = np.zeros((count, self._width), self._type)
        for at, column in enumerate(columns):
            rows[:, at] = column
        return rows

    def states(self, rows: Ints) -> list[Ints]:
        """Their state in each table of conditions."""
        return [rows[:, at] for at in range(self._states_at, self._armor_at)]

    def standing(self, rows: Ints) -> Ints:
        """Whether no watched pool is empty."""
        up: Ints = rows[:, 0] > 0
        for pool in range(1, self._states_at):
            up &= rows[:, pool] > 0
        return up

    def destroyed(self, rows: Ints, piece: int) -> Ints:
        """Whether a piece is gone. That means something only for those on whom it is breakable."""
        word, bit = self._sampler.armor.flags[piece]
        gone: Ints = rows[:, self._armor_at + word] & bit != 0
        return gone

    def hit(self, rows: Ints, random: np.random.Generator, pairing: Ints | None = None) -> Ints:
        """Land one blow on each row, and return their results. With no `pairing` there is only one."""
        armor = [rows[:, at] for at in range(self._armor_at, self._most_vigor_at)]
        results = self._sampler.results(armor, len(rows), pairing, random)
        rows += look_up(self._blows, results)
        for state, after_blow in zip(self.states(rows), self._after_blow, strict=True):
            state[:] = look_up(after_blow, state)
        return results

    def end_round(self, rows: Ints) -> None:
        states = self.states(rows)
        regained = [look_up(amounts, states[at]) for at, amounts in self._regained.items()]
        for state, changes in zip(states, self._round_ends, strict=True):
            rows += look_up(changes, state)
        # Only a pool can be below 0. Left there, it would in time run out of bits.
        rows.clip(self._type(0), self._type(self._most), out=rows)
        for amounts in regained:
            vigor = rows[:, 0]
            vigor[:] = np.minimum(vigor + amounts * (vigor > 0), rows[:, self._most_vigor_at])


def put_rows(rows: Ints, places: Ints, new: Ints) -> None:
    """`rows[places] = new`, which NumPy does several times faster if it takes 8 or 16 bytes of a row for one number."""
    whole = np.complex128 if rows.shape[1] * rows.itemsize >= 16 else np.int64
    for column, values in zip(rows.view(whole).T, new.view(whole).T, strict=True):
        column[places] = values
