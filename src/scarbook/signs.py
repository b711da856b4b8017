"""Signed numbers: one reading of signs and dashes, and what a sign does to a value that is already there."""

import re
from typing import Annotated

from msgspec import Meta

from scarbook.errors import BadInput
from scarbook.names import quoted

MOST = 9999

Movable = Annotated[str, Meta(max_length=20)] | Annotated[int, Meta(ge=-MOST, le=MOST)]
"""A new number, or with a sign, how far to move the old one. Only text can carry a plus."""

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2796\ufe58\ufe63\uff0d"
_PLUSES = "\u2795\ufe62\uff0b"
_SIGNS = str.maketrans(dict.fromkeys(_DASHES, "-") | dict.fromkeys(_PLUSES, "+"))


def plain_signs(text: str) -> str:
    """Text with its sign as a keyboard has it. Phones and word processors put in dashes and spaces of their own.

    >>> plain_signs("– 2"), plain_signs("+3")
    ('-2', '+3')
    """
    return re.sub(r"^([-+])\s+", r"\1", text.strip().translate(_SIGNS))


def whole_number(typed: int | str) -> int | None:
    """The number that was typed, or `None` if it is not one."""
    text = plain_signs(str(typed))
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,9}", text) else None


def is_signed(typed: int | str) -> bool:
    """Whether it starts as a signed number does."""
    return bool(re.match(r"[-+]\.?\d", plain_signs(str(typed))))


def moved(old: int, typed: int | str, *, least: int = 0, most: int = MOST, stops: bool = False) -> int:
    """The value that is meant. A move past a bound is refused, unless it `stops` there as a pool does.

    >>> moved(7, "+2"), moved(7, "2"), moved(7, -9, stops=True)
    (9, 2, 0)
    """
    number = whole_number(typed)
    if number is None:
        raise BadInput(f"{quoted(typed)} must be a whole number from {least} to {most}, or a change such as +1 or -2.")
    new = old + number if is_signed(typed) else number
    if least <= new <= most or (stops and is_signed(typed)):
        return max(least, min(new, most))
    lands = f"would take {old} to {new}, and it " if is_signed(typed) else ""
    raise BadInput(f"{quoted(typed)} {lands}must be a whole number from {least} to {most}.")


def move_in_words(typed: int | str, old: int | str, new: int | str) -> str:
    """What was asked for, and where a move was cut short.

    >>> move_in_words("+2", 7, 9), move_in_words("-9", 7, 0), move_in_words("4", 7, 4)
    ('+2', '−9, which stops at 0', '4')
    """
    number = whole_number(typed)
    if number is None or not is_signed(typed) or isinstance(old, str):
        return str(new)
    return f"{number:+}".replace("-", "−") + ("" if old + number == new else f", which stops at {new}")
