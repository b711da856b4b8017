from collections import Counter
from fractions import Fraction

import pytest

from scarbook import BadInput, Blow, Override, Rider, TableDice, Unanswered, chances, house_rules, strike
from scarbook.heroes_bane import anatomy, locate, repaired
from tests.rules.table import RULES, blow, fighter, hit, names, piece

pytestmark = pytest.mark.usefixtures("format_1")


@pytest.mark.parametrize(
    ("protection", "twelfths"), [(0, (0, 3, 3, 3, 2, 1)), (2, (2, 3, 3, 3, 1, 0)), (3, (3, 3, 3, 3, 0, 0))]
)
def test_the_band_table(protection, twelfths):
    target = fighter(piece("mail", protection=protection))
    odds = chances(lambda dice: strike(RULES, target, Blow("blunt", "torso"), dice).hurts[0].band)
    assert tuple(odds.get(band, 0) * 12 for band in RULES.bands) == twelfths


def test_the_guard_is_down_by_round_four_as_often_as_worked_out():
    from msgspec.structs import replace

    from scarbook import end_round, suffer

    def a_round(target, dice):
        target = end_round(RULES, suffer(RULES, target, strike(RULES, target, Blow("slashing"), dice)))[0]
        bleeding = tuple(replace(held, wound=None) for held in target.conditions if held.name == "bleeding")
        return None if target.down else replace(target, wounds=(), wounds_taken=0, morale=20, conditions=bleeding)

    standing = {fighter("helm", "hauberk", "boots", vigor=12): Fraction(1)}
    for _ in range(4):
        later = Counter()
        for target, chance in standing.items():
            for after, then in chances(lambda dice, target=target: a_round(target, dice)).items():
                later[after] += chance * then
        standing = {target: chance for target, chance in later.items() if target}
    assert float(1 - sum(standing.values())) == pytest.approx(0.432499, abs=5e-7)


def test_the_working_is_a_line_a_step_with_its_origin():
    assert [str(step) for step in blow(fighter("hauberk"), "blunt", "torso", 8).steps] == [
        "Aimed at the torso [stated]",
        "hauberk (mail): Protection 3 [house]",
        "d12 8 − hauberk 3 = 5, Minor Injury [stated]",
        "Minor Injury: −2 Vigor [house]",
        "Blunt, force: −1 Vigor [house]",
    ]


def test_two_against_protection_five_is_absorbed():
    after = hit(fighter("hauberk"), "slashing", "torso", 2)
    assert after == fighter("hauberk")


def test_twelve_and_one_on_bare_flesh_is_twelve():
    assert blow(fighter(), "blunt", "torso", 12, natural_20="severity").hurts[0].severity == 12


def test_severity_is_held_once_after_armor():
    after = hit(fighter("hauberk"), "blunt", "torso", 12, natural_20="severity")
    assert (after.wounds[0].severity, after.armor[0].durability) == (10, 3)


def test_two_bracers_of_one_name_protect_and_wear_apart():
    target = fighter(*(piece("leather", f"{side} arm", name="bracer") for side in ("left", "right")))
    target = hit(hit(target, "acid", "left arm", 1), "acid", "left arm", 1)
    assert [one.durability for one in target.armor] == [0, 4]
    assert [blow(target, "blunt", f"{side} arm", 5).hurts[0].severity for side in ("left", "right")] == [5, 3]


@pytest.mark.parametrize("layers", ["best", "sum"])
def test_mail_over_cloth_takes_the_piercing_adjustment_once(layers):
    rules = house_rules({"settings": {"layers": layers}})
    hurt = blow(fighter(piece("mail"), piece("cloth")), "piercing", "torso", 10, rules).hurts[0]
    assert (hurt.severity, hurt.piece, hurt.wear) == (7, 0, 1)


def test_layers_add_up_only_under_the_setting():
    target = fighter(piece("leather"), piece("mail"))
    summed = house_rules({"settings": {"layers": "sum"}})
    assert [blow(target, "blunt", "torso", 9, rules).hurts[0].severity for rules in (RULES, summed)] == [6, 4]


def test_a_piece_protects_against_the_blow_that_destroys_it_and_can_be_repaired():
    after = hit(fighter(piece("leather", durability=1)), "blunt", "torso", 9)
    assert (after.wounds[0].severity, after.armor[0].durability) == (7, 0)
    assert blow(after, "blunt", "torso", 9).hurts[0].piece is None
    assert repaired(after.armor[0], 5).durability == 1


def test_shock_shows_alone_on_an_absorbed_blow_and_adds_only_under_the_setting():
    adding = house_rules({"settings": {"shock_adds": True}})
    target = fighter(piece("plate"))
    assert [blow(target, "blunt", "torso", d12).vigor for d12 in (1, 5)] == [1, 2]
    assert [blow(target, "blunt", "torso", d12, adding).vigor for d12 in (1, 5)] == [1, 3]
    assert blow(target, "blunt", "torso", 1, modifier=-1).vigor == 0


