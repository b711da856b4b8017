"""An attack roll as lines of working: one for each term that `attack.py` adds up, and then the verdict."""

from collections.abc import Iterator

from scarbook.heroes_bane.attack import (
    NATURAL_20,
    AttackRoll,
    conditions_in,
    counters_of,
    penalties_in,
    shield_of,
)
from scarbook.heroes_bane.fighter import Fighter
from scarbook.names import listed
from scarbook.rulesets import Ruleset
from scarbook.steps import Step, signed

_Term = tuple[str, int, str]
"""What it is called, what it adds, and the path of the rule that it comes from."""


def attack_working(
    rules: Ruleset, roll: AttackRoll[int], d20: int, attacker: Fighter | None, target: Fighter
) -> list[Step]:
    """How this `d20` fared. The lines are the GM's alone, since they hold both sides' numbers."""

    def lines(side: str, terms: Iterator[_Term]) -> list[Step]:
        return [Step(f"{name}: {side} {signed(amount)}", rules.origin(path)) for name, amount, path in terms if amount]

    total = f"d20 {d20} {signed(roll.added)} = {d20 + roll.added}" if roll.added else f"d20 {d20}"
    verdict = "a natural 20 always lands" if d20 == NATURAL_20 else "it lands" if roll.lands(d20) else "it misses"
    return [
        *lines("attack", _attack_terms(rules, roll, attacker)),
        Step(f"Defense {roll.defense}", rules.origin("fight.defense")),
        *lines("Defense", _defense_terms(rules, roll, target)),
        Step(f"{total} against {roll.to_reach}: {verdict}", rules.origin("fight")),
    ]


def _attack_terms(rules: Ruleset, roll: AttackRoll[int], attacker: Fighter | None) -> Iterator[_Term]:
    yield "Attack bonus", roll.bonus, "fight"
    yield "The weapon's accuracy", roll.accuracy, "fight"
    counters = counters_of(rules, attacker) if attacker else {}
    for kind, amount in penalties_in(counters, rules.fight.attack_penalties).items():
        yield f"{kind.capitalize()} penalty", -amount, "fight.attack_penalties"
    conditions = conditions_in(rules, counters)
    for name, rule in conditions.items():
        yield name.capitalize(), -rule.attack, f"conditions.{name}.attack"
    if hindering := [name for name, rule in conditions.items() if rule.hinders]:
        yield f"Hindered ({listed(hindering, 'and')})", -rules.fight.hindrance, "fight.hindrance"


def _defense_terms(rules: Ruleset, roll: AttackRoll[int], target: Fighter) -> Iterator[_Term]:
    if shield := shield_of(target.armor):
        yield f"The {shield.name}", roll.shield, "fight"
    counters = counters_of(rules, target)
    for kind, amount in penalties_in(counters, rules.fight.defense_penalties).items():
        yield f"{kind.capitalize()} penalty", -amount, "fight.defense_penalties"
    for name, rule in conditions_in(rules, counters).items():
        yield name.capitalize(), -rule.defense, f"conditions.{name}.defense"
    yield "The cost of aiming", roll.aim, "fight.aim"
