"""A blow and its odds under a full set of injury tables, and on creatures with traits, against the house rules."""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.harness import Figure, duration, scarbook
from benchmarks.play import in_turn
from scarbook import Add, Blow, Campaign, Sheet, TableDice, default_rules, house_rules, make_character, strike, suffer
from scarbook.campaign.actions.settings import AdoptRules
from scarbook.heroes_bane import tables_in_force
from scarbook.odds import blow_odds, endure_odds
from scarbook.rulesets import assemble, cells, injury_tables
from scarbook.rulesets.injury_tables import table_data

BLOWS = 5000
ARMOR = ("helm", "hauberk", "boots")
SWORD = Blow("slashing")


def blows(rules, target):
    random = Random(1)
    for _ in range(BLOWS):
        suffer(rules, target, strike(rules, target, SWORD, TableDice(random)))


WORK = {
    f"{BLOWS:,} sword blows, applied": blows,
    "the first `odds blow`": lambda rules, target: blow_odds(rules, target, SWORD),
    "`odds blow` at ten modifiers": lambda rules, target: [
        blow_odds(rules, target, Blow("slashing", modifier=modifier)) for modifier in range(-5, 5)
    ],
    "`odds endure`, 20 rounds": lambda rules, target: endure_odds(rules, target, SWORD, 20),
}


def processor_time(work, rules, traits):
    """A copy of the rules has nothing worked out for it yet, and no cell has been read."""
    for module in (cells, injury_tables):
        for cached in filter(lambda one: hasattr(one, "cache_clear"), vars(module).values()):
            cached.cache_clear()
    fresh = assemble(rules.base, rules.house)
    target = make_character(fresh, Sheet("Target", armor=ARMOR, traits=traits)).fighter
    start = time.process_time()
    work(fresh, target)
    return time.process_time() - start


def compared(name, ours, usual):
    against = f"the house rules, {duration(usual)}: {ours / usual:.2f}× that"
    return Figure(name, duration(ours), against, "at most 1.5×", ours <= 1.5 * usual)


def cold_commands(house):
    with tempfile.TemporaryDirectory() as folder:
        plain, tabled = Path(folder, "plain"), Path(folder, "tabled")
        with Campaign.create(plain) as campaign:
            campaign.do(Add(Sheet("Guard", vigor=9999, armor=ARMOR)))
        shutil.copy(plain, tabled)
        with Campaign.open(tabled) as campaign:
            campaign.do(AdoptRules(house))
        for command in ("hit", "odds blow"):
            words = (*command.split(), "Guard", "--type", "slashing")
            times = in_turn(*(partial(scarbook, "-c", path, *words) for path in (tabled, plain)), repeat=5)
            yield compared(f"a cold `scarbook {command}`, under a full set of tables", *times)


def measure():
    usual = default_rules()
    house = {"injury_tables": {name: table_data(table) for name, table in tables_in_force(usual).items()}}
    cases = {
        "under a full set of tables": (house_rules(house), ()),
        "on a large skeleton": (usual, ("skeletal", "large")),
        "on a mighty regenerator": (usual, ("regenerating", "mighty")),
    }
    for name, work in WORK.items():
        runs = [[processor_time(work, *case) for case in ((usual, ()), *cases.values())] for _ in range(9)]
        plain, *others = map(median, zip(*runs, strict=True))
        for case, ours in zip(cases, others, strict=True):
            yield compared(f"{name}, {case}", ours, plain)
    yield from cold_commands(house)
