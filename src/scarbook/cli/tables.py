"""Commands for a group's own roll tables."""

from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from scarbook.campaign.actions import AdoptRules
from scarbook.cli.declared import Given, declared
from scarbook.cli.output import AsJson, examples, hanging, print_json, print_notes, printable
from scarbook.cli.session import act_or_start, rules_in_force
from scarbook.dice import TableDice, runs
from scarbook.errors import located
from scarbook.fields import Command
from scarbook.formats.saving import save
from scarbook.formats.tables import Adoption, check_table, read_table, roll_table, with_house
from scarbook.names import counted
from scarbook.reading import decode, load, parse_toml, read_bytes
from scarbook.rulesets import house_rules

app = typer.Typer()
tables = typer.Typer(help="Check, roll and adopt a roll table: Foundry JSON, Markdown, CSV or XLSX.")
app.add_typer(tables, name="table", no_args_is_help=True)

TableFile = Annotated[Path, typer.Argument(metavar="FILE", help="A Foundry JSON, Markdown, CSV or XLSX file.")]
Which = Annotated[str | None, typer.Option("--table", help="The name or number of one of the file's tables.")]
OnDie = Annotated[str | None, typer.Option("--die", help="Dice to use in place of the table's own, such as 2d6.")]
Into = Annotated[Path | None, typer.Option(metavar="FILE", help="Write it into this house file, not the campaign.")]


@tables.command(epilog=examples("table check crits.json", "table check rules.md --table 'Broken bones' --die 2d6"))
def check(file: TableFile, table: Which = None, die: OnDie = None, as_json: AsJson = False) -> None:
    """Give each row's exact chance, and the rolls that have no row or several."""
    chosen = read_table(file, table=table, die=die)
    found = check_table(chosen)
    if as_json:
        print_json(found)
        return
    lines = [f"{found.name}: {counted(len(found.rows), 'row')} on {found.die}"]
    rows = [(row.span, odds.chance, row.text) for row, odds in zip(chosen.rows, found.rows, strict=True)]
    spans, chances = (max(len(row[column]) for row in rows) for column in (0, 1))
    for span, chance, text in rows:
        odds = f"  {span:>{spans}}  {chance:>{chances}}  {float(Fraction(chance)):6.1%}  "
        lines.append(odds + hanging(text, len(odds)))
    if found.gaps:
        lines.append(f"Gaps: no row for {runs(found.gaps)}.")
    if found.overlaps:
        lines.append(f"Overlaps: more than one row for {runs(found.overlaps)}.")
    if not (found.gaps or found.overlaps):
        lines.append("Every roll has exactly one row.")
    if never := sum(row.chance == "0" for row in found.rows):
        lines.append(f"{counted(never, 'row')} cannot come up on a plain {found.die}.")
    print(printable("\n".join(lines)))
    print_notes(chosen.notes)


@tables.command(epilog=examples("table roll crits.json", "table roll crits.json --rolled 57"))
def roll(
    file: TableFile,
    rolled: Annotated[int | None, typer.Option(help="What your own dice showed.")] = None,
    seed: Annotated[int | None, typer.Option(help="Makes the roll repeatable.")] = None,
    table: Which = None,
    die: OnDie = None,
    as_json: AsJson = False,
) -> None:
    """Roll on a table. An overlap gives every row, and a gap none."""
    chosen = read_table(file, table=table, die=die)
    done = roll_table(chosen, TableDice(Random(seed), {} if rolled is None else {"table": rolled}))
    if as_json:
        print_json(done)
        return
    results = done.results or ["No row has that roll: it is a gap in the table."]
    print(printable("\n  ".join([f"{done.name}: {done.roll.die} {done.roll.face}", *results])))
    print_notes(chosen.notes)


ADOPT = Command(
    "table adopt",
    spellings={"role": "--as", "types": "--type", "bands": "--band", "renames": "--read"},
    metavars={"role": "USE", "renames": "THEIRS=OURS", "column": "HEADING"},
    examples=(
        "hits.csv --as body --name humanoid --read chest=torso",
        "burns.md --as wound-text --type fire --at arm,hand --band critical",
        "marks.xlsx --as injuries --type control --into house.toml",
    ),
    help="Make a table a house rule: a body's locations, wound text, or more Injuries.",
)


@declared(tables, Adoption, ADOPT)
def adopt(
    ctx: typer.Context, given: Given, file: TableFile, into: Into = None, table: Which = None, die: OnDie = None
) -> None:
    how = load(given, Adoption)
    chosen = read_table(file, table=table, die=die)
    if into is None:
        house = how.house(rules_in_force(ctx), chosen)
        act_or_start(ctx, lambda campaign: campaign.do(AdoptRules(house, on_top=True)))
    else:
        old = read_bytes(into) if into.exists() else b""
        with located(str(into)):
            text = decode(old)
            rules = house_rules(parse_toml(text))
        save({into: with_house(text, how.house(rules, chosen))}, force=True)
        print(printable(f"Wrote {chosen.name} into {into}. To play with it, run `scarbook rules adopt {into}`."))
    print_notes(chosen.notes)
