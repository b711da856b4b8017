"""Roll tables to and from files of each kind."""

import csv
import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from scarbook.dice import parse_die
from scarbook.errors import BadInput, located, within
from scarbook.formats.bulk import in_bulk
from scarbook.formats.grids import Grid, csv_grid
from scarbook.formats.limits import MAX_MARKDOWN_BYTES, MAX_TABLES, at_most
from scarbook.formats.tables.foundry import foundry_documents, foundry_name, read_foundry, write_foundry
from scarbook.formats.tables.layout import lay_out, read_layout
from scarbook.formats.tables.markup import slug
from scarbook.formats.tables.model import RollTable
from scarbook.formats.tables.roll20 import write_roll20
from scarbook.names import fold, listed, pick, quoted
from scarbook.odds.report.spreadsheet import safe_cell
from scarbook.reading import check_size, decode, read_bytes

TABLE_FORMATS = {"foundry": "json", "foundry13": "json", "roll20": "txt", "markdown": "md", "csv": "csv"}
"""What tables can be written as, with the extension of each."""
JOINED_BY = {"markdown": "\n", "roll20": ""}
"""The formats in which several tables can share a file, with what goes between them."""

_Reader = Callable[[str | None], RollTable]


class SeveralTables(BadInput):
    """A file holds several tables, and none was chosen. Any of `names` can be."""

    @property
    def names(self) -> list[str]:
        return list(self.candidates)


def read_table(path: str | Path, *, table: str | None = None, die: str | None = None) -> RollTable:
    """The roll table in a file."""
    return parse_table(str(path), read_bytes(path), table=table, die=die)


@in_bulk()
def parse_table(file_name: str, data: bytes, *, table: str | None = None, die: str | None = None) -> RollTable:
    """The roll table in a file's contents: the one with this name or number, on this `die` in place of its own.

    >>> parse_table("falls.csv", b"2d6,Result\\n6 or less,Winded\\n7+,Sprained").rows[1].span
    '7–12'
    """
    if die is not None:
        with within("die"):
            parse_die(die)
    check_size(file_name, len(data))
    with located(file_name):
        found = _readers(Path(file_name), data)
        if not found:
            raise BadInput("There is no roll table in it.")
        _, read = found[_chosen(table, [name for name, _ in found])]
        return read(die)


def _chosen(wanted: str | None, names: list[str]) -> int:
    """Where the table with this name or number is among `names`."""
    if wanted is None and len(names) > 1:
        numbered = listed([f"{number} {quoted(name)}" for number, name in enumerate(names, 1)])
        problem = f"It holds {len(names)} tables. Choose one by number or name: {numbered}."
        raise SeveralTables(problem, candidates=names, remedy="table")
    if wanted is None:
        return 0
    numbers = [str(number) for number in range(1, len(names) + 1)]
    if wanted in numbers:
        return numbers.index(wanted)
    name = fold(pick(wanted, names, "table", abbreviated=True))
    same = [number for number, other in zip(numbers, names, strict=True) if fold(other) == name]
    if len(same) > 1:
        raise BadInput(f"Several tables are called {quoted(wanted)}: choose {listed(same)}.", candidates=same)
    return int(same[0]) - 1


def _readers(file: Path, data: bytes) -> list[tuple[str, _Reader]]:
    """Each table's name, and how to read it. A fault in one does not bar the others."""
    kind = file.suffix.lower()
    if kind == ".json":
        named = [(foundry_name(document) or file.stem, document) for document in foundry_documents(decode(data))]
        return [(name, partial(read_foundry, document, name)) for name, document in named]
    grids = [replace(grid, name=grid.name or file.stem) for grid in _grids(kind, data) if grid.lines]
    at_most(len(grids), MAX_TABLES, "tables")
    layouts = [lay_out(grid) for grid in grids]
    # Beside a table that has rolls, one that has none is notes or prices.
    layouts = [layout for layout in layouts if layout.is_numbered] or layouts
    return [(layout.name, partial(read_layout, layout)) for layout in layouts]


def _grids(kind: str, data: bytes) -> list[Grid]:
    if kind in (".md", ".markdown"):
        from scarbook.formats.tables.markdown import markdown_grids

        at_most(len(data), MAX_MARKDOWN_BYTES, "bytes of Markdown")
        return markdown_grids(decode(data))
    if kind in (".xlsx", ".xlsm"):
        from scarbook.formats.workbooks import workbook_grids

        return workbook_grids(data)
    if kind in (".csv", ".tsv"):
        lines = csv_grid(decode(data)).lines
        return [Grid("", [(number, [_unguarded(cell) for cell in cells]) for number, cells in lines])]
    raise BadInput("A roll table must be a .json (Foundry VTT), .md, .csv or .xlsx file.")


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and safe_cell(cell[1:]) == cell else cell


def write_tables(tables: Iterable[RollTable], form: str) -> dict[str, str]:
    """A file for each table, by name. Those of Roll20 commands or of Markdown can also be joined into one."""
    form = pick(form, TABLE_FORMATS, "format")
    files: dict[str, str] = {}
    stems: set[str] = set()
    for table in tables:
        stem = first = slug(table.name)[-70:].lstrip("-")
        number = 1
        while stem.lower() in stems:
            number += 1
            stem = f"{first}-{number}"
        stems.add(stem.lower())
        files[f"{stem.lower()}.{TABLE_FORMATS[form]}"] = _written(table, form, stem)
    return files


def _written(table: RollTable, form: str, stem: str) -> str:
    if form == "markdown":
        from scarbook.formats.tables.markdown import write_markdown

        return write_markdown(table)
    if form == "csv":
        return _write_csv(table)
    return write_roll20(table, stem) if form == "roll20" else write_foundry(table, 13 if form == "foundry13" else 12)


def _write_csv(table: RollTable) -> str:
    """The byte-order mark tells Excel that it is UTF-8. Quotes keep a cell whole where the separator is a semicolon."""
    text = io.StringIO()
    rows = [(table.die.name, table.name), *((row.span, row.text) for row in table.rows)]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(safe_cell, row) for row in rows)
    return f"\ufeff{text.getvalue()}"
