"""Commands for blows, rounds and encounters."""

import re
from typing import Annotated

import typer
from msgspec.structs import replace

from scarbook.campaign import BLOW, Campaign, Entry, draw_purpose
from scarbook.campaign.actions import Hit, parse_action
from scarbook.cli import options
from scarbook.cli.options import pairs, rider_of, split
from scarbook.cli.output import AsJson, can_ask, examples, print_json, printable
from scarbook.cli.session import act, opened, stated
from scarbook.cli.working import print_entry
from scarbook.dice import TableDice, Unanswered
from scarbook.errors import BadInput, Stale

app = typer.Typer()
encounter = typer.Typer(help="Start and end an encounter, and set its turn order.", no_args_is_help=True)
app.add_typer(encounter, name="encounter")

_DICE, _OVERRIDES = "Real dice", "The GM's overrides"
Overriding = Annotated[int | None, typer.Option(help="Set it to this.", rich_help_panel=_OVERRIDES)]
Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", autocompletion=options.characters)]


@app.command(
    epilog=examples(
        "hit Guard --type slashing --at left-arm --d12 8",
        "hit Mira --by Wyvern --attack sting --preview",
        "hit 'Bandit 1' 'Bandit 2' --type fire --modifier 2",
    )
)
def hit(
    ctx: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME", help="Who is hit.", autocompletion=options.characters)],
    damage: Annotated[
        str | None, typer.Option("--type", "-t", help="The damage type.", autocompletion=options.damage_types)
    ] = None,
    at: Annotated[
        str | None, typer.Option(help="A location, random or reckless.", autocompletion=options.locations)
    ] = None,
    modifier: Annotated[int | None, typer.Option(help="Added to the d12.")] = None,
    natural_20: Annotated[
        str | None, typer.Option(help="severity for +1, an adjacent location, or ask to choose after the d12.")
    ] = None,
    by: Annotated[str | None, typer.Option(help="The attacker.", autocompletion=options.characters)] = None,
    attack: Annotated[
        str | None, typer.Option(help="A saved attack or a preset.", autocompletion=options.attack_presets)
    ] = None,
    rider: Annotated[str | None, typer.Option(help="A second damage type, if the first wounds.")] = None,
    rider_modifier: options.RiderModifier = 0,
    preview: Annotated[bool, typer.Option("--preview", help="Only show it. `apply` then uses the same dice.")] = False,
    as_json: AsJson = False,
    d12: Annotated[int | None, typer.Option(help="The severity die.", rich_help_panel=_DICE)] = None,
    die: Annotated[
        list[str] | None, typer.Option(help="Any other, such as location=7 or bleeding=5.", rich_help_panel=_DICE)
    ] = None,
    ask: Annotated[bool, typer.Option("--ask", help="Ask for each die in turn.", rich_help_panel=_DICE)] = False,
    severity: Overriding = None,
    protection: Overriding = None,
    vigor: Overriding = None,
    morale: Overriding = None,
    wear: Overriding = None,
    penalty: Overriding = None,
    skip: Annotated[
        list[str] | None, typer.Option(help="Leave out a condition or effect.", rich_help_panel=_OVERRIDES)
    ] = None,
    add: Annotated[list[str] | None, typer.Option(help="Add a condition.", rich_help_panel=_OVERRIDES)] = None,
) -> None:
    """Resolve a blow that got past Defense, rolling whatever you do not give."""
    numbers = {key: ctx.params[key] for key in ("severity", "protection", "vigor", "morale", "wear", "penalty")}
    override = stated(numbers | {"skip": split(skip), "add": split(add)})
    dice = {name: _face(face) for name, face in pairs(die, "location=7").items()}
    values = {key: ctx.params[key] for key in ("at", "modifier", "natural_20", "by", "attack", "d12")}
    values |= {"type": damage, "rider": rider_of(rider, rider_modifier), "override": override or None}
    action = parse_action({"action": "hit", "target": names, "dice": dice, **stated(values)})
    assert isinstance(action, Hit)
    _print(_resolved(opened(ctx), action, preview, ask), as_json, preview=preview)


