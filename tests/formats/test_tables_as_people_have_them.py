"""Tables as they come from books, web pages and other tools. Every figure here was worked by hand."""

import json
from fractions import Fraction
from pathlib import Path
from textwrap import fill

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scarbook import BadInput, ScarbookError, default_rules
from scarbook.errors import SeveralProblems
from scarbook.formats.tables import (
    PASTED,
    Adoption,
    NoRolls,
    RollTable,
    Row,
    SeveralTables,
    check_table,
    grids_in,
    look_up,
    parse_table,
    read_table,
    write_tables,
)
from tests.formats.making import AWKWARD, workbook

INPUTS = Path(__file__).parent / "inputs"
KNOCKS = [(1, 1, "Scratch"), (2, 10, "Bruise that aches"), (11, 19, "Sprain"), (20, 20, "Break")]
SIX = [(n, n, text) for n, text in enumerate(["Nick", "Bump", "Cut", "Sprain", "Break", "Worse"], 1)]


def pasted(text, name=PASTED, **told):
    return parse_table(name, text.encode(), **told)


def rows(table):
    return [(row.low, row.high, row.text) for row in table.rows]


def adopted(file, *how, **more):
    table = file if isinstance(file, RollTable) else read_table(INPUTS / file)
    return Adoption(*how, **more).house(default_rules(), table)


@pytest.mark.parametrize(
    ("file", "die", "chances"),
    [
        ("prose-modifier.md", "2d6+1", "1/6 5/9 5/18"),
        ("list-ranges.md", "d6", "1/6 1/3 1/6 1/6 1/6"),
        ("sideways.md", "2d6", "5/18 4/9 5/18"),
        ("pasted.txt", "d20", "1/20 9/20 9/20 1/20"),
        ("bullets.md", "d20", "1/20 9/20 9/20 1/20"),
        ("roll20.csv", "d10", "9/10 1/10"),
        ("split.md", "d6", "1/6 1/6 1/6 1/6 1/6 1/6"),
        ("split-column.md", "d6", "1/3 1/3 1/6 1/6"),
        ("html-table.md", "d4", "3/4 1/4"),
        ("d10-zero.md", "d10", "1/10 3/10 1/10 1/10 1/5 1/5"),
        ("starred.md", "2d6", "1/36 7/18 1/6 7/18 1/36"),
        ("dash-roll.md", "3d6", "1/2 1/2"),
        ("two-dice-columns.md", "d20", "1/5 1/5 1/5 3/20 3/20 1/10"),
        ("prefixed.json", "d4", "1/4 1/2 1/4"),
        ("percentile.csv", "d100", "1/2 1/2"),
    ],
)
@pytest.mark.parametrize("is_pasted", [False, True])
def test_the_odds_of_each_sample(file, die, chances, is_pasted):
    found = check_table(parse_table(PASTED if is_pasted else file, (INPUTS / file).read_bytes()))
    assert (found.die, [row.chance for row in found.rows], found.gaps, found.overlaps) == (die, chances.split(), (), ())


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.md", "a.xlsx"])
def test_pasted_text_is_the_same_however_it_was_saved(name):
    text = (INPUTS / "pasted.txt").read_text().replace("It swells", "It swells, and throbs")
    data = workbook(*([line] for line in text.splitlines())) if name == "a.xlsx" else text.encode()
    assert rows(parse_table(name, data)) == [
        (1, 1, "Scratch. Nothing more."),
        (2, 10, "Bruise. It aches for a day or two."),
        (11, 19, "Sprain. It swells, and throbs."),
        (20, 20, "Break. It needs a splint."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "d20 Result\n1 Scratch\n2–10 Bruise that\naches\n11–19 Sprain\n20 Break",
        "KNOCKS\nRoll a d20.\n\n1) Scratch\n2-10) Bruise that ach-\nes\n11-19) Sprain\n20) Break",
        "d20\n1 Scratch\n2-10 Bruise that\n\n47\n\fChapter Three\nd20\n\naches\n11-19 Sprain\n20 Break\n48",
        "d20 Result\n1 Scratch\n2-10 Bruise that aches\nPage 12\nd20 Result\n11-19 Sprain\n20 Break",
        "d20\n1 Scratch\n2-10 Bruise that aches\n\n212 Wounds and healing\n\n11-19 Sprain\n20 Break",
        "d20\n1 Scratch\n2-10 Bruise that aches\n11-19 Sprain\n20 Break\nCHAPTER 9 | WOUNDS\n272",
        "Result Near d20 Far d20\nScratch 1 1-2\nBruise that aches 2-10 3\nSprain 11-19 4\nBreak 20 5-20",
        "1 ........ Scratch\n2-10 . . . . Bruise that aches\n11-19……Sprain\n20 ... Break",
        "1 .... Scratch\n2-10 …… Bruise that aches\n11-19 ....... Sprain\n20.....Break",
        "d20\n1 Scratch\n2-10 Bruise that aches\n11-19 Sprain\n20 Break\n* Armor does not help.\n† Nor does luck.",
        "Scratch ........ 1\nBruise that aches .... 2-10\nSprain ...... 11-19\nBreak ........ 20",
        "Result d20\nScratch 1\nBruise that aches 2-10\nSprain 11-19\nBreak 20",
        "d20\tResult\n1\tScratch\n2-10\tBruise that\naches\n11-19\tSprain\n20\tBreak",
        "Result        d20\nScratch       1\nBruise that aches  2-10\nSprain        11-19\nBreak         20",
        "d20\nResult\n1\nScratch\n2-10\nBruise that\naches\n11-19\nSprain\n20\nBreak",
        "d20\n1\n2-10\n11-19\n20\nScratch\nBruise that aches\nSprain\nBreak",
        "1 Scratch 2-10 Bruise that aches 11-19 Sprain 20 Break",
        "d20 Result d20 Result\n1 Scratch 11-19 Sprain\n2-10 Bruise that aches 20 Break",
        "• 1 – Scratch\n• 2 to 10 – Bruise that aches\n• 11-19 – Sprain\n• 20 – Break",
        "d20\r\n01: Scratch\r\n02-10: Bruise\u00a0that aches\r\n11-19: Sprain\r\n20+: Break\r\n",
        "+---+---+\n| d20 | Result |\n+===+===+\n| 1 | Scratch |\n| 2-10 | Bruise that aches |\n| 11-19 | Sprain |\n"
        "| 20 | Break |",
        "## Knocks\n* **1** Scratch\n* **2-10** *Bruise* that aches\n* **11-19** Sprain\n* **20** Break",
        "d20\t1\t2-10\t11-19\t20\nResult\tScratch\tBruise that aches\tSprain\tBreak",
        "1        2-10               11-19   20\nScratch  Bruise that aches  Sprain  Break",
        "<h2>Knocks</h2><table><thead><tr><th colspan=2>Knocks<tr><th>d20<th>Result</thead>\n<tr><td>1<td>Scratch"
        '<tr><td rowspan="2">2&ndash;10<td>Bruise <i>that</i><tr><td>aches<tr><td>11-19<td>Sprain<tr><td>20<td>Break',
    ],
)
def test_text_as_it_is_pasted(text):
    table = pasted(text)
    assert (table.die.name, rows(table)) == ("d20", KNOCKS)


