"""Every parser gives a result or a clear error, whatever it is fed."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scarbook import BadInput, Blow, TableDice, end_day, end_round, strike, suffer
from scarbook.dice import parse_die, parse_range
from scarbook.heroes_bane import play_out
from scarbook.reading import parse_toml
from scarbook.rhuna import parse_bag, parse_impact, parse_need, write_bag
from scarbook.rulesets import values, with_value
from tests.rules.table import RULES, fighter

WORDS = [
    *"0123456789",
    *"dD%+-−–xcCiI,;: \n",
    "00",
    "99999",
    "total",
    "blank",
    "injury",
    "fatigue",
    "or less",
    "٣",
    "\u0131",
    "İ",
    "²",
]
texts = st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=8).map("".join)


@settings(max_examples=400)
@given(texts)
def test_any_text(text):
    with suppress(BadInput):
        die = parse_die(text)
        assert sum(die.weights) == die.total
        assert parse_die(die.name).faces == die.faces
    with suppress(BadInput):
        low, high = parse_range(text, 1, 100)
        assert low <= high
    with suppress(BadInput):
        bag = parse_bag(text)
        assert Counter(parse_bag(write_bag(bag))) == Counter(bag)
    with suppress(BadInput):
        need = parse_need(text)
        assert parse_need(str(need)) == need
    with suppress(BadInput):
        impact = parse_impact(text)
        assert all(str(amount) in str(impact) for amount in (impact.fatigue, impact.strain, impact.wounds) if amount)


@given(st.lists(st.tuples(st.sampled_from([1, -1]), st.integers(1, 6)), min_size=1, max_size=4), st.integers(-5, 5))
def test_a_formula_counts_the_same_as_rolling_every_way(dice, constant):
    die = parse_die("".join(f" {'+' if sign > 0 else '-'} 1d{sides}" for sign, sides in dice) + f"{constant:+}")
    faces = ([sign * face for face in range(1, sides + 1)] for sign, sides in dice)
    assert dict(zip(die.faces, die.weights, strict=True)) == Counter(sum(roll) + constant for roll in product(*faces))


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (parse_die, "999999d6"),
        (parse_die, "d9999999"),
        (parse_die, "d6+" * 100_000 + "1"),
        (parse_bag, "9999x1C," * 100_000),
        (parse_need, "1" * 100_000),
        (parse_toml, "a = " + "[" * 100_000),
        (parse_toml, "".join(f"k{number}{'.a' * 20} = 1\n" for number in range(30_000))),
        (parse_toml, "a = " + "1" * 100_000),
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused(parse, text):
    with pytest.raises(BadInput):
        parse(text)


NAMES = [*RULES.conditions, *RULES.parts, *RULES.bands, *RULES.materials, "rounds", "delayed", "draining", "treated"]
plain_values = st.integers(-2, 14) | st.booleans() | st.none() | st.sampled_from(NAMES) | texts | st.floats()
any_values = plain_values | st.lists(plain_values, max_size=2) | st.dictionaries(texts, plain_values, max_size=2)
paths = st.sampled_from(sorted(values(RULES))).flatmap(lambda p: st.sampled_from([p, p, p.rpartition(".")[0]]))


@settings(max_examples=300)
@given(paths, any_values, st.randoms(use_true_random=True))
def test_rules_that_pass_the_check_can_be_played(path, value, random):
    try:
        rules = with_value(RULES, path, value)
        target = fighter("robe", "helm", rules=rules)
    except BadInput:
        return
    for damage in rules.types:
        target = suffer(rules, target, strike(rules, target, Blow(damage, modifier=3), TableDice(random)))
        target = end_round(rules, target)[0]
    target = end_day(rules, play_out(rules, target)[0])
    assert 0 <= target.vigor <= target.max_vigor
