import json
import os
from datetime import date
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from scarbook import BadInput, TableDice
from scarbook.formats.tables import SeveralTables, check_table, parse_table, read_table, roll_table
from tests.formats.making import workbook

SAMPLES = os.environ.get("SCARBOOK_SAMPLE_TABLES", "")
CLEAN = [("1/6", "Cut, deep"), ("2/3", "Bruise"), ("1/6", "Break")]


def checked(name, content, **options):
    return check_table(parse_table(name, content.encode() if isinstance(content, str) else content, **options))


def odds(*arguments, **options):
    return [(row.chance, row.text) for row in checked(*arguments, **options).rows]


@pytest.mark.parametrize(
    "text",
    [
        '2d6,Result\n2-4,"Cut, deep"\n5-9,Bruise\n10-12,Break',
        "\ufeff2D6;Result\r\n4 or less;Cut, deep\r\n5–9;Bruise\r\n10+;Break\r\n;\r\n",
        "Result\tRoll (2d6)\nCut, deep\t2 to 4\n\nBruise\t5−9\nBreak\t10 - 12\n",
        "Wounds (2d6),\n,\nRoll,Result\n2-4,Cut, deep\n5-9,Bruise\n10-12,Break\nFrom our book,",
        '2-4,"Cut, deep"\n5-9,Bruise\n10-12,Break',
        'Min,Max,Result\n2,4,"Cut, deep"\n5,9,Bruise\n10,12,Break',
        'Result,Weight\n"Cut, deep",1\nBruise,4\nBreak,1',
        '2d6,Result\n04-Feb,"Cut, deep"\nSep-05,Bruise\n10/12/2026,Break',
        'd6,Result\n1E+00,"Cut, deep"\n2-5,Bruise\n6.00E+00,Break',
        'd6,Result\n1.0,"Cut, deep"\n2-5,Bruise\n6.,Break',
        '2d6,Result,2d6,Result\n2-4,"Cut, deep",10-12,Break\n5-9,Bruise',
        '1d6−1,Result\n0,"Cut, deep"\n1-4,Bruise\n5,Break',
        'Roll,Result\n11-16,"Cut, deep"\n21-56,Bruise\n61-66,Break',
        '2d6,Result\n11-16,"Cut, deep"\n21-56,Bruise\n61-66,Break',
    ],
)
def test_csv_as_people_save_it(text):
    assert odds("wounds.csv", text) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "| `dice: 2d6` | Result |\n|---|---|\n| 2-4 | Cut, deep |\n| 5-9 | Bruise |\n| 10-12 | Break |\n^wounds",
        "---\ntitle: x\n---\nWords\n\n2d6 | Result\n:-: | --\n"
        "**2–4** | *Cut*,<br>deep\n5-9 | [Bruise](x)\n10+ | [[Break]]\n\nMore",
        "# 2d6 wounds\n| | |\n|-|-|\n| Roll | Result |\n| 2-4 | Cut, deep |\n \n| 5-9 | Bruise |\n| 10-12 | Break |",
        "| | |\r|-|-|\r| 2-4 | Cut, deep |\r| 5-9 | Bruise |\r| 10-12 | Break |",
        "|Item|Cost|\n|-|-|\n|Rope|2|\n|Oil|5|\n\n"
        "> |2d6|Result|\n> |-|-|\n> |2-4|Cut, deep|\n> |5-9|Bruise|\n> |10-12|Break|",
        "| 2d6 | 2-4 | 5-9 | 10-12 |\n|-|-|-|-|\n| Result | Cut, deep | Bruise | Break |",
        "Roll 2d6 and look below.\n\n"
        "| Roll | Result |\n|-|-|\n| 4 or less | Cut, deep |\n| 5-9 | Bruise |\n| 10+ | Break |",
    ],
)
def test_markdown_as_people_write_it(text):
    assert odds("wounds.md", text) == CLEAN


def test_the_name_opens_the_text_whatever_the_order_of_columns():
    assert odds("a.csv", "Effect,Wound,d2\nSore,Rib,1-2") == [("1", "Rib: Sore")]


