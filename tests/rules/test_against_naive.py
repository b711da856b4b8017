from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scarbook import Armor, Blow, Rider, TableDice, end_day, end_round, strike, suffer
from scarbook.characters import Character
from scarbook.heroes_bane import anatomy, d20_needed, pressing, without
from scarbook.heroes_bane.counters import EMPTIED, blow_changes, read
from tests.format_1 import format_1_with
from tests.rules import invented, naive
from tests.rules.table import RULES, blow, fighter, hit, names

BODY = "winged humanoid"
LOCATIONS = list(anatomy(RULES, BODY).parts)
D6_NAMES = ("conducts", "heavy impact", "bleeding", "panic", "spasm")

d6s = st.fixed_dictionaries(dict.fromkeys(D6_NAMES, st.integers(1, 6)))
pieces = st.builds(
    Armor,
    name=st.just("piece"),
    material=st.sampled_from(list(naive.MATERIALS)),
    covers=st.just(tuple(LOCATIONS)) | st.lists(st.sampled_from(LOCATIONS), min_size=1, unique=True).map(tuple),
    protection=st.none() | st.integers(0, 9),
    durability=st.none() | st.integers(1, 5),
    sealed=st.booleans(),
    defense=st.integers(0, 3),
    adds=st.sampled_from([False, False, True]),
)
types = st.sampled_from(naive.TYPES)
blows = st.tuples(types, st.sampled_from(LOCATIONS), st.integers(1, 12), st.integers(-3, 4), d6s)
riders = st.none() | st.tuples(types | st.just("poison"), st.integers(1, 12), st.integers(-2, 2), d6s)
events = st.one_of(
    st.tuples(st.just("hit"), blows, riders),
    st.tuples(st.just("hit"), blows, riders, st.integers(1, 5)),
    st.tuples(st.just("round")),
    st.tuples(st.just("days"), st.sampled_from([1, 2, 3, 13, 14, 42]), st.booleans()),
)
stories = st.lists(events, min_size=5, max_size=25)
EITHER_RIDERS = [format_1_with({"settings": {"riders_meet_armor": meet}}) for meet in (False, True)]
AIMS = {"face": 6, "hand": 3, "wing": 1}
AIMED = format_1_with({"parts": {part: {"aim": cost} for part, cost in AIMS.items()}})


def both(armor, vigor=40, morale=20, rules=RULES, tables=(), traits=None):
    traits = traits or {}
    plain = [
        {
            "material": one.material,
            "covers": one.covers,
            "sealed": one.sealed,
            "defense": one.defense or 0,
            "adds": one.adds,
            "protection": naive.MATERIALS[one.material][0] if one.protection is None else one.protection,
            "durability": one.durability or naive.MATERIALS[one.material][1],
        }
        for one in armor
    ]
    ours = fighter(*armor, rules=rules, vigor=vigor, morale=morale, body=BODY, traits=tuple(traits))
    return ours, naive.Person(vigor, morale, plain, tables, traits.values(), rules.settings.riders_meet_armor)


def assert_same(ours, theirs):
    assert (ours.vigor, ours.morale, ours.max_morale) == (theirs.vigor, theirs.morale, theirs.top_morale)
    assert names(ours) == theirs.conditions()
    assert ours.penalties == theirs.penalties()
    assert [one.durability for one in ours.armor] == [one["durability"] for one in theirs.armor]
    assert [(w.location, w.severity, w.band, w.days_left) for w in ours.wounds] == [
        (w["location"], w["severity"], w["band"], w["days"]) for w in theirs.wounds
    ]


@pytest.mark.parametrize("damage", naive.TYPES)
def test_every_single_blow(damage):
    for material in (None, *naive.MATERIALS):
        armor = [Armor("piece", material, tuple(LOCATIONS))] if material else []
        for location, raw, face in product(LOCATIONS, range(0, 19), (3, 4, 5)):
            ours, theirs = both(armor)
            d6 = dict.fromkeys(D6_NAMES, face)
            theirs.hit(damage, location, raw, d6)
            assert_same(hit(ours, damage, location, 1, dice=d6, modifier=raw - 1), theirs)


@settings(max_examples=400)
@given(st.lists(pieces, max_size=3), st.integers(1, 60), st.integers(1, 15), stories, st.sampled_from(EITHER_RIDERS))
def test_whole_stories(armor, vigor, morale, story, rules):
    tell(rules, *both(armor, vigor, morale, rules), story)


