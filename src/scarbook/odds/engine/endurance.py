"""One target under one blow a round: choosing between the exact chain and a simulation for each finding."""

from contextlib import suppress
from functools import partial

import numpy as np

from scarbook.heroes_bane import Blow, Fighter
from scarbook.heroes_bane.counters import MORALE, VIGOR
from scarbook.odds.engine import batches, exact
from scarbook.odds.engine.outcomes import Outcomes
from scarbook.odds.engine.sampler import Sampler, count_destroyed, count_fallen
from scarbook.odds.engine.tables import Model, Pairing, draining
from scarbook.odds.progress import CheckIn, Progress, TooLarge

_POOLS = {"down": (VIGOR,), "out": (VIGOR, MORALE), "destroyed": ()}
_BATCH = 1 << 17
_SIDE_STEPS = 500_000
"""A lesser finding is not worth more exact work than this."""


class Endurance:
    """`until` is `down` or `out`, and each finding is a chance for every round."""

    def __init__(
        self, outcomes: Outcomes, fighter: Fighter, blow: Blow, rounds: int, seed: int, workers: int | None = None
    ) -> None:
        self._outcomes, self._fighter, self._blow = outcomes, fighter, blow
        self._rounds, self._workers = rounds, workers
        self.seed = seed
        self._models: dict[str, Model] = {}

    def _model(self, until: str) -> Model:
        if until not in self._models:
            pools, pairings = _POOLS[until], [Pairing(0, tuple(self._outcomes.spots(self._fighter, self._blow)))]
            followed = draining(self._outcomes.rules, pools)
            self._models[until] = Model(self._outcomes, [self._fighter], pairings, pools, followed)
        return self._models[until]

    def exact(self, until: str, progress: Progress, most_steps: int = exact.MAX_STEPS) -> list[float]:
        return exact.fallen_by_round(self._model(until), self._rounds, progress, most_steps)

    def simulated(self, until: str, trials: int, progress: Progress) -> list[float]:
        batch = partial(count_fallen, Sampler(self._model(until)), self._rounds)
        fallen: list[float] = (batches.run(batch, trials, _BATCH, self.seed, progress, self._workers) / trials).tolist()
        return fallen

    def out_by_round(self, trials: int, progress: Progress, *, exact: bool) -> tuple[list[float], bool]:
        """The chance of being down or broken, and whether it is exact."""
        with suppress(TooLarge):
            if exact:
                return self.exact("out", progress, _SIDE_STEPS), True
        return self.simulated("out", trials, progress), False

    def destroyed_by_round(self, horizon: int, trials: int, check_in: CheckIn) -> tuple[dict[int, list[float]], bool]:
        """The chance that each breakable piece is gone, by its place, and whether those are exact."""
        model = self._model("destroyed")
        with suppress(TooLarge):
            return exact.destroyed_by_round(model, self._rounds, horizon, _SIDE_STEPS, check_in), True
        sampler = Sampler(model)
        counts = count_destroyed(sampler, self._rounds, horizon, trials, np.random.default_rng(self.seed), check_in)
        return dict(zip(sampler.armor.flags, (counts.T / trials).tolist(), strict=True)), False
