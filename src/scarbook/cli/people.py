"""Commands that add and show characters."""

from typing import Annotated

import msgspec
import typer

from scarbook.campaign import Campaign, sheet
from scarbook.campaign.actions import Add
from scarbook.campaign.views.departed import PAGE, ArchiveSearch, archive_page, archived_on, archived_with
from scarbook.campaign.views.sheets import overview
from scarbook.characters import Sheet
from scarbook.cli import options, sheets
from scarbook.cli.declared import Given, declared
from scarbook.cli.output import AsJson, examples, print_json
from scarbook.cli.session import act_or_start, opened, rules_in_force
from scarbook.errors import BadInput
from scarbook.fields import Command
from scarbook.reading import load

app = typer.Typer()

_ADD = Command(
    "add",
    "name",
    {"attacks": "--attack", "traits": "--trait", "npc": "--npc/--party"},
    examples=("Mira --vigor 16 --armor helm,hauberk --attack sword", "Bandit --count 6 --foe bandit"),
    help="Add a character, or several of a kind.",
)


@declared(app, Sheet, _ADD)
def add(ctx: typer.Context, given: Given) -> None:
    action = Add(load(given, Sheet))
    act_or_start(ctx, lambda campaign: campaign.do(action))


@app.command(epilog=examples("show", "show Mira --json", "show --archived --find ogre"))
def show(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="Whose sheet, if only one.", autocompletion=options.characters)
    ] = None,
    archived: Annotated[bool, typer.Option("--archived", help="List the archived instead.")] = False,
    find: Annotated[str, typer.Option(help="List the archived with these words, such as a name or an encounter.")] = "",
    page: Annotated[int | None, typer.Option(help=f"Which {PAGE} of the archived, the latest first.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show one character's sheet, or everyone on one screen."""
    campaign = opened(ctx)
    state = campaign.state()
    if name is not None and (find or page is not None):
        raise BadInput("A sheet is shown whole: leave out the name to look through the archive.")
    if name is not None:
        view = sheet(state.rules, campaign.character(name))
        if as_json:
            print_json(view)
        else:
            sheets.print_sheet(view, state.scene.games)
        return
    if archived or find or page is not None:
        _show_archive(campaign, find, page, as_json)
    elif as_json:
        print_json(overview(state))
    else:
        sheets.print_roster(overview(state))
        sheets.print_waiting(campaign.drafts(), state)


def _show_archive(campaign: Campaign, find: str, page: int | None, as_json: bool) -> None:
    """A script gets them all unless it asks for a page."""
    search = load({"find": find, "page": 1 if page is None else page}, ArchiveSearch)
    if as_json:
        found = archived_with(campaign, find) if page is None else archived_on(campaign, search)
        print_json(overview(campaign.state(), found))
    else:
        sheets.print_archive(archive_page(campaign, search), searched=bool(find))


@app.command()
def presets(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the ready-made armor, kits, attacks, foes and traits."""
    rules = rules_in_force(ctx)
    if as_json:
        print_json(
            msgspec.to_builtins({key: getattr(rules, key) for key in ("armor", "kits", "attacks", "foes", "traits")})
        )
    else:
        sheets.print_presets(rules)