@settings(max_examples=80)
@given(st.lists(pieces, max_size=3), stories, stories, st.integers(-5, 9), st.integers(-2, 2), st.integers(5, 20))
def test_the_d20_needed_between_two_who_have_been_hurt(armor, one_story, other_story, bonus, accuracy, defense):
    (attacker, their_attacker), (target, their_target) = both([], rules=AIMED), both(armor, rules=AIMED)
    attacking = Character("a", "A", "a", tell(AIMED, attacker, their_attacker, one_story), attack_bonus=bonus)
    defending = Character("b", "B", "b", tell(AIMED, target, their_target, other_story), defense=defense)
    assert d20_needed(AIMED, attacking, defending, accuracy) == {
        at: their_target.d20_needed(their_attacker, bonus, accuracy, defense, AIMS.get(at.split()[-1], 0))
        for at in (*LOCATIONS, "random")
    }


@settings(max_examples=120)
@given(st.data(), st.lists(pieces, max_size=2), st.integers(1, 2), st.integers(1, 6), st.integers())
def test_whole_stories_under_made_up_tables_and_traits(data, armor, die, d6, seed):
    used = data.draw(st.lists(st.sampled_from(invented.TYPES), min_size=2, max_size=2, unique=True))
    tables, traits = data.draw(invented.tables(used)), data.draw(invented.traits(used))
    rules = format_1_with({"injury_tables": invented.written(tables), "traits": traits})
    random, faces = Random(seed), dict.fromkeys(D6_NAMES, d6) | {"table die": die, "table d6": d6}

    def event():
        at = random.choice(["torso", "head", "left leg", "right hand", "back"])
        struck = random.choice(used), at, random.randint(1, 12), random.randint(-1, 2), faces
        rider = random.choice([None, None, (random.choice(used), random.randint(1, 12), 0, faces)])
        return random.choice([("hit", struck, rider)] * 4 + [("round",)] * 2 + [("days", 2, True)])

    for _ in range(8):
        pair = both(armor, 40, 12, rules, tables, traits)
        tell(rules, *pair, [event() for _ in range(8)], lambda given: SameFaces(given, die, d6))


class SameFaces:
    """Of the dice that are not given, every d6 shows one face, and every smaller die another."""

    def __init__(self, given, die, d6):
        self.given, self.die, self.d6 = given, die, d6

    def roll(self, name, die, cuts=()):
        return self.given.get(name, self.d6 if die.name == "d6" else self.die)


def tell(rules, ours, theirs, story, make_dice=lambda given: TableDice(given=given, ask=True)):
    for event, *values in story:
        if event == "hit":
            (damage, location, d12, modifier, d6), rider, pierces = (*values, 0)[:3]
            second, rider_d12, rider_modifier, rider_d6 = rider or (None, 1, 0, {})
            dice = d6 | {f"rider {name}": face for name, face in rider_d6.items()} | {"rider d12": rider_d12}
            struck = Blow(damage, location, modifier, second and Rider(second, rider_modifier), pierces=pierces)
            ours = suffer(rules, ours, strike(rules, ours, struck, make_dice(dice | {"d12": d12})))
            theirs.hit(damage, location, d12 + modifier, d6, second, rider_d12 + rider_modifier, rider_d6, pierces)
        elif event == "round":
            ours = end_round(rules, ours)[0]
            theirs.end_round()
        else:
            ours = without(ours, pressing(rules, ours))
            theirs.treat()
            for _ in range(values[0]):
                ours = end_day(rules, ours, values[1])
                theirs.end_day(values[1])
        assert_same(ours, theirs)
    return ours


@settings(max_examples=200)
@given(st.lists(pieces, max_size=3), blows)
def test_armor_never_raises_the_vigor_lost_at_once(armor, struck):
    damage, location, d12, modifier, d6 = struck
    armored, bare = (blow(both(worn)[0], damage, location, d12, dice=d6, modifier=modifier) for worn in (armor, []))
    assert armored.vigor <= bare.vigor


@given(st.lists(pieces, max_size=2), st.lists(st.tuples(blows, types), min_size=1, max_size=8))
def test_a_blows_changes_do_to_the_counters_what_it_does_to_the_fighter(armor, story):
    target = both(armor)[0]
    for (damage, location, d12, modifier, d6), rider in story:
        outcome = blow(
            target, damage, location, d12, dice=d6 | {"rider d12": d12}, modifier=modifier, rider=Rider(rider)
        )
        counters = {}
        for change in blow_changes(RULES, outcome):
            counters[change.counter] = change.applied_to(
                counters.get(change.counter, read(RULES, target, change.counter))
            )
        target = suffer(RULES, target, outcome)
        assert counters == {counter: read(RULES, target, counter) for counter in counters}
        assert all(target.has(name) for pool, name in EMPTIED.items() if counters.get(pool) == 0)
