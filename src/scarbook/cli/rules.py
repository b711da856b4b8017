"""Commands for house rules."""

from pathlib import Path
from typing import Annotated, Any

import typer

from scarbook.campaign.actions import UpgradeRules
from scarbook.cli.options import Force
from scarbook.cli.output import AsJson, examples, print_json, printable
from scarbook.cli.session import act, opened, rules_in_force
from scarbook.cli.working import print_entry
from scarbook.errors import located
from scarbook.formats.saving import save
from scarbook.names import counted, fold, pick
from scarbook.reading import read_toml
from scarbook.rulesets import default_rules, differences, read_rules, values
from scarbook.rulesets.files import house_file, typed_value, written

app = typer.Typer()
rules = typer.Typer(help="Start, check, show and adopt house rules.", no_args_is_help=True)
app.add_typer(rules, name="rules")

HouseFile = Annotated[Path, typer.Argument(metavar="FILE", help="A house rules file.")]


@rules.command()
def start(ctx: typer.Context, file: HouseFile, force: Force = False) -> None:
    """Write a house file to edit: the campaign's house rules so far, with examples."""
    save({file: house_file(rules_in_force(ctx))}, force=force)
    print(printable(f"Wrote {file}. Edit it, then run `scarbook rules adopt {file}`."))


@rules.command()
def check(file: HouseFile, as_json: AsJson = False) -> None:
    """Check a house file, and list how it differs from the shipped rules."""
    changes = differences(default_rules(), read_rules(file))
    if as_json:
        print_json({path: {"shipped": old, "house": new} for path, old, new in changes})
        return
    print(printable(f"{file} is sound, with {counted(len(changes), 'change')}."))
    for path, old, new in changes:
        print(printable(f"  {path}: {written(old)} → {written(new)}"))


@rules.command(epilog=examples("rules show bands", "rules show types.fire --file house.toml"))
def show(
    ctx: typer.Context,
    section: Annotated[str, typer.Argument(help="A path such as materials or types.fire.")] = "",
    file: Annotated[Path | None, typer.Option(help="Show the rules that this house file would give.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the rules in force, each value with its origin."""
    ruleset = read_rules(file) if file else rules_in_force(ctx)
    found: dict[str, Any] = values(ruleset)
    for depth, key in enumerate(section.split(".") if section else ()):
        deep = {path: path.split(".")[depth] for path in found if path.count(".") >= depth}
        wanted = fold(pick(key, deep.values(), "rule called"))
        found = {path: found[path] for path, name in deep.items() if fold(name) == wanted}
    if as_json:
        print_json({path: {"value": value, "origin": ruleset.origin(path)} for path, value in found.items()})
    else:
        print(printable("\n".join(f"{ruleset.origin(path):<9}{path} = {written(v)}" for path, v in found.items())))


@rules.command()
def adopt(
    ctx: typer.Context,
    file: HouseFile,
    on_top: Annotated[bool, typer.Option("--on-top", help="Keep the campaign's other house rules.")] = False,
) -> None:
    """Make a file the campaign's house rules, from now on. The past does not change."""
    house = read_toml(file)
    with located(str(file)):
        act(ctx, "adopt-rules", house=house, on_top=on_top)


@rules.command(
    "set",
    epilog=examples("rules set materials.mail.protection 4", "rules set settings.clinical true"),
    context_settings={"ignore_unknown_options": True},
)
def set_rule(ctx: typer.Context, path: str, value: str) -> None:
    """Change one value in the campaign's rules."""
    act(ctx, "set-rule", path=path, value=typed_value(value))


@rules.command()
def upgrade(
    ctx: typer.Context, preview: Annotated[bool, typer.Option("--preview", help="Only show the difference.")] = False
) -> None:
    """Take this release's defaults, keeping the house rules on top."""
    campaign = opened(ctx)
    entry = campaign.rehearse(UpgradeRules())
    if not entry.facts:
        print("The campaign already has this release's rules.")
    elif preview:
        print_entry(entry, f"Preview: {entry.title}")
    else:
        print_entry(campaign.do(UpgradeRules()))
