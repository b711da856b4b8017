"""The compiled odds against the real rules, under made-up injury tables and traits."""

from collections import Counter
from operator import attrgetter
from random import Random
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scarbook import Armor, Attack, BadInput, Blow, Rider, Sheet, TableDice, end_round, house_rules, strike, suffer
from scarbook.characters import muster
from scarbook.heroes_bane import Condition
from scarbook.heroes_bane.attack import attack_roll, stopped_by
from scarbook.odds import aim_odds, blow_odds, endure_odds, fight_odds, matchup_odds
from scarbook.odds.engine import exact, outcomes
from scarbook.odds.progress import TooLarge
from tests.odds.played import RULES, example, fighter, play
from tests.rules import invented

TOLLS = [{}, {"bleeding": {"morale": 1}}, {"broken": {"vigor": 2}, "burning": {"morale": 1}}]
ARMOR = [
    (),
    (Armor("vest", "cloth", ("torso", "back", "arms"), durability=2),),
    (
        Armor("vest", "leather", ("torso", "head"), durability=3),
        Armor("hose", "cloth", ("legs", "torso"), durability=2),
    ),
]


@st.composite
def cases(draw):
    types = draw(st.lists(st.sampled_from(invented.TYPES), min_size=2, max_size=2, unique=True))
    traits = draw(invented.traits(types))
    tables = invented.written(draw(invented.tables(types, 2)))
    rules = house_rules({"injury_tables": tables, "traits": traits, "conditions": draw(st.sampled_from(TOLLS))})
    vigor, armor = draw(st.integers(4, 9)), draw(st.sampled_from(ARMOR))
    target = fighter(rules, vigor=vigor, morale=draw(st.integers(1, 3)), armor=armor, traits=tuple(traits))
    running = draw(st.sampled_from([(), (Condition("bleeding", wound=1),), (Condition("burning", rounds=2),)]))
    target = replace(target, vigor=draw(st.sampled_from([vigor, 3, 0])), conditions=running, seared=draw(st.booleans()))
    rider = Rider(types[1], -10) if draw(st.integers(0, 3)) == 3 else None
    return (
        rules,
        target,
        Blow(types[0], draw(st.sampled_from([None, "torso", "left leg"])), draw(st.integers(-4, 1)), rider),
    )


@settings(max_examples=40)
@given(cases(), st.sampled_from(["down", "out"]))
def test_exact_and_simulated_endurance_match_the_real_rules(case, until):
    rules, target, blow = case
    played = play(rules, target, blow, 3, lambda one: getattr(one, until))
    odds = endure_odds(rules, target, blow, 3, until=until, details=False)
    assert odds.method == "exact"
    assert odds.down_by_round == pytest.approx(played, abs=1e-9)
    sampled = endure_odds(rules, target, blow, 3, until=until, details=False, simulate=40_000, seed=1, workers=1)
    assert sampled.down_by_round == pytest.approx(played, abs=0.012)


@pytest.mark.parametrize("way", ["grid", "chain"])
@pytest.mark.parametrize("vigor", [7, 4, 0])
@pytest.mark.parametrize("blow", [Blow("slashing", modifier=-1), Blow("acid", modifier=-3), Blow("fire", modifier=-5)])
def test_regeneration_under_armor_that_breaks_is_exact_both_ways(monkeypatch, way, vigor, blow):
    if way == "grid":
        monkeypatch.setattr(exact, "Chain", Mock(side_effect=TooLarge("No chain will do.")))
    target = replace(fighter(vigor=7, morale=9, armor=ARMOR[2], traits=("regenerating",)), vigor=vigor)
    played = play(RULES, target, blow, 5, lambda one: one.down, lambda one: replace(one, morale=9))
    odds = endure_odds(RULES, target, blow, 5, details=False)
    assert odds.method == "exact"
    assert odds.down_by_round == pytest.approx(played, abs=1e-9)


@pytest.mark.long
def test_a_regenerating_champion_in_six_pieces_is_still_exact():
    champion, _ = example("champion")
    target = replace(champion, traits=("regenerating",))
    odds = endure_odds(RULES, target, Blow("acid"), 20, details=False)
    sampled = endure_odds(RULES, target, Blow("acid"), 20, details=False, simulate=100_000, seed=1, workers=1)
    assert odds.method == "exact"
    assert odds.down_by_round == pytest.approx(sampled.down_by_round, abs=0.006)


def duel(rules, pair, random):
    """The side that wins a duel that is played by the real rules, one blow at a time."""
    order = random.sample(pair, 2)
    now = {one.side: one.fighter for one in pair}
    for _ in range(rules.fight.rounds):
        for attacker, target in (order, order[::-1]):
            as_they_stand = (replace(one, fighter=now[one.side]) for one in (attacker, target))
            roll, d20 = attack_roll(rules, *as_they_stand), random.randint(1, 20)
            if not stopped_by(rules, now[attacker.side]) and roll.lands(d20):
                attack = attacker.attacks[0]
                blow = Blow(attack.type, None, 0, attack.rider, "severity" if d20 == 20 else None)
                now[target.side] = suffer(
                    rules, now[target.side], strike(rules, now[target.side], blow, TableDice(random))
                )
                if now[target.side].out:
                    return attacker.side
        now = {side: end_round(rules, one)[0] for side, one in now.items()}
        standing = [side for side, one in now.items() if not one.out]
        if len(standing) < 2:
            return next(iter(standing), None)
    return None


