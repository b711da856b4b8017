"""Commands for treatment, healing, conditions and the passing of days."""

from typing import Annotated

import typer
from msgspec.structs import replace

from scarbook.campaign.actions import PassDays
from scarbook.campaign.actions.clock import Untreated
from scarbook.cli import options
from scarbook.cli.options import WhichWound, Who, split
from scarbook.cli.output import can_ask, examples, printable
from scarbook.cli.session import act, opened
from scarbook.cli.working import print_entry
from scarbook.errors import BadInput
from scarbook.names import pick

app = typer.Typer()

Condition = Annotated[str, typer.Argument(autocompletion=options.conditions)]
Everything = Annotated[bool, typer.Option("--all", help="Every one.")]


@app.command(epilog=examples("treat Mira bleeding --wound left-arm", "treat Mira --all"))
def treat(
    ctx: typer.Context,
    name: Who,
    condition: Annotated[str | None, typer.Argument(autocompletion=options.conditions)] = None,
    wound: WhichWound = None,
    everything: Everything = False,
) -> None:
    """Say that a treatment worked: stop a bleeding, put out a fire, or remove a chill or a dose."""
    act(ctx, "treat", name=name, condition=condition, wound=wound, everything=everything)


@app.command(epilog=examples("days 42", "days 2 --no-rest --treat"))
def days(
    ctx: typer.Context,
    number: Annotated[int, typer.Argument(help="How many days.")] = 1,
    rest: Annotated[bool, typer.Option(help="Whether they rest.")] = True,
    restless: Annotated[list[str] | None, typer.Option(help="Someone who gets no rest.")] = None,
    treat: Annotated[bool, typer.Option("--treat", help="First treat all bleeding, fire, chill and poison.")] = False,
    play_out: Annotated[bool, typer.Option("--play-out", help="First let those run their course.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Only show what would happen.")] = False,
) -> None:
    """Let days pass: wounds heal, and pools refill."""
    if treat and play_out:
        raise BadInput("Choose one of --treat and --play-out.")
    action = PassDays(number, rest, tuple(split(restless) or ()))
    if treat or play_out:
        action = replace(action, first="treat" if treat else "play out")
    campaign = opened(ctx)
    run = campaign.rehearse if preview else campaign.do
    try:
        entry = run(action)
    except Untreated as question:
        if not can_ask():
            raise BadInput(f"{str(question)[:-1]} (--treat or --play-out).") from None
        print(printable(str(question)))
        answer = pick(typer.prompt("Treat or play out"), ("treat", "play out"), "answer", abbreviated=True)
        entry = run(replace(action, first=answer))
    print_entry(entry, f"Preview: {entry.title}" if preview else None)


@app.command(epilog=examples("heal Mira 2"))
def heal(
    ctx: typer.Context,
    name: Who,
    wound: Annotated[str | None, typer.Argument(help="A wound's number or location.")] = None,
    everything: Everything = False,
) -> None:
    """Heal a wound now. This is how a Catastrophic one ends."""
    act(ctx, "heal", name=name, wound=wound, everything=everything)


@app.command("wound", epilog=examples("wound Mira left-leg --days 7 --penalty 0"))
def edit_wound(
    ctx: typer.Context,
    name: Who,
    wound: Annotated[str, typer.Argument(help="Its number or location.")],
    days: Annotated[int | None, typer.Option(help="Days to heal, or 0 for when the GM says.")] = None,
    penalty: Annotated[int | None, typer.Option(help="Its weapon, mobility or flight penalty.")] = None,
    title: Annotated[str | None, typer.Option(help="What to call it.")] = None,
) -> None:
    """Set a wound's days to heal, its penalty or its name."""
    act(ctx, "edit-wound", name=name, wound=wound, days_left=days, penalty=penalty, title=title)


@app.command(epilog=examples("give Mira burning"))
def give(
    ctx: typer.Context,
    name: Who,
    condition: Condition,
    amount: Annotated[int, typer.Option(help="The chill, the dose or the daily cost.")] = 1,
    rounds: Annotated[int | None, typer.Option(help="How long, if not the usual.")] = None,
    wound: WhichWound = None,
) -> None:
    """Give a condition by hand."""
    act(ctx, "give", name=name, condition=condition, amount=amount, rounds=rounds, wound=wound)


@app.command(epilog=examples("clear Mira deprived"))
def clear(ctx: typer.Context, name: Who, condition: Condition, wound: WhichWound = None) -> None:
    """End a condition."""
    act(ctx, "clear", name=name, condition=condition, wound=wound)


@app.command(epilog=examples("settle Mira --lives"))
def settle(ctx: typer.Context, name: Who, dies: Annotated[bool, typer.Option("--dies/--lives")]) -> None:
    """Answer a death risk. Only the GM ever does."""
    act(ctx, "settle", name=name, dies=dies)


@app.command()
def reveal(ctx: typer.Context, name: Who) -> None:
    """Let a player know of their character's poison before the dose does."""
    act(ctx, "reveal", name=name)
