"""Many fights at once, as arrays. Who attacks whom, and whether it lands, is here; what it does is looked up."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from scarbook.characters import Character
from scarbook.heroes_bane import Fighter
from scarbook.heroes_bane.counters import MORALE, VIGOR, Counter
from scarbook.odds.engine.condition_states import Ints
from scarbook.odds.engine.outcomes import LASTING, Spot, Strikes
from scarbook.odds.engine.policies import Policies, landings
from scarbook.odds.engine.sampler import Crowd, Lookup, kept
from scarbook.odds.engine.tables import Model, Pairing, condition, draining
from scarbook.odds.progress import TooLarge
from scarbook.rulesets import DEATH_RISK

MAX_PAIRINGS = 5000
WEAPON, MOBILITY = Counter("penalty", "weapon"), Counter("penalty", "mobility")
FATES = ("down", "out", "death_risk", "lasting_wound")

# What the lanes do to an attacker is one sum: the weapon penalty, then hindrances, then what stops the attack.
_HINDERED, _STOPPED = 1 << 14, 1 << 22
Readings = list[tuple[int, Ints]]


class Melee:
    """One fight made ready to be played many times. `characters` are in order of side, numbered by `sides`."""

    def __init__(
        self, strikes: Strikes, characters: Sequence[Character], sides: Sequence[int], policies: Policies
    ) -> None:
        rules = strikes.rules
        self.rounds, self.hindrance, self.target_policy = rules.fight.rounds, rules.fight.hindrance, policies.target
        self.side = np.array(sides, np.int16)
        self.side_sizes = np.bincount(self.side).tolist()
        self.bonus = np.array([one.attack_bonus for one in characters], np.int32)
        self.unarmed = np.array([0 if one.attacks else _STOPPED for one in characters], np.int32)
        defenses = [rules.fight.defense if one.defense is None else one.defense for one in characters]
        self.defense = np.array(defenses, np.int32)
        self.pairing, pairings = _pairings(strikes, characters, sides, policies)
        on_attack = {
            name: _HINDERED * rule.hinders + _STOPPED * rule.stops_attack for name, rule in rules.conditions.items()
        }
        on_defense = {name: rule.defense for name, rule in rules.conditions.items()}
        followed = draining(rules, (VIGOR, MORALE))
        # Those that are read together sit side by side, so that they tend to share a lane.
        wanted = [condition(name) for name, weight in on_defense.items() if weight]
        wanted += [(MOBILITY,), (LASTING,), condition(DEATH_RISK), (WEAPON,)]
        wanted += [condition(name) for name, weight in on_attack.items() if weight]
        followed += [counters for counters in dict.fromkeys(wanted) if not any(counters[0] in one for one in followed)]
        self.lookup = Lookup(Model(strikes, [one.fighter for one in characters], pairings, (VIGOR, MORALE), followed))
        self.attack_readings = self._readings(on_attack, WEAPON)
        self.defense_readings = self._readings(on_defense, MOBILITY)
        self.fate_readings = self._readings({DEATH_RISK: 1}), self._readings({}, LASTING)

    def _readings(self, weights: dict[str, int], amount: Counter | None = None) -> Readings:
        """For each lane that has a say: by state, the `weights` of the conditions in force plus one counter."""
        found = []
        for number, lane in enumerate(self.lookup.model.lanes):
            table = np.zeros(lane.size, np.int32)
            for counter, values in lane.values.items():
                if counter == amount:
                    table += values
                elif counter.kind == "level":
                    table += (values > 0) * weights.get(str(counter.key), 0)
            if table.any():
                found.append((number, table))
        return found

    def play(self, trials: int, random: np.random.Generator, pulse: Callable[[], None]) -> Ints:
        """Counts, end to end: each side's wins, the draws, fights by length, and each of `FATES` by character."""
        return _Fights(self, trials, random).play(pulse)


