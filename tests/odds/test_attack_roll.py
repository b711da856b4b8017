"""The attack roll, and the simulator's tables of it."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scarbook import Attack, Sheet, house_rules
from scarbook.characters import Character, muster
from scarbook.heroes_bane import Condition, Fighter, Piece, Wound
from scarbook.heroes_bane.attack import attack_roll, stopped_by
from scarbook.odds import Policies, fight_odds
from scarbook.odds.engine.outcomes import Outcomes
from scarbook.odds.engine.plan import Attacker, FightPlan, Member, Target
from tests.odds.played import RULES

D20 = range(1, 21)
KINDS = ["weapon", "mobility", "flight"]


def hurt(*conditions, **penalties):
    wounds = [Wound(1, "blunt", "torso", 9, "serious", 3, kind, amount) for kind, amount in penalties.items()]
    held = [Condition(name, rounds=RULES.conditions[name].rounds) for name in conditions]
    return Fighter(12, 12, 6, 6, "humanoid", wounds=tuple(wounds), conditions=tuple(held))


def least_roll(attacker, target, rules=RULES, defense=12):
    attacking, defending = (
        Character("a", "A", "a", attacker, attack_bonus=4),
        Character("b", "B", "b", target, defense=defense),
    )
    return None if stopped_by(rules, attacker) else attack_roll(rules, attacking, defending).needs


@pytest.mark.parametrize(
    ("attacker", "target", "least"),
    [
        (hurt(), hurt(), 8),
        (hurt(weapon=4), hurt(), 12),
        (hurt("staggered"), hurt(), 10),
        (hurt("staggered", "shock", "concussion", weapon=1), hurt(), 11),
        (hurt(), hurt("knockdown", mobility=4), 2),
        (hurt("knockdown", mobility=4, flight=4), hurt("staggered", weapon=4, flight=4), 8),
        (hurt(weapon=40), hurt(), 20),
        (hurt("disarmed"), hurt(), None),
        (hurt("broken"), hurt(), None),
        (hurt("collapsed"), hurt(), None),
    ],
)
def test_the_roll_that_plus_4_needs_against_defense_12(attacker, target, least):
    assert least_roll(attacker, target) == least


def test_which_penalties_count_is_a_rule():
    rules = house_rules({"fight": {"attack_penalties": ["weapon", "flight"], "defense_penalties": [], "defense": 15}})
    assert least_roll(hurt(weapon=1, flight=2), hurt(mobility=4), rules, defense=None) == 15 - 4 + 1 + 2


fighters = st.builds(
    lambda conditions, penalties: hurt(*conditions, **penalties),
    st.lists(st.sampled_from(["staggered", "shock", "concussion", "knockdown", "slowed", "panic"]), unique=True),
    st.dictionaries(st.sampled_from(KINDS), st.integers(1, 6)),
)
kinds = st.lists(st.sampled_from(KINDS), unique=True)
weapons = st.builds(
    Attack, st.just("blunt"), at=st.sampled_from([None, "neck", "left arm"]), accuracy=st.integers(-3, 3)
)
shields = st.lists(
    st.sampled_from([Piece("shield", "plate", ("torso",), None, 2, 2, defense=n) for n in (1, 3)]), max_size=2
)
people = st.tuples(fighters, shields, weapons, st.integers(-3, 9), st.none() | st.integers(5, 25))


@settings(max_examples=25)
@given(st.lists(people, min_size=2, max_size=6), kinds, kinds, st.integers(0, 5), st.booleans())
def test_the_simulator_lands_just_what_the_rule_does(people, on_attack, on_defense, hindrance, aim):
    fight = {"attack_penalties": on_attack, "defense_penalties": on_defense, "hindrance": hindrance, "aim": aim}
    parts = {"neck": {"aim": 5}, "arm": {"aim": 2}}
    rules = house_rules({"fight": fight, "parts": parts, "conditions": {"slowed": {"defense": 3, "hinders": True}}})
    cast = [
        Character(
            "a", "A", "a", replace(one, armor=tuple(armor)), attacks=(attack,), attack_bonus=bonus, defense=defense
        )
        for one, armor, attack, bonus, defense in people
    ]
    members = [
        Member(Attacker(one.attacks, one.attack_bonus, Policies()), Target(one.fighter, one.defense), one.fighter)
        for one in cast
    ]
    plan = FightPlan(Outcomes(rules), members, [[range(len(cast))] * 2])
    cases = list(product(range(len(cast)), range(len(cast)), D20))
    attackers, targets, d20 = np.array(cases).T
    swings = plan.first_swing[attackers] + plan.start_rows[targets, plan.rows.label_at]
    landed = plan.lands(d20, swings, plan.start_rows[attackers], plan.start_rows[targets])
    for (at, other, face), looked_up in zip(cases, landed, strict=True):
        attacker, target, [attack] = cast[at], cast[other], cast[at].attacks
        lands = attack_roll(rules, attacker, target, accuracy=attack.accuracy, at=attack.at).lands(face)
        assert looked_up == (lands and not stopped_by(rules, attacker.fighter))


def duel(house):
    rules = house_rules(house)
    sheets = [Sheet(name, side=name, attacks=("sword",)) for name in "ab"]
    return fight_odds(rules, muster(rules, sheets), trials=2000, seed=1, policies=Policies(aim="left arm"))


def idle_penalties(answer):
    return [line.split()[1] for line in answer.assumptions if "counts for nothing" in line]


def test_a_renamed_penalty_counts_once_it_is_listed_and_is_named_until_then():
    renamed = {"parts": {"arm": {"penalty": "attack"}}}
    usual, unlisted, listed = duel({}), duel(renamed), duel(renamed | {"fight": {"attack_penalties": ["attack"]}})
    assert listed.lengths == usual.lengths != unlisted.lengths
    assert [idle_penalties(one) for one in (usual, unlisted, listed)] == [[], ["attack"], ["weapon"]]


def test_a_penalty_that_someone_brings_to_the_fight_is_named_if_it_counts_for_nothing():
    one, two = muster(RULES, [Sheet(name, side=name, attacks=("sword",)) for name in "ab"])
    assert idle_penalties(fight_odds(RULES, [replace(one, fighter=hurt(flight=2)), two], trials=10)) == ["flight"]


def test_a_fight_says_how_everyone_behaves_in_plain_words():
    assert (
        "Everyone uses their first saved attack on a random standing enemy, at the left arm, or a rolled location on a "
        "body with none. A natural 20 takes the bonus to severity."
    ) in duel({}).assumptions
