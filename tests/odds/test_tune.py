"""`odds tune` on the real rules, from a file of goals."""

import json
import shutil
from itertools import product
from pathlib import Path

import pytest

from scarbook import BadInput, odds
from scarbook.rulesets import read_rules
from tests.format_1 import FORMAT_1, format_1_with
from tests.odds.played import EXAMPLES

pytestmark = pytest.mark.usefixtures("format_1")

MAIL = '"materials.mail.protection" = "1..6"'
MEDIAN = 'question = "endure"\nfile = "guard.toml"\nfigure = "median"\n'
DUEL = "".join(
    f'[[character]]\nname = "{name}"\nside = "{name}"\nattacks = ["{attack}"]\n'
    for name, attack in (("a", "sword"), ("b", "club"))
)


@pytest.fixture
def tuned(cli):
    """The goals are in a folder of their own, so their files can only be found from there."""
    Path("design").mkdir()
    shutil.copy(EXAMPLES / "guard.toml", "design")
    Path("design/usual.toml").write_text('[attack]\ntype = "slashing"\nmodifier = -6\n')
    Path("design/duel.toml").write_text(DUEL)

    def run(vary, *goals, options=("--json",)):
        Path("design/goals.toml").write_text(f"[vary]\n{vary}\n" + "".join(f"[[goal]]\n{goal}\n" for goal in goals))
        printed = cli("odds", "tune", "design/goals.toml", *options)
        return json.JSONDecoder().raw_decode(printed)[0] if "--json" in options else printed

    return run


def guard(mail, light, bleeding):
    rules = format_1_with(
        {
            "materials": {"mail": {"protection": mail}},
            "bands": {"light": {"vigor": light}},
            "conditions": {"bleeding": {"vigor": bleeding}},
        }
    )
    return odds.endure_odds(rules, *odds.read_scenario(EXAMPLES / "guard.toml").made(rules), details=False)


def test_it_finds_the_fewest_steps_that_trying_everything_does(tuned):
    vary = (
        f'{MAIL}\nbands.light.vigor = [0, 1, 2]\n"Conditions.Bleeding.Vigor" = "1, 2"\n"attacks.bow.modifier" = "0..9"'
    )
    every = {values: guard(*values) for values in product(range(1, 7), range(3), (1, 2))}
    start = {"materials.mail.protection": 3, "bands.light.vigor": 1, "conditions.bleeding.vigor": 1}
    steps = {values: sum(abs(a - b) for a, b in zip(values, start.values(), strict=True)) for values in every}
    for median in {one.median for one in every.values()}:
        found = tuned(vary, f"{MEDIAN}least = {median}\nmost = {median}")
        assert (found["met"], found["proved"], found["method"]) == (True, True, "exact")
        assert every[tuple((start | found["changes"]).values())].median == median
        assert found["steps"] == min(steps[values] for values, one in every.items() if one.median == median)
    found = tuned(vary, 'question = "endure"\nfile = "guard.toml"\nfigure = "down by round 3"\nmost = "0.01%"')
    safest = min(every, key=lambda values: (round(every[values].down_by_round[2], 12), steps[values]))
    assert (found["met"], found["conflict"]) == (False, ["endure: down by round 3"])
    assert tuple((start | found["changes"]).values()) == safest
    assert "attacks.bow.modifier" not in [one["path"] for one in found["goals"][0]["matters"]]


@pytest.mark.parametrize(
    "path",
    [
        "attacks.sword.modifier",
        "types.slashing.effects.bleeding.chance",
        "types.slashing.armor.metal.add",
        "materials.mail.protection",
        "bands.serious.vigor",
        "conditions.bleeding.vigor",
        "foes.guard.vigor",
    ],
)
def test_a_number_that_counts_is_seen_to_though_its_tables_were_built_before(tuned, path):
    Path("design/preset.toml").write_text('attack = "sword"\n[target]\nfoe = "guard"\n')
    scenario = odds.read_scenario("design/preset.toml")
    expected = {
        value: odds.endure_odds(rules, *scenario.made(rules)).down_by_round[2]
        for value, rules in odds.sweep(FORMAT_1, path, [2, 6]).items()
    }
    goal = 'question = "endure"\nfile = "preset.toml"\nfigure = "down by round 3"\nleast = 0'
    [matters] = tuned(f'"{path}" = [2, 6]', goal)["goals"][0]["matters"]
    seen = {value: matters["at"][value]["value"] for value in expected if value in matters["at"]}
    assert seen
    assert seen == pytest.approx({value: expected[value] for value in seen})


def test_it_names_the_two_goals_of_three_that_conflict(tuned):
    blow = 'question = "blow"\nfile = "guard.toml"\n'
    goals = (
        f'{MEDIAN}least = 2\nlabel = "easy"',
        f'{blow}figure = "absorbed"\nleast = 0.3\nlabel = "tough"',
        f'{blow}figure = "average vigor"\nleast = 1.78\nlabel = "bloody"',
    )
    assert tuned(MAIL, *goals)["conflict"] == ["tough", "bloody"]
    printed = " ".join(tuned(MAIL, *goals, options=()).split())
    assert "that is proved: no values of these numbers meet “tough” and “bloody” together" in printed


