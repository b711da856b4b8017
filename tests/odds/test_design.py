"""`aim`, `matchups` and `compare`."""

import pytest

from scarbook import Armor, BadInput, Blow, Rider, house_rules
from scarbook.odds import aim_odds, blow_odds, compare, endure_odds, matchup_odds, parse_values, sweep, wearing
from scarbook.odds.questions import aim
from tests.odds.played import RULES, example, fighter, play


def test_aim_ranks_by_the_rounds_that_the_real_rules_take():
    target, blow = example("guard")
    answer = aim_odds(RULES, target, blow)
    assert len(answer.ranked) == 15
    assert answer.ranked[0].at == "neck"
    assert [round(one.rounds, 9) for one in answer.ranked] == sorted(round(one.rounds, 9) for one in answer.ranked)
    for one in answer.ranked:
        if one.at in ("neck", "torso", "left foot"):
            fallen = play(RULES, target, Blow("slashing", one.at), aim.HORIZON - 1, lambda end: end.down)
            assert one.rounds == pytest.approx(aim.HORIZON - sum(fallen))


def test_aim_by_another_measure():
    answer = aim_odds(RULES, *example("guard"), by="wear")
    assert (answer.ranked[0].at, answer.ranked[0].wear) == ("left foot", pytest.approx(0.5))


def test_a_natural_20_moves_off_heavy_armor_and_takes_the_bonus_on_the_edge_of_a_band():
    walled = fighter(armor=(Armor("wall", "plate", ("hands",), 20),))
    twenties = {one.at: one for one in aim_odds(RULES, walled, Blow("sonic")).natural_20}
    assert set(twenties["left hand"].choices.values()) == {"left arm"}
    assert twenties["left hand"].severity == 0
    assert [face for face, choice in twenties["left arm"].choices.items() if choice == "torso"] == [7, 8, 10]


def test_aim_says_what_it_had_to_simulate(monkeypatch):
    exactly = {one.at: one.rounds for one in aim_odds(RULES, *example("guard")).ranked}
    monkeypatch.setattr(aim, "_STEPS", 0)
    answer = aim_odds(RULES, *example("guard"), seed=4)
    assert (answer.method, answer.seed) == ("simulated", 4)
    for rough in answer.ranked:
        assert abs(rough.rounds - exactly[rough.at]) < 2 * rough.margin < 0.05


def test_there_is_no_aiming_a_blow_with_no_location():
    with pytest.raises(BadInput, match="nowhere to aim"):
        aim_odds(RULES, fighter(), Blow("psychic"))


def test_a_blow_whose_rider_alone_has_a_location_cannot_be_moved():
    answer = aim_odds(RULES, fighter(), Blow("psychic", rider=Rider("poison", -9)))
    assert {choice for one in answer.natural_20 for choice in one.choices.values()} == {"severity"}


def worse(answer):
    return {(one["type"], one["armor"]): one["more"] for one in answer.data()["worse_with_armor"]}


def test_by_default_only_burning_cloth_is_worse_than_nothing():
    answer = matchup_odds(RULES)
    assert worse(answer) == {("fire", "cloth"): ("burning",)}
    assert answer.never_fire == ()
    assert answer.idle == ("types.crushing.effects.heavy impact",)
    for damage in ("blunt", "lightning"):
        spread = blow_odds(RULES, wearing(RULES)["mail"], Blow(damage)).vigor
        assert answer.grid[damage]["mail"].vigor == pytest.approx(float(sum(n * p for n, p in spread.items())))
    # Poison costs nothing at once, then the band's Vigor, and a 12 fells.
    assert answer.grid["poison"]["plate"].toll == pytest.approx((3 * 1 + 3 * 2 + 3 * 3 + 2 * 4 + 12) / 12)


def test_shock_added_on_top_makes_thin_armor_worse():
    assert worse(matchup_odds(house_rules({"settings": {"shock_adds": True}})))["blunt", "cloth"] == ("Vigor loss",)


def test_rules_that_can_never_fire():
    effects = {
        "upside down": {"band": "critical", "up_to": "minor", "gives": ["cursed"]},
        "no body there": {"at": ["head"], "vigor": 1},
        "too raw": {"raw": 10, "final": "1-6", "vigor": 1},
        "only with a modifier": {"raw": 15, "vigor": 1},
    }
    house = {"types": {"psychic": {"effects": effects}}, "conditions": {"cursed": {"lasts": "cleared"}}}
    answer = matchup_odds(house_rules(house))
    assert answer.never_fire == (*(f"types.psychic.effects.{name}" for name in list(effects)[:3]), "conditions.cursed")
    assert "types.psychic.effects.only with a modifier" in answer.idle


def test_a_sweep_asks_again_under_each_value():
    def question(rules, progress):
        return endure_odds(rules, *example("knight", rules), progress=progress)

    seen = []
    found = compare(question, sweep(RULES, "materials.plate.durability", parse_values("1, 7..8")), progress=seen.append)
    assert list(found.answers) == ["1", "7", "8"]
    assert round(found.answers["8"].down_by_round[11], 6) == 0.768236
    assert found.answers["1"].down_by_round[11] > 0.78
    assert [series.values for series in found.report().chart.series] == [
        a.down_by_round for a in found.answers.values()
    ]
    assert (min(seen), max(seen)) == (0, 1)


@pytest.mark.parametrize("values", ["3", "", "1..9999"])
def test_a_sweep_needs_a_few_values(values):
    with pytest.raises(BadInput, match="from 2 to 12"):
        sweep(RULES, "settings.vigor", parse_values(values))


@pytest.mark.parametrize(("raw", "dead"), [(8, False), (9, True)])
def test_an_effect_that_tests_raw_severity_allows_for_bare_flesh(raw, dead):
    # Three off on bare flesh makes a raw 8 a final 5, and a raw 9 too much.
    graze = {"final": "5", "raw": raw, "armor": ["none"], "morale": 1}
    rules = house_rules({"types": {"slashing": {"bare_flesh": -3, "effects": {"graze": graze}}}})
    answer = matchup_odds(rules, wearing(rules, ["cap"]), modifier=-12)
    assert ("types.slashing.effects.graze" in answer.never_fire) == dead
