"""A group's changes are never credited to the game, and never take a word that is spoken for."""

import pytest

from scarbook import (
    BadInput,
    Blow,
    Performance,
    Sheet,
    TableDice,
    default_rules,
    house_rules,
    make_character,
    perform,
    strike,
)
from scarbook.formats.reference import reference


@pytest.mark.parametrize(
    ("change", "origin"), [({"protection": 5}, "reading"), ({"class": "light", "acts_as": "cloth"}, "house")]
)
@pytest.mark.usefixtures("format_1")
def test_a_material_that_the_group_reclassed_follows_a_house_rule(change, origin):
    rules = house_rules({"materials": {"mail": change}})
    guard = make_character(rules, Sheet("Guard", armor=("hauberk",))).fighter
    step = strike(rules, guard, Blow("fire", "torso"), TableDice(given={"d12": 1})).steps[1]
    assert (step.text, step.origin) == ("hauberk (mail): no Protection against fire", origin)


@pytest.mark.parametrize(("worth", "origins"), [(2, ["reading", "stated"]), (3, ["house", "house"])])
def test_a_hand_with_a_house_injury_token_is_house(worth, origins):
    rules = house_rules({"rhuna": {"injury_token": worth}})
    hero = make_character(rules, Sheet("Tam", bag="3x1C", injury="Damaged Knee")).hero
    assert [
        step.origin for step in perform(rules, hero, Performance(drew="injury", draw=1), TableDice()).steps
    ] == origins


@pytest.mark.parametrize(
    ("house", "where"),
    [
        ({"conditions": {"vigor": {"lasts": "cleared"}}}, "conditions.vigor"),
        ({"materials": {"any": {"protection": 1}}}, "materials.any"),
        ({"parts": {"random": {}}}, "parts.random"),
        ({"parts": {"left arm": {}}}, "parts.left arm"),
        ({"parts": {"horn": {"plural": "head"}}}, "parts.horn"),
        ({"types": {"acid": {"effects": {"d12": {"chance": 4, "vigor": 1}}}}}, "types.acid.effects.d12"),
        ({"attacks": {"club": {"at": "arm"}}}, "attacks.club.at"),
        ({"kits": {f"kit {number}": ["cap"] for number in range(1000)}}, "kits"),
    ],
)
def test_a_name_that_would_go_wrong_in_play_is_refused(house, where):
    with pytest.raises(BadInput, match=f"^{where}: "):
        house_rules(house)


def test_a_preset_can_be_a_reckless_attack():
    assert house_rules({"attacks": {"club": {"at": "reckless"}}}).attacks["club"].at == "reckless"


def test_an_unknown_location_is_refused_even_where_none_is_needed():
    rules = default_rules()
    guard = make_character(rules, Sheet("Guard")).fighter
    assert strike(rules, guard, Blow("psychic", "head"), TableDice()).hurts[0].location is None
    with pytest.raises(BadInput, match="no location 'elbow'"):
        strike(rules, guard, Blow("psychic", "elbow"), TableDice())


def test_a_mistyped_natural_20_is_told_its_choices():
    rules = default_rules()
    guard = make_character(rules, Sheet("Guard")).fighter
    with pytest.raises(BadInput, match="choose severity or left leg"):
        strike(rules, guard, Blow("acid", "left foot", natural_20="+1"), TableDice())


@pytest.mark.parametrize(("adds", "how", "origin"), [(False, "at least", "stated"), (True, "on top", "house")])
def test_the_reference_does_not_credit_added_shock_to_the_game(adds, how, origin):
    sections = reference(house_rules({"settings": {"shock_adds": adds}}), "heroes bane")
    types = next(dict(section.rows) for section in sections if section.title == "Damage types")
    assert types["Blunt"][1][0] == (f"Shock through armor: −1 Vigor {how}.", origin)