@pytest.mark.parametrize(
    "text",
    [
        "1 Nick   3 Cut      5 Break\n2 Bump   4 Sprain   6 Worse",
        "1,Nick,3,Cut,5,Break\n2,Bump,4,Sprain,6,Worse",
        "d6,Result,,d6,Result\n1,Nick,,4,Sprain\n2,Bump,,5,Break\n3,Cut,,6,Worse",
        "d6,1,2,3\nResult,Nick,Bump,Cut\nd6,4,5,6\nResult,Sprain,Break,Worse",
        "# A\n|d6|R|\n|-|-|\n|1|Nick|\n|2|Bump|\n\\page\n|d6|R|\n|-|-|\n|3|Cut|\n|4|Sprain|\n\n"
        "# A (continued)\n|5|Break|\n|-|-|\n|6|Worse|",
    ],
)
def test_a_table_in_parts(text):
    assert rows(pasted(text)) == SIX


@pytest.mark.parametrize("mark", ["", "."])
def test_a_wrapped_line_that_starts_with_a_number_is_no_row(mark):
    table = pasted(f"d4\n1{mark} Rest for\n2 days.\n2{mark} Lose\n1 Vigor and roll\n1d4 more.\n3-4{mark} Fall.")
    assert rows(table) == [(1, 1, "Rest for 2 days."), (2, 2, "Lose 1 Vigor and roll 1d4 more."), (3, 4, "Fall.")]
    assert "'2 days.' and '1 Vigor and roll'" in table.notes[0]


