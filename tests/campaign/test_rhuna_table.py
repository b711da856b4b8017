"""Calls on several Heroes, negative tokens, Banes and the question about thresholds."""

import json
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scarbook import (
    Add,
    AdoptRules,
    BadInput,
    Call,
    Campaign,
    Edit,
    Forbidden,
    Perform,
    RemoveBane,
    SetThresholds,
    Sheet,
    player_view,
)
from scarbook.formats.printing import sheets_page
from scarbook.odds.questions.bag import bag_odds
from scarbook.rhuna import Hardship, Impact, Token, parse_bag, parse_impact, parse_need, write_bag


@pytest.fixture
def table():
    with Campaign.create(games=["rhuna"], seed=1) as campaign:
        campaign.do(Add((Sheet("Tam", injury="Damaged Knee"), Sheet("Ida", bag="2C-1I, -1C, 1I", draw=2))))
        yield campaign


def view(campaign, name):
    return player_view(campaign, campaign.character(name).id)


# Negative tokens


@pytest.mark.parametrize(
    ("typed", "worths"),
    [("-1C", [(-1, 0)]), ("2x\u22122i", [(0, -2)] * 2), ("2C-1I", [(2, -1)]), ("-1I+3C:odd", [(3, -1)])],
)
def test_a_token_can_be_negative(typed, worths):
    tokens = parse_bag(typed)
    assert [(token.control, token.impulse) for token in tokens] == worths
    assert parse_bag(write_bag(tokens)) == tokens


@pytest.mark.parametrize("typed", ["1C -1I", "--1C", "-2x1C", "1C-1C", "-blank", "3-1C"])
def test_a_sign_in_the_wrong_place_is_refused(typed):
    with pytest.raises(BadInput):
        parse_bag(typed)


@pytest.mark.parametrize(("need", "met"), [("1C", True), ("1C, 0I", False), ("\u22121I", True), ("1 total", False)])
def test_a_need_asks_only_what_it_names(table, need, met):
    entry = table.do(Perform("Ida", drew="2C-1I, -1C", need=need))
    assert entry.succeeded is met
    assert "The hand is worth 1 Control and -1 Impulse" in [step.text for step in entry.steps]


VALUES = st.integers(-3, 3)
TOKENS = st.builds(Token, VALUES, VALUES, st.just(""), st.sampled_from([None, None, "Knee"]))


@given(
    st.lists(TOKENS, min_size=4, max_size=8),
    st.integers(1, 4),
    st.dictionaries(st.sampled_from(["C", "I", "total"]), VALUES, min_size=1),
)
def test_the_odds_agree_with_trying_every_hand(bag, draw, least):
    def fails(hand):
        control, impulse = sum(token.control for token in hand), sum(token.impulse for token in hand)
        has = {"C": control, "I": impulse, "total": control + impulse}
        return any(has[kind] < number for kind, number in least.items())

    hands = list(combinations(bag, draw))
    failures = list(filter(fails, hands))
    odds = bag_odds(bag, draw, parse_need(", ".join(f"{number}{kind}" for kind, number in least.items())))
    assert odds.success == 1 - Fraction(len(failures), len(hands))
    assert odds.flare == Fraction(sum(any(token.injury for token in hand) for hand in failures), len(hands))


def test_the_odds_command_offers_needs_below_zero(cli):
    answer = json.loads(cli("odds", "bag", "--bag", "-2C, -1C, 1C", "--draw", "2", "--need", "-1C", "--json"))
    assert answer["success"] == "2/3"
    assert {need: row["no injury"]["success"] for need, row in answer["needs"].items()}["-2C"] == "2/3"


# Banes


@pytest.mark.parametrize(
    ("typed", "impact"),
    [
        ("Bane: Lost Nerve", Impact(banes=("Lost Nerve",))),
        ("1 strain and bane Smoke and Ash: it clings", Impact(strain=1, note="it clings", banes=("Smoke and Ash",))),
        ("bane Dread and 2 fatigue, bane Doubt", Impact(fatigue=2, banes=("Dread", "Doubt"))),
        ("1 wound: a bane of kings", Impact(wounds=1, note="a bane of kings")),
    ],
)
def test_an_impact_can_name_banes(typed, impact):
    assert parse_impact(typed) == impact


def test_a_bane_is_on_its_owners_sheet_until_the_worldkeeper_removes_it(table):
    tam = table.character("Tam").id
    for name in ("Lost Nerve", "lost nerve"):
        table.do(Perform("Tam", token=False, outcome="failed", bane=name))
    assert view(table, "Tam").me.banes == ("Lost Nerve",)
    assert table.character("Tam").hero.hardship == Hardship()
    assert "Lost Nerve" not in repr(view(table, "Ida"))
    assert "Lost Nerve" in sheets_page(table, ["Tam"])
    with pytest.raises(Forbidden):
        table.do(RemoveBane(tam, "Lost Nerve"), by=tam)
    table.do(RemoveBane("Tam", "lost-nerve"))
    assert view(table, "Tam").me.banes == ()
    table.undo()
    assert view(table, "Tam").me.banes == ("Lost Nerve",)


