"""Names, orders and offers that stay sensible as the campaign changes around them."""

import pytest

from scarbook import (
    Add,
    AdoptRules,
    BadInput,
    Edit,
    EditWound,
    EndEncounter,
    Give,
    Heal,
    Hit,
    NextTurn,
    PassDays,
    SetOrder,
    SetRule,
    Sheet,
    StartEncounter,
    TakeInjury,
    sheet,
)
from scarbook.campaign.views.sheets import overview
from scarbook.formats.recap import recap


def test_an_offer_leaves_out_what_was_since_hidden_or_taken(campaign):
    campaign.do(Hit("Archer", "crushing", "left leg", 10))
    campaign.do(Heal("Archer"))
    campaign.do(SetRule("rhuna.hidden_injuries", ["Iron Brace"]))
    campaign.do(TakeInjury("Archer", "Damaged Knee"))
    (offer,) = sheet(campaign.state().rules, campaign.character("Archer")).offers
    assert [injury.name for injury in offer.injuries] == ["Half-Healed Fracture"]


def test_a_turn_order_takes_a_whole_band_by_its_name_and_starts_with_someone_who_can_act(campaign):
    campaign.do(Edit("Knight", vigor=0))
    campaign.do(StartEncounter(order=("Knight", "bandit", "Archer")))
    moment = overview(campaign.state())
    assert moment.order == ("Knight", *(f"Bandit {number}" for number in range(1, 7)), "Archer")
    assert moment.turn == "Bandit 1"


@pytest.mark.parametrize("side", ["Players", "PCs", "allies"])
def test_the_party_is_not_archived_under_its_other_usual_names(campaign, side):
    campaign.do(Add(Sheet("Mira", side=side)))
    campaign.do(StartEncounter())
    campaign.do(EndEncounter())
    assert campaign.character("Mira").status == "in the fight"


@pytest.mark.parametrize(
    ("described", "complaint"),
    [
        (Sheet("\u200b"), "needs a letter"),
        (Sheet("x" * 80, count=2), "past the limit of 80"),
        (Sheet("Rat ×501"), "from 1 to 500"),
    ],
)
def test_no_one_gets_a_name_that_cannot_be_typed_again(campaign, described, complaint):
    with pytest.raises(BadInput, match=complaint):
        campaign.do(Add(described))


def test_a_count_in_a_name_can_be_in_the_hundreds(campaign):
    campaign.do(Add(Sheet("Rat ×120")))
    assert campaign.character("Rat 120").side == "foes"


def test_days_pass_over_a_collapse_that_costs_something_and_comes_midway(campaign):
    campaign.do(AdoptRules({"conditions": {"collapsed": {"morale": 1}}}))
    campaign.do(Give("Bandit 1", "deprived"))
    with pytest.raises(BadInput, match=r"Bandit 1 \(collapsed\)"):
        campaign.do(PassDays(10))
    campaign.do(PassDays(10, first="play out"))
    assert (campaign.state().scene.day, campaign.character("Bandit 1").fighter.morale) == (11, 0)


def test_setting_a_clash_value_by_hand_is_marked(campaign):
    assert campaign.do(Edit("Archer", health="6")).overridden


def test_each_target_has_an_item_of_their_own_in_the_players_recap(campaign):
    campaign.do(Hit(("Knight", "Archer"), "acid", "face", 1))
    items = [line for line in recap(campaign, players=True).splitlines() if line.startswith("- ")]
    assert items == [f"- {name}: Light Trauma, face (acid)" for name in ("Knight", "Archer")]


@pytest.mark.parametrize(("turns", "acting"), [(0, "Wyvern"), (1, "Archer")])
def test_a_new_order_starts_from_the_top_unless_the_round_is_under_way(campaign, turns, acting):
    campaign.do(StartEncounter(order=("Knight", "Archer")))
    for _ in range(turns):
        campaign.do(NextTurn())
    campaign.do(SetOrder(("Wyvern", "Knight", "Archer")))
    assert overview(campaign.state()).turn == acting


@pytest.mark.parametrize(
    ("edit", "title"),
    [
        (Edit("Bandit 4", status="fled"), "Bandit 4 flees"),
        (Edit("Wyvern", hidden=False), "Wyvern is shown to the players"),
        (Edit("Archer", bag="4x1C", draw=2), "Archer has a new bag"),
        (Edit("Archer", status="fled", vigor=1), "Archer is edited"),
    ],
)
def test_an_edit_is_titled_by_what_it_did(campaign, edit, title):
    assert campaign.do(edit).title == title


def test_an_edit_must_set_something_and_zero_is_something(campaign):
    campaign.do(Hit("Archer", "acid", "left leg", 8))
    with pytest.raises(BadInput, match="nothing to change"):
        campaign.do(EditWound("Archer", "1"))
    campaign.do(EditWound("Archer", "1", penalty=0))
    assert campaign.character("Archer").fighter.penalties == {}


def test_a_foe_who_is_brought_back_joins_the_encounter_and_leaves_with_it(campaign):
    campaign.do(Edit("Wyvern", status="archived"))
    campaign.do(StartEncounter(order=("Knight",)))
    campaign.do(Edit("Wyvern", status="in the fight"))
    assert overview(campaign.state()).order == ("Knight", "Wyvern")
    campaign.do(EndEncounter())
    assert campaign.character("Wyvern").status == "archived"