def test_rolls_in_any_order_and_results_that_are_signed():
    assert sorted(rows(pasted("d6\n1 Nick\n4 Sprain\n2 Bump\n5 Break\n3 Cut\n6 Worse"))) == SIX
    assert rows(pasted("4-6 Good\n3 Fair\n1-2 Bad")) == [(4, 6, "Good"), (3, 3, "Fair"), (1, 2, "Bad")]
    assert rows(pasted("1 -1 to hit\n2 +2 to hit")) == [(1, 1, "-1 to hit"), (2, 2, "+2 to hit")]


def test_whatever_is_left_out_or_joined_is_noted():
    assert pasted("d2\n1 A ﬁnger swel-\nls\n\n- 31 -\n\nHealing\n2 Nothing").notes == (
        "Left out, as no part of a row: '- 31 -' and 'Healing'.",
        "Joined where a hyphen ended a line: 'swells'.",
    )


WORDS = st.lists(st.sampled_from(["aches", "badly,", "for", "3 days", "1d4", "The", "arm."]), max_size=12)


@given(st.lists(st.tuples(st.integers(1, 4), WORDS), min_size=2, max_size=8), st.integers(20, 50), st.booleans())
def test_any_table_survives_being_wrapped(parts, width, hangs):
    wanted, lines, low = [], [], 1
    for size, words in parts:
        high, text = low + size - 1, " ".join(["Cut", *words])
        wanted.append((low, high, text))
        roll = str(low) if size == 1 else f"{low}-{high}"
        lines.append(fill(f"{roll + '.':7}{text}", width, subsequent_indent=" " * 7 * hangs))
        low = high + 1
    assert rows(pasted("\n".join([f"d{low - 1}", *lines]))) == wanted


def test_columns_of_words_keep_their_wrapped_lines():
    table = pasted(
        "d2   Injury      Effect\n1    Split lip   Speech is\n                 thick.\n2    Torn side   It hurts."
    )
    assert [row.cells for row in table.rows] == [("Split lip", "Speech is thick."), ("Torn side", "It hurts.")]


def test_two_tables_in_one_paste_are_two():
    text = "Cuts\nd2 Result\n1 Nick\n2 Gash\nBurns\nd4 Result\n1-3 Singe\n4 Char"
    with pytest.raises(SeveralTables) as several:
        pasted(text)
    assert several.value.names == ["Cuts", "Burns"]
    assert rows(pasted(text, table="cuts")) == [(1, 1, "Nick"), (2, 2, "Gash")]


@pytest.mark.parametrize("name", [PASTED, "a.csv", "a.md"])
@pytest.mark.parametrize(
    "text", ["Scratch\nBruise\nBreak", "- Scratch\n- Bruise\n- Break", "d20\nOn a one, a scratch\nElse a bruise\nOr so"]
)
def test_what_has_no_rolls_is_equally_likely_only_when_someone_says_so(name, text):
    with pytest.raises(NoRolls) as refusal:
        pasted(text, name)
    assert refusal.value.remedy == "plain_list"
    assert [row.chance for row in check_table(pasted(text, name, plain_list=True)).rows] == ["1/3"] * 3


def test_a_plain_list_keeps_its_numbers_as_words():
    assert rows(pasted("2 wolves\n3 crows, hungry", plain_list=True)) == [(1, 1, "2 wolves"), (2, 2, "3 crows, hungry")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("d6\n1 Nick that 4 Sprain\nbleeds\n2 Bump 5 Break\n3 Cut 6 Worse", "row 3: It is unclear which"),
        ("d4\n1\n2\n3-4\nNick\nBump", "row 2: The roll '1' has no result"),
        ("d6\n1-3. Nick\n6-4. Bump", "row 3: .*backwards"),
        ("Rope 2\nOil 5\nTorch 1", "no rolls or weights"),
        ("2 wolves\n3 crows\n1 bear", "no rolls or weights"),
        ("!import-table-item --A --Cut --1 --\nBreak --9 --", "row 2: This is not a whole Roll20 command"),
        ("!import-table-item --Knocks", "row 1: This is not a whole Roll20 command"),
    ],
)
def test_a_layout_that_is_not_understood_is_refused(text, said):
    with pytest.raises(BadInput, match=said):
        pasted(text)


