"""The `scarbook` command: its global options, and loading only the command that was asked for."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from scarbook.cli.output import printable
from scarbook.errors import ScarbookError

MODULES = {
    "files": ("new", "configure", "check"),
    "people": ("add", "set", "show", "presets"),
    "fight": ("hit", "apply", "discard", "round", "turn", "encounter"),
    "care": ("days", "treat", "heal", "wound", "give", "clear", "settle", "reveal"),
    "gear": ("armor", "repair", "attack"),
    "rhuna": ("perform", "draw", "injury", "scar"),
    "story": ("undo", "redo", "log", "note", "history"),
    "rules": ("rules",),
    "odds": ("odds",),
    "serve": ("serve", "demo"),
    "exchange": ("import", "template", "table", "export", "restore", "backup"),
}
"""Each module of this package has a Typer `app` with these commands."""
_HOME = {command: module for module, commands in MODULES.items() for command in commands}


class _OnDemand(TyperGroup):
    """A `hit` should not wait for NumPy, the web server or forty other commands to load."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_HOME)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _HOME and cmd_name not in self.commands:
            group = typer.main.get_group(import_module(f"scarbook.cli.{_HOME[cmd_name]}").app)
            self.commands.update(group.commands)
        return self.commands.get(cmd_name)


app = typer.Typer(cls=_OnDemand, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def scarbook(
    ctx: typer.Context,
    campaign: Annotated[
        Path | None,
        typer.Option("--campaign", "-c", envvar="SCARBOOK_CAMPAIGN", help="The campaign file.", metavar="FILE"),
    ] = None,
) -> None:
    """The injury engine for Heroes Bane and Rhuna. To look around, run: scarbook demo"""
    ctx.obj = campaign


def main() -> None:
    try:
        app(prog_name="scarbook")
    except ScarbookError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(1)
