"""Conditions and penalties as small machines: a number for each state, and tables of what comes next.

A track is one condition, worked out with the real `Change`s and `tick`. A lane runs several tracks as one,
so that the arrays need few look-ups.
"""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scarbook.heroes_bane import Fighter
from scarbook.heroes_bane.counters import EMPTIED, MORALE, VIGOR, Change, Counter, gain, read, tick
from scarbook.odds.engine.outcomes import LASTING
from scarbook.odds.progress import TooLarge
from scarbook.rulesets import Ruleset

Ints = NDArray[Any]
"""Whole numbers, of whatever width is quickest."""
Marks = tuple[Change, ...]

FELLED = 10_000
"""A loss that empties any pool."""
MAX_TRACK_STATES = 30_000
_LANE_STATES = 1024


class Track:
    """Every state that some counters can reach, from where `fighters` start, through blows and round ends."""

    def __init__(
        self, rules: Ruleset, counters: Sequence[Counter], marks: Sequence[Marks], fighters: Sequence[Fighter]
    ) -> None:
        self._rules = rules
        self.counters = counters
        self.states: list[tuple[int, ...]] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        letters: dict[Marks, int] = {}
        own = (tuple(change for change in changes if change.counter in counters) for changes in marks)
        self.letter_of = [letters.setdefault(changes, len(letters)) for changes in own]
        """Results that do the same to these counters share a letter."""
        self.starts = [
            self._number(0 if counter == LASTING else read(rules, fighter, counter) for counter in counters)
            for fighter in fighters
        ]
        self.after_blow: list[list[int]] = []
        self.after_round: list[int] = []
        self.costs: dict[Counter, list[int]] = {VIGOR: [], MORALE: []}
        # The list grows as new states are met.
        for state in self.states:
            self.after_blow.append([self._after(state, changes) for changes in letters])
            ticks = self._ticks(state)
            self.after_round.append(self._after(state, ticks))
            for pool, costs in self.costs.items():
                costs.append(-sum(change.value for change in ticks if change.counter == pool))

    def _number(self, values: Iterable[int]) -> int:
        state = tuple(values)
        if state not in self._numbers:
            if len(self.states) == MAX_TRACK_STATES:
                raise TooLarge(f"A condition here has more than {MAX_TRACK_STATES:,} states, which is past the limit.")
            self._numbers[state] = len(self.states)
            self.states.append(state)
        return self._numbers[state]

    def _after(self, state: tuple[int, ...], changes: Iterable[Change]) -> int:
        now = dict(zip(self.counters, state, strict=True))
        for change in changes:
            if change.counter in now:
                now[change.counter] = change.applied_to(now[change.counter])
                if change.counter in EMPTIED and not now[change.counter]:
                    name = EMPTIED[change.counter]
                    for gained in gain(name, self._rules.conditions[name]):
                        now[gained.counter] = gained.applied_to(now[gained.counter])
        return self._number(now.values())

    def _ticks(self, state: tuple[int, ...]) -> list[Change]:
        now = dict(zip(self.counters, state, strict=True))
        return [
            change
            for (kind, name), level in now.items()
            if kind == "level" and name in self._rules.conditions
            for change in tick(str(name), self._rules.conditions[str(name)], level, now[Counter("timer", name)])
        ]


class Lane:
    """Several tracks as one. After result `r`, state `s` becomes `after_blow[offset[r] + s]`."""

    def __init__(self, tracks: Sequence[Track], pools: Sequence[Counter]) -> None:
        shape = [len(track.states) for track in tracks]
        self.size = prod(shape)
        digits = list(zip(tracks, np.unravel_index(np.arange(self.size), shape), strict=True))
        letters: dict[tuple[int, ...], int] = {}
        spelled = zip(*(track.letter_of for track in tracks), strict=True)
        self.offset = np.array([letters.setdefault(word, len(letters)) * self.size for word in spelled])
        words = np.array(list(letters))

        def joined(parts: Sequence[Ints | Sequence[int]]) -> Ints:
            return np.asarray(np.ravel_multi_index(tuple(parts), shape), dtype=np.int16).ravel()

        self.after_blow = joined(
            [np.array(track.after_blow)[digit, words[:, at, None]] for at, (track, digit) in enumerate(digits)]
        )
        self.after_round = joined([np.take(track.after_round, digit) for track, digit in digits])
        self.starts = joined([track.starts for track in tracks])
        self.costs = [
            np.sum([np.take(track.costs[pool], digit) for track, digit in digits], axis=0).clip(0, FELLED).astype("i4")
            for pool in pools
        ]
        """What the end of a round takes from each pool, in each state."""
        self.values: dict[Counter, Ints] = {
            counter: column[digit]
            for track, digit in digits
            for counter, column in zip(track.counters, np.array(track.states).T, strict=True)
        }


def make_lanes(
    rules: Ruleset,
    followed: Iterable[Sequence[Counter]],
    marks: Sequence[Marks],
    fighters: Sequence[Fighter],
    pools: Sequence[Counter],
) -> list[Lane]:
    """Lanes for those of the `followed` counters that are ever above 0."""
    packs: list[list[Track]] = []
    for counters in followed:
        track = Track(rules, counters, marks, fighters)
        if not any(map(any, track.states)):
            continue
        if not packs or prod(len(one.states) for one in (*packs[-1], track)) > _LANE_STATES:
            packs.append([])
        packs[-1].append(track)
    return [Lane(pack, pools) for pack in packs]
