"""Trying every variant, nearest first. This alone can prove that a change is the smallest, or that there is none."""

from collections.abc import Sequence
from math import inf

from msgspec import Struct

from scarbook.odds.tuning.goals import Target
from scarbook.odds.tuning.measuring import Measurements, Verdict
from scarbook.odds.tuning.numbers import Variant

MAX_WALKED = 100_000
"""A variant whose readings are all known costs no try, but it does cost time."""


class Walk(Struct, frozen=True):
    """`finished` says that no nearer variant was left out, and `exact` that no simulation turned one down."""

    found: Variant | None
    finished: bool
    exact: bool
    passed: list[Variant]


def walk(known: Measurements, targets: Sequence[Target], tries: float, fewer_than: float = inf) -> Walk:
    """The nearest variant that meets these targets, among those of `fewer_than` so many steps."""
    while True:
        moving = known.that_count(targets)
        walked = _walk_moving(known, targets, moving, tries, fewer_than)
        # A number can start to count only once another has moved, and then the variants that move it are due too.
        if moving == known.that_count(targets):
            return walked


def _walk_moving(
    known: Measurements, targets: Sequence[Target], moving: set[int], tries: float, fewer_than: float
) -> Walk:
    exact = True
    passed: list[Variant] = []
    for variant in known.variants.nearest_first(moving):
        if known.variants.steps(variant) >= fewer_than:
            break
        if (known.tries >= tries and variant not in known.measured) or len(passed) >= MAX_WALKED:
            return Walk(None, False, exact, passed)
        known.check_in()
        verdict = known.judge(variant, targets)
        if verdict is Verdict.MET:
            return Walk(variant, True, exact, passed)
        exact = exact and verdict is Verdict.RULED_OUT
        passed.append(variant)
    return Walk(None, True, exact, passed)
