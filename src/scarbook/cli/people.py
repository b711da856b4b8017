"""Commands that add and show characters."""

from typing import Annotated

import msgspec
import typer

from scarbook.campaign import sheet
from scarbook.campaign.actions import Add
from scarbook.campaign.views import overview
from scarbook.characters import Sheet
from scarbook.cli import options, sheets
from scarbook.cli.declared import Given, declared
from scarbook.cli.output import AsJson, examples, print_json
from scarbook.cli.session import act_or_start, opened, rules_in_force
from scarbook.fields import Command
from scarbook.reading import load

app = typer.Typer()

_ADD = Command(
    "add",
    "name",
    {"attacks": "--attack"},
    examples=("Mira --vigor 16 --armor helm,hauberk --attack sword", "Bandit --count 6 --foe bandit"),
    help="Add a character, or several of a kind.",
)


@declared(app, Sheet, _ADD)
def add(ctx: typer.Context, given: Given) -> None:
    action = Add(load(given, Sheet))
    act_or_start(ctx, lambda campaign: campaign.do(action))


@app.command(epilog=examples("show", "show Mira --json"))
def show(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="Whose sheet, if only one.", autocompletion=options.characters)
    ] = None,
    archived: Annotated[bool, typer.Option("--archived", help="List the archived instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show one character's sheet, or everyone on one screen."""
    campaign = opened(ctx)
    state = campaign.state()
    if name is not None:
        view = sheet(state.rules, campaign.character(name))
        if as_json:
            print_json(view)
        else:
            sheets.print_sheet(view, state.scene.games)
        return
    everyone = overview(state, campaign.archived() if archived else None)
    if as_json:
        print_json(everyone)
    elif archived and not everyone.characters:
        print("No one is archived.")
    else:
        sheets.print_roster(everyone)
        sheets.print_waiting(campaign.drafts(), state)


@app.command()
def presets(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the ready-made armor, kits, attacks and foes."""
    rules = rules_in_force(ctx)
    if as_json:
        print_json(msgspec.to_builtins({key: getattr(rules, key) for key in ("armor", "kits", "attacks", "foes")}))
    else:
        sheets.print_presets(rules)
