"""Finding the roll table in rows of cells, wherever its author put the title, the header and the rolls."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from scarbook.dice import parse_die, parse_range
from scarbook.errors import BadInput, located
from scarbook.formats.grids import Grid, GridRow, cell_at, is_total
from scarbook.formats.tables.model import RollTable, Row, one_line, weighted
from scarbook.formats.tables.rolls import bare, formula_in, is_roll, settle_die, undated
from scarbook.names import counted, fold, listed, quoted
from scarbook.reading import Count, tidy

NAME_ENDS = "\x1e"
"""Put in a cell by a reader, after words that the source set apart as a name."""

_SAMPLE = 60
_ROLLS = {"roll", "rolls", "range", "die", "dice", "dice roll", "die roll", "#", "no", "no.", "number"}
_BOUNDS = {("min", "max"), ("from", "to"), ("low", "high"), ("minimum", "maximum"), ("start", "end")}
_WEIGHTS = {"weight", "weights"}
_NAMES = {"name": 0, "title": 0, "injury": 1, "wound": 1, "location": 1, "result": 1}
"""The headings of columns that open a row's text, wherever they stand."""
_WORDS = {*_NAMES, *_WEIGHTS, "roll", "results", "text", "effect", "description", "type", "entry"}


class Layout(Struct, frozen=True):
    """A grid taken apart. `rolls` is the column of ranges, if there is one."""

    name: str
    titles: list[str]
    header: list[str]
    body: list[GridRow]
    rolls: int | None

    @property
    def is_numbered(self) -> bool:
        return self.rolls is not None or not _WEIGHTS.isdisjoint(map(fold, self.header))


def lay_out(grid: Grid) -> Layout:
    """A grid's title, header and body."""
    lines = _upright(grid.lines)
    sample = [cells for _, cells in lines[:_SAMPLE]]
    rolls = _roll_column(sample)
    if rolls is None:
        named = (at for at, cells in enumerate(sample) if _WORDS & set(map(fold, cells)) or _is_only_dice(cells[0]))
        start = next(named, 0 if grid.headed else -1) + 1
    else:
        start = _first_row(sample, rolls)
    above = sample[:start]
    header = max(reversed(above), key=lambda cells: (len(cells) > 1, any(map(_heads_rolls, cells))), default=[])
    titles = [cells[-1] for cells in above if sum(map(bool, cells)) == 1 and (cells is not header or rolls is not None)]
    titles = [title for title in titles if not title.startswith("# ") and not _is_only_dice(title)]
    name = one_line(titles[0]) if titles else grid.name
    lead = re.findall(r"\broll (?:an? )?[*`]*(\d*d\d[-+\dd]*)", grid.lead.lower())[-1:]
    return Layout(name, [*titles, grid.name, *lead], [one_line(cell) for cell in header], lines[start:], rolls)


def _upright(lines: list[GridRow]) -> list[GridRow]:
    """A short table may be printed on its side, with the rolls along the top."""
    number, top = lines[0]
    rolls = top[1:] if _heads_rolls(top[0]) else []
    if len(rolls) < 2 or not all(map(is_roll, rolls)) or any(is_roll(cells[0]) for _, cells in lines):
        return lines
    return [(number, [cell_at(cells, column) for _, cells in lines]) for column in range(len(top))]


def _is_only_dice(cell: str) -> bool:
    return formula_in(cell) == cell


def _first_row(sample: list[list[str]], column: int) -> int:
    """Where the body starts. A first roll that is mistyped is still a row, and must not pass for the header."""
    start = next(at for at, cells in enumerate(sample) if is_roll(cell_at(cells, column)))
    above = [cell_at(cells, column) if sum(map(bool, cells)) > 1 else "" for cells in sample[:start]]
    if headers := [at for at, cell in enumerate(above) if fold(cell) in _ROLLS or _is_only_dice(cell)]:
        return headers[-1] + 1
    while above and above[-1][:1].isdigit() and not formula_in(above[-1]):
        above.pop()
    return len(above)


def _heads_rolls(cell: str) -> bool:
    return len(cell) < 200 and (fold(cell) in _ROLLS or bool(formula_in(cell)))


def _roll_column(sample: list[list[str]]) -> int | None:
    """The column in which most cells are rolls. One that is headed as such comes first, then the leftmost."""
    found = []
    for column in range(min(max(map(len, sample), default=0), _SAMPLE)):
        cells = [cell_at(row, column) for row in sample]
        first = next((at for at, cell in enumerate(cells) if is_roll(cell)), None)
        if first is None or not _WEIGHTS.isdisjoint(map(fold, cells[:first])):
            continue
        headed = any(map(_heads_rolls, cells[:first]))
        # Numbers under a heading of their own, after the words, are a statistic such as days to heal.
        is_statistic = column > 0 and first > 0 and bool(cells[first - 1]) and all(row[0] for row in sample[first:])
        if headed or (not is_statistic and sum(map(is_roll, cells[first:])) * 2 > len(cells) - first):
            found.append((not headed, column))
    return min(found)[1] if found else None


