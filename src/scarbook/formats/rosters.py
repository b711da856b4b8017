"""Rosters of characters, from TOML, CSV and XLSX."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import Campaign, Entry
from scarbook.campaign.actions import Add
from scarbook.characters import Sheet, make_character, muster
from scarbook.errors import BadInput, dotted, located
from scarbook.formats.bulk import in_bulk
from scarbook.formats.grids import Grid, GridRow, csv_grid, is_total
from scarbook.formats.limits import MAX_ROWS, at_most
from scarbook.names import fold, listed, pick, quoted
from scarbook.reading import check_size, decode, load, parse_toml, read_bytes
from scarbook.rulesets import Ruleset

TEMPLATE_KINDS = ("csv", "xlsx", "toml")

_COLUMNS = {fold(key): key for key in Sheet.__struct_fields__} | {
    "armour": "armor",
    "attack": "attacks",
    "defence": "defense",
    "note": "notes",
    "vigour": "vigor",
}
_LISTS = ("armor", "attacks")
_CHECKED_IN_ORDER = ("foe", "body", "armor", "attacks", "injury", "bag", "draw")
"""The keys whose values only the rules can judge, each after those that it depends on."""


class _Toml(Struct):
    character: tuple[Sheet, ...] = ()


class Roster(Struct, frozen=True):
    """Sheets, with where each was written: `row 3`, or in TOML `character[2]`.

    `notes` say what was left out, and should be shown to whoever imports it.
    """

    source: str
    sheets: tuple[Sheet, ...]
    places: tuple[str, ...]
    notes: tuple[str, ...] = ()

    def check(self, rules: Ruleset, labels: Mapping[str, int] | None = None, taken: Iterable[str] = ()) -> None:
        """Refuse the first sheet that these rules cannot make, or whose name is taken, naming its row and column."""
        reached = 0

        def in_turn() -> Iterator[Sheet]:
            nonlocal reached
            for at, sheet in enumerate(self.sheets):
                reached = at
                yield sheet

        try:
            muster(rules, in_turn(), dict(labels or {}), taken)
        except BadInput as error:
            with located(self.source), _in_cell(self.places[reached], _is_toml(self.source)):
                _blame_a_key(rules, self.sheets[reached])
                raise _about("name", error) from None

    def add_to(self, campaign: Campaign, *, request: str | None = None) -> Entry:
        """Add everyone in one action, or no one."""
        try:
            return campaign.do(Add(self.sheets), request=request)
        except BadInput:
            state = campaign.state()
            self.check(state.rules, state.scene.labels, (one.name for one in state.characters.values()))
            raise


def _is_toml(file_name: str) -> bool:
    return Path(file_name).suffix.lower() == ".toml"


@contextmanager
def _in_cell(row: str, is_toml: bool = False) -> Iterator[None]:
    """The field at fault is a place in the file, so no interface may take it for an option or a box of its own."""
    try:
        yield
    except BadInput as error:
        key = dotted(error.field)
        error.place = (f"{row}.{key}" if is_toml else f"{row}, column {key}",)
        error.field, error.shape, error.remedy = (), None, None
        raise


def _about(key: str, error: BadInput) -> BadInput:
    return BadInput(error.problem, field=key, candidates=error.candidates)


def _blame_a_key(rules: Ruleset, sheet: Sheet) -> None:
    """Build the sheet up a key at a time, and refuse the first key that these rules cannot make."""
    so_far = Sheet(sheet.name, injury_type=sheet.injury_type)
    for key in _CHECKED_IN_ORDER:
        so_far = replace(so_far, **{key: getattr(sheet, key)})
        try:
            make_character(rules, so_far)
        except BadInput as error:
            raise _about(key, error) from None


def read_roster(path: str | Path, rules: Ruleset | None = None) -> tuple[Sheet, ...]:
    """The sheets in a roster file, checked against `rules` if they are given."""
    roster = parse_roster(str(path), read_bytes(path))
    if rules is not None:
        roster.check(rules)
    return roster.sheets


@in_bulk()
def parse_roster(file_name: str, data: bytes) -> Roster:
    """A roster from a file's name and contents.

    >>> parse_roster("party.csv", b"Name;Vigor;Armor\\nAsha;14;helm, jack").sheets[0].armor
    ('helm', 'jack')
    """
    kind = Path(file_name).suffix.lower()
    notes: list[str] = []
    check_size(file_name, len(data))
    with located(file_name):
        if _is_toml(file_name):
            found = [(f"character[{at}]", sheet) for at, sheet in enumerate(_toml_sheets(data), 1)]
        elif kind in (".xlsx", ".xlsm"):
            from scarbook.formats.workbooks import workbook_grids

            found = _grid_sheets(workbook_grids(data), notes)
        elif kind in (".csv", ".tsv", ".txt"):
            found = _grid_sheets([csv_grid(decode(data))], notes)
        else:
            raise BadInput("A roster must be a .toml, .csv or .xlsx file.")
        if not found:
            raise BadInput("There are no characters in it.")
    return Roster(file_name, tuple(sheet for _, sheet in found), tuple(place for place, _ in found), tuple(notes))


def roster_template(kind: str = "csv") -> bytes:
    """A small roster to start from, with every column."""
    kind = pick(kind.lstrip("."), TEMPLATE_KINDS, "kind of roster")
    return (Path(__file__).parent / "templates" / f"roster.{kind}").read_bytes()


def _toml_sheets(data: bytes) -> tuple[Sheet, ...]:
    at_most(data.count(b"[["), MAX_ROWS, "rows")
    return load(parse_toml(decode(data)), _Toml).character


def _grid_sheets(grids: list[Grid], notes: list[str]) -> list[tuple[str, Sheet]]:
    """Every sheet that has a header is read, so that heroes and foes can have a tab each."""
    headed = [(grid, at) for grid in grids if (at := _header_at(grid.lines)) is not None]
    if unread := [quoted(grid.name) for grid in grids if grid.lines and _header_at(grid.lines) is None]:
        notes.append(f"Left out, with no column called name: sheet {listed(unread, 'and')}.")
    if unread and not headed:
        raise BadInput("No header row has a column called name. A template shows how a roster is laid out.")
    found = []
    for grid, at in headed:
        tab = f"sheet {quoted(grid.name)}, " if len(grids) > 1 else ""
        (header_row, header), *lines = grid.lines[at:]
        with _in_cell(f"{tab}row {header_row}"):
            keys = _keys(header)
        if theirs := [quoted(header[n]) for n, key in keys.items() if not key and not header[n].startswith("#")]:
            notes.append(f"Left out, as no column of a roster: {tab}{listed(theirs, 'and')}.")
        for number, cells in lines:
            is_comment = len(cells) == 1 and cells[0].startswith("# ")
            if cells != header and not is_comment:
                row = f"{tab}row {number}"
                with _in_cell(row):
                    found.append((row, _sheet(keys, cells)))
        if len(lines) > 1 and found and is_total(found[-1][1].name):
            with _in_cell(found[-1][0]):
                raise BadInput("This looks like a row of totals, not a character: remove it.", field="name")
    return found


def _header_at(lines: list[GridRow]) -> int | None:
    """Of the rows that have `name`, the one that has the most columns of ours. Above it is a title."""
    known = {
        at: sum(fold(cell) in _COLUMNS for cell in cells)
        for at, (_, cells) in enumerate(lines[:50])
        if "name" in map(fold, cells)
    }
    return max(known, key=known.__getitem__, default=None)


def _keys(header: list[str]) -> dict[int, str | None]:
    """The key of each column that has a heading, or `None` for a column of the group's own."""
    keys: dict[int, str | None] = {}
    present = {_COLUMNS.get(fold(heading)) for heading in header}
    absent = [word for word, key in _COLUMNS.items() if key not in present]
    for column, heading in enumerate(header):
        key = _COLUMNS.get(fold(heading))
        if key and key in keys.values():
            raise BadInput(f"{key} is given twice.", field=str(column + 1))
        # A misspelled heading must not pass for the group's own, or its numbers would be lost.
        close = [] if key or heading.startswith("#") else get_close_matches(fold(heading[:80]), absent, cutoff=0.7)
        if close:
            meant = _COLUMNS[close[0]]
            advice = f"did you mean {meant}? To have it left out, put # before its heading."
            raise BadInput(f"There is no column {quoted(heading)}: {advice}", field=str(column + 1), candidates=[meant])
        if heading:
            keys[column] = key
    return keys


def _sheet(keys: dict[int, str | None], cells: list[str]) -> Sheet:
    values: dict[str, object] = {}
    for column, cell in enumerate(cells):
        if cell and column not in keys:
            advice = f"In CSV, a cell that holds a comma, as {listed(_LISTS, 'and')} may, needs quotation marks."
            raise BadInput(f"{quoted(cell)} has no heading above it. {advice}", field=str(column + 1))
        if cell and (key := keys[column]):
            items = filter(None, map(str.strip, re.split(r"[,;|+\n]", cell)))
            values[key] = [item for item in items if fold(item) not in ("none", "")] if key in _LISTS else cell
    if "name" not in values:
        raise BadInput("Every row needs a name.", field="name")
    return load(values, Sheet)
