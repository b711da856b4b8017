"""Many fights at once, as arrays. Who attacks whom is here; whether a blow lands and what it does are the rules'.

Each fight in play is a column, and each of its characters has a line, in the order of their turns. So those who act
together lie side by side. A *slot* is `line * columns + column`. A fight that ends hands its column to a new one.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from scarbook.heroes_bane.attack import NATURAL_20
from scarbook.odds.engine.condition_states import Ints, look_up
from scarbook.odds.engine.plan import TARGETING, FightPlan
from scarbook.odds.engine.rows import put_rows
from scarbook.odds.progress import CheckIn

_COLUMNS = 28_000
_MOST_SLOTS = 1_000_000
"""Enough fights to make each call to NumPy worth its fixed cost, and few enough to stay in the processor's cache."""
_COUNT_BITS = 11
"""A count of characters fits in these, which leaves the rest of 32 random bits to pick among them."""
_OUT = -1
"""In place of a position in the list of those who stand."""
_NEVER_CHOSEN = np.int32(2**30)


class Shape(NamedTuple):
    """What fights must have in common to share arrays: the size of each side, and the turns of each seat."""

    side_sizes: tuple[int, ...]
    turns: tuple[int, ...]


class Ended(NamedTuple):
    """Some fights that are over. `winner` is a side, or one past the last for a draw. `round_ends` is how many passed.

    `seat` is by `[line, fight]`, and `rows` has a row for each of those.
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

    So that an enemy can be picked without a search, `listed` has a stretch for each side, with the lines of those
    who stand at its front, and `left` counts those. `position` has each one's place in that list, or `_OUT`.
    Where someone takes several turns, `order` has the line that acts on each turn. Otherwise it is empty.
    """

    rows: Ints
    seat: Ints
    side: Ints
    member: Ints
    first_swing: Ints
    position: Ints
    listed: Ints
    left: Ints
    order: Ints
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


def _shuffled(values: Ints, count: int, random: np.random.Generator) -> Ints:
    """So many columns, each with the values in an order of its own. This is quicker than `random.permuted`."""
    shuffled, columns = np.full((len(values), count), values[0]), np.arange(count)
    # Each value in turn takes a random place among those so far, and whichever had it goes to the end.
    for last in range(1, len(values)):
        luck = _luck(random, count).astype(np.int64)
        slots = (luck * (last + 1) >> 32) * count + columns
        shuffled[last] = look_up(shuffled.ravel(), slots)
        shuffled.ravel()[slots] = values[last]
    return shuffled


