"""The people and the fights that promises are measured on, and what those fights have shown so far."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import accumulate, count, zip_longest
from math import hypot, sqrt
from typing import NamedTuple

from msgspec.structs import replace

from scarbook.characters import Character, Sheet, make_character
from scarbook.errors import BadInput
from scarbook.heroes_bane import anatomy
from scarbook.odds.engine.policies import Policies
from scarbook.odds.progress import Progress
from scarbook.odds.report.intervals import MAX_SEED
from scarbook.rulesets import Attack, Ruleset

ATTACK_BONUS, DEFENSE, BODY = 4, 12, "humanoid"
ROLLED = "rolled"
BARE, LEATHERS, HAUBERK, MAIL, PLATE = "no armor", "leathers", "helm and hauberk", "full mail", "full plate"
ARMORS = {BARE: (), LEATHERS: (LEATHERS,), HAUBERK: ("helm", "hauberk"), MAIL: (MAIL,), PLATE: (PLATE,)}
DOUBT = 2.0
"""A figure that is within so many standard errors of another may yet overtake it."""


class Side(NamedTuple):
    """Usual people with one `weapon`, which is a preset or a plain damage type. `aim` is a part, or `rolled`."""

    weapon: str | Attack
    armor: str = BARE
    aim: str = ROLLED

    def __str__(self) -> str:
        return f"{self.weapon if isinstance(self.weapon, str) else self.weapon.type} in {self.armor}"


class Duel(NamedTuple):
    first: Side
    second: Side


class Estimate(NamedTuple):
    """`error` is the standard error, which is 0 for what is exact."""

    value: float
    error: float = 0.0

    def may_reach(self, higher: "Estimate") -> bool:
        return higher.value - self.value <= DOUBT * hypot(self.error, higher.error)


class Wins(NamedTuple):
    """The first side's share of wins, in whichever of these duels suits it best."""

    duels: tuple[Duel, ...]


class Rounds(NamedTuple):
    """The median length of a duel."""

    duel: Duel


Case = Estimate | Wins | Rounds
"""A figure that is known, or one that fights must give."""


class _Played(NamedTuple):
    """A draw is half of a win. `lengths` counts the fights that ended in each round."""

    trials: int = 0
    wins: float = 0.0
    lengths: tuple[int, ...] = ()


def require(name: str, among: Collection[str], what: str) -> str:
    """The name, if the rules have it. A promise is about that very thing, so nothing like it will do."""
    if name not in among:
        raise BadInput(f"These rules have no {what} called {name}.")
    return name


class Bench:
    """Sides have `size` people each."""

    def __init__(self, rules: Ruleset, *, size: int, seed: int, workers: int | None) -> None:
        from scarbook.odds.engine.arena import Arena

        self.rules, self._size, self._workers = rules, size, workers
        self._arena = Arena(rules)
        self.outcomes = self._arena.outcomes
        # Each batch has a seed of its own, and neighboring seeds share none.
        self._seeds = (number % MAX_SEED for number in count(seed * 64))
        self._played: dict[Duel, _Played] = {}
        self.best_aims: dict[Side, str] = {}
        self.person = cache(self._person)
        self._people = cache(self._lined_up)

    def _person(self, weapon: str | Attack, armor: str = BARE) -> Character:
        rules = self.rules
        if isinstance(weapon, str):
            require(weapon, rules.attacks, "attack preset")
        else:
            require(weapon.type, rules.types, "damage type")
        worn = tuple(require(name, rules.armor | rules.kits, "armor") for name in ARMORS[armor])
        body = require(BODY, rules.bodies, "body")
        sheet = Sheet(armor, body=body, armor=worn, attacks=(weapon,), attack_bonus=ATTACK_BONUS, defense=DEFENSE)
        return make_character(rules, sheet)

    def locations(self) -> dict[str, str]:
        """One location for each part. Of a pair it is the right, which no shield covers."""
        return {part: location for location, part in anatomy(self.rules, BODY).parts.items()}

    def aims(self, side: Side) -> dict[str, Duel]:
        """Each aim of this side's, against an equal side that rolls."""
        return {aim: Duel(side._replace(aim=aim), side) for aim in (ROLLED, *self.locations())}

    def at_best(self, side: Side) -> Side:
        return side._replace(aim=self.best_aims[side])

    # What the fights have shown

    @property
    def fights_played(self) -> int:
        return sum(one.trials for one in self._played.values())

    def wins(self, duel: Duel) -> Estimate:
        if duel.first == duel.second:
            return Estimate(0.5)
        trials, wins, _ = self._played[duel]
        # One win and one loss are added so that a clean sweep of a few fights is not taken for certainty.
        eased = (wins + 1) / (trials + 2)
        return Estimate(wins / trials, sqrt(eased * (1 - eased) / trials))

    def rounds(self, duel: Duel) -> Estimate:
        trials, _, lengths = self._played[duel]
        slack = DOUBT * sqrt(trials) / 2
        low, median, high = (
            next(number for number, over in enumerate(accumulate(lengths)) if over >= min(level, trials))
            for level in (trials / 2 - slack, trials / 2, trials / 2 + slack)
        )
        return Estimate(median, (high - low) / (2 * DOUBT))

    def estimate(self, case: Case) -> Estimate:
        if isinstance(case, Wins):
            return max(map(self.wins, case.duels))
        return self.rounds(case.duel) if isinstance(case, Rounds) else case

    def deciding(self, case: Case) -> list[Duel]:
        """The duels that may yet give this case its figure."""
        if not isinstance(case, Wins):
            return [case.duel] if isinstance(case, Rounds) else []
        unequal = [duel for duel in case.duels if duel.first != duel.second]
        if not all(duel in self._played for duel in unequal):
            return unequal
        best = self.estimate(case)
        return [duel for duel in unequal if self.wins(duel).may_reach(best)]

    # Playing them

    def play(self, duels: Iterable[Duel], trials: int, progress: Progress) -> None:
        """Play so many more fights of each duel, all in one batch."""
        from scarbook.odds.engine.arena import Lineup

        seed, chosen = next(self._seeds), list(dict.fromkeys(duels))
        if not chosen:
            return
        lineups = [
            Lineup(
                [
                    *self._people(first.weapon, first.armor, "first"),
                    *self._people(second.weapon, second.armor, "second"),
                ],
                {"first": self._policies(first), "second": self._policies(second)},
            )
            for first, second in chosen
        ]
        tallies = self._arena.play(lineups, trials, seed, progress=progress, workers=self._workers)
        for duel, tally in zip(chosen, tallies, strict=True):
            before = self._played.get(duel, _Played())
            lengths = tuple(map(sum, zip_longest(before.lengths, tally.lengths.tolist(), fillvalue=0)))
            self._played[duel] = _Played(before.trials + trials, before.wins + float(tally.score()) * trials, lengths)

    def played(self, duel: Duel) -> int:
        return self._played.get(duel, _Played()).trials

    def _lined_up(self, weapon: str | Attack, armor: str, side: str) -> list[Character]:
        names = (f"{side} {number + 1}" for number in range(self._size))
        return [replace(self.person(weapon, armor), id=name, name=name, side=side) for name in names]

    def _policies(self, side: Side) -> Policies:
        return Policies(aim=ROLLED if side.aim == ROLLED else self.locations()[side.aim])
