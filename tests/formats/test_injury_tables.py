"""Injury tables out to files and back in."""

import csv
import io
import json
import tomllib
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scarbook import Add, Armor, BadInput, Blow, Campaign, Hit, Rider, Sheet, default_rules, house_rules
from scarbook.formats.injury_tables import (
    parse_injury_tables,
    read_injury_tables,
    show_injury_tables,
    write_injury_tables,
)
from scarbook.formats.printing import reference_page
from scarbook.formats.row_words import effects_words
from scarbook.formats.tables import PASTED, TABLE_FORMATS, Adoption, ruleset_tables, write_tables
from scarbook.heroes_bane.in_force import row_in_force
from scarbook.odds import blow_odds
from scarbook.rulesets import shipped
from scarbook.rulesets.injury_tables import InjuryRow, rows_of
from tests.odds.played import fighter
from tests.rules import invented

RULES = default_rules()
EXAMPLES = Path(__file__).parents[2] / "examples"
VEST = (Armor("vest", "leather", ("torso", "head", "legs"), durability=3),)
BLUNT = (
    "d12,Injury,Description,Vigor,Conditions,Heals\n"
    "1-6,Thump,It smarts.,1,,2 days\n"
    '7-10,Snap,It breaks.,1d4,"fracture on 5+, dazzled 1d3 rounds",3 weeks\n'
)


def read(text, name="table.csv", rules=RULES, **how):
    data = text.encode() if isinstance(text, str) else text
    return parse_injury_tables(rules, name, data, Adoption("injury-table", **how))


def adopted(text, name="table.csv", rules=RULES, **how):
    return house_rules(read(text, name, rules, **how).house(rules), rules.base)


def refusal(*arguments, **how):
    with pytest.raises(BadInput) as caught:
        read(*arguments, **how)
    return str(caught.value)


def odds(rules, blow, **target):
    found = blow_odds(rules, fighter(rules, **target), blow)
    return found.band, found.vigor, found.morale, found.wear, found.conditions


def typed_over(data, **cells):
    """A workbook with some cells changed, each named as Sheet_A1."""
    book, saved = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    for place, value in cells.items():
        sheet, cell = place.split("_")
        book[sheet][cell] = value
    book.save(saved)
    return saved.getvalue()


@pytest.fixture(scope="module")
def workbook():
    return write_injury_tables(RULES)


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_adopted_unchanged_the_export_gives_the_same_odds_and_is_not_the_books(kind):
    after = adopted(write_injury_tables(RULES, kind), f"tables.{kind}", book=True)
    assert {"blunt", "blunt, leg", "psychic"} <= after.injury_tables.keys()
    assert not any(table.book for table in after.injury_tables.values())
    for damage in RULES.types:
        for armor in ((), VEST):
            assert odds(after, Blow(damage), armor=armor) == odds(RULES, Blow(damage), armor=armor)


@settings(max_examples=8, deadline=None)
@given(st.data(), st.sampled_from(invented.TYPES), st.sampled_from(["xlsx", "csv"]))
def test_so_does_an_export_of_generated_house_rules(data, damage, kind):
    tables = invented.written(data.draw(invented.tables([damage], 2)))
    rules = house_rules(data.draw(invented.house_effects(damage)) | {"injury_tables": tables})
    after = adopted(write_injury_tables(rules, kind), f"tables.{kind}", rules)
    assert not after.injury_tables.keys() & tables.keys()
    for blow in (*map(Blow, {damage, "acid"}), Blow("piercing", "torso", rider=Rider(damage, -4))):
        assert odds(after, blow, armor=VEST) == odds(rules, blow, armor=VEST)


def test_an_unchanged_workbook_keeps_our_wound_text(workbook):
    def said(rules):
        with Campaign.create(rules=rules, seed=1) as campaign:
            campaign.do(Add(Sheet("Mara")))
            return [s.text for s in campaign.do(Hit("Mara", "blunt", at="torso", d12=5)).steps if s.kind == "narration"]

    assert said(adopted(workbook, "t.xlsx")) == said(RULES) != []


def test_only_rows_that_were_typed_over_are_shown_and_marked_as_the_books(workbook):
    changed = typed_over(workbook, Blunt_F3="1d6", Blunt_D3="Split lip")
    found = read(changed, "t.xlsx", book=True)
    [table] = [table for table in found.tables.values() if table.book]
    assert (table.types, table.at, [row.severity for row in rows_of(table)]) == (("blunt",), ("face",), ["2"])
    [shown] = show_injury_tables(RULES, found).tables
    assert ([row.words for row in shown.rows], shown.falls_through) == (["Split lip"], [])
    once = house_rules(found.house(RULES))
    assert adopted(changed, "t.xlsx", once, book=True).injury_tables == once.injury_tables


