"""The attack roll. It is a house rule: the game's own sequence starts after a blow has passed Defense.

`attack_roll` is the rule for two characters. A simulated fight looks up what `handicap` and `defense_penalty` gave for
each state of the counters, and asks the same `AttackRoll.lands`, with arrays in place of numbers.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from scarbook.heroes_bane.body import anatomy
from scarbook.heroes_bane.counters import EMPTIED, Counter, read
from scarbook.heroes_bane.fighter import Condition, Fighter, Piece, Wound
from scarbook.names import fold
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import ROLLED
from scarbook.rulesets.schema import ConditionRule

NATURAL_20 = 20
"""The top face of the attack die."""

Number = TypeVar("Number", bound=Any)
"""A whole number, or an array of them with one for each of many attacks."""


class Combatant(Protocol):
    """What the roll reads of a character."""

    @property
    def fighter(self) -> Fighter: ...
    @property
    def attack_bonus(self) -> int: ...
    @property
    def defense(self) -> int | None: ...


class AttackRoll(NamedTuple, Generic[Number]):
    """Everything that counts in one attack, but for the d20."""

    bonus: Number
    attack_penalty: Number
    defense: Number
    defense_penalty: Number
    accuracy: Number | int = 0
    shield: Number | int = 0
    aim: Number | int = 0

    @property
    def added(self) -> Any:
        """What the attacker adds to the d20."""
        return self.bonus + self.accuracy - self.attack_penalty

    @property
    def to_reach(self) -> Any:
        return self.defense + self.shield - self.defense_penalty + self.aim

    def lands(self, d20: Number) -> Any:
        """Whether this roll lands, as a natural 20 always does."""
        return (d20 + self.added >= self.to_reach) | (d20 == NATURAL_20)

    @property
    def needs(self) -> int:
        """The lowest d20 that lands, for one attack."""
        return next(d20 for d20 in range(1, NATURAL_20 + 1) if self.lands(d20))  # type: ignore[arg-type]


class Handicap(NamedTuple):
    """What wounds and conditions do to someone's own attacks."""

    lowered: int
    hindered: bool
    cannot_attack: bool

    def attack_penalty(self, rules: Ruleset) -> int:
        """Hindrance counts once, however many conditions hinder."""
        return self.lowered + (rules.fight.hindrance if self.hindered else 0)


# For characters


def attack_roll(
    rules: Ruleset, attacker: Combatant | None, target: Combatant, *, accuracy: int = 0, at: str | None = None
) -> AttackRoll[int]:
    """The roll that `attacker` makes against `target`, with a weapon of that `accuracy`, aiming `at` a location.

    With no attacker, as for a trap, there is no bonus. Whether they can attack at all is for `stopped_by` to say.

    >>> from scarbook.characters import Sheet, make_character
    >>> from scarbook.rulesets import default_rules
    >>> rules = default_rules()
    >>> mira = make_character(rules, Sheet("Mira", attack_bonus=4))
    >>> guard = make_character(rules, Sheet("Guard", defense=12))
    >>> attack_roll(rules, mira, guard, accuracy=1).needs
    7
    """
    shield = shield_of(target.fighter.armor)
    return AttackRoll(
        bonus=attacker.attack_bonus if attacker else 0,
        attack_penalty=_burden(rules, attacker.fighter).attack if attacker else 0,
        defense=full_defense(rules, target.defense),
        defense_penalty=_burden(rules, target.fighter).defense,
        accuracy=accuracy,
        shield=shield.defense if shield else 0,
        aim=aim_cost(rules, target.fighter.body, at),
    )


def defense_of(rules: Ruleset, character: Combatant) -> int:
    """Their Defense as they stand, with their shield and their penalties."""
    return int(attack_roll(rules, None, character).to_reach)


def net_attack_bonus(rules: Ruleset, character: Combatant, accuracy: int = 0) -> int:
    """What they add to the d20 as they stand, with a weapon of that `accuracy`."""
    return int(attack_roll(rules, character, character, accuracy=accuracy).added)


