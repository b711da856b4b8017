"""A file of injury tables, checked against the rules and ready to adopt."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from scarbook.campaign import Campaign, Entry
from scarbook.campaign.actions import AdoptRules
from scarbook.errors import BadInput, located, within
from scarbook.formats.bulk import in_bulk
from scarbook.formats.grids import Grid
from scarbook.formats.injury_tables.gathering import Gathering, Line
from scarbook.formats.injury_tables.new_conditions import Conditions, conditions_to_add, likely_slip
from scarbook.formats.injury_tables.scopes import Scope
from scarbook.formats.limits import at_most
from scarbook.formats.problems import MAX_PROBLEMS, refuse_all
from scarbook.formats.tables import Adoption, grids_in
from scarbook.formats.tables.adoption import INJURY_TABLE
from scarbook.formats.tables.files import chosen_table
from scarbook.heroes_bane.in_force import row_in_force
from scarbook.names import counted, listed, quoted
from scarbook.reading import MAX_LABEL, Name, check_size, read_bytes, tidy
from scarbook.rulesets import Ruleset
from scarbook.rulesets.house import assemble
from scarbook.rulesets.injury_tables import (
    COLUMNS,
    InjuryRow,
    cell_problems,
    new_conditions,
    rows_of,
    severities,
    table_data,
    table_of,
)
from scarbook.rulesets.schema import EVERY_TYPE, MAX_ENTRIES, MAX_TABLES, ConditionRule, InjuryTable

_AS_IT_SAYS = Adoption(INJURY_TABLE)
_WORDS = ("severity", "injury", "description")


class InjuryTables(Struct, frozen=True):
    """What a file holds: its `tables`, the `conditions` that they add, and the group's tables that it `replaces`."""

    tables: dict[str, InjuryTable]
    conditions: Conditions
    replaces: tuple[str, ...]
    notes: tuple[str, ...]

    def entries(self) -> dict[str, dict[str, Any]]:
        """What it adds, in the shape of a house file."""
        tables = {name: table_data(table) for name, table in self.tables.items()}
        return {**({"conditions": self.conditions} if self.conditions else {}), "injury_tables": tables}

    def house(self, rules: Ruleset) -> dict[str, Any]:
        """All the house rules, as they are once this is adopted."""
        kept = {name: one for name, one in rules.house.get("injury_tables", {}).items() if name not in self.replaces}
        house = rules.house | {"injury_tables": kept}
        return house | {section: house.get(section, {}) | added for section, added in self.entries().items()}

    def adopt(self, campaign: Campaign, request: str | None = None) -> Entry:
        """Play by these tables from now on. It is one entry in the log, and can be undone."""
        with campaign.writing():
            return campaign.do(AdoptRules(self.house(campaign.state().rules)), request=request)


def read_injury_tables(
    rules: Ruleset, path: str | Path, how: Adoption = _AS_IT_SAYS, *, table: str | None = None
) -> InjuryTables:
    """The injury tables in a file."""
    return parse_injury_tables(rules, str(path), read_bytes(path), how, table=table)


@in_bulk()
def parse_injury_tables(
    rules: Ruleset, file_name: str, data: bytes, how: Adoption = _AS_IT_SAYS, *, table: str | None = None
) -> InjuryTables:
    """The injury tables in a file's contents, or only the `table` with this name or number.

    Every cell that cannot be read is named in one error.

    >>> from scarbook import default_rules
    >>> list(parse_injury_tables(default_rules(), "Blunt.csv", b"d12,Vigor\\n1-6,1\\n7+,1d4").tables)
    ['blunt']
    """
    how.check_fields()
    check_size(file_name, len(data))
    with located(file_name):
        if Path(file_name).suffix.lower() == ".json":
            raise BadInput("A Foundry RollTable has no columns: give a workbook, CSV, Markdown or text.")
        grids = grids_in(file_name, data)
        if table is not None:
            grids = [grids[chosen_table(table, [grid.name for grid in grids])]]
        return tables_in_grids(rules, grids, how)


