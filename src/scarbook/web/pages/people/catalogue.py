"""The Injuries that a Hero can browse."""

from scarbook.campaign.views.sheets import InjuryView, SheetView, injury_view
from scarbook.rhuna import make_injury, offered_injuries
from scarbook.rulesets import Ruleset


def catalogue(rules: Ruleset, sheet: SheetView) -> list[InjuryView]:
    """Those that the Hero lacks: each with its description, and without the prompts, which are the WorldKeeper's."""
    held = {injury.name for injury in sheet.injuries}
    return [injury_view(rules, make_injury(rules, name)) for name in offered_injuries(rules) if name not in held]
