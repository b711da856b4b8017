import pytest

from scarbook import BadInput, end_day, end_round
from scarbook.heroes_bane import heal, play_out, pressing, without
from tests.rules.table import RULES, fighter, hit, names, piece


def losses(target, rounds):
    lost = []
    for _ in range(rounds):
        target, before = end_round(RULES, target)[0], target.vigor
        lost.append(before - target.vigor)
    return lost


def days_later(target, days, rest=True):
    target = without(target, pressing(RULES, target))
    for _ in range(days):
        target = end_day(RULES, target, rest)
    return target


def test_bleeding_costs_one_a_wound_and_three_at_most():
    target = fighter()
    for wounds in range(1, 6):
        target = hit(target, "slashing", "left arm", 7)
        assert losses(target, 2) == [min(wounds, 3)] * 2


def test_burning_lasts_two_round_ends_and_restarts():
    alight = hit(fighter(piece("cloth", durability=9)), "fire", "torso", 1, modifier=-5)
    assert losses(alight, 3) == [1, 1, 0]
    assert losses(hit(end_round(RULES, alight)[0], "fire", "torso", 1), 3) == [1, 1, 0]


def test_chill_drains_a_point_a_round():
    assert losses(hit(fighter(), "cold", "left arm", 7), 4) == [1, 1, 1, 0]


def test_a_second_poison_joins_the_dose_without_moving_its_time():
    waiting = end_round(RULES, hit(fighter(), "poison", "torso", 4))[0]
    assert waiting.vigor == 40
    assert losses(hit(waiting, "poison", "torso", 7), 2) == [5, 0]


def test_healing_one_leg_wound_leaves_the_others_penalty():
    target = hit(hit(fighter(), "acid", "left leg", 10), "acid", "left leg", 7)
    assert [heal(RULES, target, {number}).penalties for number in (1, 2)] == [{"mobility": 1}, {"mobility": 2}]


def test_a_fracture_lasts_fourteen_days_with_no_wound_and_longer_with_a_worse_one():
    no_wound = hit(fighter(piece("plate", protection=12)), "blunt", "torso", 10, dice={"heavy impact": 5})
    assert not no_wound.wounds
    assert [names(days_later(no_wound, days)) for days in (13, 14)] == [{"fracture"}, set()]
    critical = hit(fighter(), "blunt", "left arm", 10)
    assert [names(days_later(critical, days)) for days in (41, 42)] == [{"fracture"}, set()]


def test_deprivation_lowers_the_ceiling_to_one_and_rest_restores_it():
    hungry = days_later(hit(fighter(morale=4), "attrition", None, 7), 5)
    assert (hungry.vigor, hungry.morale, hungry.max_morale) == (30, 1, 1)
    fed = days_later(without(hungry, hungry.conditions), 2)
    assert (fed.vigor, fed.morale, fed.max_morale) == (34, 3, 3)


def test_rest_does_not_wake_someone_whose_death_risk_is_open():
    assert "collapsed" not in names(days_later(hit(fighter(), "acid", "left arm", 12), 1))
    assert "collapsed" in names(days_later(hit(fighter(), "acid", "left arm", 12), 1, rest=False))
    assert {"collapsed", "death risk"} <= names(days_later(hit(fighter(), "acid", "torso", 12), 30))


def test_a_day_does_not_pass_over_bleeding():
    with pytest.raises(BadInput, match="bleeding"):
        end_day(RULES, hit(fighter(), "slashing", "torso", 7))


def test_played_out_bleeding_ends_in_a_question_for_the_gm():
    after, _ = play_out(RULES, hit(fighter(vigor=10), "slashing", "left arm", 7))
    assert (after.vigor, names(after)) == (0, {"collapsed", "death risk"})


def test_played_out_poison_costs_its_dose():
    after, rounds = play_out(RULES, hit(fighter(), "poison", "torso", 4))
    assert (after.vigor, rounds, names(after)) == (38, 2, set())
