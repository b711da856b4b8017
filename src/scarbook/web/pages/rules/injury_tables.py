"""The Rules page's tab of injury tables, where one is edited as a grid."""

from typing import Any

from msgspec.structs import replace

from scarbook.errors import BadInput, Stale
from scarbook.formats.grids import Grid, filled
from scarbook.formats.injury_tables.reading import InjuryTables, name_for, tables_in_grids, unused_name
from scarbook.formats.injury_tables.scopes import Scope
from scarbook.formats.injury_tables.showing import show_table
from scarbook.formats.tables import Adoption
from scarbook.formats.tables.adoption import INJURY_TABLE
from scarbook.heroes_bane.in_force import row_in_force
from scarbook.names import pick, quoted
from scarbook.rulesets import Ruleset
from scarbook.rulesets.injury_tables import COLUMNS, InjuryRow, rows_of, table_of
from scarbook.rulesets.schema import EVERY_TYPE, MAX_SEVERITY
from scarbook.web.forms import Form

TAB = "injury_tables"

_SPARE_ROWS = 2


def parts_and_roles(rules: Ruleset) -> list[str]:
    return list(dict.fromkeys([*rules.parts, *(role for part in rules.parts.values() for role in part.roles)]))


def grid_view(rules: Ruleset, wanted: str) -> dict[str, Any]:
    """What the tab shows of the table that is `wanted`, or else of the first."""
    tables = rules.injury_tables
    name = wanted if wanted in tables else next(iter(tables), None)
    view = {"name": name, "places": parts_and_roles(rules), "optional": COLUMNS[1:]}
    if name is None:
        return view
    rows = rows_of(tables[name])
    shown = show_table(rules, name, tables, [])
    spare = [InjuryRow("")] * min(_SPARE_ROWS, len(shown.falls_through) + 1)
    columns = [column for column in COLUMNS if column not in shown.missing]
    return view | {
        "table": tables[name],
        "shown": shown,
        "columns": columns,
        "rows": [*rows, *spare],
        "kept": len(rows),
    }


def edited(rules: Ruleset, form: Form) -> InjuryTables:
    """The table as its grid now has it. It is read just as a file's would be, and replaces only itself."""
    name = form.get("name")
    if name not in rules.injury_tables:
        raise Stale(f"The table {quoted(name)} has been removed.")
    columns = ["severity", *(column for column in COLUMNS[1:] if column in form.all("columns"))]
    typed = dict(form.pairs)
    rows = [
        (number, [typed.get(f"{column}.{number}", "") for column in columns])
        for number in range(1, MAX_SEVERITY + _SPARE_ROWS + 1)
        if f"drop.{number}" not in typed
    ]
    lines = list(filled(rows))
    if len(columns) < 2 or not lines:
        raise BadInput("A table needs a row, and a column besides Severity.")
    how = Adoption(
        INJURY_TABLE,
        name,
        types=tuple(form.all("types")) or (EVERY_TYPE,),
        at=tuple(form.all("at")),
        book=bool(form.get("book")),
        new_conditions=bool(form.get("new_conditions")),
    )
    heading = (0, [column.capitalize() for column in columns])
    try:
        return replace(tables_in_grids(rules, [Grid(name, [heading, *lines])], how), replaces=())
    except BadInput as error:
        # A remedy would take the page away from the cell, down to the tick for new conditions.
        error.remedy = None
        raise


def started(rules: Ruleset, form: Form) -> InjuryTables:
    """A new table that plays as the rules do until it is typed over. One that spans several rules has only words."""
    types = (pick(form.get("type"), rules.types, "damage type"),) if form.get("type") else ()
    at = (pick(form.get("at"), parts_and_roles(rules), "part or role"),) if form.get("at") else ()
    if not (types or at):
        raise BadInput("Choose a damage type, a location or both.", remedy="type")
    severities = range(1, len(rules.band_of))
    if types and rules.parts.keys() >= set(at):
        rows = [row_in_force(rules, types[0], at[0] if at else None, severity) for severity in severities]
    else:
        rows = [InjuryRow(str(severity), "", "") for severity in severities]
    name = unused_name(name_for(Scope(types, at)), rules.injury_tables)
    return InjuryTables({name: table_of(rows, types, at)}, {}, (), ())
