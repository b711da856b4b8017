"""Printing. Whatever people typed stays text: it can neither move the cursor nor be read as markup."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import msgspec
import typer

if TYPE_CHECKING:
    from rich.console import Console

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def printable(text: str) -> str:
    """The text with each control character, but for a new line, made visible."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def can_ask() -> bool:
    """Whether someone is there to answer a question."""
    return sys.stdin is not None and sys.stdin.isatty()


def hanging(text: str, indent: int) -> str:
    """Printable text for a column that starts at `indent`. On a terminal, long lines break between words."""
    lines = printable(text).split("\n")
    if sys.stdout.isatty():
        from shutil import get_terminal_size
        from textwrap import wrap

        width = max(20, get_terminal_size().columns - indent)
        lines = [part for line in lines for part in wrap(line, width) or [""]]
    return f"\n{' ' * indent}".join(lines)


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "\n\n".join(["Examples:" if commands[1:] else "Example:", *(f"scarbook {words}" for words in commands)])


def print_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value)).decode()
    # JSON leaves these control characters as they are, and a terminal would obey them.
    sys.stdout.write(_escaped(text, r"[\x7f-\x9f]") + "\n")


def print_notes(notes: Iterable[str], file: TextIO | None = None) -> None:
    for note in notes:
        print(printable(f"Note: {note}"), file=file)


def deliver(content: str | bytes, out: Path | None, force: bool) -> None:
    """Write a file's contents to `out`, or else print them."""
    from scarbook.formats.saving import save

    if out:
        save({out: content}, force=force)
        print(printable(f"Wrote {out}."))
    elif sys.stdout.isatty():
        print(printable((content if isinstance(content, str) else content.decode()).replace("\r\n", "\n")))
    else:
        # What is piped often ends on a terminal too. In JSON this spelling is the same character.
        text = content if isinstance(content, str) else content.decode()
        typer.echo(_escaped(text, r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)").encode(), nl=False)


def _escaped(text: str, controls: str) -> str:
    return re.sub(controls, lambda match: f"\\u{ord(match[0]):04x}", text)


def console() -> "Console":
    """A Rich console that takes every string as it is. Style with `rich.text.Text`."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)
