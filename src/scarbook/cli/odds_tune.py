"""`odds tune`: a file of goals in, and a house file out."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from scarbook.cli.manners import commands_of
from scarbook.cli.odds_asking import Cores, Csv, Json, Output, Plot, answered, in_force, under_named
from scarbook.cli.output import examples, printable
from scarbook.errors import located
from scarbook.formats.saving import check_way, save
from scarbook.odds.report.intervals import MAX_SEED
from scarbook.odds.tuning.search import MAX_TRIES
from scarbook.questions import Files
from scarbook.questions.tune import read_goals

app = typer.Typer()


@app.command(epilog=examples("odds tune goals.toml -o house.toml"))
def tune(
    ctx: typer.Context,
    goals: Annotated[Path, typer.Argument(metavar="GOALS", help="A TOML file of what may move and what must hold.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the answer as a house file.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Write over that file if it exists.")] = False,
    rules: Annotated[
        str, typer.Option(metavar="FILE", help="House rules to start from, or shipped, or the usual ones.")
    ] = "usual",
    tries: Annotated[int | None, typer.Option(min=1, max=MAX_TRIES, help="How many variants may be measured.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=MAX_SEED - 1, help="Repeats a simulation.")] = None,
    cores: Cores = None,
    json: Json = False,
    csv: Csv = False,
    plot: Plot = None,
) -> None:
    """The smallest change to some numbers of the rules that meets every goal, or else which goals conflict."""
    shown = Output(json=json, csv=csv, plot=plot)
    if output:
        check_way(output, force)
    question = read_goals(goals)
    question = replace(question, tries=tries or question.tries, seed=question.seed if seed is None else seed)
    files = Files()
    sources = under_named(rules, in_force(ctx, files, cores))
    with located(str(goals)):
        found = answered(question, sources, files)
    shown.print(found)
    if output:
        save({output: found.data["house_file"]}, force=force)
        print(printable(f"Wrote {output}{'' if found.data['met'] else ', with the nearest miss'}."), file=sys.stderr)


def tune_command() -> Any:
    return commands_of(app)["tune"]
