"""The attack roll at the table, against figures that were worked by hand."""

import json

import pytest
from typer.testing import CliRunner

import scarbook as sb
from scarbook import Hit
from scarbook.campaign.actions import Share, parse_action
from scarbook.campaign.views.sheets import sheet
from scarbook.cli.app import app
from scarbook.heroes_bane import d20_needed

pytestmark = pytest.mark.usefixtures("format_1")

FOIL = sb.Attack("slashing", "foil", accuracy=1)
TARGE = sb.Armor("targe", "leather", ("left arm",), durability=1, defense=2, adds=True)


@pytest.fixture
def table():
    """Mira adds 4 + 1, and must reach 12 + 2."""
    with sb.Campaign.create(seed=1) as campaign:
        campaign.do(sb.AdoptRules({"parts": {"face": {"aim": 6}, "mass": {"aim": 6}}}))
        mira = sb.Sheet("Mira", attacks=(FOIL,), attack_bonus=4, vigor=40, morale=40)
        guard = sb.Sheet("Guard", defense=12, armor=(TARGE,), vigor=40, morale=40)
        campaign.do(sb.Add((mira, guard, sb.Sheet("Lurker", hidden=True, attack_bonus=-77, attacks=(FOIL,)))))
        yield campaign


def view(table, name, **options):
    return sheet(table.state().rules, table.character(name), **options)


def least_roll(table, target="Guard", **options):
    return next(d20 for d20 in range(1, 21) if not table.rehearse(Hit(target, by="Mira", d20=d20, **options)).missed)


@pytest.mark.parametrize(
    ("options", "least"),
    [
        ({"at": "torso"}, 9),
        ({"at": "face"}, 15),
        ({"dice": {"location": 1}}, 9),
        ({"at": "reckless", "dice": {"location": 1}}, 9),
        ({"at": "face", "type": "psychic"}, 10),
        ({"accuracy": -2}, 12),
        ({"attack_bonus": 0}, 13),
        ({"attack_bonus": -50}, 20),
        ({"attack_bonus": 50}, 1),
    ],
)
def test_the_least_roll_that_lands(table, options, least):
    assert least_roll(table, **options) == least


def test_aiming_is_free_when_turned_off_or_when_there_is_one_part(table):
    table.do(sb.Add(sb.Sheet("Blob", body="shapeless", defense=14)))
    assert least_roll(table, "Blob", at="mass") == 9
    table.do(sb.SetRule("fight.aim", False))
    assert least_roll(table, at="face") == 9


def test_each_term_is_a_line_and_the_sheets_and_the_figure_agree(table):
    table.do(sb.SetRule("conditions.slowed.attack", 3))
    table.do(Hit("Mira", "blunt", "left arm", d12=7))
    table.do(Hit("Guard", "blunt", "left leg", d12=7))
    for condition in ("staggered", "disoriented", "slowed"):
        table.do(sb.Give("Mira", condition))
    entry = table.rehearse(Hit("Guard", by="Mira", at="face", d20=17))
    assert [str(step) for step in entry.steps] == [
        "Attack bonus: attack + 4 [house]",
        "The weapon's accuracy: attack + 1 [house]",
        "Weapon penalty: attack − 1 [house]",
        "Slowed: attack − 3 [house]",
        "Hindered (staggered and disoriented): attack − 2 [house]",
        "Defense 12 [house]",
        "The targe: Defense + 2 [house]",
        "Mobility penalty: Defense − 1 [house]",
        "Knockdown: Defense − 2 [house]",
        "The cost of aiming: Defense + 6 [house]",
        "d20 17 − 1 = 16 against 17: it misses [house]",
        "Guard: the attack misses",
    ]
    assert (view(table, "Mira").attack_bonus, view(table, "Guard").defense) == (-2, 11)
    needed = d20_needed(table.state().rules, table.character("Mira"), table.character("Guard"), FOIL.accuracy)
    assert (needed["face"], needed["torso"], needed["random"]) == (18, 12, 12)


def test_only_the_best_shield_counts_and_only_while_it_is_whole_and_carried(table):
    table.do(sb.AddArmor("Guard", (sb.Armor("lid", "plate", ("right arm",), defense=1),)))
    assert view(table, "Guard").defense == 14
    table.do(Hit("Guard", "acid", "left arm", d12=1))
    assert view(table, "Guard").defense == 13
    table.do(sb.EditArmor("Guard", "lid", defense="+2"))
    assert view(table, "Guard").defense == 15
    table.do(sb.TakeOff("Guard", "lid"))
    assert view(table, "Guard").defense == 12


def test_a_miss_is_logged_and_changes_nothing(table):
    before = table.state().characters
    entry = table.do(Hit("Guard", by="Mira", d20=8))
    assert (entry.title, entry.facts, [roll.name for roll in entry.rolls]) == (
        "Guard missed by Mira's foil",
        (),
        ["d20"],
    )
    assert table.state().characters == before
    assert table.undo().reverses == entry.id


def test_players_learn_of_a_miss_but_no_number_and_no_hidden_attacker(table):
    table.do(Hit("Mira", by="Lurker", d20=19))
    seen = sb.player_view(table, table.character("Mira").id)
    assert [line.text for line in seen.log[-1].lines] == ["Mira: the attack misses"]
    table.do(Hit("Lurker", by="Mira", d20=1))
    table.do(Hit("Mira", "poison", d20=1))
    assert sb.player_view(table, table.character("Mira").id) == seen
    assert "Lurker" not in repr(seen)
    assert "77" not in repr(seen)


