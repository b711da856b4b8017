"""The attack roll. It is a house rule: the game's own sequence starts after a blow has passed Defense.

`attack_roll` is the rule for two fighters. A simulated fight looks up what `handicap` and `defense_penalty` gave for
each state of the counters, and asks the same `AttackRoll.lands`, with arrays in place of numbers.
"""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from scarbook.heroes_bane.counters import Counter, read
from scarbook.heroes_bane.fighter import Fighter
from scarbook.rulesets import Ruleset
from scarbook.rulesets.schema import ConditionRule

NATURAL_20 = 20
"""The top face of the attack die."""

Number = TypeVar("Number", bound=Any)
"""A whole number, or an array of them with one for each of many attacks."""


class AttackRoll(NamedTuple, Generic[Number]):
    """Everything that counts in one attack, but for the d20."""

    bonus: Number
    attack_penalty: Number
    defense: Number
    defense_penalty: Number

    def lands(self, d20: Number) -> Any:
        """Whether this roll lands, as a natural 20 always does."""
        reaches = d20 + self.bonus - self.attack_penalty >= self.defense - self.defense_penalty
        return reaches | (d20 == NATURAL_20)


class Handicap(NamedTuple):
    """What wounds and conditions do to someone's own attacks."""

    from_wounds: int
    hindered: bool
    cannot_attack: bool

    def attack_penalty(self, rules: Ruleset) -> int:
        """Hindrance counts once, however many conditions hinder."""
        return self.from_wounds + (rules.fight.hindrance if self.hindered else 0)


def attack_roll(
    rules: Ruleset, attacker: Fighter, target: Fighter, *, bonus: int = 0, defense: int | None = None
) -> AttackRoll[int] | None:
    """The roll that `attacker` makes against `target`, or `None` if they cannot attack.

    >>> from scarbook.heroes_bane import Condition
    >>> from scarbook.rulesets import default_rules
    >>> fresh = Fighter(12, 12, 6, 6, "humanoid")
    >>> staggered = Fighter(12, 12, 6, 6, "humanoid", conditions=(Condition("staggered"),))
    >>> roll = attack_roll(default_rules(), staggered, fresh, bonus=4, defense=12)
    >>> roll.lands(9), roll.lands(10)
    (False, True)
    """
    own = handicap(rules, _counters(rules, attacker))
    if attacker.out or own.cannot_attack:
        return None
    return AttackRoll(
        bonus=bonus,
        attack_penalty=own.attack_penalty(rules),
        defense=full_defense(rules, defense),
        defense_penalty=defense_penalty(rules, _counters(rules, target)),
    )


def handicap(rules: Ruleset, counters: Mapping[Counter, int]) -> Handicap:
    conditions = _conditions(rules, counters)
    return Handicap(
        from_wounds=_penalties(counters, rules.fight.attack_penalties),
        hindered=any(rule.hinders for rule in conditions),
        cannot_attack=any(rule.stops_attack for rule in conditions),
    )


def full_defense(rules: Ruleset, own: int | None) -> int:
    """Defense before penalties: the character's own, or else the usual one."""
    return rules.fight.defense if own is None else own


def defense_penalty(rules: Ruleset, counters: Mapping[Counter, int]) -> int:
    from_conditions = sum(rule.defense for rule in _conditions(rules, counters))
    return _penalties(counters, rules.fight.defense_penalties) + from_conditions


def penalty_counts(rules: Ruleset, kind: str) -> bool:
    """Whether this kind of penalty does anything to an attack roll."""
    return kind in rules.fight.attack_penalties or kind in rules.fight.defense_penalties


def _penalties(counters: Mapping[Counter, int], kinds: tuple[str, ...]) -> int:
    return sum(amount for counter, amount in counters.items() if counter.kind == "penalty" and counter.key in kinds)


def _conditions(rules: Ruleset, counters: Mapping[Counter, int]) -> list[ConditionRule]:
    in_force = {counter.key for counter, level in counters.items() if counter.kind == "level" and level}
    return [rule for name, rule in rules.conditions.items() if name in in_force]


def _counters(rules: Ruleset, fighter: Fighter) -> dict[Counter, int]:
    penalties = [Counter("penalty", kind) for kind in fighter.penalties]
    levels = [Counter("level", held.name) for held in fighter.conditions]
    return {counter: read(rules, fighter, counter) for counter in penalties + levels}
