"""Finding the campaign that a command means, and acting on it."""

from pathlib import Path

import typer

from scarbook.campaign import Campaign
from scarbook.campaign.actions import parse_action
from scarbook.cli.working import print_entry
from scarbook.errors import StorageError
from scarbook.rulesets import Ruleset, default_rules


def campaign_path(ctx: typer.Context) -> Path:
    """`-c FILE`, else `$SCARBOOK_CAMPAIGN`, else the campaign in the user's data folder."""
    named = ctx.find_root().params.get("campaign")
    if named is not None:
        return Path(named)
    from platformdirs import user_data_path

    return user_data_path("scarbook", appauthor=False) / "campaign.scarbook"


def opened(ctx: typer.Context, *, start: bool = False) -> Campaign:
    """The campaign, open until the command ends. With `start`, the one in the data folder is made if need be."""
    path = campaign_path(ctx)
    if not path.exists():
        if ctx.find_root().params.get("campaign") is not None:
            raise StorageError(f"There is no campaign at {path}: make it with `scarbook new {path}`.")
        if not start:
            raise StorageError("There is no campaign yet: `scarbook add NAME` starts one, or name a file with -c.")
        return ctx.with_resource(Campaign.create(path, title="My campaign"))
    return ctx.with_resource(Campaign.open(path))


def stated(values: dict[str, object]) -> dict[str, object]:
    """The options that were given."""
    return {key: value for key, value in values.items() if value is not None}


def act(ctx: typer.Context, action: str, /, **values: object) -> None:
    """Apply an action, made of the options that were given, and print its working."""
    asked = parse_action({"action": action, **stated(values)})
    print_entry(opened(ctx).do(asked))


def rules_in_force(ctx: typer.Context) -> Ruleset:
    """The campaign's rules, or the shipped ones where there is no campaign."""
    return opened(ctx).state().rules if campaign_path(ctx).exists() else default_rules()
