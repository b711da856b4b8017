"""The hardship track: Fatigue, then Strain, then Wound."""

from scarbook.names import counted
from scarbook.rhuna.hero import Hardship
from scarbook.rulesets import Ruleset
from scarbook.rulesets.tokens import Impact
from scarbook.steps import Step


def endure(rules: Ruleset, hardship: Hardship, cost: Impact) -> tuple[Hardship, list[Step]]:
    """The track after a cost. Each conversion is a step of the track's own, whatever filled it."""
    fatigue, strain = hardship.fatigue + cost.fatigue, hardship.strain + cost.strain
    wounds = hardship.wounds + cost.wounds
    lines = []
    if (per := rules.rhuna.fatigue_per_strain) and fatigue >= per:
        gained, fatigue = divmod(fatigue, per)
        strain += gained
        lines.append(f"{gained * per} Fatigue turns into {gained} Strain")
    if (per := rules.rhuna.strain_per_wound) and strain >= per:
        gained, strain = divmod(strain, per)
        wounds += gained
        lines.append(f"{gained * per} Strain turns into {counted(gained, 'Wound')}")
    steps = [Step(f"The hardship track: {line}", "house", "track", audience="owner") for line in lines]
    return Hardship(fatigue, strain, wounds), steps
