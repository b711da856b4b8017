"""Comparing a character's values, what an answer says of its rules, and the fearless."""

import json
from pathlib import Path

import pytest

from scarbook import BadInput

pytestmark = pytest.mark.usefixtures("format_1")


def scenario(vigor=12, protection=3, durability=4):
    numbers = f"protection = {protection}, durability = {durability}"
    coat = f'{{ name = "coat", material = "mail", covers = ["torso"], {numbers} }}'
    return f'attack = "sword"\n[target]\nname = "Sir A. Guard"\nvigor = {vigor}\narmor = [{coat}]\n'


def roster(count=2, attack_bonus=1, modifier=0):
    bandits = f'name = "Bandit"\nfoe = "bandit"\ncount = {count}\n'
    mira = f'name = "Mira"\nattack_bonus = {attack_bonus}\n'
    blade = f'attacks = [{{ name = "blade", type = "slashing", modifier = {modifier} }}]\n'
    return f"[[character]]\n{bandits}[[character]]\n{mira}{blade}"


@pytest.fixture
def ask(cli):
    def run(question, text, *options):
        Path("it.toml").write_text(text)
        seeded = ("--trials", 300, "--seed", 1) if question == "fight" else ()
        return json.loads(cli("odds", question, "it.toml", *seeded, *options, "--json"))

    return run


@pytest.mark.parametrize(
    ("question", "file", "setting", "key", "values"),
    [
        ("endure", scenario, "target.vigor", "vigor", (5, 20)),
        ("endure", scenario, "character.sir a. guard.armor.Coat.protection", "protection", (0, 6)),
        ("endure", scenario, "target.armor.coat.durability", "durability", (0, 1)),
        ("fight", roster, "Bandit.count", "count", (1, 4)),
        ("fight", roster, "character.Mira.attack-bonus", "attack_bonus", (-3, 9)),
        ("fight", roster, "Mira.attacks.blade.modifier", "modifier", (-3, 5)),
    ],
)
def test_a_varied_value_gives_what_a_file_with_that_value_does(ask, question, file, setting, key, values):
    answers = ask(question, file(), "--vary", f"{setting}={values[0]},{values[1]}")["answers"]
    figure = "down_by_round" if question == "endure" else "wins"
    expected = [ask(question, file(**{key: value}))[figure] for value in values]
    assert [one[figure] for one in answers.values()] == expected
    assert expected[0] != expected[1]


def test_a_value_against_a_rule_keeps_what_a_character_has_lost(cli, ask):
    cli("new")
    cli("add", "Mira")
    cli("set", "Mira", "--vigor", "9")
    grid = ("--vary", "Mira.vigor=12,20", "--vary", "settings.vigor=12,30")
    answers = json.loads(cli("odds", "compare", "endure", "Mira", "--type", "blunt", *grid, "--json"))["answers"]
    starts = {name: one["assumptions"][1].partition(",")[0][-2:] for name, one in answers.items()}
    assert starts == {"12, 12": " 9", "12, 30": " 9", "20, 12": "17", "20, 30": "17"}


@pytest.mark.parametrize(
    ("question", "setting", "complaint"),
    [
        ("fight", "Bandti.count=1,2", "did you mean Bandit"),
        ("fight", "target.vigor=1,2", "no target"),
        ("fight", "character.Mira.vigro=1,2", "did you mean vigor"),
        ("fight", "character.Mira=1,2", "is named like"),
        ("fight", "Mira.vigor=0,2", "from 1 to"),
        ("fight", "Mira.vigor=false,2", "whole number"),
        ("fight", "Mira.vigor=1..40", "from 2 to 12"),
        ("endure", "target.armor.cote.protection=1,2", "coat"),
        ("endure", "target.count=1,2", "Only a fight"),
        ("endure", "material.mail.protection=1,2", "did you mean materials"),
    ],
)
def test_a_value_that_is_no_ones_is_refused(ask, question, setting, complaint):
    with pytest.raises(BadInput, match=complaint):
        ask(question, roster() if question == "fight" else scenario(), "--vary", setting)


def test_json_says_which_rules_were_used(ask):
    Path("thin.toml").write_text("[materials.mail]\nprotection = 1\n")
    shipped = {"name": "the shipped rules", "changed": {}}
    thin = {"name": "the rules in thin.toml", "changed": {"materials.mail.protection": 1}}
    assert ask("blow", scenario())["rules"] == shipped
    assert ask("blow", scenario(), "--rules", "thin.toml")["rules"] == thin
    sides = ask("blow", scenario(), "--rules", "shipped", "--rules", "thin.toml")["answers"]
    assert [one["rules"] for one in sides.values()] == [shipped, thin]


@pytest.mark.parametrize("question", ["blow", "endure", "aim", "matchups"])
def test_no_report_gives_morale_figures_for_the_fearless(cli, question):
    Path("living.toml").write_text(scenario())
    Path("dead.toml").write_text(scenario() + 'traits = ["undead"]\n')
    assert "Morale" in cli("odds", question, "living.toml", "--csv")
    assert "Morale" not in cli("odds", question, "dead.toml", "--csv")
