"""A Physical Clash: Position, armor and Health, each a number or the table's own words."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict, replace

from scarbook.errors import BadInput, within
from scarbook.fields import about
from scarbook.names import quoted
from scarbook.reading import Label
from scarbook.rhuna.hero import Hero
from scarbook.signs import is_signed, whole_number


class Clash(Struct, frozen=True, omit_defaults=True):
    """What a Physical Clash changes. `+1` or `-2` moves a number, and anything else replaces the value."""

    position: Annotated[Label | None, about("Position", "Their new Position, or a change such as +1 or -2.")] = None
    armor: Annotated[Label | None, about("Armor", "Their new armor, or a change such as +1 or -2.")] = None
    health: Annotated[Label | None, about("Health", "Their new Health, or a change such as +1 or -2.")] = None


def after_clash(hero: Hero, clash: Clash) -> Hero:
    """The Hero with these changes made."""
    for key, typed in asdict(clash).items():
        if typed is not None:
            with within(key):
                hero = replace(hero, **{key: _new_value(key, getattr(hero, key), typed)}, clashed=True)
    return hero


def _new_value(key: str, old: int | str, typed: str) -> int | str:
    """`=-2` sets a number below zero, which its sign alone would move."""
    number = whole_number(typed.removeprefix("="))
    if not is_signed(typed):
        return typed if number is None else number
    if number is None:
        raise BadInput(f"{quoted(typed)} starts with a sign, but is not a change such as +1 or -2.")
    if not isinstance(old, int):
        raise BadInput(f"The Hero's {key} is {old!r}, which is not a number to move by {typed}.")
    return old + number
