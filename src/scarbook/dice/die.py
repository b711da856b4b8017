"""A die, or a sum of dice, as its faces and the number of ways to roll each."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.names import quoted

MAX_DICE = 30
MAX_FACES = 100_000

_TERM = r"(?:(\d{0,6})d(\d{1,7}|%)|(\d{1,7}))"


class Die(Struct, frozen=True, eq=False):
    """`faces` ascend, and `weights[i]` of the `total` equally likely outcomes show `faces[i]`."""

    name: str
    faces: Sequence[int]
    weights: Sequence[int]
    total: int


@lru_cache(maxsize=256)
def plain_die(sides: int) -> Die:
    """A fair die numbered from 1."""
    return Die(f"d{sides}", range(1, sides + 1), (1,) * sides, sides)


D6 = plain_die(6)


@lru_cache(maxsize=64)
def parse_die(formula: str) -> Die:
    """Read `d10`, `2D6`, `1d10-1`, `2d4 + 1d12`, `d%` or `d66` (two d6 read as tens and units).

    >>> parse_die("2d6").weights
    (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)
    """
    text = re.sub(r" ?([-+]) ?", r"\1", " ".join(formula.lower().replace("−", "-").split()))
    if text in ("d66", "1d66"):
        return Die("d66", tuple(10 * tens + units for tens in D6.faces for units in D6.faces), (1,) * 36, 36)
    if len(text) > 200 or "d" not in text or not re.fullmatch(rf"[-+]?{_TERM}(?:[-+]{_TERM})*", text):
        raise BadInput(f"{quoted(formula)} is not a dice formula such as d10, 2d6 or 1d10-1.")
    lowest = 0
    dice: list[int] = []
    for sign, number, size, constant in re.findall(rf"([-+]?){_TERM}", text):
        if constant:
            lowest += int(sign + constant)
            continue
        count, sides = int(number or 1), 100 if size == "%" else int(size)
        if not count or not sides:
            raise BadInput(f"{quoted(formula)} needs at least one die with at least one side.")
        dice += [sides] * min(count, MAX_DICE + 1)
        # A subtracted die has the same shape as an added one, and starts lower.
        lowest += -count * sides if sign == "-" else count
    if len(dice) > MAX_DICE or sum(dice) - len(dice) >= MAX_FACES:
        raise BadInput(f"{quoted(formula)} is past the limit of {MAX_DICE} dice or {MAX_FACES:,} results.")
    weights = [1]
    for sides in dice:
        # Adding a fair die is a sliding sum over the last `sides` weights.
        sums = list(accumulate(weights + [0] * (sides - 1)))
        weights = [total - (sums[at - sides] if at >= sides else 0) for at, total in enumerate(sums)]
    name = re.sub(r"^\+?1?d", "d", text)
    return Die(name, range(lowest, lowest + len(weights)), tuple(weights), sum(weights))
