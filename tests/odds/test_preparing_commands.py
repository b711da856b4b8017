"""Whom the questions about a party take for the party and for its foes, on the command line."""

import json

import pytest
from typer.testing import CliRunner

from scarbook import Add, Campaign, Sheet
from scarbook.campaign.actions import AdoptRules, Reinforce, SaveEncounter, StartSaved
from scarbook.cli.app import app
from tests.odds.test_preparing import HOUSE

pytestmark = pytest.mark.usefixtures("format_1")

HEROES = """
[[character]]
name = "Ash"
side = "{0}"
attacks = ["sword"]
[[character]]
name = "Bo"
side = "{0}"
attacks = ["mace"]
"""
CHIEF = '[[character]]\nname = "Chief"\nside = "raiders"\nattacks = ["sword"]\n'


@pytest.fixture
def campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Campaign.create("test.scarbook", seed=1) as made:
        made.do(AdoptRules(HOUSE))
        made.do(Add(tuple(Sheet(name, player=name, attacks=("sword",)) for name in ("Mira", "Tam"))))
        made.do(Add(Sheet("Stray", foe="cutter")))
        made.do(SaveEncounter("The ford", ("lout x2",), ("cutter x2",)))
        yield made


def odds(*words):
    result = CliRunner().invoke(app, ["-c", "test.scarbook", "odds", *words, "--seed", "1", "--trials", "300"])
    assert result.exit_code == 0, (result.output, result.exception)
    return result.stdout


def data(*words):
    return json.loads(odds(*words, "--json"))


def names(answer):
    return [one["name"] for one in answer["heroes"]]


def test_a_saved_encounter_is_faced_by_the_party_without_the_campaigns_other_foes(campaign):
    saved = data("difficulty", "--encounter", "the ford")
    assert names(saved) == ["Mira", "Tam"]
    assert saved["heroes"] == data("difficulty", "--foe", "lout x2", "--foe", "2 cutter")["heroes"]
    assert saved["unreinforced"]["wins"] > saved["wins"]


def test_the_fight_going_on_counts_its_reinforcements_until_they_have_come(campaign):
    campaign.do(StartSaved("The ford"))
    waiting = data("difficulty")
    campaign.do(Reinforce())
    arrived = data("difficulty")
    assert (waiting["heroes"], bool(waiting["unreinforced"]), arrived["unreinforced"]) == (
        arrived["heroes"],
        True,
        None,
    )


@pytest.mark.parametrize("side", ["heroes", "wardens"])
def test_the_rest_of_a_roster_is_the_fixed_boss(campaign, tmp_path, side):
    (tmp_path / "party.toml").write_text(HEROES.format(side), encoding="utf-8")
    (tmp_path / "both.toml").write_text(HEROES.format(side) + CHIEF, encoding="utf-8")
    alone, beside = (data("how-many", name, "--foe", "cutter") for name in ("party.toml", "both.toml"))
    assert (alone["beside"], beside["beside"]) == ([], ["Chief"])
    assert beside["counts"][0]["wins"] < alone["counts"][0]["wins"]
    assert names(data("difficulty", "both.toml", "--party", "raiders")) == ["Chief"]
    series = data("series", "party.toml", "--encounter", "both.toml", "--encounter", "lout + cutter", "--rest", "none")
    assert [one["name"] for one in series["encounters"]] == ["both", "lout + cutter"]


def test_how_many_for_the_campaigns_party(campaign):
    answer = data("how-many", "--foe", "lout", "--boss", "cutter", "--side-target", "foes=weakest")
    assert (answer["beside"], answer["counts"][-1]["difficulty"]) == (["Cutter"], "hopeless")
    assert [one["target"] for one in answer["side_policies"].values()] == ["random", "weakest"]


def test_a_series_and_a_replay_change_nothing(campaign):
    before = campaign.state()
    series = odds("series", "--encounter", "The ford", "--encounter", "the f", "--rest", "2 days")
    assert "A series of 2 encounters" in series
    assert "One bad night: round 1" in odds("replay", "--encounter", "The ford")
    assert "One bad night,Round 1,Working" in odds("replay", "--encounter", "The ford", "--csv")
    assert campaign.state() == before


@pytest.mark.parametrize(
    "asked",
    [("difficulty",), ("how-many", "--foe", "cutter"), ("series", "--encounter", "lout"), ("replay",)],
    ids=lambda asked: asked[0],
)
def test_each_can_be_compared_across_rules(campaign, asked):
    assert "fight.defense" in odds("compare", *asked, "--vary", "fight.defense=8,14", "--json")


def test_a_hero_who_has_changed_sides_is_a_foe(campaign):
    campaign.do(Add(Sheet("Turncoat", player="Sam", side="foes", attacks=("sword",))))
    assert names(data("difficulty")) == ["Mira", "Tam"]


def test_a_roster_of_one_side_is_the_party_whatever_it_is_called(campaign, tmp_path):
    (tmp_path / "four.toml").write_text(
        '[[character]]\nname = "Hand"\ncount = 4\nattacks = ["sword"]', encoding="utf-8"
    )
    answer = data("difficulty", "four.toml", "--foe", "lout")
    assert (len(answer["heroes"]), answer["difficulty"]) == (4, "easy")
