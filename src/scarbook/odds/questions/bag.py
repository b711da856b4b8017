"""The exact odds of one draw from a Performance Bag."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb

from msgspec import Struct

from scarbook.odds.progress import TooLarge
from scarbook.rhuna import Need, Token, check_draw, flaring

MAX_WORK = 1_000_000_000
"""In bytes added up, with each step charged as `_STEP` bytes more."""
_STEP = 400


class BagOdds(Struct, frozen=True):
    """`failure[n]` is the chance of failing with `n` Flares. A Flare needs a failure, so the two never overlap."""

    success: Fraction
    flare: Fraction
    failure: tuple[Fraction, ...]


class Hands:
    """Every hand of a bag, counted by its Control, its Impulse and the Injury Tokens in it."""

    def __init__(self, bag: Sequence[Token], draw: int) -> None:
        check_draw(bag, draw)
        self._total = comb(len(bag), draw)
        marks = [token for token in bag if token.injury is not None]
        self._flares = [len(flaring(marks[:drawn], succeeded=False)) for drawn in range(min(len(marks), draw) + 1)]
        # No count can pass the number of hands, since a part of a hand is kept only while it can be completed.
        width = self._total.bit_length() // 8 + 1
        self.counts = [
            (control, start // width, drawn, count)
            for (_, control, drawn), packed in _counted(bag, draw, width).items()
            for digits in [packed.to_bytes(packed.bit_length() // 8 + 1, "little")]
            for start in range(0, len(digits), width)
            if (count := int.from_bytes(digits[start : start + width], "little"))
        ]

    def odds(self, need: Need) -> BagOdds:
        failing = [0] * (max(self._flares) + 1)
        for control, impulse, drawn, count in self.counts:
            if not need.met_by(control, impulse):
                failing[self._flares[drawn]] += count
        failure = tuple(Fraction(count, self._total) for count in failing)
        return BagOdds(1 - Fraction(sum(failing), self._total), Fraction(sum(failing[1:]), self._total), failure)


def _counted(bag: Sequence[Token], draw: int, width: int) -> dict[tuple[int, int, int], int]:
    """Hands by size, Control and Injury Tokens, built up one kind of token at a time.

    The counts for each Impulse are the digits, `width` bytes long, of one integer. Adding Impulse is then a shift,
    and a whole row of counts is added at once.
    """
    kinds = Counter((token.control, token.impulse, token.injury is not None) for token in bag)
    hands = {(0, 0, 0): 1}
    left, work = len(bag), 0
    # Tokens with no Control go first, since they add no keys.
    for (control, impulse, mark), count in sorted(kinds.items(), key=lambda kind: (kind[0][2], kind[0][0])):
        left -= count
        ways = [comb(count, taken) for taken in range(count + 1)]
        grown: dict[tuple[int, int, int], int] = defaultdict(int)
        for (size, so_far, drawn), packed in hands.items():
            takes = range(max(0, draw - size - left), min(count, draw - size) + 1)
            work += len(takes) * (_STEP + packed.bit_length() // 8 + takes.stop * impulse * width)
            if work > MAX_WORK:
                raise TooLarge("This draw has too many different totals to count: draw fewer, or use smaller values.")
            for taken in takes:
                key = size + taken, so_far + taken * control, drawn + taken * mark
                grown[key] += packed * ways[taken] << 8 * width * impulse * taken
        hands = grown
    return hands


def bag_odds(bag_tokens: Sequence[Token], draw: int, need: Need) -> BagOdds:
    """The chances of success and of a Flare. `bag_tokens` includes any Injury Token, as `bag_of` gives it.

    >>> from scarbook.rhuna import parse_bag
    >>> bag_odds(parse_bag("3x1C, 2C, 3x1I, 2I"), 3, Need(control=2)).success
    Fraction(17, 28)
    """
    return Hands(bag_tokens, draw).odds(need)
