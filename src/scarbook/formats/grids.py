"""Rows of text cells, which is all that rosters and roll tables need of a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from scarbook.errors import BadInput, located
from scarbook.formats.limits import MAX_CELL_TEXT, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, at_most
from scarbook.names import quoted
from scarbook.reading import decode

_SAMPLE_LINES = 60

GridRow = tuple[int, list[str]]
"""A row's number as its author sees it, and its cells up to the last that is filled."""


class Grid(Struct, frozen=True):
    """One sheet, or one table of a page, without its empty rows.

    If `headed`, its first row is known to be a header. `lead` is the sentence that introduces it, `under` has
    the headings above its own, outermost first, and `notes` say what was assumed in finding its cells.
    """

    name: str
    lines: list[GridRow]
    headed: bool = False
    lead: str = ""
    under: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    sheet: str = ""
    """The sheet that it is on, in a workbook that has several."""

    def place(self, row: int, column: str = "") -> str:
        """Where a row or a cell is, for `located`."""
        parts = (self.sheet and f"sheet {quoted(self.sheet)}", f"row {row}", column and f"column {column}")
        return ", ".join(filter(None, parts))


def filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[GridRow]:
    """The rows that hold something, with their cells trimmed."""
    for number, row in rows:
        cells = [composed(cell).replace("\u00a0", " ").strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            at_most(max(map(len, cells)), MAX_CELL_TEXT, "characters in a cell", f"row {number}")
            at_most(len(cells), MAX_COLUMNS, "columns", f"row {number}")
            yield number, cells


def composed(text: str) -> str:
    """Text that macOS stored with its accents apart, as it is typed. Sorting other runs of accents can take minutes."""
    return unicodedata.normalize("NFC", text) if unicodedata.is_normalized("NFD", text) else text


def cell_at(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def is_total(cell: str) -> bool:
    return cell.lower().rstrip(":") in ("total", "totals", "grand total")


def spreadsheet_text(data: bytes) -> str:
    """Bytes as text, with advice for whoever saved them from a spreadsheet if they are not."""
    try:
        return decode(data)
    except BadInput as error:
        raise BadInput(f'{error.problem} In Excel, choose "CSV UTF-8", or save it as XLSX.') from None


def csv_grid(text: str) -> Grid:
    """Text separated by commas, semicolons or tabs.

    >>> csv_grid("d4;Result\\n\\n1-4;Cut, and bleeding").lines
    [(1, ['d4', 'Result']), (3, ['1-4', 'Cut, and bleeding'])]
    """
    declared = re.match(r'"?sep=([,;\t|])"?[,;]*(?:\r\n?|\n)', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text)
    lines = list(islice(filled(_rows(text, separator)), MAX_ROWS + 1))
    at_most(len(lines), MAX_ROWS, "rows")
    return Grid("", lines)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # The csv module closes an open quote at the end of the file without a word. A last row of our own shows it.
    rows = csv.reader(io.StringIO(f"{text}\n\0", newline=None), delimiter=separator, skipinitialspace=True)
    number = cells = 0
    try:
        for number, row in enumerate(rows, 1):
            if row == ["\0"] or (len(row) == 1 and re.fullmatch(r"```\w*", row[0])):
                continue
            if row and row[-1].endswith("\n\0"):
                with located(f"row {number}"):
                    raise BadInput("This opens a quotation mark that is never closed.")
            if any(row):
                cells += len(row)
                at_most(cells, MAX_CELLS, "cells")
                yield number, row
    except csv.Error:
        with located(f"row {number + 1}"):
            raise BadInput("This has a cell that is too long: look for an unclosed quotation mark.") from None


def csv_sample(text: str) -> list[tuple[str, list[str]]]:
    """The first lines, each with the cells that it would have as CSV."""
    separator = _separator(text)
    return [(line, next(csv.reader([line], delimiter=separator, skipinitialspace=True))) for line in _sample(text)]


def _sample(text: str) -> list[str]:
    return list(islice(filter(str.strip, text[:60_000].splitlines()), _SAMPLE_LINES))


def _separator(text: str) -> str:
    """The one that splits the most rows, and of those the one that comes first in them. A lone column has commas."""
    sample = _sample(text)

    def fit(separator: str) -> tuple[int, int]:
        rows = list(csv.reader(sample, delimiter=separator, skipinitialspace=True))
        split = sum(len(row) > 1 for row in rows)
        return split, -sum(len(row[0]) for row in rows)

    best = max(",;\t", key=fit)
    return best if fit(best)[0] * 3 > len(sample) else ","
