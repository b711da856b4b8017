"""Many copies of some fighters, as arrays, taking random blows."""

from collections.abc import Callable

import numpy as np

from scarbook.odds.engine.condition_states import Ints
from scarbook.odds.engine.tables import Model
from scarbook.odds.progress import TooLarge

MAX_ROWS = 100_000
EVERYONE = slice(None)


class Lookup:
    """A model laid out so that a blow is a few look-ups.

    A pairing's zones divide the numbers from 0 to 1 by their chances, and each zone's results divide its part again.
    That line is cut into cells, and a few random bits pick one. Nearly always the whole cell has one result. If it
    does not, it holds −1, and more bits place the number exactly.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._pack_armor()
        zones = [zone for pairing in model.zones for zone in pairing]
        self._depth = max(len(zone.rows) for zone in zones)
        rows = len(model.zones) * self._depth
        if rows > MAX_ROWS:
            raise TooLarge("There are too many different fighters here for so many layers of armor.")
        # Finer cells are split less often, but the table should stay in the cache.
        self._bits = max(4, min(14, 19 - rows.bit_length()))
        zone_starts, starts, results = [], [], []
        for number, pairing in enumerate(model.zones):
            lows = np.cumsum([0, *(zone.chance for zone in pairing[:-1])])
            zone_starts.append(number + lows)
            for destroyed in range(self._depth):
                chances = [zone.rows[destroyed % len(zone.rows)] for zone in pairing]
                shares = [share for row in chances for share in row.values()]
                starts.append(number * self._depth + destroyed + np.cumsum([0, *shares[:-1]]))
                results += [result for row in chances for result in row]
        self._zone_starts, self._starts = np.concatenate(zone_starts), np.concatenate(starts)
        self._results = np.array(results, np.min_scalar_type(-len(model.results)))
        self._result_in, split = self._cells(self._starts, self._results, rows)
        self._result_in[split] = -1
        masks = np.zeros((self._depth.bit_length() - 1, len(self.wear), len(zones)), np.int32)
        for number, zone in enumerate(zones):
            for layer, piece in enumerate(zone.pieces):
                word, bit = self.gone_bit[piece]
                masks[layer, word, number] = bit
        self._probes = [
            (layer, word, mask, self._cells(self._zone_starts, mask, len(model.zones))[0])
            for layer, words in enumerate(masks)
            for word, mask in enumerate(words)
            if mask.any()
        ]

    def _cells(self, starts: Ints, values: Ints, rows: int) -> tuple[Ints, Ints]:
        """The value at the start of each cell, and the cells in which it changes."""
        scaled = starts * (1 << self._bits)
        firsts = np.ceil(scaled).astype(np.intp)
        cells = np.repeat(values, np.diff(firsts, append=rows << self._bits).clip(0))
        return cells, firsts[firsts != scaled] - 1

    def _pack_armor(self) -> None:
        """Several pieces share an integer. Each has a field that starts so that its top bit is set when it is gone."""
        model = self.model
        self.wear: list[Ints] = []
        self.armor: list[Ints] = []
        self.gone_bit: dict[int, tuple[int, int]] = {}
        used = 31
        for piece, wear in model.wear.items():
            left = [
                model.durability(at, piece) if piece < len(fighter.armor) else 0
                for at, fighter in enumerate(model.fighters)
            ]
            width = (max(left) - 1).bit_length()
            if used + width >= 31:
                self.wear.append(np.zeros(len(wear), np.int32))
                self.armor.append(np.zeros(len(left), np.int32))
                used = 0
            self.wear[-1] += wear.clip(0, 1 << width) << used
            self.armor[-1] += ((1 << width) - np.array(left)) << used
            self.gone_bit[piece] = len(self.wear) - 1, 1 << (used + width)
            used += width + 1

    def results(self, armor: list[Ints], count: int, pairing: Ints | None, random: np.random.Generator) -> Ints:
        """The results of `count` blows on those who wear `armor`. With no `pairing` there is only one."""
        bits = random.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
        bits >>= 16 - self._bits
        cell = bits.astype(np.intp)
        placed = cell if pairing is None else cell + (pairing << self._bits)
        index = cell if pairing is None else cell + pairing * (self._depth << self._bits)
        for layer, word, _, masks in self._probes:
            gone = (masks.take(placed, mode="wrap") & armor[word]) != 0
            index = index + gone * np.int32(1 << (self._bits + layer))
        found = self._result_in.take(index, mode="wrap")
        split = np.flatnonzero(found < 0)
        if len(split):
            # 32 bits more leave room, in a float, for the row that is added in front.
            point = (cell[split] + random.integers(0, 1 << 32, len(split)) / (1 << 32)) / (1 << self._bits)
            number = 0 if pairing is None else pairing[split]
            zone = np.searchsorted(self._zone_starts, number + point, "right") - 1
            row = number * self._depth
            for layer, word, masks, _ in self._probes:
                row = row + ((masks[zone] & armor[word][split] != 0) << layer)
            found[split] = self._results[np.searchsorted(self._starts, row + point, "right") - 1]
        return found.astype(np.intp)


class Crowd:
    """The counters of every fighter in each trial. A slot is `trial * len(fighters) + fighter`."""

    def __init__(self, lookup: Lookup, trials: int) -> None:
        self._lookup, model = lookup, lookup.model
        self.armor = [np.tile(start, trials) for start in lookup.armor]
        self.pools = [np.tile(np.array(left, np.int32), trials) for left in model.pools_left]
        self.states = [np.tile(lane.starts, trials) for lane in model.lanes]
        self.trials = trials

    def hit(self, random: np.random.Generator, slots: Ints | slice = EVERYONE, pairing: Ints | None = None) -> None:
        """Land one blow on each of `slots`, none of which may be given twice."""
        lookup, model = self._lookup, self._lookup.model
        armor = [word[slots] for word in self.armor]
        result = lookup.results(armor, self.trials if pairing is None else len(pairing), pairing, random)
        for word, wear in zip(self.armor, lookup.wear, strict=True):
            word[slots] += wear.take(result, mode="wrap")
        for pool, losses in zip(self.pools, model.losses, strict=True):
            pool[slots] -= losses.take(result, mode="wrap")
        for state, lane in zip(self.states, model.lanes, strict=True):
            index = lane.offset.take(result, mode="wrap")
            index += state[slots]
            state[slots] = lane.after_blow.take(index, mode="wrap")

    def end_round(self) -> None:
        for at, lane in enumerate(self._lookup.model.lanes):
            state = self.states[at].astype(np.intp)
            for pool, costs in zip(self.pools, lane.costs, strict=True):
                if costs.any():
                    pool -= costs.take(state, mode="wrap")
            self.states[at] = lane.after_round.take(state, mode="wrap")

    def standing(self, slots: Ints | slice = EVERYONE) -> np.ndarray:
        """Whether no watched pool is empty."""
        up = self.pools[0][slots] > 0
        for pool in self.pools[1:]:
            up &= pool[slots] > 0
        return up

    def keep(self, trials: Ints) -> None:
        """Drop every other trial."""
        for arrays in (self.armor, self.pools, self.states):
            arrays[:] = [kept(array, self.trials, trials) for array in arrays]
        self.trials = len(trials)


def kept(slots: Ints, trials: int, chosen: Ints) -> Ints:
    """The slots of the `chosen` among so many `trials`."""
    return slots.reshape(trials, len(slots) // trials).take(chosen, axis=0, mode="wrap").ravel()


def count_fallen(
    lookup: Lookup, rounds: int, trials: int, random: np.random.Generator, pulse: Callable[[], None]
) -> Ints:
    """In how many trials the one target has fallen by the end of each round."""
    crowd = Crowd(lookup, trials)
    fallen = np.full(rounds, trials)
    for number in range(rounds):
        pulse()
        crowd.hit(random)
        crowd.end_round()
        standing = crowd.standing()
        left = np.count_nonzero(standing)
        fallen[number] -= left
        if not left:
            break
        # The fallen stay fallen, so they can ride along until dropping them is worth the copy.
        if left < 0.75 * crowd.trials:
            crowd.keep(np.flatnonzero(standing))
    return fallen


def count_destroyed(
    lookup: Lookup, rounds: int, horizon: int, trials: int, random: np.random.Generator, pulse: Callable[[], None]
) -> Ints:
    """For each round and piece, the trials in which it is gone. It stops once past `rounds` and every median."""
    crowd = Crowd(lookup, trials)
    counts: list[list[int]] = []
    while len(counts) < rounds or (len(counts) < horizon and min(counts[-1]) < trials / 2):
        pulse()
        crowd.hit(random)
        counts.append([int(np.count_nonzero(crowd.armor[word] & bit)) for word, bit in lookup.gone_bit.values()])
    return np.array(counts)
