"""Which of a ruleset's effects can follow a blow, worked out once for each kind of blow."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from scarbook.dice import parse_range
from scarbook.heroes_bane.armor import names_of
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import is_at
from scarbook.rulesets.schema import MAX_SEVERITY, Effect
from scarbook.steps import Step

Gains = tuple[tuple[str, int], ...]
"""Conditions, each with its amount."""


class Due(Struct, frozen=True):
    """An effect whose tests all hold, but for those that wait on the dice: `raw` and `chance`."""

    path: str
    name: str
    """What its d6 is called, and what an override calls it."""
    effect: Effect
    of_type: bool
    wear: int
    gains: Gains
    label: str
    result: str
    step: Step

    def fires_on(self, raw: int) -> bool:
        """Whether this raw severity is enough for it."""
        return self.effect.raw is None or raw >= self.effect.raw


def named_effects(rules: Ruleset) -> Iterator[tuple[str, str, Effect]]:
    """Every effect's path and name, with the effect."""
    for section in ("bands", "types", "parts"):
        for owner in getattr(rules, section):
            yield from _effects_of(rules, section, owner)
    yield from _effects_of(rules, "wear", "")


def _effects_of(rules: Ruleset, section: str, owner: str) -> Iterator[tuple[str, str, Effect]]:
    if section == "wear":
        for name, effect in rules.wear.items():
            yield f"wear.{name}", f"wear {name}", effect
    else:
        for name, effect in getattr(rules, section)[owner].effects.items():
            called = name if section == "types" else f"{owner} {name}"
            yield f"{section}.{owner}.effects.{name}", called, effect


@lru_cache(maxsize=16384)
def effects_due(
    rules: Ruleset, damage: str, part: str | None, severity: int, material: str | None, rider: bool
) -> tuple[Due, ...]:
    """Steps 6 to 8 in order: the effects of the band, the type and the location, and then wear."""
    kind = rules.types[damage]
    band = rules.band_of[severity]
    sources = [("bands", band), ("types", damage)] if kind.band_effects else [("types", damage)]
    if part and kind.location_effects and not rider:
        sources.append(("parts", part))
    due = [
        one
        for section, owner in [*sources, ("wear", "")]
        for severities, one in _possible(rules, section, owner, damage, material, rider)
        if severity in severities
        and (not one.effect.at or is_at(rules, part, one.effect.at))
        and not (one.effect.not_at and is_at(rules, part, one.effect.not_at))
    ]
    return tuple(sorted(due, key=lambda one: bool(one.wear)))


@lru_cache(maxsize=4096)
def _possible(
    rules: Ruleset, section: str, owner: str, damage: str, material: str | None, rider: bool
) -> list[tuple[frozenset[int], Due]]:
    """An owner's effects that suit this damage type and armor, each with the final severities that it needs."""
    wears = rules.types[damage].wears and material is not None and not rider
    worn = ("any", *names_of(rules, material)) if material else ("none",)
    found = []
    for path, name, effect in _effects_of(rules, section, owner):
        wear = effect.wear if wears else 0
        result = effect_result(effect, wear)
        suits = (not effect.types or damage in effect.types) and (not effect.armor or set(effect.armor) & set(worn))
        if result and suits:
            label = f"{(owner or 'armor').capitalize()}, {path.rpartition('.')[2]}"
            name = f"rider {name}" if rider else name
            step = Step(f"{label}: {result}", rules.origin(path), name)
            gains = tuple((condition, effect.amount) for condition in effect.gives)
            due = Due(path, name, effect, section == "types", wear, gains, label, result, step)
            found.append((_severities(rules, effect.band, effect.up_to, effect.final), due))
    return found


@lru_cache(maxsize=1024)
def _severities(rules: Ruleset, band: str | None, up_to: str | None, final: str | None) -> frozenset[int]:
    low, high = parse_range(final, 0, MAX_SEVERITY) if final else (0, MAX_SEVERITY)
    bands = rules.band_of
    return frozenset(
        severity
        for severity, name in enumerate(bands)
        if low <= severity <= high
        and (rules.bands[name].wounds or band or final)
        and (not band or severity >= bands.index(band))
        and (not up_to or bands.index(name) <= bands.index(up_to))
    )


def effect_result(effect: Effect, wear: int) -> str:
    costs = {"Vigor": effect.vigor, "Morale": effect.morale, "Durability": wear}
    gains = [name if effect.amount == 1 else f"{name} {effect.amount}" for name in effect.gives]
    return ", ".join([*(f"−{amount} {pool}" for pool, amount in costs.items() if amount), *gains])
