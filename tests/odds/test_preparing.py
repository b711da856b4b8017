"""Difficulty, how many, a series and a replay, against the real rules played one blow at a time."""

import re
from functools import cache
from random import Random
from statistics import fmean, pstdev

import pytest
from msgspec.structs import replace

from scarbook import Armor, Attack, BadInput, Sheet
from scarbook.characters import muster
from scarbook.heroes_bane import Condition, Wound
from scarbook.odds import Policies, Rest, Stage, difficulty_odds, how_many_odds, replay_fights, series_odds
from scarbook.odds.preparing import how_many
from scarbook.odds.preparing.labels import label_for
from scarbook.odds.preparing.meeting import arena_for, meet
from scarbook.odds.preparing.real_fight import RealFight
from scarbook.odds.preparing.rests import rest_meant
from tests.format_1 import FORMAT_1, format_1_with
from tests.odds.scalar_party import NEVER, Run

HOUSE = {
    "parts": {"neck": {"aim": 3}},
    "wear": {"scuff": {"final": "0-6", "chance": 5, "wear": 1}},
    "attacks": {"cudgel": {"type": "blunt", "modifier": -2}, "shiv": {"type": "slashing", "modifier": -1}},
    "foes": {
        "lout": {"vigor": 4, "morale": 3, "attack_bonus": -3, "defense": 8, "attacks": ["cudgel"]},
        "cutter": {"vigor": 7, "morale": 4, "attack_bonus": 2, "attacks": ["shiv"]},
    },
}
RULES = format_1_with(HOUSE)
SHIELD = Armor("targe", "leather", ("left arm",), defense=2, durability=1)
SWORD = Attack("slashing", modifier=1, accuracy=1)


def _party():
    skills = {"side": "heroes", "attack_bonus": 5, "defense": 13, "attacks": (SWORD,), "morale": 8}
    sheets = [
        Sheet("Ash", armor=("full mail", SHIELD), vigor=16, **skills),
        Sheet("Bo", armor=("leathers",), **skills),
        Sheet("Cy", **skills),
    ]
    ash, bo, cy = muster(RULES, sheets)
    old_wound = Wound(1, "blunt", "left arm", 10, "critical", 5, "weapon", 2, lasting=True)
    return [ash, replace(bo, fighter=replace(bo.fighter, vigor=9, wounds=(old_wound,), wounds_taken=1)), cy]


PARTY = _party()


def foes(name, count, **more):
    return muster(RULES, [Sheet(name, count, foe=name, **more)])


def runs(count, encounters, rests=(), **policies):
    random = Random(7)
    return [Run(RULES, PARTY, encounters, random, rests, **policies) for _ in range(count)]


def assert_near(figure, seen, trials):
    seen = list(map(float, seen))
    allowed = 4 * pstdev(seen) * (1 / len(seen) + 1 / trials) ** 0.5 + 3 / len(seen)
    assert figure == pytest.approx(fmean(seen), abs=allowed)


def assert_days(days, seen, trials):
    slack = 2 * (1 / len(seen) + 1 / trials) ** 0.5
    by_rest = [one for one in seen if one != NEVER]
    checks = ((days.median, seen, 0.5), (days.nine_in_ten, seen, 0.9), (days.median_otherwise, by_rest, 0.5))
    for figure, among, level in checks:
        figure, wider = NEVER if figure is None else figure, slack * (len(seen) / len(among)) ** 0.5
        assert fmean(one < figure for one in among) - wider <= level <= fmean(one <= figure for one in among) + wider
    assert_near(days.gm_decides, (one == NEVER for one in seen), trials)


