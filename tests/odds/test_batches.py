"""Batches give the same results however they are shared out, and leave nothing running."""

import multiprocessing
import os
import sys
import threading
import time
from unittest.mock import Mock

import pytest

from scarbook.odds import Cancelled, TooLarge
from scarbook.odds.engine import batches
from scarbook.odds.progress import unwatched

forking = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
WAYS = [pytest.param(True, marks=forking, id="processes"), pytest.param(False, id="threads")]


def draw(random, check_in):
    return random.random(), (os.getpid(), threading.get_ident())


def run(workers, count=5):
    numbers, places = zip(*batches.run([draw] * count, 7, unwatched, workers), strict=True)
    return numbers, len(set(places))


@pytest.mark.parametrize("fork", WAYS)
def test_helpers_give_what_one_worker_does(monkeypatch, fork):
    monkeypatch.setattr(batches, "_can_fork", lambda: fork)
    numbers, places = run(1)
    assert (len(set(numbers)), places) == (5, 1)
    assert run(2) == (numbers, 2)
    assert run(4, count=1) == (numbers[:1], 1)


@pytest.mark.parametrize("fork", WAYS)
def test_with_no_threads_or_processes_the_caller_does_it_all(monkeypatch, fork):
    monkeypatch.setattr(batches, "_can_fork", lambda: fork)
    monkeypatch.setattr(threading.Thread, "start", Mock(side_effect=RuntimeError("can't start new thread")))
    monkeypatch.setattr(os, "fork", Mock(side_effect=OSError("no processes")), raising=False)
    assert run(3) == run(1)


def test_it_does_not_fork_beside_a_thread_or_in_a_daemon(monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert not batches._can_fork()
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    assert batches._can_fork() == (sys.platform == "linux")
    monkeypatch.setattr(multiprocessing, "current_process", lambda: Mock(daemon=True))
    assert not batches._can_fork()


@pytest.mark.parametrize("fork", WAYS)
def test_stopping_stops_the_helpers(monkeypatch, fork):
    def endless(random, check_in):
        while True:
            check_in()
            time.sleep(0.001)

    monkeypatch.setattr(batches, "_can_fork", lambda: fork)
    before = threading.active_count(), len(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        list(batches.run([draw, endless], 1, Mock(side_effect=Cancelled("Enough.")), 2))
    assert (threading.active_count(), len(multiprocessing.active_children())) == before


@forking
def test_a_helper_that_dies_is_reported(monkeypatch):
    monkeypatch.setattr(batches, "_can_fork", lambda: True)
    with pytest.raises(TooLarge, match="stopped before its end"):
        list(batches.run([draw, lambda *_: os._exit(1)], 1, unwatched, 2))
