"""The column of rolls as people write it: finding the die, and undoing what a spreadsheet did to the ranges."""

import re
from collections.abc import Iterable
from contextlib import suppress

from scarbook.dice import parse_die, parse_rolls
from scarbook.errors import BadInput
from scarbook.formats.tables.model import FLAT_66, flat_die
from scarbook.names import fold

_OPEN = 10**8
"""Beyond any roll that can be written, so it marks an open end while the die is unknown."""
_USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
_DIE = r"\d{0,6}d(?:\d{1,7}|%)(?:k[hl]?\d{0,3}|d[hl]\d{0,3})?"
"""It takes in keep and drop, so that 2d20kh is refused and not passed over."""
_FORMULA = re.compile(rf"(?<![^\W_]){_DIE}(?: ?[-+−] ?(?:{_DIE}|\d{{1,7}}))*(?![^\W_])", re.IGNORECASE)
_HEADINGS = ("dice roll", "die roll", "rolls", "roll", "range", "dice", "die", "#", "no.", "no", "number")
_SIXES = re.compile(r"[1-9]d", re.IGNORECASE)
"""Games that use only the d6 leave its sides unsaid."""
_TOLD_TO_ROLL = re.compile(r"\b(?:roll|rolling|rolled (?:on|with)|throw|use):? (?:an? |the )?[*`_]*", re.IGNORECASE)
_SIGNS = {"–": "-", " plus ": " + ", " and add ": " + ", " minus ": " - ", " and subtract ": " - "}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"


def formula_in(text: str) -> str | None:
    """The dice that a heading names.

    >>> formula_in("Roll (2D6 + 1)")
    '2D6 + 1'
    """
    match = _FORMULA.search(text)
    return match[0] if match else None


def die_in_lead(lead: str) -> str | None:
    """The dice that the words above a table say to roll, or that a caption names.

    >>> die_in_lead("A fall costs 1d4. Roll **2d6** plus 1 on this table."), die_in_lead("A fall costs 1d4.")
    ('2d6 + 1', None)
    """
    lead = re.sub(r"[*`]", "", lead)
    for words, sign in _SIGNS.items():
        lead = lead.replace(words, sign)
    told = [dice[0] for verb in _TOLD_TO_ROLL.finditer(lead) if (dice := _FORMULA.match(lead, verb.end()))]
    captions = (formula_in(line) for line in lead.splitlines() if len(line) < 60 and not line.endswith("."))
    return next(reversed(told or list(filter(None, captions))), None)


def is_only_dice(cell: str) -> bool:
    return formula_in(cell) == cell


def is_roll_heading(cell: str) -> bool:
    """Whether it is a heading for rolls and nothing more."""
    return fold(cell) in _HEADINGS or is_only_dice(cell) or bool(_SIXES.fullmatch(cell))


def heads_rolls(cell: str) -> bool:
    return len(cell) < 200 and (is_roll_heading(cell) or bool(formula_in(cell)))


def opening_heading(line: str) -> str:
    """The heading for rolls with which a line of headings starts, if it does.

    >>> [opening_heading(line) for line in ("2d6 + 1 Result", "Roll (d20) Injury", "Knocks")]
    ['2d6 + 1', 'Roll (d20)', '']
    """
    words = line.split()[:12]
    starts = (" ".join(words[:count]) for count in range(min(len(words), 6), 0, -1))
    for start in starts:
        dice = formula_in(start) or ""
        beside = start.replace(dice, "").strip(" ():")
        if is_roll_heading(start) or (dice and (not beside or fold(beside) in _HEADINGS)):
            return start
    return ""


def is_dash(cell: str) -> bool:
    """Whether it says that no roll gives this row."""
    return cell.lower() in ("-", "--", "–", "—", "−", "n/a")


def bare(cell: str) -> str:
    """A range without the punctuation of a numbered list, or the `.0` or `E+00` of a number that was exported."""
    if re.fullmatch(r"[0-9](?:\.[0-9]{1,16})?[eE]\+?0?[0-6]", cell):
        cell = f"{float(cell):.7g}"
    return re.sub(r"(?<=\d)(?:\.0{0,9}|[:)%])$", "", cell.lstrip("'("))


def is_roll(cell: str) -> bool:
    with suppress(BadInput):
        return len(cell) < 40 and bool(dated(cell) or parse_rolls(bare(cell), 1, _OPEN))
    return False


