import re
from fractions import Fraction

import pytest

from scarbook import Add, Attack, BadInput, Campaign, Rider, Sheet, chances, end_round, house_rules
from scarbook.campaign.actions import SetRule
from scarbook.campaign.actions.settings import check_rules_suit_characters
from scarbook.characters import make_character
from scarbook.fields import fields_of
from scarbook.heroes_bane import anatomy, locate
from scarbook.reading import parse_toml
from scarbook.rulesets import default_rules, differences, values, with_value
from scarbook.rulesets.files import house_file
from scarbook.rulesets.house import as_data
from scarbook.rulesets.schema import Tables
from tests.rules.table import RULES, blow, fighter, hit, names


def house(text):
    return house_rules(parse_toml(text))


def test_the_shipped_rules_pass_their_own_check():
    assert differences(default_rules(), house_rules({})) == []
    assert differences(default_rules(), house_rules(as_data(default_rules()))) == []


def test_only_the_games_own_numbers_are_called_stated():
    rules = default_rules()
    numbers = {path for path, value in values(rules).items() if type(value) is int and rules.origin(path) == "stated"}
    assert numbers == {"settings.natural_20_bonus", "types.blunt.shock", "rhuna.injury_token", "rhuna.flare_fatigue"}


def test_a_changed_rule_is_house_and_its_neighbors_keep_their_origin():
    rules = house('bands.light.range = "1-4"\nbands.minor.range = "5-6"\nbodies.humanoid.die = "1d10"')
    assert [rules.origin(f"bands.{band}.range") for band in ("light", "serious")] == ["house", "stated"]
    assert rules.origin("bodies.humanoid.table.1") == "stated"
    assert [step.origin for step in blow(fighter(), "acid", None, 4, rules).steps[:2]] == ["house", "house"]


def test_a_house_severity_die_is_not_passed_off_as_the_games():
    assert blow(fighter(), "acid", "torso", 4, house('settings.severity_die = "2d6"')).steps[1].origin == "house"


def test_the_examples_in_a_new_house_file_all_work():
    rules = house(re.sub(r"(?m)^#(?: (?=\[|\S+ =|\".*\" =)|$)", "", house_file(RULES)))
    target = hit(fighter("bone mask", rules=rules), "necrotic", "face", 9, rules=rules, dice={"rot": 4})
    assert (target.wounds[0].severity, "withering" in names(target)) == (7, True)
    assert end_round(rules, target)[0].vigor == target.vigor - 1
    assert "heavy impact" not in rules.types["blunt"].effects
    assert rules.origin("injuries.Salt Cough.type") == "house"
    assert rules.origin("injuries.Iron Brace.type") == "stated"
    assert house(house_file(rules)).house == rules.house


def test_a_body_can_roll_on_any_dice():
    rules = house('[bodies.crab]\ndie = "2d6"\ntable = { "6 or less" = "legs", 7 = "Torso", "8+" = "left hand" }')
    odds = chances(lambda dice: locate(anatomy(rules, "crab"), None, dice, []))
    assert odds == {
        "left leg": Fraction(5, 24),
        "right leg": Fraction(5, 24),
        "torso": Fraction(1, 6),
        "left hand": Fraction(5, 12),
    }


def test_keys_and_names_are_taken_in_any_spelling():
    rules = house('[Types.SLASHING.Effects.Deep_Cut]\nGives = "Organ-Damage"\n"Up to" = "Critical"')
    assert rules.types["slashing"].effects["deep cut"].gives == ("organ damage",)


def test_false_removes_an_entry_but_sets_a_switch():
    rules = house("types.poison.secret = false\nfoes.ogre = false\ntypes.fire.armor.cloth.ignored = false")
    assert (rules.types["poison"].secret, "ogre" in rules.foes) == (False, False)
    assert rules.types["fire"].armor["cloth"].ignored is False