def _pairings(
    strikes: Strikes, characters: Sequence[Character], sides: Sequence[int], policies: Policies
) -> tuple[Ints, list[Pairing]]:
    """The pairing for each attacker, target and natural 20 or not. Characters who are alike share them."""
    numbers: dict[Pairing, int] = {}
    fighters: dict[Fighter, int] = {}
    attacks: dict[object, int] = {}
    as_target = [fighters.setdefault(one.fighter, at) for at, one in enumerate(characters)]
    as_attacker = [attacks.setdefault(one.attacks, at) for at, one in enumerate(characters)]

    def number(target: int, spots: tuple[Spot, ...]) -> int:
        if len(numbers) == MAX_PAIRINGS:
            raise TooLarge(f"This fight has more than {MAX_PAIRINGS:,} different pairings of blow and target.")
        return numbers.setdefault(Pairing(target, spots), len(numbers))

    @cache
    def both(attacker: int, target: int) -> tuple[int, int]:
        if not characters[attacker].attacks:
            return 0, 0
        hits = partial(landings, strikes, policies, characters[attacker], characters[target].fighter)
        return number(target, hits(natural_20=False)), number(target, hits(natural_20=True))

    @cache
    def row(attacker: int, own: int) -> Ints:
        pairs = [(0, 0) if side == own else both(attacker, at) for at, side in zip(as_target, sides, strict=True)]
        return np.array(pairs, np.int16).ravel()

    return np.concatenate([row(*one) for one in zip(as_attacker, sides, strict=True)]), list(numbers)


