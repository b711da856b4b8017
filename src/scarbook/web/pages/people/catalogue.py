"""The Injuries that a Hero can browse."""

from scarbook.campaign.views import InjuryView, injury_view
from scarbook.rhuna import make_injury, offered_injuries
from scarbook.rulesets import Ruleset


def catalogue(rules: Ruleset) -> list[InjuryView]:
    """Each with its description, and without the prompts, which are the WorldKeeper's."""
    return [injury_view(rules, make_injury(rules, name)) for name in offered_injuries(rules)]
