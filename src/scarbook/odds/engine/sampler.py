"""Drawing the results of many blows at once, as arrays."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from scarbook.odds.engine.condition_states import Ints, look_up
from scarbook.odds.engine.tables import Model
from scarbook.odds.progress import TooLarge

MAX_ROWS = 100_000
_WORD_BITS = 15
"""The bits of a 16-bit integer, less its sign."""
_MIXED = -1
"""In place of a result's number, for a cell that holds more than one result."""


class Flag(NamedTuple):
    """Where `PackedArmor` says that one piece is destroyed: in which of a fighter's integers, and by which bit."""

    word: int
    bit: int


class PackedArmor:
    """The wear of several pieces in one integer, a word, so that one addition wears them all.

    Each piece has some bits of its own. They count up from a start that is chosen so that they carry into the piece's
    flag just as its Durability runs out. With Durability 3 they start at 001, and three points of wear make 100.
    `starts[word]` is by fighter, and `wear[word]` is what each result adds.
    """

    def __init__(self, model: Model) -> None:
        self.starts: list[Ints] = []
        self.wear: list[Ints] = []
        self.flags: dict[int, Flag] = {}
        used = _WORD_BITS
        for piece, wear in model.wear.items():
            durability = [
                model.durability(at, piece) if piece < len(fighter.armor) else 0
                for at, fighter in enumerate(model.fighters)
            ]
            width = (max(durability) - 1).bit_length()
            if used + width >= _WORD_BITS:
                self.wear.append(np.zeros(len(wear), np.int32))
                self.starts.append(np.zeros(len(durability), np.int32))
                used = 0
            one_point, destroyed_at = 2**used, 2**width
            self.wear[-1] += wear.clip(0, destroyed_at) * one_point
            self.starts[-1] += (destroyed_at - np.array(durability)) * one_point
            self.flags[piece] = Flag(len(self.wear) - 1, destroyed_at * one_point)
            used += width + 1


class _Layer(NamedTuple):
    """The flags, in one word, of the pieces at one depth: by zone and by cell, with 0 where there is no such piece.

    A destroyed piece at this depth moves a blow `rows_on` rows further, as `row_number` counts them.
    """

    rows_on: int
    word: int
    by_zone: Ints
    by_cell: Ints


class Sampler:
    """A model laid out so that a random blow is a few look-ups.

    A row is the line from 0 to 1, shared out among a pairing's zones by their chances, and within each zone among its
    results. A pairing has a row for each choice of destroyed layers, and all the rows lie end to end. Each is cut
    into equal cells, and a blow picks one at random. Nearly always the whole cell has one result. If it is mixed, a
    second random number picks a point within it.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.armor = PackedArmor(model)
        self._rows_each = max(len(zone.rows) for pairing in model.zones for zone in pairing)
        rows = len(model.zones) * self._rows_each
        if rows > MAX_ROWS:
            raise TooLarge("There are too many different fighters here for so many layers of armor.")
        # Finer cells are mixed less often, but the whole table should stay in the processor's cache.
        self._cell_bits = max(4, min(14, 19 - rows.bit_length()))
        self._cells: int = 2**self._cell_bits
        self._lay_out_rows()
        self._result_in, mixed = self._by_cell(self._starts, self._results, rows)
        self._result_in[mixed] = _MIXED
        self._layers = self._find_layers()

    def _lay_out_rows(self) -> None:
        """Where each zone starts among the pairings, and where each result starts among the rows."""
        zone_starts, starts, results = [], [], []
        for number, pairing in enumerate(self.model.zones):
            zone_starts.append(number + np.cumsum([0, *(zone.chance for zone in pairing[:-1])]))
            for row in range(self._rows_each):
                # A zone with fewer layers repeats its rows.
                chances = [zone.rows[row % len(zone.rows)] for zone in pairing]
                shares = [share for by_result in chances for share in by_result.values()]
                starts.append(number * self._rows_each + row + np.cumsum([0, *shares[:-1]]))
                results += [result for by_result in chances for result in by_result]
        self._zone_starts, self._starts = np.concatenate(zone_starts), np.concatenate(starts)
        smallest_signed = np.min_scalar_type(-len(self.model.results))
        self._results = np.array(results, smallest_signed)

    def _find_layers(self) -> list[_Layer]:
        zones = [zone for pairing in self.model.zones for zone in pairing]
        bits: dict[tuple[int, int], Ints] = defaultdict(lambda: np.zeros(len(zones), np.int16))
        for number, zone in enumerate(zones):
            for depth, piece in enumerate(zone.pieces):
                flag = self.armor.flags[piece]
                bits[depth, flag.word][number] = flag.bit
        return [
            _Layer(2**depth, word, by_zone, self._by_cell(self._zone_starts, by_zone, len(self.model.zones))[0])
            for (depth, word), by_zone in bits.items()
        ]

    def _by_cell(self, starts: Ints, values: Ints, rows: int) -> tuple[Ints, Ints]:
        """The value at the start of each cell, and the cells within which it changes."""
        scaled = starts * self._cells
        firsts = np.ceil(scaled).astype(np.intp)
        cells = np.repeat(values, np.diff(firsts, append=rows * self._cells).clip(0))
        return cells, firsts[firsts != scaled] - 1

    def _random_cells(self, count: int, random: np.random.Generator) -> Ints:
        """The top bits of random 16-bit numbers, four from each raw draw. That is quicker than `random.integers`."""
        numbers = random.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
        numbers >>= 16 - self._cell_bits
        return numbers.astype(np.intp)

    def results(self, armor: list[Ints], count: int, pairing: Ints | None, random: np.random.Generator) -> Ints:
        """The results of `count` blows on those who wear `armor`. With no `pairing` there is only one."""
        cell = among_pairings = among_rows = self._random_cells(count, random)
        if pairing is not None:
            among_pairings = cell + pairing * self._cells
            among_rows = cell + pairing * (self._rows_each * self._cells)
        for layer in self._layers:
            destroyed = (look_up(layer.by_cell, among_pairings) & armor[layer.word]) != 0
            among_rows = among_rows + destroyed.astype(np.intp) * (layer.rows_on * self._cells)
        found = look_up(self._result_in, among_rows)
        (mixed,) = (found == _MIXED).nonzero()
        if len(mixed):
            # More random bits than these would not fit in a float beside the number of the row.
            point = (cell[mixed] + random.random(len(mixed), np.float32)) / self._cells
            worn = [word[mixed] for word in armor]
            found[mixed] = self._results_at(point, worn, 0 if pairing is None else pairing[mixed])
        return found.astype(np.intp)

    def _results_at(self, point: Ints, armor: list[Ints], pairing: Ints | int) -> Ints:
        """The results at exact points from 0 to 1, found by searching and not from the cells."""
        zone = self._zone_starts.searchsorted(pairing + point, "right") - 1
        row = pairing * self._rows_each
        for layer in self._layers:
            destroyed = (layer.by_zone[zone] & armor[layer.word]) != 0
            row = row + destroyed * layer.rows_on
        return self._results[self._starts.searchsorted(row + point, "right") - 1]
