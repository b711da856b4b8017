"""Injury tables in play, against figures worked by hand."""

import tomllib
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scarbook import Add, BadInput, Blow, Campaign, Hit, Override, Rider, Sheet, end_round, house_rules, strike, suffer
from scarbook.campaign.actions.settings import AdoptRules
from scarbook.heroes_bane import dice_names
from scarbook.names import fold
from scarbook.odds import blow_odds
from scarbook.rulesets import differences
from scarbook.rulesets.cells import Clause, Gain, clauses_text, parse_clauses
from scarbook.rulesets.files import house_file
from scarbook.rulesets.injury_tables import InjuryRow, cell_problems, new_conditions, rows_of, table_of
from tests.rules.table import RULES, blow, fighter, hit, names, piece

pytestmark = pytest.mark.usefixtures("format_1")

FULL = "Severity | Injury | Vigor | Morale | Conditions | Penalty | Heals\n"


def ruled(**tables):
    return house_rules({"injury_tables": tables})


def table(rows, types=(), at=(), **more):
    return {"rows": rows, "types": list(types), "at": list(at), **more}


def result(rules, damage, at, d12, *armor, **options):
    outcome = blow(fighter(*armor), damage, at, d12, rules=rules, **options)
    return outcome.vigor, outcome.morale, set(outcome.conditions), outcome.hurts[0].penalty


ROW = FULL + "7-9 | Row | 10 | 5 | slowed | 3 | 2 weeks"


def test_each_kind_of_table_replaces_its_own_share():
    # By the house rules a serious blunt blow costs 3 + 1 Vigor and 1 Morale, and fractures. A leg is knocked down.
    assert result(RULES, "blunt", "left leg", 8) == (4, 1, {"fracture", "knockdown"}, 1)
    assert result(ruled(t=table(ROW, ["blunt"])), "blunt", "left leg", 8) == (10, 5, {"slowed", "knockdown"}, 3)
    assert result(ruled(t=table(ROW, at=["limb"])), "blunt", "left leg", 8) == (14, 6, {"slowed", "fracture"}, 3)
    assert result(ruled(t=table(ROW, ["blunt"], ["leg"])), "blunt", "left leg", 8) == (10, 5, {"slowed"}, 3)
    # The torso adds 1 Vigor, and has no penalty to take.
    assert result(ruled(t=table(ROW, ["blunt"])), "blunt", "torso", 8) == (11, 5, {"slowed"}, 0)


def test_a_severity_with_no_row_falls_to_a_less_particular_table_and_then_to_the_house():
    rules = ruled(
        leg=table("Severity | Vigor\n8 | 30", ["blunt"], ["leg"]),
        limb=table("Severity | Vigor\n7-8 | 20", ["blunt"], ["limb"]),
        blunt=table("Severity | Vigor\n6-8 | 10", ["blunt"]),
        any=table("Severity | Vigor\n5-8 | 9"),
    )
    assert [result(rules, "blunt", "left leg", d12)[0] for d12 in range(4, 10)] == [3, 9, 10, 20, 30, 4]


def test_a_missing_column_is_left_to_the_house_and_an_empty_cell_is_none():
    words = ruled(t=table("Severity | Injury | Description\n8 | Split shin | It will not bear weight.", ["blunt"]))
    assert result(words, "blunt", "left leg", 8) == result(RULES, "blunt", "left leg", 8)
    assert blow(fighter(), "blunt", "left leg", 8, rules=words).hurts[0].words.name == "Split shin"
    assert blow(fighter(), "blunt", "left leg", 7, rules=words).hurts[0].words is None
    empty = ruled(t=table(FULL + "8", ["blunt"], ["leg"]))
    assert result(empty, "blunt", "left leg", 8) == (0, 0, set(), 0)
    assert hit(fighter(), "blunt", "left leg", 8, rules=empty).wounds[0].days_left is None


def test_armor_keeps_its_say():
    rules = ruled(t=table(FULL + "1-12", ["blunt", "fire", "acid"], ["torso"]))
    assert result(rules, "blunt", "torso", 10, piece("plate"), dice={"heavy impact": 5}) == (1, 0, {"fracture"}, 0)
    assert result(rules, "blunt", "torso", 10) == (0, 0, set(), 0)
    assert result(rules, "fire", "torso", 5, piece("cloth"))[2] == {"burning"}
    assert blow(fighter(piece("mail")), "acid", "torso", 11, rules=rules).hurts[0].wear == 3
    assert result(ruled(t=table(ROW, ["blunt"])), "blunt", "head", 12, piece("plate", "head"))[0] == 10


