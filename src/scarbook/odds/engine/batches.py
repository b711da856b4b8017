"""Running batches of trials on every core. Each has its own stream of the seed, so it does not matter where it runs."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import pairwise
from math import ceil
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import numpy as np

from scarbook.odds.progress import Cancelled, CheckIn, Progress, TooLarge

Counts = TypeVar("Counts")
Batch = Callable[[np.random.Generator, CheckIn], Counts]
"""Plays some trials. It calls its last argument often, so that it can be stopped."""
_Share = Callable[[CheckIn], Iterator[Any]]
"""Plays one worker's batches, in order."""
_Next = Callable[[], Any]
"""Waits for a worker's next batch."""
_LOOK_SECONDS = 0.05


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parts(trials: int, most: int) -> list[range]:
    """The trials in runs of much the same length, none longer than `most`.

    >>> parts(10, 4)
    [range(0, 3), range(3, 6), range(6, 10)]
    """
    count = ceil(trials / most)
    return [range(trials * one // count, trials * other // count) for one, other in pairwise(range(count + 1))]


def stream(seed: int, number: int) -> np.random.Generator:
    # glibc returns each freed array to the system, which is slow, until it has once seen a large block freed.
    # Making and dropping one here has it keep the memory for the next array.
    np.empty(16_000_000, np.uint8)
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(number,))))


def run(batches: Sequence[Batch[Counts]], seed: int, progress: Progress, workers: int | None) -> Iterator[Counts]:
    """What each batch returns, in order. The caller is one of the workers, so a single batch starts no other."""
    workers = max(1, min(workers or cores(), len(batches)))
    done = 0

    def share(first: int, check_in: CheckIn) -> Iterator[Counts]:
        return (batches[number](stream(seed, number), check_in) for number in range(first, len(batches), workers))

    def check_in() -> None:
        progress(done / len(batches))

    with ExitStack() as helpers:
        start = _in_a_process if _can_fork() else _in_a_thread
        sources: list[_Next] = [share(first, check_in).__next__ for first in range(workers)]
        for first in range(1, workers):
            # Where no helper can be started, as in a browser, the caller does that share too.
            with suppress(OSError, RuntimeError):
                sources[first] = start(partial(share, first), check_in, helpers)
        for number in range(len(batches)):
            yield sources[number % workers]()
            done += 1


def _can_fork() -> bool:
    """Threads spend much of their time waiting for each other, and a new interpreter takes long to start.

    A fork has neither fault, but is safe only on Linux, and only while no other thread could be holding a lock.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    started_by = sys.modules.get("multiprocessing")
    return not (started_by and started_by.current_process().daemon)


def _in_a_process(share: _Share, check_in: CheckIn, helpers: ExitStack) -> _Next:
    import multiprocessing

    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    helpers.enter_context(ours)

    def work() -> None:
        # With no reader left but the caller, the next send fails once the caller is gone.
        ours.close()
        with suppress(KeyboardInterrupt, BrokenPipeError):
            for counts in share(lambda: None):
                theirs.send(counts)

    process = context.Process(target=work, daemon=True)
    with theirs:
        process.start()
    helpers.callback(process.join)
    helpers.callback(process.kill)

    def wait() -> Any:
        while not ours.poll(_LOOK_SECONDS):
            check_in()
        try:
            return ours.recv()
        except EOFError:
            raise TooLarge("The work stopped before its end: this computer may have run out of memory.") from None

    return wait


def _in_a_thread(share: _Share, check_in: CheckIn, helpers: ExitStack) -> _Next:
    finished: SimpleQueue[Any] = SimpleQueue()
    stop = threading.Event()

    def unless_stopped() -> None:
        if stop.is_set():
            raise Cancelled("The simulation was stopped.")

    def work() -> None:
        try:
            for counts in share(unless_stopped):
                finished.put(counts)
        except Exception as error:
            finished.put(error)

    thread = threading.Thread(target=work)
    thread.start()
    helpers.callback(thread.join)
    helpers.callback(stop.set)

    def wait() -> Any:
        while True:
            with suppress(Empty):
                counts = finished.get(timeout=_LOOK_SECONDS)
                break
            check_in()
        if isinstance(counts, Exception):
            raise counts
        return counts

    return wait