def tables_in_grids(rules: Ruleset, grids: Sequence[Grid], how: Adoption) -> InjuryTables:
    """The injury tables in some rows of cells."""
    found = Gathering(rules, how)
    found.take(grids)
    at_most(len(found.tables), MAX_TABLES, "injury tables")
    _leave_out_untouched(found)
    every = [*found.tables.values(), *found.unplaced]
    conditions = conditions_to_add(rules, [line.row for lines in every for line in lines])
    at_most(len(rules.conditions) + len(conditions), MAX_ENTRIES, "conditions")
    _check_cells(rules, found, conditions, how)
    _refuse(found.problems)
    if not found.tables:
        wanted = f" for {listed([*how.types, *how.at], 'and')}" if how.types or how.at else ""
        raise BadInput(f"There is no injury table{wanted} in it. One has a column headed Severity, and rows under it.")
    tables = _named(rules, found, how)
    notes = [*found.notes, *_empty_columns(tables)]
    return InjuryTables(tables, conditions, _replaced(rules, tables, how), tuple(dict.fromkeys(notes)))


def _refuse(problems: list[BadInput]) -> None:
    """Among several mistakes, the first that has a remedy lends it to them all, so that it is offered."""
    try:
        refuse_all(problems, "mistake")
    except BadInput as error:
        error.remedy = next((one.remedy for one in problems if one.remedy), None)
        raise


def _leave_out_untouched(found: Gathering) -> None:
    """Of several tables, one with only its severities is a form that was not filled in."""
    if len(found.tables) < 2:
        return
    blank = [scope for scope, lines in found.tables.items() if not any(_says_something(line.row) for line in lines)]
    if len(blank) == len(found.tables):
        raise BadInput("Nothing has been typed in any of its tables.")
    for scope in blank:
        del found.tables[scope]
    if blank:
        found.notes.append(f"Passed over, with nothing typed: {counted(len(blank), 'table')}.")


def _says_something(row: InjuryRow) -> bool:
    return any(getattr(row, column) for column in COLUMNS[1:])


def _check_cells(rules: Ruleset, found: Gathering, conditions: Conditions, how: Adoption) -> None:
    added = convert(conditions, dict[str, ConditionRule])
    widened = replace(rules, conditions=rules.conditions | added) if added else rules
    slips = {name for name in conditions if not how.new_conditions and likely_slip(rules, name)}
    told = 0
    for lines in (*found.tables.values(), *found.unplaced):
        for line, column, error in _mistakes(rules, widened, lines, slips):
            found.complain(line.source, line.number, column, error)
            if (told := told + 1) >= MAX_PROBLEMS:
                return
    for scope, (line, *others) in found.tables.items():
        if scope.at and (
            nowhere := [one for one in scope.types if one in rules.types and not rules.types[one].located]
        ):
            problem = f"A blow of {nowhere[0]} has no location, so its table cannot be for one."
            found.complain(line.source, line.number, "location", BadInput(problem))
        if odd := next((one for one in others if _columns_of(one) != _columns_of(line)), None):
            problem = f"This row goes on with the table at {line.source.grid.place(line.number)}, but in other columns."
            found.complain(odd.source, odd.number, "severity", BadInput(problem))


def _columns_of(line: Line) -> set[str]:
    return line.source.columns.at.keys() & COLUMNS


def _mistakes(
    rules: Ruleset, widened: Ruleset, lines: list[Line], slips: set[str]
) -> Iterator[tuple[Line, str, BadInput]]:
    """`widened` are the rules with the new conditions, of which `slips` look like typing mistakes."""
    for problem in cell_problems(widened, [line.row for line in lines]):
        yield lines[problem.row], problem.column, problem.error
    for line in lines if slips else ():
        for name in new_conditions(rules, [line.row]):
            if name in slips and (error := likely_slip(rules, name)):
                yield line, "conditions", error


