"""Finding the campaign that a command means."""

from pathlib import Path

import typer

from scarbook.campaign import Campaign
from scarbook.errors import StorageError


def campaign_path(ctx: typer.Context) -> Path:
    """`-c FILE`, else `$SCARBOOK_CAMPAIGN`, else the campaign in the user's data folder."""
    named: Path | None = ctx.find_root().obj
    if named is not None:
        return named
    from platformdirs import user_data_path

    return user_data_path("scarbook", appauthor=False) / "campaign.scarbook"


def opened(ctx: typer.Context, *, start: bool = False) -> Campaign:
    """The campaign, open until the command ends. With `start`, the one in the data folder is made if need be."""
    path = campaign_path(ctx)
    if not path.exists():
        if ctx.find_root().obj is not None:
            raise StorageError(f"There is no campaign at {path}: make it with `scarbook new {path}`.")
        if not start:
            raise StorageError("There is no campaign yet: `scarbook add NAME` starts one, or name a file with -c.")
        return ctx.with_resource(Campaign.create(path, title="My campaign"))
    return ctx.with_resource(Campaign.open(path))
