"""The odds beside their rivals, and every question through Python and the command line.

Each timing starts from a new ruleset, so every table is built on the clock. Imports are off it.
The rivals that are written by hand have format 1's numbers, so beside them Scarbook plays by those too.
icepool gets up to ten seconds on the champion: set SCARBOOK_CUT_OFF to other seconds, or to 0 to skip that.
"""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy.fft  # noqa: F401
from msgspec.structs import replace

from benchmarks.harness import EXAMPLES, FORMAT_1, Figure, duration, seconds
from benchmarks.harness import scarbook as command
from benchmarks.rivals import dict_chain, numpy_knight, scalar_fight, with_icepool
from scarbook import Blow, Hero, Rider, odds
from scarbook.characters import muster
from scarbook.dice import enumerator
from scarbook.formats.rosters import read_roster
from scarbook.odds.engine.batches import cores
from scarbook.rhuna import Need, bag_of
from scarbook.rulesets import as_data, assemble, default_rules, house_rules, shipped

ROUNDS = 20
SMALL_BAG = "3x1C, 2C, 3x1I, 2I", 3, Need(3)
LARGE_BAG = "15x1C, 8x2C, 3x3C, 15x1I, 8x2I, 3x3I, 4x1C1I, 3xblank", 12, Need(8, 6, 18)


def cold(work, repeat=9, house=None):
    """The time of `work(rules)`, with rules that no cache has seen, and its last result."""
    held = {}

    def forget():
        # As a campaign of format 1 has them: as its defaults, with no house changes for the answer to list.
        held["rules"] = assemble(as_data(house_rules(house)) if house else shipped(), {})
        enumerator._grouped.cache_clear()

    return seconds(lambda: held.update(result=work(held["rules"])), repeat, forget), held["result"]


def timed(work, repeat=3):
    held = []
    return seconds(lambda: held.append(work()), repeat), held[-1]


def against(work, ours, rival, theirs, goal=None):
    verdict = f"{rival}: {duration(theirs)}, {theirs / ours:,.1f}×"
    return Figure(work, duration(ours), verdict, f"{goal}×" if goal else "", theirs / ours >= goal if goal else None)


def agree(ours, theirs, within):
    if max(abs(one - other) for one, other in zip(ours, theirs, strict=True)) > within:
        raise AssertionError(f"The rivals disagree: {ours} against {theirs}")


def endure(name, rounds=ROUNDS, **options):
    scenario = odds.read_scenario(EXAMPLES / f"{name}.toml")
    return lambda rules: odds.endure_odds(rules, *scenario.made(rules), rounds, seed=1, **options)


def peak_megabytes(work):
    tracemalloc.start()
    work(default_rules())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def exact_endure():
    """The rivals give only the chance of being down, so the goals are set on that. The whole answer follows."""
    for name, goal in (("guard", 2), ("knight", 50)):
        ours, answer = cold(endure(name, details=False), 21, FORMAT_1)
        rivals = (
            ("icepool", partial(with_icepool.endure, remember=False), goal),
            ("icepool, every state's die cached", with_icepool.endure, goal),
            ("dict of floats, every state's steps cached", dict_chain.endure, 5 if name == "knight" else None),
        )
        for rival, work, wanted in rivals:
            theirs, curve = timed(partial(work, name, ROUNDS))
            agree(answer.down_by_round, curve, 1e-12)
            yield against(f"`endure` {name}, 20 rounds", ours, rival, theirs, wanted)
        yield Figure(f"`endure` {name}, with Morale and armor life", duration(cold(endure(name), house=FORMAT_1)[0]))


def champion():
    ours, answer = cold(endure("champion"), house=FORMAT_1)
    work, peak = "`endure` champion, 20 rounds, with Morale and armor life", peak_megabytes(endure("champion"))
    yield Figure(f"{work}: memory", f"{peak:.0f} MB, {answer.method}", "", "1 GB", peak < 1000 and not answer.trials)
    cut_off = float(os.environ.get("SCARBOOK_CUT_OFF", 10))
    if not cut_off:
        yield Figure(work, duration(ours), "icepool: skipped")
        return
    script = (
        "import time; from benchmarks.rivals.with_icepool import endure; start = time.perf_counter();"
        f"print(*endure('champion', {ROUNDS}), time.perf_counter() - start)"
    )
    try:
        run = subprocess.run(
            [sys.executable, "-c", script], cwd=EXAMPLES.parent, capture_output=True, check=True, timeout=cut_off
        )
    except subprocess.TimeoutExpired:
        verdict = f"icepool: cut off at {cut_off:.0f} s, over {cut_off / ours:,.0f}×"
        yield Figure(work, duration(ours), verdict, "100×", cut_off / ours >= 100)
    else:
        *curve, theirs = map(float, run.stdout.split())
        agree(answer.down_by_round, curve, 1e-12)
        yield against(work, ours, "icepool, every state's die cached", theirs, 100)


def champion_against_every_type():
    fighter = odds.read_scenario(EXAMPLES / "champion.toml").fighter
    for damage in default_rules().types:

        def ask(rules, damage=damage, **options):
            return odds.endure_odds(rules, fighter(rules), Blow(damage), seed=1, **options)

        (ours, answer), (theirs, sampled) = cold(ask, 1), cold(partial(ask, simulate=1_000_000), 1)
        agree(answer.down_by_round, sampled.down_by_round, 0.003)
        work, rival = f"`endure` champion, {damage}", f"a million trials: {duration(theirs)}"
        yield Figure(work, f"{duration(ours)}, {answer.method}", rival, "exact", answer.method == "exact")