def assert_costs(answer, real):
    costs, trials = answer.costs, answer.trials
    assert_near(answer.wins, (run.gave_out_at is None for run in real), trials)
    assert_near(costs.anyone_down, (any(run.down) for run in real), trials)
    assert_near(costs.armor_lost, (sum(run.armor_lost) for run in real), trials)
    assert_days(costs.days_until_fit, [max(run.days) for run in real], trials)
    for at, hero in enumerate(costs.heroes):
        for key in ("down", "broken", "death_risk", "lasting_wound", "armor_lost"):
            assert_near(getattr(hero, key), (getattr(run, key)[at] for run in real), trials)
        assert_days(hero.days_until_fit, [run.days[at] for run in real], trials)


def label(loses, anyone_down):
    if loses < 0.01 and anyone_down < 0.25:
        return "easy"
    return "fair" if loses < 0.05 else "hard" if loses < 0.2 else "deadly" if loses < 0.5 else "hopeless"


# Difficulty


@pytest.mark.parametrize("played", [700, pytest.param(20_000, marks=pytest.mark.long)])
def test_every_figure_of_a_difficulty_matches_real_fights(played):
    against = foes("cutter", 3) + foes("lout", 1, turns=2)
    by_side = {"foes": Policies(target="weakest"), "party": Policies(aim="neck")}
    answer = difficulty_odds(RULES, PARTY, against, seed=1, side_policies=by_side)
    assert_costs(answer, runs(played, [against], foes_go_for_the_weakest=True, party_aims_at="neck"))
    assert answer.difficulty == label(1 - answer.wins, answer.costs.anyone_down)
    low, high = answer.data()["intervals"]["wins"]
    assert high - low <= 0.02


@pytest.mark.parametrize(
    ("loses", "anyone_down", "expected"),
    [
        (0.0099, 0.249, "easy"),
        (0, 0.25, "fair"),
        (0.01, 0, "fair"),
        (0.05, 0, "hard"),
        (0.2, 0, "deadly"),
        (0.499, 1, "deadly"),
        (0.5, 0, "hopeless"),
    ],
)
def test_the_labels_at_their_edges(loses, anyone_down, expected):
    assert label_for(FORMAT_1, loses, anyone_down) == expected


def test_a_certain_defeat_shows_every_hero_as_down_or_broken():
    timid = [replace(one, fighter=replace(one.fighter, morale=2)) for one in PARTY]
    against, random = foes("cutter", 25), Random(7)
    answer = difficulty_odds(RULES, timid, against, trials=2000, seed=1)
    real, table = [Run(RULES, timid, [against], random) for _ in range(200)], answer.costs.table()
    assert (answer.wins, table.columns[1:3]) == (0, ("Down", "Broken"))
    assert min(hero.down for hero in answer.costs.heroes) < 0.9
    for at, hero in enumerate(answer.costs.heroes):
        assert hero.down + hero.broken >= 1
        assert_near(hero.broken, (run.broken[at] for run in real), answer.trials)
        assert table.rows[at][2].value == answer.data()["heroes"][at]["broken"] == hero.broken


def test_the_thresholds_are_house_rules():
    assert label_for(format_1_with({"difficulty": {"hard": 40}}), 0.3, 1) == "hard"
    with pytest.raises(BadInput, match="less than the limit for hard"):
        format_1_with({"difficulty": {"hard": 60}})


def test_days_until_fit_count_the_pools_as_well_as_the_wounds():
    harmless = foes("lout", 1, attacks=(Attack("slashing", modifier=-30),))
    tired = replace(PARTY[2], fighter=replace(PARTY[2].fighter, vigor=5))
    shaken = replace(PARTY[0], fighter=replace(PARTY[0].fighter, morale=2))
    answer = difficulty_odds(RULES, [tired, shaken, PARTY[1]], harmless, trials=50)
    # 7 Vigor at 2 a day, 6 Morale at 1 a day, and a wound with 5 days left.
    assert [one.days_until_fit.median for one in answer.costs.heroes] == [4, 6, 5]
    assert (answer.costs.days_until_fit.median, answer.difficulty) == (6, "easy")


