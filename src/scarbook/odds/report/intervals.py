"""What every simulated answer states: its trials, its seed and its intervals."""

import secrets
from math import sqrt

from scarbook.errors import BadInput
from scarbook.odds.report.shape import Cell

Z = 1.959963984540054
"""Standard errors on each side of a 95% interval."""
MAX_SEED = 2**53


def check_count(what: str, number: int, most: int) -> None:
    if not 1 <= number <= most:
        raise BadInput(f"The number of {what} must be from 1 to {most:,}, not {number:,}.")


def chosen_seed(seed: int | None) -> int:
    """The seed that was given, or a new one short enough to type again."""
    if seed is not None and not 0 <= seed < MAX_SEED:
        raise BadInput(f"The seed must be a whole number from 0 to {MAX_SEED - 1}.")
    return secrets.randbelow(1_000_000) if seed is None else seed


def interval(share: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for what was seen never or always.

    >>> [round(end, 4) for end in interval(0, 100)]
    [0.0, 0.037]
    """
    slack = Z * Z / trials
    middle = (share + slack / 2) / (1 + slack)
    half = Z * sqrt((share * (1 - share) + slack / 4) / trials) / (1 + slack)
    return middle - half if share else 0.0, middle + half if share < 1 else 1.0


def margin_cell(share: float, trials: int) -> Cell:
    """The longer arm of the interval."""
    low, high = interval(share, trials)
    margin = max(share - low, high - share)
    return Cell(f"±{max(margin, 0.0001):.2%}", margin)


def simulated(trials: int, seed: int) -> str:
    return f"Simulated: {trials:,} trials, seed {seed}, with 95% intervals"