def d20_needed(rules: Ruleset, attacker: Combatant | None, target: Combatant, accuracy: int = 0) -> dict[str, int]:
    """The lowest d20 that lands on each of the target's locations, and on a `random` one."""
    body = target.fighter.body
    roll = attack_roll(rules, attacker, target, accuracy=accuracy)
    return {at: roll._replace(aim=aim_cost(rules, body, at)).needs for at in (*anatomy(rules, body).parts, "random")}


def stopped_by(rules: Ruleset, fighter: Fighter) -> list[str]:
    """The conditions that keep someone from attacking."""
    return list(_burden(rules, fighter).stopped_by)


class _Burden(NamedTuple):
    """What wounds and conditions take from someone's attack and Defense."""

    attack: int
    defense: int
    stopped_by: tuple[str, ...]


def _burden(rules: Ruleset, fighter: Fighter) -> _Burden:
    return _burden_of(rules, fighter.wounds, fighter.conditions)


@lru_cache(maxsize=512)
def _burden_of(rules: Ruleset, wounds: tuple[Wound, ...], conditions: tuple[Condition, ...]) -> _Burden:
    """Remembered, because every page asks it of everyone, and few of them have changed."""
    counters = counters_of(rules, Fighter(1, 1, 1, 1, "", wounds=wounds, conditions=conditions))
    in_force = conditions_in(rules, counters)
    return _Burden(
        attack=handicap(rules, counters).attack_penalty(rules),
        defense=defense_penalty(rules, counters),
        stopped_by=tuple(name for name, rule in in_force.items() if rule.stops_attack or name in EMPTIED.values()),
    )


# The terms


def handicap(rules: Ruleset, counters: Mapping[Counter, int]) -> Handicap:
    conditions = conditions_in(rules, counters).values()
    from_wounds = sum(penalties_in(counters, rules.fight.attack_penalties).values())
    return Handicap(
        lowered=from_wounds + sum(rule.attack for rule in conditions),
        hindered=any(rule.hinders for rule in conditions),
        cannot_attack=any(rule.stops_attack for rule in conditions),
    )


def full_defense(rules: Ruleset, own: int | None) -> int:
    """Defense before shield and penalties: the character's own, or else the usual one."""
    return rules.fight.defense if own is None else own


def defense_penalty(rules: Ruleset, counters: Mapping[Counter, int]) -> int:
    from_wounds = sum(penalties_in(counters, rules.fight.defense_penalties).values())
    return from_wounds + sum(rule.defense for rule in conditions_in(rules, counters).values())


def shield_of(armor: Iterable[Piece]) -> Piece | None:
    """The piece that adds to Defense. Of several only the best does, and none that is off or destroyed."""
    shields = [piece for piece in armor if piece.defense and piece.intact]
    return max(shields, key=lambda piece: piece.defense, default=None)


def aim_cost(rules: Ruleset, body: str, at: str | None) -> int:
    """What choosing a location adds to Defense. A rolled one costs nothing, and nor does the only one there is."""
    if at is None or fold(at) in ROLLED:
        return 0
    shape = anatomy(rules, body)
    part = shape.parts[shape.location(at)]
    return rules.parts[part].aim if rules.fight.aim and len(shape.parts) > 1 else 0


def penalty_counts(rules: Ruleset, kind: str) -> bool:
    """Whether this kind of penalty does anything to an attack roll."""
    return kind in rules.fight.attack_penalties or kind in rules.fight.defense_penalties


def penalties_in(counters: Mapping[Counter, int], kinds: tuple[str, ...]) -> dict[str, int]:
    return {str(key): amount for (kind, key), amount in counters.items() if kind == "penalty" and key in kinds}


def conditions_in(rules: Ruleset, counters: Mapping[Counter, int]) -> dict[str, ConditionRule]:
    in_force = {counter.key for counter, level in counters.items() if counter.kind == "level" and level}
    return {name: rule for name, rule in rules.conditions.items() if name in in_force} if in_force else {}


def counters_of(rules: Ruleset, fighter: Fighter) -> dict[Counter, int]:
    """Those of a fighter's counters that the roll reads."""
    penalties = [Counter("penalty", kind) for kind in fighter.penalties]
    levels = [Counter("level", held.name) for held in fighter.conditions]
    return {counter: read(rules, fighter, counter) for counter in penalties + levels}
