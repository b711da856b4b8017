"""Commands for rosters. Each loads its reader or writer only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from scarbook.cli.options import Force
from scarbook.cli.output import deliver, examples, print_notes
from scarbook.cli.session import act_or_start
from scarbook.reading import read_bytes

app = typer.Typer()


@app.command("import", epilog=examples("import party.xlsx", "import ambush.toml"))
def import_roster(
    ctx: typer.Context, roster: Annotated[Path, typer.Argument(metavar="ROSTER", help="A TOML, CSV or XLSX file.")]
) -> None:
    """Add the characters of a roster: all of them, or none if one is wrong.

    For a roster to start from, run: scarbook template party.xlsx
    """
    from scarbook.formats.rosters import parse_roster

    found = parse_roster(str(roster), read_bytes(roster))
    act_or_start(ctx, found.add_to)
    print_notes(found.notes)


@app.command(epilog=examples("template party.xlsx", "template foes.toml"))
def template(
    file: Annotated[Path | None, typer.Argument(help="A .csv, .xlsx or .toml file. With none, CSV is printed.")] = None,
    force: Force = False,
) -> None:
    """Write a roster to start from."""
    from scarbook.formats.rosters import roster_template

    deliver(roster_template(file.suffix if file else "csv"), file, force)
