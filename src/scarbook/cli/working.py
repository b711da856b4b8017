"""An entry on the terminal: a line a step, each with its origin, then what changed."""

import os

import typer

from scarbook.campaign import Entry
from scarbook.campaign.views.accounts import under_title
from scarbook.cli.output import hanging
from scarbook.steps import Step

_MARK_COLORS = {"stated": "green", "book": "blue", "reading": "cyan", "house": "yellow", "override": "magenta"}
_MARGIN = 12


def styled(text: str, color: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """Styled text. Rich is not used for the working, because loading it would take longer than the blow."""
    if os.environ.get("NO_COLOR"):
        return text
    return typer.style(text, fg=color, bold=bold or None, dim=dim or None)


def print_entry(entry: Entry, title: str | None = None, *, brief: bool = False) -> None:
    """With `brief`, only the story and the changes."""
    lines = [styled(hanging(title or entry.title, 0), bold=True)]
    lines += map(_line, under_title(entry.steps, entry.title, working=not brief))
    if dice := _dice(entry):
        lines.append(styled(f"  {'dice':<10}{hanging(dice, _MARGIN)}", dim=True))
    typer.echo("\n".join(lines))


def _line(step: Step) -> str:
    text = hanging(f"To offer: {step.text}" if step.kind == "prompt" else step.text, _MARGIN)
    mark = "override" if step.kind == "override" else step.origin or ""
    margin = styled(f"  {mark:<10}", _MARK_COLORS[mark]) if mark else " " * _MARGIN
    return margin + (styled(text, bold=True) if step.kind == "headline" else text)


def _dice(entry: Entry) -> str:
    """Which dice the table rolled and which the machine did. A drawn hand speaks for itself."""
    if entry.action["action"] == "perform":
        return ""
    rolled = {
        words: ", ".join(f"{roll.name} {roll.face}" for roll in entry.rolls if roll.by == by)
        for by, words in (("table", "typed"), ("machine", "rolled"))
    }
    return "; ".join(f"{words}: {dice}" for words, dice in rolled.items() if dice)
