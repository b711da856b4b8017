"""What a trait does, in words that follow from its numbers, so that they stay true under house rules."""

from scarbook.names import listed
from scarbook.rulesets.schema import EVERY_TYPE, Trait


def trait_effects(trait: Trait) -> list[str]:
    """A sentence for each thing that a trait does.

    >>> trait_effects(Trait(severity={"fire": 2, "all": -1}, cap={"piercing": 1}))
    ['Severity +2 from fire and −1 from every blow.', 'Loses at most 1 Vigor to piercing.']
    """
    severity = [f"{amount:+}".replace("-", "−") + f" from {types}" for amount, types in _alike(trait.severity)]
    caps = [f"{most} Vigor to {types}" for most, types in _alike(trait.cap)]
    stopped = f", unless wounded by {listed(trait.stopped_by)}" if trait.stopped_by else ""
    sentences = (
        trait.immune and f"Immune to {listed(trait.immune, 'and')}.",
        severity and f"Severity {listed(severity, 'and')}.",
        caps and f"Loses at most {listed(caps, 'and')}.",
        trait.no_vitals and "No vitals.",
        trait.fearless and "No Morale.",
        trait.regenerates and f"Regains {trait.regenerates} Vigor a round{stopped}.",
        stopped and not trait.regenerates and f"A wound of {listed(trait.stopped_by)} stops its regeneration.",
    )
    return [str(sentence) for sentence in sentences if sentence]


def trait_line(trait: Trait) -> str:
    """What a trait does, or for one that changes no number, its description."""
    return " ".join(trait_effects(trait)) or trait.description


def _alike(amounts: dict[str, int]) -> list[tuple[int, str]]:
    """Each amount, with the damage types that share it."""
    types: dict[int, list[str]] = {}
    for name, amount in amounts.items():
        types.setdefault(amount, []).append("every blow" if name == EVERY_TYPE else name)
    return [(amount, listed(names)) for amount, names in types.items()]