@settings(max_examples=6)
@given(invented.tables(["slashing", "fire"], 2), invented.traits(["slashing", "fire"]))
def test_a_simulated_duel_is_won_as_often_as_a_played_one(tables, traits):
    house = {
        "injury_tables": invented.written(tables),
        "traits": traits,
        "conditions": TOLLS[1],
        "fight": {"rounds": 8},
    }
    rules = house_rules(house)
    sheets = [
        Sheet("Ada", side="heroes", vigor=14, morale=5, attacks=(Attack("slashing"),), traits=("regenerating",)),
        Sheet("It", side="foes", vigor=10, morale=3, attacks=(Attack("fire"),), traits=tuple(traits)),
    ]
    pair, random = muster(rules, sheets), Random(1)
    played = Counter(duel(rules, pair, random) for _ in range(1200))
    wins = fight_odds(rules, pair, trials=20_000, seed=1, workers=1).data()["wins"]
    assert wins == pytest.approx({side: played[side] / 1200 for side in wins}, abs=0.055)


CHANCES = {f"chance {number}": {"chance": 4, "vigor": 1} for number in range(18)}
TOO_LARGE = {
    "a d100 with a rider": (
        {"settings": {"severity_die": "d100"}, "types": {"slashing": {"effects": {"one": CHANCES["chance 0"]}}}},
        Rider("fire"),
        [aim_odds],
    ),
    "18 chances": (
        {"types": {"slashing": {"effects": CHANCES}}},
        None,
        [aim_odds, blow_odds, endure_odds, matchup_odds],
    ),
    "big dice": (
        {"injury_tables": {"big": {"rows": "Severity | Vigor | Morale\n1-11 | 1 | 1\n12 | 9d100 | 9d100"}}},
        None,
        [aim_odds, blow_odds, endure_odds, matchup_odds],
    ),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_question_that_is_too_large_is_refused_after_little_work(monkeypatch, name):
    house, rider, questions = TOO_LARGE[name]
    rules, blows = house_rules(house), Counter()
    monkeypatch.setattr(outcomes, "strike", lambda *blow: blows.update("n") or strike(*blow))
    for ask in questions:
        blows.clear()
        about = (
            () if ask is matchup_odds else (fighter(rules, armor=("helm", "hauberk")), Blow("slashing", rider=rider))
        )
        with pytest.raises(BadInput, match="past the limit"):
            ask(rules, *about)
        assert 0 < blows["n"] < 25_000


def test_aim_works_out_a_moved_blow_once_and_shares_its_hurts(monkeypatch):
    monkeypatch.setattr(outcomes, "strike", struck := Mock(wraps=strike))
    rules, blow = house_rules({"settings": {"severity_die": "d4"}}), Blow("blunt", "head", rider=Rider("poison"))
    aim_odds(rules, fighter(rules), blow)
    assert {call.args[2].natural_20 for call in struck.call_args_list} == {None, "severity"}
    [(_, weighted)] = outcomes.Outcomes(rules).of_blow(fighter(rules), blow)
    hurts = [hurt for outcome in weighted.weights for hurt in outcome.hurts]
    assert (len(hurts), len(set(map(id, hurts)))) == (32, 8)


def test_bleeding_for_some_rounds_is_followed_exactly():
    rows = "Severity | Vigor | Conditions\n1-6 | 0 | bleeding 1d3 rounds\n7-9 | 1 | bleeding\n10+ | 1 | "
    rules = house_rules({"injury_tables": {"t": {"rows": rows, "types": ["blunt"], "at": ["torso"]}}})
    target, blow = fighter(rules, vigor=7), Blow("blunt", "torso")
    played = play(rules, target, blow, 6, lambda one: one.down)
    assert 0 < played[2] < played[5] < 1
    assert endure_odds(rules, target, blow, 6, details=False).down_by_round == pytest.approx(played, abs=1e-9)


def test_a_fight_follows_the_rounds_of_a_condition_that_would_stay_with_its_wound():
    def share_won(cell):
        table = {"rows": f"Severity | Vigor | Morale | Conditions\n1+ | 2 | 0 | {cell}", "types": ["blunt"]}
        alike = {"stops_attack": True, "hinders": False, "defense": 0}
        stops = {"slowed": alike, "held": {"lasts": "rounds", "rounds": 2, **alike}}
        rules = house_rules({"injury_tables": {"t": table}, "conditions": stops})
        sheets = [Sheet(kind, side=kind, attacks=(Attack(kind, kind),)) for kind in ("blunt", "slashing")]
        return fight_odds(rules, muster(rules, sheets), trials=20_000, seed=1, workers=1).data()["wins"]["blunt"]

    assert share_won("slowed 2 rounds") == pytest.approx(share_won("held"), abs=0.02)
    assert share_won("slowed 2 rounds") < share_won("slowed") - 0.05


def test_the_many_outcomes_behind_an_average_are_not_kept():
    rules = house_rules({"settings": {"severity_die": "d100"}})
    known, target = outcomes.Outcomes(rules), fighter(rules)
    [spot] = known.spots(target, Blow("blunt", "head", rider=Rider("poison")))
    spot = replace(spot, face=9)
    weighted = known.at_spot(target, spot, ())
    assert known.mean_at(target, spot, vigor := attrgetter("vigor")) == weighted.mean(vigor)
    assert known.at_spot(target, spot, ()) is not weighted
