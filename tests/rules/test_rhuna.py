from fractions import Fraction

import pytest

from scarbook import BadInput, Clash, Hero, Performance, TableDice, chances, house_rules, perform
from scarbook.rhuna import Hardship, Need, make_injury, offered_injuries, parse_bag, parse_need, take_injury, write_bag
from tests.rules.table import RULES


def hero(*injuries, rules=RULES, **values):
    made = Hero(**values)
    for name in injuries:
        made = take_injury(rules, made, make_injury(rules, name))
    return made


def performed(who, rules=RULES, dice=None, **values):
    """A real hand is a draw of its own size, unless the test gives one."""
    if "drew" in values:
        values.setdefault("draw", len(parse_bag(values["drew"])))
    return perform(rules, who, Performance(**values), TableDice(given=dice))


KNEE = hero("Damaged Knee")
TWO = house_rules({"rhuna": {"injuries": 2}})


@pytest.mark.parametrize(
    ("need", "plain", "injured", "flare"),
    [("2C", "17/28", "31/42", "0"), ("3C", "2/7", "19/42", "1/14"), ("2I", "17/28", "11/21", "3/14")],
)
def test_the_sample_bag(need, plain, injured, flare):
    def chance(who, of):
        return chances(lambda dice: bool(of(perform(RULES, who, Performance(need=need), dice)))).get(True, 0)

    assert chance(Hero(), lambda done: done.succeeded) == Fraction(plain)
    assert chance(KNEE, lambda done: done.succeeded) == Fraction(injured)
    assert chance(KNEE, lambda done: done.flares) == Fraction(flare)


def test_drawing_at_the_table_gives_each_token_its_share():
    hands = [
        performed(KNEE, draw=2, dice={"token 1": first, "token 2": second})
        for first in range(1, 10)
        for second in range(1, 9)
    ]
    assert Fraction(sum(bool(done.drawn) for done in hands), len(hands)) == Fraction(2, 9)
    assert sum(write_bag(done.hand) == "2x1C" for done in hands) == 6


def test_there_are_twenty_injuries_of_each_type():
    assert sorted(injury.type for injury in RULES.injuries.values()) == ["control"] * 20 + ["impulse"] * 20


def test_an_ordinary_2c_never_flares():
    assert performed(KNEE, drew="2C,1I,1C", outcome="failed").hero.hardship == Hardship()


def test_a_flare_costs_one_fatigue_after_the_impact():
    done = performed(KNEE, drew="injury,1I,1C", need="3I", impact="1 strain")
    assert done.hero.hardship == Hardship(fatigue=1, strain=1)
    assert [step.text for step in done.steps[-2:]] == ["Impact: 1 Strain", "Damaged Knee Flares: 1 Fatigue"]


def test_the_token_costs_nothing_on_a_success():
    done = performed(KNEE, drew="injury", need="2C", impact="1 wound")
    assert (done.succeeded, done.hero) == (True, KNEE)


def test_just_failed_with_the_token():
    assert performed(KNEE, token=True, outcome="failed").hero.hardship.fatigue == 1
    assert performed(KNEE, token=False, outcome="failed").hero.hardship.fatigue == 0


def test_conversion_cascades_as_the_tracks_own_step():
    rules = house_rules({"rhuna": {"fatigue_per_strain": 3, "strain_per_wound": 2}})
    done = performed(hero("Rage Flash", hardship=Hardship(2, 1, 0)), rules, token=True, outcome="failed")
    assert done.hero.hardship == Hardship(0, 0, 1)
    assert [step.text for step in done.steps[-3:]] == [
        "Rage Flash Flares: 1 Fatigue",
        "The hardship track: 3 Fatigue turns into 1 Strain",
        "The hardship track: 2 Strain turns into 1 Wound",
    ]


def test_the_final_hand_is_the_draw():
    done = performed(KNEE, drew="injury,1C", redraws=("injury", "another:1C"), outcome="failed")
    assert (write_bag(done.hand), done.flares) == ("2x1C", ())


def test_each_injury_drawn_flares_but_a_clash_flares_once():
    both = hero("Damaged Knee", "Rage Flash", rules=TWO)
    assert performed(both, TWO, drew="2xinjury", outcome="failed").hero.hardship.fatigue == 2
    assert performed(both, TWO, drew="injury:rage flash", outcome="failed").flares == ("Rage Flash",)
    assert performed(both, TWO, drew="2xinjury", outcome="failed", clash=Clash()).hero.hardship.fatigue == 1


def test_a_clash_changes_the_sheet():
    clash = Clash(position="Cornered", armor="-1", health="4")
    after = performed(hero(armor=3, health=9), drew="1C", outcome="failed", clash=clash).hero
    assert (after.position, after.armor, after.health) == ("Cornered", 2, 4)


def test_impact_can_come_from_the_groups_bag():
    rules = house_rules({"rhuna": {"impact_bag": {"1 fatigue": 3, "1 strain: a twisted ankle": 1}}})
    failing = Performance(draw=1, drew="1C", outcome="failed", impact="draw")
    odds = chances(lambda dice: perform(rules, Hero(), failing, dice).hero.hardship)
    assert odds == {Hardship(1, 0, 0): Fraction(3, 4), Hardship(0, 1, 0): Fraction(1, 4)}


def test_a_label_may_be_left_off_a_typed_token():
    lucky = hero(bag="2C:luck, 2C, blank")
    assert write_bag(performed(lucky, drew="2c").hand) == "2C"
    assert write_bag(performed(lucky, drew="2C, 2C:Luck").hand) == "2C:luck, 2C"


@pytest.mark.parametrize(
    ("who", "values", "message"),
    [
        (KNEE, {"draw": 10}, "A bag of 9 tokens cannot give a draw of 10"),
        (KNEE, {"drew": "2C,2C"}, "does not hold 2x2C"),
        (Hero(), {"drew": "injury"}, "does not hold injury"),
        (KNEE, {"drew": "1C", "draw": 3}, "The draw is 3"),
        (KNEE, {"drew": "1C", "redraws": ("1I",)}, "The hand .* does not hold 1I"),
        (KNEE, {"drew": "2X"}, "is not a token"),
        (KNEE, {"need": "2C, 3C"}, "is not a need"),
        (KNEE, {"impact": "1 fatige"}, "is not an Impact"),
        (KNEE, {"outcome": "failed", "impact": "draw"}, "no Impact Bag"),
        (KNEE, {"impact": "draw", "clash": Clash()}, "A Clash has no Impact"),
        (hero("Damaged Knee", "Rage Flash", rules=TWO), {"drew": "injury"}, "Which Injury Token"),
    ],
)
def test_a_wrong_performance_is_refused_by_name(who, values, message):
    with pytest.raises(BadInput, match=message):
        performed(who, **values)


def test_one_injury_unless_the_setting_allows_more():
    with pytest.raises(BadInput, match="at the limit"):
        hero("Damaged Knee", "Rage Flash")


def test_a_hidden_injury_is_not_offered():
    rules = house_rules({"rhuna": {"hidden_injuries": ["rage-flash"]}})
    assert len(offered_injuries(rules)) == 39
    with pytest.raises(BadInput):
        make_injury(rules, "Rage Flash")


def test_notation():
    assert write_bag(parse_bag("3X1c; 1i2c:Old Oath\n2 x BLANK,")) == "3x1C, 2C1I:Old Oath, 2xblank"
    assert parse_need("5 Total; 2 control 1i") == Need(2, 1, 5)
