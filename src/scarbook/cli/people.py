"""Commands that add, edit and show characters."""

from typing import Annotated

import msgspec
import typer

from scarbook.campaign import sheet
from scarbook.campaign.actions import Add, parse_action
from scarbook.campaign.views import overview
from scarbook.characters import Sheet
from scarbook.cli import options, sheets
from scarbook.cli.options import Who, split
from scarbook.cli.output import AsJson, examples, print_json
from scarbook.cli.session import act_or_start, opened, rules_in_force, stated
from scarbook.cli.working import print_entry
from scarbook.reading import load

app = typer.Typer()

Side = Annotated[str | None, typer.Option(help="Such as heroes or raiders.")]
Player = Annotated[str | None, typer.Option(help="Who plays them.")]
Body = Annotated[str | None, typer.Option(help="humanoid, winged humanoid, quadruped, serpent or wyvern.")]
Bag = Annotated[str | None, typer.Option(help='The Performance Bag, such as "3x1C,2C,3x1I,2I".')]
Draw = Annotated[int | None, typer.Option(help="How many tokens they draw.")]
Notes = Annotated[str | None, typer.Option(help="For the GM alone.")]
ForFights = Annotated[int | None, typer.Option(help="Used in simulated fights.")]


@app.command(
    epilog=examples("add Mira --vigor 16 --armor helm,hauberk --attack sword", "add Bandit --count 6 --foe bandit")
)
def add(
    ctx: typer.Context,
    name: str,
    count: Annotated[int | None, typer.Option(help="Add this many, numbered.")] = None,
    foe: Annotated[str | None, typer.Option(help="Start from a foe preset.")] = None,
    side: Side = None,
    player: Player = None,
    hidden: Annotated[bool, typer.Option("--hidden", help="Keep them off the players' pages.")] = False,
    vigor: int | None = None,
    morale: int | None = None,
    body: Body = None,
    armor: Annotated[
        list[str] | None, typer.Option(help="Presets or kits, outermost first.", autocompletion=options.armor_presets)
    ] = None,
    attack: Annotated[
        list[str] | None, typer.Option(help="Attack presets to save.", autocompletion=options.attack_presets)
    ] = None,
    bag: Bag = None,
    draw: Draw = None,
    injury: Annotated[str | None, typer.Option(help="A Rhuna Injury.", autocompletion=options.injuries)] = None,
    injury_type: Annotated[str | None, typer.Option(help="control or impulse, for an Injury of your own.")] = None,
    attack_bonus: ForFights = None,
    defense: ForFights = None,
    notes: Notes = None,
) -> None:
    """Add a character, or several of a kind."""
    values = {key: value for key, value in ctx.params.items() if key != "attack"}
    described = stated(values | {"armor": split(armor), "attacks": split(attack)})
    action = Add(load(described, Sheet))
    act_or_start(ctx, lambda campaign: campaign.do(action))


@app.command("set", epilog=examples("set Mira --vigor 9", "set 'Bandit 3' --status fled"))
def set_values(
    ctx: typer.Context,
    name: Who,
    vigor: int | None = None,
    max_vigor: int | None = None,
    morale: int | None = None,
    max_morale: int | None = None,
    status: Annotated[str | None, typer.Option(help="in-the-fight, fled, dead or archived.")] = None,
    hidden: Annotated[bool | None, typer.Option("--hidden/--visible", help="For the players' pages.")] = None,
    rename: str | None = None,
    side: Side = None,
    player: Player = None,
    body: Body = None,
    bag: Bag = None,
    draw: Draw = None,
    fatigue: int | None = None,
    strain: int | None = None,
    wounds: Annotated[int | None, typer.Option(help="Wounds on the hardship track.")] = None,
    position: Annotated[str | None, typer.Option(help="For a Clash.")] = None,
    armor: Annotated[str | None, typer.Option(help="For a Clash. To wear a piece, use `armor add`.")] = None,
    health: Annotated[str | None, typer.Option(help="For a Clash.")] = None,
    attack_bonus: ForFights = None,
    defense: ForFights = None,
    notes: Notes = None,
) -> None:
    """Set any value on a character directly."""
    values = stated(ctx.params) | ({"player": None} if player == "" else {})
    print_entry(opened(ctx).do(parse_action({"action": "edit", **values})))


@app.command(epilog=examples("show", "show Mira --json"))
def show(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(autocompletion=options.characters)] = None,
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
