"""Many fights at once, as arrays. Who attacks whom is here; whether a blow lands and what it does are the rules'.

Each fight in play is a column, and each turn of its round is a line, so those who act together lie side by side.
A *slot* is `turn * columns + column`. A fight that ends hands its column to a new one.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scarbook.heroes_bane.attack import NATURAL_20
from scarbook.odds.engine.condition_states import Ints, look_up
from scarbook.odds.engine.plan import TARGETING, FightPlan
from scarbook.odds.engine.rows import put_rows
from scarbook.odds.progress import CheckIn

_COLUMNS = 16_000
_MOST_SLOTS = 1_000_000
"""Enough fights to make each call to NumPy worth its fixed cost, and few enough to stay in the processor's cache."""
_COUNT_BITS = 11
"""A count of characters fits in these, which leaves the rest of 32 random bits to pick among them."""
_OUT = -1
"""In place of a position in the list of those who stand."""
_NEVER_CHOSEN = np.int32(2**30)


class Ended(NamedTuple):
    """Some fights that are over. `winner` is a side, or one past the last for a draw. `round_ends` is how many passed.

    `seat` is by `[turn, fight]`, and `rows` has a row for each of those.
    """

    trial: Ints
    winner: Ints
    rounds: Ints
    round_ends: Ints
    seat: Ints
    rows: Ints


class Landed(NamedTuple):
    """Some blows: the trial and round of each, the seat of whoever took it, and what it was and did."""

    trial: Ints
    round: Ints
    seat: Ints
    pairing: Ints
    result: Ints


class _InPlay(NamedTuple):
    """Each array has a column for each fight. A *seat* is a place in a fight's list of characters, side by side.

    So that an enemy can be picked without a search, `listed` has a stretch for each side, with the turns of those
    who stand at its front, and `left` counts those. `position` has each one's place in that list, or `_OUT`.
    """

    rows: Ints
    seat: Ints
    side: Ints
    member: Ints
    first_swing: Ints
    position: Ints
    listed: Ints
    left: Ints
    trial: Ints
    round: Ints


