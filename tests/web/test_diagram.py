from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scarbook.campaign import sheet
from scarbook.campaign.actions import EditArmor, Hit
from scarbook.characters import Sheet
from scarbook.dice import chances
from scarbook.formats.diagram import diagram
from scarbook.formats.figures import figure
from scarbook.formats.figures.drawn import drawings
from scarbook.heroes_bane import Blow, anatomy, strike
from scarbook.rulesets import default_rules, house_rules
from tests.rules.test_bodies import body_of
from tests.web.playing import add


@pytest.mark.parametrize("body", default_rules().bodies)
def test_each_shipped_body_has_its_own_picture_of_every_location(body):
    regions = figure(default_rules(), body)
    assert regions.keys() == anatomy(default_rules(), body).parts.keys()
    assert regions == drawings()[body]


def own_body(places, **counts):
    parts = {"tentacle": {"plural": "tentacles", "roles": ["limb"]}, "shell": {"like": "torso"}, "eye": {"roles": []}}
    return house_rules({"parts": parts, "bodies": {"own": body_of(places, **counts)}})


def assert_fit_for_a_thumb(regions):
    """At 360 wide a unit is about a pixel, and each name is the middle of a target 68 by 46."""
    for (one, first), (other, second) in combinations(regions.items(), 2):
        across, down = (abs(a - b) for a, b in zip(first.label, second.label, strict=True))
        assert across >= 64 or down >= 44, (one, other)
    assert all(abs(region.label[0]) + 3 * len(name) <= 170 for name, region in regions.items())


@pytest.mark.parametrize("body", ["spider", "dragon", "bird", "centaur", "shapeless"])
def test_a_creatures_locations_each_have_room_for_a_thumb(body):
    assert_fit_for_a_thumb(figure(default_rules(), body))


def test_a_body_that_fits_a_drawing_takes_it_by_its_parts_likenesses():
    regions, person = figure(own_body(["head", "shell", "arm", "leg"]), "own"), drawings()["humanoid"]
    assert regions.keys() == {"head", "shell", "left arm", "right arm", "left leg", "right leg"}
    assert regions["shell"].label == person["torso"].label
    assert regions["left arm"].shape == f"{person['left arm'].shape} {person['left hand'].shape}"
    assert person["back"].shape not in regions["shell"].shape


def test_a_humanoid_with_a_tail_has_no_wings_drawn():
    regions = figure(house_rules({"bodies": {"humanoid": {"aimed_only": ["tail"]}}}), "humanoid")
    assert regions == {name: one for name, one in drawings()["winged humanoid"].items() if "wing" not in name}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from([*default_rules().parts, "eye", "shell"]), st.integers(1, 6), max_size=7))
def test_any_other_body_is_laid_out_with_room_for_a_thumb_and_its_right_on_our_left(counts):
    rules = own_body(["tentacle", *counts], **counts)
    regions = figure(rules, "own")
    assert regions.keys() == anatomy(rules, "own").parts.keys()
    assert regions["right tentacle"].spot[0] <= 0 <= regions["left tentacle"].spot[0]
    assert_fit_for_a_thumb(regions)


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
