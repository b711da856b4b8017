"""Short ways to set up a target and hit it with known dice."""

from collections import defaultdict

from scarbook import Armor, Blow, Sheet, TableDice, make_character, strike, suffer
from scarbook.heroes_bane import dice_names
from tests.format_1 import FORMAT_1

RULES = FORMAT_1


def fighter(*armor, rules=RULES, vigor=40, morale=20, body=None, traits=()):
    return make_character(
        rules, Sheet("Target", vigor=vigor, morale=morale, body=body, armor=armor, traits=traits)
    ).fighter


def piece(material, covers="torso", **values):
    return Armor(values.pop("name", material), material, tuple(covers.split(",")), **values)


def blow(target, damage, at, d12, rules=RULES, dice=(), **options):
    """Every d6 that is not given shows 1, so nothing happens by chance."""
    given = defaultdict(int, dict.fromkeys(dice_names(rules), 1)) | {"d12": d12} | dict(dice)
    return strike(rules, target, Blow(damage, at, **options), TableDice(given=given, ask=True))


def hit(target, *blow_values, rules=RULES, **options):
    return suffer(rules, target, blow(target, *blow_values, rules=rules, **options))


def names(target):
    return {held.name for held in target.conditions}