def test_one_row_of_a_table_can_be_set():
    rules = with_value(RULES, "bodies.humanoid.table.8", "arm")
    assert "left hand" not in anatomy(rules, "humanoid").parts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('bands.minor.range = "5-6"', "bands: There is a gap: nothing covers 4."),
        ('bands.minor.range = "3-7"', "bands: There is an overlap: more than one row covers 3 and 7."),
        ('bodies.wyvern.die = "d12"', "bodies.wyvern.table: There is a gap: nothing covers 11-12."),
        ('bodies.wyvern.die = "d9"', "bodies.wyvern.table: A d9 never rolls 10"),
        (
            'bodies.blob = { die = "d4", table = { 1-4 = "ooze" } }',
            "bodies.blob.table.1-4: There is no location 'ooze'",
        ),
        ('bodies.blob = { die = "d4" }', "bodies.blob.table: This must be given."),
        ("materials.mail.protecton = 4", "materials.mail: There is no key 'protecton': did you mean protection?"),
        ("material.mail.protection = 4", "did you mean materials?"),
        ("materials.mail.protection = -1", "materials.mail.protection: '-1' must be a whole number from 0 to 99."),
        ("materials.mail = 4", "materials.mail: A table of keys and values is needed"),
        ('materials.mail.origin = "stated"', "There is no key 'origin'"),
        ('types.fire.effects.dread.gives = ["fear"]', "types.fire.effects.dread.gives: There is no condition 'fear'"),
        ("conditions.bleeding = false", "There is no condition 'bleeding'"),
        ("conditions.collapsed = false", "The game needs this condition"),
        ('conditions.dazed.lasts = "rounds"', "conditions.dazed.rounds: A condition that lasts some rounds"),
        ('types.fire.effects.idle.band = "light"', "this effect does nothing"),
        ("rhuna.draw = 9", "rhuna.draw: A bag of 8 cannot give a draw of 9."),
        ('scars.new.injuries = ["Bad Back"]', "scars.new.injuries: There is no Injury"),
        ("[materials.mail]\n[materials.Mail]", "'Mail' is given twice."),
        ("settings.vigor = ", "This is not valid TOML"),
    ],
)
def test_a_fault_is_refused_with_its_place(text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        house(text)


def test_a_fault_is_data():
    with pytest.raises(BadInput) as caught:
        house('parts.head.stand_in = "nek"')
    error = caught.value
    assert (error.shape, error.field, error.candidates) == (Tables, ("parts", "head", "stand_in"), ("neck",))


def test_every_key_has_a_label_and_help():
    def declared(shape):
        for field in fields_of(shape).values():
            yield field
            if inner := (field.item or field).struct:
                yield from declared(inner)

    found = list(declared(Tables))
    assert len(found) > 150
    assert [one.name for one in found if not (one.label[0].isupper() and one.help.endswith("."))] == []


def test_a_removed_type_takes_with_it_only_what_refers_to_it():
    rules = house("types.crushing = false\ntypes.poison = false\ntypes.sonic = false")
    assert set(RULES.attacks) - set(rules.attacks) == {"boulder"}
    assert (rules.foes["ogre"].attacks, rules.attacks["sting"].rider) == ((), None)
    assert set(RULES.scars) - set(rules.scars) == {"shaken chest", "poisoned limb", "venom", "thunder"}
    assert rules.scars["broken face"].types == ("blunt",)
    assert house("").foes["ogre"].attacks == ("boulder",)


@pytest.mark.usefixtures("format_1")
def test_a_removed_material_takes_its_pieces_and_no_effect_grows_wider():
    rules = house("materials.cloth = false\nmaterials.leather = false")
    assert set(rules.types["fire"].effects) == {"dread", "panic", "smoke"}
    assert list(rules.types["piercing"].armor) == ["plate"]
    assert ("leathers" in rules.kits, rules.kits["full mail"]) == (False, ("coif", "hauberk", "chausses"))
    assert (rules.foes["bandit"].armor, rules.materials["hide"].acts_as) == ((), None)


@pytest.mark.parametrize(
    "text",
    [
        'types.sonic = false\nattacks.shout.type = "sonic"',
        "materials.mail = false\ntypes.fire.armor.mail.add = 1",
        'parts.arm.plural = "limbs"',
    ],
)
def test_what_the_group_wrote_or_did_not_remove_is_never_dropped(text):
    with pytest.raises(BadInput, match="There is no"):
        house(text)


def test_a_file_can_change_how_a_condition_lasts():
    rules = house('conditions.burning.lasts = "treated"\nconditions.shock.lasts = "rounds"')
    assert (rules.conditions["burning"].rounds, rules.conditions["shock"].rounds) == (0, 2)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("types.slashing", False, "damage type slashing, which the sword of Ash and the sword of Bo have."),
        ("types.acid", False, "damage type acid, which the spit of Bo has."),
        ("materials.mail", False, "material mail, which Ash has."),
        ("parts.tail.plural", "tails", "location tail, which the spit of Bo has."),
    ],
)
def test_rules_that_would_break_a_character_are_refused_with_who(tmp_path, path, value, message):
    with Campaign.create(tmp_path / "c.scarbook") as campaign:
        campaign.do(Add(Sheet("Ash", armor=("coif", "hauberk"), attacks=("sword",))))
        campaign.do(Add(Sheet("Bo", attacks=("sword", Attack("blunt", "spit", at="tail", rider=Rider("acid"))))))
        with pytest.raises(BadInput, match=re.escape(message)):
            campaign.do(SetRule(path, value))
        # A saved attack is a copy, which does not need its preset.
        campaign.do(SetRule("attacks.sword", False))
        assert campaign.state().rules.house == {"attacks": {"sword": False}}


def test_an_attack_that_was_already_broken_bars_no_other_change():
    people = [make_character(RULES, Sheet("Ash", attacks=("boulder",)))]
    broken = house("types.crushing = false")
    check_rules_suit_characters(with_value(broken, "settings.vigor", 9), people, before=broken)
    with pytest.raises(BadInput, match="the boulder of Ash"):
        check_rules_suit_characters(broken, people, before=RULES)


@pytest.mark.parametrize(
    ("lasts", "ends"),
    [("rounds", True), ("draining", True), ("delayed", True), ("cleared", False), ("wound", False)],
)
def test_someone_who_has_a_condition_plays_on_when_its_lasting_changes(lasts, ends):
    target = hit(fighter(), "slashing", "left arm", 7)
    assert "bleeding" in names(target)
    after, _ = end_round(with_value(RULES, "conditions.bleeding.lasts", lasts), target)
    assert (after.vigor, "bleeding" not in names(after)) == (target.vigor - 1, ends)