def test_the_workbook_is_easy_to_type_in_and_holds_no_formula():
    rows = "Severity | Injury | Vigor\n1-12 | =1+1 | -2"
    rules = house_rules(
        {"types": {"history": {}, "a/b": {}}, "injury_tables": {"x": {"types": ["fire"], "rows": rows}}}
    )
    book = openpyxl.load_workbook(io.BytesIO(write_injury_tables(rules)))
    assert (book.sheetnames[0], book.sheetnames[-2:]) == ("How to", ["History 2", "A b"])
    sheet = book["Fire"]
    assert (sheet.freeze_panes, sheet["D2"].value, sheet["D2"].data_type) == ("D2", "=1+1", "s")
    assert {cell.number_format for cell in sheet[2]} == {sheet.column_dimensions["E"].number_format} == {"@"}
    text = write_injury_tables(rules, "csv")
    assert b",'=1+1," in text
    assert rows_of(read(text, rules=rules).tables["fire, leg"])[0].injury == "=1+1"


def test_the_blank_workbook_takes_a_table_for_a_type_and_one_for_a_part():
    blank = write_injury_tables(RULES, blank=True)
    assert "Nothing has been typed" in refusal(blank, "b.xlsx")
    after = adopted(typed_over(blank, Blunt_F8=5, Head_F8=2), "b.xlsx")
    assert list(after.injury_tables) == ["blunt", "head"]
    with Campaign.create(rules=after) as campaign:
        campaign.do(Add(Sheet("Mara", vigor=20)))
        campaign.do(Hit("Mara", "blunt", at="head", d12=7))
        assert campaign.character("Mara").fighter.vigor == 13


def test_every_bad_cell_is_named_at_once(workbook):
    bad = typed_over(
        workbook, Blunt_F3="lots", Blunt_J3="soon", Fire_B5="elbow", Fire_G5="x", Cold_C4=2, Cold_H9="bleding"
    )
    lines = refusal(bad, "t.xlsx").splitlines()
    assert lines[0] == "t.xlsx: There are 6 mistakes."
    places = [("Blunt", 3, "Vigor"), ("Blunt", 3, "Heals"), ("Fire", 5, "Location"), ("Fire", 5, "Morale")]
    places += [("Cold", 4, "Severity"), ("Cold", 9, "Conditions")]
    assert {line.split(":")[0].strip() for line in lines[1:]} == {
        f"sheet '{sheet}', row {row}, column {column}" for sheet, row, column in places
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Blunt injuries\n\nSeverity;Wound;Vigour loss\n3-Jan;Bump;1\n4+;Break;1d4\n"),
        ("a.md", "# Blunt\n\n| Roll (d12) | Injury | Vigor |\n|-|-|-|\n| 1–3 | **Bump** | 1 |\n| 4-12 | Break | 1d4 |"),
        (PASTED, "Blunt\nSeverity  Injury  Vigor\n1-3       Bump    1\n4+        Break   1d4"),
        (
            PASTED,
            "Type\td12\tSeverity\tInjury\tVigor\nBlunt\t1, 2, 3\tLight\tBump\t1\nBlunt\t4 or more\tBad\tBreak\t1d4",
        ),
        ("blunt.csv", "Severity,Injury,Vigor\nLight,Bump,1\nSeverity,Injury,Vigor\n4-12,Break,1d4\n"),
    ],
)
def test_a_table_is_read_however_it_comes(name, text):
    rows = InjuryRow("1-3", "Bump", vigor="1"), InjuryRow("4-12", "Break", vigor="1d4")
    assert {name: rows_of(table) for name, table in read(text, name).tables.items()} == {"blunt": rows}


