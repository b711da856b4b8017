"""Finding the columns of an injury table, under the headings that people give them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from msgspec import Struct
from msgspec.structs import replace

from scarbook.errors import BadInput, located
from scarbook.formats.grids import Grid, GridRow
from scarbook.formats.tables.effect_headings import EFFECT_HEADINGS, bare_heading
from scarbook.formats.tables.rolls import formula_in, is_roll, is_roll_heading
from scarbook.names import listed, pick, quoted
from scarbook.rulesets.injury_tables import COLUMNS

HEADINGS = ("type", "location", *COLUMNS, "origin")
"""The columns of a file, in the order in which they are written."""
UNUSED = "nothing"
"""What a heading can be said to mean, so that its column is left out."""

_MEANINGS = {
    **{heading: heading for heading in HEADINGS},
    **EFFECT_HEADINGS,
    **dict.fromkeys(("damage type", "types"), "type"),
    **dict.fromkeys(("part", "body part", "hit location", "locations"), "location"),
    **dict.fromkeys(("final severity", "sev"), "severity"),
    **dict.fromkeys(("name", "wound", "injury name", "title"), "injury"),
}
_VAGUE = {
    "result": ("injury", "description"),
    "text": ("description",),
    "details": ("description",),
    "effect": ("description",),
    "effects": ("description",),
}
"""Each of these is the first of its columns that no other heading has claimed."""
_LOOKED_AT = 30
_LONGEST_NAME = 200


class Columns(Struct, frozen=True):
    """`at` has the place of each column that is used, and `headings` are as they were typed."""

    at: dict[str, int]
    headings: list[str]
    titles: list[str]
    body: list[GridRow]
    notes: list[str]
    heals_unit: str = ""
    """What a number alone counts, under a heading such as `Heals (weeks)`."""

    def heading(self, column: str) -> str:
        typed = self.headings[self.at[column]] if column in self.at else ""
        return typed[:40] or column.capitalize()


def find_columns(grid: Grid, renames: Mapping[str, str]) -> Columns | None:
    """`None` if the grid is no injury table at all."""
    for number, (row, cells) in enumerate(grid.lines[:_LOOKED_AT]):
        meant = [_meaning(cell, renames) for cell in cells]
        if sum(map(bool, cells)) > 1 and ("severity" in meant or len(set(meant) & set(HEADINGS)) > 1):
            titles = [above[-1] for _, above in grid.lines[:number]]
            with located(grid.place(row)):
                return _under_headings(Columns({}, cells, titles, grid.lines[number + 1 :], []), meant)
    if all(len(cells) == 2 and is_roll(cells[0]) for _, cells in grid.lines):
        note = "It has no headings, so it was read as severities and descriptions."
        return Columns({"severity": 0, "description": 1}, ["", ""], [], grid.lines, [note])
    return None


def _meaning(heading: str, renames: Mapping[str, str]) -> str | None:
    if len(heading) > _LONGEST_NAME:
        return None
    bare = bare_heading(heading)
    if bare in renames:
        return pick(renames[bare], (*HEADINGS, UNUSED), "column")
    is_die = is_roll_heading(heading) or (formula_in(heading) and (not bare or {"roll", "result"} & {*bare.split()}))
    return _MEANINGS.get(bare) or ("severity" if is_die or is_roll_heading(bare) else None)


def _under_headings(columns: Columns, meant: list[str | None]) -> Columns:
    headings, at = columns.headings, columns.at
    if meant.count("severity") == 2:
        # Beside a column of rolls, the one headed Severity names the band, which follows from the roll.
        meant = [None if bare_heading(cell) == "severity" else one for cell, one in zip(headings, meant, strict=True)]
    for place, column in enumerate(meant):
        if column and column != UNUSED and at.setdefault(column, place) != place:
            both = listed([quoted(headings[at[column]]), quoted(headings[place])], "and")
            raise BadInput(f"{both} are both the {column.capitalize()} column: keep one.", remedy="renames")
    if "severity" not in at:
        raise BadInput("No column is headed Severity, or with the name of a die.", remedy="renames")
    for place, heading in enumerate(headings):
        if heading and not meant[place]:
            _place_stranger(columns, place)
    if not at.keys() & set(COLUMNS[1:]):
        wanted = listed([column.capitalize() for column in COLUMNS[1:]])
        raise BadInput(f"No column says what a row does: head one {wanted}.", remedy="renames")
    unit = re.search(r"(?:hour|week|month|year)s?", headings[at["heals"]].lower()) if "heals" in at else None
    return replace(columns, heals_unit=unit[0]) if unit else columns


def _place_stranger(columns: Columns, place: int) -> None:
    """Use a column whose heading is vague, refuse one that is misspelled, and say so of any other."""
    heading = columns.headings[place]
    bare = bare_heading(heading)
    missing = [known for known, column in _MEANINGS.items() if column not in columns.at]
    if bare not in _VAGUE and (close := get_close_matches(bare, missing, 1, 0.8)):
        meant = _MEANINGS[close[0]].capitalize()
        raise BadInput(f"There is no column {quoted(heading)}: did you mean {meant}?", remedy="renames")
    if len(columns.headings) == 2 and " " in bare and not EFFECT_HEADINGS.keys().isdisjoint(bare.split()):
        # Text that is copied from a PDF often has a single space between its cells.
        problem = f"The columns {quoted(heading)} run together: put a bar, a tab or two spaces between the cells."
        raise BadInput(problem)
    free = [column for column in _VAGUE.get(bare, ()) if column not in columns.at]
    if len(columns.headings) == 2:
        free = ["description"]
    if free:
        columns.at[free[0]] = place
        columns.notes.append(f"The column {quoted(heading)} was read as {free[0].capitalize()}.")
    else:
        columns.notes.append(f"The column {quoted(heading)} is none of an injury table's, and is not used.")
