"""The headings that show a table to hold effects, and not only words."""

import re

from scarbook.names import fold

EFFECT_HEADINGS = {
    **dict.fromkeys(("vigor", "vigour", "vigor loss", "vigour loss", "vigor lost"), "vigor"),
    **dict.fromkeys(("morale", "morale loss", "morale lost"), "morale"),
    **dict.fromkeys(("conditions", "condition"), "conditions"),
    **dict.fromkeys(("penalty", "limb penalty"), "penalty"),
    **dict.fromkeys(("heals", "heals in", "healing", "healing time", "recovery"), "heals"),
}
"""Each with the column of an injury table that it means."""


def bare_heading(heading: str) -> str:
    """A heading without its asides and its punctuation.

    >>> bare_heading("Heals (days):")
    'heals'
    """
    return fold(re.sub(r"\(.*", "", heading[:200])).strip(" :.*")
