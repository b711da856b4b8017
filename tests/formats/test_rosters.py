from pathlib import Path

import pytest

from scarbook import Add, BadInput, Campaign, Sheet, default_rules
from scarbook.errors import SeveralProblems
from scarbook.formats.rosters import TEMPLATE_KINDS, draft_roster, parse_roster, read_roster, roster_template
from tests.formats.making import raw_workbook, workbook

CLEAN = (Sheet("Zoë", vigor=24, hidden=True, armor=("helm", "jack")), Sheet("Wolf", vigor=8))


@pytest.mark.parametrize(
    "text",
    [
        'name,vigor,hidden,armor\nZoë,24,true,"helm, jack"\nWolf,8,,\n',
        "\ufeffName;Vigour;HIDDEN;Armour\r\nZoë;24;Yes;helm, jack\r\nWolf;8;no;none\r\n;;;\r\n",
        "name\tvigor\thidden\tarmor\rZoe\u0308\t24.0\tx\thelm + jack\r\rWolf\t8",
        '```csv\nname,vigor,hidden,armor,Remarks\nZoë,24,true,"helm,\u00a0jack",Tall\nWolf,8,,\n```',
        "sep=;\nname;vigor;hidden;armor\nZoë;+24;1;helm|jack\nWolf;8;0;-",
        "Our party, spring\nName,Spring\n\n,name, vigor ,hidden,armor,# Age\n,Zoë,24,y,helm; jack,31\n,Wolf,8,,,2",
        'name, vigor, hidden, armor\nZoë, 24, TRUE, "helm, jack"\n# Foes\nname, vigor, hidden, armor\nWolf, 8\n',
    ],
)
def test_csv_as_people_save_it(text):
    assert parse_roster("party.CSV", text.encode()).sheets == CLEAN


def test_every_sheet_with_a_header_is_read():
    data = workbook(
        Notes=[["Bring dice"]],
        Heroes=[["Title"], [], [None, "Name", "Vigor", "Hidden", "Armor"], [None, "Zoë", 24.0, True, "helm\njack"]],
        Foes=[["vigor", "name"], ["8", "Wolf"]],
    )
    assert parse_roster("party.xlsx", data).sheets == CLEAN


def test_what_is_left_out_is_noted():
    data = workbook(Party=[["name", "HP", "# Age"], ["Ann", 3, 4]], Loot=[["Rope"]])
    assert parse_roster("party.xlsx", data).notes == (
        "Left out, with no column called name: sheet 'Loot'.",
        "Left out, as no column of a roster: sheet 'Party', 'HP'.",
    )


def test_the_templates_hold_the_same_characters_and_every_column():
    csv, xlsx, toml = (parse_roster(f"roster.{kind}", roster_template(kind)) for kind in TEMPLATE_KINDS)
    assert csv.sheets == xlsx.sheets == toml.sheets
    assert roster_template().decode().split()[0].split(",") == list(Sheet.__struct_fields__)
    assert csv.add_to(Campaign.create()).title == "Added Maren, Oswin, Bandit 1, Bandit 2, Bandit 3 and Marsh drake"


@pytest.mark.parametrize(
    ("column", "cell", "said"),
    [
        ("vigor", "lots", "whole number"),
        ("vigor", "2.5", "whole number"),
        ("hidden", "perhaps", "true or false"),
        ("armor", "hauberc", "did you mean hauberk"),
        ("attacks", "swrod", "did you mean sword"),
        ("body", "teapot", "no body 'teapot'"),
        ("foe", "bandito", "did you mean bandit"),
        ("injury", "Damaged Nee", "did you mean Damaged Knee"),
        ("bag", "2Q", "not a token"),
        ("draw", "40", "cannot give a draw"),
    ],
)
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_error_names_its_row_and_column_and_no_one_goes_in(kind, column, cell, said):
    rows = [["Party"], ["name", column], ["Ann"], [], ["Bo", cell], ["Cy"]]
    data = workbook(*rows) if kind == "xlsx" else "\n".join(map(",".join, rows)).encode()
    campaign = Campaign.create()
    with pytest.raises(BadInput, match=f"^party.{kind}: row 5, column {column}: .*{said}"):
        parse_roster(f"party.{kind}", data).add_to(campaign)
    assert not campaign.state().characters


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name\nAnn\nBo\nann", "row 4, column name: There is already"),
        ("name\nAnn\nMaren", "row 3, column name: There is already"),
        ("name,foe,vigor\nAnn,bandit,+3", "row 2, column vigor: .*has a sign"),
        ("name,vigor\n,3", "row 2, column name: Every row needs"),
        ("name,vigr\nAnn,3", "row 1, column 2: .*did you mean vigor"),
        ("name,vigor,Vigour\nAnn,3,4", "row 1, column 3: vigor is given twice"),
        ("name,armor\nAnn,helm,jack", "row 2, column 3: 'jack' has no heading"),
        ('name,notes\nAnn,"open\nBo,shut', "row 2: This opens a quotation mark"),
        ("name,vigor\nAnn,3\nBo,4\nTotal,7", "row 4, column name: .*totals"),
        ("Ann,3\nBo,4", "No header row"),
        ("name,vigor\n", "no characters"),
        ("", "no characters"),
    ],
)
def test_refusals(text, said):
    campaign = Campaign.create()
    campaign.do(Add(Sheet("Maren")))
    with pytest.raises(BadInput, match=said):
        parse_roster("party.csv", text.encode()).add_to(campaign)


