from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rivals import with_icepool
from scarbook import BadInput, Hero, Performance, chances, house_rules, perform
from scarbook.odds import TooLarge, bag_odds, performance_odds, with_injury
from scarbook.odds.questions import bag
from scarbook.rhuna import Hardship, Impact, Need, Token, bag_of, parse_need
from tests.odds.played import RULES


@pytest.mark.parametrize(
    ("need", "expected"), [("2C", "17/28 31/42 0"), ("3C", "2/7 19/42 1/14"), ("2I", "17/28 11/21 3/14")]
)
def test_known_figures(need, expected):
    data = performance_odds(RULES, with_injury(Hero(), "control"), parse_need(need)).data()
    assert [data["needs"][need]["no injury"]["success"], data["success"], data["flare"]] == expected.split()


tokens = st.builds(Token, st.integers(0, 3), st.integers(0, 3), st.just(""), st.sampled_from([None, None, None, "Old"]))


@given(st.lists(tokens, min_size=1, max_size=9), st.integers(1, 9), st.builds(Need, *[st.integers(0, 6)] * 3))
def test_matches_every_hand_dealt_out(held, draw, need):
    draw = min(draw, len(held))
    hands = list(combinations(held, draw))
    failed = [hand for hand in hands if not need.met_by(sum(t.control for t in hand), sum(t.impulse for t in hand))]
    flares = Counter(sum(token.injury is not None for token in hand) for hand in failed)
    odds = bag_odds(held, draw, need)
    assert odds.success == 1 - Fraction(len(failed), len(hands))
    assert odds.flare == Fraction(len(failed) - flares[0], len(hands))
    assert {n: chance * len(hands) for n, chance in enumerate(odds.failure) if chance} == +flares


def test_sixty_tokens_match_icepool():
    held = bag_of(RULES, with_injury(Hero("15x1C, 8x2C, 3x3C, 15x1I, 8x2I, 3x3I, 4x1C1I, 3xblank"), "impulse"))
    odds = bag_odds(held, 12, Need(8, 6, 18))
    plain = [(token.control, token.impulse, int(token.injury is not None)) for token in held]
    assert (odds.success, odds.flare) == with_icepool.bag(plain, 12, 8, 6, 18)


def test_hardship_matches_real_performances():
    rules = house_rules({"rhuna": {"fatigue_per_strain": 2, "strain_per_wound": 2}})
    hero = with_injury(Hero(hardship=Hardship(1)), "impulse")

    def thrice(dice):
        now, flares = hero, 0
        for _ in range(3):
            done = perform(rules, now, Performance(draw=2, need="2C", impact="1 fatigue"), dice)
            now, flares = done.hero, flares + len(done.flares)
        return flares, now.hardship.fatigue, now.hardship.strain, now.hardship.wounds

    expected = [Counter() for _ in range(4)]
    for amounts, chance in chances(thrice).items():
        for spread, amount in zip(expected, amounts, strict=True):
            spread[amount] += float(chance)
    answer = performance_odds(rules, hero, Need(2), draw=2, performances=3, impact=Impact(1))
    assert [answer.flare_fatigue, *answer.hardship.values()] == [pytest.approx(dict(one)) for one in expected]


def test_limits(monkeypatch):
    with pytest.raises(BadInput, match="cannot give a draw of 9"):
        performance_odds(RULES, Hero(), Need(1), draw=9)
    monkeypatch.setattr(bag, "MAX_WORK", 100_000)
    with pytest.raises(TooLarge, match="too many different totals"):
        bag_odds([Token(value, 99 - value) for value in range(99)], 40, Need(1))
