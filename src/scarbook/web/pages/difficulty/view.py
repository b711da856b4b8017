"""What the panels offer to choose from."""

from functools import lru_cache

from scarbook.campaign import State
from scarbook.campaign.play.prepared import saved_with
from scarbook.rulesets import Ruleset

Choices = tuple[tuple[str, str], ...]
"""Each value, with its label."""


@lru_cache(maxsize=1)
def foe_choices(rules: Ruleset) -> Choices:
    return tuple((name, name.capitalize()) for name in sorted(rules.foes))


def saved_choices(state: State) -> Choices:
    return (("", "None"), *((one.id, one.name) for one in saved_with(state.prepared)))