def test_a_numbered_list_is_a_table():
    assert odds("a.md", "## Falls\n1. Winded\n1. Bruised\n   - badly\n1. Broken") == [
        ("1/3", text) for text in ("Winded", "Bruised", "Broken")
    ]


def test_ranges_that_a_spreadsheet_made_into_dates():
    rows = [["d100", "Result"], [date(2026, 3, 1), "a"], [date(2026, 4, 10), "b"], [date(2025, 11, 1), "c"]]
    found = checked("a.xlsx", workbook(Notes=[["Read me"]], Table=[*rows, ["26-00", "d"]]))
    assert [row.range for row in found.rows] == [(1, 3), (4, 10), (11, 25), (26, 100)]
    assert "3 ranges into dates" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "die", "chances"),
    [
        ("d100,Result\n01-98,a\n99-00,b", "d100", ["49/50", "1/50"]),
        ("d%,Result\n00-49,a\n50-99,b", "d100-1", ["1/2", "1/2"]),
        ("d66,Result\n1-33,a\n34-66,b", "d66+0", ["1/2", "1/2"]),
        ("Roll,Result\n3-10,a\n11-18,b", "3d6", ["1/2", "1/2"]),
        ("d4-3,Result\n−2 to −1,a\n0-1,b", "d4-3", ["1/2", "1/2"]),
        ("d2\nSprain\nBreak", "d2", ["1/2"] * 2),
        ("d4,1d6 damage\n1-3,a\n4,b\n5+,c", "d4", ["3/4", "1/4", "0"]),
    ],
)
def test_the_die(text, die, chances):
    found = checked("a.csv", text)
    assert (found.die, [row.chance for row in found.rows]) == (die, chances)


@pytest.mark.parametrize(
    ("text", "rows"), [("Result\nTake 1d4; rest\nb\nc, or d\ne", 4), ("Name,Days\nSprain,3\nBreak,40", 2)]
)
def test_a_plain_list(text, rows):
    with pytest.raises(BadInput, match="plain list"):
        checked("a.csv", text)
    found = checked("a.csv", text, plain_list=True)
    assert (found.die, [row.chance for row in found.rows]) == (f"d{rows}", [f"1/{rows}"] * rows)


def test_a_die_that_was_not_named_is_never_assumed_silently():
    assert "read as 2d6" in checked("a.csv", "2-6,a\n7-12,b").notes[0]
    assert not checked("a.csv", "2d6,Result\n2-6,a\n7-12,b").notes
    assert checked("a.csv", "3-6,a\n7-20,b", die="2d4 + 1d12").gaps == ()


def test_chances_agree_with_counting_every_roll():
    spans = [(15, 20), (3, 8), (8, 12), (14, 14)]
    found = checked("a.csv", "2d4 + 1d12,Result\n" + "".join(f"{low}-{high},x\n" for low, high in spans))
    rolls = [sum(dice) for dice in product(range(1, 5), range(1, 5), range(1, 13))]
    counted = [Fraction(sum(low <= roll <= high for roll in rolls), len(rolls)) for low, high in spans]
    assert [Fraction(row.chance) for row in found.rows] == counted
    assert (found.gaps, found.overlaps) == ((13,), (8,))


def foundry(formula, *results):
    return json.dumps({"name": "Wounds", "formula": formula, "results": results})


def test_each_shape_of_foundry_result():
    text = foundry(
        "1d4",
        {"type": 0, "text": "<p>Down for [[/r 1d4]]</p><p>rounds &amp; more</p>", "range": [1, 1], "weight": 9},
        {"type": "document", "text": "@UUID[Item.a]{Stunned}", "range": ["2", 2.0]},
        {"type": "text", "name": "", "description": "<b>Cut</b> deep", "range": [3, 3]},
        {"type": "text", "name": "A < B", "description": "<p>So it is</p>", "range": [4, 4]},
    )
    texts = ["Down for 1d4 rounds & more", "Stunned", "Cut deep", "A < B: So it is"]
    assert odds("a.json", text) == [("1/4", text) for text in texts]


