"""Real blows that land in a chosen band, and every line of our wound text."""

from random import Random
from typing import NamedTuple

from scarbook.dice import TableDice
from scarbook.heroes_bane import Fighter, Hurt, anatomy, strike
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
    for file in [*RULES.types, "absorbed", "other"]:
        lines = wound_lines(file)
        yield from (Entry(file, None, band, line) for band, some in lines.any.items() for line in some)
        yield from (Entry(file, part, *pair) for part, bands in lines.at.items() for pair in bands.items())


ENTRIES = list(_entries())


def last_hurt(blow, d12, target=BARE, rules=RULES, **dice):
    given = {"d12": d12, **{name.replace("_", " "): face for name, face in dice.items()}}
    return strike(rules, target, blow, TableDice(Random(0), given)).hurts[-1]


def words(blow, d12, target=BARE, rules=RULES, **dice):
    """What is read aloud for the last hurt of a blow, when nothing has been heard yet."""
    return describe(rules, target, last_hurt(blow, d12, target, rules, **dice), TableDice(Random(0)))


def every_line(hurt, target=BARE, rules=RULES):
    """All that would be read aloud if this hurt came again and again."""
    heard = {}
    while (line := describe(rules, target, hurt, TableDice(Random(0)), heard=list(heard))) and line.name not in heard:
        heard[line.name] = line
    return list(heard.values())


def hurt_in(band, damage, location, gains=(), piece=None):
    """A hurt that gave just these conditions, whatever the house numbers would give."""
    severity, wounds = RULES.band_of.index(band), RULES.bands[band].wounds
    given = tuple((name, 1) for name in gains)
    return Hurt(damage, location, severity, severity, band, wounds, 0, 0, given, None, 0, piece, 0)
