"""A roll table, whichever tool it came from: its exact chances, its faults, and a roll on it."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate

from msgspec import Struct

from scarbook.dice import Die, Roll, TableDice, coverage, parse_die
from scarbook.formats.grids import composed

FLAT_66 = "d66+0"
"""A die with 66 sides, since `d66` means two d6 read as tens and units."""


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


class RollTable(Struct, frozen=True):
    """`headings` name the rows' `cells`. `notes` say what was assumed in reading it, or where it comes from."""

    name: str
    formula: str
    rows: tuple[Row, ...]
    headings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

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


class TableRoll(Struct, frozen=True):
    """`results` is empty in a gap, and has every row of an overlap."""

    name: str
    roll: Roll
    results: tuple[str, ...]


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
    return TableRoll(table.name, dice.rolls[-1], tuple(r.text for r in table.rows if r.low <= face <= r.high))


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
