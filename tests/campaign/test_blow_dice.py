"""Dice, overrides and natural 20s belong to their target, and previews to their encounter."""

import pytest

from scarbook.campaign import Campaign
from scarbook.campaign.actions import Add, EndEncounter, Hit, Note, Perform, StartEncounter
from scarbook.campaign.actions.blows import Share, whose_die
from scarbook.campaign.drafts import MAX_DEVICE_DRAFTS
from scarbook.characters import Sheet
from scarbook.errors import BadInput
from scarbook.heroes_bane import Override


@pytest.fixture
def campaign():
    with Campaign.create(seed=3) as made:
        made.do(Add(tuple(Sheet(name, player=name) for name in "ABCD")))
        yield made


def previewed(campaign, names):
    """Each target's dice, by their name."""
    dice = {name: {} for name in names}
    for roll in campaign.preview(Hit(tuple(names), "slashing")).entry.rolls:
        die, place = whose_die(roll.name)
        dice[names[place]][die] = roll.face
    return dice


def test_each_target_keeps_their_dice_whoever_comes_and_goes(campaign):
    first = previewed(campaign, "ABC")
    assert len({str(dice) for dice in first.values()}) == 3
    assert previewed(campaign, "BC") == {name: first[name] for name in "BC"}
    fourth = previewed(campaign, "DCB")["D"]
    assert fourth not in first.values()
    assert previewed(campaign, "CADB") == first | {"D": fourth}


def test_a_target_named_in_anothers_stead_takes_their_dice(campaign):
    first = previewed(campaign, "AB")
    assert previewed(campaign, "BC") == {"B": first["B"], "C": first["A"]}


def test_a_share_outranks_what_is_given_for_everyone(campaign):
    each = {"c": Share({"d12": 9}, "neck"), "A": Share(override=Override(severity=1))}
    entry = campaign.do(Hit(tuple("ABCD"), "blunt", "torso", 3, natural_20="severity", dice={"d12 #2": 5}, each=each))
    landed = [(hurt.location, hurt.severity) for (hurt,) in entry.hurts.values()]
    assert landed == [("torso", 1), ("torso", 6), ("neck", 9), ("torso", 4)]


def test_a_face_may_be_given_as_text(campaign):
    entry = campaign.do(Hit("A", "blunt", dice={"location": "7", "side": "2", "d12": "1"}))
    assert [(roll.face, roll.by) for roll in entry.rolls] == [(7, "table"), (2, "table"), (1, "table")]


def test_the_0_on_a_real_d10_is_its_10(campaign):
    entry = campaign.do(Hit("A", "blunt", dice={"location": "0", "side": 1, "d12": 1}))
    assert (entry.rolls[0].face, campaign.character("A").fighter.wounds[0].location) == (10, "left foot")
    with pytest.raises(BadInput, match="A d12 shows 1 to 12, so it cannot be 0"):
        campaign.do(Hit("A", "blunt", d12=0))


@pytest.mark.parametrize(
    ("each", "complaint"),
    [
        ({"C": Share()}, "each: .*target"),
        ({"B": Share({"locaton": 1})}, "did you mean location"),
        ({"B": Share({"location": 11})}, "location #2: A d10 shows 1 to 10, so it cannot be 11"),
        ({"B": Share({"location": "head"})}, "cannot be head"),
    ],
)
def test_a_bad_share_is_refused(campaign, each, complaint):
    with pytest.raises(BadInput, match=complaint):
        campaign.do(Hit(("A", "B"), "blunt", each=each))


def test_previews_of_blows_end_with_their_encounter(campaign):
    campaign.do(StartEncounter())
    for purpose in ("blow", "device 1", "bot"):
        campaign.preview(Hit("A", "blunt"), purpose)
    note, draw = campaign.preview(Note("Later"), "note"), campaign.draw(Perform("B"))
    campaign.do(EndEncounter())
    assert [draft.purpose for draft in campaign.drafts()] == [draw.purpose, note.purpose]


def test_the_previews_of_devices_are_bounded_and_push_out_no_other(campaign):
    campaign.preview(Hit("A", "blunt"))
    for number in range(MAX_DEVICE_DRAFTS + 5):
        newest = campaign.preview(Hit("A", "blunt"), f"device {number}")
    assert len(campaign.drafts()) == MAX_DEVICE_DRAFTS + 1
    assert campaign.draft()
    assert campaign.draft(newest.purpose)
