"""Healing a pool, what conditions say of themselves, and one-off conditions."""

import pytest

import scarbook as sb
from scarbook import Give, Heal
from scarbook.campaign.views.sheets import sheet
from scarbook.rulesets import assemble, default_rules
from scarbook.rulesets.condition_words import REMINDER, condition_description, condition_does
from tests.format_1 import FORMAT_1, STORED

pytestmark = pytest.mark.usefixtures("format_1")


@pytest.fixture
def table():
    """Mira has lost 3 Vigor of 12 and 1 Morale of 6, and bleeds."""
    with sb.Campaign.create(seed=1) as campaign:
        campaign.do(sb.Add(sb.Sheet("Mira")))
        campaign.do(sb.Hit("Mira", "slashing", "left arm", d12=7))
        yield campaign


def mira(table):
    return sheet(table.state().rules, table.character("Mira"), for_gm=False)


@pytest.mark.parametrize(
    ("healing", "pools", "conditions"),
    [
        ({"vigor": 2}, (11, 5), ("bleeding",)),
        ({"vigor": "2"}, (11, 5), ("bleeding",)),
        ({"vigor": 50, "morale": 50}, (12, 6), ("bleeding",)),
        ({"vigor": "2d6", "dice": {"vigor": 2}, "ends": ("Bleeding",)}, (11, 5), ()),
        ({"vigor": "1d4-3", "dice": {"vigor": -2}}, (9, 5), ("bleeding",)),
        ({"morale": "1d4"}, (9, 6), ("bleeding",)),
        ({"ends": ("bleeding",)}, (9, 5), ()),
    ],
)
def test_healing_stops_at_the_maximum_and_leaves_the_wound(table, healing, pools, conditions):
    table.do(Heal("Mira", **healing))
    now = mira(table)
    assert ((now.vigor, now.morale), now.conditions, len(now.wounds)) == (pools, conditions, 1)


def test_healing_gets_someone_up_only_if_it_ends_their_collapse(table):
    table.do(sb.Hit("Mira", "blunt", "torso", d12=1, override=sb.Override(vigor=9)))
    assert "Still collapsed" in str(table.do(Heal("Mira", vigor=1)))
    table.do(Heal("Mira", vigor=1, ends=("collapsed",), everything=True))
    assert (mira(table).vigor, mira(table).conditions, mira(table).wounds) == (2, (), ())


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (Heal("Mira", vigor="-3"), "at least 1"),
        (Heal("Mira", vigor="lots"), "not a dice formula"),
        (Heal("Mira", vigor="2d6", dice={"vigor": 13}), "2 to 12"),
        (Heal("Mira", vigor=2, dice={"vigor": 2}), "rolls no dice for vigor"),
        (Heal("Mira", vigor=2, ends=("panic",)), "no condition called 'panic'"),
        (Give("Mira", "burnin"), "did you mean burning.* needs its rounds or days"),
        (Give("Mira", "blessed", rounds=1, days=1), "not both"),
        (Give("Mira", "blessed", rounds=1, wound="1"), "no wound or amount"),
        (Give("Mira", "bleeding", days=1), "does not last a number of days"),
        (Give("Mira", "panic", description="Eek"), "description in the rules"),
    ],
)
def test_a_mistake_changes_nothing(table, action, said):
    before = mira(table)
    with pytest.raises(sb.BadInput, match=said):
        table.do(action)
    assert mira(table) == before


def test_one_offs_run_out_by_rounds_or_by_days(table):
    table.do(sb.Treat("Mira"))
    table.do(Give("Mira", "Blessed", rounds=2, description="The abbot's doing."))
    table.do(Give("Mira", "cursed", days=2))
    table.do(Give("Mira", "slowed", days=1))
    blessed = mira(table).condition_details[1]
    assert (blessed.name, blessed.description, blessed.does) == ("blessed", "The abbot's doing.", REMINDER)
    for action, left in (
        (sb.EndRound(), {"slowed": "1 day", "blessed": "1 round", "cursed": "2 days"}),
        (sb.EndRound(), {"slowed": "1 day", "cursed": "2 days"}),
        (Give("Mira", "hasted", rounds=50), {"slowed": "1 day", "cursed": "2 days", "hasted": "50 rounds"}),
        (sb.PassDays(1), {"cursed": "1 day"}),
        (sb.PassDays(1), {}),
    ):
        table.do(action)
        assert {held.name: held.left for held in mira(table).condition_details} == left


def test_a_one_off_can_be_cleared_and_that_undone_and_is_no_rule(table):
    table.do(Give("Mira", "blessed", rounds=2))
    assert "Mira: blessed ends" in str(table.do(sb.Clear("Mira", "bless")))
    table.undo()
    assert mira(table).conditions == ("bleeding", "blessed")
    assert not table.state().rules.house


def test_every_condition_has_our_words_even_under_rules_stored_without_them():
    today, old = default_rules(), assemble(STORED, {})
    assert all(rule.description for rule in today.conditions.values())
    assert not old.conditions["bleeding"].description
    assert all(condition_description(old, name) == today.conditions[name].description for name in old.conditions)


def test_a_group_can_rewrite_a_description_and_the_generated_line_follows_their_numbers(table):
    table.do(sb.AdoptRules({"conditions": {"bleeding": {"description": "Leaking.", "vigor": 2, "defense": 1}}}))
    (held,) = mira(table).condition_details
    assert held.description == "Leaking."
    assert held.does.startswith("−2 Vigor a round")
    assert "−1 Defense." in held.does


def test_just_the_conditions_that_no_rule_reads_are_called_reminders():
    reminders = {name for name in FORMAT_1.conditions if REMINDER in condition_does(FORMAT_1, name)}
    assert reminders == {
        "fracture",
        "organ damage",
        "smoke inhalation",
        "slowed",
        "hallucinating",
        "grounded",
        "madness",
    }


def test_a_one_off_that_looks_like_a_slip_names_the_real_condition(table):
    assert "If you meant bleeding" in str(table.do(Give("Mira", "Bleding", rounds=2)))
    assert "If you meant" not in str(table.do(Give("Mira", "blessed", rounds=2)))
