"""The rules as data: their shape, the shipped defaults and a group's house changes."""

from scarbook.rulesets.check import BROKEN, COLLAPSED, DEATH_RISK
from scarbook.rulesets.house import (
    as_data,
    assemble,
    default_rules,
    differences,
    house_rules,
    read_rules,
    shipped,
    values,
    with_changes,
    with_value,
)
from scarbook.rulesets.schema import Armor, Attack, Rider, Ruleset

__all__ = [
    "BROKEN",
    "COLLAPSED",
    "DEATH_RISK",
    "Armor",
    "Attack",
    "Rider",
    "Ruleset",
    "as_data",
    "assemble",
    "default_rules",
    "differences",
    "house_rules",
    "read_rules",
    "shipped",
    "values",
    "with_changes",
    "with_value",
]
