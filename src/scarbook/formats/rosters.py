"""Rosters of characters, from TOML, CSV and XLSX."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import Campaign, Entry
from scarbook.campaign.actions import Add
from scarbook.characters import Sheet, make_character, muster
from scarbook.errors import BadInput, located
from scarbook.formats.bulk import in_bulk
from scarbook.formats.grids import Grid, Line, csv_grid, is_total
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
    """Sheets, with where each was written. A place has the name of a column or key put after it.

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
            key, problem = _fault(rules, self.sheets[reached]) or ("name", str(error))
            raise BadInput(f"{self.source}: {self.places[reached]}{key}: {problem}") from None

    def add_to(self, campaign: Campaign, *, request: str | None = None) -> Entry:
        """Add everyone in one action, or no one."""
        try:
            return campaign.do(Add(self.sheets), request=request)
        except BadInput:
            state = campaign.state()
            self.check(state.rules, state.scene.labels, (one.name for one in state.characters.values()))
            raise


def _fault(rules: Ruleset, sheet: Sheet) -> tuple[str, str] | None:
    """The key to blame, found by building the sheet up a key at a time."""
    so_far = Sheet(sheet.name, injury_type=sheet.injury_type)
    for key in _CHECKED_IN_ORDER:
        so_far = replace(so_far, **{key: getattr(sheet, key)})
        try:
            make_character(rules, so_far)
        except BadInput as error:
            return key, str(error).removeprefix(f"{sheet.name}: ")
    return None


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
        if kind == ".toml":
            found = [(f"character[{at}].", sheet) for at, sheet in enumerate(_toml_sheets(data), 1)]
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
        raise BadInput("No header row has a column called name. `scarbook template` writes a roster to start from.")
    found = []
    for grid, at in headed:
        tab = f"sheet {quoted(grid.name)}, " if len(grids) > 1 else ""
        (header_row, header), *lines = grid.lines[at:]
        keys = _keys(header, f"{tab}row {header_row}")
        if theirs := [quoted(header[n]) for n, key in keys.items() if not key and not header[n].startswith("#")]:
            notes.append(f"Left out, as no column of a roster: {tab}{listed(theirs, 'and')}.")
        for number, cells in lines:
            is_comment = len(cells) == 1 and cells[0].startswith("# ")
            if cells != header and not is_comment:
                place = f"{tab}row {number}, column "
                found.append((place, _sheet(keys, cells, place)))
        if len(lines) > 1 and found and is_total(found[-1][1].name):
            raise BadInput(f"{found[-1][0]}name: this looks like a row of totals, not a character: remove it.")
    return found


def _header_at(lines: list[Line]) -> int | None:
    """Of the rows that have `name`, the one that has the most columns of ours. Above it is a title."""
    known = {
        at: sum(fold(cell) in _COLUMNS for cell in cells)
        for at, (_, cells) in enumerate(lines[:50])
        if "name" in map(fold, cells)
    }
    return max(known, key=known.__getitem__, default=None)


def _keys(header: list[str], where: str) -> dict[int, str | None]:
    """The key of each column that has a heading, or `None` for a column of the group's own."""
    keys: dict[int, str | None] = {}
    present = {_COLUMNS.get(fold(heading)) for heading in header}
    absent = [word for word, key in _COLUMNS.items() if key not in present]
    for column, heading in enumerate(header):
        key = _COLUMNS.get(fold(heading))
        if key and key in keys.values():
            raise BadInput(f"{where}, column {column + 1}: {key} is given twice.")
        # A misspelled heading must not pass for the group's own, or its numbers would be lost.
        close = [] if key or heading.startswith("#") else get_close_matches(fold(heading[:80]), absent, cutoff=0.7)
        if close:
            raise BadInput(
                f"{where}, column {column + 1}: There is no column {quoted(heading)}: did you mean "
                f"{_COLUMNS[close[0]]}? To have it left out, put # before its heading."
            )
        if heading:
            keys[column] = key
    return keys


def _sheet(keys: dict[int, str | None], cells: list[str], place: str) -> Sheet:
    values: dict[str, object] = {}
    for column, cell in enumerate(cells):
        if cell and column not in keys:
            advice = f"In CSV, a cell that holds a comma, as {listed(_LISTS, 'and')} may, needs quotation marks."
            raise BadInput(f"{place}{column + 1}: {quoted(cell)} has no heading above it. {advice}")
        if cell and (key := keys[column]):
            items = filter(None, map(str.strip, re.split(r"[,;|+\n]", cell)))
            values[key] = [item for item in items if fold(item) not in ("none", "")] if key in _LISTS else cell
    if "name" not in values:
        raise BadInput(f"{place}name: every row needs a name.")
    try:
        return load(values, Sheet)
    except BadInput as error:
        raise BadInput(f"{place}{error}") from None
