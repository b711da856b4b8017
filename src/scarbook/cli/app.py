"""The `scarbook` command: its global options, and loading only the command that was asked for."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from scarbook.cli.output import printable
from scarbook.errors import ScarbookError
from scarbook.names import pick, quoted

MODULES = {
    "serve": ("The table", ("demo", "serve")),
    "files": ("The campaign", ("new", "configure", "check")),
    "people": ("Characters", ("add", "set", "show", "presets")),
    "gear": ("Characters", ("armor", "repair", "attack")),
    "fight": ("Heroes Bane: the fight", ("hit", "apply", "discard", "round", "turn", "encounter")),
    "care": ("Heroes Bane: recovery", ("treat", "days", "heal", "wound", "give", "clear", "settle", "reveal")),
    "rhuna": ("Rhuna", ("perform", "draw", "injury", "scar")),
    "story": ("The log", ("undo", "redo", "log", "note", "history")),
    "rules": ("Rules and odds", ("rules",)),
    "odds": ("Rules and odds", ("odds",)),
    "rosters": ("Files in and out", ("import", "template")),
    "tables": ("Files in and out", ("table",)),
    "exports": ("Files in and out", ("export", "backup", "restore")),
}
"""Each module of this package has a Typer `app` with these commands, listed under this heading."""
_HOME = {command: module for module, (_, commands) in MODULES.items() for command in commands}
_MISPLACED = "Name the campaign before the command: scarbook -c FILE COMMAND."


class _OnDemand(TyperGroup):
    """A `hit` should not wait for NumPy, the web server or forty other commands to load."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_HOME)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _HOME and not ctx.resilient_parsing:
            cmd_name = pick(cmd_name, _HOME, "command")
        if cmd_name in _HOME and cmd_name not in self.commands:
            module = _HOME[cmd_name]
            commands = typer.main.get_group(import_module(f"scarbook.cli.{module}").app).commands
            for command in commands.values():
                setattr(command, "rich_help_panel", MODULES[module][0])  # noqa: B010
            self.commands.update(commands)
        return self.commands.get(cmd_name)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"Scarbook {version('scarbook')}")
        raise typer.Exit


app = typer.Typer(cls=_OnDemand, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def scarbook(
    campaign: Annotated[
        Path | None,
        typer.Option("--campaign", "-c", envvar="SCARBOOK_CAMPAIGN", help="The campaign file.", metavar="FILE"),
    ] = None,
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """The injury engine for Heroes Bane and Rhuna. To look around, run: scarbook demo"""


def main() -> None:
    # Most commands are over before the garbage collector could help, at the start or on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if sys.stdout is None:
        _refuse("There is nowhere to print to, so nothing was done.", 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe would otherwise get a code page that has no minus sign or arrow.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = app(prog_name="scarbook", standalone_mode=False)
        sys.stdout.flush()
    except ScarbookError as error:
        _refuse(str(error), 1)
    except typer.TyperException as error:
        misplaced = getattr(error, "option_name", None) in ("-c", "--campaign")
        _refuse(_MISPLACED if misplaced else error.format_message(), error.exit_code)
    except typer.Abort:
        _refuse("Stopped, with nothing changed.", 1)
    except OSError as error:
        # Python would try again, as it exits, to print what could not be printed.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        failed = f"Cannot use {quoted(error.filename)}" if error.filename else "Could not finish"
        _refuse("" if isinstance(error, BrokenPipeError) else f"{failed}: {error.strerror or error}.", 1)
    sys.exit(status)


def _refuse(message: str, status: int) -> NoReturn:
    if message:
        print(printable(message), file=sys.stderr)
    sys.exit(status)