def _resolved(campaign: Campaign, action: Hit, preview: bool, ask: bool) -> Entry:
    """The blow, once the table has answered all that it asks."""
    previewed = None if preview else campaign.just_previewed(action)
    kept = previewed.kept if previewed else ()
    while True:
        try:
            if preview:
                return campaign.preview(action, ask=ask, kept=kept).entry
            entry = campaign.do(action, ask=ask, kept=kept)
        except Unanswered as question:
            if not can_ask():
                raise BadInput(f"{question} There is no terminal to ask at, so give it as an option.") from None
            kept += tuple(roll for roll in question.rolls if roll.by == "machine")
            action = replace(action, dice={**action.dice, question.name: _answer(question)})
        else:
            if previewed:
                campaign.discard()
            return entry


def _answer(question: Unanswered) -> int | str:
    """Ask until the answer can be used, so that a slip of the finger costs no dice."""
    if question.rolls:
        print(printable("So far: " + ", ".join(f"{roll.name} {roll.face}" for roll in question.rolls)))
    while True:
        typed = typer.prompt(printable(str(question)).removesuffix("."))
        dice = TableDice(given={question.name: _face(typed)})
        try:
            if question.die:
                return dice.roll(question.name, question.die)
            return dice.choose(question.name, question.options)
        except BadInput as error:
            print(printable(str(error)))


def _face(typed: str) -> int | str:
    return int(typed) if re.fullmatch(r"-?[0-9]{1,6}", typed) else typed


def _print(entry: Entry, as_json: bool, *, preview: bool = False) -> None:
    if as_json:
        print_json(entry)
    elif preview:
        print_entry(entry, f"Preview: {entry.title}")
        print("Nothing has changed yet. `scarbook apply` makes it so, with these dice.")
    else:
        print_entry(entry)


@app.command()
def apply(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Apply the previewed blow, with the same dice."""
    campaign = opened(ctx)
    try:
        _print(campaign.apply(), as_json)
    except Stale:
        if (draft := campaign.draft()) and not as_json:
            _print(draft.entry, as_json, preview=True)
        raise


@app.command()
def discard(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="A Hero whose draw waits.", autocompletion=options.characters)
    ] = None,
) -> None:
    """Throw away the previewed blow, or a Hero's waiting draw, dice and all."""
    campaign = opened(ctx)
    purpose = draw_purpose(campaign.character(name).id) if name else BLOW
    print("Discarded." if campaign.draft(purpose) else "Nothing was waiting.")
    campaign.discard(purpose)


@app.command("round")
def end_round(ctx: typer.Context) -> None:
    """End the round: bleeding, burning, chill and poison take their toll, and timers run down."""
    act(ctx, "end-round")


@app.command()
def turn(ctx: typer.Context) -> None:
    """Pass to the next in the turn order. After the last, the round ends."""
    act(ctx, "next-turn")


@encounter.command(epilog=examples("encounter start 'The ford' --order Mira,Bandit,Tam"))
def start(
    ctx: typer.Context,
    name: str = typer.Argument("Encounter"),
    members: Annotated[list[str] | None, typer.Option("--with", help="Who takes part, if not everyone.")] = None,
    order: Annotated[list[str] | None, typer.Option(help="The turn order. Bandit stands for Bandit 1, 2...")] = None,
) -> None:
    """Start an encounter at round 1."""
    act(ctx, "start-encounter", name=name, members=split(members), order=split(order))


@encounter.command("order")
def set_order(ctx: typer.Context, names: Names = None) -> None:
    """Set the turn order, or remove it by naming no one."""
    act(ctx, "set-order", order=split(names))


@encounter.command()
def end(
    ctx: typer.Context, keep: Annotated[list[str] | None, typer.Option(help="A foe not to archive.")] = None
) -> None:
    """End the encounter and archive its foes."""
    act(ctx, "end-encounter", keep=split(keep))