def test_foundry_weights_count_only_without_a_formula():
    results = {"text": "a", "weight": 60, "range": [1, 1]}, {"text": "b", "weight": 6, "range": [2, 2]}
    assert odds("a.json", foundry("", *results)) == [("10/11", "a"), ("1/11", "b")]
    assert odds("a.json", foundry("1d2", *results)) == [("1/2", "a"), ("1/2", "b")]
    assert odds("a.json", foundry("1d66", *results))[0] == ("1/66", "a")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", "d6,Result\n1-3,a\nfour,b\n5-6,c", "row 3: 'four' is not a range"),
        ("a.csv", "d6,Result\n1-3x,a\n4,b\n5-6,c", "row 2: '1-3x' is not a range"),
        ("a.csv", "d6,Result\none,a\n2,b\n3-6,c", "row 2: 'one' is not a range"),
        ("a.csv", "Roll,Result\n,a\n2,b\n3-6,c", "row 2: 'a' has no roll"),
        ("a.csv", "Roll,Result\none,a\ntwo,b", "row 2: 'one' is not a range"),
        ("a.csv", "Result,Weight\na,1\nb,2\nTotal,3", "row 4: .*totals"),
        ("a.csv", "d6,Result\n1-3,a\n6-4,b", "row 3: .*backwards"),
        ("a.csv", "d6,Result\n1-3,a\n,b\n4-6,c", "row 3: 'b' has no roll"),
        ("a.csv", "Roll,Result\n4-9,a\n10-17,b", "No die is named"),
        ("a.csv", "2d20kh,Result\n1-9,a\n10-20,b", "not a dice formula"),
        ("a.csv", "d6,Result\n", "no rows"),
        ("a.csv", "", "no roll table"),
        ("a.md", "Only words", "no roll table"),
        ("a.md", "|d2|Result|\n|-|-|\n|1|a|b|\n|2|c|", "row 3: This has more cells"),
        ("a.json", "{", "not valid JSON"),
        ("a.json", '{"name": "Ann"}', "not a Foundry RollTable"),
        ("a.json", foundry("1d6", {"text": "a"}), "result 1: range"),
        ("a.json", foundry("2d20kh", {"text": "a", "range": [1, 20]}), "not a dice formula"),
        ("a.xlsx", "d6,Result", "not a readable XLSX"),
        ("a.pdf", "", "must be a .json"),
    ],
)
def test_refusals(name, text, said):
    with pytest.raises(BadInput, match=f"^{name}: .*{said}"):
        checked(name, text)


def test_one_of_several_tables_must_be_chosen():
    text = "".join(f"# {name}\n|d2|Result|\n|-|-|\n|1-2|{name}|\n\n" for name in ("Cuts", "Burns"))
    with pytest.raises(SeveralTables) as refusal:
        checked("a.md", text)
    assert refusal.value.names == ["Cuts", "Burns"]
    assert odds("a.md", text, table="burns") == odds("a.md", text, table="2") == [("1", "Burns")]


def test_rolling():
    table = parse_table("a.csv", b"2d6,Result\n2-7,low\n7-11,high")
    results = [roll_table(table, TableDice(given={"table": face})).results for face in (2, 7, 12)]
    assert results == [("low",), ("low", "high"), ()]
    dice = TableDice(Random(1))
    assert sum(roll_table(table, dice).roll.face == 7 for _ in range(3600)) == pytest.approx(600, abs=70)


@pytest.mark.skipif(not SAMPLES, reason="other people's tables are not shipped: set SCARBOOK_SAMPLE_TABLES")
@pytest.mark.parametrize(
    ("name", "rows", "last", "gaps", "overlaps"),
    [
        ("foundry-legacy-zero-hp-injuries.json", 100, "1/101", (101,), ()),
        ("foundry-v10-morkborg-broken.json", 5, "1/4", (), (2,)),
        ("foundry-v12-shape-melee-crits.json", 17, None, (), ()),
        ("md-grievous-wounds-2d6.md", 11, "1/36", (), ()),
        ("md-mythras-loss-of-control.md", 9, "1/50", (), ()),
    ],
)
def test_real_tables(name, rows, last, gaps, overlaps):
    found = check_table(read_table(Path(SAMPLES, name)))
    assert (len(found.rows), found.gaps, found.overlaps, found.notes) == (rows, gaps, overlaps, ())
    assert last in (None, found.rows[-1].chance)
