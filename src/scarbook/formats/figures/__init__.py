"""The figure of a body: one of our drawings where its places fit one, and otherwise one laid out from its parts."""

from functools import lru_cache

from scarbook.formats.figures.drawn import drawing_for
from scarbook.formats.figures.laid_out import laid_out
from scarbook.formats.figures.region import HEIGHT, WIDTH, Region
from scarbook.heroes_bane import anatomy
from scarbook.rulesets import Ruleset

__all__ = ["HEIGHT", "WIDTH", "Region", "figure"]


@lru_cache(maxsize=64)
def figure(rules: Ruleset, body: str) -> dict[str, Region]:
    """Each location of a body, in the order of drawing."""
    worked_out = anatomy(rules, body)
    return drawing_for(rules, worked_out) or laid_out(rules, worked_out)