def test_someone_who_is_down_already_does_not_make_a_fight_harder_by_going_down():
    fallen = replace(PARTY[2], fighter=replace(PARTY[2].fighter, conditions=(Condition("collapsed"),)))
    answer = difficulty_odds(RULES, [PARTY[0], fallen], foes("lout", 1), seed=1)
    assert (answer.costs.heroes[1].down, answer.difficulty) == (1, "easy")


def test_a_fight_that_cannot_be_won_is_not_easy():
    wall = foes("lout", 1, attacks=(Attack("attrition", modifier=-30),))
    blunted = [replace(PARTY[0], attacks=(Attack("slashing", modifier=-30),))]
    answer = difficulty_odds(RULES, blunted, wall, trials=20)
    assert (answer.draws, answer.difficulty) == (1, "hopeless")


def test_reinforcements_count_from_the_first_round_and_the_fight_without_them_is_given_too():
    first, later = foes("lout", 1), foes("cutter", 4)
    answer = difficulty_odds(RULES, PARTY, first, reinforcements=later, seed=1)
    assert answer.costs == difficulty_odds(RULES, PARTY, first + later, seed=1).costs
    assert (answer.unreinforced.difficulty, answer.difficulty == "easy") == ("easy", False)
    assert "from the first round" in answer.report().notes[-1]


def test_a_warm_arena_gives_what_a_cold_one_does():
    difficulty_odds(RULES, PARTY, foes("lout", 2), trials=10)
    warm, cold = (
        difficulty_odds(rules, PARTY, foes("cutter", 2), trials=500, seed=3) for rules in (RULES, format_1_with(HOUSE))
    )
    assert warm == cold


def test_allies_on_another_side_fight_with_the_party():
    allied = [*PARTY[:2], replace(PARTY[2], side="allies")]
    one, other = (difficulty_odds(RULES, party, foes("cutter", 2), trials=500, seed=3) for party in (PARTY, allied))
    assert one.costs == other.costs


# How many


@cache
def louts():
    return how_many_odds(RULES, PARTY, "Lout", seed=1)


def test_counts_run_from_one_to_the_first_hopeless():
    counts = louts().data()["counts"]
    assert [one["count"] for one in counts] == list(range(1, len(counts) + 1))
    assert list(dict.fromkeys(one["difficulty"] for one in counts)) == ["easy", "fair", "hard", "deadly", "hopeless"]
    assert counts[-2]["difficulty"] == "deadly"
    assert all(high - low <= 0.0205 for low, high in (one["interval"] for one in counts))


@pytest.mark.parametrize("difficulty", ["easy", "hard", "hopeless"])
def test_a_count_matches_real_fights(difficulty):
    count = louts().counts_for(difficulty)[-1]
    rating, real = louts().counts[count - 1], runs(300, [foes("lout", count)])
    assert_near(rating.wins, (run.gave_out_at is None for run in real), rating.trials)


def test_whether_anyone_goes_down_parts_easy_from_fair():
    # The limit lies above each hero's own chance and below their sum, so only whole fights can settle it.
    alone = difficulty_odds(RULES, PARTY, foes("cutter", 5), seed=2).costs
    anyone, each = alone.anyone_down, [one.down for one in alone.heroes]
    assert max(each) + 0.04 < anyone < sum(each)
    for limit, expected in ((anyone - 0.025, "fair"), (anyone + 0.025, "easy")):
        rules = format_1_with(
            HOUSE | {"difficulty": {"easy": 50, "fair": 50, "hard": 50, "easy_down": round(limit * 100)}}
        )
        assert how_many_odds(rules, PARTY, "cutter", seed=1, trials=4000).counts[4].difficulty == expected


def test_counts_beside_a_boss_match_real_fights():
    boss = foes("cutter", 1, vigor=20, turns=2, side="raiders")
    rating = how_many_odds(RULES, PARTY, "lout", beside=boss, seed=1).counts[1]
    assert_near(rating.wins, (run.gave_out_at is None for run in runs(600, [boss + foes("lout", 2)])), rating.trials)


