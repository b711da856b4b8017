"""Files that released versions saved. They are never regenerated: each must open, whole, in every later one."""

import shutil
from pathlib import Path

import pytest

from scarbook import Campaign, Hit, Perform, history, player_view
from scarbook.campaign.archive import restore
from scarbook.campaign.storage.database import FORMAT
from scarbook.characters import Leaving
from scarbook.rhuna import Hardship

RELEASED = sorted((Path(__file__).parent / "released").iterdir())


def test_each_format_has_its_files():
    versions = range(1, FORMAT + 1)
    assert {path.name for path in RELEASED} == {f"format-{n}.{kind}" for n in versions for kind in ("scarbook", "json")}


def opened(name, tmp_path):
    path, released = tmp_path / "old.scarbook", Path(__file__).parent / "released" / name
    if released.suffix == ".json":
        restore(path, name, released.read_bytes())
    else:
        shutil.copy(released, path)
    return Campaign.open(path)


@pytest.fixture(params=["format-1.json", "format-1.scarbook"])
def old(request, tmp_path):
    with opened(request.param, tmp_path) as campaign:
        yield campaign


@pytest.fixture(params=["format-2.json", "format-2.scarbook"])
def second(request, tmp_path):
    with opened(request.param, tmp_path) as campaign:
        yield campaign


def test_it_opens_whole(old):
    state, archer, knight = old.state(), old.character("Archer"), old.character("Knight").fighter
    assert old.check() == 23
    assert (state.scene.title, state.scene.day, state.scene.encounter.name) == ("The ford", 43, "The nest")
    assert (state.rules.materials["mail"].protection, len(old.archived())) == (4, 6)
    assert (archer.hero.hardship, archer.hero.position) == (Hardship(0, 1, 0), "cornered")
    assert [(mark.state, mark.entry, mark.flares) for mark in history(old, "Archer")] == [
        ("healed", 6, ()),
        ("in the bag", 6, (43,)),
    ]
    assert (knight.vigor, [(wound.type, wound.secret) for wound in knight.wounds]) == (
        23,
        [("piercing", False), ("poison", True)],
    )
    assert old.character("Sellsword").fighter.armor[0].durability == 4
    assert len(old.character("Alchemist").offers) == 1
    assert "Wyvern" not in repr(player_view(old, archer.id, entries=100))


def test_play_carries_on(old):
    old.redo()
    assert old.character("Knight").fighter.vigor == 22
    blow, draw = (draft.entry for draft in old.drafts())
    assert old.apply().rolls == blow.rolls
    assert old.do(Perform("Archer")).hand == draw.hand


def test_it_keeps_the_foes_that_it_had_all_the_way_back(old):
    assert {one.name: one.left for one in old.archived()} == {
        f"Bandit {number}": Leaving("dead" if number == 1 else "in the fight", 1, "The crossing")
        for number in range(1, 7)
    }
    while old.next_undo():
        everyone = (*old.state().characters.values(), *old.archived())
        assert [one.npc for one in everyone] == [one.side != "heroes" for one in everyone]
        assert [bool(one.left) for one in everyone] == [one.status == "archived" for one in everyone]
        old.undo()
    assert old.check()


def test_format_2_opens_whole(second):
    state, archer, knight = second.state(), second.character("Archer"), second.character("Knight")
    assert second.check() == 18
    assert [saved.name for saved in state.prepared.values()] == ["The door", "The crypt"]
    assert [group.foe for group in state.scene.encounter.reinforcements] == ["wolf"]
    assert [one.left.status for one in second.archived()] == ["dead", "in the fight"]
    assert [(wound.name, wound.days_left) for wound in archer.fighter.wounds] == [("Crack", 21)]
    assert (archer.hero.bag, archer.hero.banes) == ("3x1C, 2I, -1C", ("Cursed",))
    assert (knight.mount, knight.fighter.one_offs[0].name) == (second.character("Horse").id, "dazzled")
    assert second.character("Giant Spider").fighter.wounds[0].location == "3rd left leg"
    assert "barrow guard" in state.rules.foes
    assert sum(bool(entry.missed) for entry in second.log(None)) == 1


def test_play_carries_on_in_format_2(second):
    blow, draw = (draft.entry for draft in second.drafts())
    assert second.apply().steps == blow.steps
    assert second.do(Perform("Archer")).hand == draw.hand
    second.do(Hit("Horse", "blunt", at="torso", d12=2))
    assert second.character("Horse").fighter.wounds[0].name == "Thump"


@pytest.mark.parametrize("name", [path.name for path in RELEASED])
def test_everything_can_still_be_undone(name, tmp_path):
    with opened(name, tmp_path) as campaign:
        while campaign.next_undo():
            campaign.undo()
        state = campaign.state()
        assert (state.characters, campaign.archived(), state.rules.house, state.prepared) == ({}, [], {}, {})
