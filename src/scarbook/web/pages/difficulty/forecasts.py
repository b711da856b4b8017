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
from scarbook.odds.preparing.meeting import arena_for
from scarbook.questions import Question, Sources
from scarbook.rulesets import Ruleset
from scarbook.web.server.jobs import Job, Workers

_KEPT = 12
_ABANDONED_SECONDS = 2
"""A page asks again every second for as long as it waits."""


class _Asked(NamedTuple):
    job: Job[Answer]
    state: State
    last_wanted: float


class Forecasts:
    """Each answer is kept with the state that it is about, so none is given for an older line-up."""

    def __init__(self, workers: Workers) -> None:
        self.workers, self._lock = workers, Lock()
        self._asked: dict[bytes, _Asked] = {}

    def job(self, question: Question, state: State) -> Job[Answer]:
        """The work on this question, which is started unless it has been already."""
        key = msgspec.json.encode((type(question).__name__, state.revision, question))
        with self._lock:
            asked = self._asked.pop(key, None)
            self._make_way(state)
            # A restored campaign can repeat a revision.
            if asked and asked.state == state:
                job = asked.job
            else:
                people = replace(state, rules=None, heard={})
                job = self.workers.start(_answer, question, _packed(state.rules), people, watched=True)
            self._asked[key] = _Asked(job, state, time.monotonic())
            return job

    def _make_way(self, state: State) -> None:
        """Work that is under way gets a moment to finish, since stopping it ends a warm process."""
        for key, (job, its_state, last_wanted) in list(self._asked.items()):
            abandoned = time.monotonic() - last_wanted > _ABANDONED_SECONDS
            superseded = its_state.revision != state.revision and not job.future.running()
            if len(self._asked) >= _KEPT or superseded or (abandoned and not job.finished()):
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
    state = replace(people, rules=_unpacked(rules))
    # Even an encounter with no foes yet loads the engine, which is then ready for the first.
    arena_for(state.rules)
    return question.ask(Sources.of(state), progress)
