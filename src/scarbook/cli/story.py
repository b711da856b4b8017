"""Commands for the log: reading it, writing in it, and taking things back."""

from typing import Annotated

import typer

from scarbook.campaign import Campaign
from scarbook.campaign.rehearsal import plain
from scarbook.campaign.views.history import history
from scarbook.campaign.views.wording import flares_line, how_left
from scarbook.cli import options
from scarbook.cli.options import Who
from scarbook.cli.output import AsJson, examples, hanging, print_json, printable
from scarbook.cli.session import opened
from scarbook.cli.working import print_entry, styled
from scarbook.names import listed

app = typer.Typer()


@app.command()
def undo(ctx: typer.Context) -> None:
    """Take back the last action, whole. Repeat it to go further back."""
    print_entry(opened(ctx).undo())


@app.command()
def redo(ctx: typer.Context) -> None:
    """Restore the action that was last undone, with the same dice."""
    print_entry(opened(ctx).redo())


@app.command(epilog=examples("log", "log Mira --last 5 --working", "log --search ferryman", "log --day 12"))
def log(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="Only what they did or what befell them.", autocompletion=options.characters)
    ] = None,
    last: Annotated[int, typer.Option("--last", "-n", min=0, max=10**9, help="How many entries; 0 for all.")] = 20,
    search: Annotated[
        str | None, typer.Option("--search", "-s", metavar="WORDS", help="Only entries that hold all these words.")
    ] = None,
    day: Annotated[int | None, typer.Option("--day", min=1, help="Start at this day.")] = None,
    before: Annotated[int | None, typer.Option("--before", min=1, help="Older: end before this entry.")] = None,
    after: Annotated[int | None, typer.Option("--after", min=0, help="Newer: start after this entry.")] = None,
    working: Annotated[bool, typer.Option("--working", help="Show every step.")] = False,
    as_json: AsJson = False,
) -> None:
    """Tell the story so far."""
    campaign = opened(ctx)
    entries = campaign.log(last or None, before=before, after=after, day=day, name=name, search=search)
    if as_json:
        print_json([{"standing": entry.standing, **plain(entry)} for entry in entries])
        return
    if not entries:
        print("No entry was found.")
    if name:
        _name_namesakes(campaign, name)
    moment, has_rounds = None, "heroes bane" in campaign.state().scene.games
    for entry in entries:
        if moment != (moment := (entry.day, entry.round)):
            typer.echo(styled(f"Day {entry.day}, round {entry.round}" if has_rounds else f"Day {entry.day}", dim=True))
        title = f"{entry.id}. {entry.title}"
        if entry.standing == "live":
            print_entry(entry, title, brief=not working)
        else:
            typer.echo(styled(printable(title + ("" if entry.standing == "reversal" else " (undone)")), dim=True))
            if entry.note:
                typer.echo(styled(f"  {hanging(entry.note, 2)}", dim=True))


def _name_namesakes(campaign: Campaign, name: str) -> None:
    """A name means one character, and a reader would not guess that others have had it."""
    meant = campaign.character(name)
    others = [f"{one.id} ({how_left(one.left)})" for one in campaign.archived(name)[::-1] if one.id != meant.id]
    if others:
        print(printable(f"This is the latest {meant.name}. For an earlier one, give the id: {listed(others)}."))


@app.command("history")
def show_history(ctx: typer.Context, name: Who, as_json: AsJson = False) -> None:
    """Show every lasting wound and Injury, the blow behind it, and its Flares since."""
    marks = history(opened(ctx), name)
    if as_json:
        print_json(marks)
        return
    if not marks:
        print("No lasting wound or Injury.")
    for mark in marks:
        typer.echo(styled(printable(f"{mark.name} ({mark.kind}, {mark.state})"), bold=True))
        lines = (
            mark.text,
            mark.cause and (f"The scar of {mark.cause}" if mark.kind == "injury" else mark.cause),
            mark.blow and f"Day {mark.day}, entry {mark.entry}: {mark.blow}",
            flares_line(mark.flares) if mark.flares else "",
        )
        for line in filter(None, lines):
            print(f"  {hanging(line, 2)}")
