"""Commands for rosters. Each loads its reader or writer only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from scarbook.cli.options import Force, pairs
from scarbook.cli.output import deliver, examples, print_notes
from scarbook.cli.piped import named_or_piped
from scarbook.cli.session import act_or_start

app = typer.Typer()


RosterFile = Annotated[Path, typer.Argument(metavar="ROSTER", help="A TOML, CSV or XLSX file, or - for piped CSV.")]
Renames = Annotated[
    list[str] | None,
    typer.Option("--read", metavar="THEIRS=OURS", help="What a column means, such as HP=vigor, or Armor=none."),
]
Foes = Annotated[bool, typer.Option("--foes", help="Everyone in it is a foe.")]


@app.command("import", epilog=examples("import party.xlsx", "import monsters.csv --read HP=vigor --foes"))
def import_roster(ctx: typer.Context, roster: RosterFile, renames: Renames = None, foes: Foes = False) -> None:
    """Add the characters of a roster: all of them, or none if one is wrong.

    For a roster to start from, run: scarbook template party.xlsx
    """
    from scarbook.formats.rosters import draft_roster

    found = draft_roster(*named_or_piped(roster, "Pasted roster"), renames=pairs(renames, "HP=vigor"), foes=foes)
    act_or_start(ctx, found.add_to)
    print_notes(found.notes)
    if found.notes and not renames:
        print("To use a column that was left out, undo this and import it again with, say, --read HP=vigor.")


@app.command(epilog=examples("template party.xlsx", "template foes.toml"))
def template(
    file: Annotated[Path | None, typer.Argument(help="A .csv, .xlsx or .toml file. With none, CSV is printed.")] = None,
    force: Force = False,
) -> None:
    """Write a roster to start from."""
    from scarbook.formats.rosters import roster_template

    deliver(roster_template(file.suffix if file else "csv"), file, force)
