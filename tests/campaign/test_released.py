"""Files that released versions saved. They are never regenerated: each must open, whole, in every later one."""

import shutil
from pathlib import Path

import pytest

from scarbook import Campaign, Perform, history, player_view
from scarbook.campaign.archive import restore
from scarbook.campaign.storage.database import FORMAT
from scarbook.characters import Leaving
from scarbook.rhuna import Hardship

RELEASED = sorted((Path(__file__).parent / "released").iterdir())


def test_each_format_has_its_files():
    versions = range(1, FORMAT)
    assert {path.name for path in RELEASED} == {f"format-{n}.{kind}" for n in versions for kind in ("scarbook", "json")}


@pytest.fixture(params=RELEASED, ids=lambda path: path.name)
def old(request, tmp_path):
    path = tmp_path / "old.scarbook"
    if request.param.suffix == ".json":
        restore(path, request.param.name, request.param.read_bytes())
    else:
        shutil.copy(request.param, path)
    with Campaign.open(path) as campaign:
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


def test_everything_can_still_be_undone(old):
    while old.next_undo():
        old.undo()
    assert (old.state().characters, old.archived(), old.state().rules.house) == ({}, [], {})
