"""Conditions and penalties as numbered states, with tables of the state that a blow or a round's end leads to.

Each condition's states are found by applying the real rules. Several conditions are then joined into one
`StateTable`, whose states are their combinations, so that the array code needs few look-ups.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import prod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from scarbook.heroes_bane import Fighter
from scarbook.heroes_bane.counters import (
    FEARLESS,
    MORALE,
    REGENERATES,
    SEARED,
    VIGOR,
    Counter,
    CounterChange,
    applied,
    read,
    regained,
    tick,
)
from scarbook.odds.engine.outcomes import LASTING
from scarbook.odds.progress import TooLarge
from scarbook.rulesets import Ruleset

Ints = NDArray[Any]
"""Whole numbers, of whatever width is quickest."""
Changes = tuple[CounterChange, ...]
Value = TypeVar("Value", bound=Hashable)

FELLED = 10_000
"""A loss that empties any pool."""
MAX_CONDITION_STATES = 30_000
_JOINED_STATES = 1024
_AT_ZERO = Counter("trait", "standing at Vigor 0")
"""Someone whom the GM got up at 0 is counted as having 1 left. So the first Vigor that they regain is 1 less."""
REGENERATION = (REGENERATES, SEARED, _AT_ZERO)


def numbered(values: Iterable[Value]) -> tuple[list[Value], list[int]]:
    """The distinct values, and for each of `values` its place among those.

    >>> numbered("abac")
    (['a', 'b', 'c'], [0, 1, 0, 2])
    """
    places: dict[Value, int] = {}
    numbers = [places.setdefault(value, len(places)) for value in values]
    return list(places), numbers


def look_up(table: Ints, places: Ints) -> Ints:
    """`table[places]`, for places that are known to be in range. Not checking them is quicker."""
    return table.take(places, mode="wrap")


class ConditionStates:
    """Every state that some counters can reach, from where `fighters` start, through blows and round ends.

    `results` has the changes of each result that a blow can have. Those that do the same to these counters are
    of one kind, and a blow leads from a state to `after_blow[state][kind_of[result]]`.
    """

    def __init__(
        self, rules: Ruleset, counters: Sequence[Counter], results: Sequence[Changes], fighters: Sequence[Fighter]
    ) -> None:
        self._rules = rules
        self.counters = counters
        self.states: list[tuple[int, ...]] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        kinds, self.kind_of = numbered(
            tuple(change for change in changes if change.counter in counters) for changes in results
        )
        self.starts = [self._number(_at_start(rules, fighter, counter) for counter in counters) for fighter in fighters]
        self.after_blow: list[list[int]] = []
        self.after_round: list[int] = []
        self.costs: dict[Counter, list[int]] = {VIGOR: [], MORALE: []}
        self.regained: list[int] = []
        # The list grows as new states are met.
        for state in self.states:
            now = dict(zip(counters, state, strict=True))
            self.after_blow.append([self._number(applied(rules, now, changes).values()) for changes in kinds])
            ticks = self._ticks(now)
            gained = regained(now.get(REGENERATES, 0), bool(now.get(SEARED)))
            self.regained.append(gained - now[_AT_ZERO] if gained else 0)
            ticks += [CounterChange(counter, "set", 0) for counter in ((_AT_ZERO,) if gained else (SEARED,))]
            self.after_round.append(self._number(applied(rules, now, ticks).values()))
            for pool, costs in self.costs.items():
                costs.append(-sum(change.value for change in ticks if change.counter == pool))

    def _number(self, values: Iterable[int]) -> int:
        state = tuple(values)
        if state not in self._numbers:
            if len(self.states) == MAX_CONDITION_STATES:
                raise TooLarge(
                    f"A condition here has more than {MAX_CONDITION_STATES:,} states, which is past the limit."
                )
            self._numbers[state] = len(self.states)
            self.states.append(state)
        return self._numbers[state]

    def _ticks(self, now: Mapping[Counter, int]) -> list[CounterChange]:
        fearless = bool(now.get(FEARLESS))
        return [
            change
            for (kind, name), level in now.items()
            if kind == "level" and name in self._rules.conditions
            for change in tick(
                str(name), self._rules.conditions[str(name)], level, now[Counter("timer", name)], fearless=fearless
            )
        ]


def _at_start(rules: Ruleset, fighter: Fighter, counter: Counter) -> int:
    if counter == _AT_ZERO:
        return int(not fighter.vigor)
    return 0 if counter == LASTING else read(rules, fighter, counter)


class StateTable:
    """Several conditions as one. A blow leads from a state to `after_blow[offset[result] + state]`.

    By state, `after_round` is where a round's end leads, `costs` is what that takes from each of `pools`,
    `regained` is the Vigor that it then gives back, and `values` is what each counter reads. `starts` has each
    fighter's first state.
    """

    def __init__(self, conditions: Sequence[ConditionStates], pools: Sequence[Counter]) -> None:
        shape = [len(one.states) for one in conditions]
        self.size = prod(shape)
        # Each condition, with its own state in each of the joined ones.
        parts = list(zip(conditions, np.unravel_index(np.arange(self.size), shape), strict=True))

        def joined(own_states: Sequence[Ints | Sequence[int]]) -> Ints:
            return np.asarray(np.ravel_multi_index(tuple(own_states), shape), dtype=np.int16).ravel()

        kinds, kind_of = numbered(zip(*(one.kind_of for one in conditions), strict=True))
        self.offset = np.array(kind_of) * self.size
        self.after_blow = joined(
            [
                np.array(one.after_blow)[own, own_kinds[:, None]]
                for (one, own), own_kinds in zip(parts, np.array(kinds).T, strict=True)
            ]
        )
        self.after_round = joined([np.take(one.after_round, own) for one, own in parts])
        self.starts = joined([one.starts for one in conditions])
        self.costs = [
            np.sum([np.take(one.costs[pool], own) for one, own in parts], axis=0).clip(0, FELLED).astype(np.int32)
            for pool in pools
        ]
        self.regained = np.sum([np.take(one.regained, own) for one, own in parts], axis=0).astype(np.int32)
        self.values: dict[Counter, Ints] = {
            counter: column[own]
            for one, own in parts
            for counter, column in zip(one.counters, np.array(one.states).T, strict=True)
        }


def state_tables(conditions: Iterable[ConditionStates], pools: Sequence[Counter]) -> list[StateTable]:
    """The conditions joined into a few small tables, leaving out those that no one ever has."""
    groups: list[list[ConditionStates]] = []
    for condition in conditions:
        if not any(map(any, condition.states)):
            continue
        if not groups or prod(len(one.states) for one in (*groups[-1], condition)) > _JOINED_STATES:
            groups.append([])
        groups[-1].append(condition)
    return [StateTable(group, pools) for group in groups]


def reads(rule: Callable[[Mapping[Counter, int]], object], counter: Counter) -> bool:
    """Whether a counter makes any difference to a rule."""
    return rule({counter: 1}) != rule({})


class TabulatedRule(Generic[Value]):
    """A rule that reads counters, run beforehand for every state, so that it can be looked up for many fighters.

    There are too many combinations to try each. So counters are added one at a time, and one example is kept of each
    answer so far. The rule must allow that: counters that give one answer must still do so when another is added.
    """

    def __init__(self, rule: Callable[[Mapping[Counter, int]], Value], tables: Sequence[StateTable]) -> None:
        self._rule = rule
        self._examples: dict[Value, dict[Counter, int]] = {rule({}): {}}
        self._steps: list[tuple[int, int, Ints]] = []
        for number, table in enumerate(tables):
            if counters := [counter for counter in table.values if reads(rule, counter)]:
                # A row for each answer so far, and a column for each of this table's states.
                answer = np.arange(len(self._examples))[:, None]
                for counter in counters:
                    amounts, amount_in = numbered(table.values[counter].tolist())
                    answer = self._add(counter, amounts)[answer, amount_in]
                self._steps.append((number, table.size, answer.ravel()))
        self.answers = list(self._examples)

    def _add(self, counter: Counter, amounts: Sequence[int]) -> Ints:
        """For each answer so far and each amount of one more counter, the number of the new answer."""
        cases = [example | {counter: amount} for example in self._examples.values() for amount in amounts]
        answers = [self._rule(case) for case in cases]
        self._examples = dict(zip(answers, cases, strict=True))
        return np.reshape(numbered(answers)[1], (-1, len(amounts)))

    def numbers(self, states: Sequence[Ints], slots: Ints) -> Ints:
        """The place in `answers` of the rule's answer for each of `slots`, given everyone's state in each table."""
        answer = None
        for number, size, step in self._steps:
            state = look_up(states[number], slots)
            answer = look_up(step, state if answer is None else answer * size + state)
        return np.zeros(slots.shape, np.intp) if answer is None else answer
