"""Treatment, healing and the end of a day."""

from collections.abc import Collection

from msgspec.structs import replace

from scarbook.errors import BadInput
from scarbook.heroes_bane.counters import EMPTIED, read
from scarbook.heroes_bane.fighter import Condition, Fighter
from scarbook.heroes_bane.harm import lose, with_condition
from scarbook.heroes_bane.rounds import end_round
from scarbook.heroes_bane.traits import nature_of
from scarbook.names import listed
from scarbook.rulesets import DEATH_RISK, Ruleset


def pressing(rules: Ruleset, fighter: Fighter) -> list[Condition]:
    """The conditions that need treatment, and that days cannot pass over."""
    return [held for held in fighter.conditions if rules.conditions[held.name].pressing]


def without(fighter: Fighter, gone: Collection[Condition]) -> Fighter:
    """The fighter with these conditions treated or cleared."""
    return replace(fighter, conditions=tuple(held for held in fighter.conditions if held not in gone))


def heal(rules: Ruleset, fighter: Fighter, numbers: Collection[int]) -> Fighter:
    """The fighter without these wounds, their penalties, or the conditions that last as long as they do."""
    conditions = tuple(
        held
        for held in fighter.conditions
        if not (held.wound in numbers and rules.conditions[held.name].on_wound and not held.days)
    )
    wounds = tuple(wound for wound in fighter.wounds if wound.number not in numbers)
    return replace(fighter, wounds=wounds, conditions=conditions)


def play_out(rules: Ruleset, fighter: Fighter) -> tuple[Fighter, int]:
    """The fighter once rounds have nothing left to take, and how many rounds that took.

    Bleeding never ends by itself, so it runs until Vigor is gone and leaves the GM a death risk to settle.
    Someone who regenerates as fast as they bleed comes to no such end.
    """
    rounds = 0
    while pressing(rules, fighter) and (later := end_round(rules, fighter)[0]) != fighter:
        fighter, rounds = later, rounds + 1
    endless = pressing(rules, fighter)
    fighter = without(fighter, endless)
    outlasts_it = nature_of(rules, fighter.traits).regenerates and not fighter.down
    for held in () if outlasts_it else endless:
        if aftermath := rules.conditions[held.name].played_out:
            fighter = replace(fighter, conditions=with_condition(rules, fighter.conditions, aftermath, 1, held.wound))
    return without(fighter, pressing(rules, fighter)), rounds


def end_day(rules: Ruleset, fighter: Fighter, rest: bool = True) -> Fighter:
    """The fighter a day later."""
    if waiting := pressing(rules, fighter):
        names = listed(list(dict.fromkeys(held.name for held in waiting)), "and")
        raise BadInput(f"A day cannot pass while someone is {names}: treat that or play it out.")
    fighter = _aged(rules, fighter)
    if costs := daily_costs(rules, fighter):
        ceiling = max(fighter.max_morale - costs[1], min(fighter.max_morale, rules.settings.lowest_max_morale))
        lost = fighter.lost_morale + fighter.max_morale - ceiling
        fighter = lose(rules, fighter, costs[0], max(0, fighter.morale - ceiling))
        fighter = replace(fighter, max_morale=ceiling, lost_morale=lost)
    elif rest:
        regained = min(fighter.lost_morale, rules.settings.rest_max_morale)
        fighter = replace(
            fighter,
            lost_morale=fighter.lost_morale - regained,
            max_morale=fighter.max_morale + regained,
            vigor=min(fighter.max_vigor, fighter.vigor + rules.settings.rest_vigor),
            morale=min(fighter.max_morale + regained, fighter.morale + rules.settings.rest_morale),
        )
    if rest and not fighter.has(DEATH_RISK):
        recovered = [name for pool, name in EMPTIED.items() if read(rules, fighter, pool)]
        fighter = without(fighter, [held for held in fighter.conditions if held.name in recovered])
    return fighter


def daily_costs(rules: Ruleset, fighter: Fighter) -> tuple[int, int] | None:
    """The worst Vigor and maximum Morale that a day costs, or `None` for someone who is not deprived."""
    each = [(rules.conditions[held.name], held.amount) for held in fighter.conditions]
    vigor = max((rule.daily_vigor * amount for rule, amount in each), default=0)
    morale = max((rule.daily_max_morale for rule, _ in each), default=0)
    if morale and nature_of(rules, fighter.traits).fearless:
        return vigor, 0
    return (vigor, morale) if vigor or morale else None


def _aged(rules: Ruleset, fighter: Fighter) -> Fighter:
    """Round timers expire, and wounds and fractures grow a day older."""
    wounds = tuple(replace(w, days_left=w.days_left - 1) if w.days_left else w for w in fighter.wounds)
    open_wounds = {wound.number for wound in wounds}
    conditions = tuple(
        replace(held, days=held.days - 1) if held.days else held
        for held in fighter.conditions
        if not held.rounds and not (held.days == 1 and held.wound not in open_wounds)
    )
    one_offs = tuple(replace(one, days=one.days - 1) for one in fighter.one_offs if one.days > 1)
    older = replace(fighter, wounds=wounds, conditions=conditions, one_offs=one_offs, seared=False)
    return heal(rules, older, {wound.number for wound in wounds if wound.days_left == 0})
