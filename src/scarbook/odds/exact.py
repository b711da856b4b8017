"""How long a target and each piece of armor last, with every outcome counted.

Pieces that share no location wear apart, so the armor falls into groups. A group is quiet if blows on it start
nothing that ticks. Its losses then simply add up, whenever they come, and all that the rest needs to know is
how many blows it took. So each quiet group is a small chain of its own, in place of a factor in one huge chain.
"""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scarbook.odds.chain import Chain, Floats
from scarbook.odds.lanes import FELLED
from scarbook.odds.model import Model, Zone
from scarbook.odds.progress import Progress, TooLarge

MAX_STEPS = 8_000_000
"""Steps between states, each of which takes about 60 bytes at the peak."""
MAX_WORK = 2_000_000_000
"""Steps times the turns on which they are taken."""
_MOST_TOTALS = 3000


def groups(zones: Sequence[Zone]) -> list[list[Zone]]:
    """The zones, gathered where they share a piece."""
    found: list[list[Zone]] = []
    for zone in zones:
        linked = [group for group in found if not _pieces(group).isdisjoint(zone.pieces)]
        found = [group for group in found if group not in linked]
        found.append([zone, *(other for group in linked for other in group)])
    return found


def _pieces(zones: Sequence[Zone]) -> set[int]:
    return {piece for zone in zones for piece in zone.pieces}


def _chance(zones: Sequence[Zone]) -> float:
    return sum(zone.chance for zone in zones)


def fallen_by_round(model: Model, rounds: int, progress: Progress, most_steps: int = MAX_STEPS) -> list[float]:
    """The chance that a watched pool is empty by the end of each round. Raises `TooLarge` past the limits."""
    full = [left[0] for left in model.pools_left]
    if not all(full):
        return [1.0] * rounds
    worst = [int(losses[losses < FELLED].max()) for losses in model.losses]
    totals = tuple(min(pool, loss * rounds + 1) for pool, loss in zip(full, worst, strict=True))
    quiet = _worth_parting(model, rounds, prod(totals))
    loud = [zone for zone in model.zones[0] if not any(zone in group for group in quiet)]
    counts = rounds + 1 if quiet else 1
    most_steps = min(most_steps, MAX_WORK // (rounds * (counts + 1) // 2))

    def pulse() -> None:
        progress(0)

    chain = Chain(model, loud, rounds, most_steps, pulse, lanes=True, idle=bool(quiet))
    if chain.size * counts > 2 * MAX_STEPS:
        raise TooLarge("There are too many states.")
    holds = np.ones((1, chain.size))
    if quiet:
        within = _quiet_losses(model, quiet, rounds, totals, most_steps, pulse)
        for axis in range(len(totals)):
            within = within.cumsum(axis + 1)
        spare = (np.minimum(pool - lost, most) - 1 for pool, lost, most in zip(full, chain.lost, totals, strict=True))
        holds = np.ascontiguousarray(within.reshape(counts, -1)[:, np.ravel_multi_index(tuple(spare), totals)])
    elsewhere = sum(map(_chance, quiet))
    # Row k holds the chance of each state with k blows so far on the quiet groups, and `holds` that of bearing them.
    spread = np.zeros((counts, chain.size))
    spread[0] = chain.start()
    standing = []
    for turn in range(rounds):
        progress(turn / rounds)
        for count in range(min(turn + 1, counts - 1), -1, -1):
            spread[count] = chain.blow.after(spread[count], turn) if count <= turn and loud else 0
            if count:
                spread[count] += elsewhere * chain.idle.after(spread[count - 1], turn)
        standing.append((spread * holds).sum())
    return _tidied(1 - np.array(standing))


def _tidied(chances: Floats) -> list[float]:
    """Without the last digits, which are rounding error and would make the impossible look possible."""
    tidy: list[float] = np.maximum.accumulate(chances.round(13).clip(0, 1) + 0.0).tolist()
    return tidy


def _worth_parting(model: Model, rounds: int, totals: int) -> list[list[Zone]]:
    """The quiet groups, or none if counting their blows would cost more than following their pieces."""
    quiet = [
        group
        for group in groups(model.zones[0])
        if not any(model.results[result].marks for zone in group for row in zone.rows for result in row)
    ]
    states = prod(model.durability(0, piece) + 1 for group in quiet for piece in _pieces(group))
    # Matrix products do about 40 operations in the time of one step.
    work = len(quiet) * totals**2 * rounds * (1 + rounds // 40)
    return quiet if states > rounds and totals <= _MOST_TOTALS and work <= MAX_WORK else []


def _quiet_losses(
    model: Model,
    quiet: Sequence[Sequence[Zone]],
    rounds: int,
    totals: tuple[int, ...],
    most_steps: int,
    pulse: Callable[[], None],
) -> Floats:
    """For each number of blows on the quiet groups, the chance of each total loss that leaves the target standing."""
    losses, so_far = np.zeros(0), 0.0
    for group in quiet:
        chain = Chain(model, group, rounds, most_steps, pulse)
        total, chance = np.ravel_multi_index(tuple(chain.lost), totals), _chance(group)
        spread, own = chain.start(), np.zeros((rounds + 1, prod(totals)))
        for blows in range(rounds + 1):
            pulse()
            own[blows] = np.bincount(total, spread, prod(totals))
            spread = chain.blow.after(spread, blows) / chance
        losses = _pooled(losses, own, chance / (so_far + chance), totals) if so_far else own
        so_far += chance
    return losses.reshape(-1, *totals)


def _pooled(first: Floats, second: Floats, share: float, totals: tuple[int, ...]) -> Floats:
    """The losses of two groups together, when each blow falls on the second with a chance of `share`."""
    counts, size = first.shape
    binomial = np.zeros((counts, counts))
    binomial[0, 0] = 1
    for blows in range(1, counts):
        binomial[blows] = (1 - share) * binomial[blows - 1]
        binomial[blows, 1:] += share * binomial[blows - 1, :-1]
    # Adding two losses is a convolution, done as a product with the matrix of the second's shifted copies.
    padded = np.pad(second.reshape(counts, *totals), [(0, 0), *((most - 1, 0) for most in totals)])
    axes = tuple(range(1, len(totals) + 1))
    shifted = np.flip(sliding_window_view(padded, totals, axes), axes)
    together = np.zeros_like(first)
    for blows in range(counts):
        matrix = np.ascontiguousarray(shifted[blows]).reshape(size, size)
        together[blows:] += binomial[blows:, blows, None] * (first[: counts - blows] @ matrix)
    return together


def destroyed_by_round(
    model: Model, rounds: int, horizon: int, most_steps: int, pulse: Callable[[], None]
) -> dict[int, list[float]]:
    """Each breakable piece's chance of being gone by each round, on past `rounds` until it is even or `horizon`."""
    curves: dict[int, list[float]] = {}
    for group in groups(model.zones[0]):
        if not _pieces(group):
            continue
        chain = Chain(model, group, horizon, most_steps, pulse, pools=False)
        gone = np.array([left == 0 for left in chain.durability.values()], dtype=np.float64)
        spread, elsewhere = chain.start(), 1 - _chance(group)
        found: list[Floats] = []
        while len(found) < rounds or (len(found) < horizon and min(found[-1].tolist()) < 0.5):
            pulse()
            spread = elsewhere * spread + chain.blow.after(spread, len(found))
            found.append(gone @ spread)
        curves |= dict(zip(chain.durability, map(_tidied, np.array(found).T), strict=True))
    return curves
