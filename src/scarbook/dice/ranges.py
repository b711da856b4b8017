"""The ranges of rolls that head the rows of a table."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from scarbook.errors import BadInput
from scarbook.names import listed, quoted

_NUMBER = r"(-?\d{1,7})"
_DASHES = str.maketrans(dict.fromkeys("−–—\u2010\u2011\u2012", "-"))
_MOST_IN_A_LIST = 20
_FOOTNOTES = "*†‡§¹²³⁴⁵⁶⁷⁸⁹"
_OR_MORE = "(?:or|and) (?:more|higher|greater|above|over|up)"
_OR_LESS = "(?:or|and) (?:less|lower|fewer|below|under)"
_THROUGH = r"to|through|thru|~|\.\."
_BETWEEN = r" ?[,;&] ?(?:(?:or|and) )?| (?:or|and) (?=\d)"
_RANGE = (
    rf"(?:[<>≤≥]=? ?|(?i:up to) )?[-−]?[0-9]{{1,7}}+"
    # In "1 -1 to hit", the dash is a minus.
    rf"(?:(?! [-−]\d) ?(?:[-−–—\u2010-\u2012]{{1,2}}|{_THROUGH}) ?-?[0-9]{{1,7}}+(?!d\d))?"
    rf"(?:\+| (?i:{_OR_MORE}|{_OR_LESS})\b)?[{_FOOTNOTES}]{{0,3}}"
)
ROLLS = rf"{_RANGE}(?:(?:{_BETWEEN}){_RANGE}){{0,9}}"
"""A pattern that finds, among other words, what `parse_rolls` reads."""


def parse_range(text: str, lowest: int, highest: int) -> tuple[int, int]:
    """The first and last roll of a range. An open end reaches `lowest` or `highest`.

    >>> [parse_range(text, 1, 100) for text in ("7", "1–3", "99-00", "9-0", "12+", "5 or less", "2*")]
    [(7, 7), (1, 3), (99, 100), (9, 10), (12, 100), (1, 5), (2, 2)]
    """
    words = " ".join(text.lower().translate(_DASHES).rstrip(_FOOTNOTES).split())
    if match := re.fullmatch(rf"{_NUMBER}(?: ?(?:-{{1,2}}?|{_THROUGH}) ?{_NUMBER})?", words):
        first, last = match[1], match[2] or match[1]
        # Percentile dice show 100 as 00, but a table that starts at 00 means zero.
        opens_at_zero = not first.strip("0") and (lowest <= 0 or bool(last.strip("0")))
        low = 0 if opens_at_zero else _percentile(first)
        high = 0 if opens_at_zero and not last.strip("0") else _percentile(last)
        # A d10 shows 10 as 0.
        high = 10 if last == "0" and 0 < low < 10 else high
        if low > high:
            raise BadInput(f"The range {quoted(text)} runs backwards.")
        return low, high
    if match := re.fullmatch(rf"{_NUMBER} ?(?:\+|{_OR_MORE})|(?:>=|≥) ?{_NUMBER}", words):
        low = int(match[1] or match[2])
        return low, max(low, highest)
    if match := re.fullmatch(rf"{_NUMBER} ?(?:-|{_OR_LESS})|(?:<=|≤|up to) ?{_NUMBER}", words):
        high = int(match[1] or match[2])
        return min(lowest, high), high
    if match := re.fullmatch(rf"([<>]) ?{_NUMBER}", words):
        return parse_range(f"≤{int(match[2]) - 1}" if match[1] == "<" else f"≥{int(match[2]) + 1}", lowest, highest)
    raise BadInput(f"{quoted(text)} is not a range of rolls such as 4, 1-3, 12+ or 5 or less.")


def parse_rolls(text: str, lowest: int, highest: int) -> list[tuple[int, int]]:
    """The ranges in a list of them. Those that touch are one.

    >>> parse_rolls("3, 11", 2, 12), parse_rolls("1, 2 or 3", 1, 6)
    ([(3, 3), (11, 11)], [(1, 3)])
    """
    if text.isascii() and text.isdigit() and len(text) < 8 and text[0] != "0":
        return [(int(text), int(text))]
    spans: list[tuple[int, int]] = []
    without_thousands = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    for part in re.split(_BETWEEN, without_thousands, maxsplit=_MOST_IN_A_LIST):
        low, high = parse_range(part, lowest, highest)
        spans.append((spans.pop()[0] if spans and spans[-1][1] + 1 == low else low, high))
    return spans


def _percentile(digits: str) -> int:
    return int(10 ** len(digits)) if len(digits) > 1 and not digits.strip("0") else int(digits)


def coverage(ranges: Iterable[tuple[int, int]], faces: Sequence[int]) -> tuple[list[int], list[int]]:
    """The faces that no range holds, and those that several do.

    >>> coverage([(1, 2), (2, 3)], range(1, 5))
    ([4], [2])
    """
    lowest, highest = faces[0], faces[-1]
    edges = [0] * (highest - lowest + 2)
    for low, high in ranges:
        if low <= highest and high >= lowest:
            edges[max(low, lowest) - lowest] += 1
            edges[min(high, highest) - lowest + 1] -= 1
    depth = list(accumulate(edges))
    gaps = [face for face in faces if not depth[face - lowest]]
    return gaps, [face for face in faces if depth[face - lowest] > 1]


def runs(rolls: Iterable[int]) -> str:
    """Ascending rolls as a phrase.

    >>> runs([1, 2, 3, 7])
    '1-3 and 7'
    """
    spans: list[list[int]] = []
    for roll in rolls:
        if spans and spans[-1][1] == roll - 1:
            spans[-1][1] = roll
        else:
            spans.append([roll, roll])
    return listed([str(low) if low == high else f"{low}-{high}" for low, high in spans], "and")
