"""Commands for Performances, Injuries and scars."""

from typing import Annotated

import typer

from scarbook.campaign import Campaign, draw_purpose, sheet
from scarbook.campaign.actions import ChooseScar, Perform, SetThresholds
from scarbook.campaign.calls import Call
from scarbook.cli.declared import Given, declared
from scarbook.cli.output import AsJson, can_ask, print_json, printable
from scarbook.cli.session import opened, rules_in_force
from scarbook.cli.working import print_entry
from scarbook.errors import BadInput
from scarbook.fields import Command, fields_of
from scarbook.reading import load
from scarbook.rhuna import ANOTHER, offered_injuries
from scarbook.rulesets.narration import injury_text

app = typer.Typer()
injury = typer.Typer(help="Browse the Injuries, and give one to a Hero.", no_args_is_help=True)
app.add_typer(injury, name="injury")

_PILING_UP = "Fatigue is piling up."
_CLASH = "A Physical Clash"
_IMPACT = ("impact", "fatigue", "strain", "wounds", "bane", "note")
IsClash = Annotated[
    bool | None, typer.Option("--clash/--no-clash", help="It is a Clash, or after all is not.", rich_help_panel=_CLASH)
]
_PERFORM = Command(
    "perform",
    "name",
    {"token": "--with-token/--without-token", "secret_need": "--secret"},
    without=("called", "redraws", "no_clash"),
    panels={"clash": _CLASH} | dict.fromkeys(_IMPACT, "Impact, if it fails"),
    examples=(
        'Mira --need 2C --impact "1 fatigue"',
        'Mira --drew "2C,1I,injury" --succeeded',
        "Mira --failed --with-token",
    ),
)
_DRAW = Command(
    "draw",
    "name",
    {"called": "--call", "secret_need": "--secret"},
    without=("token", "redraws", "outcome", *_IMPACT, "clash", "no_clash"),
    examples=("Mira", "Mira --put-back 1I --another", "Mira --came-out 2C"),
    help="Draw from a Hero's bag and let the hand wait for `perform`.",
)
_CALL = Command("call", "names...", {"secret_need": "--secret"}, examples=("Mira Tam --need 2C",))
_SCAR = Command(
    "scar",
    "name [injury]",
    examples=("Mira", "Mira iron-brace", "Mira --none"),
    help="See the Injuries that a healed wound offers, and take one or none.",
)
_THRESHOLDS = Command(
    "thresholds",
    examples=("", "--fatigue-per-strain 3", "--not-now"),
    help="See the hardship thresholds, or give your book's and convert what has piled up.",
)


@declared(app, Perform, _PERFORM)
def perform(
    ctx: typer.Context,
    given: Given,
    clash: IsClash = None,
    as_json: AsJson = False,
) -> None:
    action = load(_as_clash(clash) | given, Perform)
    campaign = opened(ctx)
    was_asking = campaign.state().asks_thresholds()
    entry = campaign.do(action)
    if as_json:
        print_json(entry)
        return
    print_entry(entry)
    if campaign.state().asks_thresholds():
        if can_ask():
            _ask_thresholds(campaign)
        elif not was_asking:
            print(f"{_PILING_UP} If your book turns it into Strain, see `scarbook thresholds --help`.")


def _ask_thresholds(campaign: Campaign) -> None:
    print(f"{_PILING_UP} Scarbook does not know your book's thresholds, and asks this once. Enter alone skips one.")
    while True:
        typed = {
            name: typer.prompt(field.label, "", show_default=False, prompt_suffix=" > ").strip() or None
            for name, field in fields_of(SetThresholds).items()
        }
        try:
            return print_entry(campaign.do(load(typed, SetThresholds)))
        except BadInput as error:
            print(printable(error.problem))


@declared(app, SetThresholds, _THRESHOLDS)
def thresholds(
    ctx: typer.Context,
    given: Given,
    not_now: Annotated[bool, typer.Option("--not-now", help="Leave them as they are, and stop asking.")] = False,
) -> None:
    action = load(given, SetThresholds)
    if given and not_now:
        raise BadInput("Give a threshold or say --not-now, not both.")
    if given or not_now:
        print_entry(opened(ctx).do(action))
        return
    in_force = rules_in_force(ctx).rhuna
    for name, field in fields_of(SetThresholds).items():
        print(f"{field.label}: {getattr(in_force, name) or 'not set, so it never does'}")


@declared(app, Call, _CALL)
def call(ctx: typer.Context, given: Given, as_json: AsJson = False) -> None:
    entries = [draft.entry for draft in opened(ctx).call(load(given, Call))]
    if as_json:
        print_json(entries)
    else:
        for entry in entries:
            print_entry(entry)


@declared(app, Perform, _DRAW)
def draw(
    ctx: typer.Context,
    given: Given,
    put_back: Annotated[str | None, typer.Option(help="The WorldKeeper allows this token to go back.")] = None,
    another: Annotated[bool, typer.Option("--another", help="The WorldKeeper allows one more.")] = False,
    came_out: Annotated[str | None, typer.Option(help="One more is allowed, and this came out of a real bag.")] = None,
    clash: IsClash = None,
    as_json: AsJson = False,
) -> None:
    campaign = opened(ctx)
    waiting = campaign.draft(draw_purpose(campaign.character(given["name"]).id))
    said = (waiting.entry.action if waiting else {}) | given
    if another and came_out is None and "drew" in said and can_ask():
        came_out = typer.prompt("What came out of the bag?", prompt_suffix=" > ")
    one_more = f"{ANOTHER}:{came_out}" if came_out is not None else ANOTHER if another else None
    redraws = [redraw for redraw in (*said.get("redraws", ()), put_back, one_more) if redraw is not None]
    entry = campaign.draw(load(_as_clash(clash) | given | {"redraws": redraws}, Perform)).entry
    if as_json:
        print_json(entry)
    else:
        print_entry(entry, None if entry.succeeded is None else f"Waiting: {entry.title}")


def _as_clash(clash: bool | None) -> Given:
    return {} if clash is None else {"clash": {}} if clash else {"no_clash": True}


@injury.command("list")
def list_injuries(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the Injuries that this group has not hidden."""
    from scarbook.cli.sheets import print_table

    rules = rules_in_force(ctx)
    words = {name: injury_text(rules, name) for name in offered_injuries(rules)}
    if as_json:
        print_json(words)
    else:
        rows = ((name, text.type, text.description) for name, text in words.items())
        print_table(("name", "type", "description (house text)"), rows)


@declared(app, ChooseScar, _SCAR)
def scar(
    ctx: typer.Context,
    given: Given,
    none: Annotated[bool, typer.Option("--none", help="Take none of them.")] = False,
    as_json: AsJson = False,
) -> None:
    action = load(given, ChooseScar)
    if action.injury and none:
        raise BadInput("Name an Injury or say --none, not both.")
    if action.injury or none:
        print_entry(opened(ctx).do(action))
    else:
        _print_offers(ctx, action.name, as_json)


def _print_offers(ctx: typer.Context, name: str, as_json: bool) -> None:
    from scarbook.cli.sheets import print_table

    campaign = opened(ctx)
    view = sheet(campaign.state().rules, campaign.character(name))
    if as_json:
        print_json(view.offers)
        return
    said = "may take one of each offer, or none" if view.offers else "has no scar on offer"
    print(printable(f"{view.name} {said}."))
    for number, one in enumerate(view.offers, 1):
        rows = ((injury.name, injury.type, injury.description) for injury in one.injuries)
        print_table(("", "", ""), rows, f"{number}. {one.reason}")
