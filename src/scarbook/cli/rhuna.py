"""Commands for Performances, Injuries and scars."""

from typing import Annotated

import typer

from scarbook.campaign import draw_purpose, sheet
from scarbook.campaign.actions import Perform, parse_action
from scarbook.cli import options
from scarbook.cli.options import Who
from scarbook.cli.output import AsJson, examples, print_json, printable
from scarbook.cli.session import act, opened, rules_in_force, stated
from scarbook.cli.working import print_entry
from scarbook.errors import BadInput
from scarbook.rhuna import ANOTHER, offered_injuries
from scarbook.rulesets.narration import injury_text

app = typer.Typer()
injury = typer.Typer(help="Browse the Injuries, and give one to a Hero.", no_args_is_help=True)
app.add_typer(injury, name="injury")

Size = Annotated[int | None, typer.Option("--draw", help="How many tokens, if not the Hero's usual.")]
Drew = Annotated[str | None, typer.Option(help='What came out of a real bag, such as "2C,1I,injury".')]
Need = Annotated[str | None, typer.Option(help='Judge it by minimums, such as "2C,1I,5 total".')]
Secret = Annotated[bool, typer.Option("--secret", help="Keep the need from the player.")]
InClash = Annotated[str | None, typer.Option(help="A new value, or +N or -N.", rich_help_panel="A Physical Clash")]
Which = Annotated[str, typer.Argument(metavar="INJURY", autocompletion=options.injuries)]
Story = Annotated[bool, typer.Option("--story", help="Keep it as story, with no token.")]
Replacing = Annotated[str | None, typer.Option(help="The Injury whose token it replaces.")]


@app.command(
    epilog=examples(
        'perform Mira --need 2C --impact "1 fatigue"',
        'perform Mira --drew "2C,1I,injury" --succeeded',
        "perform Mira --failed --with-token",
    )
)
def perform(
    ctx: typer.Context,
    name: Who,
    size: Size = None,
    drew: Drew = None,
    token: Annotated[
        bool | None, typer.Option("--with-token/--without-token", help="Say only whether the Injury Token came up.")
    ] = None,
    succeeded: Annotated[bool, typer.Option("--succeeded", help="Declare a success.")] = False,
    failed: Annotated[bool, typer.Option("--failed", help="Declare a failure.")] = False,
    need: Need = None,
    secret: Secret = False,
    impact: Annotated[
        str | None, typer.Option(help='What a failure costs: "1 fatigue", "1 strain: a note", or draw.')
    ] = None,
    clash: Annotated[bool, typer.Option("--clash", help="It is a Clash.", rich_help_panel="A Physical Clash")] = False,
    position: InClash = None,
    armor: InClash = None,
    health: InClash = None,
    as_json: AsJson = False,
) -> None:
    """Resolve a Performance. If the Hero's draw is waiting, this judges that draw."""
    if succeeded and failed:
        raise BadInput("Choose one of --succeeded and --failed.")
    changes = stated({"position": position, "armor": armor, "health": health})
    action = _performance(
        name=name,
        draw=size,
        drew=drew,
        token=token,
        outcome="succeeded" if succeeded else "failed" if failed else None,
        need=need,
        secret_need=secret,
        impact=impact,
        clash=changes if clash or changes else None,
    )
    entry = opened(ctx).do(action)
    if as_json:
        print_json(entry)
    else:
        print_entry(entry)


def _performance(**values: object) -> Perform:
    action = parse_action({"action": "perform", **stated(values)})
    assert isinstance(action, Perform)
    return action


@app.command(epilog=examples("draw Mira", "draw Mira --put-back 1I --another"))
def draw(
    ctx: typer.Context,
    name: Who,
    size: Size = None,
    drew: Drew = None,
    put_back: Annotated[str | None, typer.Option(help="The WorldKeeper allows this token to go back.")] = None,
    another: Annotated[bool, typer.Option("--another", help="The WorldKeeper allows one more.")] = False,
    call: Annotated[bool, typer.Option("--call", help="Leave the drawing to the player's page.")] = False,
    need: Need = None,
    secret: Secret = False,
    as_json: AsJson = False,
) -> None:
    """Draw from a Hero's bag and let the hand wait for `perform`."""
    campaign = opened(ctx)
    waiting = campaign.draft(draw_purpose(campaign.character(name).id))
    redraws = [*(waiting.entry.action.get("redraws", ()) if waiting else ()), put_back, ANOTHER if another else None]
    action = _performance(
        name=name, draw=size, drew=drew, redraws=list(filter(None, redraws)), called=call, need=need, secret_need=secret
    )
    entry = campaign.draw(action).entry
    if as_json:
        print_json(entry)
    else:
        print_entry(entry, None if entry.succeeded is None else f"Waiting: {entry.title}")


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


@injury.command(
    epilog=examples(
        "injury take Mira damaged-knee",
        "injury take Tam 'Salt Cough' --type control --description 'Sea air brings it on.'",
    )
)
def take(
    ctx: typer.Context,
    name: Who,
    which: Which,
    kind: Annotated[str | None, typer.Option("--type", help="control or impulse, for an Injury of your own.")] = None,
    description: str = "",
    story: Story = False,
    replacing: Replacing = None,
) -> None:
    """Give a Hero an Injury, and its token."""
    act(
        ctx,
        "take-injury",
        name=name,
        injury=which,
        type=kind,
        description=description,
        story=story,
        replacing=replacing,
    )


@injury.command()
def remove(ctx: typer.Context, name: Who, which: Which) -> None:
    """Take an Injury off the sheet. No rule does this: it is an override."""
    act(ctx, "remove-injury", name=name, injury=which)


@injury.command()
def share(
    ctx: typer.Context,
    name: Who,
    which: Which,
    private: Annotated[bool, typer.Option("--private", help="Make it private again.")] = False,
) -> None:
    """Let the other players know of an Injury."""
    act(ctx, "share-injury", name=name, injury=which, private=private)


@app.command(epilog=examples("scar Mira", "scar Mira iron-brace", "scar Mira --none"))
def scar(
    ctx: typer.Context,
    name: Who,
    which: Annotated[str | None, typer.Argument(metavar="INJURY", autocompletion=options.injuries)] = None,
    none: Annotated[bool, typer.Option("--none", help="Take none of them.")] = False,
    offer: Annotated[int | None, typer.Option(help="Which offer, if there are several.")] = None,
    story: Story = False,
    replacing: Replacing = None,
    as_json: AsJson = False,
) -> None:
    """See the Injuries that a healed wound offers, and take one or none."""
    if which and none:
        raise BadInput("Name an Injury or say --none, not both.")
    if which or none:
        act(ctx, "choose-scar", name=name, injury=which, offer=offer, story=story, replacing=replacing)
        return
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