@pytest.mark.parametrize(
    ("text", "how", "words"),
    [
        (BLUNT, {}, "Say which damage type or location"),
        ("d12,Vigr,Morale\n1,2,3", {"types": ("fire",)}, "did you mean Vigor"),
        ("d12 Injury Vigor\n1-3 Singe 1\n4+ Char 2", {"types": ("fire",)}, "run together"),
        ("Injury,Vigor\nCut,3", {"types": ("fire",)}, "No column is headed Severity"),
        ("d12,Conditions\n1,bleeding,fracture", {"types": ("fire",)}, "under no heading"),
        ("d12,Conditions\n1,bleding", {"types": ("fire",)}, "did you mean bleeding"),
        ("d12,Conditions\n1,morale", {"types": ("fire",)}, "row 2, column Conditions"),
        ("d12,Vigor\n13,1", {"types": ("fire",)}, "row 2, column d12"),
        ("d12,Vigor\n1,1", {"types": ("psychic",), "at": ("head",)}, "has no location"),
        ("Type,d12,Vigor\nfire,1,1\n,2,2", {}, "row 3, column Type"),
        ("Type,d12,Vigor\nfire,1,1", {"types": ("cold",)}, "no injury table for cold"),
        (BLUNT, {"bands": ("light",)}, "means nothing"),
    ],
)
def test_what_is_unclear_is_refused(text, how, words):
    assert words in refusal(text, **how)


def test_their_words_for_columns_and_places_can_be_explained():
    found = read("Location,d12,HP,Page\nChest,1,2,88", renames={"chest": "torso", "HP": "vigor"})
    assert rows_of(found.tables["torso"]) == (InjuryRow("1", vigor="2"),)
    assert "'Page'" in found.notes[0]


def test_a_number_alone_heals_in_the_unit_of_its_heading():
    table = read("Type,d12,Heals (weeks)\nfire,1,1d4\nfire,2,3 days\nfire,3,0", types=("all",)).tables["fire"]
    assert [row.heals for row in rows_of(table)] == ["1d4 weeks", "3 days", "0"]


def test_a_condition_like_one_of_ours_is_added_on_request():
    assert "bleed" in adopted("d12,Conditions\n1,bleed", types=("all",), new_conditions=True).conditions


def test_a_table_replaces_its_like_and_says_what_comes_before_it():
    mine = {"rows": "Severity | Vigor\n1 | 9", "types": ["blunt"]}
    rules = house_rules({"injury_tables": {"mine": mine, "blunt": mine | {"at": ["leg"]}}})
    found = read(BLUNT, rules=rules, types=("blunt",))
    assert (list(found.tables), found.replaces) == (["blunt 2"], ("mine",))
    assert "where they fit: 'blunt'" in show_injury_tables(rules, found).tables[0].notes[-1]
    assert list(adopted(BLUNT, rules=rules, types=("blunt",), replace_all=True).injury_tables) == ["blunt 2"]


def test_the_command_shows_its_reading_adopts_and_can_be_undone(cli):
    Path("t.csv").write_text(BLUNT)
    cli("new", "c.scarbook")
    cli("-c", "c.scarbook", "add", "Mara")
    assert "use --as injury-table" in cli("table", "adopt", "t.csv", "--as", "wound-text", "--die", "d10", "--preview")
    said = cli(
        "-c", "c.scarbook", "table", "adopt", "-", "--as", "injury-table", "--type", "blunt", "--book", typed=BLUNT
    )
    for words in (
        "−1d4 Vigor; fracture on 5+, dazzled 1d3 rounds; heals in 3 weeks",
        "severity 11-12",
        "dazzled: lasts",
    ):
        assert words in said
    assert "It breaks." in cli("-c", "c.scarbook", "hit", "Mara", "--type", "blunt", "--at", "back", "--d12", "7")
    assert "dazzled" in json.loads(cli("-c", "c.scarbook", "show", "Mara", "--json"))["conditions"]
    cli("-c", "c.scarbook", "undo")
    cli("-c", "c.scarbook", "undo")
    rows = csv.DictReader(io.StringIO(cli("-c", "c.scarbook", "export", "injury-tables")))
    assert {row["Origin"] for row in rows} == {"house"}


def test_a_table_goes_into_a_house_file_in_place_of_its_like(cli):
    Path("t.csv").write_text(BLUNT)
    Path("h.toml").write_text('# Ours\n[injury_tables.Old]\ntypes = ["blunt"]\nrows = "Severity | Vigor\\n1 | 9"\n')
    cli("table", "adopt", "t.csv", "--as", "injury-table", "--type", "blunt", "--into", "h.toml")
    text = Path("h.toml").read_text()
    assert text.startswith("# Ours")
    assert list(house_rules(tomllib.loads(text)).injury_tables) == ["blunt"]


def test_the_reference_and_the_exports_give_each_rows_effects():
    rules = adopted(BLUNT, types=("blunt",), book=True)
    assert "fracture on 5+, dazzled 1d3 rounds; heals in 3 weeks<sup>B</sup>" in reference_page(rules)
    tables = ruleset_tables(rules, ["wounds"], ["blunt leg"])
    assert tables[0].name == "Blunt wounds, leg (book and house)"
    for form in TABLE_FORMATS:
        [text] = write_tables(tables, form).values()
        assert all(words in text for words in ("Snap. It breaks.", "1d4 Vigor", "dazzled 1d3 rounds")), form


