"""A creature's traits, joined into its nature, and what that spares it."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scarbook.heroes_bane.blow import Hurt
from scarbook.names import listed, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.schema import EVERY_TYPE
from scarbook.steps import Step

LIMB = "limb"
"""The role of the parts that even a creature with no vitals needs."""


class Nature(Struct, frozen=True, eq=False):
    """What some traits come to. Each rule is kept with the name of the trait that gives it, for the working.

    So `no_vitals` and `fearless` are that name, and are empty for a creature with no such trait.
    """

    immune: dict[str, str]
    """Damage types and conditions."""
    severity: dict[str, tuple[tuple[int, str], ...]]
    """For a damage type, each amount that is added to raw severity."""
    cap: dict[str, tuple[int, str]]
    """For a damage type or for `all`, the lowest cap."""
    no_vitals: str
    fearless: str
    regenerates: int
    regenerating: str
    stopped_by: frozenset[str]
    lacks: frozenset[str]
    """Some of `blood`, `flesh` and `fear`. The fearless always lack fear."""


@lru_cache(maxsize=1024)
def nature_of(rules: Ruleset, names: tuple[str, ...]) -> Nature:
    """Immunities join, severities add, the lowest cap holds, and so does the fastest regeneration.

    >>> from scarbook.rulesets import default_rules
    >>> nature_of(default_rules(), ("skeletal", "large")).severity["piercing"]
    ((-3, 'skeletal'), (-1, 'large'))
    """
    traits = {name: rules.traits[name] for name in traits_named(rules, names)}
    severity = {
        damage: tuple(
            (amount, name)
            for name, trait in traits.items()
            if (amount := trait.severity.get(damage, 0) + trait.severity.get(EVERY_TYPE, 0))
        )
        for damage in rules.types
    }
    caps = sorted((most, name, damage) for name, trait in traits.items() for damage, most in trait.cap.items())
    fearless = next((name for name, trait in traits.items() if trait.fearless), "")
    regenerates, regenerating = max(((trait.regenerates, name) for name, trait in traits.items()), default=(0, ""))
    lacks = {thing for trait in traits.values() for thing in trait.lacks}
    return Nature(
        immune={thing: name for name, trait in reversed(traits.items()) for thing in trait.immune},
        severity=severity,
        cap={damage: (most, name) for most, name, damage in reversed(caps)},
        no_vitals=next((name for name, trait in traits.items() if trait.no_vitals), ""),
        fearless=fearless,
        regenerates=regenerates,
        regenerating=regenerating if regenerates else "",
        stopped_by=frozenset(damage for trait in traits.values() for damage in trait.stopped_by),
        lacks=frozenset(lacks | {"fear"} if fearless else lacks),
    )


def traits_named(rules: Ruleset, typed: tuple[str, ...]) -> tuple[str, ...]:
    """The traits that these names mean, each once."""
    return tuple(dict.fromkeys(pick(name, rules.traits, "trait") for name in typed))


@lru_cache(maxsize=1024)
def trait_step(rules: Ruleset, trait: str, does: str) -> Step:
    """The line of the working for a trait that acts. Like all working, it is for the GM alone."""
    return Step(f"{trait.capitalize()}: {does}", rules.origin(f"traits.{trait}"))


def withstood(rules: Ruleset, nature: Nature, hurt: Hurt, after: Hurt | None, steps: list[Step]) -> Hurt:
    """A hurt without what this nature is spared. A rider comes `after` a wound, and shares a cap with it."""
    if nature.immune and (spared := [name for name, _ in hurt.gains if name in nature.immune]):
        steps += _spared_steps(rules, nature, tuple(spared))
        hurt = replace(hurt, gains=tuple([gain for gain in hurt.gains if gain[0] not in spared]))
    if nature.fearless and hurt.morale:
        steps.append(trait_step(rules, nature.fearless, "fearless, so no Morale is lost"))
        hurt = replace(hurt, morale=0)
    for damage in (hurt.type, EVERY_TYPE) if nature.cap else ():
        if damage in nature.cap:
            most, trait = nature.cap[damage]
            left = most - after.vigor if after and damage in (after.type, EVERY_TYPE) else most
            if hurt.vigor > left:
                steps.append(
                    trait_step(rules, trait, f"at most {most} Vigor from one blow, so −{left} and not −{hurt.vigor}")
                )
                hurt = replace(hurt, vigor=left)
    return hurt


@lru_cache(maxsize=1024)
def _spared_steps(rules: Ruleset, nature: Nature, conditions: tuple[str, ...]) -> list[Step]:
    by_trait: dict[str, list[str]] = {}
    for name in dict.fromkeys(conditions):
        by_trait.setdefault(nature.immune[name], []).append(name)
    return [trait_step(rules, trait, f"immune to {listed(names, 'and')}") for trait, names in by_trait.items()]
