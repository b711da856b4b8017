"""The rows of a file, sorted into the tables that they belong to."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from scarbook.dice import parse_rolls
from scarbook.errors import BadInput, within
from scarbook.formats.grids import Grid
from scarbook.formats.injury_tables.columns import Columns, find_columns
from scarbook.formats.injury_tables.scopes import Names, Scope, Vocabulary
from scarbook.formats.problems import MAX_PROBLEMS
from scarbook.formats.tables import Adoption
from scarbook.formats.tables.markup import NAME_ENDS
from scarbook.formats.tables.places import spelled
from scarbook.formats.tables.rolls import bare, dated, formula_in
from scarbook.names import fold, pick, quoted
from scarbook.rulesets import Ruleset
from scarbook.rulesets.injury_tables import InjuryRow
from scarbook.rulesets.schema import EVERY_TYPE

HOW_TO = "How to"
"""The sheet of an exported workbook that holds no table."""


class Source(Struct, frozen=True, eq=False):
    """One table of a file. `order` is its place among them."""

    order: int
    grid: Grid
    columns: Columns


class Line(Struct, frozen=True):
    """A row, and where it was typed. `origin` is `book`, `house` or empty."""

    source: Source
    number: int
    row: InjuryRow
    origin: str


class Gathering:
    """Goes through a file once, and keeps each of its mistakes so that all can be told together."""

    def __init__(self, rules: Ruleset, how: Adoption) -> None:
        self._rules = rules
        self._renames = {spelled(theirs): spelled(ours) for theirs, ours in how.renames.items()}
        self._words = Vocabulary(rules, self._renames)
        with within("types", shape=Adoption):
            types = self._words.names_among("type", how.types)
        with within("at", shape=Adoption):
            self._asked = Scope(types, self._words.names_among("location", how.at))
        self._problems: list[tuple[tuple[int, int, int], BadInput]] = []
        self.tables: dict[Scope, list[Line]] = {}
        self.unplaced: list[list[Line]] = []
        """Rows whose table cannot be told. Their other cells still need checking."""
        self.notes: list[str] = []

    @property
    def problems(self) -> list[BadInput]:
        """In the order of the file."""
        return [error for _, error in sorted(self._problems, key=lambda one: one[0])]

    def complain(self, source: Source, number: int, column: str, error: BadInput) -> None:
        error.place = (source.grid.place(number, source.columns.heading(column)),)
        self._problems.append(((source.order, number, source.columns.at.get(column, 0)), error))

    def take(self, grids: Sequence[Grid]) -> None:
        grids = [grid for grid in grids if fold(grid.sheet) != fold(HOW_TO)]
        for order, grid in enumerate(grids):
            try:
                columns = find_columns(grid, self._renames)
            except BadInput as error:
                self._problems.append(((order, 0, 0), error))
                continue
            if columns is None:
                self.notes.append(f"{quoted(grid.name)} has no column headed Severity, and was passed over.")
                continue
            self.notes += [*grid.notes, *columns.notes, *self._die_notes(columns)]
            self._take_table(Source(order, grid, columns), is_alone=len(grids) == 1)

    def _die_notes(self, columns: Columns) -> Iterator[str]:
        theirs, ours = formula_in(columns.heading("severity")), self._rules.settings.severity_die
        if theirs and theirs.lower().removeprefix("1d").lstrip("d") != ours.removeprefix("1d").lstrip("d"):
            yield f"It is headed {theirs}, but rows are chosen by final severity, which these rules roll on {ours}."

    def _take_table(self, source: Source, *, is_alone: bool) -> None:
        columns = source.columns
        rows = [(number, cells) for number, cells in columns.body if cells != columns.headings]
        typed = [(number, _by_column(columns, cells)) for number, cells in rows]
        has_types, has_places = (any(cells.get(key) for _, cells in typed) for key in ("type", "location"))
        titles = map(self._words.scope_named, (*columns.titles, source.grid.name))
        named = next((scope for scope in titles if scope != Scope()), Scope())
        # What was asked outranks the name of a lone table. Among several, it picks those so named.
        types = self._asked.types if is_alone and self._asked.types else named.types or self._asked.types
        at = self._asked.at if is_alone and self._asked.at else named.at or self._asked.at
        if rows and not (has_types or has_places or types or at):
            problem = (
                f"Say which damage type or location {quoted(source.grid.name)} is for, or that it is for all types."
            )
            self._problems.append(((source.order, 0, 0), BadInput(problem, remedy="types")))
        for (number, cells), (_, raw) in zip(typed, rows, strict=True):
            if len(self._problems) >= MAX_PROBLEMS:
                return
            if len(raw) > len(columns.headings):
                error = BadInput(f"{quoted(raw[-1])} is under no heading: is a comma or a bar out of place?")
                error.place = (source.grid.place(number, str(len(raw))),)
                self._problems.append(((source.order, number, len(raw)), error))
            own_types, own_at = (self._names(source, number, key, cells.pop(key, "")) for key in ("type", "location"))
            if own_types is None or own_at is None:
                self.unplaced.append(self._lines(source, number, cells))
                continue
            scope = Scope(own_types if has_types else types, own_at if has_places else at)
            if (has_types or has_places) and scope == Scope():
                error = BadInput("This row has no damage type and no location.")
                self.complain(source, number, "type" if has_types else "location", error)
            self._add(scope, source, number, cells)

    def _add(self, scope: Scope, source: Source, number: int, cells: dict[str, str]) -> None:
        if scope == Scope():
            self.unplaced.append(self._lines(source, number, cells))
        elif _is_among(scope.types, self._asked.types) and _is_among(scope.at, self._asked.at):
            self.tables.setdefault(scope, []).extend(self._lines(source, number, cells))

    def _names(self, source: Source, number: int, column: str, cell: str) -> Names | None:
        try:
            return self._words.names_in(column, cell)
        except BadInput as error:
            self.complain(source, number, column, error)
            return None

    def _lines(self, source: Source, number: int, cells: dict[str, str]) -> list[Line]:
        """A row for severities that are apart, such as `3, 11`, is a row for each."""
        origin = cells.pop("origin", "")
        try:
            origin = origin and pick(origin, ("book", "house"), "origin")
        except BadInput as error:
            self.complain(source, number, "origin", error)
        spans = self._spans(cells.pop("severity"))
        return [Line(source, number, InjuryRow(span, **cells), origin) for span in spans]

    def _spans(self, cell: str) -> list[str]:
        """A cell that cannot be read comes back as it is, to be refused with the rest of its row."""
        if cell.isdecimal():
            return [cell]
        for name, band in self._rules.bands.items():
            if fold(cell) in (name, fold(band.title)):
                return [band.range]
        top = len(self._rules.band_of) - 1
        if len(dates := [f"{low}-{high}" for low, high in dated(cell) if high <= top]) == 1:
            self.notes.append(f"A spreadsheet made a date of a severity: {quoted(cell)} was read as {dates[0]}.")
            return dates
        try:
            spans = parse_rolls(bare(cell), 1, top)
        except BadInput:
            return [cell]
        return [f"{low}-{high}" if low < high else str(low) for low, high in spans]


def _by_column(columns: Columns, cells: list[str]) -> dict[str, str]:
    found = {
        column: " ".join(cells[place].replace(NAME_ENDS, "").split()) if place < len(cells) else ""
        for column, place in columns.at.items()
    }
    if columns.heals_unit and found["heals"][-1:].isdigit() and found["heals"] != "0":
        found["heals"] += f" {columns.heals_unit}"
    return found


def _is_among(names: Names, asked: Names) -> bool:
    return not asked or EVERY_TYPE in asked or not set(asked).isdisjoint(names)
