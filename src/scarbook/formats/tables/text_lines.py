"""The lines of plain text, as a PDF or a web page gives them up: what opens each, and where its columns fall."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from scarbook.dice import parse_rolls
from scarbook.dice.ranges import ROLLS
from scarbook.errors import BadInput
from scarbook.formats.limits import MAX_CELL_TEXT, MAX_COLUMNS, MAX_LINES, at_most

_BULLET = r"[-*+•◦▪·] {1,4}"
_MARK = r"[.:)\]]{1,2}(?![\d.])| {0,3}[-–—=:](?= )|[–—](?=[^\W\d])"
_AFTER_ROLL = rf"(?:(?P<mark>{_MARK})|(?=[ \t]|$|[A-Z][a-z]))[ \t]*+"
OPENING = re.compile(rf" *+(?:{_BULLET})?[(\[]?(?P<roll>{ROLLS}){_AFTER_ROLL}")
"""A roll at the start of a line, up to where its words begin."""
FURTHER_ROLL = re.compile(rf"(?<=[ \t])(?P<roll>{ROLLS}){_AFTER_ROLL}(?=[^\Wa-z\d])")
"""A roll in the middle of a line that may open a row, since no small letter follows it."""

_LEADER = re.compile(r"(?:[.·_] ?){4,}+|(?:… ?){2,}+|(?<=\d) ?(?:\.\.\.|…)(?:[.…] ?)*+(?!\d)")
_PIECE = re.compile(r"[^ ]++(?: [^ ]++)*+")
_RULING = " \t-=_+:|`~─━│┼┌┐└┘├┤┬┴"
_PRINTED = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | str.maketrans(
    {"\u00a0": " ", "\u2009": " ", "\u202f": " ", "\u2003": "  ", "\u200b": "", "\f": "", "│": "|"}
)
"""Ligatures and typesetters' spaces, as they would be typed."""


class Line(Struct, frozen=True, gc=False):
    """A line that holds something. If it opens with a `roll`, which `mark` follows, its words begin at `start`."""

    number: int
    text: str
    after_break: bool
    roll: str = ""
    mark: str = ""
    start: int = 0
    low: int = 0
    high: int = 0

    @property
    def words(self) -> str:
        return self.text[self.start :]

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip(" \t"))


def numbered(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    at_most(len(lines), MAX_LINES, "lines")
    return lines


def read_lines(source: Iterable[tuple[int, str]]) -> list[Line]:
    """Lines without their rulings. Dot leaders and bars become tabs."""
    lines, last = [], 0
    for number, written in source:
        at_most(len(written), MAX_CELL_TEXT, "characters in a cell", f"row {number}")
        text = (written if written.isascii() else written.translate(_PRINTED)).strip("\f").rstrip()
        if text.strip(_RULING):
            if "|" in text:
                text = "\t".join(cell.strip(" ") for cell in text.strip(" ").removeprefix("|").split("|")).rstrip()
            lines.append(_line(number, _LEADER.sub("\t", text), number > last + 1 or written.startswith("\f")))
        last = number
    return lines


def _line(number: int, text: str, after_break: bool) -> Line:
    opening = OPENING.match(text)
    if not opening:
        return Line(number, text, after_break)
    mark = (opening["mark"] or "").strip()
    return Line(number, text, after_break, opening["roll"], mark, opening.end(), *reach(opening["roll"]))


def reach(roll: str) -> tuple[int, int]:
    """The first range of a roll, with an open end cut off. One that runs backwards is refused later, with its row."""
    with suppress(BadInput):
        return parse_rolls(roll, 1, 1)[0]
    return 0, 0


def without_bullet(text: str) -> str:
    return re.sub(rf"^ *+{_BULLET}", "", text)


def pieces(text: str) -> list[tuple[int, str]]:
    """The parts of a line between tabs or runs of spaces, each with the place at which it starts."""
    found = list(enumerate(text.split("\t"))) if "\t" in text else [(m.start(), m[0]) for m in _PIECE.finditer(text)]
    at_most(len(found), MAX_COLUMNS, "columns")
    return found


def under(starts: list[int], text: str) -> list[str]:
    """A line as the cells of columns that begin at `starts`. Where some are empty, each part goes to the nearest."""
    parts = pieces(text)
    if "\t" in text or len(parts) == len(starts):
        return [part for _, part in parts]
    cells = [""] * len(starts)
    column = 0
    for place, part in parts:
        while column + 1 < len(starts) and abs(starts[column + 1] - place) < abs(starts[column] - place):
            column += 1
        cells[column] = f"{cells[column]} {part}".lstrip(" ")
    return cells


def unwrapped(parts: Iterable[str], mended: list[str]) -> str:
    """The lines of one cell as one. Each word that a hyphen broke at a line's end is added to `mended`."""
    whole: list[str] = []
    for part in filter(None, (part.strip(" \t") for part in parts)):
        before = whole[-1] if whole else ""
        if before.endswith(("-", "\u2010", "\u00ad")) and before[-2:-1].isalnum():
            if before[-2].isalpha() and part[0].islower():
                whole[-1] = before[:-1]
                mended.append(whole[-1].rpartition(" ")[2] + part.partition(" ")[0].rstrip(".,;:"))
        elif before:
            whole.append(" ")
        whole.append(part)
    return "".join(whole).replace("\u00ad", "")