def test_the_counting_stops_at_a_limit_and_says_so(monkeypatch):
    monkeypatch.setattr(how_many, "MAX_COUNT", 2)
    answer = how_many_odds(RULES, PARTY, "lout", trials=200, seed=1)
    assert (len(answer.counts), answer.report().notes[1]) == (2, "Even 2 are not hopeless, and no more are tried.")


# A series


@pytest.mark.parametrize("played", [500, pytest.param(8000, marks=pytest.mark.long)])
@pytest.mark.parametrize("rests", [[(0, False), (0, True)], [(2, True), (4, False)]])
def test_every_figure_of_a_series_matches_real_fights_and_real_days(rests, played):
    encounters = [foes("cutter", 2), foes("lout", 4), foes("cutter", 3)]
    stages = [Stage("A fight", one) for one in encounters]
    answer = series_odds(RULES, PARTY, stages, [Rest(*one) for one in rests], trials=2 * played, seed=1)
    real = runs(played, encounters, rests)
    assert_costs(answer, real)
    for at, stage in enumerate(answer.encounters):
        there, trials = [run for run in real if len(run.able) > at], stage.reaches * answer.trials
        assert_near(stage.reaches, (len(run.able) > at for run in real), answer.trials)
        assert_near(stage.gives_out, (run.gave_out_at == at for run in real), answer.trials)
        assert_near(stage.wins, (run.gave_out_at != at for run in there), trials)
        assert_near(stage.able_heroes, (run.able[at] for run in there), trials)
        assert_near(stage.armor_lost, (run.armor_lost_in[at] for run in there), trials)
    assert answer.wins + sum(stage.gives_out for stage in answer.encounters) == pytest.approx(1)
    assert answer.gives_out_at == 3


def test_a_death_risk_stays_a_risk_however_long_the_rest():
    at_risk = replace(PARTY[2].fighter, conditions=(Condition("collapsed"), Condition("death risk")))
    merely_down = replace(PARTY[2].fighter, conditions=(Condition("collapsed"),))
    party = [PARTY[0], *(replace(PARTY[2], fighter=one) for one in (at_risk, merely_down))]
    stage = Stage("Nothing much", foes("lout", 1, attacks=(Attack("slashing", modifier=-30),)))
    answer = series_odds(RULES, party, [stage, stage], [Rest(100)], trials=20)
    assert [one.able_heroes for one in answer.encounters] == [1, 2]
    assert [one.death_risk for one in answer.costs.heroes] == [0, 1, 0]


def test_a_series_that_is_lost_at_once_reaches_nothing_more():
    broken = [replace(PARTY[0], fighter=replace(PARTY[0].fighter, conditions=(Condition("broken"),)))]
    answer = series_odds(RULES, broken, [Stage("A fight", foes("lout", 1))] * 2, trials=5)
    assert [(one.reaches, one.difficulty) for one in answer.encounters] == [(1, "hopeless"), (0, None)]
    assert answer.report().notes[0].startswith("The party gets through 0% of the time.")


def test_refusals():
    stage = Stage("The ford", foes("lout", 1))
    for ask, message in (
        (lambda: difficulty_odds(RULES, [], stage.foes), "no party"),
        (lambda: difficulty_odds(RULES, PARTY, []), "no foe"),
        (lambda: difficulty_odds(RULES, PARTY, stage.foes, trials=10**8), "number of trials"),
        (lambda: difficulty_odds(RULES, PARTY, stage.foes, side_policies={"elves": Policies()}), "no side"),
        (lambda: how_many_odds(RULES, PARTY, "loot"), "did you mean lout"),
        (lambda: series_odds(RULES, PARTY, [stage] * 13), "1 to 12"),
        (lambda: series_odds(RULES, PARTY, [stage] * 4, [Rest(), Rest()]), "one for each"),
        (lambda: series_odds(RULES, PARTY, [stage, Stage("The keep", [])]), "The keep has no foes"),
        (lambda: replay_fights(RULES, PARTY, foes("lout", 60)), "at most 60"),
        (lambda: rest_meant("-3"), "not a rest"),
        (lambda: rest_meant("400 days"), "0 to 365"),
    ):
        with pytest.raises(BadInput, match=message):
            ask()


