"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

EXAMPLES = Path(__file__).parent.parent / "examples"


@dataclass(frozen=True)
class Figure:
    """One row of the report. `met` is `None` where there is no goal."""

    work: str
    ours: str
    against: str = ""
    goal: str = ""
    met: bool | None = None


def seconds(work, repeat=5, before=None):
    """The median time of `work()`. `before()` runs ahead of each repeat, off the clock."""
    times = []
    for _ in range(repeat):
        if before:
            before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def duration(time_taken):
    if time_taken >= 1:
        return f"{time_taken:.2f} s"
    return f"{time_taken * 1000:.{0 if time_taken >= 0.1 else 1 if time_taken >= 0.001 else 3}f} ms"


def python(*arguments):
    """Run a new Python process as a user would, with its bytecode cached."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, env=environment, text=True).stdout


def scarbook(*arguments):
    return python("-m", "scarbook", *arguments)
