"""Traits, many-legged bodies and mounts, where people meet them."""

import re

import msgspec
import pytest

from scarbook import BadInput, Edit, EndRound, Hit, Mount, Sheet, StartEncounter, default_rules, player_view
from scarbook.formats.printing import reference_page, sheets_page
from scarbook.formats.rosters import parse_roster
from scarbook.rulesets import house_rules
from tests.formats.making import workbook
from tests.web.playing import add, home


def traits_of(campaign, name):
    return campaign.character(name).fighter.traits


def test_traits_are_given_taken_and_replaced(campaign):
    add(campaign, Sheet("Troll", foe="troll"))
    entry = campaign.do(Edit("Troll", add_traits=("Undead",), remove_traits=("large",)))
    assert [(step.text, step.audience) for step in entry.steps] == [
        ("Troll: traits are now regenerating and undead", "gm")
    ]
    campaign.do(Edit("Troll", traits=("huge",)))
    assert traits_of(campaign, "Troll") == ("huge",)
    campaign.undo()
    assert traits_of(campaign, "Troll") == ("regenerating", "undead")
    with pytest.raises(BadInput, match="do not have the trait large"):
        campaign.do(Edit("Troll", remove_traits=("large",)))
    with pytest.raises(BadInput, match="did you mean undead"):
        campaign.do(Edit("Troll", add_traits=("undeed",)))


def test_traits_are_ticked_on_a_new_character_and_on_a_sheet(campaign, gm):
    assert "Immune to collapsed and death risk." in gm.get("/people").text
    gm.post("/do", data={"action": "add", "characters.name": "Wight", "characters.traits": ["undead", "large"]})
    assert traits_of(campaign, "Wight") == ("undead", "large")
    assert len(re.findall(r'name="traits" value="\w+" checked', gm.get("/people/Wight").text)) == 2
    gm.post("/do", data={"action": "edit", "name": "Wight", "_list": "traits", "traits": "swarm"})
    assert traits_of(campaign, "Wight") == ("swarm",)
    gm.post("/do", data={"action": "edit", "name": "Wight", "_list": "traits"})
    assert traits_of(campaign, "Wight") == ()


@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("r.toml", b'[[character]]\nname = "Wight"\ntraits = ["undead", "large"]'),
        ("r.csv", b'name,traits\nWight,"Undead, large"'),
        ("r.xlsx", workbook(["Name", "Traits"], ["Wight", "undead; large"])),
    ],
    ids=["toml", "csv", "xlsx"],
)
def test_a_roster_lists_traits(campaign, file, data):
    parse_roster(file, data).add_to(campaign)
    assert traits_of(campaign, "Wight") == ("undead", "large")


def test_a_misspelled_trait_in_a_roster_is_named_by_its_cell(campaign):
    with pytest.raises(BadInput, match=r"row 2, column traits: .*did you mean undead"):
        parse_roster("r.csv", b"name,traits\nWight,undeed").add_to(campaign)


@pytest.mark.parametrize(("foe", "has_morale"), [("skeleton", False), ("troll", True)])
def test_the_fearless_show_no_morale(campaign, gm, foe, has_morale):
    (key,) = add(campaign, Sheet("It", foe=foe))
    gm.post("/blow", data={"pick": key})
    for path in ("/", "/people", f"/people/{key}"):
        assert bool(re.search(r'pool morale|name="morale"', gm.get(path).text)) == has_morale, path
    assert ("<h2>Morale" in sheets_page(campaign, for_gm=True)) == has_morale


def test_a_player_learns_nothing_of_a_foes_traits(campaign, gm):
    mira, _ = add(campaign, Sheet("Mira", player="Ada"), Sheet("Thing", foe="troll", traits=("skeletal", "mighty")))
    before = player_view(campaign, mira)
    campaign.do(Edit("Thing", add_traits=("fire elemental", "swarm")))
    assert player_view(campaign, mira) == before
    for damage in ("fire", "piercing", "blunt", "psychic", "cold"):
        campaign.do(Hit("Thing", damage, "head", 12, by="Mira"))
        campaign.do(EndRound())
    telling = re.compile(r"skeletal|mighty|elemental|swarm|regenerat|regain|immune|no vitals|fearless, so", re.I)
    assert len(set(telling.findall(gm.get("/log").text.lower()))) > 4
    for sent in (msgspec.json.encode(player_view(campaign, mira, 50)).decode(), gm.get(home(campaign, mira)).text):
        assert "Thing" in sent
        assert not telling.search(sent)
    assert not telling.search(sheets_page(campaign, ["Thing"]))


def test_the_gm_sees_traits_on_the_card_in_print_and_in_the_rules(campaign, gm):
    add(campaign, Sheet("Troll", foe="troll"))
    does = "Regains 2 Vigor a round, unless wounded by fire or acid."
    for page in (gm.get("/").text, sheets_page(campaign, for_gm=True), reference_page(default_rules())):
        assert does in page
    assert "Regains 5 Vigor" in reference_page(house_rules({"traits": {"regenerating": {"regenerates": 5}}}))
    assert "traits.undead.fearless" in gm.get("/rules?part=traits").text


def test_a_parts_key_steps_through_a_spiders_legs(campaign, gm):
    (spider,) = add(campaign, Sheet("Spider", body="spider"))

    def keyed(**choice):
        page = gm.post("/blow", data=choice).text
        return dict(re.findall(r'data-value="([^"]+ leg)"[^>]* data-key="(.)"', page))

    gm.post("/blow", data={"pick": spider})
    assert keyed(attack='{"type": "blunt"}') == {"1st left leg": "l", "1st right leg": "L"}
    assert keyed(at="1st left leg") == {"2nd left leg": "l", "1st right leg": "L"}
    assert keyed(at="4th right leg") == {"1st left leg": "l", "1st right leg": "L"}


def test_a_rider_and_mount_both_hold_the_turn_on_the_fight_page(campaign, gm):
    add(campaign, "Mira", "Horse", "Tam")
    campaign.do(StartEncounter(order=("Mira", "Tam", "Horse")))
    campaign.do(Mount("Mira", "Horse"))
    page = gm.get("/").text
    assert len(re.findall(r'class="card"[^>]*aria-current="true"', page)) == 2
    assert "on Horse" in page
    assert "Dismount: Mira" in gm.get("/encounter").text


def test_how_many_legs_is_set_on_the_rules_page(campaign, gm):
    assert 'name="bodies.spider.counts.leg"' in gm.get("/rules?part=bodies&of=spider").text
    assert gm.post("/rules", data={"bodies.spider.counts.leg": "6"}).is_success
    (key,) = add(campaign, Sheet("Beetle", body="spider"))
    page = gm.get(f"/people/{key}").text
    assert "3rd left leg" in page
    assert "4th left leg" not in page
