"""Commands for files in and out. Each loads its reader or writer only when it runs."""

import sys
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from scarbook.campaign.actions import AdoptRules
from scarbook.cli.options import pairs, split
from scarbook.cli.output import AsJson, print_json, printable
from scarbook.cli.session import campaign_path, opened, rules_in_force
from scarbook.cli.working import print_entry
from scarbook.dice import TableDice, runs
from scarbook.errors import BadInput
from scarbook.names import counted, pick
from scarbook.reading import decode, located, parse_toml, read_bytes
from scarbook.rulesets import default_rules, house_rules

app = typer.Typer()
tables = typer.Typer(help="Check, roll and adopt a roll table: Foundry JSON, Markdown, CSV or XLSX.")
exports = typer.Typer(help="Write tables for other tools, pages to print, a recap or the whole campaign.")
app.add_typer(tables, name="table", no_args_is_help=True)
app.add_typer(exports, name="export", no_args_is_help=True)

TableFile = Annotated[Path, typer.Argument(metavar="FILE", help="A Foundry JSON, Markdown, CSV or XLSX file.")]
Which = Annotated[str | None, typer.Option("--table", help="The name or number of one of the file's tables.")]
OnDie = Annotated[str | None, typer.Option("--die", help="Dice to use in place of the table's own, such as 2d6.")]
Out = Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write it here instead of printing it.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that exists, unless it is a campaign.")]
Several = list[str] | None


def _examples(*lines: str) -> str:
    return "\n\n".join(["Examples:", *(f"scarbook {line}" for line in lines)])


def _print_notes(notes: tuple[str, ...]) -> None:
    for note in notes:
        print(printable(f"Note: {note}"))


def _deliver(content: str | bytes, out: Path | None, force: bool) -> None:
    from scarbook.formats.saving import save

    if out:
        save({out: content}, force=force)
        print(printable(f"Wrote {out}."))
    elif sys.stdout.isatty():
        print(printable((content if isinstance(content, str) else content.decode()).replace("\r\n", "\n")))
    else:
        typer.echo(content.encode() if isinstance(content, str) else content, nl=False)


@app.command("import", epilog=_examples("import party.xlsx", "import ambush.toml"))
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
    _print_notes(found.notes)


@app.command(epilog=_examples("template party.xlsx", "template foes.toml"))
def template(
    file: Annotated[Path | None, typer.Argument(help="A .csv, .xlsx or .toml file. With none, CSV is printed.")] = None,
    force: Force = False,
) -> None:
    """Write a roster to start from."""
    from scarbook.formats.rosters import roster_template

    _deliver(roster_template(file.suffix if file else "csv"), file, force)


@tables.command(epilog=_examples("table check crits.json", "table check rules.md --table 'Broken bones' --die 2d6"))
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
    lines += [f"  {s:>{spans}}  {c:>{chances}}  {float(Fraction(c)):6.1%}  {text}" for s, c, text in rows]
    lines += [f"Gaps: no row for {runs(found.gaps)}."] if found.gaps else []
    lines += [f"Overlaps: more than one row for {runs(found.overlaps)}."] if found.overlaps else []
    lines += [] if found.gaps or found.overlaps else ["Every roll has exactly one row."]
    if never := sum(row.chance == "0" for row in found.rows):
        lines.append(f"{counted(never, 'row')} cannot come up on a plain {found.die}.")
    print(printable("\n".join(lines)))
    _print_notes(table.notes)


@tables.command(epilog=_examples("table roll crits.json", "table roll crits.json --rolled 57"))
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
    _print_notes(table.notes)


