"""Which rows of a group's injury tables speak for a blow."""

from functools import lru_cache

from msgspec import Struct

from scarbook.rulesets import Ruleset
from scarbook.rulesets.injury_tables import COLUMNS, InjuryRow, rows_of, severities
from scarbook.rulesets.places import is_at
from scarbook.rulesets.schema import InjuryTable
from scarbook.steps import Origin, least_official


class RowWords(Struct, frozen=True):
    """What the rows of a group's injury tables call a wound, and say of it. Either can be empty."""

    name: str
    text: str
    origin: Origin


class Row(Struct, frozen=True, eq=False):
    """A row, and whether its table stands in for the band and the type, for the part, or for both."""

    table: str
    cells: InjuryRow
    origin: Origin
    for_type: bool
    for_part: bool
    columns: tuple[str, ...]
    label: str


class Rows(Struct, frozen=True, eq=False):
    """By column, the row that replaces the band and the type, and the one that replaces the part.

    A row of a table for both is in both. A column that is in neither is left to the house rules.
    """

    of_type: dict[str, Row] = {}
    of_part: dict[str, Row] = {}
    replaced: frozenset[str] = frozenset()
    """The columns of `of_type`."""
    replaced_of_part: frozenset[str] = frozenset()
    penalty: Row | None = None
    heals: Row | None = None
    words: RowWords | None = None


NO_ROWS = Rows()
_EVERY_COLUMN = frozenset(COLUMNS)


@lru_cache(maxsize=8192)
def rows_for(rules: Ruleset, damage: str, part: str | None, severity: int) -> Rows:
    """For each column, the most particular row that has it. With no `part`, only a type's tables count."""
    of_type: dict[str, Row] = {}
    of_part: dict[str, Row] = {}
    for name in _tables_for(rules, damage, part):
        if row := _by_severity(rules, name).get(severity):
            columns = dict.fromkeys(row.columns, row)
            if row.for_type and row.for_part and len(columns) == len(COLUMNS) and not (of_type or of_part):
                return _one_row(row, columns)
            of_type = columns | of_type if row.for_type else of_type
            of_part = columns | of_part if row.for_part else of_part
            if len(of_type) == len(of_part) == len(COLUMNS):
                break
    if not (of_type or of_part):
        return NO_ROWS
    penalty = of_part.get("penalty") or (of_type.get("penalty") if rules.types[damage].location_effects else None)
    # Healing is the band's, which a table for parts does not replace. So there only a cell that says something counts.
    heals = own if (own := of_part.get("heals")) and own.cells.heals else of_type.get("heals")
    return Rows(of_type, of_part, frozenset(of_type), frozenset(of_part), penalty, heals, _words(of_type, of_part))


def _one_row(row: Row, columns: dict[str, Row]) -> Rows:
    """A row of an exported workbook has the last word on everything, so there is nothing to weigh."""
    name, text = row.cells.injury or "", row.cells.description or ""
    words = RowWords(name, text, row.origin) if name or text else None
    return Rows(columns, columns, _EVERY_COLUMN, _EVERY_COLUMN, row, row, words)


def _words(of_type: dict[str, Row], of_part: dict[str, Row]) -> RowWords | None:
    """Where a type's row and a part's row both apply, the wound has the words of both."""
    named = {
        row: row.cells.injury for row in (of_type.get("injury"), of_part.get("injury")) if row and row.cells.injury
    }
    told = {
        row: row.cells.description
        for row in (of_type.get("description"), of_part.get("description"))
        if row and row.cells.description
    }
    if not (named or told):
        return None
    origin = least_official(*(row.origin for row in named | told))
    return RowWords("; ".join(named.values()), " ".join(told.values()), origin)


@lru_cache(maxsize=2048)
def _tables_for(rules: Ruleset, damage: str, part: str | None) -> list[str]:
    """The tables that fit, the most particular first, and of equals the newest."""

    def breadth(name: str) -> tuple[object, ...]:
        table = rules.injury_tables[name]
        return not (table.types and table.at), not table.types, part not in table.at, len(table.at), len(table.types)

    names = [name for name, table in _tables_of_type(rules, damage) if not table.at or is_at(rules, part, table.at)]
    return sorted(names, key=breadth)


@lru_cache(maxsize=256)
def _tables_of_type(rules: Ruleset, damage: str) -> list[tuple[str, InjuryTable]]:
    """Those that can fit a damage type, the newest first."""
    has_parts = rules.types[damage].location_effects
    return [
        (name, table)
        for name, table in reversed(rules.injury_tables.items())
        if (damage in table.types if table.types else has_parts or not table.at)
    ]


@lru_cache(maxsize=2048)
def _by_severity(rules: Ruleset, name: str) -> dict[int, Row]:
    table = rules.injury_tables[name]
    origin: Origin = "book" if table.book else "house"
    written, for_type = rows_of(table), bool(table.types or not table.at)
    columns = tuple(column for column in COLUMNS if getattr(written[0], column) is not None)
    rows = [
        Row(name, cells, origin, for_type, bool(table.at), columns, f"Table “{name}”, row {cells.severity}")
        for cells in written
    ]
    return {severity: row for row in rows for severity in severities(row.cells.severity, len(rules.band_of) - 1)}
