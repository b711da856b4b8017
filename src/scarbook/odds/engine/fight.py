"""Many fights at once, as arrays. Who attacks whom is here; whether a blow lands and what it does are the rules'."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from scarbook.characters import Character
from scarbook.heroes_bane import Fighter
from scarbook.heroes_bane.attack import NATURAL_20, AttackRoll, defense_penalty, full_defense, handicap
from scarbook.heroes_bane.counters import MORALE, VIGOR, Counter
from scarbook.odds.engine.condition_states import Ints, TabulatedRule, look_up, reads
from scarbook.odds.engine.outcomes import LASTING, Outcomes, Spot
from scarbook.odds.engine.policies import Policies, expect_landings, landings
from scarbook.odds.engine.sampler import Copies, Sampler, kept
from scarbook.odds.engine.tables import Model, Pairing, condition, draining
from scarbook.odds.progress import CheckIn, TooLarge
from scarbook.rulesets import DEATH_RISK, Ruleset

MAX_PAIRINGS = 5000
_DEATH_RISK = Counter("level", DEATH_RISK)
_RANDOM_RANGE = 2**32
"""Dice and targets are picked with raw random numbers below this, which are quicker than `random.integers`."""
_NUMBERS_PER_FACE = np.uint32(ceil(_RANDOM_RANGE / NATURAL_20))
_OUT = -1
"""In place of a position in the list of those who stand."""
_NEVER_CHOSEN = np.iinfo(np.int32).max


class Tally(NamedTuple):
    """How fights ended. `wins` is by side, with the draws last; `lengths` is by round; the rest are by character."""

    wins: Ints
    lengths: Ints
    down: Ints
    out: Ints
    death_risk: Ints
    lasting_wound: Ints


class FightPlan:
    """One fight made ready to be played many times. `characters` are in order of side, numbered by `sides`."""

    def __init__(
        self, outcomes: Outcomes, characters: Sequence[Character], sides: Sequence[int], policies: Policies
    ) -> None:
        rules = outcomes.rules
        self.rounds, self.target_policy = rules.fight.rounds, policies.target
        self.side = np.array(sides, np.int16)
        self.side_sizes = np.bincount(self.side).tolist()
        self.pairing, pairings = _pairings(outcomes, characters, sides, policies)
        model = Model(outcomes, [one.fighter for one in characters], pairings, (VIGOR, MORALE), _followed(rules))
        self.sampler = Sampler(model)
        self._armed = np.array([bool(one.attacks) for one in characters])
        self._bonus = np.array([one.attack_bonus for one in characters], np.int32)
        self._defense = np.array([full_defense(rules, one.defense) for one in characters], np.int32)
        self._handicaps = TabulatedRule(partial(handicap, rules), model.state_tables)
        self._unhampered = np.array([not one.cannot_attack for one in self._handicaps.answers])
        self._attack_penalty = np.array([one.attack_penalty(rules) for one in self._handicaps.answers], np.int32)
        self._defense_penalties = TabulatedRule(partial(defense_penalty, rules), model.state_tables)
        self._defense_penalty = np.array(self._defense_penalties.answers, np.int32)
        self._marks = [TabulatedRule(partial(_has, mark), model.state_tables) for mark in (_DEATH_RISK, LASTING)]

    def lands(self, d20: Ints, copies: Copies, firsts: Ints, attackers: Ints, targets: Ints) -> Ints:
        """Whether each attack is made and lands. `firsts` has the first slot of the trial in which it happens."""
        handicaps = self._handicaps.numbers(copies.states, firsts + attackers)
        lowered = self._defense_penalties.numbers(copies.states, firsts + targets)
        roll = AttackRoll(
            bonus=look_up(self._bonus, attackers),
            attack_penalty=look_up(self._attack_penalty, handicaps),
            defense=look_up(self._defense, targets),
            defense_penalty=look_up(self._defense_penalty, lowered),
        )
        landed: Ints = roll.lands(d20) & look_up(self._armed, attackers) & look_up(self._unhampered, handicaps)
        return landed

    def marks(self, copies: Copies, slots: Ints) -> list[Ints]:
        """Whether each of `slots` is at risk of death, and whether each has taken a lasting wound."""
        return [look_up(np.array(mark.answers), mark.numbers(copies.states, slots)) for mark in self._marks]

    def play(self, trials: int, random: np.random.Generator, check_in: CheckIn) -> Ints:
        """A `Tally` of so many fights, laid end to end so that batches can be added up."""
        return np.concatenate(_Fights(self, trials, random).play(check_in))

    def tally(self, end_to_end: Ints) -> Tally:
        """What `play` returned, taken apart again."""
        wins, lengths, fates = np.split(end_to_end, np.cumsum([len(self.side_sizes) + 1, self.rounds + 1]))
        return Tally(wins, lengths, *fates.reshape(-1, len(self.side)))


def _has(counter: Counter, counters: Mapping[Counter, int]) -> bool:
    return counters.get(counter, 0) > 0


def _followed(rules: Ruleset) -> list[tuple[Counter, ...]]:
    """The counters that a fight must follow: those that drain a pool, change the attack roll or are reported."""
    conditions = [condition(name) for name in rules.conditions]
    kinds = (*rules.fight.defense_penalties, *rules.fight.attack_penalties)
    penalties = [(Counter("penalty", kind),) for kind in kinds]
    # Those that are read together sit side by side, so that they tend to share a table.
    wanted = [one for one in (*conditions, *penalties) if reads(partial(defense_penalty, rules), one[0])]
    wanted += [(LASTING,), condition(DEATH_RISK)]
    wanted += [one for one in (*penalties, *conditions) if reads(partial(handicap, rules), one[0])]
    drains = draining(rules, (VIGOR, MORALE))
    return drains + [one for one in dict.fromkeys(wanted) if not any(one[0] in drain for drain in drains)]


def _pairings(
    outcomes: Outcomes, characters: Sequence[Character], sides: Sequence[int], policies: Policies
) -> tuple[Ints, list[Pairing]]:
    """The number of the pairing at `[attacker, target, natural 20 or not]`, and the pairings.

    Characters who are alike share them. Where there can be no blow the number is 0, and is never read.
    """
    numbers: dict[Pairing, int] = {}
    fighters: dict[Fighter, int] = {}
    attacks: dict[object, int] = {}
    as_target = [fighters.setdefault(one.fighter, at) for at, one in enumerate(characters)]
    as_attacker = [attacks.setdefault(one.attacks, at) for at, one in enumerate(characters)]
    for attacker, own in dict.fromkeys(zip(as_attacker, sides, strict=True)):
        for target in dict.fromkeys(at for at, side in zip(as_target, sides, strict=True) if side != own):
            expect_landings(outcomes, policies, characters[attacker], characters[target].fighter)

    def number(target: int, spots: tuple[Spot, ...]) -> int:
        if len(numbers) == MAX_PAIRINGS:
            raise TooLarge(f"This fight has more than {MAX_PAIRINGS:,} different pairings of blow and target.")
        return numbers.setdefault(Pairing(target, spots), len(numbers))

    @cache
    def both(attacker: int, target: int) -> tuple[int, int]:
        if not characters[attacker].attacks:
            return 0, 0
        hits = partial(landings, outcomes, policies, characters[attacker], characters[target].fighter)
        return number(target, hits(natural_20=False)), number(target, hits(natural_20=True))

    @cache
    def row(attacker: int, own: int) -> Ints:
        pairs = [(0, 0) if side == own else both(attacker, at) for at, side in zip(as_target, sides, strict=True)]
        return np.array(pairs, np.int16)

    return np.stack([row(*one) for one in zip(as_attacker, sides, strict=True)]), list(numbers)


class _Standing:
    """Who still stands in each trial, kept so that a random enemy can be picked without a search.

    Each trial has a list of characters, with a stretch for each side. Those who stand are at the front of their
    side's stretch, and `left[side, trial]` counts them. `position` has each slot's place in that list, or `_OUT`.
    """

    def __init__(self, plan: FightPlan, trials: int) -> None:
        self._side, self._side_sizes, self._size = plan.side, plan.side_sizes, len(plan.side)
        self._side_starts = np.cumsum([0, *plan.side_sizes[:-1]])
        self._listed = np.tile(np.arange(self._size, dtype=np.int16), trials)
        self.position = self._listed.copy()
        self.left = np.repeat(np.array(plan.side_sizes, np.int16)[:, None], trials, axis=1)

    def random_enemies(self, trials: Ints, own_side: Ints, luck: Ints) -> tuple[Ints, Ints]:
        """An enemy in each of `trials`, picked by a raw random number, and whether there is one."""
        enemies = [left.take(trials) * (own_side != side) for side, left in enumerate(self.left)]
        total = sum(enemies[1:], enemies[0])
        nth = (luck * total.astype(np.int64) // _RANDOM_RANGE).astype(np.int16)
        # To find the nth enemy in the list, pass over the fallen, and the attacker's own side, on the way.
        position, passed = nth, np.zeros_like(nth)
        for count, size in zip(enemies[:-1], self._side_sizes, strict=False):
            passed += count
            position = position + (nth >= passed) * (size - count)
        return look_up(self._listed, trials * self._size + position).astype(np.intp), total > 0

    def lowest_enemies(self, trials: Ints, own_side: Ints, score: Ints | int) -> tuple[Ints, Ints]:
        """The first enemy with the lowest `score` in each of `trials`, and whether there is one."""
        stands = self.position.reshape(-1, self._size).take(trials, axis=0) != _OUT
        enemies = stands & (self._side != own_side[:, None])
        targets = np.where(enemies, score, _NEVER_CHOSEN).argmin(axis=1)
        return targets, enemies[np.arange(len(trials)), targets]

    def remove(self, slots: Ints) -> None:
        """Take these out, at most one in each trial. The last of their side who stands takes their position."""
        trials = slots // self._size
        firsts = trials * self._size
        sides = self._side.take(slots - firsts).astype(np.intp)
        left, cells = self.left.ravel(), sides * self.left.shape[1] + trials
        left[cells] = remaining = left.take(cells) - 1
        positions = self.position.take(slots)
        last = self._listed.take(firsts + self._side_starts.take(sides) + remaining)
        self._listed[firsts + positions] = last
        self.position[firsts + last] = positions
        self.position[slots] = _OUT

    def keep(self, trials: Ints) -> None:
        """Drop every trial but these."""
        before = self.left.shape[1]
        self._listed, self.position = kept(self._listed, before, trials), kept(self.position, before, trials)
        self.left = self.left.take(trials, axis=1)


class _Fights:
    """One batch of fights, played in step with each other. Those that end are counted and dropped."""

    def __init__(self, plan: FightPlan, trials: int, random: np.random.Generator) -> None:
        self.plan, self.random = plan, random
        size = self.size = len(plan.side)
        self.copies, self.standing = Copies(plan.sampler, trials), _Standing(plan, trials)
        everyone = np.tile(np.arange(size, dtype=np.int16), (trials, 1))
        self.order = np.ascontiguousarray(random.permuted(everyone, axis=1).T)
        """Who acts, at `[turn, trial]`."""
        counts = (len(plan.side_sizes) + 1, plan.rounds + 1, size, size, size, size)
        self.tally = Tally(*(np.zeros(count, np.int64) for count in counts))

    def play(self, check_in: CheckIn) -> Tally:
        self._remove_fallen()
        self._count_ended(0)
        for number in range(1, self.plan.rounds + 1):
            if not self.copies.trials:
                break
            firsts = np.arange(self.copies.trials) * self.size
            for attackers in self.order:
                check_in()
                self._turn(firsts, attackers)
            self._count_ended(number)
            self.copies.end_round()
            self._remove_fallen()
            self._count_ended(number, last=number == self.plan.rounds)
        return self.tally

    def _turn(self, firsts: Ints, attackers: Ints) -> None:
        """In each trial, whose first slot is in `firsts`, one character attacks if they stand."""
        trials = np.flatnonzero(look_up(self.standing.position, firsts + attackers) != _OUT)
        firsts, attackers = firsts.take(trials), attackers.take(trials).astype(np.intp)
        for_die, for_target = self.random.bit_generator.random_raw(len(trials)).view(np.uint32).reshape(2, -1)
        d20 = (for_die // _NUMBERS_PER_FACE).view(np.int32) + 1
        targets, has_target = self._targets(trials, self.plan.side.take(attackers), for_target)
        landed = np.flatnonzero(self.plan.lands(d20, self.copies, firsts, attackers, targets) & has_target)
        attackers, targets = attackers.take(landed), targets.take(landed)
        struck = firsts.take(landed) + targets
        # This is `pairing[attackers, targets, natural]`, which NumPy finds more slowly.
        pairing = self.plan.pairing.take((attackers * self.size + targets) * 2 + (d20.take(landed) == NATURAL_20))
        self.copies.hit(self.random, struck, pairing.astype(np.intp))
        self.standing.remove(struck[~self.copies.standing(struck)])

    def _targets(self, trials: Ints, own_side: Ints, luck: Ints) -> tuple[Ints, Ints]:
        """Each attacker's target, and whether they have one."""
        if self.plan.target_policy == "random":
            return self.standing.random_enemies(trials, own_side, luck)
        if self.plan.target_policy == "first":
            return self.standing.lowest_enemies(trials, own_side, 0)
        vigor = self.copies.pools[0].reshape(-1, self.size).take(trials, axis=0)
        return self.standing.lowest_enemies(trials, own_side, vigor)

    def _remove_fallen(self) -> None:
        """Take out everyone whom the end of the round, or their state at the start, has put out."""
        slots = np.flatnonzero((self.standing.position != _OUT) & ~self.copies.standing())
        while len(slots):
            first_in_trial = np.diff(slots // self.size, prepend=-1) != 0
            self.standing.remove(slots[first_in_trial])
            slots = slots[~first_in_trial]

    def _count_ended(self, round_number: int, last: bool = False) -> None:
        """Count the fights that are over, and drop them."""
        present = self.standing.left > 0
        sides = present.sum(axis=0, dtype=np.int16)
        ended = (sides <= 1) | last
        over = np.flatnonzero(ended)
        if not len(over):
            return
        tally, won = self.tally, np.count_nonzero(present & (sides == 1), axis=1)
        tally.wins[:] += [*won, len(over) - won.sum()]
        tally.lengths[round_number] += len(over)
        # A row for each character makes the sums run along memory.
        slots = over * self.size + np.arange(self.size)[:, None]
        death_risk, lasting_wound = self.plan.marks(self.copies, slots)
        for count, happened in (
            (tally.down, self.copies.pools[0].take(slots) <= 0),
            (tally.out, self.standing.position.take(slots) == _OUT),
            (tally.death_risk, death_risk),
            (tally.lasting_wound, lasting_wound),
        ):
            count += happened.sum(axis=1, dtype=np.int32)
        going = np.flatnonzero(~ended)
        self.copies.keep(going)
        self.standing.keep(going)
        self.order = self.order.take(going, axis=1)
