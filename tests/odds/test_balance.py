"""The promises: that they are measured as they are worded, and that the shipped rules keep them."""

import json
from itertools import combinations
from pathlib import Path

import pytest
from msgspec.structs import replace

from scarbook import Sheet, default_rules, make_character, odds, read_rules
from scarbook.characters import blow_of, make_attack, muster
from scarbook.errors import BadInput
from scarbook.odds import PROMISES, balance_odds
from scarbook.odds.questions.balance import verdict
from scarbook.rulesets import differences
from tests.format_1 import FORMAT_1, STORED, format_1_with
from tests.odds.played import EXAMPLES

EXACT = ["durability matters", "piercing kills at the vitals", "force costs vigor", "fire frightens"]


def found(rules, *names, **options):
    return {one.name: one for one in balance_odds(rules, names or None, **{"seed": 1} | options).promises}


@pytest.fixture(scope="module")
def under_format_1():
    return found(FORMAT_1)


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 12))])
def test_the_shipped_rules_keep_every_promise(seed):
    findings = found(default_rules(), seed=seed)
    assert list(findings) == list(PROMISES)
    assert [one for one in findings.values() if not one.kept] == []


@pytest.mark.parametrize(
    ("name", "figure", "within", "kept"),
    [
        ("armor is worth wearing", 0.49, 0.03, False),
        ("aiming is a choice", 0.96, 0.015, False),
        ("no aim is always best", 10, 1, False),
        ("every part is worth aiming at", 0.50, 0.03, True),
        ("the mace has a place", 0.94, 0.02, True),
        ("the spear has a place", 0.39, 0.03, False),
        ("the sword has a place", 0.43, 0.03, False),
        ("makeshift weapons are poor", 1, 0.005, False),
        ("fights end", 18, 1, False),
        ("fights last", 5, 0, True),
        ("durability matters", 68, 0, False),
        ("piercing kills at the vitals", 0.84, 0.005, False),
        ("force costs vigor", 1, 1e-9, True),
        ("fire frightens", 3.1, 0.05, True),
    ],
)
def test_format_1s_figures_are_those_measured_independently(under_format_1, name, figure, within, kept):
    one = under_format_1[name]
    assert (one.figure, one.kept) == (pytest.approx(figure, abs=within), kept)
    assert (one.margin >= 0) == kept


def test_a_case_is_the_fight_that_it_names(under_format_1):
    """Under format 1 the hand is the best aim for both, and costs nothing."""
    sheets = [
        Sheet(name, 4, side=name, attacks=(replace(make_attack(FORMAT_1, name), at="right hand"),))
        for name in ("sword", "mace")
    ]
    people = [replace(one, attack_bonus=4, defense=12) for one in muster(FORMAT_1, sheets)]
    fight = odds.fight_odds(FORMAT_1, people, trials=10_000, seed=2)
    case = under_format_1["the sword has a place"].cases["sword in no armor against mace in no armor"]
    assert case == pytest.approx(fight.wins["sword"] + fight.draws / 2, abs=0.04)
    assert under_format_1["no aim is always best"].worst == "hand"


def test_the_promises_about_foes_by_hand():
    foes = dict.fromkeys(FORMAT_1.foes, False) | {"giant": {"vigor": 100, "morale": 9, "attacks": ["sword"]}}
    names = [name for name in PROMISES if " foe " in name]
    worn, wounds, felled = found(format_1_with({"foes": foes}), *names).values()
    # The mace lands on a 6 or more. Its severities of 2 to 12 and 12 again cost 2 2, 3 3 3, 5 5 5, 6 6 and 8 8.
    assert worn.figure == pytest.approx(4 * 15 / 20 * 56 / 12 / 100)
    # With no bonus the giant lands on a 12 or more, and a sword needs a 6 to get through mail.
    assert wounds.figure == pytest.approx(9 / 20 * 7 / 12)
    # With a natural 20 the mace is Catastrophic on a 10 or more.
    assert (felled.figure, felled.kept) == (pytest.approx(3 / 12), False)


def test_a_broken_promise_says_by_how_much(under_format_1):
    assert (under_format_1["durability matters"].margin, verdict(under_format_1["durability matters"])) == (
        -48,
        "broken by 48",
    )
    chance = odds.Finding("makeshift weapons are poor", figure=0.4, kept=False, margin=-0.15)
    assert verdict(chance) == "broken by 15.0 points"


