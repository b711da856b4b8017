"""Finding rules that no blow can set off."""

from collections.abc import Callable, Collection
from itertools import product

from scarbook.heroes_bane import anatomy
from scarbook.heroes_bane.counters import EMPTIED
from scarbook.heroes_bane.effects import effects_due, named_effects
from scarbook.rulesets import Ruleset
from scarbook.rulesets.schema import Effect


def never_firing(rules: Ruleset, fired: Collection[str], pulse: Callable[[], None]) -> list[str]:
    """The paths of effects and conditions that no blow can reach, with any modifier, body or armor.

    Effects that are known to have `fired` are not looked for again.
    """
    parts = list(dict.fromkeys(part for body in rules.bodies for part in anatomy(rules, body).parts.values()))
    dead, given = [], {*EMPTIED.values(), *(kind.band_vigor for kind in rules.types.values())}
    for path, _, effect in named_effects(rules):
        if path in fired or _can_fire(rules, path, effect, parts, pulse):
            given.update(effect.gives)
        else:
            dead.append(path)
    given.update(rule.played_out or "" for name, rule in rules.conditions.items() if name in given.copy())
    return dead + [f"conditions.{name}" for name in rules.conditions if name not in given]


def _can_fire(rules: Ruleset, path: str, effect: Effect, parts: list[str], pulse: Callable[[], None]) -> bool:
    section, owner, *_ = path.split(".")
    types = [owner] if section == "types" and owner in rules.types else effect.types or rules.types
    places = [part for part in parts if section != "parts" or path.startswith(f"parts.{part}.")]
    top = len(rules.band_of) - 1
    for damage in types:
        for part, material in (
            product(places, [None, *rules.materials]) if rules.types[damage].located else [(None,) * 2]
        ):
            pulse()
            for severity in range(top, -1, -1):
                # With no armor to take anything off, the raw severity is the final one unless that was held down.
                too_mild = material is None and severity < top and severity < (effect.raw or 0)
                due = () if too_mild else effects_due(rules, damage, part, severity, material, False)
                if any(one.path == path for one in due):
                    return True
    return False
