"""Whatever a reader is given, it answers with a result or a refusal."""

import gc
import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scarbook import BadInput, default_rules
from scarbook.formats.limits import MAX_CELLS, MAX_ROWS
from scarbook.formats.rosters import parse_roster, roster_template
from scarbook.formats.tables import ROLES, Adoption, check_table, parse_table, roll_table, write_tables
from tests.formats.making import raw_workbook, workbook

NUMBER = '<c r="{}"><v>1</v></c>'.format
PAST_A_LIMIT = {
    "size.csv": (lambda: b"a" * 10_000_001, "limit of 10"),
    "rows.csv": (lambda: b"1,a\n" * (MAX_ROWS + 1), "25,000 rows"),
    "cells.csv": (lambda: b"a," * (MAX_CELLS + 1), "500,000 cells"),
    "columns.csv": (lambda: b"a," * 201, "200 columns"),
    "cell.csv": (lambda: b"1," + b"a" * 20_001, "20,000 characters"),
    "quote.csv": (lambda: b'1,"' + b"a" * 200_000, "unclosed quotation"),
    "dice.csv": (lambda: b"999d999,Result\n1,a", "30 dice"),
    "faces.csv": (lambda: b"1-9999999,a", "100,000 results"),
    "size.md": (lambda: b"a" * 3_000_001, "bytes of Markdown"),
    "rows.md": (lambda: b"|d6|a|\n|-|-|\n" + b"|1|a|\n" * MAX_ROWS, "25,000 rows"),
    "list.md": (lambda: b"1. a\n" * (MAX_ROWS + 1), "25,000 rows"),
    "marks.md": (lambda: b"[" * 200_001, "200,000 marks"),
    "padded.md": (lambda: (b"|a" * 200 + b"\n" + b"|-" * 200 + b"\n" + b"x\n" * 300 + b"\n") * 9, "500,000 cells"),
    "tables.md": (lambda: b"|d6|a|\n|-|-|\n|1|a|\n\n" * 501, "500 tables"),
    "rows.txt": (lambda: b"1. a\n" * (MAX_ROWS + 1), "25,000 rows"),
    "lines.txt": (lambda: b"a\n" * 50_001, "50,000 lines"),
    "cell.txt": (lambda: b"1. a\n2. b\n" + b"c" * 20_001, "20,000 characters"),
    "tables.txt": (lambda: b"1. a\n2. b\n" * 501, "500 tables"),
    "rows.html": (lambda: b"<table>" + b"<tr><td>1" * (MAX_ROWS + 1), "25,000 rows"),
    "wide.html": (lambda: b"<table><tr><td>1<td colspan=99999>a", "200 columns"),
    "spans.html": (lambda: b"<table><tr><td>1<td colspan=199 rowspan=9999>a" + b"<tr><td>2" * 3000, "500,000 cells"),
    "rows.json": (lambda: json.dumps({"results": [{}] * (MAX_ROWS + 1)}).encode(), "25,000 rows"),
    "deep.json": (lambda: b"[" * 200_000, "nested too deeply"),
    "unpacks.xlsx": (lambda: raw_workbook(" " * 50_000_001), "when unpacked"),
    "spreads.xlsx": (lambda: raw_workbook(f"<row>{NUMBER('A1')}{NUMBER('XFD1048576')}</row>"), "500,000 cells"),
    "counts.xlsx": (lambda: raw_workbook(f'<row r="999999">{"<c><v>1</v></c>" * 999}</row>'), "500,000 cells"),
    "jumps.xlsx": (lambda: raw_workbook('<row r="999999"><c r="XX1"/><c><v>1</v></c></row>'), "500,000 cells"),
    "repeats.xlsx": (
        lambda: raw_workbook(
            '<row><c t="s"><v>0</v></c></row>' * 20_000, f"<sst><si><t>{'a' * 1_000_000}</t></si></sst>"
        ),
        "when unpacked",
    ),
    "claims.xlsx": (lambda: raw_workbook("", '<sst uniqueCount="99999999999"/>'), "500,000 cells"),
    "entities.xlsx": (lambda: raw_workbook("", '<!DOCTYPE a [<!ENTITY b "c">]><sst/>'), "not a readable"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(name):
    make, said = PAST_A_LIMIT[name]
    with pytest.raises(BadInput, match=said):
        parse_table(name, make())


def test_a_table_at_the_limit_is_read():
    text = "".join(f"{roll},Result {roll}\n" for roll in range(1, MAX_ROWS + 1))
    assert check_table(parse_table("a.csv", text.encode())).rows[-1].chance == f"1/{MAX_ROWS}"


CELLS = st.sampled_from(
    [
        *("", " ", "1", "2", "0", "00", "-1", "1-3", "4+", "2 or less", "11", "66", "9999999", "²", "٣", "3-Jan"),
        *("2026-01-01", "1/2/25", "d6", "2d6", "d66", "0d0", "Roll", "Result", "Weight", "Min", "Max", "Type", "name"),
        *(
            "vigor",
            "armor",
            "bag",
            "head",
            "control",
            "**a** b",
            "^a",
            "# a",
            "'",
            '"',
            "|",
            "<b>",
            "\0",
            "\x1e",
            "a: b",
        ),
    ]
) | st.text(max_size=4)
ROWS = st.lists(st.lists(CELLS, max_size=5), max_size=6)
VALUES = st.recursive(CELLS | st.integers(-3, 9) | st.floats() | st.none(), lambda some: st.lists(some, max_size=3))


def use(name, data):
    with suppress(BadInput):
        parse_roster(name, data).check(default_rules())
    with suppress(BadInput):
        table = parse_table(name, data)
        assert len(check_table(table).rows) == len(table.rows) > 0
        assert roll_table(table).roll.face in table.die.faces
        write_tables([table], "foundry")
        for role in ROLES:
            with suppress(BadInput):
                Adoption(role, *((None, ("control",)) if role == "injuries" else ("x",))).house(default_rules(), table)


@given(ROWS, st.sampled_from(",;\t"))
def test_any_csv(rows, separator):
    use("a.csv", "\n".join(map(separator.join, rows)).encode())


@given(ROWS, st.sampled_from(["", "", "> ", "1. ", "- "]))
def test_any_markdown(rows, prefix):
    lines = [f"{prefix}|{'|'.join(row)}|" for row in rows]
    lines[1:1] = [prefix + "|-" * len(row) + "|" for row in rows[:1]]
    use("a.md", "\n".join(lines).encode())


@given(ROWS, st.sampled_from([" ", "  ", "\t", ". ", " .... "]), st.sampled_from(["txt", "md"]))
def test_any_pasted_text(rows, gap, kind):
    use(f"a.{kind}", "\n".join(map(gap.join, rows)).encode())


@given(
    st.lists(CELLS | st.sampled_from(["<table>", "</table>", "<tr>", "<td>", "<th rowspan=2 colspan=2>", "<caption>"]))
)
def test_any_html(parts):
    use("a.html", "".join(["<table>", *parts]).encode())


@given(VALUES, st.lists(st.dictionaries(st.sampled_from(["range", "weight", "text", "name"]), VALUES) | VALUES))
def test_any_foundry_table(formula, results):
    use("a.json", json.dumps({"formula": formula, "results": results}).encode())


@given(st.binary(), st.sampled_from(["csv", "md", "json", "xlsx", "toml", "txt", "html"]))
def test_any_bytes(data, kind):
    use(f"a.{kind}", data)


@given(st.randoms(use_true_random=True))
def test_a_workbook_with_bytes_changed(random):
    def changed(data):
        at = random.randrange(len(data))
        return data[:at] + bytes([random.choice(b'019AZ"<>/ \0\xff')]) + data[at + 1 :]

    whole = random.choice([roster_template("xlsx"), TABLE])
    use("a.xlsx", changed(whole))
    inside = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(whole)) as source, zipfile.ZipFile(inside, "w") as target:
        part = random.choice([name for name in source.namelist() if "theme" not in name])
        for name in source.namelist():
            target.writestr(name, changed(source.read(name)) if name == part else source.read(name))
    use("a.xlsx", inside.getvalue())


TABLE = workbook(["d4", "Result"], [1, "head"], ["2-4", "leg"])


def test_a_refused_file_leaves_the_garbage_collector_running():
    with pytest.raises(BadInput):
        parse_table("empty.csv", b"")
    assert gc.isenabled()