def _luck(random: np.random.Generator, count: int) -> Ints:
    """Raw 32-bit numbers, which are quicker than `random.integers`."""
    return random.bit_generator.random_raw(count // 2 + 1).view(np.uint32)[:count]


def _picked(luck: Ints, among: Ints | int) -> Ints:
    """A number from 0 up to `among`, by the high bits of each of `luck`."""
    picked: Ints = (luck >> _COUNT_BITS) * among >> 32 - _COUNT_BITS
    return picked.astype(np.int16)


def _slots(lines: Ints, columns: Ints, width: int) -> Ints:
    slots = lines.astype(np.intp)
    slots *= width
    slots += columns
    return slots


class Fights:
    """One batch of fights whose sides are of `side_sizes`. `members` has each seat's member, by `[seat, trial]`."""

    def __init__(
        self,
        plan: FightPlan,
        side_sizes: Sequence[int],
        members: Ints,
        random: np.random.Generator,
        watch: Callable[[Landed], None] | None = None,
    ) -> None:
        self._plan, self._members, self._random, self._watch = plan, members, random, watch
        self._side_sizes, self._size = side_sizes, sum(side_sizes)
        self._side_of = np.repeat(np.arange(len(side_sizes), dtype=np.int8), side_sizes)
        self._side_starts = np.cumsum([0, *side_sizes[:-1]])
        self._chooses_attack, self._chooses_target = plan.attack_count.max() > 1, plan.targeting.any()
        self._some_unarmed = not plan.attack_count.all()
        self._begun = 0
        self._seat(self._new(min(_COLUMNS, _MOST_SLOTS // self._size)))

    def play(self, check_in: CheckIn) -> Iterator[Ended]:
        self._remove_fallen()
        while self._width:
            # Those that are over before they begin are counted as of round 0.
            yield from self._ended(ticked=True)
            self._now.round[:] += 1
            for turn in range(self._size):
                check_in()
                self._turn(turn)
            yield from self._ended(ticked=False)
            for rows in self._now.rows:
                self._plan.rows.end_round(rows)
            self._remove_fallen()
            yield from self._ended(ticked=True)
            self._make_room()

    # Starting and ending

    def _new(self, most: int) -> _InPlay:
        """The next fights, each with its order of turns drawn."""
        plan, first = self._plan, self._begun
        self._begun = min(first + most, self._members.shape[1])
        count = self._begun - first
        columns = np.arange(count)
        seat, listed = np.zeros((2, self._size, count), np.int16)
        # Each seat in turn takes a random place among those so far, and whoever had it goes to the end.
        for last in range(1, self._size):
            slots = _slots(_picked(_luck(self._random, count), last + 1), columns, count)
            seat[last] = look_up(seat.ravel(), slots)
            seat.ravel()[slots] = last
        by_seat = _slots(seat, columns, count)
        listed.ravel()[by_seat] = np.arange(self._size, dtype=np.int16)[:, None]
        member = look_up(self._members[:, first : self._begun].ravel(), by_seat)
        return _InPlay(
            rows=look_up(plan.start_rows, member),
            seat=seat,
            side=look_up(self._side_of, seat),
            member=member,
            first_swing=look_up(plan.first_swing, member),
            position=seat.copy(),
            listed=listed,
            left=np.repeat(np.array(self._side_sizes, np.int16)[:, None], count, axis=1),
            trial=(columns + first)[None],
            round=np.zeros((1, count), np.int16),
        )

    def _seat(self, fights: _InPlay) -> None:
        self._now, self._width = fights, fights.trial.shape[1]
        self._rows = fights.rows.reshape(-1, fights.rows.shape[2])
        self._columns = np.arange(self._width)
        self._going = np.ones(self._width, bool)

    def _ended(self, *, ticked: bool) -> Iterator[Ended]:
        """The fights that have just ended, if any have."""
        now = self._now
        sides = (now.left > 0).sum(axis=0, dtype=np.int16)
        ended = sides <= 1
        if ticked:
            ended |= now.round[0] == self._plan.rounds
        (over,) = (ended & self._going).nonzero()
        if len(over):
            self._going[over] = False
            rounds = now.round[0, over]
            winner = np.full(len(over), len(self._side_sizes))
            for side, left in enumerate(now.left):
                winner[(left[over] > 0) & (sides[over] == 1)] = side
                left[over] = 0
            seats, rows = now.seat.take(over, axis=1), now.rows.take(over, axis=1)
            yield Ended(now.trial[0, over], winner, rounds, rounds - (not ticked), seats, rows)

    def _make_room(self) -> None:
        """Give the columns of fights that are over to new ones. With none to come, drop them once that pays."""
        (free,) = (~self._going).nonzero()
        if len(free) and self._begun < self._members.shape[1]:
            new = self._new(len(free))
            free = free[: new.trial.shape[1]]
            slots = _slots(np.arange(self._size)[:, None].repeat(len(free), axis=1), free, self._width).ravel()
            put_rows(self._rows, slots, new.rows.reshape(len(slots), -1))
            for old, fresh in zip(self._now[1:], new[1:], strict=True):
                old.ravel()[slots[: fresh.size]] = fresh.ravel()
            self._going[free] = True
            if not self._plan.all_start_standing:
                self._remove_fallen()
        elif len(free) > self._width // 4:
            (going,) = self._going.nonzero()
            self._seat(_InPlay(*(array.take(going, axis=1) for array in self._now)))

    # A turn

    def _turn(self, turn: int) -> None:
        """In each fight, whoever has this turn attacks if they stand."""
        plan, now = self._plan, self._now
        luck = _luck(self._random, self._width)
        # The remainder is as good as independent of the high bits, which pick the target.
        d20 = (luck - luck // NATURAL_20 * NATURAL_20).astype(np.int16) + 1
        slots, acts = self._targets(turn, luck)
        acts &= now.position[turn] != _OUT
        targets = look_up(self._rows, slots)
        swings = (now.first_swing[turn] + targets[:, plan.rows.label_at]).astype(np.intp)
        if self._chooses_attack or self._some_unarmed:
            attacks = look_up(plan.attack_count, now.member[turn])
            acts &= attacks > 0
            swings += _picked(_luck(self._random, self._width), attacks).astype(np.intp) * plan.targets
        (landed,) = (plan.lands(d20, swings, now.rows[turn], targets) & acts).nonzero()

        slots, struck = look_up(slots, landed), look_up(targets, landed)
        swings = look_up(swings, landed) * 2 + (look_up(d20, landed) == NATURAL_20)
        pairing = look_up(plan.pairing, swings).astype(np.intp)
        results = plan.rows.hit(struck, self._random, pairing)
        put_rows(self._rows, slots, struck)
        if self._watch:
            self._watch(Landed(now.trial[0, landed], now.round[0, landed], now.seat.take(slots), pairing, results))
        (felled,) = (~plan.rows.standing(struck)).nonzero()
        if len(felled):
            self._remove(look_up(slots, felled), look_up(landed, felled))

    def _targets(self, turn: int, luck: Ints) -> tuple[Ints, Ints]:
        """The slot of each attacker's target, and whether they have one."""
        now, own = self._now, self._now.side[turn]
        enemies = [left * (own != side) for side, left in enumerate(now.left)]
        total = sum(enemies[1:], enemies[0])
        nth = _picked(luck, total.astype(np.uint32))
        # To find the nth enemy in the list, pass over the fallen, and the attacker's own side, on the way.
        position, passed = nth, 0
        for count, size in zip(enemies[:-1], self._side_sizes, strict=False):
            passed = passed + count
            position = position + (nth >= passed) * (size - count)
        target = look_up(now.listed.ravel(), _slots(position, self._columns, self._width))
        if self._chooses_target:
            self._choose_targets(turn, target)
        return _slots(target, self._columns, self._width), total > 0

    def _choose_targets(self, turn: int, target: Ints) -> None:
        """Where the attacker goes for the first enemy or the weakest, put that one's turn in `target`."""
        now = self._now
        targeting = look_up(self._plan.targeting, now.member[turn])
        by_vigor = targeting == TARGETING.index("weakest")
        # The least of these has the least Vigor, if that counts, and then the first seat.
        rank = (now.rows[:, :, 0] * by_vigor).astype(np.int32) * self._size + now.seat
        rank += ((now.position == _OUT) | (now.side == now.side[turn])) * _NEVER_CHOSEN
        chosen = ((rank == rank.min(axis=0)) * np.arange(self._size, dtype=np.int16)[:, None]).max(axis=0)
        np.copyto(target, chosen, where=targeting != TARGETING.index("random"))

    # Falling

    def _remove(self, slots: Ints, columns: Ints) -> None:
        """Take these out, at most one in each fight. The last of their side who stands takes their position."""
        now, width = self._now, self._width
        left, listed, position = now.left.ravel(), now.listed.ravel(), now.position.ravel()
        sides = look_up(now.side.ravel(), slots)
        cells = _slots(sides, columns, width)
        left[cells] = remaining = look_up(left, cells) - 1
        emptied = look_up(position, slots)
        last = look_up(listed, _slots(look_up(self._side_starts, sides) + remaining, columns, width))
        listed[_slots(emptied, columns, width)] = last
        position[_slots(last, columns, width)] = emptied
        position[slots] = _OUT

    def _remove_fallen(self) -> None:
        """Take out everyone whom the end of the round, or their state at the start, has put out."""
        standing = self._plan.rows.standing(self._rows).reshape(self._size, -1)
        for turn, fallen in enumerate((self._now.position != _OUT) & ~standing & self._going):
            (columns,) = fallen.nonzero()
            if len(columns):
                self._remove(columns + turn * self._width, columns)
