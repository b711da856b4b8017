"""Applying a blow, a loss or a condition to a fighter."""

from msgspec.structs import replace

from scarbook.heroes_bane.blow import Outcome
from scarbook.heroes_bane.counters import EMPTIED, MORALE, VIGOR, distinct_gains, emptying_loss, gain, sears
from scarbook.heroes_bane.fighter import Cause, Condition, Fighter, Wound
from scarbook.heroes_bane.traits import nature_of
from scarbook.rulesets import Ruleset

_UNKNOWN = Cause()


def suffer(rules: Ruleset, target: Fighter, outcome: Outcome, cause: Cause = _UNKNOWN) -> Fighter:
    """The target after a blow."""
    armor, wounds, conditions, taken = target.armor, target.wounds, target.conditions, target.wounds_taken
    vigor = morale = 0
    for hurt in outcome.hurts:
        vigor += hurt.vigor
        morale += hurt.morale
        number = None
        if hurt.wounds:
            number = taken = taken + 1
            band = rules.bands[hurt.band]
            days = band.heals_in if hurt.heals_in is None else hurt.heals_in
            wound = Wound(
                number, hurt.type, hurt.location, hurt.severity, hurt.band, days or None,
                hurt.penalty_kind, hurt.penalty, band.lasting, rules.types[hurt.type].secret, cause,
            )  # fmt: skip
            wounds = (*wounds, wound)
        if hurt.gains:
            for name, amount, rounds in distinct_gains(rules, hurt.gains, hurt.timers):
                conditions = with_condition(rules, conditions, name, amount, number, rounds=rounds)
        if hurt.wear and (at := hurt.piece) is not None and (left := armor[at].durability) is not None:
            armor = (*armor[:at], replace(armor[at], durability=max(0, left - hurt.wear)), *armor[at + 1 :])
    marked = replace(target, armor=armor, wounds=wounds, conditions=conditions, wounds_taken=taken)
    if target.traits and sears(nature_of(rules, target.traits), outcome):
        marked = replace(marked, seared=True)
    return lose(rules, marked, vigor, morale)


def lose(rules: Ruleset, fighter: Fighter, vigor: int, morale: int) -> Fighter:
    """The fighter with less in their pools, and collapsed or broken if that empties one."""
    conditions = fighter.conditions
    if vigor >= emptying_loss(fighter.vigor):
        conditions = with_condition(rules, conditions, EMPTIED[VIGOR])
    if morale >= emptying_loss(fighter.morale):
        conditions = with_condition(rules, conditions, EMPTIED[MORALE])
    return replace(
        fighter,
        vigor=max(0, fighter.vigor - vigor),
        morale=max(0, fighter.morale - morale),
        conditions=conditions,
    )


def with_condition(
    rules: Ruleset,
    conditions: tuple[Condition, ...],
    name: str,
    amount: int = 1,
    wound: int | None = None,
    *,
    rounds: int = 0,
) -> tuple[Condition, ...]:
    """The conditions with one more gained, from `wound` if a wound gave it, and for `rounds` if they are given."""
    rule = rules.conditions[name]
    if rule.on_wound and rounds:
        longest = max([rounds, *(held.rounds for held in conditions if held.name == name)])
        others = (held for held in conditions if not (held.name == name and held.rounds))
        # It goes first, since a condition is told of by its last entry, and one that stays with its wound outlasts it.
        return (Condition(name, 1, longest, 0, wound, rule.secret), *others)
    if rule.on_wound:
        return (*conditions, Condition(name, 1, 0, rule.days, wound, rule.secret))
    at = next((at for at, held in enumerate(conditions) if held.name == name), len(conditions))
    held = conditions[at] if at < len(conditions) else Condition(name, 0, 0, 0, wound, rule.secret)
    level, timer = held.amount, held.rounds
    for change in gain(name, rule, amount, rounds):
        if change.counter.kind == "level":
            level = change.applied_to(level)
        else:
            timer = change.applied_to(timer)
    return (*conditions[:at], replace(held, amount=level, rounds=timer), *conditions[at + 1 :])
