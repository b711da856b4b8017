"""The plain commands: each is declared on its action, applies that action and prints the working."""

from functools import partial

import typer

from scarbook.campaign.actions import ACTIONS, Action
from scarbook.cli.declared import Given, declared
from scarbook.cli.session import opened
from scarbook.cli.working import print_entry
from scarbook.reading import load

_HEADINGS = {
    "people": "Characters",
    "gear": "Characters",
    "clock": "Heroes Bane: the fight",
    "bestiary": "Heroes Bane: preparing",
    "preparing": "Heroes Bane: preparing",
    "care": "Heroes Bane: recovery",
    "performances": "Rhuna",
}
"""Where the help lists the commands of each module of actions."""
_GROUPS = {
    "armor": "Add armor, put it on, take it off and hand it over.",
    "attack": "Save, change and forget a character's attacks.",
    "bane": "Remove a Bane that an Impact left.",
    "encounter": "Start, join and end an encounter, and set its turn order.",
}


def headings() -> dict[str, str]:
    """The first word of each plain command, and its heading in the help."""
    return {
        command.words.split()[0]: _HEADINGS.get(kind.__module__.rpartition(".")[2], "The campaign")
        for kind in ACTIONS.values()
        for command in kind.commands
    }


def plain_commands(word: str) -> typer.Typer:
    """An app with the plain command of that name, or with the group of those that start with it."""
    app, group = typer.Typer(), typer.Typer(help=_GROUPS.get(word), no_args_is_help=True)
    for kind in ACTIONS.values():
        for command in kind.commands:
            first, *rest = command.words.split()
            if first == word:
                declared(group if rest else app, kind, command)(partial(_apply, kind))
    if group.registered_commands:
        app.add_typer(group, name=word)
    return app


def _apply(kind: type[Action], ctx: typer.Context, given: Given) -> None:
    action = load(given, kind)
    print_entry(opened(ctx).do(action))
