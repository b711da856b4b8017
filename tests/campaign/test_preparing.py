"""Saved encounters, initiative, reinforcements and several turns a round."""

import msgspec
import pytest

import scarbook as sb
from scarbook import BadInput, Campaign, Sheet, player_log, player_view
from scarbook.campaign.play.prepared import Group, in_words, saved_named, saved_with
from scarbook.campaign.views.wording import attack_numbers

FORD = sb.SaveEncounter("Hushed ford", ("bandit x2", "wolf"), ("3 ghoul",), "Whisper of a toll")


@pytest.fixture
def table():
    with Campaign.create(seed=3) as campaign:
        campaign.do(sb.Add((Sheet("Mira", player="Ada"), Sheet("Tam", player="Ben"))))
        campaign.do(FORD)
        yield campaign


def ford(campaign):
    return saved_named(campaign.state().prepared, "hushed")


def order(campaign):
    state = campaign.state()
    return [state.characters[one].name for one in state.scene.encounter.order]


def test_a_saved_encounter_adds_no_one_and_follows_each_change_and_undo(table):
    assert (len(table.state().characters), table.state().scene.encounter) == (2, None)
    table.do(sb.AddToSaved("hushed", ("Bandit", "ogre")))
    table.do(sb.TakeFromSaved("hushed", ("wolf",)))
    table.do(sb.TakeFromSaved("hushed", ("ghoul x2",), reinforcements=True))
    assert (ford(table).foes, ford(table).reinforcements) == ((Group("bandit", 3), Group("ogre")), (Group("ghoul"),))
    table.do(sb.DeleteSaved("hushed"))
    assert table.state().prepared == {}
    for _ in range(3):
        table.undo()
    assert in_words(ford(table).foes) == "bandit ×3, wolf, ogre"
    assert table.check()


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (sb.SaveEncounter("hushed-FORD"), "already a saved encounter"),
        (sb.SaveEncounter("Other", ("bandito",)), "did you mean bandit"),
        (sb.SaveEncounter("Other", ("wolf x0",)), "from 1 to 500"),
        (sb.AddToSaved("hushed", ("wolf x495",)), "at most 500 foes"),
        (sb.TakeFromSaved("hushed", ("wolf x2",)), "too few to take out the wolf"),
        (sb.CopySaved("hushed", "Hushed Ford"), "already a saved encounter"),
        (sb.StartSaved("hushed", {"Ghoul": (3,)}), "no character or foe in this encounter"),
        (sb.StartSaved("hushed", {"Mira": (3,)}, turns=False), "no use for initiative"),
        (sb.Reinforce(), "No encounter is going on"),
        (sb.RemoveFoe("ghoul"), "waiting in Hushed ford"),
        (sb.AdoptRules({"foes": {"wolf": False}}), "waiting in Hushed ford"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(table, action, words):
    before = table.state().revision
    with pytest.raises(BadInput, match=words):
        table.do(action)
    assert table.state().revision == before


def test_typed_initiative_is_kept_and_the_rest_is_rolled(table):
    entry = table.do(sb.StartSaved("hushed", {"mira": (21,), "Bandit": (21,), "tam": (0,)}))
    assert order(table) == ["Mira", "Bandit 1", "Bandit 2", "Wolf", "Tam"]
    assert [(roll.name, roll.die) for roll in entry.rolls] == [("initiative of wolf", "d20")]
    assert table.character("Wolf").npc
    table.undo()
    assert (len(table.state().characters), ford(table).name) == (2, "Hushed ford")


def test_reinforcements_join_once_and_outlast_a_new_order(table):
    table.do(sb.StartSaved("hushed"))
    table.do(sb.SetOrder(("Tam", "Wolf")))
    table.do(sb.EditFoe("ghoul", rename="grave ghoul"))
    table.do(sb.Reinforce())
    assert order(table) == ["Tam", "Wolf", "Grave Ghoul 1", "Grave Ghoul 2", "Grave Ghoul 3"]
    assert ford(table).reinforcements == (Group("grave ghoul", 3),)
    with pytest.raises(BadInput, match="no reinforcements waiting"):
        table.do(sb.Reinforce())


def test_it_starts_over_another_only_when_asked_and_leaves_out_stray_foes(table):
    table.do(sb.StartSaved("hushed"))
    with pytest.raises(BadInput, match="still going") as refusal:
        table.do(sb.StartSaved("hushed"))
    assert refusal.value.remedy == "end_current"
    table.do(sb.StartSaved("hushed", end_current=True))
    assert sorted(order(table)) == ["Bandit 3", "Bandit 4", "Mira", "Tam", "Wolf 1"]
    assert len(table.archived()) == 3
    table.do(sb.EndEncounter(keep=("Wolf 1",)))
    table.do(sb.StartSaved("hushed", turns=False))
    assert table.character("Wolf 1").id not in table.state().scene.encounter.members
    assert order(table) == []


def test_players_learn_nothing_until_each_foe_is_in_the_fight(table):
    mira = table.character("Mira").id

    def known():
        seen = msgspec.json.encode([player_view(table, mira), player_log(table, mira)]).decode()
        return seen.lower()

    before = known()
    for action in (sb.AddToSaved("hushed", ("wolf",)), sb.CopyFoe("ogre", "lurker"), sb.CopySaved("hushed", "Again")):
        table.do(action)
    assert known() == before
    assert not any(word in known() for word in ("bandit", "wolf", "ghoul", "hushed", "whisper"))
    table.do(sb.StartSaved("hushed"))
    assert "bandit 2" in known()
    assert not any(word in known() for word in ("ghoul", "hushed", "whisper", "reinforce"))
    table.do(sb.Reinforce())
    assert "ghoul 3" in known()


def test_a_boss_has_all_its_turns_however_it_comes_into_the_order(table):
    table.do(sb.AddFoes(Sheet("Boss", attacks=("mace",), turns=3)))
    table.do(sb.SaveEncounter("Lair", ("boss",), ("boss",)))
    table.do(sb.StartSaved("Lair", {"boss": (30, -5), "Mira": (25,), "Tam": (0,)}))
    assert order(table) == ["Boss", "Mira", "Boss", "Tam", "Boss"]
    assert attack_numbers(sb.sheet(table.state().rules, table.character("Boss"))).endswith("3 turns a round")
    for _ in range(3):
        table.do(sb.NextTurn())
    table.do(sb.Edit("Boss", turns=1))
    assert order(table) == ["Boss", "Mira", "Tam"]
    assert order(table)[table.state().scene.encounter.turn] == "Tam"
    table.do(sb.Reinforce())
    assert order(table)[3:] == ["Boss 1"] * 3
    table.do(sb.SetOrder(("Boss 1", "Mira")))
    assert order(table) == ["Boss 1"] * 3 + ["Mira"]


def test_they_are_found_by_name_foe_or_note(table):
    table.do(sb.SaveEncounter("A crypt", ("skeleton",), ("wolf",)))
    found = {words: [one.name for one in saved_with(table.state().prepared, words)] for words in ("wolf", "TOLL", "x")}
    assert found == {"wolf": ["A crypt", "Hushed ford"], "TOLL": ["Hushed ford"], "x": []}


def test_backups_exports_and_a_salvage_keep_them(cli, tmp_path):
    cli("new", "test.scarbook")
    cli("prepare", "new", "Ford", "--foe", "bandit x2", "--reinforcement", "wolf", "--notes", "Two\nlines")
    saved = cli("prepare", "list", "--json")
    cli("backup", "copy.scarbook")
    cli("export", "campaign", "-o", "copy.json")
    for copy in ("copy.scarbook", "copy.json"):
        cli("prepare", "delete", "Ford")
        cli("restore", copy)
        assert cli("prepare", "list", "--json") == saved
    cli("salvage", "copy.scarbook", "-o", "salvaged.scarbook")
    assert cli("-c", "salvaged.scarbook", "prepare", "list", "--json") == saved
    assert "Ford" not in cli("export", "recap", "--players")
