"""Rosters of characters, from TOML, CSV and XLSX."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from itertools import islice
from operator import itemgetter, length_hint
from pathlib import Path

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from scarbook.campaign import Campaign, Entry
from scarbook.campaign.actions import Add
from scarbook.characters import MAX_CHARACTERS, Sheet, make_character, muster
from scarbook.errors import BadInput, dotted, located, within
from scarbook.formats.bulk import in_bulk
from scarbook.formats.grids import Grid, csv_grid, is_total, spreadsheet_text
from scarbook.formats.limits import MAX_ROWS, at_most
from scarbook.formats.problems import MAX_PROBLEMS, refuse_all
from scarbook.formats.roster_columns import columns_with, header_at, keys_of
from scarbook.names import fold, listed, pick, quoted
from scarbook.reading import MAX_LABEL, check_size, decode, load, parse_toml, read_bytes
from scarbook.rulesets import Ruleset

TEMPLATE_KINDS = ("csv", "xlsx", "toml")

_LISTS = ("armor", "attacks", "traits")
_SIZES = ("count", "vigor", "morale", "draw")
_CHECKED_IN_ORDER = ("foe", "body", "traits", "armor", "attacks", "injury", "bag", "draw")
"""The keys whose values only the rules can judge, each after those that it depends on."""


Mistake = tuple[int, BadInput]
"""A problem, after how many of the roster's sheets it was found."""


class _Toml(Struct):
    character: tuple[Sheet, ...] = ()


class Roster(Struct, frozen=True):
    """Sheets, with where each was written: `row 3`, or in TOML `character[2]`.

    `notes` say what was left out, and should be shown to whoever imports it. `mistakes` are the cells that could not be
    read, which wait to be reported together with whatever the rules refuse.
    """

    source: str
    sheets: tuple[Sheet, ...]
    places: tuple[str, ...]
    notes: tuple[str, ...] = ()
    mistakes: tuple[Mistake, ...] = ()

    @in_bulk()
    def check(self, rules: Ruleset, labels: Mapping[str, int] | None = None, taken: Iterable[str] = ()) -> None:
        """Refuse all at once what cannot be read, what these rules cannot make, and the names that are taken."""
        found, taken = list(self.mistakes), list(taken)
        try:
            muster(rules, self.sheets, dict(labels or {}), taken)
        except BadInput:
            found += self._refused(rules, dict(labels or {}), taken)
        _report(self.source, found)

    def _refused(self, rules: Ruleset, labels: dict[str, int], taken: list[str]) -> list[Mistake]:
        found: list[Mistake] = []
        sound = []
        for at, sheet in enumerate(self.sheets):
            rest, faults = _without_faults(rules, sheet)
            sound.append(rest)
            found += [(at, fault) for fault in faults]
            if len(found) >= MAX_PROBLEMS:
                break
        found += islice(_name_faults(rules, sound, labels, taken), MAX_PROBLEMS)
        return [(at, _in_cell(fault, self.places[at], _is_toml(self.source))) for at, fault in found]

    def add_to(self, campaign: Campaign, *, request: str | None = None) -> Entry:
        """Add everyone in one action, or no one."""
        if self.mistakes:
            self._check_in(campaign)
        try:
            return campaign.do(Add(self.sheets), request=request)
        except BadInput:
            self._check_in(campaign)
            raise

    def _check_in(self, campaign: Campaign) -> None:
        state = campaign.state()
        self.check(state.rules, state.scene.labels, (one.name for one in state.characters.values()))


def _report(source: str, mistakes: Iterable[Mistake]) -> None:
    with located(source):
        refuse_all([copy(problem) for _, problem in sorted(mistakes, key=itemgetter(0))], "mistake")


def _is_toml(file_name: str) -> bool:
    return Path(file_name).suffix.lower() == ".toml"


def _in_cell(error: BadInput, row: str, is_toml: bool = False) -> BadInput:
    """The field at fault is a place in the file, so no interface may take it for an option or a box of its own."""
    key = dotted(error.field)
    placed = BadInput(error.problem, candidates=error.candidates)
    placed.place = (row if not key else f"{row}.{key}" if is_toml else f"{row}, column {key}",)
    return placed


def _about(key: str, error: BadInput) -> BadInput:
    return BadInput(error.problem, field=key, candidates=error.candidates)


