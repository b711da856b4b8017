"""A campaign of format 1 plays by its own numbers until its group takes the new ones."""

import shutil
from pathlib import Path

import pytest

from scarbook import Add, Attack, Campaign, Sheet, UpgradeRules, default_rules
from scarbook.characters import make_attack
from scarbook.cli import rules as commands
from tests.format_1 import FORMAT_1


@pytest.fixture
def rules_now(tmp_path):
    path = shutil.copy(Path(__file__).parent / "released" / "format-1.scarbook", tmp_path / "test.scarbook")

    def read():
        with Campaign.open(path) as campaign:
            return campaign.state().rules

    return read


def test_the_whole_difference_is_shown_first_and_house_rules_stay(cli, rules_now):
    before, shipped = rules_now(), default_rules()
    assert (before.parts["face"].aim, before.attacks["torch"], before.traits) == (0, FORMAT_1.attacks["torch"], {})
    preview = cli("rules", "upgrade", "--preview")
    assert rules_now().base == before.base
    for line in (f"parts.face.aim: 0 → {shipped.parts['face'].aim}", "bodies.spider: added", "foes.troll: added"):
        assert line in preview
    assert cli("rules", "upgrade").splitlines()[1:-1] == preview.splitlines()[1:-1]
    after = rules_now()
    assert (after.parts, after.bodies, after.traits, after.foes) == (
        shipped.parts,
        shipped.bodies,
        shipped.traits,
        shipped.foes,
    )
    assert (after.materials["mail"].protection, "cursed" in after.conditions) == (4, True)
    assert "already" in cli("rules", "upgrade")
    cli("undo")
    assert rules_now().base == before.base


@pytest.mark.parametrize(
    ("options", "typed", "taken"), [([], "n\n", False), ([], "\n", False), ([], "y\n", True), (["--yes"], "", True)]
)
def test_a_terminal_is_asked(cli, rules_now, monkeypatch, options, typed, taken):
    monkeypatch.setattr(commands, "can_ask", lambda: True)
    printed = cli("rules", "upgrade", *options, typed=typed)
    assert ("Upgrade?" in printed.partition("parts.face.aim")[2]) == (not options)
    assert (rules_now().base == default_rules().base) == taken


def test_a_saved_attack_follows_its_preset_unless_it_was_made_their_own():
    heirloom = Attack("slashing", name="sword", modifier=3)
    with Campaign.create(rules=FORMAT_1) as campaign:
        campaign.do(Add((Sheet("Kay", attacks=("sword",)), Sheet("Bors", attacks=(heirloom,)))))
        campaign.do(UpgradeRules())
        assert campaign.character("Kay").attacks == (make_attack(default_rules(), "sword"),)
        assert campaign.character("Kay").attacks != (make_attack(FORMAT_1, "sword"),)
        assert campaign.character("Bors").attacks == (heirloom,)


def test_the_difference_says_what_a_new_rule_does_and_leaves_out_what_stays(cli, rules_now):
    lines = [line.strip() for line in cli("rules", "upgrade", "--preview").splitlines()]
    assert "parts.head.effects.vigor: added (band minor; vigor 2)" in lines
    moves = [line.partition(": ")[2].split(" → ") for line in lines if " → " in line]
    assert moves and all(before != after for before, after in moves)
