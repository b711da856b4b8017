import pytest

from scarbook import (
    Add,
    BadInput,
    Campaign,
    Dismount,
    Edit,
    Mount,
    NextTurn,
    Sheet,
    StartEncounter,
    player_view,
)


@pytest.fixture
def field():
    campaign = Campaign.create(seed=1)
    campaign.do(Add((Sheet("Mira"), Sheet("Tam"), Sheet("Ogre"), Sheet("Horse", body="quadruped"))))
    campaign.do(StartEncounter(order=("Ogre", "Horse", "Mira", "Tam")))
    campaign.do(Mount("Mira", "Horse"))
    return campaign


def rest_of_the_round(campaign):
    titles = []
    while not (title := campaign.do(NextTurn()).title).startswith("Round"):
        titles.append(title)
    return titles


def turn_seen_by(campaign, name):
    return player_view(campaign, campaign.character(name).id).turn


@pytest.mark.parametrize(
    ("then", "turns"),
    [
        (None, ["Mira's turn, with Horse", "Tam's turn"]),
        (Mount("Tam", "Horse"), ["Mira's turn, with Tam and Horse"]),
        (Dismount("Mira"), ["Horse's turn", "Mira's turn", "Tam's turn"]),
        (Edit("Mira", vigor=0), ["Horse's turn", "Tam's turn"]),
        (Edit("Horse", vigor=0), ["Mira's turn", "Tam's turn"]),
        (Edit("Horse", status="archived"), ["Mira's turn", "Tam's turn"]),
    ],
)
def test_a_mount_acts_on_its_riders_turn(field, then, turns):
    if then:
        field.do(then)
    assert rest_of_the_round(field) == turns


def test_undo_gives_the_mount_its_own_turn_back(field):
    field.undo()
    assert rest_of_the_round(field) == ["Horse's turn", "Mira's turn", "Tam's turn"]


def test_a_mount_that_holds_the_turn_when_it_is_mounted_does_not_act_twice(field):
    field.do(Dismount("Mira"))
    assert field.do(NextTurn()).title == "Horse's turn"
    field.do(Mount("Tam", "Horse"))
    assert turn_seen_by(field, "Ogre") == "Mira"


def test_a_shared_turn_is_each_players_own_and_never_names_someone_hidden(field):
    field.do(NextTurn())
    assert [turn_seen_by(field, name) for name in ("Mira", "Horse", "Tam")] == ["Mira", "Horse", "Mira"]
    field.do(Edit("Mira", hidden=True))
    assert turn_seen_by(field, "Tam") == "Horse"


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        (Mount("Tam", "Tam"), "themselves"),
        (Mount("Mira", "Horse"), "already"),
        (Mount("Tam", "Mira"), "Mira rides Horse"),
        (Mount("Horse", "Ogre"), "Horse carries Mira"),
        (Dismount("Tam"), "not riding"),
    ],
)
def test_what_cannot_be_ridden_is_refused(field, action, problem):
    with pytest.raises(BadInput, match=problem):
        field.do(action)
