"""Facts hold only what changed, and players' entries stay out of the GM's way."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scarbook import Add, AdoptRules, BadInput, Campaign, Edit, Hit, Note, PassDays, SetRule, Sheet
from scarbook.campaign import archive
from scarbook.campaign.access import MAX_CHANGES_IN_A_ROW
from scarbook.campaign.facts import apply_facts, facts_between
from scarbook.campaign.safety import json_pieces

VALUES = st.recursive(
    st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abcd"), inner, max_size=4),
)
ITEMS = st.lists(st.fixed_dictionaries({"number": st.integers(0, 4), "days": VALUES}), max_size=6)
RECORDS = st.dictionaries(st.sampled_from("abc"), VALUES | ITEMS, min_size=2)


@given(st.sampled_from(["rules", "someone"]), RECORDS, RECORDS)
def test_facts_lead_there_and_back_and_keep_the_order_of_rules(key, before, after):
    facts, records = list(facts_between(key, before, after)), {key: before}
    for way, wanted in ((facts, after), ([fact.reversed() for fact in facts[::-1]], before)):
        apply_facts(records, way)
        assert records == {key: wanted}
        assert key != "rules" or list(records[key]) == list(wanted)


def test_an_effect_keeps_its_place_through_undo():
    effects = {name: {"band": "serious", "vigor": 1} for name in ("first", "second", "third")}
    campaign = Campaign.create()
    for names in (effects, ("first", "third"), ("third", "first")):
        campaign.do(AdoptRules({"types": {"odd": {"effects": {name: effects[name] for name in names}}}}))
    for names in (["third", "first"], ["first", "third"], list(effects)):
        assert list(campaign.state().rules.types["odd"].effects) == names
        campaign.undo()


def test_a_rule_change_stores_its_difference():
    campaign = Campaign.create()
    campaign.do(AdoptRules({"materials": {f"metal {n}": {"protection": 1, "durability": 2} for n in range(100)}}))
    assert len(msgspec.json.encode(campaign.do(SetRule("materials.mail.protection", 4)).facts)) < 150


def test_a_day_logs_little_for_each_wound():
    campaign = Campaign.create(seed=1)
    campaign.do(Add(Sheet("Ash", vigor=999, morale=999)))
    for _ in range(10):
        campaign.do(Hit("Ash", "blunt", "torso", 8))
    campaign.do(PassDays(1, first="treat"))
    fighter = campaign.character("Ash").fighter
    timers = len(fighter.wounds) + len(fighter.conditions)
    assert timers >= 10
    assert len(msgspec.json.encode(campaign.do(PassDays(1)))) < 150 * timers


def test_an_export_is_read_the_same_wherever_its_chunks_end(campaign, tmp_path, monkeypatch):
    parts = json.loads(archive.export_campaign(campaign))
    text = json.dumps(dict(sorted(parts.items(), reverse=True)), indent=1).encode()
    for chunk in (1, 7, 4096):
        monkeypatch.setattr(json_pieces, "CHUNK", chunk)
        archive.restore(tmp_path / str(chunk), "a", text)
        with Campaign.open(tmp_path / str(chunk)) as copy:
            assert json.loads(archive.export_campaign(copy)) == parts


@pytest.fixture
def table():
    """A campaign, and a way for its player to set their draw."""
    campaign = Campaign.create(seed=1)
    campaign.do(Add(Sheet("Ash", bag="4x1C, 4x1I", draw=3)))
    ash = campaign.character("Ash").id
    campaign.do(Hit("Ash", "acid", "torso", 1))
    return campaign, lambda draw: campaign.do(Edit(ash, draw=draw), by=ash)


def test_a_players_edit_that_changes_nothing_is_not_logged(table):
    campaign, set_draw = table
    pulse = campaign.pulse()
    set_draw(3)
    assert campaign.pulse() == pulse


def test_a_player_leaves_the_gms_redo_unless_they_change_the_same_thing(table):
    campaign, set_draw = table
    campaign.undo()
    set_draw(4)
    campaign.redo()
    assert (campaign.character("Ash").fighter.vigor, campaign.character("Ash").hero.draw) == (11, 4)
    campaign.do(Edit("Ash", draw=5))
    campaign.undo()
    set_draw(2)
    assert campaign.next_redo() is None
    assert campaign.check() == 9


def test_a_players_changes_in_a_row_are_bounded_and_take_one_undo(table):
    campaign, set_draw = table
    for number in range(MAX_CHANGES_IN_A_ROW):
        set_draw(4 + number % 2)
    with pytest.raises(BadInput, match="changes in a row"):
        set_draw(2)
    campaign.undo()
    assert (campaign.character("Ash").hero.draw, campaign.next_undo().id) == (3, 3)
    campaign.redo()
    assert (campaign.character("Ash").hero.draw, campaign.next_redo()) == (5, None)
    campaign.do(Note("On"))
    assert set_draw(2).id == campaign.check()