def bags():
    for text, draw, need in (SMALL_BAG, LARGE_BAG):
        tokens = bag_of(default_rules(), odds.with_injury(Hero(text), "control"))
        plain = [(token.control, token.impulse, int(token.injury is not None)) for token in tokens]
        ours, answer = timed(partial(odds.bag_odds, tokens, draw, need), 9)
        least = (need.control or 0, need.impulse or 0, need.total or 0)
        theirs, chances = timed(partial(with_icepool.bag, plain, draw, *least), 9)
        agree((answer.success, answer.flare), chances, 0)
        yield against(f"`bag`, {draw} of {len(tokens)}", ours, "icepool", theirs, 2)


def simulations():
    trials = 5_000_000
    ours, answer = cold(endure("knight", simulate=trials), 3, FORMAT_1)
    theirs, curve = timed(partial(numpy_knight.endure, ROUNDS, trials, 1))
    agree(answer.down_by_round, curve, 0.002)
    work = f"`endure --simulate` knight, {trials:,} trials"
    yield against(f"{work}, {cores()} cores", ours, "NumPy by hand", theirs, 2)
    alone = cold(endure("knight", simulate=trials, workers=1), 3, FORMAT_1)[0]
    yield against(f"{work}, 1 core", alone, "NumPy by hand", theirs)
    few, many = (peak_megabytes(endure("knight", simulate=count)) for count in (2_000_000, 20_000_000))
    yield Figure("memory at 2 and 20 million trials", f"{few:.0f} and {many:.0f} MB", "", "flat", many < 1.3 * few)

    sheets, trials, played = read_roster(EXAMPLES / "ambush.toml"), 100_000, 2000
    ours, answer = cold(lambda rules: odds.fight_odds(rules, muster(rules, sheets), trials=trials, seed=1), 3)
    theirs, wins = cold(lambda rules: scalar_fight.wins(rules, muster(rules, sheets), played, 1), 1)
    agree([answer.wins["heroes"]], [wins["heroes"]], 0.04)
    rival = f"the scalar rules, scaled up from {played:,} fights"
    yield against(f"`fight` ambush, {trials:,} fights", ours, rival, theirs * trials / played, 100)


def questions():
    """A usual size of each, and about ten times that, or a harder case."""
    knight, champion = (odds.read_scenario(EXAMPLES / f"{name}.toml") for name in ("knight", "champion"))
    sheets = read_roster(EXAMPLES / "ambush.toml")
    army = [replace(sheet, count=10 * (sheet.count or 1)) for sheet in sheets]
    sting = Blow("piercing", modifier=2, rider=Rider("poison"))
    small, large = (odds.with_injury(Hero(text, draw), "control") for text, draw, _ in (SMALL_BAG, LARGE_BAG))

    def swept(rules, values):
        variants = odds.sweep(rules, "materials.plate.protection", values)
        return odds.compare(lambda rules, _: endure("knight")(rules), variants)

    asked = {
        "`blow` knight": lambda rules: odds.blow_odds(rules, *knight.made(rules)),
        "`blow` champion, with a rider": lambda rules: odds.blow_odds(rules, champion.fighter(rules), sting),
        "`endure` knight, 200 rounds": endure("knight", 200),
        "`endure` champion, with a rider": lambda rules: odds.endure_odds(rules, champion.fighter(rules), sting),
        "`aim` knight": lambda rules: odds.aim_odds(rules, *knight.made(rules)),
        "`aim` champion, with a rider": lambda rules: odds.aim_odds(rules, champion.fighter(rules), sting),
        "`matchups`, 5 materials": odds.matchup_odds,
        "`matchups`, every preset and kit": lambda rules: odds.matchup_odds(
            rules, odds.wearing(rules, [*rules.armor, *rules.kits])
        ),
        "`bag` in full, 3 of 9, 10 Performances": lambda rules: odds.performance_odds(rules, small, SMALL_BAG[2]),
        "`bag` in full, 12 of 60, 100 Performances": lambda rules: odds.performance_odds(
            rules, large, LARGE_BAG[2], performances=100
        ),
        "`fight`, 110 characters, 10,000 fights": lambda rules: odds.fight_odds(
            rules, muster(rules, army), trials=10_000
        ),
        "`compare` knight, 2 values": partial(swept, values=(3, 4)),
        "`compare` knight, 12 values": partial(swept, values=range(12)),
    }
    for work, ask in asked.items():
        yield Figure(f"Python: {work}", duration(cold(ask, 3)[0]))
    house = {"settings": {"severity_die": "3d6", "layers": "sum"}, "conditions": {"bleeding": {"most": 6}}}
    yield Figure("Python: `endure` knight, 3d6 and summed layers", duration(cold(endure("knight"), 3, house)[0]))


def commands():
    knight, ambush = EXAMPLES / "knight.toml", EXAMPLES / "ambush.toml"
    with tempfile.TemporaryDirectory() as folder:
        asked = {
            "blow": ["blow", knight],
            "endure": ["endure", knight],
            "endure --rounds 200 --csv": ["endure", knight, "--rounds", 200, "--csv"],
            "endure --plot": ["endure", knight, "--plot", Path(folder) / "chart.png"],
            "aim": ["aim", knight],
            "matchups": ["matchups", knight, "--armor", "leathers,full mail,full plate"],
            "bag, 12 of 60": ["bag", "--bag", LARGE_BAG[0], "--injury", "control", "--draw", 12, "--need", "8C"],
            "fight": ["fight", ambush],
            "fight --trials 1000000": ["fight", ambush, "--trials", 1_000_000],
            "compare endure, 5 values": ["compare", "endure", knight, "--vary", "materials.plate.protection=2..6"],
        }
        for work, arguments in asked.items():
            yield Figure(f"`scarbook odds {work}`", duration(seconds(partial(command, "odds", *arguments), 3)))


def measure():
    for group in (exact_endure, champion, champion_against_every_type, bags, simulations, questions, commands):
        yield from group()
