"""`odds tune` beside the questions that it asks. Every figure is the CPU time of a new process."""

import json
import os
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import EXAMPLES, Figure, duration, scarbook
from scarbook.rulesets import default_rules
from scarbook.rulesets.book import RuleBook

THREE = """
[vary]
"materials.mail.protection" = "1..6"
"bands.light.vigor" = "0..3"
"bands.serious.vigor" = "1..6"

[[goal]]
question = "endure"
file = {guard}
figure = "median"
least = {least}
"""
SPOILED = {
    "attacks.fist.modifier": 3,
    "attacks.torch.modifier": 3,
    "attacks.sword.modifier": -1,
    "attacks.mace.modifier": 0,
    "attacks.spear.modifier": 0,
    "parts.face.aim": -2,
    "parts.neck.aim": 0,
    "parts.hand.aim": 0,
    "materials.leather.protection": 0,
    "materials.mail.durability": 4,
}
"""Ten numbers, and how far each is put from what is shipped, so that there are promises to mend."""


def cpu_time(*arguments, repeat=1):
    """The median CPU time of an odds command, and its answer."""
    times = []
    for _ in range(repeat):
        before = os.times()
        printed = scarbook("-c", Path(tempfile.gettempdir(), "no such campaign"), "odds", *arguments, "--json")
        after = os.times()
        times.append(after.children_user + after.children_system - before.children_user - before.children_system)
    return median(times), json.loads(printed)


def beside(work, tuned, rival, theirs, most):
    ours, found = tuned
    outcome = f"{found['steps']} steps" if found["met"] else "not met"
    against = f"{rival}: {duration(theirs)}, {ours / theirs:.1f}× as long"
    work = f"{work} ({outcome}, {found['measured']} variants measured)"
    return Figure(work, duration(ours), against, f"at most {most}×", ours <= most * theirs)


def three_numbers(folder):
    guard, goals = EXAMPLES / "guard.toml", folder / "three.toml"
    endure, found = cpu_time("endure", guard, repeat=5)
    for work, least in (("within reach", found["median"] + 1), ("out of reach", 20)):
        goals.write_text(THREE.format(guard=json.dumps(str(guard)), least=least))
        yield beside(f"three numbers, one exact goal {work}", cpu_time("tune", goals, repeat=3), "`endure`", endure, 5)


def ten_numbers(folder):
    book, goals, house = RuleBook(default_rules()), folder / "ten.toml", folder / "spoiled.toml"
    shipped = {path: book.value(*path.split(".")) for path in SPOILED}
    start = {path: max(one.field.least, one.value + SPOILED[path]) for path, one in shipped.items()}
    house.write_text("".join(f"{path} = {value}\n" for path, value in start.items()))
    ranges = (f'{path} = "{max(shipped[path].field.least, now - 4)}..{now + 4}"\n' for path, now in start.items())
    goals.write_text(f'[vary]\n{"".join(ranges)}[[goal]]\npromise = "all"\n')
    balance, _ = cpu_time("balance", "--seed", 1, repeat=3)
    blow, _ = cpu_time("blow", EXAMPLES / "guard.toml", repeat=5)
    against = f"`blow`: {duration(blow)}, {balance / blow:.1f}× as long"
    yield Figure("a cold `odds balance`", duration(balance), against, "at most 15×", balance <= 15 * blow)
    tuned = cpu_time("tune", goals, "--rules", house, "--seed", 1)
    yield beside("ten numbers, all the promises", tuned, "`balance`", balance, 40)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from three_numbers(Path(folder))
        yield from ten_numbers(Path(folder))
