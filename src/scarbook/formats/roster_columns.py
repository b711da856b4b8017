"""Which column of a spreadsheet holds which key of a sheet."""

from collections.abc import Mapping
from difflib import SequenceMatcher

from scarbook.characters import Sheet
from scarbook.errors import BadInput, within
from scarbook.formats.grids import GridRow
from scarbook.names import fold, pick, quoted

Columns = Mapping[str, str | None]
"""The key for each heading, folded. One that is to be left out has `None`."""

_OURS = {fold(key): key for key in Sheet.__struct_fields__} | {
    "armour": "armor",
    "attack": "attacks",
    "defence": "defense",
    "note": "notes",
    "trait": "traits",
    "vigour": "vigor",
}


def columns_with(renames: Mapping[str, str]) -> Columns:
    """Our headings, and what someone has said that theirs mean. A key that is given a column has no other."""
    with within("renames"):
        theirs = {
            fold(heading): None if fold(key) in ("", "none") else _OURS[pick(key, _OURS, "column of a roster")]
            for heading, key in renames.items()
        }
    return {word: None if key in theirs.values() else key for word, key in _OURS.items()} | theirs


def header_at(lines: list[GridRow], columns: Columns) -> int | None:
    """Of the rows that have `name`, the one that has the most columns of ours. Above it is a title."""
    rows = ([columns.get(fold(cell)) for cell in cells] for _, cells in lines[:50])
    known = {at: sum(map(bool, keys)) for at, keys in enumerate(rows) if "name" in keys}
    return max(known, key=known.__getitem__, default=None)


def keys_of(header: list[str], columns: Columns) -> tuple[dict[int, str | None], list[BadInput]]:
    """The key of each column that has a heading, or `None` for one of the group's own; and the header's mistakes."""
    keys: dict[int, str | None] = {}
    mistakes = []
    present = {columns.get(fold(heading)) for heading in header}
    absent = {word: key for word, key in columns.items() if key and key not in present}
    for column, heading in enumerate(header):
        word, number = fold(heading), str(column + 1)
        key = columns.get(word)
        if key and key in keys.values():
            mistakes.append(BadInput(f"{key} is given twice.", field=number))
            key = None
        # A misspelled heading must not pass for the group's own, or its numbers would be lost.
        elif word not in columns and (meant := next((absent[one] for one in absent if _is_slip(word, one)), None)):
            advice = f"did you mean {meant}? To have it left out, put # before its heading."
            problem = f"There is no column {quoted(heading)}: {advice}"
            mistakes.append(BadInput(problem, field=number, candidates=[meant]))
        if heading:
            keys[column] = key
    return keys, mistakes


def _is_slip(typed: str, word: str) -> bool:
    """Whether it is a slip of the fingers, as `vigr` is, and not another short word, as `size` is beside `side`."""
    if typed[:1] != word[0] or len(typed) > len(word) + 1:
        return False
    return sorted(typed) == sorted(word) or SequenceMatcher(None, typed, word).ratio() >= 0.8
