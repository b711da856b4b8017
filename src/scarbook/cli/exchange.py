"""Commands for files in and out. Each loads its reader or writer only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from scarbook.cli.session import campaign_path, opened
from scarbook.cli.working import print_entry
from scarbook.reading import read_bytes
from scarbook.rulesets import default_rules

app = typer.Typer()


@app.command("import", epilog="Example: scarbook import party.xlsx")
def import_roster(
    ctx: typer.Context, roster: Annotated[Path, typer.Argument(metavar="ROSTER", help="A TOML, CSV or XLSX file.")]
) -> None:
    """Add the characters of a roster: all of them, or none if one is wrong."""
    from scarbook.formats.rosters import parse_roster

    found = parse_roster(str(roster), read_bytes(roster))
    if not campaign_path(ctx).exists():
        # A refused roster must not leave a new, empty campaign behind.
        found.check(default_rules())
    print_entry(found.add_to(opened(ctx, start=True)))
