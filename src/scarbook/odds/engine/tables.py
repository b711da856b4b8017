"""The rules compiled to tables for one question. Only the counters that can matter to it are kept.

The exact chain and the simulations look these tables up, and know nothing else about the game.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, product
from math import inf
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from scarbook.heroes_bane import Fighter, Outcome, nature_of
from scarbook.heroes_bane.counters import EMPTIED, FEARLESS, MORALE, VIGOR, Counter, emptying_loss, read
from scarbook.odds.engine.condition_states import FELLED, REGENERATION, Changes, ConditionStates, numbered
from scarbook.odds.engine.outcomes import HEALING, Outcomes, Spot, Weighted
from scarbook.odds.engine.state_tables import Reader, state_tables
from scarbook.odds.progress import TooLarge
from scarbook.rulesets import BROKEN, Ruleset

MAX_LAYERS = 10
SLACK = 0.999999
"""Someone who stands has lost at most their pool less 1. A hair under 1 makes rounding err toward "it can break"."""
NOTHING = 0
"""The number of the result that changes no counter."""


class Result(NamedTuple):
    """What a blow takes from each watched pool, the pieces that it wears, and its changes to followed counters."""

    losses: tuple[int, ...]
    wear: tuple[tuple[int, int], ...]
    changes: Changes


class Zone(NamedTuple):
    """The locations under the same breakable `pieces`, with the chance that a blow lands there.

    Each choice of destroyed pieces has a row, at its `row_number`, with each result's share of `chance`.
    """

    pieces: tuple[int, ...]
    chance: float
    rows: list[dict[int, float]]


def row_number(destroyed: Iterable[Any]) -> Any:
    """A zone's row, from whether each of its pieces is destroyed: the first counts 1, the next 2, the next 4.

    >>> row_number([True, False, True])
    5
    """
    return sum(gone * 2**layer for layer, gone in enumerate(destroyed))


class Pairing(NamedTuple):
    """A target, by its place among the fighters, and where a blow on it can land. The chances add up to 1."""

    target: int
    spots: tuple[Spot, ...]


def condition(name: str) -> tuple[Counter, ...]:
    return Counter("level", name), Counter("timer", name)


def draining(rules: Ruleset, pools: Sequence[Counter]) -> list[tuple[Counter, ...]]:
    """The counters of each condition that costs something from these pools as rounds pass."""

    def costing(pool: Counter) -> list[str]:
        return [name for name, rule in rules.conditions.items() if getattr(rule, str(pool.key))]

    names = list(dict.fromkeys(name for pool in pools for name in costing(pool)))
    if BROKEN not in costing(VIGOR) or VIGOR not in pools:
        return [condition(name) for name in names]
    # Being broken costs Vigor under these rules, so Morale and all that drains it must be followed as one.
    tied = dict.fromkeys([BROKEN, *costing(MORALE)])
    together = (MORALE, *(counter for name in tied for counter in condition(name)))
    return [together, *(condition(name) for name in names if name not in tied)]


def _with_traits(
    rules: Ruleset, fighters: Sequence[Fighter], followed: Sequence[Sequence[Counter]]
) -> list[Sequence[Counter]]:
    """The followed counters, where each condition that costs Morale also knows who is fearless."""
    if not any(nature_of(rules, one.traits).fearless for one in fighters):
        return list(followed)
    fearful = {Counter("level", name) for name, rule in rules.conditions.items() if rule.morale}
    return [counters if fearful.isdisjoint(counters) else (*counters, FEARLESS) for counters in followed]


def _shared_out(results: Sequence[Changes], followed: Sequence[Sequence[Counter]]) -> list[list[Changes]]:
    """For each group of followed counters, what each of `results` does to them."""
    own: list[list[Changes]] = [[()] * len(results) for _ in followed]
    group_of = {counter: group for counters, group in zip(followed, own, strict=True) for counter in counters}
    for at, changes in enumerate(results):
        for change in changes:
            if group := group_of.get(change.counter):
                group[at] += (change,)
    return own


class Model:
    """What blows do to `fighters`: a list of zones for each pairing, and arrays by result.

    An emptied pool and its condition given outright are the same thing here, a loss of `FELLED`.
    With `readers`, states of conditions that cost the same and that none of those rules can tell apart are one state.
    A `thorough` model follows the wear of every piece, and tells results apart by how long their wounds take to heal.
    """

    def __init__(
        self,
        outcomes: Outcomes,
        fighters: Sequence[Fighter],
        pairings: Sequence[Pairing],
        pools: Sequence[Counter],
        followed: Sequence[Sequence[Counter]],
        *,
        readers: Sequence[Reader] = (),
        thorough: bool = False,
    ) -> None:
        rules = outcomes.rules
        self.fighters, self.pools = fighters, pools
        self._outcomes, self._pairings, self._thorough = outcomes, pairings, thorough
        self._regenerates = [VIGOR in pools and nature_of(rules, one.traits).regenerates > 0 for one in fighters]
        self.regenerating = any(self._regenerates)
        """Whether anyone regains Vigor, which is then the first of `pools`."""
        followed = _with_traits(rules, fighters, followed) + ([REGENERATION] if self.regenerating else [])
        self._followed = {counter for counters in followed for counter in counters} | ({HEALING} if thorough else set())
        self.pools_left = [
            [0 if one.has(EMPTIED[pool]) else emptying_loss(read(rules, one, pool)) for one in fighters]
            for pool in pools
        ]
        """For each pool and fighter, the loss that fells them."""
        self.pools_full = [
            [
                max(left, one.max_vigor) if pool == VIGOR and regenerates else left
                for left, one, regenerates in zip(by_fighter, fighters, self._regenerates, strict=True)
            ]
            for pool, by_fighter in zip(pools, self.pools_left, strict=True)
        ]
        """The most that each can ever have left."""
        self.wear_rates: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0] * len(pools))
        """For a target and a piece, the most wear that a blow deals for each point that it takes from each pool."""
        self._reduced: dict[Weighted, dict[Result, float]] = {}
        self._kept: dict[int, Result] = {}
        self._felling = {Counter("level", EMPTIED[pool]): pool for pool in pools}
        self.breakable: dict[int, set[int]] = {target: set() for target, _ in pairings}
        """For each target, the places of the pieces that these blows can destroy while their wearer stands."""
        outcomes.expect((fighters[target], spot) for target, spots in pairings for spot in spots)
        self.zones = self._all_zones(pairings)
        self.results = list(self._numbers)
        self.losses = [np.array([one.losses[at] for one in self.results], np.int32) for at in range(len(pools))]
        self.wear = {
            piece: np.array([dict(one.wear).get(piece, 0) for one in self.results])
            for piece in sorted(set[int]().union(*self.breakable.values()))
        }
        changes, changes_of = numbered(one.changes for one in self.results)
        conditions = [
            ConditionStates(rules, counters, own, fighters)
            for counters, own in zip(followed, _shared_out(changes, followed), strict=True)
        ]
        self.state_tables = state_tables(conditions, changes_of, pools, readers)

    def _all_zones(self, pairings: Sequence[Pairing]) -> list[list[Zone]]:
        """A piece may be out of reach until the one above it is gone, so this starts again until no more can break."""
        while True:
            self._numbers = {Result((0,) * len(self.pools), (), ()): NOTHING}
            zones = [self._zones(pairing) for pairing in pairings]
            found = [
                (target, piece)
                for target, piece in self.wear_rates
                if piece not in self.breakable[target] and (self._thorough or self._can_break(target, piece))
            ]
            if not found:
                return zones
            for target, piece in found:
                self.breakable[target].add(piece)

    def durability(self, target: int, piece: int) -> int:
        return self.fighters[target].armor[piece].durability or 0

    def _can_break(self, target: int, piece: int) -> bool:
        rates = zip(self.wear_rates[target, piece], self.pools_left, strict=True)
        return all(self.durability(target, piece) <= rate * (left[target] - SLACK) for rate, left in rates)

    def _zones(self, pairing: Pairing) -> list[Zone]:
        breakable = self.breakable[pairing.target]
        under: dict[tuple[int, ...], list[Spot]] = defaultdict(list)
        for spot in pairing.spots:
            under[tuple(piece for piece in spot.covering if piece in breakable)].append(spot)
        return [self._zone(pairing.target, pieces, spots) for pieces, spots in under.items()]

    def _zone(self, target: int, pieces: tuple[int, ...], spots: Sequence[Spot]) -> Zone:
        if len(pieces) > MAX_LAYERS:
            raise TooLarge(f"Odds allow at most {MAX_LAYERS} breakable pieces over one location.")
        shares = [float(spot.chance) for spot in spots]
        rows: list[dict[int, float]] = []
        for destroyed in sorted(product((False, True), repeat=len(pieces)), key=row_number):
            gone = set(compress(pieces, destroyed))
            row: dict[int, float] = defaultdict(float)
            for spot, share in zip(spots, shares, strict=True):
                for result, chance in self._results(target, spot, [at for at in spot.covering if at not in gone]):
                    row[self._numbers.setdefault(result, len(self._numbers))] += share * chance
            rows.append(row)
        return Zone(pieces, sum(shares), rows)

    def _results(self, target: int, spot: Spot, layers: Sequence[int]) -> Iterator[tuple[Result, float]]:
        weighted = self._outcomes.at_spot(self.fighters[target], spot, layers)
        if weighted not in self._reduced:
            self._reduced[weighted] = self._reduce(weighted)
        for result, chance in self._reduced[weighted].items():
            if result.wear:
                self._note_wear(result, target, layers)
                result = self._worn(result, target, layers)
            yield result, chance

    def _note_wear(self, result: Result, target: int, layers: Sequence[int]) -> None:
        for at, wear in result.wear:
            rates = self.wear_rates[target, layers[at]]
            rates[:] = [
                max(rate, wear / loss if loss else inf) for rate, loss in zip(rates, result.losses, strict=True)
            ]
            if self._regenerates[target]:
                # Vigor that comes back sets no bound on wear.
                rates[0] = inf

    def _worn(self, result: Result, target: int, layers: Sequence[int]) -> Result:
        """A result with only the wear of breakable pieces, each by its place in the target's armor."""
        wear = [(layers[at], wear) for at, wear in result.wear if layers[at] in self.breakable[target]]
        return Result(result.losses, tuple(wear), result.changes)

    def _reduce(self, weighted: Weighted) -> dict[Result, float]:
        """Outcomes that do the same to the counters that matter are one result."""
        weights: dict[Result, int] = defaultdict(int)
        for number, weight in self._outcomes.changes(weighted).items():
            if number not in self._kept:
                self._kept[number] = self._result(self._outcomes.all_changes[number])
            weights[self._kept[number]] += weight
        return {result: weight / weighted.total for result, weight in weights.items()}

    def _result(self, changes: Changes) -> Result:
        losses = dict.fromkeys(self.pools, 0)
        wear: dict[int, int] = defaultdict(int)
        for counter, _, value, _ in changes:
            if counter in losses:
                losses[counter] = min(FELLED, losses[counter] - value)
            elif counter in self._felling:
                losses[self._felling[counter]] = FELLED
            elif counter.kind == "durability":
                wear[int(counter.key)] -= value
        followed = tuple(change for change in changes if change.counter in self._followed)
        return Result(tuple(losses.values()), tuple(wear.items()), followed)

    def outcomes_behind(self, pairing: int, destroyed: frozenset[int]) -> dict[int, dict[Outcome, float]]:
        """For each result of a pairing once some pieces are destroyed, the real outcomes and their chances."""
        target, spots = self._pairings[pairing]
        found: dict[int, dict[Outcome, float]] = defaultdict(lambda: defaultdict(float))
        for spot in spots:
            layers = [at for at in spot.covering if at not in destroyed]
            weighted = self._outcomes.at_spot(self.fighters[target], spot, layers)
            for outcome, weight in weighted.weights.items():
                result = self._kept[self._outcomes.number_of(outcome, weighted.traits)]
                number = self._numbers[self._worn(result, target, layers)]
                found[number][_placed(outcome, spot, layers)] += float(spot.chance) * weight / weighted.total
        return found


def _placed(outcome: Outcome, spot: Spot, layers: Sequence[int]) -> Outcome:
    """A dummy's outcome, as it is on the real target."""
    moved = spot.blow.natural_20 not in (None, "severity")
    location = spot.blow.natural_20 if moved else spot.blow.at
    hurts = (
        replace(hurt, location=hurt.location and location, piece=None if hurt.piece is None else layers[hurt.piece])
        for hurt in outcome.hurts
    )
    return Outcome(tuple(hurts), ())
