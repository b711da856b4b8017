"""Real blows that land in a chosen band, and every line of our wound text."""

from functools import cache
from random import Random
from typing import NamedTuple

from scarbook.dice import TableDice, every_way
from scarbook.heroes_bane import Blow, Fighter, Override, anatomy, strike
from scarbook.heroes_bane.describe import describe
from scarbook.rulesets import default_rules
from scarbook.rulesets.narration import WoundLine, wound_lines

RULES = default_rules()
BANDS = [name for name, band in RULES.bands.items() if band.wounds]
# The one shipped body that has every part.
BARE = Fighter(12, 12, 6, 6, "winged humanoid")
LOCATIONS = anatomy(RULES, BARE.body).parts


class Entry(NamedTuple):
    """A line and its place. Absorbed blows have a material where wounds have a band."""

    file: str
    part: str | None
    band: str
    line: WoundLine


def _entries():
    for file in [*RULES.types, "absorbed"]:
        lines = wound_lines(file)
        yield from (Entry(file, None, band, line) for band, some in lines.any.items() for line in some)
        yield from (Entry(file, part, *pair) for part, bands in lines.at.items() for pair in bands.items())


ENTRIES = list(_entries())


def words(blow, d12, target=BARE, rules=RULES, **dice):
    """What is read aloud for the last hurt of a blow."""
    given = {"d12": d12, **{name.replace("_", " "): face for name, face in dice.items()}}
    hurt = strike(rules, target, blow, TableDice(Random(0), given)).hurts[-1]
    return describe(rules, target, hurt, TableDice(Random(0)))


@cache
def sure_conditions(damage, part, band):
    """What every such blow gives however the dice fall. With no `part`, it is what they give at every part."""
    return frozenset.intersection(
        *(
            frozenset(outcome.conditions)
            for location, its_part in LOCATIONS.items()
            if part in (None, its_part)
            for severity, its_band in enumerate(RULES.band_of)
            if its_band == band
            for outcome in _outcomes(Blow(damage, location, override=Override(severity=severity)))
        )
    )


def _outcomes(blow):
    return [outcome for outcome, _, _ in every_way(lambda dice: strike(RULES, BARE, blow, dice))]
