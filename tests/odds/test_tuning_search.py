"""The search, on made-up figures, against trying everything."""

from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scarbook import BadInput
from scarbook.odds import Cancelled, TooLarge
from scarbook.odds.tuning import Reading, Target, movable, tune
from scarbook.odds.tuning.numbers import Variants, nested
from scarbook.rulesets import with_changes
from scarbook.rulesets.book import RuleBook
from scarbook.rulesets.house import with_numbers
from tests.format_1 import FORMAT_1, format_1_with

NAMES = "abcdefghij"
RULES = format_1_with({"materials": {name: {"protection": 3, "durability": 2} for name in NAMES}})


def numbers(*ranges):
    return [movable(RULES, f"materials.{name}.protection", values) for name, values in zip(NAMES, ranges, strict=False)]


def target(figure, least=None, most=None, name="goal", noise=0, calls=None):
    """`figure` is given a function that looks up the number at a place."""

    def gauge(rules, figures, effort, progress):
        value = figure(lambda place: rules.materials[NAMES[place]].protection)
        if calls is not None:
            calls.append(effort)
        error = noise * (3 if effort.rough else 1)
        value += Random(f"{effort} {value}").gauss(0, error)
        return {"it": Reading(value, str(value), exact=not noise, error=error)}

    return Target(name, gauge, "it", least, most)


def lumpy(salt, places):
    """A figure with no pattern. It looks at its last number only for some values of its first."""

    def figure(at):
        looked_at = places if at(places[0]) != 3 or salt % 2 else places[:1]
        return Random(f"{salt} {[at(place) for place in looked_at]}").randrange(10)

    return figure


@st.composite
def problems(draw):
    ranges = draw(st.lists(st.sets(st.integers(0, 6), min_size=1, max_size=4), min_size=1, max_size=3))
    places = st.lists(st.integers(0, len(ranges) - 1), min_size=1, unique=True)
    goal = st.tuples(st.builds(lumpy, st.integers(0, 999), places), st.integers(1, 9), st.integers(0, 4))
    return ranges, [(figure, low, low + width) for figure, low, width in draw(st.lists(goal, min_size=1, max_size=4))]


@settings(max_examples=80, deadline=None, derandomize=True)
@given(problems(), st.sampled_from([None, None, 6, 20]))
def test_every_claim_agrees_with_trying_everything(problem, tries):
    ranges, goals = problem
    targets = [target(*goal, name=str(at)) for at, goal in enumerate(goals)]
    found = tune(RULES, numbers(*ranges), targets, tries=tries)

    def misses(variant):
        return [max(0, low - f(variant.__getitem__), f(variant.__getitem__) - high) / high for f, low, high in goals]

    every = {variant: misses(variant) for variant in product(*({3, *values} for values in ranges))}

    def can_meet(chosen):
        return any(not any(missed[at] for at in chosen) for missed in every.values())

    steps = [sum(abs(value - 3) for value in variant) for variant, missed in every.items() if not any(missed)]
    assert found.met == (not any(every[found.values]))
    if tries is None:
        assert (found.met, found.proved, found.conflict is None) == (bool(steps),) * 3
    if found.proved:
        assert found.steps == min(steps)
    if conflict := found.conflict:
        assert conflict.proved
        assert not can_meet([int(one.name) for one in conflict.targets])
        assert conflict.smallest or tries
        fewer = combinations(range(len(goals)), len(conflict.targets) - 1)
        assert not conflict.smallest or all(map(can_meet, fewer))
    if not found.met and found.tried_all:
        assert sum(every[found.values]) == pytest.approx(min(map(sum, every.values())))


def test_variants_come_once_each_and_nearest_first():
    variants = Variants(numbers([0, 1, 5], range(7), [9]))
    listed = list(variants.nearest_first([0, 1, 2]))
    assert sorted(listed) == sorted(product([0, 1, 3, 5], range(7), [3, 9]))
    assert list(map(variants.steps, listed)) == sorted(map(variants.steps, listed))