@pytest.mark.parametrize("form", ["{},{}", "{}\t{}", "{}  {}", "|{}|{}|", "<tr><td>{}<td>{}"])
def test_every_format_reads_rolls_alike(form):
    cells = [("2d6", "Result"), ("2†", "A"), ("3 or 11", "B"), ("4 & 5", "C"), ("6 thru 10", "D"), (">11", "E")]
    text = "<table>" * ("<" in form) + "\n".join(form.format(*pair) for pair in cells)
    assert rows(pasted(text)) == [(2, 2, "A"), (3, 3, "B"), (11, 11, "B"), (4, 5, "C"), (6, 10, "D"), (12, 12, "E")]


def test_a_list_of_rolls_and_a_ten_shown_as_zero():
    assert rows(pasted("|2d6|R|\n|-|-|\n|3, 11|Arm|")) == [(3, 3, "Arm"), (11, 11, "Arm")]
    assert rows(pasted("d10,R\n1-9,a\n0,b")) == [(1, 9, "a"), (10, 10, "b")]


def test_roll20_commands_come_back_as_they_were_written():
    table = RollTable("Odd", "d10", tuple(Row(n, n, text) for n, text in enumerate(AWKWARD, 1)))
    ((name, text),) = write_tables([table], "roll20").items()
    assert rows(pasted(text, name)) == rows(table)


@pytest.mark.parametrize(
    ("rolled", "face", "result"), [("00", 100, "High"), ("130", 130, "High"), ("05", 5, "Low"), ("-3", -3, "Low")]
)
def test_a_real_roll(cli, rolled, face, result):
    done = json.loads(cli("table", "roll", INPUTS / "percentile.csv", "--rolled", rolled, "--json"))
    assert (done["roll"]["face"], done["results"]) == (face, [result])


def test_a_modified_roll_takes_its_own_row_and_an_impossible_one_is_refused():
    assert look_up(pasted("d4,R\n1-4,a\n5,b\n6,c"), "5").results == ("b",)
    with pytest.raises(BadInput, match="cannot be 17"):
        look_up(pasted("d66,R\n11-66,a"), "17")


def test_a_row_with_a_dash_is_aimed_only():
    body = adopted("dash-roll.md", "body", "x", renames={"eye": "face"})["bodies"]["x"]
    assert body == {"die": "3d6", "table": {"3-10": "torso", "11-18": "leg"}, "aimed_only": ["face"]}


def test_a_matrix_of_locations_asks_which_column():
    with pytest.raises(BadInput) as refusal:
        adopted("matrix.md", "body", "x")
    assert (refusal.value.remedy, refusal.value.candidates) == ("column", ("From the front", "From behind"))
    body = adopted("matrix.md", "body", "x", column="from behind")["bodies"]["x"]
    assert body["table"] == {"1-2": "head", "3-4": "back", "5-6": "right leg"}


def test_a_matrix_of_types_gives_each_its_column():
    def texts(**how):
        made = adopted("matrix-types.md", "wound text", **how)["wound_text"].values()
        return {one["types"][0]: one["table"]["4"] for one in made}

    assert texts(types=("blunt",)) == {"blunt": "A break"}
    assert texts() == {"slashing": "A gash", "piercing": "A hole", "blunt": "A break"}
    with pytest.raises(BadInput, match="which words are for fire"):
        texts(types=("fire",))


def test_either_column_of_rolls():
    table = read_table(INPUTS / "two-dice-columns.md", rolls="missile")
    assert rows(table)[2] == (7, 15, "Torso")
    assert table.roll_columns == ("Melee d20", "Missile d20")
    assert rows(pasted("Place,Near,Far\nHead,1-2,1\nLeg,3-6,2-6", rolls="far")) == [(1, 1, "Head"), (2, 6, "Leg")]


def test_the_columns_of_an_injury():
    def first(**how):
        name, injury = next(
            iter(adopted("extra-columns.csv", "injuries", types=("control",), **how)["injuries"].items())
        )
        return name, injury["description"]

    assert first() == ("Split lip", "Speech is thick.")
    assert first(name_column="effect", description_column="injury") == ("Speech is thick.", "Split lip")
    with pytest.raises(BadInput, match="which column describes"):
        adopted(pasted("d1,Injury,Days,Rule\n1,Limp,3,Slow"), "injuries", types=("control",))


