"""Finding the roll table in rows of cells, wherever its author put the title, the header and the rolls."""

from itertools import pairwise

from msgspec import Struct

from scarbook.formats.grids import Grid, GridRow, cell_at
from scarbook.formats.tables.model import one_line
from scarbook.formats.tables.rolls import (
    bare,
    die_in_lead,
    extent,
    formula_in,
    heads_rolls,
    is_dash,
    is_only_dice,
    is_roll,
    is_roll_heading,
)
from scarbook.names import fold

WEIGHTS = {"weight", "weights"}
NAMES = {"name": 0, "title": 0, "injury": 1, "wound": 1, "location": 1, "result": 1}
"""The headings of columns that open a row's text, wherever they stand."""

_SAMPLE = 60
_WORDS = {*NAMES, *WEIGHTS, "roll", "results", "text", "effect", "description", "type", "entry"}


class Layout(Struct, frozen=True):
    """A grid taken apart. `rolls` is the column of ranges, if there is one."""

    name: str
    titles: list[str]
    header: list[str]
    body: list[GridRow]
    rolls: int | None
    notes: tuple[str, ...] = ()

    @property
    def is_numbered(self) -> bool:
        return self.rolls is not None or not WEIGHTS.isdisjoint(map(fold, self.header))

    def extents(self, column: int) -> list[tuple[int, int]]:
        """The least and most roll of each cell of a column that has any."""
        return _extents([cell_at(cells, column) for _, cells in self.body])


def lay_out(grid: Grid, *, plain_list: bool = False) -> Layout:
    """A grid's title, header and body. A `plain_list` has no column of rolls."""
    lines = grid.lines if plain_list else _upright(grid.lines)
    sample = [cells for _, cells in lines[:_SAMPLE]]
    rolls = None if plain_list else _roll_column(sample)
    if rolls is None:
        named = (at for at, cells in enumerate(sample) if _WORDS & set(map(fold, cells)) or is_only_dice(cells[0]))
        start = next(named, 0 if grid.headed else -1) + 1
    else:
        start = _first_row(sample, rolls)
    above = sample[:start]
    header = max(reversed(above), key=lambda cells: (len(cells) > 1, any(map(heads_rolls, cells))), default=[])
    titles = [cells[-1] for cells in above if sum(map(bool, cells)) == 1 and (cells is not header or rolls is not None)]
    titles = [title for title in titles if not title.startswith("# ") and not is_roll_heading(title)]
    name = one_line(titles[0]) if titles else grid.name
    alone = [cells[0] for cells in above if len(cells) == 1 and is_only_dice(cells[0])]
    titles += [*alone, grid.name, die_in_lead(grid.lead) or ""]
    return Layout(name, titles, [one_line(cell) for cell in header], lines[start:], rolls, grid.notes)


def continuation(first: Grid, second: Grid) -> list[GridRow]:
    """The rows of `second`, if it has the columns of `first` and its rolls go on from there."""
    earlier, later = lay_out(first), lay_out(second)
    if earlier.rolls is None or earlier.rolls != later.rolls or later.header not in ([], earlier.header):
        return []
    ends = _extents([cell_at(cells, earlier.rolls) for _, cells in earlier.body[-_SAMPLE:]])
    starts = later.extents(earlier.rolls)
    return later.body if ends and starts and min(starts)[0] > max(high for _, high in ends) else []


def _extents(cells: list[str]) -> list[tuple[int, int]]:
    return [(low, high) for low, high in (extent(bare(cell)) for cell in cells if len(cell) < 40) if low <= high]


def tiles(spans: list[tuple[int, int]]) -> bool:
    """Whether ranges, and not only single numbers, follow on from each other as a table's rolls do."""
    in_turn = all(earlier[1] + 1 == later[0] for earlier, later in pairwise(sorted(spans)))
    return len(spans) > 1 and in_turn and any(low < high for low, high in spans)


def _upright(lines: list[GridRow]) -> list[GridRow]:
    """A table may be printed on its side, with the rolls along the top, and a long one in several such bands."""
    top = next((at for at, (_, cells) in enumerate(lines) if len(cells) > 1), 0)
    if not _is_along(lines[top][1]):
        return lines
    bands: list[list[GridRow]] = []
    for line in lines[top:]:
        if not bands or (len(bands[-1]) > 1 and _is_along(line[1], least=1)):
            bands.append([])
        elif is_roll(line[1][0]):
            return lines
        bands[-1].append(line)
    if len(bands[-1]) < 2:
        return lines
    turned = [
        (band[0][0], [cell_at(cells, column) for _, cells in band])
        for band in bands
        for column in range(len(band[0][1]))
    ]
    return [*lines[:top], *turned]


def _is_along(cells: list[str], least: int = 2) -> bool:
    rolls = cells[1:] if not cells[0] or heads_rolls(cells[0]) else cells
    return len(rolls) >= least and all(map(is_roll, rolls))


def _first_row(sample: list[list[str]], column: int) -> int:
    """Where the body starts. A first roll that is mistyped is still a row, and must not pass for the header."""
    start = next(at for at, cells in enumerate(sample) if is_roll(cell_at(cells, column)))
    above = [cell_at(cells, column) if sum(map(bool, cells)) > 1 else "" for cells in sample[:start]]
    if headers := [at for at, cell in enumerate(above) if is_roll_heading(cell)]:
        return headers[-1] + 1
    while above and (is_dash(above[-1]) or (above[-1][:1].isdigit() and not formula_in(above[-1]))):
        above.pop()
    return len(above)


def _roll_column(sample: list[list[str]]) -> int | None:
    """The column in which most cells are rolls. One that is headed as such comes first, then the leftmost."""
    found = []
    for column in range(min(max(map(len, sample), default=0), _SAMPLE)):
        cells = [cell_at(row, column) for row in sample]
        first = next((at for at, cell in enumerate(cells) if is_roll(cell)), None)
        if first is None or not WEIGHTS.isdisjoint(map(fold, cells[:first])):
            continue
        headed = any(map(heads_rolls, cells[:first]))
        # Numbers under a heading of their own, after the words, are a statistic such as days to heal.
        is_statistic = column > 0 and first > 0 and bool(cells[first - 1]) and all(row[0] for row in sample[first:])
        is_statistic = is_statistic and not tiles(_extents(cells[first:]))
        if headed or (not is_statistic and sum(map(is_roll, cells[first:])) * 2 > len(cells) - first):
            found.append((not headed, column))
    return min(found)[1] if found else None