def test_a_number_that_a_goal_never_looks_at_is_not_measured():
    calls = []
    found = tune(RULES, numbers(*[range(10)] * 10), [target(lambda at: at(4), least=8, calls=calls)])
    assert (found.changes, found.proved, len(calls)) == ({"materials.e.protection": 8}, True, 10)
    assert [one.number.path for one in found.outcomes[0].influences] == ["materials.e.protection"]


def test_a_conflict_among_few_numbers_is_proved_among_many():
    goals = [
        target(lambda at: sum(map(at, range(10))), least=31, name="all"),
        target(lambda at: at(0) + at(1), least=12, name="high"),
        target(lambda at: at(0) * at(1), most=20, name="low"),
    ]
    data = tune(RULES, numbers(*[range(10)] * 10), goals, tries=600).data()
    assert (data["met"], data["conflict"], data["likely_conflict"]) == (False, ["high", "low"], [])


def test_what_is_too_large_to_try_is_neither_proved_nor_a_conflict():
    def total(at):
        return sum((place + 1) * at(place) for place in range(10))

    wide = numbers(*[range(10)] * 10)
    found = tune(RULES, wide, [target(total, least=165 + 60 + 54 + 8)], tries=150)
    assert (found.met, found.steps, found.proved) == (True, 13, False)
    assert "not proved smallest" in found.report().notes[1]
    assert [one.number.path for one in found.outcomes[0].influences[:2]] == [f"materials.{x}.protection" for x in "ji"]
    found = tune(RULES, wide, [target(total, least=500)], tries=100)
    assert (found.met, found.conflict, found.values) == (False, None, (9,) * 10)
    assert "may still exist" in found.report().notes[0]


def test_a_simulated_answer_is_confirmed_on_a_fresh_seed_and_never_proved():
    calls = []
    found = tune(RULES, numbers(range(10)), [target(lambda at: at(0), least=5.5, noise=0.1, calls=calls)], seed=7)
    assert (found.values, found.met, found.proved, found.fresh_seed) == ((6,), True, False, 8)
    assert [effort.seed for effort in calls] == [7] * (len(calls) - 1) + [8]
    assert sum(not effort.rough for effort in calls) <= 3 < len(calls)
    data = tune(RULES, numbers(range(10)), [target(lambda at: at(0), least=12, noise=0.1)], seed=7).data()
    assert (data["conflict"], data["likely_conflict"], data["changes"]) == ([], ["goal"], {"materials.a.protection": 9})


def test_an_answer_that_was_only_lucky_gives_way_to_the_next():
    def gauge(rules, figures, effort, progress):
        value = rules.materials["a"].protection + (effort.seed == 7)
        return {"it": Reading(value, str(value), exact=False, error=0.01)}

    found = tune(RULES, numbers(range(10)), [Target("goal", gauge, "it", least=5.5)], seed=7)
    assert (found.values, found.unconfirmed, found.outcomes[0].after.value) == ((6,), 1, 6)


def test_a_variant_that_is_too_large_to_measure_spoils_the_proof():
    def figure(at):
        if at(0) == 4:
            raise TooLarge("Too large.")
        return at(0)

    found = tune(RULES, numbers(range(10)), [target(figure, least=4)])
    assert (found.values, found.proved) == ((5,), False)


def test_progress_is_told_and_can_stop_it():
    told = []

    def progress(done):
        told.append(done)
        if done > 0.5:
            raise Cancelled("Enough.")

    with pytest.raises(Cancelled):
        tune(RULES, numbers(range(9), range(9)), [target(lambda at: at(0) + at(1), least=99)], progress=progress)
    assert told == sorted(told)
    assert len(set(told)) > 20


@pytest.mark.long
def test_the_quick_check_of_numbers_refuses_what_the_whole_check_does():
    def made(make, change):
        try:
            return make(FORMAT_1, change).house
        except BadInput:
            return None

    refused = 0
    for one in RuleBook(FORMAT_1).every_value():
        if type(one.value) is int:
            for value in {one.field.least or 0, one.field.most or 99}:
                change = nested({one.path: value})
                whole = made(with_changes, change)
                assert made(with_numbers, change) == whole, change
                refused += whole is None
    assert refused > 20
