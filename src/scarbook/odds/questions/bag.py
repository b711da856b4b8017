"""The exact odds of one draw from a Performance Bag."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb

from msgspec import Struct
from msgspec.structs import replace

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


class Hand(Struct, gc=False):
    """What a hand is worth, the Injury Tokens in it, and in how many `ways` such a hand can be drawn."""

    control: int
    impulse: int
    injuries: int
    ways: int


class Hands:
    """Every hand of a bag, counted by its Control, its Impulse and the Injury Tokens in it."""

    def __init__(self, bag: Sequence[Token], draw: int) -> None:
        check_draw(bag, draw)
        self._total = comb(len(bag), draw)
        marks = [token for token in bag if token.injury is not None]
        self._flares = [len(flaring(marks[:drawn], succeeded=False)) for drawn in range(min(len(marks), draw) + 1)]
        # No count can pass the number of hands, since a part of a hand is kept only while it can be completed.
        width = self._total.bit_length() // 8 + 1
        # Impulse is counted upward from 0, so every token is raised clear of it, and every hand lowered again.
        lift = -min(0, *(token.impulse for token in bag))
        lifted = [replace(token, impulse=token.impulse + lift) for token in bag]
        self.counts = [
            Hand(control, impulse - lift * draw, injuries, ways)
            for (_, control, injuries), packed in _counted(lifted, draw, width).items()
            for impulse, ways in enumerate(_digits(packed, width))
            if ways
        ]

    def odds(self, need: Need) -> BagOdds:
        failing = [0] * (max(self._flares) + 1)
        for hand in self.counts:
            if not need.met_by(hand.control, hand.impulse):
                failing[self._flares[hand.injuries]] += hand.ways
        failure = tuple(Fraction(count, self._total) for count in failing)
        return BagOdds(1 - Fraction(sum(failing), self._total), Fraction(sum(failing[1:]), self._total), failure)


def _digits(packed: int, width: int) -> list[int]:
    """The digits of an integer, each `width` bytes long, from the lowest up."""
    written = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    return [int.from_bytes(written[start : start + width], "little") for start in range(0, len(written), width)]


def _counted(bag: Sequence[Token], draw: int, width: int) -> dict[tuple[int, int, int], int]:
    """Hands by size, Control and Injury Tokens, built up one kind of token at a time.

    The counts for each Impulse are the digits, `width` bytes long, of one integer. Adding Impulse is then a shift,
    and a whole row of counts is added at once.
    """
    kinds = Counter((token.injury is not None, token.control, token.impulse) for token in bag)
    hands = {(0, 0, 0): 1}
    left, work = len(bag), 0
    # Ordinary tokens with no Control sort first, which is quickest, since they add no keys.
    for (is_injury, control, impulse), count in sorted(kinds.items()):
        left -= count
        ways = [comb(count, taken) for taken in range(count + 1)]
        bits_per_token = 8 * width * impulse
        grown: dict[tuple[int, int, int], int] = defaultdict(int)
        for (size, so_far, drawn), packed in hands.items():
            takes = range(max(0, draw - size - left), min(count, draw - size) + 1)
            work += len(takes) * (_STEP + packed.bit_length() // 8 + takes.stop * impulse * width)
            if work > MAX_WORK:
                raise TooLarge("This draw has too many different totals to count: draw fewer, or use smaller values.")
            for taken in takes:
                key = size + taken, so_far + taken * control, drawn + taken * is_injury
                grown[key] += (packed * ways[taken]) << (bits_per_token * taken)
        hands = grown
    return hands


def bag_odds(bag_tokens: Sequence[Token], draw: int, need: Need) -> BagOdds:
    """The chances of success and of a Flare. `bag_tokens` includes any Injury Token, as `bag_of` gives it.

    >>> from scarbook.rhuna import parse_bag
    >>> bag_odds(parse_bag("3x1C, 2C, 3x1I, 2I"), 3, Need(control=2)).success
    Fraction(17, 28)
    """
    return Hands(bag_tokens, draw).odds(need)
