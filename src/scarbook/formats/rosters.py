"""Reading a roster of characters."""

from pathlib import Path

from msgspec import Struct

from scarbook.characters import Sheet
from scarbook.reading import load, located, read_toml


class _Roster(Struct):
    character: tuple[Sheet, ...]


def read_roster(path: str | Path) -> tuple[Sheet, ...]:
    """The sheets in a roster file."""
    data = read_toml(path)
    with located(str(path)):
        return load(data, _Roster).character
