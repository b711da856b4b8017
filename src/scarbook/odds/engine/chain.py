"""Every state that one target can reach under a stream of blows, and the chance of each step between them."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from scarbook.odds.engine.condition_states import Ints
from scarbook.odds.engine.tables import NOTHING, SLACK, Model, Zone
from scarbook.odds.progress import TooLarge

Floats = NDArray[np.float64]

_CHUNK = 1 << 18


class Steps:
    """Moves between states, in the order in which their sources were first reached."""

    def __init__(self, source: Ints, goal: Ints, chance: Floats, reached: Sequence[int]) -> None:
        self._source, self._goal, self._chance = source, goal, chance
        self._size = reached[-1]
        self._ends = np.searchsorted(source, reached).tolist()

    def after(self, spread: Floats, turns: int) -> Floats:
        """The chance of each state one turn on. Those that `turns` so far cannot have reached are not visited."""
        end = self._ends[min(turns, len(self._ends) - 1)]
        flow = spread.take(self._source[:end], mode="wrap")
        flow *= self._chance[:end]
        return np.bincount(self._goal[:end], flow, self._size).astype(np.float64, copy=False)


class Chain:
    """The states within `turns` of the start, which is state 0. A state in which a pool is empty is left out.

    A turn is a blow on one of `zones`, and then the end of the round if `lanes` are followed. Its chances add up to
    that of those zones. `idle` gives the turn in which the blow lands elsewhere. Without `pools` no one falls.
    """

    def __init__(
        self,
        model: Model,
        zones: Sequence[Zone],
        turns: int,
        most_steps: int,
        pulse: Callable[[], None],
        *,
        pools: bool = True,
        lanes: bool = False,
        idle: bool = False,
    ) -> None:
        self._model, self._zones = model, zones
        self._pieces = sorted({piece for zone in zones for piece in zone.pieces})
        self._lanes = model.lanes if lanes else []
        self._full = [left[0] for left in model.pools_left] if pools else []
        durability = [model.durability(0, piece) for piece in self._pieces]
        # A state is one integer, whose digits are the lanes, each piece's Durability and what each pool has lost.
        self._shape = [*(lane.size for lane in self._lanes), *(left + 1 for left in durability), *self._full, 1]
        if prod(self._shape) >= 1 << 62 or len(self._shape) > 32:
            raise TooLarge("There are too many states.")
        start = [*(int(lane.starts[0]) for lane in self._lanes), *durability, *(0 for _ in self._full), 0]
        results = sorted({result for zone in zones for row in zone.rows for result in row})
        self._results = np.array([*results, *[NOTHING] * idle], dtype=np.intp)
        self._tables = [
            np.array([[row.get(result, 0.0) for result in results] + [0.0] * idle for row in zone.rows])
            for zone in zones
        ]
        self._idle = idle
        self._explore(int(np.ravel_multi_index(start, self._shape)), turns, most_steps, pulse)

    def _explore(self, start: int, turns: int, most_steps: int, pulse: Callable[[], None]) -> None:
        known = frontier = np.array([start])
        levels, reached = [frontier], [1]
        moves: list[tuple[Ints, Ints, Floats]] = []
        self.steps = 0
        chunk = _CHUNK // max(1, len(self._results)) + 1
        while len(frontier) and len(levels) <= turns:
            met = []
            for first in range(0, len(frontier), chunk):
                pulse()
                source, goal, chance = self._moves(frontier[first : first + chunk])
                self.steps += len(source)
                if self.steps > most_steps:
                    raise TooLarge("There are too many steps between states.")
                moves.append((source + (reached[-1] - len(frontier) + first), goal, chance))
                met.append(_distinct(goal))
            goals = met[0] if len(met) == 1 else _distinct(np.concatenate(met))
            frontier = goals[known.take(np.searchsorted(known, goals), mode="clip") != goals]
            known = np.sort(np.concatenate((known, frontier)))
            levels.append(frontier)
            reached.append(len(known))
        keys = np.concatenate(levels)
        number_of = np.argsort(keys)
        for _, goal, _ in moves:
            goal[:] = number_of[np.searchsorted(known, goal)]
        source, goal, chance = (np.concatenate(column) for column in zip(*moves, strict=True))
        self.size = len(keys)
        _, self.durability, self.lost = self._digits(keys)
        if self._idle:
            elsewhere = chance < 0
            self.idle = Steps(source[elsewhere], goal[elsewhere], -chance[elsewhere], reached)
            source, goal, chance = source[~elsewhere], goal[~elsewhere], chance[~elsewhere]
        self.blow = Steps(source, goal, chance, reached)

    def start(self) -> Floats:
        spread = np.zeros(self.size)
        spread[0] = 1
        return spread

    def _digits(self, keys: Ints) -> tuple[Sequence[Ints], dict[int, Ints], Sequence[Ints]]:
        digits = np.unravel_index(keys, self._shape)
        lanes, pools = len(self._lanes), len(self._lanes) + len(self._pieces)
        return digits[:lanes], dict(zip(self._pieces, digits[lanes:pools], strict=True)), digits[pools:-1]

    def _moves(self, keys: Ints) -> tuple[Ints, Ints, Floats]:
        """Where each state can go and stay standing. The idle turn is told apart by a chance of −1."""
        model = self._model
        states, durability, lost = self._digits(keys)
        chances = np.zeros((len(keys), len(self._results)))
        for zone, table in zip(self._zones, self._tables, strict=True):
            chances += table[sum((durability[piece] == 0) << bit for bit, piece in enumerate(zone.pieces))]
        if self._idle:
            chances[:, -1] = -1
        possible = chances != 0
        source, column = np.nonzero(possible)
        result = self._results[column]
        lost = [so_far[source] + losses[result] for so_far, losses in zip(lost, model.losses, strict=False)]
        goal = np.zeros(len(source), np.intp)
        for lane, state in zip(self._lanes, states, strict=True):
            struck = lane.after_blow.take(lane.offset[result] + state[source])
            lost = [so_far + costs.take(struck) for so_far, costs in zip(lost, lane.costs, strict=True)]
            goal = goal * lane.size + lane.after_round.take(struck)
        for piece, left in durability.items():
            whole = model.durability(0, piece)
            worn = np.maximum(left[source] - model.wear[piece][result], 0)
            # A piece that is sure to outlast its wearer might as well be new, which makes many states one.
            for rate, so_far, full in zip(model.wear_rates[0, piece], lost, self._full, strict=False):
                worn[worn > rate * (full - SLACK - so_far)] = whole
            goal = goal * (whole + 1) + worn
        standing = np.ones(len(source), bool)
        for so_far, full in zip(lost, self._full, strict=True):
            standing &= so_far < full
            goal = goal * full + so_far
        return source[standing], goal[standing], chances[possible][standing]


def _distinct(keys: Ints) -> Ints:
    """Several times faster than `np.unique`, which hashes before it sorts."""
    keys = np.sort(keys)
    new = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=new[1:])
    return keys[new]