@tables.command(
    epilog=_examples(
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
        print_entry(opened(ctx, start=True).do(AdoptRules(house, on_top=True)))
    else:
        old = read_bytes(into) if into.exists() else b""
        with located(str(into)):
            text = decode(old)
            rules = house_rules(parse_toml(text))
        save({into: with_house(text, how.house(rules, table))}, force=True)
        print(printable(f"Wrote {table.name} into {into}. To play with it, run `scarbook rules adopt {into}`."))
    _print_notes(table.notes)


@exports.command(
    "tables",
    epilog=_examples(
        "export tables --format foundry -o tables",
        "export tables --format roll20 --kind locations -o commands.txt",
        "export tables --format markdown --only 'fire arm'",
    ),
)
def export_tables(
    ctx: typer.Context,
    form: Annotated[str, typer.Option("--format", help="foundry, foundry13, roll20, markdown or csv.")] = "",
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A folder for a file each, a .zip, or a single file.")
    ] = None,
    kinds: Annotated[Several, typer.Option("--kind", help="locations, wounds or injuries.")] = None,
    only: Annotated[Several, typer.Option(help="Only tables with these words in their names.")] = None,
    names: Annotated[bool, typer.Option("--list", help="Only list the tables' names.")] = False,
    force: Force = False,
) -> None:
    """Write the location, wound and Injury tables of the rules in force, for another tool."""
    from scarbook.formats.saving import save, zipped
    from scarbook.formats.tables import TABLE_FORMATS, ruleset_tables, write_tables

    chosen = ruleset_tables(rules_in_force(ctx), split(kinds) or (), only or ())
    if names:
        print(printable("\n".join(table.name for table in chosen)))
        return
    suffix = out.suffix.lower()[1:] if out and not out.is_dir() else ""
    implied = next((name for name, extension in TABLE_FORMATS.items() if extension == suffix), "markdown")
    form = pick(form or implied, TABLE_FORMATS, "format")
    files = write_tables(chosen, form)
    if out and not suffix:
        save({out / name: text for name, text in files.items()}, force=force)
        print(printable(f"Wrote {counted(len(files), 'file')} in {out}."))
    elif suffix == "zip":
        _deliver(zipped(files), out, force)
    elif len(files) == 1 or form in ("markdown", "roll20"):
        _deliver(("\n" * (form == "markdown")).join(files.values()), out, force)
    else:
        raise BadInput(f"A {form} file holds one table, not {len(files)}: give -o a folder or a .zip, or use --only.")


@exports.command(epilog=_examples("export reference -o reference.html"))
def reference(ctx: typer.Context, out: Out = None, force: Force = False) -> None:
    """Write the GM's reference to the rules in force, as a page to print from a browser."""
    from scarbook.formats.printing import reference_page

    if campaign_path(ctx).exists():
        state = opened(ctx).state()
        _deliver(reference_page(state.rules, state.scene.games), out, force)
    else:
        _deliver(reference_page(default_rules()), out, force)


@exports.command(epilog=_examples("export sheets -o party.html", "export sheets Wyvern --gm -o wyvern.html"))
def sheets(
    ctx: typer.Context,
    names: Annotated[Several, typer.Argument(help="Whose. With no names: the party, or with --gm everyone.")] = None,
    for_gm: Annotated[bool, typer.Option("--gm", help="Include foes, notes and what is secret from players.")] = False,
    out: Out = None,
    force: Force = False,
) -> None:
    """Write character sheets with the body diagram, a page each, to print from a browser."""
    from scarbook.formats.printing import sheets_page

    _deliver(sheets_page(opened(ctx), names or (), for_gm=for_gm), out, force)


@exports.command(epilog=_examples("export recap --players --since 2027-03-14", "export recap --days 3-5 -o recap.md"))
def recap(
    ctx: typer.Context,
    players: Annotated[bool, typer.Option("--players", help="Only what every player may know.")] = False,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only what this character's player may.")] = None,
    entries: Annotated[str | None, typer.Option(help="Entries of the log, such as 40-75 or 40+.")] = None,
    days: Annotated[str | None, typer.Option(help="Days in the game, such as 3 or 3-5.")] = None,
    since: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A real date.")] = None,
    out: Out = None,
    force: Force = False,
) -> None:
    """Write a stretch of play as Markdown. It is for the GM unless you say otherwise."""
    from scarbook.formats import recap as story

    start = since.date() if since else None
    text = story.recap(opened(ctx), entries=entries, days=days, since=start, players=players, player=player)
    _deliver(text, out, force)


@exports.command(epilog=_examples("export campaign -o saltmarsh.json"))
def campaign(ctx: typer.Context, out: Out = None, force: Force = False) -> None:
    """Write the whole campaign as JSON, for `scarbook restore`. It holds the GM's secrets, and no access keys."""
    from scarbook.campaign.archive import export_campaign

    _deliver(export_campaign(opened(ctx)), out, force)


@app.command(epilog=_examples("backup", "backup /media/stick"))
def backup(
    ctx: typer.Context,
    to: Annotated[Path | None, typer.Argument(help="A new file, or a folder. By default, the campaign's.")] = None,
) -> None:
    """Copy the campaign, safely even while the table runs. It never overwrites a file."""
    from scarbook.campaign import archive

    print(printable(f"Backed up to {archive.backup(opened(ctx), to)}."))


@app.command(epilog=_examples("restore saltmarsh.json", "-c copy.scarbook restore saltmarsh-backup.scarbook"))
def restore(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSON export or a backup.")]
) -> None:
    """Make the campaign the one in an export or a backup. What was there is kept in a copy."""
    from scarbook.campaign import archive

    path = campaign_path(ctx)
    data = read_bytes(file, archive.MAX_ARCHIVE_BYTES)
    if path.exists() and path.samefile(file):
        raise BadInput(f"{file} is the campaign itself: name the campaign with -c, and give a backup or an export.")
    done = archive.restore(path, str(file), data)
    print(printable(f"Restored {done.title} to {path}, up to entry {done.entries:,}."))
    if done.kept:
        print(printable(f"What was there is kept in {done.kept}."))
