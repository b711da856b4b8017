"""Each thing done in play, through Python and a cold command line, in a usual campaign and one ten times the size."""

import shlex
import shutil
import tempfile
from pathlib import Path

import scarbook as sb
from benchmarks.harness import Figure, duration, long_campaign, scarbook, seconds
from scarbook.campaign.views.sheets import overview

SIZES = ((2_000, 12), (20_000, 120))
"""Entries in the log, and characters in play."""

# What each needs first, what it is in Python, and what it is on the command line.
WOUND = sb.Hit("Archer", "slashing", "left leg", 10)
FEATURES = {
    "add six foes": ([], sb.Add(sb.Sheet("Wolf", 6, foe="wolf")), "add Wolf --count 6 --foe wolf"),
    "set a value": ([], sb.Edit("Archer", morale=1), "set Archer --morale 1"),
    "hit, with a rider": ([], sb.Hit("Knight", by="Wyvern", d12=12), "hit Knight --by Wyvern --d12 12"),
    "preview a hit": ([], lambda c: c.preview(sb.Hit("Knight", "sonic")), "hit Knight -t sonic --preview"),
    "end a round": ([WOUND], sb.EndRound(), "round"),
    "treat": ([WOUND], sb.Treat("Archer", everything=True), "treat Archer --all"),
    "pass six weeks": ([WOUND], sb.PassDays(42, first="treat"), "days 42 --treat"),
    "hand over armor": ([], sb.HandOver("Knight", "helm", "Archer"), "armor give Knight helm Archer"),
    "end an encounter": ([sb.StartEncounter()], sb.EndEncounter(), "encounter end"),
    "a Performance": (
        [sb.TakeInjury("Archer", "Rage Flash")],
        sb.Perform("Archer", need="3C"),
        "perform Archer --need 3C",
    ),
    "change a rule": ([], sb.SetRule("bands.light.vigor", 2), "rules set bands.light.vigor 2"),
    "undo": ([WOUND], lambda c: c.undo(), "undo"),
    "show everyone": ([], lambda c: overview(c.state()), "show"),
    "read the log": ([], lambda c: c.log(), "log"),
    "a history": ([WOUND], lambda c: sb.history(c, "Archer"), "history Archer"),
    "check the whole file": ([], lambda c: c.check(), "check"),
}


def timed(path, needs, action, command):
    """The time in Python and on the command line, each from the same starting point."""
    with sb.Campaign.open(path) as campaign:
        start = campaign.next_undo().id

        def prepare():
            while campaign.next_undo().id > start:
                campaign.undo()
            for need in needs:
                campaign.do(need)
            campaign.state()

        in_python = seconds(lambda: action(campaign) if callable(action) else campaign.do(action), 5, prepare)
        cold = seconds(lambda: scarbook("-c", path, *shlex.split(command)), 3, prepare)
        needs = []
        prepare()
    return in_python, cold


def measure():
    with tempfile.TemporaryDirectory() as folder:
        paths = [shutil.copy(long_campaign(*size), Path(folder, str(size[0]))) for size in SIZES]
        for name, feature in FEATURES.items():
            usual, large = (timed(path, *feature) for path in paths)
            ours, tenfold = (f"{duration(times[0])} in Python, {duration(times[1])} cold" for times in (usual, large))
            growth = max(big / small for small, big in zip(usual, large, strict=True))
            yield Figure(
                name, ours, f"at ten times the size {tenfold}: {growth:.1f}×", "about 10× at most", growth < 12
            )