def test_slashing_on_bare_flesh_has_a_modifier_only_under_the_setting():
    weak = house_rules({"types": {"slashing": {"bare_flesh": -2}}})
    assert blow(fighter(), "slashing", "torso", 8, weak).hurts[0].severity == 6
    assert blow(fighter(piece("cloth")), "slashing", "torso", 8, weak).hurts[0].severity == 7


def test_lightning_rolls_to_conduct_once_and_only_on_metal():
    for armor, asked in (([piece("leather")], 0), ([piece("plate"), piece("mail")], 1)):
        dice = TableDice()
        strike(RULES, fighter(*armor), Blow("lightning", "torso"), dice)
        assert [roll.name for roll in dice.rolls].count("conducts") == asked


def test_a_moved_blow_keeps_its_d12_and_meets_the_new_armor():
    hurt = blow(fighter("hauberk"), "blunt", "torso", 8, natural_20="neck").hurts[0]
    assert (hurt.location, hurt.severity, hurt.piece) == ("neck", 8, None)


def test_a_natural_20_can_be_chosen_after_the_d12():
    with pytest.raises(Unanswered) as asked:
        strike(RULES, fighter(), Blow("blunt", "left hand", natural_20="ask"), TableDice())
    assert asked.value.options == ("severity", "left arm")
    assert [roll.name for roll in asked.value.rolls] == ["d12"]


@pytest.mark.parametrize(
    ("damage", "at", "d12", "options", "message"),
    [
        ("blunt", "torso", 13, {}, "A d12 shows 1 to 12"),
        ("blunt", "arm", 1, {}, "Which arm: left arm or right arm"),
        ("blunt", "tail", 1, {}, "no humanoid location 'tail'"),
        ("slashng", "torso", 1, {}, "did you mean slashing"),
        ("blunt", "left arm", 1, {"natural_20": "right hand"}, "does not adjoin"),
        ("psychic", None, 1, {"natural_20": "head"}, "can only be severity"),
        ("blunt", "torso", 1, {"override": Override(wear=1)}, "not on armor"),
        ("blunt", "torso", 1, {"override": Override(skip=("bleding",))}, "did you mean bleeding"),
    ],
)
def test_a_wrong_blow_is_refused_by_name(damage, at, d12, options, message):
    with pytest.raises(BadInput, match=message):
        blow(fighter(), damage, at, d12, **options)


def test_names_are_taken_in_any_spelling():
    assert blow(fighter(), "BLUNT", "Left_Arm", 5) == blow(fighter(), "blunt", "left-arm", 5)


def test_the_humanoid_has_fourteen_locations_with_these_neighbors():
    neighbors = {here: set(there) for here, there in anatomy(RULES, "humanoid").adjacent.items()}
    assert len(neighbors) == 14
    assert neighbors["torso"] == {"neck", "back", "groin", "left arm", "right arm"}
    assert neighbors["neck"] == {"face", "head", "torso", "back"}
    assert neighbors["right leg"] == {"groin", "right foot"}
    assert all(here in neighbors[there] for here in neighbors for there in neighbors[here])


def test_legs_adjoin_the_torso_only_without_a_groin():
    assert set(anatomy(RULES, "wyvern").adjacent["left leg"]) == {"torso", "left foot"}
    assert set(anatomy(RULES, "wyvern").adjacent["back"]) == {"neck", "torso", "left wing", "right wing", "tail"}


@pytest.mark.parametrize("body", RULES.bodies)
@pytest.mark.parametrize("at", [None, "Random", "reckless"])
def test_every_location_of_a_body_can_come_up_and_no_other(body, at):
    odds = chances(lambda dice: locate(anatomy(RULES, body), at, dice, []))
    assert set(odds) == set(anatomy(RULES, body).parts)
    assert sum(odds.values()) == 1
    assert set(RULES.bodies[body].table.values()) == {place.split()[-1] for place in odds}


def test_a_serpent_is_never_hit_in_the_hand():
    target = fighter(body="serpent")
    struck = chances(lambda dice: strike(RULES, target, Blow("acid", "reckless"), dice).hurts[0].location)
    assert set(struck) == {"face", "head", "neck", "torso", "back", "tail"}


def test_a_rider_needs_a_wound_and_meets_only_a_seal():
    venom = {"rider": Rider("poison"), "dice": {"rider d12": 8}}
    assert len(blow(fighter(piece("plate")), "piercing", "torso", 5, **venom).hurts) == 1
    for sealed, severity in ((False, 8), (True, 4)):
        second = blow(fighter(piece("plate", sealed=sealed)), "piercing", "torso", 6, **venom).hurts[1]
        assert (second.location, second.severity, second.wear) == ("torso", severity, 0)


def test_the_gm_can_override_any_part():
    override = Override(severity=9, vigor=1, wear=2, penalty=3, skip=("leg knockdown", "bleeding"), add=("panic",))
    target = fighter(piece("mail", "legs"))
    after = hit(target, "slashing", "left leg", 1, override=override)
    assert (after.vigor, after.morale, after.armor[0].durability) == (39, 19, 4)
    assert (after.penalties, names(after)) == ({"mobility": 3}, {"panic"})
    assert (
        sum(step.kind == "override" for step in blow(target, "slashing", "left leg", 1, override=override).steps) == 7
    )
