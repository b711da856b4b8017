"""Answers about the campaign as it stands, worked out by a worker that keeps its tables from one to the next."""

import pickle
import time
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.odds import Answer, Progress
from scarbook.questions import Question, Sources
from scarbook.rulesets import Ruleset
from scarbook.web.server.jobs import Job, Workers

_KEPT = 12
_WORTH_STOPPING_SECONDS = 3
"""Stopping work ends its process, and a new one takes longer to start than most questions take to finish."""


class _Asked(NamedTuple):
    job: Job[Answer]
    kind: type[Question]
    state: State
    when: float


class Forecasts:
    """Each answer is kept with the state that it is about, so none is given for an older line-up."""

    def __init__(self, workers: Workers) -> None:
        self.workers, self._lock = workers, Lock()
        self._asked: dict[bytes, _Asked] = {}

    def job(self, question: Question, state: State) -> Job[Answer]:
        """The work on this question, which is started unless it has been already."""
        key = msgspec.json.encode((type(question).__name__, state.revision, question))
        with self._lock:
            # A restored campaign can repeat a revision.
            if key not in self._asked or self._asked[key].state != state:
                self._make_way(type(question))
                people = replace(state, rules=None, heard={})
                job = self.workers.start(_answer, question, _packed(state.rules), people, watched=True)
                self._asked[key] = _Asked(job, type(question), state, time.monotonic())
            return self._asked[key].job

    def _make_way(self, kind: type[Question]) -> None:
        """A newer question of a kind takes the place of any that is still waiting, or has long been running."""
        for key, (job, its_kind, _, when) in list(self._asked.items()):
            unfinished = its_kind is kind and not job.finished()
            superseded = unfinished and (not job.future.running() or time.monotonic() - when > _WORTH_STOPPING_SECONDS)
            if superseded or len(self._asked) >= _KEPT:
                job.cancel()
                job.future.cancel()
                del self._asked[key]


@lru_cache(maxsize=1)
def _packed(rules: Ruleset) -> bytes:
    return pickle.dumps(rules)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Ruleset:
    """The very same `Ruleset` as last time, which is what the worker's tables are kept under."""
    rules: Ruleset = pickle.loads(packed)
    return rules


def _answer(question: Question, rules: bytes, people: State, progress: Progress) -> Answer:
    return question.ask(Sources.of(replace(people, rules=_unpacked(rules))), progress)