def test_each_exported_row_has_the_effects_of_its_own_part_and_severity():
    rules = house_rules({"parts": {"leg": {"effects": {"odd": {"final": "5", "morale": 7}}}}})
    for damage in ("blunt", "cold"):
        for part, table in zip(rules.parts, ruleset_tables(rules, ["wounds"], [damage]), strict=True):
            for row in table.rows:
                for severity in range(row.low, row.high + 1):
                    assert row.text.endswith(f"({effects_words(row_in_force(rules, damage, part, severity))})")


def criticals(base=None):
    rules = house_rules(tomllib.loads((EXAMPLES / "criticals.toml").read_text()), base)
    return house_rules(read_injury_tables(rules, EXAMPLES / "criticals.md").house(rules), base)


def test_the_example_of_critical_tables_has_the_odds_that_were_worked_by_hand():
    # 2d6 gives 6 or less 15 times in 36, 7-9 15 times, 10 three times, and 11 or more three times.
    _, vigor, morale, _, conditions = odds(criticals(), Blow("crush", "torso"))
    worst = {total + 5: Fraction(4 - abs(total - 5), 16 * 12) for total in range(2, 9)}
    assert vigor == worst | {2: Fraction(15, 36), 5: Fraction(15, 36), 7: Fraction(3, 36) + worst[7]}
    assert morale == {0: Fraction(15, 36), 1: Fraction(18, 36), 2: Fraction(3, 36)}
    assert conditions == {"reeling": Fraction(9 + 3, 36)}


def test_no_default_number_leaks_into_the_example_of_critical_tables():
    other = deepcopy(shipped())
    loud = {"effects": {"loud": {"vigor": 7, "morale": 5, "gives": ["burning"]}}}
    for band in (band for name, band in other["bands"].items() if name != "absorbed"):
        band.update(loud, vigor=9, morale=8, penalty=7, heals_in=99)
    for entry in (*other["parts"].values(), *other["types"].values()):
        entry.update(loud)
    other["wear"]["always"] = {"wear": 4}

    def played(rules):
        with Campaign.create(rules=rules, seed=3) as campaign:
            campaign.do(Add(Sheet("Mara", vigor=5000, morale=5000, armor=("brigandine",))))
            for damage in ("cut", "crush"):
                for at in ("head", "torso", "left arm", "right leg"):
                    for roll in range(2, 13):
                        campaign.do(Hit("Mara", damage, at=at, d12=roll))
            return campaign.character("Mara").fighter

    ours, theirs = criticals(), criticals(other)
    assert played(ours) == played(theirs)
    assert odds(ours, Blow("cut")) == odds(theirs, Blow("cut"))
    assert odds(ours, Blow("slashing")) != odds(theirs, Blow("slashing"))


@pytest.mark.parametrize(
    ("cell", "hint"),
    [
        ("Bleeding/Staggered", "bleeding and staggered, with a comma between"),
        ("bleeding\nstaggered", "bleeding and staggered, with a comma between"),
        ("heavy bleeding", "did you mean bleeding"),
        ("stunned until the next turn", "a number of rounds"),
    ],
)
def test_a_new_condition_that_hides_an_old_one_or_a_time_is_added_only_on_request(cell, hint):
    text = f'd12,Conditions\n1-12,"{cell}"\n'
    with pytest.raises(BadInput, match=hint):
        read(text, types=("blunt",))
    assert len(read(text, types=("blunt",), new_conditions=True).conditions) == 1


def test_adopting_a_whole_workbook_is_a_short_entry():
    with Campaign.create() as campaign:
        tables = read(write_injury_tables(RULES, "csv"))
        *listed, rest = (step.change for step in tables.adopt(campaign).steps)
    assert (len(listed), rest.after) == (6, len(tables.tables) - 6)


def test_formulas_with_no_result_are_all_named_with_their_sheets():
    book, file = openpyxl.load_workbook(io.BytesIO(write_injury_tables(RULES, "xlsx"))), io.BytesIO()
    book["Slashing"]["F2"] = book["Fire"]["G9"] = "=1+1"
    book.save(file)
    with pytest.raises(BadInput) as caught:
        read(file.getvalue(), "ours.xlsx")
    places = [one.place for one in caught.value.problems]
    assert places == [("sheet 'Slashing', row 2, column 6",), ("sheet 'Fire', row 9, column 7",)]