def test_toml_errors_name_the_character_and_key(tmp_path):
    path = tmp_path / "party.toml"
    path.write_text('[[character]]\nname = "Ann"\n[[character]]\nname = "Bo"\narmor = ["tin"]')
    assert len(read_roster(path)) == 2
    with pytest.raises(BadInput, match=r"character\[2\].armor: There is no armor preset 'tin'"):
        read_roster(path, default_rules())


@pytest.mark.parametrize(
    ("text", "said"),
    [("```toml\n[[character]]", "``` lines"), ("[[character]]\rname = 1", "old Mac"), ("name =\xa01", "no-break")],
)
def test_toml_says_what_cannot_be_seen(text, said):
    with pytest.raises(BadInput, match=said):
        parse_roster("party.toml", text.encode())


def test_a_broken_cell_is_never_read_as_empty():
    with pytest.raises(BadInput, match="row 2, column 2: This formula has no saved result"):
        parse_roster("party.xlsx", workbook(["name", "vigor"], ["Ann", "=6*2"]))
    with pytest.raises(BadInput, match="row 2, column vigor: '#DIV/0!'"):
        parse_roster("party.xlsx", workbook(["name", "vigor"], ["Ann", "#DIV/0!"]))


def test_a_formula_gives_its_saved_result_and_empty_formatting_is_no_cell():
    text = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    rows = f"<row>{text('name')}{text('vigor')}</row><row>{text('Ann')}<c><f>6*2</f><v>12</v></c></row>"
    data = raw_workbook(rows + '<row r="1048576"><c r="XFD1048576" s="0"/></row>')
    assert parse_roster("party.xlsx", data).sheets == (Sheet("Ann", vigor=12),)


def mistakes(name, text):
    campaign = Campaign.create()
    with pytest.raises(SeveralProblems) as refusal:
        draft_roster(name, text.encode()).add_to(campaign)
    assert not campaign.state().characters
    return [one.place[0] for one in refusal.value.problems]


def test_every_mistake_is_reported_at_once():
    text = "name,vigor,armor,body,morle\nAnn,lots,tin,blob\nBo,3\n,0\nbo,4,jack\nCy,5,helm\nCy,6"
    assert mistakes("a.csv", text) == [
        *("row 1, column 5", "row 2, column vigor", "row 2, column body", "row 2, column armor"),
        *("row 4, column name", "row 4, column vigor", "row 5, column name", "row 7, column name"),
    ]
    text = '[[character]]\nname = "Ann"\nvigor = 0\n[[character]]\nname = "Bo"\narmor = ["tin"]'
    assert mistakes("a.toml", text) == ["character[1].vigor", "character[2].armor"]


@pytest.mark.parametrize("row", ["Ann,lots,", "Ann,3,tin", "Ann,3,"])
def test_a_roster_that_is_all_wrong_lists_only_so_many(row):
    assert len(mistakes("a.csv", "name,vigor,armor\n" + f"{row}\n" * 500)) == 100


OTHER_GAME = Path(__file__).parent / "inputs" / "roster-other-game.csv"


def test_another_games_columns_are_left_out():
    roster = parse_roster("a.csv", OTHER_GAME.read_bytes())
    assert roster.notes == ("Left out, as no column of a roster: 'Size', 'STR', 'DEX', 'CON', 'HP' and 'AC'.",)


def test_another_games_monsters_can_be_foes_with_their_hit_points(cli):
    cli("new")
    cli("import", "-", "--read", "hp=Vigor", "--read", "AC=defense", "--foes", typed=OTHER_GAME.read_text())
    with Campaign.open("test.scarbook") as campaign:
        ogre = campaign.character("Ogre")
        assert (ogre.fighter.vigor, ogre.defense, ogre.npc) == (59, 11, True)


def test_what_a_column_is_said_to_mean():
    data = b"Monster,Armor,Vigor,HP\nOgre,11,2,59"
    renames = {"monster": "name", "armor": "none", "HP": "vigor"}
    assert parse_roster("a.csv", data, renames=renames).sheets == (Sheet("Ogre", vigor=59),)
    with pytest.raises(BadInput, match="renames: There is no column 'Hits'"):
        parse_roster("a.csv", data, renames=renames | {"Hits": "morale"})


def test_a_file_that_is_not_utf8_is_told_how_to_save_it():
    with pytest.raises(BadInput, match=r'not UTF-8.*Excel.*"CSV UTF-8".*XLSX'):
        parse_roster("a.csv", "name\nZoë".encode("cp1252"))


def test_traits_are_a_list():
    assert parse_roster("a.csv", b"name,traits\nWight,undead + large").sheets[0].traits == ("undead", "large")