class Fights:
    """One batch of fights of one `shape`. `members` has each seat's member, by `[seat, trial]`."""

    def __init__(
        self,
        plan: FightPlan,
        shape: Shape,
        members: Ints,
        random: np.random.Generator,
        watch: Callable[[Landed], None] | None = None,
    ) -> None:
        self._plan, self._members, self._random, self._watch = plan, members, random, watch
        side_sizes = self._side_sizes = shape.side_sizes
        self._size = len(shape.turns)
        self._seats = np.arange(self._size, dtype=np.int16)
        self._turns = self._seats.repeat(shape.turns)
        self._side_of = np.repeat(np.arange(len(side_sizes), dtype=np.int8), side_sizes)
        self._side_starts = np.cumsum([0, *side_sizes[:-1]])
        self._counts_attacks, self._chooses_target = (plan.attack_count != 1).any(), plan.targeting.any()
        self._begun = 0
        self._seat(self._new(min(_COLUMNS, _MOST_SLOTS // self._size)))

    def play(self, check_in: CheckIn) -> Iterator[Ended]:
        self._remove_fallen()
        while self._width:
            # Those that are over before they begin are counted as of round 0.
            yield from self._ended(ticked=True)
            self._now.round[:] += 1
            for turn in range(len(self._turns)):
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
        seat = _shuffled(self._seats, count, self._random)
        by_seat = _slots(seat, columns, count)
        listed = np.empty_like(seat)
        listed.ravel()[by_seat] = self._seats[:, None]
        order = listed[:0]
        if len(self._turns) > self._size:
            order = look_up(listed.ravel(), _slots(_shuffled(self._turns, count, self._random), columns, count))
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
            order=order,
            trial=(columns + first)[None],
            round=np.zeros((1, count), np.int16),
        )

    def _seat(self, fights: _InPlay) -> None:
        self._now, self._width = fights, fights.trial.shape[1]
        self._rows = fights.rows.reshape(-1, fights.rows.shape[2])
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
            seats, rows = now.seat.take(over, axis=1), now.rows.take(over, axis=1)
            yield Ended(now.trial[0, over], winner, rounds, rounds - (not ticked), seats, rows)

    def _make_room(self) -> None:
        """Give the columns of fights that are over to new ones. With none to come, drop them once that pays."""
        (free,) = (~self._going).nonzero()
        if len(free) and self._begun < self._members.shape[1]:
            new = self._new(len(free))
            free = free[: new.trial.shape[1]]
            slots = (np.arange(len(self._turns))[:, None] * self._width + free).ravel()
            put_rows(self._rows, slots[: new.seat.size], new.rows.reshape(new.seat.size, -1))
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
        columns, attackers = self._acting(turn)
        luck = _luck(self._random, len(columns))
        # The remainder is as good as independent of the high bits, which pick the target.
        d20 = (luck - luck // NATURAL_20 * NATURAL_20).astype(np.int16) + 1
        slots, acts = self._targets(columns, attackers, luck)
        targets = look_up(self._rows, slots)
        swings = targets[:, plan.rows.label_at].astype(np.intp)
        swings += look_up(now.first_swing.ravel(), attackers)
        if self._counts_attacks:
            attacks = look_up(plan.attack_count, look_up(now.member.ravel(), attackers))
            acts &= attacks > 0
            swings += _picked(_luck(self._random, len(columns)), attacks).astype(np.intp) * plan.targets
        (landed,) = (plan.lands(d20, swings, look_up(self._rows, attackers), targets) & acts).nonzero()
        pairing = look_up(plan.pairing, look_up(swings, landed) * 2 + (look_up(d20, landed) == NATURAL_20))
        self._hit(look_up(slots, landed), look_up(targets, landed), pairing.astype(np.intp))

    def _acting(self, turn: int) -> tuple[Ints, Ints]:
        """The fights in which whoever has this turn stands, and their slots."""
        now = self._now
        if not len(now.order):
            (columns,) = ((now.position[turn] != _OUT) & self._going).nonzero()
            return columns, columns + turn * self._width
        slots = _slots(now.order[turn], np.arange(self._width), self._width)
        (columns,) = ((look_up(now.position.ravel(), slots) != _OUT) & self._going).nonzero()
        return columns, look_up(slots, columns)

    def _targets(self, columns: Ints, attackers: Ints, luck: Ints) -> tuple[Ints, Ints]:
        """The slot of each attacker's target, and whether they have one."""
        now, own = self._now, look_up(self._now.side.ravel(), attackers)
        enemies = [look_up(left, columns) * (own != side) for side, left in enumerate(now.left)]
        total = sum(enemies[1:], enemies[0])
        nth = _picked(luck, total.astype(np.uint32))
        # To find the nth enemy in the list, pass over the fallen, and the attacker's own side, on the way.
        position, passed = nth, 0
        for count, size in zip(enemies[:-1], self._side_sizes, strict=False):
            passed = passed + count
            position = position + (nth >= passed) * (size - count)
        lines = look_up(now.listed.ravel(), _slots(position, columns, self._width))
        if self._chooses_target:
            targeting = look_up(self._plan.targeting, look_up(now.member.ravel(), attackers))
            (choosing,) = (targeting != TARGETING.index("random")).nonzero()
            by_vigor = targeting[choosing] == TARGETING.index("weakest")
            lines[choosing] = self._chosen(columns[choosing], own[choosing], by_vigor)
        return _slots(lines, columns, self._width), total > 0

    def _chosen(self, columns: Ints, own_side: Ints, by_vigor: Ints) -> Ints:
        """In each of these fights, the line of the first enemy listed, or of the first with the least Vigor."""
        now = self._now
        vigor, position, side, seat = (
            array.take(columns, axis=1) for array in (now.rows[:, :, 0], now.position, now.side, now.seat)
        )
        rank = (vigor * by_vigor).astype(np.int32) * self._size + seat
        rank += ((position == _OUT) | (side == own_side)) * _NEVER_CHOSEN
        lines: Ints = ((rank == rank.min(axis=0)) * self._seats[:, None]).max(axis=0)
        return lines

    def _hit(self, slots: Ints, struck: Ints, pairing: Ints) -> None:
        """Land a blow on each of `slots`, whose rows are `struck`, and take out those whom it fells."""
        now, rows = self._now, self._plan.rows
        results = rows.hit(struck, self._random, pairing)
        put_rows(self._rows, slots, struck)
        if self._watch:
            columns = slots % self._width
            self._watch(Landed(now.trial[0, columns], now.round[0, columns], now.seat.take(slots), pairing, results))
        (felled,) = (~rows.standing(struck)).nonzero()
        if len(felled):
            self._remove(look_up(slots, felled))

    # Falling

    def _remove(self, slots: Ints) -> None:
        """Take these out, at most one in each fight. The last of their side who stands takes their position."""
        now, width = self._now, self._width
        columns = slots - slots // width * width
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
        slots = np.flatnonzero((self._now.position != _OUT) & ~standing & self._going)
        taken = np.empty(self._width, np.intp)
        while len(slots):
            # Of those who share a column, one is left written in it, and the others wait for the next pass.
            columns = slots % self._width
            taken[columns] = slots
            ready = taken[columns] == slots
            self._remove(slots[ready])
            slots = slots[~ready]
