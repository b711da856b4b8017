"""Which lines of plain text open the rows of a table, and which only happen to start with a number."""

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from scarbook.errors import BadInput, located
from scarbook.formats.limits import MAX_ROWS, at_most
from scarbook.formats.tables.text_lines import FURTHER_ROLL, Line, reach

_NO_ROLL = re.compile(r"([-–—])(?:\t| {2,}+)(?=\S)|([–—]) (?=[A-Z])")


class TextRow(Struct, gc=False):
    """The line that opens a row, and all the lines from there to the next row."""

    first: Line
    rest: list[Line]


def rows_among(lines: list[Line]) -> tuple[list[Line], list[TextRow]]:
    """The lines before the first row, and the rows."""
    openers = {line.number for line in _in_sequence(_in_style([line for line in lines if line.roll]))}
    at_most(len(openers), MAX_ROWS, "rows")
    preface: list[Line] = []
    rows: list[TextRow] = []
    for line in lines:
        if line.number in openers:
            rows.append(TextRow(line, []))
        elif openers and not line.roll and (dash := _NO_ROLL.match(line.text)):
            rows.append(TextRow(replace(line, roll="-", start=dash.end()), []))
        else:
            (rows[-1].rest if rows else preface).append(line)
    return preface, rows


def _in_style(lines: list[Line]) -> list[Line]:
    """Those that are written as most are, and any other whose roll comes next and has no better claimant."""
    if not lines:
        return []

    def style(line: Line) -> tuple[bool, bool, bool]:
        return bool(line.mark), not line.words, line.words[:1].islower() and not line.mark

    styles = Counter(map(style, lines))
    usual = max(styles, key=lambda one: (styles[one], one[0], not one[2]))
    margin = min(line.start for line in lines if style(line) == usual)
    plain = [style(line) == usual and line.indent < margin for line in lines]
    claimed = {line.low for line, is_plain in zip(lines, plain, strict=True) if is_plain}
    kept: list[Line] = []
    for line, is_plain, after in zip(lines, plain, [*lines[1:], None], strict=True):
        fits = line.low == kept[-1].high + 1 if kept else after is not None and after.low == line.high + 1
        if is_plain or (fits and line.low not in claimed and line.indent < margin):
            kept.append(line)
    return kept


def _in_sequence(lines: list[Line]) -> list[Line]:
    """Without a page number, or a wrapped `2 Vigor a round`, that interrupts rolls which follow on around it."""
    lows, highs = Counter(line.low for line in lines), {line.high for line in lines}
    kept: list[Line] = []
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        alone = line.low - 1 not in highs and line.high + 1 not in lows
        if line.mark or line.low != line.high or not line.roll.isdigit():
            stray = False
        elif kept and after:
            bridged = after.low == kept[-1].high + 1 and line.low != kept[-1].low
            stray = bridged and (alone or lows[line.low] > 1 or kept[-1].low < line.low <= kept[-1].high)
        else:
            # At either end, only a number that stands by itself is taken for the page's.
            stray = alone and not line.words and len(lines) > 2 and (after is None or after.low < line.low)
        if not stray:
            kept.append(line)
    return kept


def follow_on(rows: list[TextRow]) -> bool:
    """Whether these can be a table's rolls, and not sentences that start with numbers."""
    pairs = list(pairwise(row.first for row in rows))
    touching = sum(later.low == earlier.high + 1 or earlier.low == later.high + 1 for earlier, later in pairs)
    are_marked = all(row.first.mark or not row.first.roll.isdigit() for row in rows)
    return bool(pairs) and (are_marked or touching * 2 > len(pairs))


def unbraided(rows: list[TextRow]) -> list[TextRow]:
    """Columns that were printed side by side, one after another. Each one's rolls go on from the last one's."""
    done: list[TextRow] = []
    while halves := _halves(rows):
        if wrapped := next((row.rest[0] for row in rows[:-1] if row.rest), None):
            with located(f"row {wrapped.number}"):
                raise BadInput("It is unclear which of the columns side by side this belongs to: copy one at a time.")
        done += [TextRow(left, []) for left, _ in halves] + rows[len(halves) :]
        at_most(len(done), MAX_ROWS, "rows")
        last = rows[len(halves) - 1]
        rows = [TextRow(right, []) for _, right in halves]
        rows[-1].rest = last.rest
    return done + rows


def _halves(rows: list[TextRow]) -> list[tuple[Line, Line]]:
    """Each line cut where the next column starts. That column may be shorter, but not by half."""
    halves, wanted = [], rows[-1].first.high + 1
    for line in (row.first for row in rows):
        further = FURTHER_ROLL.finditer(line.text, line.start + 1)
        found = next((one for one in further if reach(one["roll"])[0] == wanted), None)
        if not found:
            break
        high = reach(found["roll"])[1]
        right = replace(line, text=line.text[found.end() :], roll=found["roll"], start=0, low=wanted, high=high)
        halves.append((replace(line, text=line.text[: found.start()].rstrip(" \t;,")), right))
        wanted = high + 1
    return halves if len(halves) * 2 >= len(rows) else []
