import tomllib

import pytest

from scarbook import Add, AdoptRules, BadInput, Campaign, Hit, Sheet, TakeInjury, default_rules, house_rules
from scarbook.formats.tables import Adoption, parse_table, ruleset_tables, with_house, write_tables


def house(text, *how, file="a.csv", **more):
    return Adoption(*how, **more).house(
        default_rules(), parse_table(file, text.encode(), plain_list=text.startswith("Name"))
    )


def playing(rules, **sheet):
    campaign = Campaign.create()
    campaign.do(AdoptRules(rules, on_top=True))
    campaign.do(Add(Sheet("Ann", **sheet)))
    return campaign


def test_blows_land_by_an_adopted_location_table():
    text = "2d6,Location,Note\n2-6,Left Arm,x\n7,Chest,x\n8-12,Legs,x\n13+,Head,x"
    campaign = playing(house(text, "body", "Crab", renames={"CHEST": "torso"}), body="crab")
    for face in (6, 7):
        campaign.do(Hit("Ann", "blunt", d12=1, dice={"location": face}))
    assert [wound.location for wound in campaign.character("Ann").fighter.wounds] == ["left arm", "torso"]
    assert campaign.state().rules.origin("bodies.crab") == "house"


def test_adopted_wound_text_is_read_only_where_it_fits():
    text = "|d2|Result|\n|-|-|\n|1|**Seared** It smokes.|\n|2|**Skin** is gone.|"
    campaign = playing(house(text, "wound-text", file="a.md", types=("Fire",), at=("left arm",)), vigor=99)
    for at, face in (("right arm", 1), ("left arm", 2), ("head", 1)):
        campaign.do(Hit("Ann", "fire", at=at, d12=4, dice={"wound text": face}))
    first, second, elsewhere = (wound.text for wound in campaign.character("Ann").fighter.wounds)
    assert (first, second) == ("Seared. It smokes.", "Skin is gone.")
    assert "head" in elsewhere


@pytest.mark.parametrize(
    ("file", "text", "types"),
    [
        ("a.csv", "d1,Type,Description,Name\n1,Control,Damp air stays.,Salt Cough", ()),
        ("a.csv", "Name,Description\nSalt Cough,Damp air stays.", ("control",)),
        ("a.csv", "d1,Control Injuries\n1,Salt Cough - Damp air stays.", ()),
        ("a.csv", "d1,Injury,Type\n1,Salt Cough. Damp air stays.,control", ()),
        ("a.md", "|d1|Injury|\n|-|-|\n|1|**Salt Cough:** Damp air stays.|", ("control",)),
    ],
)
def test_injuries(file, text, types):
    rules = house(text, "injuries", file=file, types=types)
    assert rules == {"injuries": {"Salt Cough": {"type": "control", "description": "Damp air stays."}}}
    assert playing(rules).do(TakeInjury("Ann", "salt cough")).title == "Ann takes Salt Cough"


@pytest.mark.parametrize("form", ["foundry", "markdown", "csv"])
def test_our_own_injuries_come_back_under_their_names(form):
    for file, text in write_tables(ruleset_tables(default_rules(), ["injuries"]), form).items():
        adopted = house(text, "injuries", file=file)["injuries"]
        assert len(adopted) == 20
        assert all(default_rules().injuries[name].type == one["type"] for name, one in adopted.items())


def test_one_column_of_several():
    adopted = house("d2,Cut,Burn\n1,a,b\n2,c,d", "wound text", "burns", column="burn")
    assert adopted["wound_text"]["burns"]["table"] == {"1": "b", "2": "d"}


@pytest.mark.parametrize(
    ("text", "how", "said"),
    [
        ("d4,At\n1-3,head", ("body", "x"), "no row for 4"),
        ("d4,At\n1-4,head\n1-4,leg", ("wound text",), "more than one row for 1-4"),
        ("d4,At\n1-3,head\n4,Chest", ("body", "x"), "Roll 4: renames.chest: There is no location 'chest'.*Say what"),
        ("d4,At\n1-4,head", ("body",), "Say which body"),
        ("d4,At\n1-4,head", ("body", "x", ("fire",)), "types: This means nothing"),
        ("d4,Text\n1-4,Ouch", ("wound text", None, ("fyre",)), "did you mean fire"),
        ("d4,Text\n1-4,Limp", ("injuries",), "control or of impulse"),
        ("d4,Text\n1,Limp: a\n2,limp: b", ("injuries", None, ("control",)), "Roll 2: 'limp' is given twice"),
    ],
)
def test_refusals(text, how, said):
    with pytest.raises(BadInput, match=said):
        house(text, *how)


@pytest.mark.parametrize(
    "start",
    [
        "",
        '[Bodies.Crab]\nDie = "d2"\ntable = { 1-2 = "head" }\n',
        'bodies = { eel = { die = "d2", table = { 1-2 = "head" } } }\n',
        'bodies.eel.die = "d2"\nbodies.eel.table.1-2 = "head"\n',
        '[bodies.eel]\ndie = "d2"\n[fight]\nrounds = 9\n[bodies.eel.table]\n1-2 = "head"\n',
        '[bodies]\nserpent = { die = "d2", table = { 1-2 = "tail" } }\n',
    ],
)
def test_writing_into_a_house_file_keeps_the_rest(start):
    old = f"# Ours\n{start}\n[materials.mail]\nprotection = 4 # heavier\n"
    text = with_house(old, house("d4-2,At\n-1-0,head\n1-2,leg", "body", "crab"))
    before, after = house_rules(tomllib.loads(old)), house_rules(tomllib.loads(text))
    assert after.bodies["crab"].rows()[1] == [(-1, 0, "head"), (1, 2, "leg")]
    assert {**before.bodies, "crab": None} == {**after.bodies, "crab": None}
    assert (after.materials, after.fight) == (before.materials, before.fight)
    assert "# Ours" in text
    assert "# heavier" in text
