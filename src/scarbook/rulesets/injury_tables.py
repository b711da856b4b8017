"""The rows of an injury table: how they are stored, and whether their cells suit the rules.

A table's rows are one text, a line for each under a line of headings. So opening a campaign reads none of them, and
a blow reads only the tables that it needs.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from msgspec import Struct

from scarbook.dice import parse_die, parse_range
from scarbook.errors import BadInput
from scarbook.names import fold, pick, quoted
from scarbook.rulesets.cells import MAX_ROUNDS, Clause, Gain, Pool, parse_amount, parse_clauses, parse_heals
from scarbook.rulesets.schema import BUILDING, MAX_SEVERITY, InjuryTable, Ruleset


class InjuryRow(Struct, frozen=True):
    """The cells as they were typed. `None` is a column that the table lacks, and an empty text is none."""

    severity: str
    injury: str | None = None
    description: str | None = None
    vigor: str | None = None
    morale: str | None = None
    conditions: str | None = None
    penalty: str | None = None
    heals: str | None = None


class CellProblem(Struct, frozen=True):
    """`row` is a place among the rows, counted from 0."""

    row: int
    column: str
    error: BadInput


COLUMNS: tuple[str, ...] = InjuryRow.__struct_fields__
EFFECT_COLUMNS: dict[str, Pool | None] = {"vigor": "vigor", "morale": "morale", "conditions": None}
"""The columns that hold clauses, each with the pool that a plain amount in it is lost from."""
_LONGEST_WORDS = {"injury": 200, "description": 4000}


def rows_of(table: InjuryTable) -> tuple[InjuryRow, ...]:
    """A table's rows, in the order in which they were written."""
    return _rows(table.rows)


@lru_cache(maxsize=1024)
def _rows(text: str) -> tuple[InjuryRow, ...]:
    heading, *lines = [_cells(line) for line in text.split("\n") if line.strip()] or [[]]
    columns = [pick(cell.lower(), COLUMNS, "column") for cell in heading]
    if "severity" not in columns or len(set(columns)) < len(columns):
        raise BadInput("The first line must name the columns, each once, and one of them must be Severity.")
    if not 0 < len(lines) <= MAX_SEVERITY:
        raise BadInput(f"A table needs 1 to {MAX_SEVERITY} rows under its headings.")
    for cells in lines:
        if len(cells) > len(columns):
            raise BadInput(f"The row {quoted(' | '.join(cells))} has more cells than there are columns.")
        cells += [""] * (len(columns) - len(cells))
    by_column = dict(zip(columns, zip(*lines, strict=True), strict=True))
    return tuple(map(InjuryRow, *(by_column.get(column, repeat(None)) for column in COLUMNS)))


def _cells(line: str) -> list[str]:
    if "\\" not in line:
        return [cell.strip() for cell in line.split("|")]
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]


def table_of(
    rows: Sequence[InjuryRow], types: Sequence[str] = (), at: Sequence[str] = (), *, book: bool = False
) -> InjuryTable:
    """A table that holds these rows. It has each column that any of them has, and each cell becomes one line.

    >>> print(table_of([InjuryRow("1-3", vigor="1d4"), InjuryRow("4+", "Gash", vigor="3")]).rows)
    Severity | Injury | Vigor
    1-3 |  | 1d4
    4+ | Gash | 3
    """
    columns = [name for name in COLUMNS if name == "severity" or any(getattr(row, name) is not None for row in rows)]
    lines = [[name.capitalize() for name in columns], *([getattr(row, name) or "" for name in columns] for row in rows)]
    text = "\n".join(" | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in line).rstrip() for line in lines)
    return InjuryTable(text, tuple(types), tuple(at), book)


def table_data(table: InjuryTable) -> dict[str, Any]:
    """A table as a house file holds it. Every key is given, so it wholly replaces one of the same name."""
    return {"types": list(table.types), "at": list(table.at), "book": table.book, "rows": table.rows}


@lru_cache(maxsize=1024)
def severities(cell: str, top: int) -> range:
    """The final severities that a row is for, where `top` is the highest that there is."""
    low, high = parse_range(cell, 0, top)
    if high < 1:
        raise BadInput("Severity 0 is absorbed, and has no row.")
    if low > top:
        raise BadInput(f"Final severity stops at {top}, so a row for {low} cannot come up.")
    return range(max(low, 1), min(high, top) + 1)


def clauses_in(row: InjuryRow, column: str) -> tuple[Clause, ...]:
    """What a row's Vigor, Morale or Conditions cell says."""
    return parse_clauses(getattr(row, column) or "", EFFECT_COLUMNS[column])


def new_conditions(rules: Ruleset, rows: Sequence[InjuryRow]) -> dict[str, Gain]:
    """The conditions that these rows give and the rules lack, each as it is first given. Bad cells are passed over."""
    found: dict[str, Gain] = {}
    for row in rows:
        try:
            gains = [gain for clause in clauses_in(row, "conditions") for gain in clause.gives]
        except BadInput:
            continue
        for gain in gains:
            if gain.name not in rules.conditions:
                found.setdefault(gain.name, gain)
    return found


def cell_problems(rules: Ruleset, rows: Sequence[InjuryRow]) -> Iterator[CellProblem]:
    """Each cell of one table that cannot be played under these rules."""
    taken: set[int] = set()
    for at, row in enumerate(rows):
        for column in COLUMNS:
            try:
                if column == "severity":
                    _take(severities(row.severity, len(rules.band_of) - 1), taken)
                elif cell := getattr(row, column):
                    _check_cell(rules, column, cell)
            except BadInput as error:
                yield CellProblem(at, column, error)


def _take(wanted: range, taken: set[int]) -> None:
    twice = taken.intersection(wanted)
    taken.update(wanted)
    if twice:
        raise BadInput(f"Another row is already for severity {min(twice)}.")


@lru_cache(maxsize=4096)
def _check_cell(rules: Ruleset, column: str, cell: str) -> None:
    if column in _LONGEST_WORDS:
        if len(cell) > _LONGEST_WORDS[column]:
            raise BadInput(f"This cell can hold at most {_LONGEST_WORDS[column]:,} characters.")
    elif column == "penalty":
        parse_amount(cell)
    elif column == "heals":
        parse_heals(cell)
    else:
        for clause in parse_clauses(cell, EFFECT_COLUMNS[column]):
            for gain in clause.gives:
                _check_gain(rules, gain)
            for place in (*clause.at, *clause.not_at):
                places = [fold(one) for name, part in rules.parts.items() for one in (*part.roles, name)]
                pick(place, places, "part or role")


def _check_gain(rules: Ruleset, gain: Gain) -> None:
    lasts = rules.conditions[pick(gain.name, rules.conditions, "condition")].lasts
    if gain.rounds is not None and lasts == "cleared":
        advice = "For something that passes, use another name, which is added as a new condition."
        raise BadInput(f"Under these rules {gain.name} stays until it is cleared, and takes no rounds. {advice}")
    if gain.rounds is not None and gain.amount is not None and lasts == "draining":
        raise BadInput(f"Under these rules the amount of {gain.name} is also its rounds, so give only one of them.")
    if gain.amount is None or lasts in BUILDING:
        return
    # For a condition that only counts rounds, a number alone can mean nothing else.
    if lasts != "rounds" or gain.rounds is not None:
        raise BadInput(f"Under these rules {gain.name} does not build up, so it takes no amount.")
    if (gain.amount if isinstance(gain.amount, int) else parse_die(gain.amount).faces[-1]) > MAX_ROUNDS:
        raise BadInput(f"A condition can last at most {MAX_ROUNDS} rounds.")