@pytest.mark.parametrize(
    ("file", "places"),
    [
        ("abbreviated.md", ["head", "torso", "right arm", "left arm", "left leg"]),
        ("prefixed.json", ["head", "torso", "left leg"]),
        (pasted("1 Rt. Arm\n2 Claw, left\n3 Head (-5)"), ["right arm", "left hand", "head"]),
    ],
)
def test_places_with_their_sides(file, places):
    body = adopted(file, "body", "x", renames={"body": "torso", "claw": "hand"})["bodies"]["x"]
    assert list(body["table"].values()) == places


def test_every_unknown_place_is_reported_at_once():
    with pytest.raises(SeveralProblems) as refusal:
        adopted(pasted("1 Skull\n2 Head\n3 Chest\n4 L. Claw"), "body", "x")
    found = [(one.place, one.field[1]) for one in refusal.value.problems]
    assert found == [(("Roll 1",), "skull"), (("Roll 3",), "chest"), (("Roll 4",), "left claw")]


def test_tables_of_one_name_are_told_apart():
    with pytest.raises(SeveralTables) as several:
        read_table(INPUTS / "same-names.md")
    assert several.value.names == ["Wolf: Hit locations", "Bear: Hit locations"]
    assert read_table(INPUTS / "same-names.md", table="bear").rows[1].text == "Back"


def test_a_chance_is_never_rounded_to_certain(cli):
    shown = cli("table", "check", INPUTS / "tiny-chance.csv")
    assert f"{Fraction(6**6 - 1, 6**6)}  >99.9%" in shown
    assert "<0.1%" in shown


def test_a_pasted_table_is_shown_before_it_is_adopted(cli):
    cli("new")
    adopt, text = ("table", "adopt", "-", "--as", "body", "--name", "crab"), "d6\n1-4 Back\n5-6 R. Leg"
    shown = cli(*adopt, "--preview", typed=text)
    assert "66.7%  Back" in shown
    assert "5-6  right leg" in shown
    assert "crab" not in cli("rules", "show", "bodies")
    done = cli(*adopt, typed=text)
    assert done.index("right leg") < done.index("House rules adopted")


@pytest.mark.parametrize(("answer", "is_adopted"), [("n", False), ("y", True)])
def test_a_terminal_is_asked(cli, monkeypatch, answer, is_adopted):
    monkeypatch.setattr("scarbook.cli.tables.can_ask", lambda: True)
    cli("table", "adopt", INPUTS / "starred.md", "--as", "body", "--name", "x", "--into", "h.toml", typed=answer)
    assert Path("h.toml").exists() == is_adopted


def test_a_list_needs_saying_but_injuries_under_headings_do_not(cli):
    text = "Name,Description\nSalt Cough,Damp air stays."
    with pytest.raises(ScarbookError) as refusal:
        cli("table", "roll", "-", typed=text)
    assert refusal.value.printed.endswith("You can add --plain-list.")
    shown = cli("table", "adopt", "-", "--as", "injuries", "--type", "control", "--preview", typed=text)
    assert "Salt Cough (control)  Damp air stays." in shown


INJURY_ROWS = [
    ["Severity", "Injury", "Vigor", "Heals"],
    ["1-3", "Bump", "", "2d6 days"],
    ["4+", "Break", "1d4", "never"],
]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xlsx", workbook(Blunt=INJURY_ROWS)),
        ("Blunt.csv", "\n".join(map(",".join, INJURY_ROWS)).encode()),
        ("a.md", b"# Blunt\n|Severity|Injury|Vigor|Heals|\n|-|-|-|-|\n|1-3|Bump||2d6 days|\n|4+|Break|1d4|never|"),
        (PASTED, "\n".join(["Blunt", *("".join(f"{cell:10}" for cell in row) for row in INJURY_ROWS)]).encode()),
        ("Blunt.txt", "\n".join(map("\t".join, INJURY_ROWS)).encode()),
    ],
    ids=["workbook", "csv", "markdown", "spaces", "tabs"],
)
def test_any_source_gives_the_same_grid(name, data):
    (grid,) = grids_in(name, data)
    assert (grid.name, [cells for _, cells in grid.lines]) == ("Blunt", INJURY_ROWS)


def test_a_cell_is_placed_by_sheet_row_and_column():
    _, fire = grids_in("a.xlsx", workbook(Blunt=INJURY_ROWS, Fire=[[], *INJURY_ROWS]))
    assert fire.place(fire.lines[1][0], "Vigor") == "sheet 'Fire', row 3, column Vigor"
