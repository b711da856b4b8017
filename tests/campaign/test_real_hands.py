"""Bags, real hands and the Impact are taken as they are meant, or refused."""

import pytest

import scarbook as sb
from scarbook import BadInput, Campaign, Edit, Perform, Sheet
from scarbook.rhuna import Hardship, parse_bag, write_bag

SHOULDER = "Bad shoulder, left"


@pytest.fixture
def table():
    with Campaign.create(seed=1) as made:
        made.do(sb.Add(Sheet("Tam", bag="3x1C, 2C, 2I", injury=SHOULDER, injury_type="control")))
        yield made


def hand(table, **values):
    return write_bag(table.draw(Perform("Tam", **values)).entry.hand)


@pytest.mark.parametrize("drew", ["1C", "3x1C, 2C, 2I"])
def test_a_real_hand_is_held_to_the_draw(table, drew):
    with pytest.raises(BadInput, match="The draw is 3"):
        hand(table, drew=drew)
    assert hand(table, drew=drew, draw=len(parse_bag(drew))) == drew


@pytest.mark.parametrize(
    "token", ["injury", "Injury Token", SHOULDER.upper(), f"injury:{SHOULDER}", f"Injury Token 2C ({SHOULDER})"]
)
def test_the_injury_token_goes_by_any_of_its_names(table, token):
    assert hand(table, drew=f"1C, {token}, 2I") == f"1C, 2I, injury:{SHOULDER}"
    assert hand(table, redraws=(token,)) == "1C, 2I"


def test_a_player_corrects_a_real_hand_under_the_same_call(table):
    tam = table.character("Tam").id
    table.draw(Perform("Tam", draw=2, need="3C", called=True))
    with pytest.raises(BadInput, match="The draw is 2"):
        table.draw(Perform(tam, drew="3x1C"), by=tam)
    for drew in ("1C, 2I", "1C, 2C"):
        table.draw(Perform(tam, drew=drew), by=tam)
    judged = table.do(Perform("Tam"))
    assert (write_bag(judged.hand), judged.succeeded) == ("1C, 2C", True)


@pytest.mark.parametrize(
    ("redraw", "problem"),
    [("another", "what came out"), ("another:2I", "does not hold"), ("another:2x1C", "one token")],
)
def test_the_machine_never_draws_from_a_real_bag(table, redraw, problem):
    hand(table, drew="1C, 2C, 2I")
    with pytest.raises(BadInput, match=problem):
        hand(table, redraws=(redraw,))
    assert hand(table, redraws=("another:Injury Token",)) == f"1C, 2C, 2I, injury:{SHOULDER}"


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        (Edit("Tam", bag="3x1C 2I"), "needs a comma"),
        (Edit("Tam", bag="1C"), "2 tokens cannot give a draw of 3"),
        (Edit("Tam", draw="+4"), "6 tokens cannot give a draw of 7"),
        (sb.Add(Sheet("Bo", bag="1C, 1I")), "2 tokens cannot give a draw of 3"),
        (sb.SetRule("rhuna.draw", 7), "larger than the bag of Tam"),
    ],
)
def test_a_bag_that_cannot_work_is_refused(table, action, problem):
    with pytest.raises(BadInput, match=problem):
        table.do(action)


def test_an_injury_is_not_removed_from_under_the_draw(table):
    table.do(Edit("Tam", draw=6))
    with pytest.raises(BadInput, match="5 tokens cannot give a draw of 6"):
        table.do(sb.RemoveInjury("Tam", SHOULDER))


@pytest.mark.parametrize("note", ["2 guards hear you", "note: drops the torch", "+1 strain"])
def test_an_impacts_note_and_amounts_leave_each_other_alone(table, note):
    entry = table.do(Perform("Tam", token=False, outcome="failed", impact="1 Wound", fatigue=2, note=note))
    assert table.character("Tam").hero.hardship == Hardship(2, 0, 1)
    assert f"Impact: 2 Fatigue, 1 Wound: {note}" in str(entry)


def test_a_clash_can_be_taken_back_with_the_same_hand(table):
    drawn = hand(table, clash=sb.Clash())
    assert hand(table, no_clash=True) == drawn
    assert table.do(Perform("Tam", outcome="failed", strain=1)).title == "Tam fails in a Performance"


def test_the_dead_do_not_draw(table):
    hand(table)
    table.do(Edit("Tam", status="dead"))
    assert table.drafts() == []
    with pytest.raises(BadInput, match="Tam is dead"):
        hand(table)