def test_only_an_impact_gives_a_bane(table):
    table.do(AdoptRules({"rhuna": {"impact_bag": {"bane Dread": 1}}}))
    table.do(Perform("Tam", token=True, outcome="failed"))
    table.do(Perform("Tam", token=True, outcome="succeeded", bane="Doubt"))
    assert table.character("Tam").hero.banes == ()
    table.do(Perform("Tam", token=True, outcome="failed", impact="draw"))
    assert table.character("Tam").hero.banes == ("Dread",)


# One call


def test_each_hero_answers_one_call_and_is_judged_alone(table):
    table.call(Call(("tam", "Ida", "Tam"), need="9C", secret_need=True))
    for name, size in (("Tam", 3), ("Ida", 2)):
        waiting, hero = view(table, name).waiting, table.character(name).id
        assert (waiting.drawn, waiting.need, waiting.draw) == (False, None, size)
        table.draw(Perform(hero), by=hero)
    hand = view(table, "Ida").waiting.hand
    assert table.do(Perform("Tam", outcome="succeeded")).succeeded
    judged = table.do(Perform("Ida"))
    assert (judged.hand, judged.succeeded, table.drafts()) == (hand, False, [])


def test_a_call_that_one_hero_cannot_answer_reaches_no_one(table):
    with pytest.raises(BadInput, match=r"Ida.*cannot give a draw of 4"):
        table.call(Call(("Tam", "Ida"), draw=4))
    assert table.drafts() == []
    drawn = table.draw(Perform("Ida"))
    with pytest.raises(BadInput, match="Ida has a hand waiting"):
        table.call(Call(("Tam", "Ida")))
    assert table.drafts() == [drawn]


# The thresholds


def test_declining_the_thresholds_is_remembered(table):
    assert not table.state().asks_thresholds()
    table.do(Edit("Tam", fatigue=3))
    assert table.state().asks_thresholds()
    table.do(SetThresholds())
    table.do(Edit("Ida", fatigue=9))
    assert not table.state().asks_thresholds()
    assert table.state().rules.rhuna.fatigue_per_strain == 0


def test_the_thresholds_convert_what_has_piled_up(table):
    table.do(Edit("Tam", fatigue=7))
    table.do(SetThresholds(2, 3))
    assert table.character("Tam").hero.hardship == Hardship(fatigue=1, strain=0, wounds=1)
    table.undo()
    assert (table.character("Tam").hero.hardship.fatigue, table.state().asks_thresholds()) == (7, True)


@pytest.fixture
def fail(cli):
    cli("new", "test.scarbook", "--game", "rhuna")
    cli("add", "Tam")
    return lambda *more, **how: cli("perform", "tam", "--failed", *more, **how)


def test_a_script_is_told_of_the_thresholds_once(fail):
    assert ["piling up" in fail("--fatigue", 2) for _ in range(3)] == [False, True, False]


@pytest.mark.parametrize(("typed", "strain"), [("\n\n", 0), ("many\n\n2\n\n", 4)])
def test_a_terminal_is_asked_for_the_thresholds_once(cli, fail, monkeypatch, typed, strain):
    monkeypatch.setattr("scarbook.cli.rhuna.can_ask", lambda: True)
    assert "piling up" in fail("--fatigue", 4, typed=typed)
    assert "piling up" not in fail("--fatigue", 4)
    assert json.loads(cli("show", "tam", "--json"))["hardship"]["strain"] == strain


# Words on the terminal


def test_the_terminal_counts_one_wound_and_speaks_only_of_rhuna(cli, fail):
    fail("--wounds", 1, "--bane", "Dread")
    assert "1 Wound, Bane Dread" in cli("show")
    printed = cli("show") + cli("show", "tam") + cli("log")
    assert [word for word in ("round", "humanoid", "fight") if word in printed] == []


def test_words_given_as_an_impact_are_pointed_to_the_note(fail):
    with pytest.raises(BadInput) as refused:
        fail("--impact", "2 guards hear you")
    assert "--note" in refused.value.printed


def test_the_bare_command_shows_the_thresholds_and_not_now_must_be_asked_for(cli):
    cli("new", "test.scarbook")
    cli("add", "Tam")
    cli("set", "Tam", "--fatigue", "7")
    assert cli("thresholds").count("not set, so it never does") == 2
    with pytest.raises(BadInput, match="not both"):
        cli("thresholds", "--not-now", "--strain-per-wound", "0")
    assert "thresholds" not in cli("log")
    assert "left as they are" in cli("thresholds", "--not-now")
    cli("thresholds", "--fatigue-per-strain", "3")
    assert cli("thresholds").splitlines() == [
        "Fatigue that becomes 1 Strain: 3",
        "Strain that becomes 1 Wound: not set, so it never does",
    ]
