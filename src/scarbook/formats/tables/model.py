"""A roll table, whichever tool it came from: its exact chances, its faults, and a roll on it."""

import re
from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate

from msgspec import Struct

from scarbook.dice import Die, Roll, TableDice, coverage, parse_die, parse_range
from scarbook.errors import BadInput
from scarbook.formats.grids import composed
from scarbook.names import quoted

FLAT_66 = "d66+0"
"""A die with 66 sides, since `d66` means two d6 read as tens and units."""
_NAME_ENDS = re.compile(r": | [-–—] |—|(?<=\w\w)[.!] ")


class Row(Struct, frozen=True, gc=False):
    """`title` is the start of `text`, where the source set a name apart. `cells` are the columns it was joined from."""

    low: int
    high: int
    text: str
    title: str = ""
    cells: tuple[str, ...] = ()

    @property
    def span(self) -> str:
        """Such as `4` or `1–3`. With a hyphen, a spreadsheet would make it a date."""
        span = str(self.low) if self.low == self.high else f"{self.low}\n{self.high}"
        return span.replace("-", "−").replace("\n", "–")

    def named(self) -> tuple[str, str]:
        """The name with which the text opens, and the rest."""
        if self.title:
            return self.title.rstrip(".:!–—- "), self.text.removeprefix(self.title).lstrip(".:–— ").removeprefix("- ")
        name, *rest = _NAME_ENDS.split(self.text, maxsplit=1)
        return name.strip().rstrip("."), "".join(rest).strip()


class RollTable(Struct, frozen=True):
    """`headings` name the rows' `cells`. `notes` say what was assumed in reading it, or where it comes from."""

    name: str
    formula: str
    rows: tuple[Row, ...]
    headings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    unrolled: tuple[Row, ...] = ()
    """The rows that have a dash for their roll, such as a location that must be aimed at."""
    roll_columns: tuple[str, ...] = ()
    """The headings of the columns of rolls, where there are several to choose from."""

    @property
    def die(self) -> Die:
        return parse_die(self.formula)

    def outcomes(self) -> list[int]:
        """For each row, how many of the die's equally likely outcomes fall in its range."""
        die = self.die
        below = [0, *accumulate(die.weights)]
        return [below[bisect_right(die.faces, r.high)] - below[bisect_left(die.faces, r.low)] for r in self.rows]


class RowChance(Struct, frozen=True, gc=False):
    range: tuple[int, int]
    text: str
    chance: str
    """A fraction in lowest terms, such as `1/12`."""


class TableCheck(Struct, frozen=True):
    """What `table check --json` prints. `gaps` and `overlaps` are rolls."""

    name: str
    die: str
    rows: tuple[RowChance, ...]
    gaps: tuple[int, ...]
    overlaps: tuple[int, ...]
    notes: tuple[str, ...]


class TableRoll(Struct, frozen=True, omit_defaults=True):
    """`results` is empty in a gap, and has every row of an overlap."""

    name: str
    roll: Roll
    results: tuple[str, ...]
    note: str = ""


def check_table(table: RollTable) -> TableCheck:
    """Each row's exact chance, with the rolls that have no row or several.

    >>> found = check_table(RollTable("Falls", "2d6", (Row(2, 6, "Winded"), Row(6, 11, "Sprained"))))
    >>> found.rows[0].chance, found.gaps, found.overlaps
    ('5/12', (12,), (6,))
    """
    die, outcomes = table.die, table.outcomes()
    chances = {count: str(Fraction(count, die.total)) for count in set(outcomes)}
    rows = (RowChance((r.low, r.high), r.text, chances[count]) for r, count in zip(table.rows, outcomes, strict=True))
    gaps, overlaps = coverage(((row.low, row.high) for row in table.rows), die.faces)
    return TableCheck(table.name, die.name, tuple(rows), tuple(gaps), tuple(overlaps), table.notes)


def roll_table(table: RollTable, dice: TableDice | None = None) -> TableRoll:
    """One roll. A real die is given as `TableDice(given={"table": 7})`."""
    dice = dice or TableDice()
    face = dice.roll("table", table.die)
    return TableRoll(table.name, dice.rolls[-1], _results(table, face))


def look_up(table: RollTable, rolled: str) -> TableRoll:
    """What a real roll gives, typed as the dice show it. One that a modifier took past an end has the row at that end.

    >>> table = RollTable("Luck", "d100", (Row(1, 50, "Low"), Row(51, 100, "High")))
    >>> [look_up(table, rolled).results for rolled in ("00", "130", "-4")]
    [('High',), ('High',), ('Low',)]
    """
    die = table.die
    if not re.fullmatch(r"[-−+]?[0-9]{1,7}", rolled := rolled.strip()):
        raise BadInput(f"{quoted(rolled)} is not a whole number.")
    face, _ = parse_range(rolled.removeprefix("+"), die.faces[0], die.faces[-1])
    if rolled == "0" and die.name in ("d10", "d100", "d%") and not _results(table, 0):
        face = die.faces[-1]
    if die.faces[0] <= face <= die.faces[-1]:
        return roll_table(table, TableDice(given={"table": face}))
    nearest = min(max(face, min(row.low for row in table.rows)), max(row.high for row in table.rows))
    end = "last" if nearest < face else "first"
    note = f"{face} is past the end of the table, so it takes the {end} row." if nearest != face else ""
    return TableRoll(table.name, Roll("table", die.name, face, "table"), _results(table, nearest), note)


def _results(table: RollTable, face: int) -> tuple[str, ...]:
    return tuple(row.text for row in table.rows if row.low <= face <= row.high)


def flat_die(sides: int) -> str:
    """The formula for rolls from 1 to `sides`, all equally likely."""
    return FLAT_66 if sides == 66 else f"d{sides}"


def weighted(weights: list[int]) -> tuple[str, list[tuple[int, int]]]:
    """A die and ranges that give rows these weights. A row of no weight gets 0, which that die never rolls."""
    ends = accumulate(weights)
    spans = [(end - weight + 1, end) if weight else (0, 0) for weight, end in zip(weights, ends, strict=True)]
    return flat_die(sum(weights)), spans


def one_line(text: str) -> str:
    return " ".join(composed(text).split())
