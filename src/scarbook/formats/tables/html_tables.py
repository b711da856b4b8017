"""Tables in HTML, on a page of their own or in the middle of Markdown."""

import re

from msgspec.structs import replace

from scarbook.formats.grids import Grid, filled
from scarbook.formats.limits import MAX_CELL_TEXT, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TABLES, MAX_TAGS, at_most
from scarbook.formats.tables.markup import NAME_ENDS, TAG, Outline, bold_opening, html_text
from scarbook.formats.tables.rolls import is_roll

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_EDGES = {"table", "caption", "tr", "td", "th", "thead", "tbody", "tfoot"}


def html_grids(markup: str, first_line: int = 1) -> list[Grid]:
    """The tables, each named for its caption or the heading above it. A row's number is the line that it starts on.

    >>> html_grids("<table><tr><td>1<td rowspan=2>Cut<tr><td>2</table>")[0].lines
    [(1, ['1', 'Cut']), (1, ['2', 'Cut'])]
    """
    at_most(markup.count("<"), MAX_TAGS, "tags")
    page = _Page(markup, first_line)
    for tag in TAG.finditer(markup):
        page.meet(tag)
    page.finish()
    return page.grids


class _Page:
    """Goes from tag to tag. An end tag may be missing, so each edge closes whatever is open."""

    def __init__(self, markup: str, first_line: int) -> None:
        self.grids: list[Grid] = []
        self._markup, self._line, self._counted_to = markup, first_line, 0
        self._outline = Outline()
        self._depth = self._rows = self._cells = 0
        self._open: re.Match[str] | None = None
        self._row: list[tuple[str, int, int]] = []
        self._hanging: dict[int, tuple[str, int]] = {}
        """For each column, a cell from a row above, and how many more rows it spans."""

    def meet(self, tag: re.Match[str]) -> None:
        name, is_end = (tag[1] or "").lower(), tag[0].startswith("</")
        if name == "table":
            self._depth = max(0, self._depth + (-1 if is_end else 1))
        # A table inside a cell is only more of that cell's words.
        depth = self._depth + (name == "table" and is_end)
        if not (name in _EDGES and depth == 1) and not (name in (*_HEADINGS, "p") and depth == 0):
            return
        self._close(tag.start())
        if name not in ("td", "th"):
            self._end_row()
            self._line += self._markup.count("\n", self._counted_to, tag.start())
            self._counted_to = tag.start()
        if name == "table" and not is_end:
            self.grids.append(self._outline.grid())
            self._hanging = {}
            at_most(len(self.grids), MAX_TABLES, "tables")
        self._open = None if is_end else tag

    def finish(self) -> None:
        self._close(len(self._markup))
        self._end_row()

    def _close(self, end: int) -> None:
        if not self._open:
            return
        name, inside = self._open[1].lower(), self._markup[self._open.end() : end]
        if name in ("td", "th"):
            at_most(len(inside), MAX_CELL_TEXT, "characters in a cell", f"row {self._line}")
            text, bold = html_text(inside), bold_opening(inside)
            if name == "td" and bold and bold != text and not bold[0].isdigit():
                text = text.replace(bold, bold + NAME_ENDS, 1)
            self._row.append((text, _span(self._open[0], "colspan"), _span(self._open[0], "rowspan")))
        elif name == "caption":
            self.grids[-1] = replace(self.grids[-1], name=html_text(inside))
        elif name in _HEADINGS:
            self._outline.heading(int(name[1]), html_text(inside))
        elif name == "p":
            self._outline.paragraph(html_text(inside))

    def _end_row(self) -> None:
        own, self._row = self._row, []
        if not own:
            return
        above = {column: text for column, (text, _) in self._hanging.items()}
        self._hanging = {column: (text, left - 1) for column, (text, left) in self._hanging.items() if left > 1}
        cells, column = dict(above), 0
        for text, across, down in own:
            # One cell right across the table is a title, and not the same words in every column.
            for _ in range(across if len(own) > 1 or above else 1):
                while column in cells:
                    column += 1
                at_most(column + 1, MAX_COLUMNS, "columns", f"row {self._line}")
                cells[column] = text
                if down > 1:
                    self._hanging[column] = text, down - 1
        self._add([cells.get(at, "") for at in range(max(cells) + 1)], set(above))

    def _add(self, cells: list[str], spanned: set[int]) -> None:
        self._rows, self._cells = self._rows + 1, self._cells + len(cells)
        at_most(self._rows, MAX_ROWS, "rows")
        at_most(self._cells, MAX_CELLS, "cells")
        lines = self.grids[-1].lines
        number = self._line
        if 0 in spanned and lines and is_roll(cells[0]):
            # One roll beside several rows has all of their words.
            number, earlier = lines.pop()
            earlier += [""] * (len(cells) - len(earlier))
            more = ["" if at in spanned else cell for at, cell in enumerate(cells)]
            cells = [" ".join([cell, *more[at : at + 1]]) for at, cell in enumerate(earlier)]
        lines.extend(filled([(number, cells)]))


def _span(tag: str, attribute: str) -> int:
    given = re.search(rf"\b{attribute} ?= ?[\"']?([0-9]{{1,5}})", tag, re.IGNORECASE)
    return max(1, int(given[1])) if given else 1
