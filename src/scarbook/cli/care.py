"""The passing of days, which may have to ask what to do about the untreated."""

from typing import Annotated

import typer
from msgspec.structs import replace

from scarbook.campaign.actions import PassDays
from scarbook.cli.declared import Given, declared
from scarbook.cli.output import can_ask, printable
from scarbook.cli.session import opened
from scarbook.cli.working import print_entry
from scarbook.errors import BadInput
from scarbook.fields import Command, fields_of
from scarbook.names import pick
from scarbook.reading import load

app = typer.Typer()


@declared(app, PassDays, Command("days", "[days]", without=("day",), examples=("42", "2 --no-rest --treat")))
def days(
    ctx: typer.Context,
    given: Given,
    preview: Annotated[bool, typer.Option("--preview", help="Only show what would happen.")] = False,
) -> None:
    action, campaign = load(given, PassDays), opened(ctx)
    run = campaign.rehearse if preview else campaign.do
    try:
        entry = run(action)
    except BadInput as question:
        if question.remedy != "first" or not can_ask():
            raise
        print(printable(question.problem))
        choices = fields_of(PassDays)["first"].choices
        answer = pick(typer.prompt("Treat or play out"), choices, "answer", abbreviated=True)
        entry = run(replace(action, first=answer))
    print_entry(entry, f"Preview: {entry.title}" if preview else None)