def _without_faults(rules: Ruleset, sheet: Sheet) -> tuple[Sheet, list[BadInput]]:
    """As much of a sheet as these rules can make, built up a key at a time, and why they refuse the rest."""
    with suppress(BadInput):
        make_character(rules, sheet)
        return sheet, []
    blank = Sheet(sheet.name)
    so_far, faults = replace(sheet, **{key: getattr(blank, key) for key in _CHECKED_IN_ORDER}), []
    for key in _CHECKED_IN_ORDER:
        more = replace(so_far, **{key: getattr(sheet, key)})
        try:
            make_character(rules, more)
            so_far = more
        except BadInput as error:
            faults.append(_about(key, error))
    return so_far, faults


def _name_faults(rules: Ruleset, sheets: list[Sheet], labels: dict[str, int], taken: list[str]) -> Iterator[Mistake]:
    """Muster sheets that are otherwise sound, going on after each whose name is refused."""
    start = 0
    while start < len(sheets):
        left = iter(sheets[start:])
        try:
            muster(rules, left, dict(labels), taken)
            return
        except BadInput as error:
            at = len(sheets) - length_hint(left) - 1
            yield at, _about("name", error)
        taken = [*taken, *(one.name for one in muster(rules, sheets[start:at], labels, taken))]
        if len(taken) + (sheets[at].count or 1) > MAX_CHARACTERS:
            return
        start = at + 1


def read_roster(path: str | Path, rules: Ruleset | None = None) -> tuple[Sheet, ...]:
    """The sheets in a roster file, checked against `rules` if they are given."""
    if rules is None:
        return parse_roster(str(path), read_bytes(path)).sheets
    roster = draft_roster(str(path), read_bytes(path))
    roster.check(rules)
    return roster.sheets


def parse_roster(file_name: str, data: bytes, *, renames: Mapping[str, str] = {}, foes: bool = False) -> Roster:
    """A roster from a file's name and contents. `renames` say what its headings mean, and `foes` that all are the GM's.

    >>> parse_roster("party.csv", b"Name;Vigor;Armor\\nAsha;14;helm, jack").sheets[0].armor
    ('helm', 'jack')
    >>> parse_roster("cave.csv", b"Name,HP\\nOgre,59", renames={"HP": "vigor"}).sheets[0].vigor
    59
    """
    roster = draft_roster(file_name, data, renames=renames, foes=foes)
    _report(file_name, roster.mistakes)
    return roster


@in_bulk()
def draft_roster(file_name: str, data: bytes, *, renames: Mapping[str, str] = {}, foes: bool = False) -> Roster:
    """As `parse_roster`, but its mistakes wait for `check` or `add_to`, which then report the rules' as well."""
    kind = Path(file_name).suffix.lower()
    found = _Found(_is_toml(file_name), renames)
    check_size(file_name, len(data))
    with located(file_name):
        if found.is_toml:
            found.read_toml(data)
        elif kind in (".xlsx", ".xlsm"):
            from scarbook.formats.workbooks import workbook_grids

            found.read_grids(workbook_grids(data))
        elif kind in ("", ".csv", ".tsv", ".txt"):
            found.read_grids([csv_grid(spreadsheet_text(data))])
        else:
            raise BadInput("A roster must be a .toml, .csv or .xlsx file.")
        if not (found.sheets or found.mistakes):
            raise BadInput("There are no characters in it.")
    sheets = (replace(sheet, npc=True) for sheet in found.sheets) if foes else found.sheets
    return Roster(file_name, tuple(sheets), tuple(found.places), tuple(found.notes), tuple(found.mistakes))


def roster_template(kind: str = "csv") -> bytes:
    """A small roster to start from, with every column."""
    kind = pick(kind.lstrip("."), TEMPLATE_KINDS, "kind of roster")
    return (Path(__file__).parent / "templates" / f"roster.{kind}").read_bytes()


def rhuna_template() -> bytes:
    """A small CSV roster, with only the columns that Rhuna uses."""
    return (Path(__file__).parent / "templates" / "roster-rhuna.csv").read_bytes()


