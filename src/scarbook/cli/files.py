"""Commands for the campaign file."""

from pathlib import Path
from typing import Annotated

import typer

from scarbook.campaign import Campaign
from scarbook.campaign.safety.automatic import note_problem
from scarbook.campaign.state import BOTH_GAMES, Game
from scarbook.cli.options import split
from scarbook.cli.output import AsJson, examples, print_json, printable
from scarbook.cli.session import campaign_path, opened
from scarbook.reading import tidy
from scarbook.rulesets import read_rules

app = typer.Typer()

Title = Annotated[str | None, typer.Option(help="What the group calls it.")]
Games = Annotated[list[str] | None, typer.Option("--game", help="heroes-bane or rhuna. Repeat it for both.")]


@app.command(epilog=examples("new saltmarsh.scarbook --rules house.toml"))
def new(
    ctx: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Where to keep it.")] = None,
    title: Title = None,
    games: Games = None,
    rules: Annotated[Path | None, typer.Option(help="A house rules file.")] = None,
) -> None:
    """Start a campaign that plays both games. It never overwrites a file."""
    played = tidy(split(games), tuple[Game, ...], "games") if games else BOTH_GAMES
    path = file or campaign_path(ctx)
    Campaign.create(path, title=title, games=played, rules=read_rules(rules) if rules else None).close()
    print(printable(f"Started {path}."))
    if path.resolve() != campaign_path(ctx).resolve():
        print("Name it with -c FILE before each command, or once in the variable SCARBOOK_CAMPAIGN.")


@app.command()
def check(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Read the whole file, and replay its log as a restore would, to see that it leads to the sheets."""
    entries = opened(ctx).check()
    note_problem(campaign_path(ctx), "")
    if as_json:
        print_json({"file": str(campaign_path(ctx)), "entries": entries})
    else:
        print(printable(f"{campaign_path(ctx)} is sound: its log of {entries:,} adds up to its sheets."))