def test_it_starts_from_the_rules_in_force_and_writes_them_all(tuned, cli):
    cli("new")
    cli("rules", "set", "materials.mail.protection", "1")
    cli("rules", "set", "settings.morale", "9")
    goal = 'question = "blow"\nfile = "guard.toml"\nfigure = "absorbed"\nleast = 0.2333'
    found = tuned(MAIL, goal, options=("--json", "-o", "house.toml"))
    assert (found["changes"], found["steps"]) == ({"materials.mail.protection": 3}, 2)
    assert read_rules("house.toml").house == {"materials": {"mail": {"protection": 3}}, "settings": {"morale": 9}}
    with pytest.raises(BadInput, match="already exists"):
        tuned(MAIL, goal, options=("-o", "house.toml"))
    assert tuned(MAIL, goal, options=("--json", "--rules", "shipped"))["changes"] == {}


def test_variants_that_are_not_valid_rules_are_skipped(tuned):
    found = tuned('"rhuna.draw" = "1..12"', 'question = "bag"\nneed = "99C"\nfigure = "success"\nleast = 0.5')
    assert (found["met"], found["invalid"], found["conflict"]) == (False, 4, ["bag: success"])


def test_a_goal_can_be_a_word_a_condition_never_yet_given_or_a_far_round(tuned):
    found = tuned('"settings.vigor" = "12, 200"', MEDIAN.replace("guard", "usual") + "least = 25")
    assert found["changes"] == {"settings.vigor": 200}
    assert tuned(MAIL, 'question = "blow"\nfile = "guard.toml"\nfigure = "burning"\nmost = 0')["met"]
    found = tuned(MAIL, 'question = "aim"\nfile = "guard.toml"\nrank = "wear"\nfigure = "best"\nis = "left wing"')
    assert (found["met"], found["conflict"]) == (False, ["aim: best"])


def test_a_simulated_goal_is_confirmed_and_repeats_with_its_seed(tuned):
    asked = '"attacks.club.modifier" = "-3..6"', 'question = "fight"\nfile = "duel.toml"\ntrials = 4000\n'
    first, again = (
        tuned(asked[0], asked[1] + 'figure = "b win"\nleast = "60%"', options=("--json", "--seed", 5)) for _ in "12"
    )
    assert first == again
    assert (first["met"], first["proved"], first["method"], first["seed"]) == (True, False, "simulated", 5)
    assert first["fresh_seed"] != 5
    assert first["goals"][0]["before"]["value"] < 0.6 <= first["goals"][0]["after"]["value"]


def test_a_promise_is_a_goal(tuned):
    found = tuned('"materials.mail.durability" = "1..8"', 'promise = "Durability matters"\nmost = 40')

    def life(durability):
        rules = format_1_with({"materials": {"mail": {"durability": durability}}})
        return odds.balance_odds(rules, ["durability matters"]).promises[0].figure

    [durability] = found["changes"].values()
    assert found["proved"]
    assert 8 <= life(durability) <= 40 < life(durability + 1)


@pytest.mark.parametrize(
    ("vary", "goal", "complaint"),
    [
        ('"materials.male.protection" = "1..6"', MEDIAN + "least = 6", "did you mean mail"),
        ('"materials.mail.class" = "1..6"', MEDIAN + "least = 6", "not a number"),
        ('"materials.mail" = "1..6"', MEDIAN + "least = 6", "not a number"),
        ('"materials.mail.protection.x" = "1..6"', MEDIAN + "least = 6", "nothing called"),
        ('"materials.mail.protection" = "-1..6"', MEDIAN + "least = 6", "whole number from 0"),
        ('"materials.mail.protection" = [true, false]', MEDIAN + "least = 6", "whole number"),
        ('"settings.vigor" = "1..9999"', MEDIAN + "least = 6", "from 1 to 100 values"),
        (f'{MAIL}\n"Materials.mail.protection" = 2', MEDIAN + "least = 6", "twice"),
        ("", MEDIAN + "least = 6", "From 1 to 24 numbers"),
        (MAIL, MEDIAN, "Goal 1: Say what the figure must come to"),
        (MAIL, MEDIAN + "least = 7\nmost = 6", "more than the most"),
        (MAIL, MEDIAN + "lest = 6", "did you mean least"),
        (MAIL, MEDIAN + "least = nan", "must be a number"),
        (MAIL, MEDIAN + "least = true", "must be a number"),
        (MAIL, MEDIAN + 'least = "6%"', "no chance"),
        (MAIL, MEDIAN + "least = 2000", "past round 1,000"),
        (MAIL, MEDIAN + "least = 6\nseed = 1", "one seed"),
        (MAIL, MEDIAN + 'is = "six"', "is a number"),
        (MAIL, MEDIAN.replace("median", "medain") + "least = 6", "did you mean median"),
        (MAIL, MEDIAN.replace("median", "down by round 4") + "least = 60", "from 0 to 1"),
        (MAIL, MEDIAN.replace("guard", "gone") + "least = 6", "Cannot read"),
        (MAIL, MEDIAN.replace("endure", "tune") + "least = 6", "no question"),
        (MAIL, MEDIAN.replace("endure", "bag") + "least = 6", "reads no file"),
        (MAIL, "least = 6", "needs a question"),
        (MAIL, 'promise = "fights edn"', "did you mean fights end"),
        (MAIL, 'promise = "all"\nleast = 1', "single promise"),
        (MAIL, 'promise = "fights end"\nleast = 1', "only on that side"),
        (MAIL, MEDIAN + 'promise = "all"', "not both"),
    ],
)
def test_bad_goals_are_refused_with_their_cause(tuned, vary, goal, complaint):
    with pytest.raises(BadInput, match=f"goals.toml: .*{complaint}"):
        tuned(vary, goal)
