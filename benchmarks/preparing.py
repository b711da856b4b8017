"""Play and preparing with 500 foes and 200 saved encounters, against the same with the shipped bestiary and one."""

import os
import shutil
import tempfile
import time
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.harness import Figure, duration, long_campaign, scarbook, seconds
from benchmarks.pages import HIT, serving
from benchmarks.play import in_turn
from scarbook import AddFoes, Campaign, SaveEncounter, Sheet, default_rules
from scarbook.questions.threats import measure_threats

FOES, ENCOUNTERS = 500, 200
QUICK = 0.1


def prepared_campaign(path, foes, encounters):
    shutil.copy(long_campaign(100), path)
    shipped = list(default_rules().foes)
    models = islice(cycle(shipped), max(0, foes - len(shipped)))
    sheets = tuple(Sheet(f"{name} of vale {at}", foe=name, vigor=5 + at // 9) for at, name in enumerate(models))
    with Campaign.open(path) as campaign, campaign.writing():
        if sheets:
            campaign.do(AddFoes(sheets))
        names = cycle(campaign.state().rules.foes)
        for number in range(encounters):
            groups = tuple(f"{next(names)} x2" for _ in range(4))
            campaign.do(SaveEncounter(f"Night {number}", groups[:3], groups[3:], "They wait by the old mill. " * 8))
    return path


def _timings(gm):
    key, turn = gm.get("/api/prepared").json()[0]["id"], count()
    hit = HIT | {"target": gm.get("/api/overview").json()["characters"][0]["id"]}

    def tap(action, page, **fields):
        gm.post("/do", data={"action": action, **fields})
        gm.get(page)

    def undo():
        gm.post("/api/undo")

    yield "a hit and its undo, by the API", seconds(lambda: (gm.post("/api/actions/hit", json=hit), undo()), 15)
    pages = {
        "the Fight page": "/",
        "the buttons of Add foes": "/prepare/bestiary/choices",
        "the saved encounters": "/prepare",
        "a search of the bestiary": "/prepare/bestiary?find=fire&by=threat",
    }
    for work, path in pages.items():
        yield work, seconds(partial(gm.get, path), 9)
    add = partial(tap, "add-to-saved", f"/prepare/{key}", name=key, foes="wolf")
    yield "add a foe to an encounter, and redraw", seconds(add, 9)
    yield "start it, and redraw", seconds(partial(tap, "start-saved", "/", name=key, end_current="yes"), 5)
    foe = "/prepare/bestiary/foe?name=wolf"
    yield "edit a foe, and redraw", seconds(lambda: tap("edit-foe", foe, name="wolf", vigor=20 + next(turn)))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SCARBOOK_CACHE"] = folder
        small = prepared_campaign(Path(folder, "small"), 0, 1)
        large = prepared_campaign(Path(folder, "large"), FOES, ENCOUNTERS)
        hits = (partial(scarbook, "-c", path, "hit", "Guard", "--type", "blunt", "--d12", 1) for path in (large, small))
        for path in (large, small):
            scarbook("-c", path, "add", "Guard", "--vigor", 999)
        ours, usual = in_turn(*hits, repeat=9)
        against = f"{duration(usual)}: {ours / usual:.2f}× that"
        yield Figure("a cold `scarbook hit`", duration(ours), against, "at most 1.2×", ours <= 1.2 * usual)
        with serving(small) as (gm, _):
            usual = dict(_timings(gm))
        with serving(large) as (gm, _):
            for work, taken in _timings(gm):
                goal = 5 * QUICK if work.startswith("edit") else QUICK
                yield Figure(work, duration(taken), duration(usual[work]), f"under {duration(goal)}", taken < goal)
        rules, start = default_rules(), time.process_time()
        measure_threats(rules)
        yield Figure(f"measuring all {len(rules.foes)} shipped threats, once", duration(time.process_time() - start))
        del os.environ["SCARBOOK_CACHE"]