def test_a_rider_uses_only_its_types_table():
    rules = ruled(
        own=table("Severity | Vigor\n1+ | 1d4", ["fire"]),
        both=table("Severity | Vigor\n1+ | 50", ["fire"], ["torso"]),
    )
    dice = {"rider d12": 5, "rider vigor": 3}
    outcome = blow(fighter(), "slashing", "torso", 2, rules=rules, dice=dice, rider=Rider("fire"))
    assert [hurt.vigor for hurt in outcome.hurts] == [1, 3]


DICEY = FULL + "1+ | Gash | 1d4+1 | 1d2 | bleeding; staggered 1d3 rounds, fracture on 5+, chilled 1d4 | 1d2 | 2d6 days"


def test_every_amount_is_a_named_die_that_can_be_typed_in(tmp_path):
    faces = {
        "vigor": 5,
        "morale": 2,
        "staggered rounds": 3,
        "fracture": 5,
        "chilled amount": 4,
        "penalty": 2,
        "heals": 9,
    }
    with Campaign.create(tmp_path / "c.scarbook") as campaign:
        campaign.do(AdoptRules({"injury_tables": {"t": table(DICEY, ["slashing"], book=True)}}))
        campaign.do(Add(Sheet("Ada")))
        entry = campaign.do(Hit("Ada", "slashing", "left arm", 2, dice=faces))
        ada = campaign.character("Ada").fighter
    held = {one.name: (one.amount, one.rounds) for one in ada.conditions}
    assert held == {"bleeding": (1, 0), "staggered": (1, 3), "fracture": (1, 0), "chilled": (4, 0)}
    [wound] = ada.wounds
    assert (ada.vigor, ada.morale, wound.name, wound.band, wound.penalty, wound.days_left) == (
        7,
        4,
        "Gash",
        "light",
        2,
        9,
    )
    assert {roll.by for roll in entry.rolls} == {"table"}
    assert {step.origin for step in entry.steps if step.text.startswith(("Table", "Gash"))} == {"book"}


def test_the_odds_of_dice_amounts():
    rules = ruled(t=table("Severity | Vigor | Conditions\n1+ | 1d3-2 | 2 Vigor and panic on 5+", ["acid"], ["arm"]))
    odds = blow_odds(rules, fighter(), Blow("acid", "left arm"))
    assert odds.vigor == {0: Fraction(4, 9), 1: Fraction(2, 9), 2: Fraction(2, 9), 3: Fraction(1, 9)}
    assert odds.conditions == {"panic": Fraction(1, 3)}


def test_no_two_dice_of_one_blow_share_a_name():
    both = "Severity | Vigor | Conditions\n1+ | 1d4, 1d4 | 1d4 Vigor, panic on 2+, panic on 3+"
    house = {"types": {"fire": {"effects": {"panic": {"morale": 1}}}}}
    rules = house_rules(house | {"injury_tables": {"a": table(both, ["fire"]), "b": table(both, at=["torso"])}})
    asked = []

    class Noting:
        def roll(self, name, die, cuts=()):
            asked.append(name)
            return die.faces[-1]

    from_the_top = Blow("fire", "torso", rider=Rider("fire"))
    strike(rules, fighter(), from_the_top, Noting())
    assert len(asked) == len(set(asked)) == 19
    assert set(asked) <= set(dice_names(rules))


def test_a_condition_is_never_shortened_by_gaining_it_again():
    rules = ruled(t=table("Severity | Conditions\n1 | staggered 4\n2 | staggered 1 round", ["acid"]))
    target = hit(hit(fighter(), "acid", "torso", 1, rules=rules), "acid", "torso", 2, rules=rules)
    left = []
    for _ in range(4):
        target = end_round(rules, target)[0]
        left.append("staggered" in names(target))
    assert left == [True, True, True, False]


def test_the_gm_can_skip_a_rows_effects_and_choose_its_severity():
    rules = ruled(t=table(ROW, ["blunt"], ["leg"]))
    override = Override(severity=8, skip=("vigor", "slowed"))
    assert result(rules, "blunt", "left leg", 1, override=override) == (0, 5, set(), 3)


def test_every_bad_cell_is_named():
    rows = [
        InjuryRow("0", vigor="lots", conditions="collapsed 3 rounds"),
        InjuryRow("1-3", vigor="2 Morale", conditions="dazed 1d4 rounds", heals="soon"),
        InjuryRow("3", vigor="1d5000", conditions="fracture on 7+", penalty="1 on 5+"),
        InjuryRow("13", conditions="fracture 2", morale="1 at knee"),
        InjuryRow("4+", vigor="−2", conditions="Staggered (1d3 rounds); Organ-damage.", heals="3", penalty="—"),
    ]
    assert {(one.row, one.column) for one in cell_problems(RULES, rows)} == {
        (0, "severity"), (0, "vigor"), (0, "conditions"), (1, "vigor"), (1, "conditions"), (1, "heals"),
        (2, "severity"), (2, "vigor"), (2, "conditions"), (2, "penalty"), (3, "severity"), (3, "conditions"),
        (3, "morale"),
    }  # fmt: skip
    assert new_conditions(RULES, rows) == {"dazed": Gain("dazed", None, "1d4")}


