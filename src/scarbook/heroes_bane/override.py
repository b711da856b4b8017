"""The GM's last word on a blow that the rules have resolved."""

from msgspec.structs import replace

from scarbook.errors import BadInput
from scarbook.heroes_bane.blow import Hurt, Override
from scarbook.heroes_bane.effects import effect_names
from scarbook.names import pick
from scarbook.rulesets import Ruleset
from scarbook.steps import Step

SHOCK = "shock through armor"
_TOTALS = {"vigor": "Vigor lost", "morale": "Morale lost", "wear": "Wear", "penalty": "Penalty"}


def overridden(rules: Ruleset, hurts: list[Hurt], override: Override, steps: list[Step]) -> list[Hurt]:
    """The GM's totals replace those of the whole blow, rider included."""
    known = [*rules.conditions, *effect_names(rules), "rider", SHOCK] if override.skip else []
    for name in override.skip:
        pick(name, known, "effect or condition")
        if any(name == gained for hurt in hurts for gained, _ in hurt.gains) or name == "rider":
            steps.append(Step(f"Skipped: {name}", None, name, "override"))
    hurts = [replace(h, gains=tuple(gain for gain in h.gains if gain[0] not in override.skip)) for h in hurts]
    for typed in override.add:
        name = pick(typed, rules.conditions, "condition")
        hurts[0] = replace(hurts[0], gains=(*hurts[0].gains, (name, 1)))
        steps.append(Step(f"Added: {name}", kind="override"))
    if override.wear and hurts[0].piece is None:
        raise BadInput("This blow is not on armor, so there is no wear to set.")
    if override.penalty and not (hurts[0].penalty_kind and hurts[0].wounds):
        raise BadInput("This blow leaves no wound that carries a penalty, so there is none to set.")
    for key, label in _TOTALS.items():
        if (value := getattr(override, key)) is not None:
            hurts = [replace(hurt, **{key: 0 if at else value}) for at, hurt in enumerate(hurts)]
            steps.append(Step(f"{label} set to {value}", kind="override"))
    return hurts
