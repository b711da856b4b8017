"""The conditions that a table gives and the rules lack."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from scarbook.errors import BadInput
from scarbook.formats.tables import Adoption
from scarbook.names import counted, listed, quoted
from scarbook.reading import Name, tidy
from scarbook.rulesets import Ruleset
from scarbook.rulesets.cells import Gain
from scarbook.rulesets.injury_tables import InjuryRow, new_conditions
from scarbook.rulesets.schema import POOLS

Conditions = dict[str, dict[str, Any]]

_USUAL_ROUNDS = 2


def conditions_to_add(rules: Ruleset, rows: Sequence[InjuryRow]) -> Conditions:
    """A rule for each, which costs nothing and lasts as the cells suggest."""
    gains: dict[str, list[Gain]] = {}
    for cell in dict.fromkeys(row.conditions for row in rows):
        for name, gain in new_conditions(rules, [InjuryRow("", conditions=cell)]).items():
            gains.setdefault(name, []).append(gain)
    return {name: _rule(given) for name, given in gains.items() if _can_be_a_name(name)}


def _can_be_a_name(name: str) -> bool:
    try:
        return tidy(name, Name) == name and name not in POOLS
    except BadInput:
        return False


def _rule(gains: list[Gain]) -> dict[str, Any]:
    if rounds := [gain.rounds for gain in gains if gain.rounds]:
        return {"lasts": "rounds", "rounds": rounds[0] if isinstance(rounds[0], int) else _USUAL_ROUNDS}
    return {"lasts": "cleared" if any(gain.amount for gain in gains) else "wound"}


def lasting_words(rule: dict[str, Any]) -> str:
    """How long a new condition lasts."""
    if rule["lasts"] == "rounds":
        return f"lasts {counted(rule['rounds'], 'round')}, unless its row says otherwise"
    return "builds up, and lasts until it is cleared" if rule["lasts"] == "cleared" else "lasts until its wound heals"


def likely_slip(rules: Ruleset, name: str) -> BadInput | None:
    """A new name so like an old one that it is only added on request: `heavy bleeding` would never bleed."""
    close = [old for old in rules.conditions if len(name) > 3 and old.startswith(name)]
    close = close or get_close_matches(name, rules.conditions, 1, 0.85)
    words = " {} ".format(" ".join(re.findall(r"\w+", name)))
    inside = [old for old in rules.conditions if f" {old} " in words]
    if len(inside) > 1:
        hint = f"did you mean {listed(inside, 'and')}, with a comma between?"
    elif close := close or inside:
        hint = f"did you mean {close[0]}?"
    elif " until " in words:
        hint = "did you mean a number of rounds, as in staggered 2 rounds?"
    else:
        return None
    problem = f"There is no condition {quoted(name)}: {hint} If not, it can be added as a new one."
    error = BadInput(problem, candidates=close, remedy="new_conditions")
    error.shape = Adoption
    return error
