from xml.etree import ElementTree

import pytest

from scarbook.campaign import sheet
from scarbook.campaign.actions import EditArmor, Hit
from scarbook.characters import Sheet
from scarbook.dice import chances
from scarbook.formats.diagram import diagram, figure
from scarbook.heroes_bane import Blow, anatomy, strike
from scarbook.rulesets import default_rules, house_rules
from tests.web.playing import add


@pytest.mark.parametrize("body", default_rules().bodies)
def test_each_shipped_body_has_a_picture_of_every_location(body):
    regions = figure(default_rules(), body)
    assert regions.keys() == anatomy(default_rules(), body).parts.keys()
    assert all("C" in region.shape for region in regions.values()), "only the plain layout has no curves"


def test_a_changed_body_gets_the_plain_layout_with_its_right_on_our_left():
    rules = house_rules({"bodies": {"humanoid": {"aimed_only": ["tail"]}}})
    regions = figure(rules, "humanoid")
    assert len({region.shape for region in regions.values()}) == 15
    assert regions["right arm"].spot[0] < regions["tail"].spot[0] < regions["left arm"].spot[0]


def test_wounds_and_armor_are_shown_where_they_are_and_in_words(campaign):
    add(campaign, Sheet("A & <B>", armor=("helm", "hauberk")))
    for action in (
        Hit("A & <B>", "cold", at="left leg", d12=2),
        Hit("A & <B>", "cold", at="left leg", d12=8),
        EditArmor("A & <B>", "helm", durability=0),
    ):
        campaign.do(action)
    rules = campaign.state().rules
    drawing = ElementTree.fromstring(diagram(rules, sheet(rules, campaign.character("A & <B>"))))
    places = {group[0].text: [text.text for text in group.findall(".//{*}text")] for group in drawing}
    assert places["Left leg; 2 wounds, the worst serious"] == ["Left leg", "Serious ×2"]
    assert places["Torso; hauberk 3"] == ["3", "Torso"]
    assert (places["Head"], places["Right leg"]) == (["Head"], ["Right leg"])


def test_a_wound_under_armor_shows_its_stitches_beside_the_shield(campaign):
    add(campaign, Sheet("Guard", armor=("hauberk",)))
    campaign.do(Hit("Guard", "blunt", at="torso", d12=8))
    rules = campaign.state().rules
    drawing = ElementTree.fromstring(diagram(rules, sheet(rules, campaign.character("Guard"))))
    (torso,) = (group for group in drawing if group[0].text.startswith("Torso"))
    marks = {one.get("class"): one.get("transform") for one in torso if one.get("transform")}
    assert marks.keys() == {"scar", "shield"}
    assert marks["scar"] != marks["shield"]


@pytest.mark.parametrize(("layers", "protection"), [("best", 3), ("sum", 5)])
def test_the_shield_shows_what_a_blow_subtracts(campaign, layers, protection):
    rules = house_rules({"settings": {"layers": layers}, "types": {"plain": {"wears": False}}})
    add(campaign, Sheet("Guard", armor=("hauberk", "jack")))
    guard = campaign.character("Guard")
    drawing = ElementTree.fromstring(diagram(rules, sheet(rules, guard)))
    (torso,) = (group for group in drawing if group[0].text.startswith("Torso"))
    assert torso[0].text == f"Torso; hauberk 3 and jack 2, together {protection}"
    assert torso.find("{*}g/{*}text").text == str(protection)
    severities = chances(lambda dice: strike(rules, guard.fighter, Blow("plain", "torso"), dice).hurts[0].severity)
    assert max(severities) == 12 - protection
