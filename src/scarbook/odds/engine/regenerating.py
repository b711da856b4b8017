"""How long a target lasts, found on a grid of every state of the armor by every state of its wearer.

Regeneration makes the order of losses matter, so pieces cannot be worked out apart as `exact` does it. But what a
blow does to the wearer depends only on which pieces are destroyed. So one matrix serves all the states of the armor
that agree on that, and no step between two states is ever listed.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from scarbook.odds.engine.chain import Floats, after_turn
from scarbook.odds.engine.condition_states import Ints
from scarbook.odds.engine.tables import Model
from scarbook.odds.progress import Progress, TooLarge

_WORK_PER_STEP = 10_000
"""Multiplications in a matrix product that are allowed in place of one step of a chain."""
_Cut = tuple[slice, ...]


class _Blows(NamedTuple):
    """Blows that meet the same pieces and wear them alike. `wearer` has their chances from each state to each.

    They act on the cut `among` of the grid. Each of `moves` is a cut of what results, and the cut that it goes to.
    """

    among: _Cut
    wearer: Floats
    moves: list[tuple[_Cut, _Cut]]


def _levels(model: Model, piece: int) -> list[int]:
    """The Durabilities that a piece can come to, 0 first. Those up to its least wear count as one."""
    wears = set(model.wear[piece].tolist()) - {0}
    levels = {model.durability(0, piece)}
    for left in range(max(levels), 0, -1):
        if left in levels:
            levels.update(max(left - wear, min(wears)) for wear in wears if wear < left)
    return [0, *sorted(levels)]


def standing_by_round(model: Model, rounds: int, progress: Progress, most_steps: int) -> Floats:
    """The chance that no watched pool is empty at the end of each round. Raises `TooLarge` past the limits."""
    levels = {piece: _levels(model, piece) for piece in model.wear}
    goals = _wearer_goals(model, most_steps)
    shape = (*map(len, levels.values()), len(goals))
    kinds = sum(len({model.results[result].wear for result in row}) for zone in model.zones[0] for row in zone.rows)
    if len(shape) > 32 or max(prod(shape), kinds * len(goals) ** 2) > most_steps:
        raise TooLarge("There are too many states.")
    blows = list(_all_blows(model, levels, goals))
    spread = np.zeros(shape)
    if rounds * len(goals) * sum(spread[one.among].size for one in blows) > most_steps * _WORK_PER_STEP:
        raise TooLarge("There are too many steps between states.")
    spread[(*(-1 for _ in levels), 0)] = 1
    standing = np.zeros(rounds)
    for turn in range(rounds):
        progress(turn / rounds)
        before, spread = spread, np.zeros(shape)
        for among, wearer, moves in blows:
            struck = (before[among].reshape(-1, len(goals)) @ wearer).reshape(before[among].shape)
            for source, goal in moves:
                spread[goal] += struck[source]
        standing[turn] = spread.sum()
        if standing[turn] < 1e-16:
            break
    return standing


def _wearer_goals(model: Model, most_steps: int) -> Ints:
    """Where each result leads from each state that the wearer can reach, the first being the start.

    A number past the last state stands for having fallen.
    """
    full = [by_fighter[0] for by_fighter in model.pools_full]
    shape, tables = [*(table.size for table in model.state_tables), *full], len(model.state_tables)
    size, results = prod(shape), len(model.results)
    if size * results > most_steps // 4:
        raise TooLarge("There are too many states.")
    digits = np.unravel_index(np.repeat(np.arange(size), results), shape)
    after = after_turn(model, digits[:tables], digits[tables:], np.tile(np.arange(results), size))
    keys = np.ravel_multi_index((*after.states, *after.lost), shape, mode="clip")
    goals = np.where(after.standing, keys, size).reshape(size, results)
    lost = [most - left[0] for most, left in zip(full, model.pools_left, strict=True)]
    reached = [int(np.ravel_multi_index([*(table.starts[0] for table in model.state_tables), *lost], shape))]
    seen = {*reached, size}
    # The list grows as new states are met.
    for state in reached:
        new = set(goals[state].tolist()) - seen
        seen |= new
        reached.extend(sorted(new))
    number_of = np.full(size + 1, len(reached))
    number_of[reached] = np.arange(len(reached))
    return number_of[goals[reached]]


def _all_blows(model: Model, levels: dict[int, list[int]], goals: Ints) -> Iterator[_Blows]:
    states = np.arange(len(goals))
    for zone in model.zones[0]:
        for number, row in enumerate(zone.rows):
            destroyed = {piece: number >> layer & 1 for layer, piece in enumerate(zone.pieces)}
            cuts = {piece: slice(0, 1) if gone else slice(1, None) for piece, gone in destroyed.items()}
            among = tuple(cuts.get(piece, slice(None)) for piece in levels)
            by_wear: dict[tuple[tuple[int, int], ...], Floats] = defaultdict(
                lambda: np.zeros((len(goals), len(goals) + 1))
            )
            for result, chance in row.items():
                by_wear[model.results[result].wear][states, goals[:, result]] += chance
            for wear, wearer in by_wear.items():
                yield _Blows(among, np.ascontiguousarray(wearer[:, :-1]), list(_moves(levels, among, wear)))


def _moves(levels: dict[int, list[int]], among: _Cut, wear: tuple[tuple[int, int], ...]) -> Iterator[tuple[_Cut, _Cut]]:
    """A blow wears one piece at most, which moves its states along that piece's axis."""
    if not wear:
        yield (), among
        return
    [(piece, amount)] = wear
    axis = list(levels).index(piece)
    for place, left in enumerate(levels[piece][1:]):
        goal = bisect_left(levels[piece], left - amount)
        yield (
            (*[slice(None)] * axis, slice(place, place + 1)),
            (*among[:axis], slice(goal, goal + 1), *among[axis + 1 :]),
        )