@pytest.mark.parametrize(
    ("made", "complaint"),
    [
        (table("Severity | Vigor\n4 | lots"), "injury_tables.t.rows: In the Vigor of the row for '4': 'lots' is not"),
        (table("Vigor\n4"), "one of them must be Severity"),
        (table("Severity | Vigour\n4 | 1"), "did you mean vigor"),
        (table("Severity | Vigor\n4 | 1 | 2"), "more cells than there are columns"),
        (table(""), "must name the columns"),
        (table("Severity\n4", ["psychic"], ["head"]), "has no location"),
        (table("Severity\n4", ["psychick"]), "did you mean psychic"),
    ],
)
def test_rules_with_a_bad_table_are_refused(made, complaint):
    with pytest.raises(BadInput, match=complaint):
        ruled(t=made)


words = st.text(max_size=12).map(lambda text: " ".join(text.split()))
named = st.sampled_from(["on fire", "at bay", "for", "d", "x and y", "2 left feet"]) | words.map(fold).filter(
    lambda name: name and name == fold(name) and not set(name) & set("−–")
)
amounts = st.integers(1, 9) | st.sampled_from(["d4", "2d6+1", "1d4-1"])
clauses = st.builds(
    Clause,
    vigor=st.just(0) | amounts,
    morale=st.just(0) | amounts,
    gives=st.lists(st.builds(Gain, named, st.none() | amounts, st.none() | amounts), min_size=1, max_size=2).map(tuple),
    chance=st.none() | st.integers(1, 6),
    at=st.lists(named, max_size=2).map(tuple),
    not_at=st.lists(named, max_size=1).map(tuple),
)


@given(st.lists(clauses, max_size=3))
def test_a_cell_reads_back_as_it_was_written(written):
    assert list(parse_clauses(clauses_text(written))) == written


@given(st.lists(st.builds(InjuryRow, st.just("4"), words | st.just("a\\|b \\"), words), min_size=1, max_size=3))
def test_any_words_are_stored_as_they_are(rows):
    assert list(rows_of(table_of(rows))) == rows


def test_a_table_is_one_change_and_keeps_its_lines_in_a_house_file():
    rules = ruled(t=table(ROW + '\n10 | The """end \\| of it'))
    assert differences(RULES, rules) == [("injury_tables.t", None, "2 rows")]
    assert "\n7-9 | Row | 10" in house_file(rules)
    assert house_rules(tomllib.loads(house_file(rules))).injury_tables == rules.injury_tables


def rounds_held(rules, target, name):
    """The Vigor left and whether the condition is held, after each of four rounds."""
    seen = []
    for _ in range(4):
        target = end_round(rules, target)[0]
        seen.append((target.max_vigor - target.vigor, target.has(name)))
    return seen


def struck_by(rules, *rolls):
    target = fighter()
    for d12 in rolls:
        target = suffer(rules, target, blow(target, "blunt", "torso", d12, rules=rules))
    return target


TIMED_ROWS = """Severity | Vigor | Morale | Conditions
1 | | | slowed 2 rounds
2 | | | slowed
3 | | | bleeding 3 rounds
4 | | | bleeding
5 | | | bleeding for 1 turn
6 | | | chilled 2 rounds
7 | | | slowed 1 round & slowed"""


@pytest.mark.parametrize(
    ("rolls", "name", "seen"),
    [
        ([1], "slowed", [(0, True), (0, False), (0, False), (0, False)]),
        ([1, 2], "slowed", [(0, True)] * 4),
        ([2, 1], "slowed", [(0, True)] * 4),
        ([7], "slowed", [(0, True)] * 4),
        ([3], "bleeding", [(1, True), (2, True), (3, False), (3, False)]),
        ([3, 5], "bleeding", [(1, True), (2, True), (3, False), (3, False)]),
        ([5, 4], "bleeding", [(2, True), (3, True), (4, True), (5, True)]),
        ([4, 4, 4, 5], "bleeding", [(3, True), (6, True), (9, True), (12, True)]),
        ([6], "chilled", [(1, True), (2, False), (2, False), (2, False)]),
    ],
)
def test_rounds_end_a_condition_that_would_stay_with_its_wound(rolls, name, seen):
    rules = ruled(t=table(TIMED_ROWS, ["blunt"], ["torso"]))
    assert rounds_held(rules, struck_by(rules, *rolls), name) == seen


def test_a_chance_in_brackets_and_a_cell_that_does_not_apply():
    assert parse_clauses("Fracture (5+)") == parse_clauses("fracture on 5+")
    assert parse_clauses("N/A") == ()
