"""Running trials in batches on every core. Each batch has its own stream of the seed, and results are counts,
so the sum is the same however the batches are shared out."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from math import ceil

import numpy as np

from scarbook.odds.engine.condition_states import Ints
from scarbook.odds.progress import Cancelled, CheckIn, Progress

Batch = Callable[[int, np.random.Generator, CheckIn], Ints]
"""Plays so many trials and returns counts. It calls its last argument often, so that it can be stopped."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(batch: Batch, trials: int, size: int, seed: int, progress: Progress, workers: int | None = None) -> Ints:
    """The sum of the counts of `trials` trials, at most `size` at a time."""
    batches = ceil(trials / size)
    waiting = iter(range(batches))
    lock, stop = threading.Lock(), threading.Event()
    done = 0

    def check_in() -> None:
        if stop.is_set():
            raise Cancelled("The simulation was stopped.")

    def work() -> Ints | int:
        nonlocal done
        counts: Ints | int = 0
        while True:
            with lock:
                number = next(waiting, None)
            if number is None:
                return counts
            random = np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(number,))))
            # These sizes differ by one at most, and add up to `trials`.
            counts = counts + batch((trials + number) // batches, random, check_in)
            with lock:
                done += 1

    # glibc returns each freed array to the system, which is slow, until it has once seen a large block freed.
    # Making and dropping one here has it keep the memory for the next array.
    np.empty(16_000_000, np.uint8)
    workers = min(workers or cores(), batches)
    with ThreadPoolExecutor(workers) as pool:
        try:
            running = [pool.submit(work) for _ in range(workers)]
            while True:
                finished, pending = wait(running, 0.05, FIRST_EXCEPTION)
                counts = sum(future.result() for future in finished)
                if not pending:
                    return np.asarray(counts)
                progress(done / batches)
        finally:
            stop.set()
