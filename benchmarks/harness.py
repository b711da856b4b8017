"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

from scarbook import Add, Campaign, EndRound, Heal, Hit, PassDays, Sheet
from scarbook.formats.rosters import read_roster

EXAMPLES = Path(__file__).parent.parent / "examples"
# A backup of one scratch campaign would run alongside the timing of the next.
os.environ.setdefault("SCARBOOK_BACKUPS", "off")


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
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment, text=True).stdout


def scarbook(*arguments):
    return python("-m", "scarbook", *arguments)


@cache
def _scratch():
    return tempfile.TemporaryDirectory()


@cache
def long_campaign(entries, combatants=11):
    """The path of a campaign that was really played for this many entries. Copy it before changing it."""
    path = Path(_scratch().name, f"{entries}-{combatants}.scarbook")
    with Campaign.create(path, seed=1) as campaign, campaign.store.writing(large=True):
        campaign.do(Add(read_roster(EXAMPLES / "ambush.toml")))
        if combatants > 11:
            campaign.do(Add(Sheet("Guard", combatants - 11, foe="guard")))
        state = campaign.state()
        names, types = [one.name for one in state.characters.values()], list(state.rules.types)[:-1]
        for turn in range(entries):
            name = names[turn % len(names)]
            if turn % 50 == 49:
                action = PassDays(14, first="treat")
            elif turn % 10 == 9:
                action = EndRound()
            elif len(campaign.character(name).fighter.wounds) > 5:
                action = Heal(name, everything=True)
            else:
                action = Hit(name, types[turn % 7 + turn % 5], modifier=-3 if turn < entries - 200 else 0)
            campaign.do(action)
    return path
