"""The shipped bestiary, and the group's own foes."""

import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from msgspec.structs import replace

import scarbook as sb
from scarbook import Armor, Attack, BadInput, Campaign, Rider, Sheet, default_rules
from scarbook.bestiary import FoeSearch, foe_from, foes_matching, kinds_in, missing_from, specimen, with_foes
from scarbook.rulesets.files import house_file

RULES = default_rules()


def test_every_shipped_foe_is_whole_and_unlike_the_others():
    assert len(RULES.foes) >= 40
    assert kinds_in(RULES) == ["person", "beast", "undead", "construct", "swarm", "elemental", "dragon"]
    made = [specimen(RULES, name) for name in RULES.foes]
    assert all(one.attacks for one in made)
    assert len({(one.fighter, one.attacks) for one in made}) == len(made)
    assert len({foe.tactics for foe in RULES.foes.values() if foe.tactics}) == len(made)


def test_each_foe_comes_back_the_same_from_a_character_and_over_any_other():
    names = list(RULES.foes)
    saved = {name: foe_from(RULES, specimen(RULES, other)) for name, other in pairwise(names)}
    rules = with_foes(RULES, saved)
    for name, other in pairwise(names):
        expected = specimen(RULES, other)
        assert replace(specimen(rules, name), id=expected.id, name=expected.name) == expected
    assert with_foes(rules, RULES.foes).house == {}


def test_a_character_is_saved_unhurt_with_all_that_is_their_own(tmp_path):
    campaign = Campaign.create(seed=1)
    mask = Armor("Bone Mask", "leather", ("face",), protection=3, durability=2)
    cleaver = Attack("slashing", "Grak’s Cleaver", 2, rider=Rider("poison", -1), pierces=1)
    sheet = Sheet("Grak 2", vigor=30, armor=("helm", mask, "jack"), attacks=("bow", cleaver, "fist"), notes="Roars.")
    campaign.do(sb.Add(replace(sheet, turns=2, traits=("large",), defense=14)))
    fresh = campaign.character("Grak 2")
    campaign.do(sb.Hit("Grak 2", "blunt", at="torso", d12=12))
    campaign.do(sb.SaveFoe("Grak 2", kind="orc"))
    (tmp_path / "house.toml").write_text(house_file(campaign.state().rules), encoding="utf-8")
    for rules in (campaign.state().rules, sb.read_rules(tmp_path / "house.toml")):
        made = specimen(rules, "grak")
        assert (made.fighter, made.attacks, made.turns, made.defense) == (fresh.fighter, fresh.attacks, 2, 14)
        assert (rules.foes["grak"].kind, rules.foes["grak"].tactics) == ("orc", "Roars.")
    assert foes_matching(campaign.state().rules, FoeSearch(ours=True)) == ["grak"]
    with pytest.raises(BadInput, match="already has a foe called grak"):
        campaign.do(sb.SaveFoe("Grak 2"))


def test_a_copy_is_changed_apart_from_its_model_and_undone():
    campaign = Campaign.create()
    campaign.do(sb.CopyFoe("Ghoul", "Pale Ghoul"))
    campaign.do(sb.ArmFoe("pale ghoul", Attack("cold", "chill")))
    campaign.do(sb.EditFoe("pale ghoul", vigor=20, attacks=("chill", "claw"), defense=None))
    rules = campaign.state().rules
    made = specimen(rules, "pale ghoul")
    assert ([one.name for one in made.attacks], made.fighter.vigor, made.defense) == (["chill", "claw"], 20, None)
    assert rules.foes["ghoul"] == RULES.foes["ghoul"]
    for action in (sb.RemoveFoe("pale ghoul"), sb.RemoveFoe("ghoul")):
        campaign.do(action)
    assert campaign.state().rules.house == {"foes": {"ghoul": False}}
    campaign.undo()
    assert campaign.state().rules.house == {}


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (sb.EditFoe("ooze", armor=("helm",)), "has no head"),
        (sb.EditFoe("wolf", traits=("larg",)), "did you mean large"),
        (sb.EditFoe("wolf", rename="ogre"), "already has a foe called ogre"),
        (sb.AddFoes((Sheet("Imp"), Sheet("IMP"))), "Two of these foes"),
        (sb.ArmFoe("wolf", Attack("frost", "chill")), "no damage type"),
    ],
)
def test_a_foe_that_could_not_be_made_is_refused(action, words):
    with pytest.raises(BadInput, match=words):
        Campaign.create().do(action)


def test_a_search_puts_names_first_and_heeds_each_filter():
    assert foes_matching(RULES, FoeSearch("FIRE"))[0] == "fire elemental"
    assert "troll" in foes_matching(RULES, FoeSearch("fire"))
    assert foes_matching(RULES, FoeSearch(kind="undead", trait="mighty")) == ["hollow king"]


def test_commands_take_plurals_say_a_new_foe_in_a_line_and_advise_on_a_clash(cli, tmp_path):
    cli("new", "test.scarbook")
    assert cli("bestiary", "list", "wolves", "--quick").splitlines()[2].startswith("wolf ")
    cli("prepare", "new", "Den")
    assert "wolf ×2, crossbowman ×3" in cli("prepare", "add", "Den", "wolves x2", "3 crossbowmen")
    (tmp_path / "imps.csv").write_text("name,vigor,attacks\nImp,3,claw\n")
    _, change = cli("bestiary", "import", "imps.csv").splitlines()
    assert change.endswith("Vigor 3, claw")
    with pytest.raises(BadInput) as refusal:
        cli("bestiary", "import", "imps.csv")
    assert refusal.value.printed.endswith("You can add --replace.")


def test_an_older_campaign_gains_the_bestiary_only_by_upgrading(tmp_path):
    old = shutil.copy(Path(__file__).parent / "released" / "format-1.scarbook", tmp_path)
    with Campaign.open(old) as campaign:
        assert "ghoul" in missing_from(campaign.state().rules)
        campaign.do(sb.CopyFoe("bandit", "footpad"))
        campaign.do(sb.CopyFoe("wolf", "ghoul"))
        ours = campaign.state().rules.foes["ghoul"]
        campaign.do(sb.UpgradeRules())
        rules = campaign.state().rules
        assert (missing_from(rules), rules.foes.keys() - RULES.foes.keys()) == ([], {"footpad"})
        assert rules.foes["ghoul"] == ours
