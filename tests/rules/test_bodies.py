from fractions import Fraction

import pytest

from scarbook import Add, Campaign, SetRule
from scarbook.characters import Sheet, make_character
from scarbook.dice import TableDice, chances
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, anatomy, locate, strike
from scarbook.heroes_bane.armor import refitted
from scarbook.odds import blow_odds
from scarbook.rulesets import Armor, default_rules, house_rules

RULES = default_rules()
LEFT_LEGS = ("1st left leg", "2nd left leg", "3rd left leg", "4th left leg")


def body_of(places, **counts):
    return {"die": f"d{len(places)}", "table": {str(at): one for at, one in enumerate(places, 1)}, "counts": counts}


HYDRA = house_rules({"bodies": {"hydra": body_of(["head", "neck", "torso", "arm"], head=3, neck=3, arm=1)}})


def made(body, *armor, rules=RULES):
    return make_character(rules, Sheet("It", body=body, armor=armor)).fighter


def test_each_of_a_spiders_legs_is_hit_one_time_in_twenty():
    where = chances(lambda dice: locate(anatomy(RULES, "spider"), None, dice, []))
    legs = {place: chance for place, chance in where.items() if "leg" in place}
    assert len(legs) == 8
    assert set(legs.values()) == {Fraction(4, 10) / 8}


def test_the_die_that_says_which_leg_can_be_typed():
    dice = TableDice(given={"location": 9, "side": 6, "d12": 8})
    outcome = strike(RULES, made("spider"), Blow("blunt"), dice)
    assert (outcome.hurts[0].location, outcome.hurts[0].penalty_kind) == ("2nd right leg", "mobility")
    assert [roll.die for roll in dice.rolls[:2]] == ["d10", "d8"]
    assert "Which one: d8 6, 2nd right leg" in [step.text for step in outcome.steps]


def test_a_body_of_one_part_rolls_no_location_and_a_natural_20_has_nowhere_to_move():
    dice = TableDice(given={"d12": 2})
    assert strike(RULES, made("shapeless"), Blow("blunt"), dice).hurts[0].location == "mass"
    assert [roll.name for roll in dice.rolls] == ["d12"]
    assert anatomy(RULES, "shapeless").adjacent == {"mass": {}}


def test_an_aim_says_which_one():
    spider = anatomy(RULES, "spider")
    assert spider.location("Left-Leg 3") == spider.location("3RD left leg") == "3rd left leg"
    with pytest.raises(BadInput, match="Which left leg") as refused:
        spider.location("left leg")
    assert tuple(refused.value.candidates) == LEFT_LEGS
    with pytest.raises(BadInput, match="no humanoid location"):
        anatomy(RULES, "humanoid").location("3rd left leg")
    assert strike(HYDRA, made("hydra", rules=HYDRA), Blow("blunt", "arm"), TableDice()).hurts[0].location == "arm"


def test_a_head_adjoins_its_own_neck_only():
    adjacent = anatomy(HYDRA, "hydra").adjacent
    assert list(adjacent["2nd head"]) == ["2nd neck"]
    assert list(adjacent["torso"]) == ["1st neck", "2nd neck", "3rd neck", "arm"]
    assert list(anatomy(RULES, "spider").adjacent["head"]) == ["torso"]


def test_armor_covers_as_many_as_the_body_has():
    assert len(made("spider", "greaves").armor[0].covers) == 8
    assert made("humanoid", "greaves").armor[0].covers == ("left leg", "right leg")
    assert made("spider", Armor("wraps", "cloth", ("left legs",))).armor[0].covers == LEFT_LEGS
    assert made("hydra", "helm", rules=HYDRA).armor[0].covers == ("1st head", "2nd head", "3rd head")
    with pytest.raises(BadInput, match="legs for all"):
        made("spider", Armor("wraps", "cloth", ("leg",)))
    with pytest.raises(BadInput, match="A humanoid has no 3rd left leg"):
        made("humanoid", Armor("wraps", "cloth", ("3rd left leg",)))


def test_armor_on_one_leg_counts_in_the_odds_for_that_leg_alone():
    spider = made("spider", Armor("splint", "plate", ("3rd left leg",), protection=6))
    assert blow_odds(RULES, spider, Blow("acid")).band["absorbed"] == Fraction(1, 20) * Fraction(6, 12)


def test_armor_follows_its_wearer_into_another_body():
    person = made("humanoid", "greaves", Armor("wraps", "cloth", ("head", "left leg")))
    spider = refitted(person, "spider", RULES, RULES)
    assert spider.armor[0] == made("spider", "greaves").armor[0]
    assert spider.armor[1].covers == ("head", *LEFT_LEGS)
    assert refitted(spider, "humanoid", RULES, RULES) == person


def test_armor_follows_a_body_that_the_rules_give_more_legs():
    campaign = Campaign.create()
    campaign.do(Add(Sheet("Wolf", body="quadruped", armor=("greaves",))))
    campaign.do(SetRule("bodies.quadruped.counts.leg", 4))
    covers = campaign.character("Wolf").fighter.armor[0].covers
    assert covers == ("1st left leg", "2nd left leg", "1st right leg", "2nd right leg")
    campaign.undo()
    assert campaign.character("Wolf").fighter.armor[0].covers == ("left leg", "right leg")


def test_a_table_can_name_one_of_many():
    rules = house_rules({"bodies": {"own": body_of(["1st head", "2nd head", "head 3"], head=3)}})
    assert list(anatomy(rules, "own").parts) == ["1st head", "2nd head", "3rd head"]


@pytest.mark.parametrize(
    ("house", "problem"),
    [
        ({"parts": {"sac": {"like": "abdomen"}}}, "like no other"),
        ({"parts": {"sac": {"like": "torsoo"}}}, "did you mean torso"),
        ({"parts": {"2nd left leg": {"roles": []}}}, "already names another part"),
        ({"bodies": {"spider": {"counts": {"leg": 21}}}}, "20"),
        ({"bodies": {"spider": {"counts": {"legg": 6}}}}, "did you mean leg"),
        ({"bodies": {"own": body_of(["3rd left leg"])}}, "has no 3rd left leg"),
    ],
)
def test_a_body_that_cannot_be_is_refused(house, problem):
    with pytest.raises(BadInput, match=problem):
        house_rules(house)
