"""How each row was read, and what is left to other rules, to be shown before anything is adopted."""

from collections.abc import Mapping

from msgspec import Struct

from scarbook.dice import runs
from scarbook.formats.injury_tables.new_conditions import lasting_words
from scarbook.formats.injury_tables.reading import InjuryTables, rows_in_force
from scarbook.formats.injury_tables.scopes import Scope
from scarbook.formats.row_words import effects_words, scope_words, told_words
from scarbook.names import counted, listed, quoted
from scarbook.rulesets import Ruleset
from scarbook.rulesets.injury_tables import COLUMNS, InjuryRow, rows_of, severities
from scarbook.rulesets.places import is_at
from scarbook.rulesets.schema import InjuryTable

_FEW_ROWS = 300
"""Past so many, a row that changes nothing would only hide those that do."""
_NAMED = 4


class RowShown(Struct, frozen=True):
    """A row of an injury table, as it will be played."""

    severity: str
    words: str
    effects: str


class TableShown(Struct, frozen=True):
    """`falls_through` has the severities with no row, and `missing` the columns that are left to other rules."""

    name: str
    title: str
    book: bool
    rows: list[RowShown]
    falls_through: list[int]
    missing: list[str]
    notes: list[str]


class TablesShown(Struct, frozen=True):
    """`new_conditions` says how long each will last. `unchanged` counts the rows that are not listed."""

    summary: str
    tables: list[TableShown]
    unchanged: int
    new_conditions: dict[str, str]
    replaces: list[str]
    notes: list[str]


def show_injury_tables(rules: Ruleset, read: InjuryTables, *, every_row: bool = False) -> TablesShown:
    """Of a large workbook, only the rows that differ from the rules in force are listed, unless `every_row` is."""
    total = sum(len(rows_of(table)) for table in read.tables.values())
    after = {name: one for name, one in rules.injury_tables.items() if name not in read.replaces} | read.tables
    tables = []
    for name, table in read.tables.items():
        rows = [row for row in rows_of(table) if every_row or total <= _FEW_ROWS or _is_news(rules, table, row)]
        if rows or falling_through(rules, table, after):
            tables.append(show_table(rules, name, after, rows))
    unchanged = total - sum(len(table.rows) for table in tables)
    summary = f"{counted(len(read.tables), 'injury table')}, with {counted(total, 'row')}."
    if unchanged:
        summary += f" Not listed, as they say what is played now: {unchanged:,}."
    notes = list(read.notes)
    if read.replaces:
        notes.append(f"This takes the place of {_some(list(read.replaces))}.")
    conditions = {name: lasting_words(rule) for name, rule in read.conditions.items()}
    return TablesShown(summary, tables, unchanged, conditions, list(read.replaces), notes)


def _is_news(rules: Ruleset, table: InjuryTable, row: InjuryRow) -> bool:
    return rows_in_force(rules, Scope(table.types, table.at), row) != [row]


def falling_through(rules: Ruleset, table: InjuryTable, tables: Mapping[str, InjuryTable]) -> list[int]:
    """The severities for which neither this table has a row, nor another for just the same blows."""
    top = len(rules.band_of) - 1
    twins = (one for one in tables.values() if one.types == table.types and one.at == table.at)
    held = {severity for one in twins for row in rows_of(one) for severity in severities(row.severity, top)}
    return [severity for severity in range(1, top + 1) if severity not in held]


def show_table(rules: Ruleset, name: str, tables: Mapping[str, InjuryTable], rows: list[InjuryRow]) -> TableShown:
    """Some rows of the one of these `tables` that has this name."""
    table = tables[name]
    gaps = falling_through(rules, table, tables)
    missing = [column for column in COLUMNS if getattr(rows_of(table)[0], column) is None]
    notes = ["Every severity has a row."]
    if gaps:
        notes = [f"Falls through to a broader table, or the house rules: severity {runs(gaps)}."]
    if missing:
        notes.append(f"Left to the other rules: {listed([column.capitalize() for column in missing], 'and')}.")
    if ahead := [other for other, one in tables.items() if _comes_first(rules, one, table)]:
        notes.append(f"More particular, and so used before this where they fit: {_some(ahead)}.")
    shown = [RowShown(row.severity, told_words(row), _effects(table, row)) for row in rows]
    title = f"For {scope_words(table)}{', from the book' if table.book else ''}"
    return TableShown(name, title, table.book, shown, gaps, missing, notes)


def _effects(table: InjuryTable, row: InjuryRow) -> str:
    words = effects_words(row)
    if row.heals == "" and (table.types or not table.at):
        words = "; ".join(filter(None, (words, "heals when the GM says")))
    has_effects = any(cell is not None for cell in (row.vigor, row.morale, row.conditions, row.penalty))
    return words or ("no effect" if has_effects else "")


def _comes_first(rules: Ruleset, other: InjuryTable, table: InjuryTable) -> bool:
    """Whether a table for both a type and a part speaks for some of the blows that a broader one is for."""
    if (table.types and table.at) or not (other.types and other.at):
        return False
    if table.at:
        return any(is_at(rules, part, table.at) and is_at(rules, part, other.at) for part in rules.parts)
    return not table.types or not set(table.types).isdisjoint(other.types)


def _some(names: list[str]) -> str:
    more = [f"{len(names) - _NAMED} more"] if len(names) > _NAMED else []
    return listed([*map(quoted, names[:_NAMED]), *more], "and")
