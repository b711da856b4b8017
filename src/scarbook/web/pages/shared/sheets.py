"""The GM's sheets, kept from one page to the next."""

from functools import lru_cache

from scarbook.campaign import SheetView, sheet
from scarbook.characters import Character
from scarbook.rulesets import Ruleset


@lru_cache(maxsize=2048)
def sheet_of(rules: Ruleset, character: Character) -> SheetView:
    """Most characters are as they were at the last tap."""
    return sheet(rules, character)