class _Found:
    """What has been read so far. A mistake costs only its own cell, so that the rest can still be checked."""

    def __init__(self, is_toml: bool, renames: Mapping[str, str]) -> None:
        self.is_toml, self._renamed, self._columns = is_toml, list(renames), columns_with(renames)
        self.sheets: list[Sheet] = []
        self.places: list[str] = []
        self.notes: list[str] = []
        self.mistakes: list[Mistake] = []

    def read_toml(self, data: bytes) -> None:
        if self._renamed:
            raise BadInput("A TOML roster has no columns.", field="renames")
        at_most(data.count(b"[["), MAX_ROWS, "rows")
        document = parse_toml(decode(data))
        tables = document.get("character")
        if len(document) > 1 or not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
            tables = to_builtins(load(document, _Toml).character)
        for at, values in enumerate(tables, 1):
            self._add(f"character[{at}]", values)

    def read_grids(self, grids: list[Grid]) -> None:
        """Every sheet that has a header is read, so that heroes and foes can have a tab each."""
        starts = [(grid, header_at(grid.lines, self._columns)) for grid in grids if grid.lines]
        headed = [replace(grid, lines=grid.lines[at:]) for grid, at in starts if at is not None]
        if unread := [quoted(grid.name) for grid, at in starts if at is None]:
            self.notes.append(f"Left out, with no column called name: sheet {listed(unread, 'and')}.")
        if unread and not headed:
            problem = "No header row has a column called name. A template shows how a roster is laid out."
            raise BadInput(problem, remedy="renames")
        with within("renames"):
            for heading in self._renamed:
                pick(heading, [cell for grid in headed for cell in grid.lines[0][1] if cell], "column")
        for grid in headed:
            self._read_grid(grid)

    def _read_grid(self, grid: Grid) -> None:
        (header_row, header), *lines = grid.lines
        keys, faults = keys_of(header, self._columns)
        self._note(grid.place(header_row), *faults)
        if theirs := [quoted(header[n]) for n, key in keys.items() if not key and not header[n].startswith("#")]:
            tab = f"sheet {quoted(grid.sheet)}, " if grid.sheet else ""
            self.notes.append(f"Left out, as no column of a roster: {tab}{listed(theirs, 'and')}.")
        for number, cells in lines:
            is_comment = len(cells) == 1 and cells[0].startswith("# ")
            if cells != header and not is_comment:
                row = grid.place(number)
                self._add(row, self._values(row, keys, cells))
        if len(lines) > 1 and self.sheets and is_total(self.sheets[-1].name):
            problem = "This looks like a row of totals, not a character: remove it."
            self._note(self.places[-1], BadInput(problem, field="name"))

    def _values(self, row: str, keys: dict[int, str | None], cells: list[str]) -> dict[str, object]:
        values: dict[str, object] = {}
        for column, cell in enumerate(cells):
            if cell and column not in keys:
                advice = f"In CSV, a cell that holds a comma, as {listed(_LISTS, 'and')} may, needs quotation marks."
                self._note(row, BadInput(f"{quoted(cell)} has no heading above it. {advice}", field=str(column + 1)))
            elif cell and (key := keys[column]):
                items = filter(None, map(str.strip, re.split(r"[,;|+\n]", cell)))
                values[key] = [item for item in items if fold(item) not in ("none", "")] if key in _LISTS else cell
        # A spreadsheet can put a plus before any number. Only beside a preset might it mean that much more.
        sizes = () if "foe" in values else _SIZES
        return {key: str(value).removeprefix("+") if key in sizes else value for key, value in values.items()}

    def _add(self, place: str, values: dict[str, object]) -> None:
        if len(self.mistakes) >= MAX_PROBLEMS:
            return
        try:
            sheet = load(values, Sheet)
        except BadInput as error:
            sheet = self._salvaged(place, values, error)
        self.sheets.append(sheet)
        self.places.append(place)

    def _salvaged(self, place: str, values: dict[str, object], error: BadInput) -> Sheet:
        """The values that can be read. Its place stands in for a name that cannot."""
        kept: dict[str, object] = {"name": place[-MAX_LABEL:]}
        before = len(self.mistakes)
        if "name" not in map(fold, values):
            self._note(place, BadInput("Every row needs a name.", field="name"))
        for key, value in islice(values.items(), MAX_PROBLEMS):
            more = kept | {"name" if fold(key) == "name" else key: value}
            try:
                load(more, Sheet)
                kept = more
            except BadInput as fault:
                self._note(place, fault)
        if len(self.mistakes) == before:
            self._note(place, error)
        return load(kept, Sheet)

    def _note(self, place: str, *faults: BadInput) -> None:
        self.mistakes += [(len(self.sheets), _in_cell(fault, place, self.is_toml)) for fault in faults]
