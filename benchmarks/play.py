"""Blows through the Python API against the d20 library, and the start-up cost of the command line."""

import shutil
import tempfile
from pathlib import Path
from random import Random
from statistics import median

import d20

from benchmarks.harness import FORMAT_1, Figure, duration, long_campaign, python, scarbook, seconds
from scarbook import Blow, Sheet, TableDice, default_rules, house_rules, make_character, strike, suffer

BLOWS = 20_000
PARTS = ["face", "head", "neck", "torso", "back", "groin", "arm", "hand", "leg", "foot"]
ARMOR = {"head": ("helm", 6), "foot": ("boots", 2)} | dict.fromkeys(PARTS[3:7], ("hauberk", 5))
BANDS = [("absorbed", 0, 0)] + [("light", 1, 0)] * 3 + [("minor", 2, 0)] * 3 + [("serious", 3, 1)] * 3
BANDS += [("critical", 4, 2)] * 2 + [("catastrophic", 6, 3)]


def with_d20(working):
    """A reckless sword blow on the guard, as a user of d20 would script it: format 1, with no location effects."""
    lines = []
    for _ in range(BLOWS):
        where = d20.roll("1d10")
        part, rolls = PARTS[where.total - 1], [where]
        if where.total > 6:
            rolls.append(d20.roll("1d2"))
        piece, protection = ARMOR.get(part, (None, 0))
        rolls.append(d20.roll(f"1d12 - {protection}" if piece else "1d12"))
        band, vigor, morale = BANDS[max(0, rolls[-1].total)]
        bleeding = vigor > 2
        if band == "minor":
            rolls.append(d20.roll("1d6"))
            bleeding = rolls[-1].total >= 5
        lines = [str(roll) for roll in rolls] if working else []
        lines.append((part, band, 12 - vigor, 6 - morale, bleeding))
    return lines


def with_scarbook(rules, blow, armor):
    random = Random(1)
    target = make_character(rules, Sheet("Target", armor=armor)).fighter
    for _ in range(BLOWS):
        outcome = strike(rules, target, blow, TableDice(random))
        suffer(rules, target, outcome)
    return [step.text for step in outcome.steps]


def in_turn(*works, repeat):
    """Each work's median time, taken in turn so that a busy moment falls on all of them alike."""
    return [median(times) for times in zip(*([seconds(work, 1) for work in works] for _ in range(repeat)), strict=True)]


def peak_megabytes(*arguments):
    script = (
        "import resource, subprocess, sys; subprocess.run([sys.executable, '-m', 'scarbook', *sys.argv[1:]],"
        " capture_output=True, check=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(python("-c", script, *arguments)) / 1024


def measure():
    guard = house_rules(FORMAT_1), Blow("slashing"), ("helm", "hauberk", "boots")
    ours, theirs, bare = in_turn(
        lambda: with_scarbook(*guard), lambda: with_d20(True), lambda: with_d20(False), repeat=5
    )
    for rival, name in ((theirs, "printing its rolls"), (bare, "with no working")):
        against = f"d20 {name}, {BLOWS / rival:,.0f} a second: {rival / ours:.1f}×"
        goal = ("2×", rival / ours >= 2) if rival is theirs else ("", None)
        yield Figure("a sword blow, applied, with its working", f"{BLOWS / ours:,.0f} a second", against, *goal)
    armor = "full plate", "full mail", "robe"
    layered = seconds(lambda: with_scarbook(default_rules(), Blow("lightning", modifier=3), armor), 3)
    yield Figure("lightning on ten pieces in three layers", f"{BLOWS / layered:,.0f} a second")

    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short"), Path(folder, "long")
        shutil.copy(long_campaign(0), short)
        shutil.copy(long_campaign(100_000), long)
        hit = ("hit", "Knight", "--type", "slashing")
        scarbook("-c", short, *hit)
        floor, cold, aged = in_turn(
            lambda: python("-c", "import typer, rich.console, pydantic"),
            lambda: scarbook("-c", short, *hit),
            lambda: scarbook("-c", long, *hit),
            repeat=21,
        )
        against = f"importing typer, rich and pydantic, {duration(floor)}: {cold / floor:.2f}× that"
        yield Figure("a cold `scarbook hit`", duration(cold), against, "at most 2×", cold <= 2 * floor)
        yield Figure(
            "the same with 100,000 entries", duration(aged), f"{aged / cold - 1:+.0%}", "within 20%", aged <= 1.2 * cold
        )
        memory = peak_megabytes("-c", long, *hit)
        yield Figure("its peak memory", f"{memory:.0f} MB", "", "under 100 MB", memory < 100)
