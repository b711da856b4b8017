"""Piercing weapons, shields and riders, against figures that were worked by hand."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from scarbook import Blow, Rider, default_rules, suffer
from scarbook.odds import blow_odds, endure_odds, load_scenario
from tests.format_1 import FORMAT_1, format_1_with
from tests.odds.played import play
from tests.rules.table import blow, fighter, piece

MEETING = format_1_with({"settings": {"riders_meet_armor": True}})
SHIELD = piece("leather", name="shield", protection=1, durability=2, defense=2, adds=True)


def struck(armor, damage, d12, rules=MEETING, **options):
    target = fighter(*armor, rules=rules)
    outcome = blow(target, damage, "torso", d12, rules, **options)
    return outcome, [one.durability for one in suffer(rules, target, outcome).armor]


@pytest.mark.parametrize(("pierces", "severity"), [(0, 3), (2, 5), (5, 8), (9, 8)])
def test_pierces_comes_off_effective_protection_and_stops_at_none(pierces, severity):
    # Mail is 3, and 2 more against slashing.
    assert struck([piece("mail")], "slashing", 8, pierces=pierces)[0].hurts[0].severity == severity


def test_pierces_adds_nothing_on_bare_flesh():
    assert struck([], "slashing", 8, pierces=3)[0].hurts[0].severity == 8


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_a_shield_goes_on_top_of_the_best_layer_and_takes_the_wear_wherever_it_is_listed(order):
    armor = [SHIELD, piece("mail"), piece("cloth")]
    outcome, left = struck([armor[at] for at in order], "blunt", 11)
    assert outcome.hurts[0].severity == 11 - 3 - 1
    assert [left[at] for at in order] == [1, 6, 3]


def test_once_the_shield_is_gone_the_armor_stands_alone_and_wears():
    outcome, left = struck([replace(SHIELD, durability=0), piece("mail")], "blunt", 11)
    assert (outcome.hurts[0].severity, left) == (8, [0, 5])


@pytest.mark.parametrize(
    ("rules", "rider", "sealed", "severity"),
    [
        (MEETING, "cold", False, 8),
        (FORMAT_1, "cold", False, 12),
        (MEETING, "poison", False, 12),
        (MEETING, "poison", True, 8),
        (FORMAT_1, "poison", True, 8),
    ],
)
def test_a_rider_meets_plate_unless_it_needs_a_seal_or_the_rules_are_old(rules, rider, sealed, severity):
    plate = piece("plate", sealed=sealed)
    outcome, _ = struck([plate], "slashing", 7, rules, rider=Rider(rider), dice={"rider d12": 12}, pierces=1)
    assert [hurt.severity for hurt in outcome.hurts] == [2, severity]


def test_a_rider_does_to_armor_what_its_type_does():
    assert struck([piece("mail")], "slashing", 6, rider=Rider("acid"), dice={"rider d12": 1})[1] == [4]
    assert (
        "burning" in struck([piece("cloth")], "slashing", 6, rider=Rider("fire"), dice={"rider d12": 1})[0].conditions
    )


def test_the_shipped_rules_have_riders_meet_armor():
    assert default_rules().settings.riders_meet_armor


def test_exact_odds_of_a_rider_through_plate():
    # The sword wounds on 7 or more. The frost then chills on 5 or more, where it used to on any roll.
    target, frost = fighter(piece("plate"), rules=MEETING), Blow("slashing", "torso", rider=Rider("cold"))
    chills = [blow_odds(rules, target, frost).conditions["chilled"] for rules in (MEETING, FORMAT_1)]
    assert chills == [Fraction(6, 12) * Fraction(8, 12), Fraction(6, 12)]


def test_a_scenario_takes_a_shield_and_a_weapon_that_pierces():
    coat = {"material": "mail", "covers": ["torso"]}
    scenario = {
        "attack": {"type": "blunt", "at": "torso", "pierces": 1, "accuracy": 2},
        "target": {"armor": [coat | {"name": "pavise", "adds": True, "defense": 3}, coat]},
    }
    assert blow_odds(MEETING, *load_scenario(scenario).made(MEETING)).band["absorbed"] == Fraction(5, 12)


@pytest.mark.parametrize("armor", [(SHIELD, piece("mail", durability=3)), (piece("mail", durability=4),)])
def test_exact_endurance_counts_the_wear_of_both_a_blow_and_its_rider(armor):
    target = fighter(*armor, rules=MEETING, vigor=14)
    etched = Blow("blunt", "torso", rider=Rider("acid", -6), pierces=1)
    played = play(MEETING, target, etched, 4, lambda one: one.down, lambda one: replace(one, morale=20))
    assert list(endure_odds(MEETING, target, etched, rounds=4).down_by_round) == pytest.approx(played, abs=1e-9)