def read_layout(layout: Layout, die: str | None = None) -> RollTable:
    """The table, on `die` if that is given and otherwise on the one that it names or implies."""
    if layout.rolls is None:
        return _listed(layout, die)
    header, notes = layout.header, []
    column, width = layout.rolls, 1
    if any(pair in _BOUNDS for pair in pairwise(map(fold, header[column : column + 2]))):
        width = 2
    numbered, skipped = [], []
    for number, cells in _unfolded(layout):
        cell = " to ".join(filter(None, (bare(one) for one in cells[column : column + width])))
        if sum(map(bool, cells)) > 1 or is_roll(cell) or not cell:
            numbered.append((number, cell, cells))
        elif not cell.startswith("^"):
            skipped.append(str(number))
    if skipped:
        notes.append(f"Left out, with no roll and no result: row {listed(skipped, 'and')}.")
    typed = [cell for _, cell, _ in numbered]
    ranges = undated(typed)
    if mended := [f"{old} as {new}" for old, new in zip(typed, ranges, strict=True) if old != new]:
        notes.append(f"A spreadsheet made {counted(len(mended), 'range')} into dates. Read {listed(mended, 'and')}.")
    _spans(numbered, ranges, 1, 1)
    if die is None:
        places = [cell_at(header, column), *layout.titles, *filter(_is_only_dice, header)]
        die, note = settle_die(next(filter(None, map(formula_in, places)), None), ranges)
        notes += [note] if note else []
    faces = parse_die(die).faces
    spans = _spans(numbered, ranges, faces[0], faces[-1])
    return _table(layout, die, spans, [cells for _, _, cells in numbered], range(column, column + width), notes)


def _spans(
    numbered: Sequence[tuple[int, str, list[str]]], ranges: list[str], lowest: int, highest: int
) -> list[tuple[int, int]]:
    spans = []
    for (number, _, cells), cell in zip(numbered, ranges, strict=True):
        try:
            if not cell:
                raise BadInput(f"{quoted(next(filter(None, cells)))} has no roll beside it.")
            spans.append(parse_range(cell, lowest, highest))
        except BadInput:
            # Entered only on a fault, since it costs as much as reading the row.
            with located(f"row {number}"):
                raise
    return spans


def _period(layout: Layout) -> int | None:
    """Books print a long table in halves, side by side under the same headings. This is the width of each."""
    header, column = layout.header, layout.rolls
    if column is None or not cell_at(header, column) or header[column] not in header[column + 2 :]:
        return None
    return header.index(header[column], column + 2) - column


def _unfolded(layout: Layout) -> list[GridRow]:
    lines = [line for line in layout.body if line[1] != layout.header]
    if not (period := _period(layout)):
        return lines
    halves = ((n, cells[at : at + period]) for at in range(0, len(layout.header), period) for n, cells in lines)
    return [(number, cells) for number, cells in halves if any(cells)]


def _listed(layout: Layout, die: str | None) -> RollTable:
    """A table with no rolls: each row has a weight, or they are all alike."""
    if not layout.body:
        raise BadInput("There is a header, but no rows below it.")
    meant = [at for at, cell in enumerate(layout.header) if fold(cell) in ("roll", "rolls") or _is_only_dice(cell)]
    if meant and len(layout.header) > 1:
        # There is a column for rolls, and nothing in it can be read: this says why.
        _spans([(number, "", cells) for number, cells in layout.body[:1]], [cell_at(layout.body[0][1], meant[0])], 1, 1)
    if any(map(is_total, layout.body[-1][1][:2])):
        with located(f"row {layout.body[-1][0]}"):
            raise BadInput("This looks like a row of totals: remove it.")
    column = next((at for at, heading in enumerate(layout.header) if fold(heading) in _WEIGHTS), None)
    weights = []
    for number, cells in layout.body:
        with located(f"row {number}"):
            weights.append(1 if column is None else tidy(cell_at(cells, column), Count, "weight"))
    formula, spans = weighted(weights)
    notes = (
        [] if column is not None or die else [f"There is no column of rolls, so the rows share a {formula} equally."]
    )
    unread = range(0) if column is None else range(column, column + 1)
    return _table(layout, die or formula, spans, [cells for _, cells in layout.body], unread, notes)


def _table(
    layout: Layout, die: str, spans: list[tuple[int, int]], body: list[list[str]], unread: range, notes: list[str]
) -> RollTable:
    header = layout.header[: _period(layout)]
    width = len(header) if len(header) > len(unread) else max(map(len, body))
    used = {at for cells in body for at, cell in enumerate(cells[:width]) if cell}
    columns = [at for at in sorted(used) if at not in unread and fold(cell_at(header, at)) not in _WEIGHTS]
    columns.sort(key=lambda at: _NAMES.get(fold(cell_at(header, at)), 2))
    if not columns:
        raise BadInput("The rolls have no results beside them.")
    rows, last = [], max(columns)
    for (low, high), cells in zip(spans, body, strict=True):
        # Cells past the header are the rest of a sentence whose commas were not quoted.
        words = [", ".join(filter(None, [cell_at(cells, at), *cells[width:] * (at == last)])) for at in columns]
        rows.append(_row(low, high, words))
    parse_die(die)
    return RollTable(layout.name, die, tuple(rows), tuple(cell_at(header, at) for at in columns), tuple(notes))


def _row(low: int, high: int, words: list[str]) -> Row:
    title, set_apart, _ = words[0].partition(NAME_ENDS)
    cells = tuple(one_line(word.replace(NAME_ENDS, "")) for word in words)
    first, *rest = [cell for cell in cells if cell] or [""]
    if rest:
        return Row(low, high, f"{first.rstrip(':')}: {'; '.join(rest)}", first.rstrip(":"), cells)
    return Row(low, high, first, one_line(title) if set_apart else "", cells)
