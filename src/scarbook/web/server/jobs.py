"""Heavy work, done in other processes so that the table stays quick and small."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from scarbook.errors import ScarbookError
from scarbook.odds.progress import Cancelled, TooLarge

T = TypeVar("T")

MAX_JOBS = 8
"""Running and waiting together."""
MAX_SECONDS = 600
_RETIRE_SECONDS = 2
"""Work that took longer may have left its process large, so that process is not kept for the next."""
_LOOK_SECONDS = 0.05


class Busy(ScarbookError):
    """Too much work is waiting already."""


class Job(Generic[T]):
    """`done` is the share of the work that is done."""

    future: Future[T]

    def __init__(self) -> None:
        self.done = 0.0
        self.cancelled = False

    def finished(self, within: float = 0) -> bool:
        return bool(wait([self.future], within).done)

    def cancel(self) -> None:
        self.cancelled = True


class Workers:
    """Runs `at_once` jobs at a time. A process starts when it is first needed, and never outlives the server."""

    def __init__(self, at_once: int, retire_seconds: float = _RETIRE_SECONDS) -> None:
        self._retire_seconds = retire_seconds
        self._threads = ThreadPoolExecutor(at_once)
        self._lock = threading.Lock()
        self._jobs: list[Job[Any]] = []
        self._idle: list[_Worker] = []
        self._closed = False

    def start(self, work: Callable[..., T], *arguments: object, watched: bool = False) -> Job[T]:
        """Queue `work(*arguments)`, all of which is pickled. If `watched`, a `Progress` is its last argument."""
        job: Job[T] = Job()
        with self._lock:
            self._jobs = [one for one in self._jobs if not one.future.done()]
            if self._closed:
                raise Busy("The table is stopping.")
            if len(self._jobs) >= MAX_JOBS:
                raise Busy(f"{MAX_JOBS} jobs are waiting already: let one finish, or stop one.")
            job.future = self._threads.submit(self._see_through, job, (work, arguments, watched))
            self._jobs.append(job)
        return job

    def run(self, work: Callable[..., T], *arguments: object) -> T:
        """What `work(*arguments)` returns or raises."""
        return self.start(work, *arguments).future.result()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for job in self._jobs:
                job.cancel()
        self._threads.shutdown()
        while self._idle:
            self._idle.pop().stop()

    def _see_through(self, job: Job[Any], order: object) -> Any:
        began = time.monotonic()
        _check(job, began)
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        if worker is None or not worker.process.is_alive():
            worker = _Worker()
        try:
            kind, value = worker.ask(job, order, began)
        except BaseException:
            worker.stop()
            raise
        if time.monotonic() - began > self._retire_seconds:
            worker.stop()
        else:
            self._idle.append(worker)
        if kind == "error":
            raise value
        return value


def _check(job: Job[Any], began: float) -> None:
    if job.cancelled:
        raise Cancelled("It was stopped.")
    if time.monotonic() - began > MAX_SECONDS:
        raise TooLarge(f"This was stopped at the table's limit of {MAX_SECONDS // 60} minutes: use the command line.")


class _Worker:
    def __init__(self) -> None:
        # A fork would copy the server's threads' locks and its open database.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=[theirs], daemon=True)
        self.process.start()
        theirs.close()

    def ask(self, job: Job[Any], order: object, began: float) -> tuple[str, Any]:
        try:
            self._pipe.send(order)
            while True:
                _check(job, began)
                if self._pipe.poll(_LOOK_SECONDS):
                    kind, value = self._pipe.recv()
                    if kind != "progress":
                        return kind, value
                    job.done = max(job.done, value)
        except (EOFError, OSError):
            raise TooLarge("The work stopped before its end: this computer may have run out of memory.") from None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches every process of the terminal, and it is the server's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        # A simulation takes every core, and the table must still come first.
        os.nice(5)
    threading.Thread(target=_end_with_server, daemon=True).start()
    told = 0.0

    def progress(done: float) -> None:
        nonlocal told
        if time.monotonic() - told > _LOOK_SECONDS:
            told = time.monotonic()
            pipe.send(("progress", done))

    while True:
        try:
            work, arguments, watched = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(("result", work(*arguments, *[progress] * watched)))
        except Exception as error:
            # A traceback does not survive pickling, and that of a bug is wanted in the server's log.
            error.add_note(traceback.format_exc())
            pipe.send(("error", error))


def _end_with_server() -> None:
    """Even a server that is killed outright leaves nothing running."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
