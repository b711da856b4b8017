"""Finding rules that no blow can set off."""

from collections.abc import Collection
from itertools import product

from scarbook.heroes_bane import anatomy
from scarbook.heroes_bane.counters import EMPTIED
from scarbook.heroes_bane.effects import effects_due, named_effects
from scarbook.heroes_bane.sequence import highest_raw
from scarbook.odds.progress import CheckIn
from scarbook.rulesets import Ruleset
from scarbook.rulesets.injury_tables import clauses_in, rows_of
from scarbook.rulesets.schema import Effect


def never_firing(rules: Ruleset, fired: Collection[str], check_in: CheckIn) -> list[str]:
    """The paths of effects and conditions that no blow can reach, with any modifier, body or armor.

    Effects that are known to have `fired` are not looked for again.
    """
    parts = list(dict.fromkeys(part for body in rules.bodies for part in anatomy(rules, body).parts.values()))
    dead, given = [], {*EMPTIED.values(), *(kind.band_vigor for kind in rules.types.values())}
    for path, _, effect in named_effects(rules):
        if path in fired or _can_fire(rules, path, effect, parts, check_in):
            given.update(effect.gives)
        else:
            dead.append(path)
    rows = (row for table in rules.injury_tables.values() for row in rows_of(table))
    given.update(gain.name for row in rows for clause in clauses_in(row, "conditions") for gain in clause.gives)
    given.update(rule.played_out or "" for name, rule in rules.conditions.items() if name in given.copy())
    return dead + [f"conditions.{name}" for name in rules.conditions if name not in given]


def _can_fire(rules: Ruleset, path: str, effect: Effect, parts: list[str], check_in: CheckIn) -> bool:
    section, owner, *_ = path.split(".")
    types = [owner] if section == "types" and owner in rules.types else effect.types or rules.types
    places = [part for part in parts if section != "parts" or path.startswith(f"parts.{part}.")]
    for damage in types:
        landings = product(places, [None, *rules.materials]) if rules.types[damage].located else [(None, None)]
        for part, material in landings:
            check_in()
            for severity in reversed(range(len(rules.band_of))):
                raw = highest_raw(rules, damage, severity, armored=material is not None)
                for due in effects_due(rules, damage, part, severity, material, False):
                    if due.path == path and (raw is None or due.fires_on(raw)):
                        return True
    return False
