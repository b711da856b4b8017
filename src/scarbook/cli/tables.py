"""Commands for a group's own roll tables. Each loads its reader only when it runs."""

from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from scarbook.campaign.actions import AdoptRules
from scarbook.cli.options import Several, pairs, split
from scarbook.cli.output import AsJson, examples, hanging, print_json, print_notes, printable
from scarbook.cli.session import act_or_start, rules_in_force
from scarbook.dice import TableDice, runs
from scarbook.errors import located
from scarbook.names import counted
from scarbook.reading import decode, parse_toml, read_bytes
from scarbook.rulesets import house_rules

app = typer.Typer()
tables = typer.Typer(help="Check, roll and adopt a roll table: Foundry JSON, Markdown, CSV or XLSX.")
app.add_typer(tables, name="table", no_args_is_help=True)

TableFile = Annotated[Path, typer.Argument(metavar="FILE", help="A Foundry JSON, Markdown, CSV or XLSX file.")]
Which = Annotated[str | None, typer.Option("--table", help="The name or number of one of the file's tables.")]
OnDie = Annotated[str | None, typer.Option("--die", help="Dice to use in place of the table's own, such as 2d6.")]


@tables.command(epilog=examples("table check crits.json", "table check rules.md --table 'Broken bones' --die 2d6"))
def check(file: TableFile, which: Which = None, die: OnDie = None, as_json: AsJson = False) -> None:
    """Give each row's exact chance, and the rolls that have no row or several."""
    from scarbook.formats.tables import check_table, read_table

    table = read_table(file, table=which, die=die)
    found = check_table(table)
    if as_json:
        print_json(found)
        return
    lines = [f"{found.name}: {counted(len(found.rows), 'row')} on {found.die}"]
    rows = [(row.span, odds.chance, row.text) for row, odds in zip(table.rows, found.rows, strict=True)]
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
    print_notes(table.notes)


@tables.command(epilog=examples("table roll crits.json", "table roll crits.json --rolled 57"))
def roll(
    file: TableFile,
    rolled: Annotated[int | None, typer.Option(help="What your own dice showed.")] = None,
    seed: Annotated[int | None, typer.Option(help="Makes the roll repeatable.")] = None,
    which: Which = None,
    die: OnDie = None,
    as_json: AsJson = False,
) -> None:
    """Roll on a table. An overlap gives every row, and a gap none."""
    from scarbook.formats.tables import read_table, roll_table

    table = read_table(file, table=which, die=die)
    done = roll_table(table, TableDice(Random(seed), {} if rolled is None else {"table": rolled}))
    if as_json:
        print_json(done)
        return
    results = done.results or ["No row has that roll: it is a gap in the table."]
    print(printable("\n  ".join([f"{done.name}: {done.roll.die} {done.roll.face}", *results])))
    print_notes(table.notes)


@tables.command(
    epilog=examples(
        "table adopt hits.csv --as body --name humanoid --read chest=torso",
        "table adopt burns.md --as wound-text --type fire --at arm,hand --band critical",
        "table adopt marks.xlsx --as injuries --type control --into house.toml",
    )
)
def adopt(
    ctx: typer.Context,
    file: TableFile,
    role: Annotated[str, typer.Option("--as", help="body, wound-text or injuries.")],
    name: Annotated[str | None, typer.Option(help="The body, new or not, or a name for the wound text.")] = None,
    types: Annotated[Several, typer.Option("--type", help="Damage types; for Injuries, control or impulse.")] = None,
    at: Annotated[Several, typer.Option(help="The parts or roles that the wound text is for.")] = None,
    bands: Annotated[Several, typer.Option("--band", help="The bands that the wound text is for.")] = None,
    renames: Annotated[Several, typer.Option("--read", help="A location's word, as THEIRS=OURS.")] = None,
    column: Annotated[str | None, typer.Option(help="Use only the column with this heading.")] = None,
    into: Annotated[Path | None, typer.Option(help="Write it into this house file, and not the campaign.")] = None,
    which: Which = None,
    die: OnDie = None,
) -> None:
    """Make a table a house rule: a body's locations, wound text, or more Injuries."""
    from scarbook.formats.saving import save
    from scarbook.formats.tables import Adoption, read_table, with_house

    how = Adoption(
        role,
        name,
        tuple(split(types) or ()),
        tuple(split(at) or ()),
        tuple(split(bands) or ()),
        pairs(renames, "chest=torso"),
        column,
    )
    table = read_table(file, table=which, die=die)
    if into is None:
        house = how.house(rules_in_force(ctx), table)
        act_or_start(ctx, lambda campaign: campaign.do(AdoptRules(house, on_top=True)))
    else:
        old = read_bytes(into) if into.exists() else b""
        with located(str(into)):
            text = decode(old)
            rules = house_rules(parse_toml(text))
        save({into: with_house(text, how.house(rules, table))}, force=True)
        print(printable(f"Wrote {table.name} into {into}. To play with it, run `scarbook rules adopt {into}`."))
    print_notes(table.notes)