def test_a_players_own_numbers_do_not_betray_a_secret_dose(table):
    table.do(sb.AdoptRules({"conditions": {"poisoned": {"defense": 3, "attack": 1, "stops_attack": True}}}))
    table.do(sb.Give("Mira", "poisoned"))
    sheets = [view(table, "Mira", for_gm=for_gm) for for_gm in (True, False)]
    assert [(one.defense, one.attack_bonus, one.cannot_attack) for one in sheets] == [
        (7, 3, ("poisoned",)),
        (10, 4, ()),
    ]


@pytest.mark.parametrize(
    ("d20", "choice", "landed"),
    [(20, None, ("torso", 6)), (20, "neck", ("neck", 5)), (19, "neck", ("torso", 5)), (19, "ask", ("torso", 5))],
)
def test_only_a_natural_20_brings_its_choice(table, d20, choice, landed):
    ((hurt,),) = table.do(Hit("Guard", by="Mira", at="torso", d12=5, d20=d20, natural_20=choice)).hurts.values()
    assert (hurt.location, hurt.severity) == landed


def test_each_target_has_a_d20_and_a_preview_keeps_them(table):
    typed = table.rehearse(Hit(("Guard", "Mira"), "fire", d20=13, each={"Mira": Share(d20=10)}))
    assert typed.title == "Mira hit, and Guard missed, by fire"
    assert table.rehearse(Hit(("Guard", "Mira"), "fire", d20=14, dice={"d20 #2": 9})).missed == [typed.targets[1]]
    previewed = table.preview(Hit(("Guard", "Mira"), "fire", d20="roll")).entry
    assert [roll.name for roll in previewed.rolls if roll.name.startswith("d20")] == ["d20", "d20 #2"]
    assert table.apply().rolls == previewed.rolls


def test_a_chance_that_fails_is_said_in_words_that_suit_any_effect(table):
    table.do(sb.AdoptRules({"parts": {"hand": {"effects": {"jolt": {"chance": 6, "vigor": 1}}}}}))
    entry = table.rehearse(Hit("Mira", "blunt", at="left hand", d12=8, dice={"hand jolt": 5}))
    assert "Hand, jolt: d6 5, needing 6+: nothing comes of it" in [step.text for step in entry.steps]


def test_the_gm_has_the_last_word(table):
    table.do(sb.Give("Mira", "disarmed"))
    for action in (Hit("Guard", by="Mira"), Hit("Guard", by="Mira", d20=9), Hit("Guard", by="Mira", d20=1, lands=True)):
        entry = table.rehearse(action)
        assert not entry.missed
        assert "Mira cannot attack (disarmed)" in entry.steps[0].text
        assert entry.overridden == bool(action.lands)
    assert table.rehearse(Hit("Guard", by="Mira", lands=False)).missed
    assert table.rehearse(Hit("Guard", by="Mira", d20=20, lands=False)).missed


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"d20": 0}, "1 to 20"),
        ({"d20": "-3"}, "1 to 20"),
        ({"d20": "high"}, "1 to 20"),
        ({"at": "nose"}, "nose"),
        ({"type": "soup"}, "soup"),
    ],
)
def test_a_mistake_is_refused_even_on_a_miss(table, given, said):
    with pytest.raises(sb.BadInput, match=said):
        table.do(parse_action({"action": "hit", "target": "Guard", "type": "fire", "d20": 1} | given))


def test_from_a_roster_to_a_miss_and_a_hit_on_the_command_line(tmp_path):
    roster = tmp_path / "roster.toml"
    roster.write_text("""
        [[character]]
        name = "Mira"
        attack_bonus = 4
        attacks = [{ name = "pick", type = "blunt", accuracy = -1, pierces = 2 }]
        [[character]]
        name = "Guard"
        defense = 12
        armor = [{ name = "pavise", material = "mail", covers = ["torso"], defense = 3, adds = true }, "hauberk"]
    """)

    def run(typed, *paths):
        result = CliRunner().invoke(
            app, ["-c", str(tmp_path / "c.scarbook"), *typed.split(), *map(str, paths)], catch_exceptions=False
        )
        return result.stdout

    run("new", tmp_path / "c.scarbook")
    run("import", roster)
    assert run("hit Guard --by Mira --at torso --d20 11 --d12 8").startswith("Guard missed")
    run("hit Guard --by Mira --at torso --d20 12 --d12 8")
    shown = json.loads(run("show Guard --json"))
    assert (shown["defense"], [wound["severity"] for wound in shown["wounds"]]) == (15, [8 - (3 + 3 - 2)])
    assert "Defense 15, attack +0" in run("show Guard")
    assert "rolled: d20" in run("hit Guard --by Mira --d20 roll")


@pytest.mark.parametrize(("d12", "rider_d12", "lines"), [(12, 1, 1), (12, 12, 2), (1, None, 1)])
def test_an_absorbed_rider_has_no_line_to_deny_the_wound(table, d12, rider_d12, lines):
    table.do(sb.AdoptRules({"settings": {"riders_meet_armor": True}}))
    table.do(sb.Add(sb.Sheet("Knight", armor=("cuirass",), vigor=40)))
    dice = {"rider d12": rider_d12} if rider_d12 else {}
    entry = table.do(Hit("Knight", "slashing", "torso", d12=d12, rider=sb.Rider("cold"), dice=dice))
    assert sum(step.kind == "narration" for step in entry.steps) == lines