def _named(rules: Ruleset, found: Gathering, how: Adoption) -> dict[str, InjuryTable]:
    """A table is called after what it is for. Where only some of its rows are the book's, those are a second table."""
    if how.name and len(found.tables) > 1:
        raise BadInput(f"It holds {len(found.tables)} tables, which cannot share a name.", field="name")
    ours = assemble(rules.base, rules.house | {"injury_tables": {}}) if how.book else rules
    tables: dict[str, InjuryTable] = {}
    left_ours = 0
    for scope, lines in found.tables.items():
        with within("name", shape=Adoption):
            name = tidy(how.name or name_for(scope), Name)
        by_origin: dict[bool, list[InjuryRow]] = {}
        for line in lines:
            is_ours = how.book and line.origin == "house" and _has_our_numbers(ours, scope, line.row)
            by_origin.setdefault(line.origin == "book" or (how.book and not is_ours), []).append(line.row)
            left_ours += is_ours
        types = () if EVERY_TYPE in scope.types else scope.types
        for book, rows in by_origin.items():
            table = table_of(rows, types, scope.at, book=book)
            own = f"{name[: MAX_LABEL - 10]} (book)" if book and len(by_origin) > 1 else name
            # The group may have given this name to a table for something else.
            if not how.name and _target(rules.injury_tables.get(own, table)) != _target(table):
                own = unused_name(own, rules.injury_tables)
            tables[unused_name(own, tables)] = table
    if left_ours:
        found.notes.append(f"Not marked as the book's, as the numbers are still ours: {counted(left_ours, 'row')}.")
    return tables


def name_for(scope: Scope) -> str:
    return ", ".join([*scope.types, *scope.at])[: MAX_LABEL - 10].strip(", ")


def unused_name(name: str, taken: dict[str, InjuryTable]) -> str:
    """The name, with a number after it if another table has it."""
    return next(one for one in chain([name], (f"{name} {number}" for number in count(2))) if one not in taken)


def rows_in_force(rules: Ruleset, scope: Scope, row: InjuryRow) -> list[InjuryRow]:
    """What is played now at each severity of a row. There are none unless it is for one type and at most one part."""
    if (
        len(scope.types) != 1
        or len(scope.at) > 1
        or not (scope.types[0] in rules.types and {*scope.at} <= rules.parts.keys())
    ):
        return []
    part = scope.at[0] if scope.at else None
    return [row_in_force(rules, scope.types[0], part, one) for one in severities(row.severity, len(rules.band_of) - 1)]


def _has_our_numbers(ours: Ruleset, scope: Scope, row: InjuryRow) -> bool:
    numbers = [column for column in COLUMNS if column not in _WORDS and getattr(row, column) is not None]
    return bool(numbers) and any(
        all(getattr(row, column) == getattr(one, column) for column in numbers)
        for one in rows_in_force(ours, scope, row)
    )


def _target(table: InjuryTable) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(table.types), frozenset(table.at)


def _replaced(rules: Ruleset, tables: dict[str, InjuryTable], how: Adoption) -> tuple[str, ...]:
    """Those for the same types and places. A workbook with a table for every type and part leaves room for no other."""
    targets = set(map(_target, tables.values()))
    is_whole = all(
        (frozenset([damage]), frozenset(at)) in targets
        for damage, kind in rules.types.items()
        for at in ([], *([part] for part in rules.parts if kind.located))
    )
    old = rules.injury_tables
    return tuple(name for name in old if how.replace_all or is_whole or name in tables or _target(old[name]) in targets)


def _empty_columns(tables: dict[str, InjuryTable]) -> Iterator[str]:
    """An empty column takes away what a missing one would have left, which is seldom meant of these."""
    for column, meaning in (("vigor", "costs no Vigor"), ("heals", "heals only when the GM says")):
        empty = [
            quoted(name)
            for name, table in tables.items()
            if (table.types or not table.at) and all(getattr(row, column) == "" for row in rows_of(table))
        ]
        if empty:
            advice = "Delete the column to leave that to the house rules."
            yield f"{column.capitalize()} is empty in {listed(empty, 'and')}, so a wound {meaning}. {advice}"