class _Fights:
    """A batch of fights. Each trial lists its standing characters, side by side, at the front of each side's slots."""

    def __init__(self, melee: Melee, trials: int, random: np.random.Generator) -> None:
        self.melee, self.random = melee, random
        size = self.size = len(melee.side)
        self.crowd = Crowd(melee.lookup, trials)
        everyone = np.tile(np.arange(size, dtype=np.int16), (trials, 1))
        self.order = np.ascontiguousarray(random.permuted(everyone, axis=1).T)
        self.listed = everyone.ravel()
        self.place = self.listed.copy()
        """Where each slot is in its trial's list, or −1 once it is out."""
        self.side_starts = np.cumsum([0, *melee.side_sizes[:-1]])
        self.left = np.repeat(np.array(melee.side_sizes, np.int16)[:, None], trials, axis=1)
        self.wins = np.zeros(len(melee.side_sizes) + 1, np.int64)
        self.lengths = np.zeros(melee.rounds + 1, np.int64)
        self.fates = np.zeros((len(FATES), size), np.int64)

    def play(self, pulse: Callable[[], None]) -> Ints:
        self._sweep()
        self._settle(0)
        for number in range(1, self.melee.rounds + 1):
            if not self.crowd.trials:
                break
            firsts = np.arange(self.crowd.trials) * self.size
            for attackers in self.order:
                pulse()
                self._turn(firsts, attackers)
            self._settle(number)
            self.crowd.end_round()
            self._sweep()
            self._settle(number, last=number == self.melee.rounds)
        return np.concatenate((self.wins, self.lengths, self.fates.ravel()))

    def _read(self, readings: Readings, slots: Ints, start: Ints) -> Ints:
        for lane, table in readings:
            start = start + table.take(self.crowd.states[lane].take(slots, mode="wrap"), mode="wrap")
        return start

    def _turn(self, firsts: Ints, attackers: Ints) -> None:
        melee = self.melee
        slots = firsts + attackers
        trials = np.flatnonzero(self.place.take(slots, mode="wrap") >= 0)
        slots, attackers = slots.take(trials), attackers.take(trials).astype(np.intp)
        firsts = slots - attackers
        burden = self._read(melee.attack_readings, slots, melee.unarmed.take(attackers))
        die, choice = self.random.bit_generator.random_raw(len(trials)).view(np.uint32).reshape(2, -1)
        d20 = (die // np.uint32(-(-(1 << 32) // 20))).view(np.int32) + 1
        targets, found = self._choose(trials, firsts, melee.side.take(attackers), choice)
        struck = firsts + targets
        penalties = (burden & _HINDERED - 1) + (burden >= _HINDERED) * np.int32(melee.hindrance)
        margin = d20 + melee.bonus.take(attackers) - penalties - melee.defense.take(targets, mode="wrap")
        twenty = d20 == 20
        reached = self._read(melee.defense_readings, struck, margin) >= 0
        lands = np.flatnonzero((reached | twenty) & found & (burden < _STOPPED))
        struck = struck.take(lands)
        pair = (attackers.take(lands) * self.size + targets.take(lands)) * 2 + twenty.take(lands)
        self.crowd.hit(self.random, struck, melee.pairing.take(pair).astype(np.intp))
        self._remove(struck[~self.crowd.standing(struck)])

    def _choose(self, trials: Ints, firsts: Ints, own: Ints, bits: Ints) -> tuple[Ints, np.ndarray]:
        """Each attacker's target, and whether they have one."""
        melee = self.melee
        if melee.target_policy != "random":
            enemies = (self.place.reshape(-1, self.size).take(trials, axis=0) >= 0) & (melee.side != own[:, None])
            vigor = self.crowd.pools[0].reshape(-1, self.size).take(trials, axis=0)
            targets = np.where(enemies, vigor if melee.target_policy == "weakest" else 0, 1 << 30).argmin(axis=1)
            return targets, enemies[np.arange(len(trials)), targets]
        counts = [left.take(trials) * (own != side) for side, left in enumerate(self.left)]
        total = sum(counts[1:], counts[0])
        nth = (bits * total.astype(np.int64) >> 32).astype(np.int16)
        # The nth enemy's place in the list: pass over the empty slots, and the attacker's own side, on the way.
        place, passed = nth, np.zeros_like(nth)
        for count, size in zip(counts[:-1], melee.side_sizes, strict=False):
            passed += count
            place = place + (nth >= passed) * (size - count)
        return self.listed.take(firsts + place, mode="wrap").astype(np.intp), total > 0

    def _remove(self, slots: Ints) -> None:
        """Take these out, at most one in each trial. The last of their side who stands takes their place."""
        trials = slots // self.size
        firsts = trials * self.size
        sides = self.melee.side.take(slots - firsts).astype(np.intp)
        cells = sides * self.crowd.trials + trials
        left = self.left.ravel()
        left[cells] = remaining = left.take(cells) - 1
        places = self.place.take(slots)
        last = self.listed.take(firsts + self.side_starts.take(sides) + remaining)
        self.listed[firsts + places] = last
        self.place[firsts + last] = places
        self.place[slots] = -1

    def _sweep(self) -> None:
        """Take out everyone whom the end of the round, or their state at the start, has put out."""
        slots = np.flatnonzero((self.place >= 0) & ~self.crowd.standing())
        while len(slots):
            first = np.diff(slots // self.size, prepend=-1) != 0
            self._remove(slots[first])
            slots = slots[~first]

    def _settle(self, number: int, last: bool = False) -> None:
        """Count the fights that are over, and drop them."""
        present = self.left > 0
        sides = present.sum(axis=0, dtype=np.int16)
        ended = (sides <= 1) | last
        over = np.flatnonzero(ended)
        if not len(over):
            return
        crowd, trials = self.crowd, self.crowd.trials
        won = np.count_nonzero(present & (sides == 1), axis=1)
        self.wins += [*won, len(over) - won.sum()]
        self.lengths[number] += len(over)
        # A row for each character makes the sums run along memory.
        slots = over * self.size + np.arange(self.size)[:, None]
        marks = (
            self._read(readings, slots, np.zeros(slots.shape, np.int32)) > 0 for readings in self.melee.fate_readings
        )
        fates = (crowd.pools[0].take(slots) <= 0, self.place.take(slots) < 0, *marks)
        self.fates += [fate.sum(axis=1, dtype=np.int32) for fate in fates]
        going = np.flatnonzero(~ended)
        crowd.keep(going)
        self.listed, self.place = kept(self.listed, trials, going), kept(self.place, trials, going)
        self.order, self.left = self.order.take(going, axis=1), self.left.take(going, axis=1)
