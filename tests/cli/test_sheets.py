"""Sheets and the archive on the command line."""

import json

import pytest

from scarbook import BadInput


@pytest.fixture(autouse=True)
def campaign(cli):
    cli("new", "test.scarbook")


def test_signs_are_read_as_they_are_everywhere(cli):
    cli("add", "Ada")
    cli("set", "ada", "--vigor", "7")
    cli("set", "ada", "--vigor", "+2", "--morale", "-1", "--attack-bonus", "\u2013 2")
    ada = json.loads(cli("show", "ada", "--json"))
    assert (ada["vigor"], ada["max_morale"] - ada["morale"], ada["gm"]["attack_bonus"]) == (9, 1, -2)
    with pytest.raises(BadInput, match="no number here for it to move"):
        cli("perform", "ada", "--draw", "+1", "--failed")


@pytest.mark.parametrize("attack", [("--attack", "sting"), ("--type", "piercing", "--rider", "poison")])
def test_a_riders_modifier_serves_an_attacks_own_rider_too(cli, attack):
    cli("add", "Ada")
    dice = ("--at", "torso", "--d12", "6", "--die", "rider d12=2", "--json")
    ((_, poison),) = json.loads(cli("hit", "ada", *attack, "--rider-modifier", "+3", *dice))["hurts"].values()
    assert (poison["type"], poison["severity"]) == ("poison", 5)
    with pytest.raises(BadInput, match="no rider"):
        cli("hit", "ada", "--type", "blunt", "--rider-modifier", "3")


def test_the_archive_is_paged_and_searched_and_gives_the_id_that_brings_one_back(cli):
    cli("add", "Rat", "--count", "60")
    for place in ("Cellar", "Cave"):
        cli("add", "Ogre", "--npc")
        cli("encounter", "start", place)
        cli("set", "ogre", "--status", "dead")
        cli("encounter", "end")
    assert "Page 1 of 2, with 62 in all" in cli("show", "--archived")
    assert len(json.loads(cli("show", "--archived", "--json"))["characters"]) == 62
    assert len(json.loads(cli("show", "--page", "2", "--json"))["characters"]) == 12
    row = cli("show", "--find", "ogre cellar").splitlines()[-1]
    assert "dead, Cellar, day 1" in row
    cli("unarchive", row.split()[-1])
    assert cli("show", "ogre").startswith("Ogre (foes, humanoid, dead, the GM's)")


@pytest.mark.parametrize(
    "command", ["encounter start --with", "configure --game", "new other --game", "export tables --list --kind"]
)
def test_an_empty_choice_is_not_all(cli, command):
    with pytest.raises(BadInput, match=r"at least one|needs someone"):
        cli(*command.split(), "")
