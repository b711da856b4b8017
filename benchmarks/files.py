"""Rosters and roll tables in; tables, pages, recaps and whole campaigns out."""

import csv
import gc
import io
import json
import os
import tracemalloc
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import openpyxl

from benchmarks.harness import Figure, duration, scarbook, seconds
from scarbook import Add, AdoptRules, Campaign, EndRound, Hit, Sheet, default_rules, house_rules
from scarbook.campaign.archive import backup, export_campaign, restore
from scarbook.campaign.safety.backups import back_up
from scarbook.formats.injury_tables import write_injury_tables
from scarbook.formats.printing import reference_page, sheets_page
from scarbook.formats.recap import recap
from scarbook.formats.rosters import read_roster
from scarbook.formats.tables import (
    TABLE_FORMATS,
    Adoption,
    check_table,
    read_table,
    roll_table,
    ruleset_tables,
    write_tables,
)

SENTENCE = "The blow turns on the rim of the shield, and leaves mark number {} where it lands."


def write_rows(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        path.write_bytes(text.getvalue().encode())


def table_file(folder, kind, size):
    path, rows = folder / f"table-{size}.{kind}", [(n, SENTENCE.format(n)) for n in range(1, size + 1)]
    if kind == "json":
        results = [{"type": "text", "text": f"<p>{text}</p>", "range": [n, n], "weight": 1} for n, text in rows]
        path.write_text(json.dumps({"name": "Marks", "formula": f"1d{size}", "results": results}))
    elif kind == "md":
        path.write_text(f"| d{size} | Result |\n|-|-|\n" + "".join(f"| {n} | **Mark** {text} |\n" for n, text in rows))
    elif kind == "txt":
        path.write_text(f"d{size} Result\n" + "".join(f"{n}. {text[:40]}\n{text[40:]}\n" for n, text in rows))
    elif kind == "html":
        cells = "".join(f"<tr><td>{n}</td><td>{text}</td></tr>\n" for n, text in rows)
        path.write_text(f"<table><tr><th>d{size}</th><th>Result</th></tr>{cells}</table>")
    else:
        write_rows(path, [(f"d{size}", "Result"), *rows])
    return path


def roster_file(folder, kind, size):
    path, keys = folder / f"roster-{size}.{kind}", ("name", "side", "vigor", "armor", "attacks")
    rows = [(f"Soldier {n}", "army", 6 + n % 20, "full mail", "spear") for n in range(size)]
    if kind == "toml":
        lines = ("".join(f"{key} = {json.dumps(cell)}\n" for key, cell in zip(keys, row, strict=True)) for row in rows)
        path.write_text("".join(f"[[character]]\n{one}" for one in lines))
    else:
        write_rows(path, [keys, *rows])
    return path


def peak_bytes(work):
    """Python's own heap, which leaves out what calamine holds while it reads a sheet."""
    # Python reuses a few thousand freed objects unseen, which would flatter the small file.
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth(name, read, small, large):
    read(small)
    times = [seconds(lambda path=path: read(path), repeat) for path, repeat in ((small, 9), (large, 3))]
    heaps = [peak_bytes(lambda path=path: read(path)) for path in (small, large)]
    slower, larger = times[1] / times[0], heaps[1] / heaps[0]
    ours = f"{duration(times[0])} / {duration(times[1])}: {slower:.1f}× the time, {larger:.1f}× the Python heap"
    return Figure(f"{name}, 1,000 / 10,000 rows", ours, goal="about 10× (12× at most)", met=max(slower, larger) <= 12)


def both(name, work, sizes, repeat=3):
    """`work` on something of a usual size, and on ten times that."""
    return Figure(name, " / ".join(duration(seconds(lambda size=size: work(size), repeat)) for size in sizes))


def campaign_file(folder, entries):
    path = folder / f"played-{entries}.scarbook"
    with Campaign.create(path, seed=entries) as campaign, campaign.store.writing(large=True):
        names = [f"Hero {n}" for n in range(1, entries // 100 + 1)]
        campaign.do(Add(tuple(Sheet(name, vigor=500, armor=("full mail",)) for name in names)))
        types = list(default_rules().types)
        for n in range(entries - 2):
            campaign.do(EndRound() if n % 50 == 49 else Hit(names[n % len(names)], types[n % len(types)]))
    return path


def reading(folder, fresh):
    for kind in ("json", "md", "csv", "xlsx", "txt", "html"):
        files = [table_file(folder, kind, size) for size in (1000, 10_000)]
        yield growth(f"Read and check a {kind} table", lambda path: check_table(read_table(path)), *files)
        name = f"`table check` of {kind}, 1,000 / 10,000 rows"
        yield both(name, lambda path: scarbook("table", "check", path, "--json"), files)
    for kind in ("toml", "csv", "xlsx"):
        files = [roster_file(folder, kind, size) for size in (1000, 10_000)]
        yield growth(f"Read and check a {kind} roster", lambda path: read_roster(path, default_rules()), *files)
        name = f"`import` of {kind}, 1,000 / 10,000 rows"
        yield both(name, lambda path: scarbook("-c", fresh(), "import", path), files, 1)
    files = [table_file(folder, "csv", size) for size in (100, 1000)]
    tables = [read_table(path) for path in files]

    def adopt(table):
        Campaign.create().do(AdoptRules(Adoption("wound text").house(default_rules(), table), on_top=True))

    yield both("Roll on a table, 100 / 1,000 rows", roll_table, tables)
    yield both("`table roll`, 100 / 1,000 rows", lambda path: scarbook("table", "roll", path), files)
    yield both("Adopt a table, 100 / 1,000 rows", adopt, tables)
    command = ("table", "adopt", "--as", "wound-text")
    yield both("`table adopt`, 100 / 1,000 rows", lambda path: scarbook("-c", fresh(), *command, path), files)


def processor_seconds(*arguments):
    before = os.times()
    scarbook(*arguments)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def injury_tables(folder, fresh):
    workbook, hits, adoptions = folder / "injuries.xlsx", [], []
    yield Figure("Write the workbook of injury tables", duration(seconds(lambda: write_injury_tables(default_rules()))))
    workbook.write_bytes(write_injury_tables(default_rules()))
    for _ in range(7):
        path = fresh()
        scarbook("-c", path, "add", "Mara")
        hits.append(processor_seconds("-c", path, "hit", "Mara", "--type", "blunt"))
        adoptions.append(processor_seconds("-c", path, "table", "adopt", workbook, "--as", "injury-table"))
    hit, adoption = median(hits), median(adoptions)
    against = f"a cold `hit`: {duration(hit)}"
    yield Figure(
        "`table adopt` of that workbook, CPU time", duration(adoption), against, "3× at most", adoption <= 3 * hit
    )


def rules_out(fresh):
    more = {f"type {n}": {"effects": {"x": {"band": "serious", "vigor": 1}}} for n in range(108)}
    rulesets = default_rules(), house_rules({"types": more})
    paths, sizes = [fresh(rules) for rules in rulesets], "12 / 120 damage types"
    for form in TABLE_FORMATS:
        name = f"Write every table as {form}, {sizes}"
        yield both(name, lambda rules, form=form: write_tables(ruleset_tables(rules), form), rulesets)
    yield both(f"The reference, {sizes}", reference_page, rulesets)
    for what in ("tables", "reference"):
        yield both(f"`export {what}`, {sizes}", lambda path, what=what: scarbook("-c", path, "export", what), paths)


def campaigns_out(folder, fresh):
    paths, sizes = [campaign_file(folder, entries) for entries in (1000, 10_000)], "1,000 / 10,000 entries"
    with Campaign.open(paths[0]) as small, Campaign.open(paths[1]) as large:
        pair = small, large
        yield both("Sheets, 10 / 100 characters", sheets_page, pair)
        yield both(f"A recap of {sizes}", recap, pair)
        yield both(f"A players' recap of {sizes}", lambda campaign: recap(campaign, players=True), pair)
        yield both(f"Export {sizes}, never backed up automatically", export_campaign, pair)
        yield both(f"Back up {sizes}, never backed up automatically", backup, pair)
        # As in play, where only what has happened since the last automatic backup is replayed.
        for campaign in pair:
            back_up(campaign.path)
            for _ in range(30):
                campaign.do(Hit("Hero 1", "blunt"))
        yield both(f"Export {sizes}", export_campaign, pair)
        yield both(f"Back up {sizes}", backup, pair)
        exports = [path.with_suffix(".json") for path in paths]
        for path, campaign in zip(exports, pair, strict=True):
            path.write_bytes(export_campaign(campaign))
    yield both(f"Restore {sizes}", lambda path: restore(fresh(), path.name, path.read_bytes()), exports)
    yield both(f"`restore`, {sizes}", lambda path: scarbook("-c", fresh(), "restore", path), exports)
    for words in ("export sheets", "export recap", "export campaign", "backup"):
        yield both(f"`{words}`, {sizes}", lambda path, words=words: scarbook("-c", path, *words.split()), paths)


def measure():
    with TemporaryDirectory() as name:
        folder, numbers = Path(name), count()

        def fresh(rules=None):
            path = folder / f"{next(numbers)}.scarbook"
            Campaign.create(path, rules=rules).close()
            return path

        yield from reading(folder, fresh)
        yield from injury_tables(folder, fresh)
        yield from rules_out(fresh)
        yield from campaigns_out(folder, fresh)
