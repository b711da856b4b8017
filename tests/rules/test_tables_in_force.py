"""The rules written out as injury tables play exactly as the rules do."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scarbook import Blow, Rider, default_rules, house_rules, strike
from scarbook.dice import every_way
from scarbook.heroes_bane import anatomy, tables_in_force
from scarbook.heroes_bane.counters import applied, blow_changes
from scarbook.rulesets import assemble
from scarbook.rulesets.injury_tables import rows_of, table_data
from tests.format_1 import FORMAT_1
from tests.rules import invented
from tests.rules.table import fighter, piece

RULES = default_rules()
BODY = "winged humanoid"
PLACES = list({part: location for location, part in anatomy(RULES, BODY).parts.items()}.values())


def adopted(rules, types=None):
    tables = {
        name: table_data(one) for name, one in tables_in_force(rules).items() if not types or one.types[0] in types
    }
    return house_rules(rules.house | {"injury_tables": tables})


def odds(rules, blow, material=None, traits=()):
    """The chance of each whole result, so that what comes together must still come together."""
    armor = [piece(material, ",".join(PLACES), durability=9)] if material else []
    target = fighter(*armor, rules=rules, body=BODY, traits=traits)
    found = Counter()
    for outcome, weight, total in every_way(lambda dice: strike(rules, target, blow, dice)):
        changes = blow_changes(rules, outcome)
        counters = applied(rules, {one.counter: 0 for one in changes if one.counter.kind != "pool"}, changes)
        days = [rules.bands[h.band].heals_in if h.heals_in is None else h.heals_in for h in outcome.hurts]
        wounds = tuple((hurt.band, hurt.wear, left) for hurt, left in zip(outcome.hurts, days, strict=True))
        found[outcome.vigor, outcome.morale, wounds, frozenset(counters.items())] += Fraction(weight, total)
    return found


@pytest.fixture(scope="module")
def as_tables():
    return adopted(RULES)


@pytest.mark.parametrize("damage", RULES.types)
def test_the_shipped_rules_as_tables_give_the_same_odds(as_tables, damage):
    for at in PLACES:
        for material in (None, *RULES.materials):
            blow = Blow(damage, at, 2 if material else 0)
            assert odds(as_tables, blow, material) == odds(RULES, blow, material)
        assert odds(as_tables, Blow(damage, at), traits=("swarm",)) == odds(RULES, Blow(damage, at), traits=("swarm",))
        carried = Blow("acid", at, -11, Rider(damage))
        assert odds(as_tables, carried) == odds(RULES, carried)


def test_the_tables_leave_nothing_to_the_house_numbers(as_tables):
    dearer = {"bands": {"minor": {"vigor": 9, "morale": 9, "penalty": 9, "heals_in": 99}}}
    changed = assemble(as_tables.base, as_tables.house | dearer)
    for blow in (Blow("slashing", "left leg"), Blow("cold", "head"), Blow("psychic")):
        assert odds(changed, blow) == odds(RULES, blow) != odds(house_rules(dearer), blow)


def test_writing_them_out_again_changes_nothing(as_tables):
    assert tables_in_force(as_tables) == tables_in_force(RULES)


def test_the_cells_read_plainly():
    def cells(name, severity):
        row = rows_of(tables_in_force(FORMAT_1)[name])[severity - 1]
        return row.vigor, row.morale, row.conditions, row.penalty, row.heals

    assert cells("slashing, head", 5) == ("2", "0", "staggered, bleeding on 5+", "", "3 days")
    assert cells("cold, arm", 8) == ("0", "1", "chilled 3, slowed", "1", "14 days")
    assert cells("crushing, foot", 12) == ("9", "3", "collapsed, fracture", "4", "never")
    assert cells("piercing", 7)[::2] == ("3, 2 at vital", "bleeding, organ damage at trunk", "14 days")


@pytest.mark.usefixtures("format_1")
def test_only_a_table_that_is_wholly_from_the_book_stays_marked_so():
    rows = "Severity | Vigor | Morale | Conditions | Penalty | Heals\n1+ | 2 | | | | 1 day"
    tables = tables_in_force(house_rules({"injury_tables": {"ours": {"types": ["acid"], "book": True, "rows": rows}}}))
    assert {name for name, table in tables.items() if table.book} == {"acid", "acid, arm", "acid, foot", "acid, mass"}


@settings(max_examples=30)
@given(st.data(), st.sampled_from(invented.TYPES))
def test_made_up_house_rules_as_tables_give_the_same_odds(data, damage):
    house = data.draw(invented.house_effects(damage))
    house["injury_tables"] = invented.written(data.draw(invented.tables([damage], 2)))
    house["traits"] = {"hollow": {"no_vitals": True}}
    rules = house_rules(house)
    again = adopted(rules, [damage, "sonic"])
    for at in ("torso", "right leg", "head"):
        for material, traits in ((None, ()), ("mail", ()), ("cloth", ("hollow",))):
            assert odds(again, Blow(damage, at), material, traits) == odds(rules, Blow(damage, at), material, traits)
        # Sonic at −11 wounds once in twelve, so it carries the rider without multiplying the work.
        carried = Blow("sonic", at, -11, Rider(damage))
        assert odds(again, carried) == odds(rules, carried)
