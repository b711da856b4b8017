"""Printing. Whatever people typed stays text: it can neither move the cursor nor be read as markup."""

import re
import sys
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

if TYPE_CHECKING:
    from rich.console import Console

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def printable(text: str) -> str:
    """The text with each control character, but for a new line, made visible."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def print_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value)).decode()
    # JSON leaves these control characters as they are, and a terminal would obey them.
    sys.stdout.write(re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n")


def console() -> "Console":
    """A Rich console that takes every string as it is. Style with `rich.text.Text`."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)