# One bad night


def badness(won, down, death_risks, lasting, ends):
    return not won, sum(death_risks), sum(down), sum(lasting), -sum(one.vigor for one in ends if not one.down)


def test_the_nights_fall_where_they_claim_among_real_fights():
    against = foes("cutter", 3)
    replay, played = replay_fights(RULES, PARTY, against, seed=1), runs(1000, [against])
    real = [badness(run.gave_out_at is None, run.down, run.death_risk, run.lasting_wound, run.ends) for run in played]
    for night, wanted in ((replay.typical, 0.5), (replay.bad, 0.05)):
        ends = [one.fighter for one in night.heroes]
        down, risks = [one.down for one in ends], [one.has("death risk") for one in ends]
        its = badness(night.won, down, risks, [one.lasting_wound for one in night.heroes], ends)
        assert night.worse - 0.005 <= wanted <= night.as_bad + 0.005
        assert_near(night.worse, (one > its for one in real), replay.trials)
        assert_near(night.as_bad, (one >= its for one in real), replay.trials)


def test_a_story_accounts_for_every_point_of_vigor_and_shows_its_working():
    night = replay_fights(RULES, PARTY, foes("cutter", 3), seed=2).bad
    passages = [one for chapter in night.chapters for one in chapter.passages]
    vigor = {one.name: one.fighter.vigor for one in PARTY}
    for passage in passages:
        if found := re.search(r"(?:hits|ends for) (Ash|Bo|Cy)\b.*Vigor (\d+) → (\d+)", passage.text):
            assert vigor[found[1]] == int(found[2])
            vigor[found[1]] = int(found[3])
    assert vigor == {one.name: one.fighter.vigor for one in night.heroes}
    assert len(night.chapters) == night.rounds
    hits = [" ".join(step.text for step in one.working) for one in passages if " hits " in one.text]
    assert hits
    assert all("lands" in working and "d12" in working for working in hits)


@pytest.mark.parametrize("policies", [Policies("weakest", "neck"), Policies("first", "best", "best", "random")])
def test_replayed_fights_follow_the_policies_that_the_simulation_does(policies):
    against = foes("cutter", 2, attacks=("shiv", "cudgel"), turns=2)
    answer = difficulty_odds(RULES, PARTY, against, seed=1, policies=policies)
    meeting = meet(RULES, PARTY, against, policies)
    fights = [RealFight(arena_for(RULES).outcomes, meeting, seed) for seed in range(200)]
    assert_near(answer.wins, (one.sides_left == {"heroes"} for one in fights), answer.trials)
    for at, hero in enumerate(answer.costs.heroes):
        assert_near(hero.down, (one.fighters[at].down for one in fights), answer.trials)
    assert RealFight(arena_for(RULES).outcomes, meeting, 0, told=True).fighters == fights[0].fighters


def test_what_makes_a_party_seem_weak_is_said_with_the_findings():
    party, against = [PARTY[0], *muster(RULES, [Sheet("Dee")])], foes("cutter", 3)
    expected = (
        "With no saved attack, and so never striking: Dee.",
        "With no attack bonus or Defense of their own: Dee.",
    )
    for answer in (
        difficulty_odds(RULES, party, against, trials=50),
        how_many_odds(RULES, party, "cutter", trials=50),
        series_odds(RULES, party, [Stage("A fight", against)], trials=50),
        replay_fights(RULES, party, against, trials=50, seed=1),
    ):
        assert answer.report().notes[-2:] == expected
    assert difficulty_odds(RULES, PARTY, against, trials=50).cautions == ()
