"""Commands that keep a campaign safe, and get it back."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict

from scarbook.campaign import archive, backups_folder
from scarbook.campaign.safety.backups import backups_of
from scarbook.campaign.safety.salvage import salvage as salvage_file
from scarbook.cli.output import AsJson, examples, print_json, printable
from scarbook.cli.session import campaign_path, opened
from scarbook.errors import BadInput
from scarbook.names import counted
from scarbook.reading import read_bytes

app = typer.Typer()


@app.command(epilog=examples("backup", "backup /media/stick"))
def backup(
    ctx: typer.Context,
    to: Annotated[Path | None, typer.Argument(help="A new file, or a folder. By default, the campaign's.")] = None,
) -> None:
    """Copy the campaign and check the copy, safely even while the table runs. It never overwrites a file."""
    print(printable(f"Backed up to {archive.backup(opened(ctx), to)}."))


@app.command()
def backups(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the campaign's backups, newest first. The campaign itself may be damaged or gone."""
    path = campaign_path(ctx)
    found = backups_of(path)
    if as_json:
        print_json([asdict(one) | {"file": str(one.file)} for one in found])
        return
    for one in found:
        print(f"{one.made:%Y-%m-%d %H:%M}, {one.about}")
        print(printable(f"  {one.file}"))
    if found:
        print("To go back to one, give its file to `scarbook restore`.")
    else:
        print(printable(f"There are no backups yet. Automatic ones go in {backups_folder(path)}."))


@app.command(epilog=examples("restore saltmarsh.json", "-c copy.scarbook restore saltmarsh-backup.scarbook"))
def restore(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSON export or a backup.")]
) -> None:
    """Make the campaign the one in an export or a backup. What was there is kept in a copy."""
    path = campaign_path(ctx)
    # A pipe can be read only once.
    source = file if file.is_file() else read_bytes(file, archive.MAX_ARCHIVE_BYTES)
    if path.exists() and path.samefile(file):
        raise BadInput(f"{file} is the campaign itself: name the campaign with -c, and give a backup or an export.")
    done = archive.restore(path, str(file), source)
    print(printable(f"Restored {done.title} to {path}, up to entry {done.entries:,}."))
    if done.kept:
        print(printable(f"What was there is kept in {done.kept}."))


@app.command(epilog=examples("salvage saltmarsh.scarbook -o saved.scarbook"))
def salvage(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The damaged campaign, which is left as it is.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="NEW", help="The new campaign to write.")],
    as_json: AsJson = False,
) -> None:
    """Make a sound campaign from all that can be read of a damaged one, and say what was lost."""
    saved = salvage_file(file, out)
    if as_json:
        print_json(saved)
        return
    amounts = f"{counted(saved.sheets, 'sheet')} and a log of {saved.entries:,}"
    print(printable("\n".join([f"Salvaged {saved.title} to {out}, with {amounts}.", *saved.notes])))
    print("It has no access keys, so the table will give out new links.")
