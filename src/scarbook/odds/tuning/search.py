"""The search: try everything nearest first where that can be afforded, and otherwise follow a model."""

from collections.abc import Callable, Sequence
from math import inf

from scarbook.errors import BadInput
from scarbook.odds.progress import Progress, unwatched
from scarbook.odds.report.intervals import check_count, chosen_seed
from scarbook.odds.tuning.answer import Outcome, Tuning
from scarbook.odds.tuning.conflicts import Conflict, nearest_miss, smallest_conflict
from scarbook.odds.tuning.goals import Target
from scarbook.odds.tuning.influence import influences
from scarbook.odds.tuning.measuring import Measurements, Verdict
from scarbook.odds.tuning.numbers import Movable, Variant, Variants, nested
from scarbook.odds.tuning.walking import Walk, walk
from scarbook.rulesets import Ruleset, with_changes

MAX_GOALS = 60
MAX_TRIES = 100_000
EXACT_TRIES = 5000
SIMULATED_TRIES = 500
SLOW_TRIES = 44
_SLOW_TRIES_TO_SEARCH = 24
"""The fewest that are left, once each number has been tried at both ends."""
_KEPT_TO_CONFIRM = 3
_MOST_MODELED = 200
"""Fitting the model takes time with the cube of this."""
_EXACT_GUESSES = 16
"""An exact figure is cheaper than a fit, so several guesses are tried from each."""
_PATIENCE = 12
"""Fits in a row that may fail to better an answer."""


def tune(
    rules: Ruleset,
    numbers: Sequence[Movable],
    targets: Sequence[Target],
    *,
    tries: int | None = None,
    seed: int | None = None,
    name_rule: Callable[[str], str] = str,
    progress: Progress = unwatched,
) -> Tuning:
    """The fewest steps in all from `rules` that meet every target, as far as so many `tries` can find."""
    if not 1 <= len(targets) <= MAX_GOALS:
        raise BadInput(f"There must be from 1 to {MAX_GOALS} goals, not {len(targets)}.")
    if tries is not None:
        check_count("tries", tries, MAX_TRIES)
    variants = Variants(numbers)
    known = Measurements(rules, variants, targets, chosen_seed(seed), progress)
    for target in targets:
        reading = known.reading(variants.start, target)
        if reading.value is None and target.word is None:
            raise BadInput(f"“{target.name}” cannot be measured under the rules in force. {reading.text}")
    search = _Search(known, tries)
    matters = influences(known)
    best = search.run()
    changes = variants.changes(best)
    outcomes = tuple(
        Outcome(target, known.reading(variants.start, target), known.reading(best, target), matters[target])
        for target in targets
    )
    met = all(outcome.met for outcome in outcomes)
    return Tuning(
        rules=with_changes(rules, nested(changes)),
        numbers=variants.numbers,
        values=best,
        outcomes=outcomes,
        proved=met and ((search.walked.finished and search.walked.exact) or not changes),
        tried_all=search.walked.finished,
        conflict=None if met else search.conflict,
        measured=len(known.measured),
        invalid=known.invalid,
        seed=known.seed,
        fresh_seed=known.fresh_seeds.get(best),
        unconfirmed=sum(variant != best or not met for variant in known.fresh_seeds),
        stated=tuple(path for path in map(".".join, changes) if rules.origin(path) != "house"),
        names={number.path: name_rule(number.path) for number in numbers},
    )


class _Search:
    """After `run`, `walked` says how far the variants nearer than its answer were tried."""

    def __init__(self, known: Measurements, tries: int | None) -> None:
        self._known, self._targets = known, known.targets
        self._simulated = any(map(known.is_simulated, known.targets))
        usual = SIMULATED_TRIES if self._simulated else EXACT_TRIES
        if any(target.slow for target in known.targets):
            usual = max(SLOW_TRIES, 2 * len(known.variants.numbers) + _SLOW_TRIES_TO_SEARCH)
        self._tries = tries or usual
        self._meeting: list[Variant] = []
        self.walked = Walk(None, False, False, [])
        self.conflict: Conflict | None = None
        known.expected_tries = min(self._tries, known.variants.count(range(len(known.variants.numbers))) + 1)

    def run(self) -> Variant:
        """The smallest change that meets every target, or else the nearest miss."""
        while (found := self._smallest()) is not None:
            if self._known.confirm(found):
                return found
        self.conflict = self.conflict or smallest_conflict(self._known, self._tries)
        nearest = nearest_miss(self._known, [*self._known.measured, *self.walked.passed])
        self._known.settle(nearest, self._targets)
        if self._known.seems_to_meet(nearest, self._targets):
            # The walk did not find it, so the walk says nothing of whether it is the smallest.
            self.walked = Walk(None, False, False, [])
            self._known.confirm(nearest)
        return nearest

    def _smallest(self) -> Variant | None:
        known = self._known
        self._try(known.variants.start)
        # A simulated variant can take two tries.
        to_try_all = known.variants.count(known.that_count(self._targets)) * (2 if self._simulated else 1)
        if to_try_all > self._tries and self._steps_to_beat():
            self._follow_the_model()
            if self._best() is None and not self._simulated:
                self.conflict = smallest_conflict(known, self._tries)
        if self.conflict:
            return None
        self.walked = walk(known, self._targets, self._tries, self._steps_to_beat())
        return self._best() if self.walked.found is None else self.walked.found

    def _best(self) -> Variant | None:
        standing = (one for one in self._meeting if self._known.seems_to_meet(one, self._targets))
        return min(standing, key=self._known.variants.steps, default=None)

    def _steps_to_beat(self) -> float:
        best = self._best()
        return inf if best is None else self._known.variants.steps(best)

    def _try(self, variant: Variant) -> bool:
        """Measure every target, since the model learns from them all."""
        if not self._known.is_valid(variant):
            return False
        for target in self._targets:
            self._known.reading(variant, target)
        if met := self._known.judge(variant, self._targets) is Verdict.MET:
            self._meeting.append(variant)
        return met

    def _follow_the_model(self) -> None:
        from scarbook.odds.tuning.model import Model

        known = self._known
        # Exact goals keep most of their tries for the proof, and simulated ones enough to confirm the answer.
        most = self._tries - _KEPT_TO_CONFIRM if self._simulated else self._tries // 2
        tried: dict[Variant, None] = dict.fromkeys([known.variants.start])
        idle = 0
        while known.tries < most and len(tried) < _MOST_MODELED and idle < _PATIENCE:
            whole = [one for one in known.measured if all(known.known(one, target) for target in self._targets)]
            model = Model(known, whole[:_MOST_MODELED])
            guesses = model.promising(1 if self._simulated else _EXACT_GUESSES, tried, self._steps_to_beat())
            if not guesses:
                break
            tried |= dict.fromkeys(guesses)
            bettered = [guess for guess in guesses if self._try(guess)]
            idle = 0 if bettered or self._best() is None else idle + 1
        self._step_back()

    def _step_back(self) -> None:
        """Take back any one step of the best answer that it can do without."""
        while (best := self._best()) is not None:
            nearer = self._known.variants.one_step_back(best)
            if not any(self._known.tries < self._tries and self._try(variant) for variant in nearer):
                return