def dated(cell: str) -> list[tuple[int, int]]:
    """The ranges that a spreadsheet could have turned into this date. A range ascends, so day and month need no order.

    >>> dated("3-Jan"), dated("2026-07-04"), dated("2025-11-01")
    ([(1, 3)], [(4, 7)], [(1, 11), (11, 25)])
    """
    cell = cell.lower()
    if match := re.fullmatch(rf"(\d\d?)[-./ ]{{1,2}}{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ](\d\d?)", cell):
        low, high = sorted((_MONTHS.index(match[2] or match[3]) + 1, int(match[1] or match[4])))
        return [(low, high)]
    match = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)(?: 00:00:00)?|(\d\d?)[/.](\d\d?)[/.](\d{4}|\d\d)", cell)
    if not match:
        return []
    year = int(match[1] or match[6]) % 100 or 100
    low, high = sorted((int(match[2] or match[4]), int(match[3] or match[5])))
    # 11-25 may also have been read as November 2025, and stored as the first of that month.
    return [(low, high)] * (high > 1) + [(high, year)] * (low == 1 and year > high)


def undated(cells: list[str]) -> list[str]:
    """The cells with each date as the range that was typed. Where two could be, the table starts only once."""
    guesses = [dated(cell) for cell in cells]
    if not any(guesses):
        return cells
    sure = [
        ranges[0] if ranges else extent(cell) for cell, ranges in zip(cells, guesses, strict=True) if ranges[1:] == []
    ]
    starts = {low for low, _ in sure}
    first = min((ranges[0] for ranges in guesses if len(ranges) > 1), default=None) if 1 not in starts else None
    chosen = (ranges and (ranges[0] if ranges[0] == first else ranges[-1]) for ranges in guesses)
    return [f"{span[0]}-{span[1]}" if span else cell for cell, span in zip(cells, chosen, strict=True)]


def with_ten_last(cells: list[str]) -> list[str]:
    """A d10 shows 10 as 0, so a 0 that comes after 9 is 10."""
    return [*cells[:-1], "10"] if cells[-1:] == ["0"] and cells[1:] and extent(cells[-2])[1] == 9 else cells


def extent(cell: str) -> tuple[int, int]:
    """The least and most of a cell's rolls, before the die is known. What cannot be read is refused later."""
    with suppress(BadInput):
        spans = parse_rolls(cell, 1, _OPEN)
        is_open = not cell.isdigit() and min(parse_rolls(cell, -_OPEN, _OPEN))[0] == -_OPEN
        return -_OPEN if is_open else min(spans)[0], max(high for _, high in spans)
    return _OPEN, -_OPEN


def settle_die(declared: str | None, cells: Iterable[str]) -> tuple[str, str | None]:
    """The formula for these rolls, and a note if it is not simply the one that was `declared`."""
    spans = [extent(cell) for cell in cells]
    lowest = min(low for low, _ in spans)
    highest = max(low if high == _OPEN else high for low, high in spans)
    if declared is None:
        formula = _likeliest(lowest, highest)
        return formula, f"No die is named, so the rolls from {lowest} to {highest} were read as {formula}."
    die = parse_die(declared)
    if (lowest, highest) == (11, 66) and die.name in ("d6", "2d6"):
        return "d66", f"The rolls run from 11 to 66, so {die.name} was read as d66: tens and units."
    if lowest == 1 and die.name == "d66":
        return FLAT_66, "The rolls start at 1, so d66 was read as a die with 66 sides."
    if (die.name, lowest, highest) in (("d10", 0, 9), ("d100", 0, 99), ("d%", 0, 99)):
        return f"d{highest + 1}-1", f"The rolls run from 0 to {highest}, so the {die.name} was read as starting at 0."
    return declared, None


def _likeliest(lowest: int, highest: int) -> str:
    if (lowest, highest) == (11, 66):
        return "d66"
    if lowest == 1:
        return flat_die(highest)
    if lowest == 0 and highest + 1 in _USUAL_SIDES:
        return f"d{highest + 1}-1"
    if 1 < lowest <= 5 and highest in (lowest * sides for sides in _USUAL_SIDES):
        return f"{lowest}d{highest // lowest}"
    raise BadInput(
        "No die is named, and the rolls fit none: name it, or put it in the header, as in 2d6.", remedy="die"
    )
