"""A request is done once, and its fate can be asked."""

import pytest

from scarbook import BadInput, Campaign, EndRound, Stale
from scarbook.campaign.storage.store import RECEIPTS_KEPT


@pytest.fixture
def campaign():
    with Campaign.create() as made:
        yield made


def end_round(campaign):
    return lambda: campaign.do(EndRound()).title


def test_a_repeat_only_says_it_again(campaign):
    said = [campaign.once(request, end_round(campaign)) for request in ("a", "a", "b", None, None)]
    assert said == [f"Round {number} ends" for number in (1, 1, 2, 3, 4)]
    assert campaign.fate("a") == "Round 1 ends"


def test_the_fate_of_an_action_is_its_title(campaign):
    campaign.do(EndRound(), request="a")
    assert campaign.fate("a") == "Round 1 ends"


def test_a_request_that_was_given_up_cannot_arrive_late(campaign):
    assert (campaign.fate("a"), campaign.fate("a")) == (None, None)
    with pytest.raises(Stale, match="given up"):
        campaign.once("a", end_round(campaign))
    with pytest.raises(Stale, match="given up"):
        campaign.do(EndRound(), request="a")
    assert campaign.state().scene.round == 1


def test_a_deed_that_fails_halfway_leaves_nothing(campaign):
    def deed():
        campaign.do(EndRound())
        raise BadInput("No.")

    with pytest.raises(BadInput):
        campaign.once("a", deed)
    assert (campaign.state().scene.round, campaign.fate("a")) == (1, None)


def test_one_viewer_cannot_read_or_crowd_out_anothers_receipts(campaign):
    campaign.once("a", end_round(campaign))
    assert campaign.fate("a", by="player") is None
    for number in range(RECEIPTS_KEPT * 2):
        campaign.fate(str(number), by="player")
    assert campaign.fate("a") == "Round 1 ends"
    assert campaign.store.one("SELECT count(*) FROM receipts") == RECEIPTS_KEPT + 1
