"""The Balance tab: the promises under the campaign's rules, beside the rules that a change started from or leads to.

Workers measure them while the page is already on show, and each ruleset is measured only once.
"""

from collections.abc import Mapping
from threading import Lock

import msgspec
from msgspec import Struct

from scarbook.campaign.views.upgrading import Upgrade
from scarbook.errors import ScarbookError
from scarbook.fields import in_words
from scarbook.odds import PROMISES, BalanceOdds, Finding, Progress, Promise, balance_odds
from scarbook.odds.questions.balance import figure_cell, verdict
from scarbook.rulesets import Ruleset, assemble
from scarbook.web.server.jobs import Job, Workers

TAB = "balance"
_SEED = 1
"""The same for every ruleset, so that the same rules always show the same figures."""
_KEPT = 12
OURS = "Your rules"


class Measured(Struct, frozen=True):
    """One ruleset's column. Until it has `odds` or a `problem`, `done` is how far the work has come."""

    title: str
    odds: BalanceOdds | None = None
    problem: str = ""
    done: float = 0.0

    @property
    def waiting(self) -> bool:
        return not self.odds and not self.problem


class Shown(Struct, frozen=True):
    """One promise under one ruleset, in words."""

    figure: str
    verdict: str
    detail: str
    broken: bool


class Scales:
    """Starts the measuring, and keeps the newest results."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self._lock = workers, Lock()
        self._jobs: dict[bytes, Job[BalanceOdds]] = {}

    def columns(self, rulesets: Mapping[str, Ruleset]) -> list[Measured]:
        keys = {title: msgspec.json.encode((rules.base, rules.house)) for title, rules in rulesets.items()}
        with self._lock:
            self._drop_all_but(set(keys.values()))
            return [self._column(title, keys[title], rules) for title, rules in rulesets.items()]

    def _drop_all_but(self, wanted: set[bytes]) -> None:
        """Work on rules that have changed again is stopped. Of other rules, only the newest results are kept."""
        for key, job in list(self._jobs.items()):
            succeeded = job.finished() and not job.future.exception()
            if key not in wanted and (not succeeded or len(self._jobs) > _KEPT):
                self._jobs.pop(key).cancel()

    def _column(self, title: str, key: bytes, rules: Ruleset) -> Measured:
        try:
            if key not in self._jobs:
                self._jobs[key] = self._workers.start(_measure, rules, watched=True)
            job = self._jobs[key]
            return Measured(title, job.future.result()) if job.finished() else Measured(title, done=job.done)
        except ScarbookError as error:
            return Measured(title, problem=error.worded(in_words))


def _measure(rules: Ruleset, progress: Progress) -> BalanceOdds:
    return balance_odds(rules, seed=_SEED, progress=progress)


def to_compare(rules: Ruleset, upgrade: Upgrade | None) -> dict[str, Ruleset]:
    found = {OURS: rules}
    if rules.house:
        found["Without your changes"] = assemble(rules.base, {})
    return found | ({"After the upgrade": upgrade.rules} if upgrade else {})


def rows(columns: list[Measured]) -> list[tuple[Promise, dict[str, Shown]]]:
    """Each promise under each ruleset that has been measured. Those that the group's rules break come first."""
    ready = {column.title: column.odds.promises for column in columns if column.odds}
    found = [
        (promise, {title: _shown(findings[at]) for title, findings in ready.items()})
        for at, promise in enumerate(PROMISES.values())
    ]
    return sorted(found, key=lambda row: not (OURS in row[1] and row[1][OURS].broken))


def _shown(finding: Finding) -> Shown:
    broken = finding.kept is False
    detail = f"Worst: {finding.worst}." if broken and len(finding.cases) > 1 else finding.obstacle
    return Shown(figure_cell(finding).text, verdict(finding), detail, broken)