def test_a_promise_that_cannot_be_measured_says_why_and_leaves_the_others():
    findings = found(format_1_with({"attacks": {"mace": False}}), "the mace has a place", *EXACT)
    lacking = findings.pop("the mace has a place")
    assert (lacking.figure, lacking.kept, lacking.obstacle) == (
        None,
        None,
        "These rules have no attack preset called mace.",
    )
    assert all(one.figure for one in findings.values())


@pytest.mark.parametrize(
    "house",
    [
        {"types": {"cold": False, "blunt": False}},
        {"kits": {"leathers": False}, "armor": {"hauberk": False}},
        {"foes": dict.fromkeys(FORMAT_1.foes, False)},
        {
            "bands": {name: {"morale": 0, "vigor": 0} for name in FORMAT_1.bands},
            "parts": {"face": {"effects": {"concussion": False}}, "groin": {"effects": {"morale": False}}},
            "fight": {"rounds": 2},
        },
    ],
)
def test_odd_rules_get_a_report_and_not_an_error(house):
    answer = balance_odds(format_1_with(house), trials=1, seed=1)
    assert "Not measured" in answer.report().notes[0]
    assert all((one.figure is None) == bool(one.obstacle) for one in answer.promises)
    json.dumps(answer.data(), allow_nan=False)


def test_only_what_is_named_is_measured_and_a_seed_repeats_it():
    assert (balance_odds(FORMAT_1, EXACT).fights, balance_odds(FORMAT_1, EXACT).method) == (0, "exact")
    one, again, other = (balance_odds(FORMAT_1, ["Cold-Keeps-Up"], seed=seed) for seed in (1, 1, 2))
    assert one == again and one.promises != other.promises
    assert one.fights == one.trials
    with pytest.raises(BadInput, match="fights end"):
        balance_odds(FORMAT_1, ["fights ends"])


def test_the_command(cli):
    asked = ["odds", "balance", "--rules", EXAMPLES / "format-1.toml", "--promise", "durability matters"]
    (promise,) = json.loads(cli(*asked, "--json"))["promises"]
    assert (promise["name"], promise["figure"], promise["kept"]) == ("durability matters", 68, False)
    assert "Broken: durability matters. Its figure is 68 (sword), and should be 8 to 20." in cli(
        *asked, "--plot", "a.svg"
    )
    assert Path("a.svg").exists()
    assert "68" in cli("odds", "compare", *asked[1:])


def test_the_example_house_file_gives_format_1s_numbers():
    rules = read_rules(EXAMPLES / "format-1.toml")
    assert (rules.settings, rules.fight, rules.wear) == (FORMAT_1.settings, FORMAT_1.fight, FORMAT_1.wear)
    for section in ("bands", "parts", "materials", "types", "conditions", "armor", "kits", "attacks"):
        for name in STORED[section].keys() - {"origin"}:
            ours, theirs = (getattr(one, section)[name] for one in (rules, FORMAT_1))
            # Only bodies that came later have need of the neck's stand-in.
            assert (replace(ours, stand_in=None) if name == "neck" else ours) == theirs, name


def test_no_two_shipped_weapons_play_alike():
    rules = default_rules()
    targets = [make_character(rules, Sheet("Target", armor=worn)).fighter for worn in ((), ("full plate",))]

    def how_it_plays(attack):
        blows = [odds.blow_odds(rules, target, replace(blow_of(attack), at="torso")) for target in targets]
        return attack.accuracy, [(one.band, one.vigor, one.morale, one.wear, one.conditions) for one in blows]

    plays = {name: how_it_plays(attack) for name, attack in rules.attacks.items()}
    assert [pair for pair in combinations(plays, 2) if plays[pair[0]] == plays[pair[1]]] == []


def test_every_number_that_has_moved_since_format_1_shows_as_house():
    moved = [path for path, _, new in differences(FORMAT_1, default_rules()) if new is not None]
    assert len(moved) > 30
    assert [path for path in moved if default_rules().origin(path) != "house"] == []
    assert [path for path, *_ in differences(FORMAT_1, default_rules()) if FORMAT_1.origin(path) == "stated"] == []


def test_a_hauberk_that_never_wears_is_not_given_an_exact_life():
    rules = format_1_with({"materials": {"mail": {"protection": 9}}})
    answer = balance_odds(rules, ["durability matters"])
    assert answer.figures()["durability matters"].text == "200 or more"
    assert verdict(answer.promises[0]) == "broken by 180 or more"


def test_the_best_aims_are_listed_from_no_armor_to_full_plate():
    aims = balance_odds(default_rules(), ["armor is worth wearing"], trials=1, seed=1).best_aims
    worn = [side.removeprefix("sword in ") for side in aims if side.startswith("sword")]
    assert worn == ["no armor", "leathers", "full mail", "full plate"]
