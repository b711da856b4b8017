"""A campaign does not repeat the lines that it has heard lately."""

from fractions import Fraction
from math import comb

import msgspec
import pytest
from msgspec.structs import replace

from scarbook import Add, AdoptRules, Campaign, Hit, Perform, SetRule, Sheet, player_view
from scarbook.campaign.play.heard import REMEMBERED
from scarbook.errors import Stale
from scarbook.heroes_bane import Override
from scarbook.rulesets import Rider
from scarbook.rulesets.narration import injury_text
from tests.text.blows import BANDS, RULES, every_line, hurt_in

WEAPONS = {"slashing": "sword", "piercing": "spear", "blunt": "mace"}
ARMOR = [(), ("leathers",), ("full mail",), ("full plate",)]


def table(*sheets, seed=0):
    campaign = Campaign.create(seed=seed)
    for sheet in sheets or (Sheet("Ann"), Sheet("Bo")):
        campaign.do(Add(sheet))
    return campaign


def said(entry, kind="narration"):
    return [step.text for step in entry.steps if step.kind == kind]


def name_of(spoken):
    """A line is the same line whichever part it names."""
    return spoken.partition(". ")[0]


def scratch(target="Ann", **more):
    return Hit(target, "slashing", at="torso", d12=2, **more)


def repeats_in_an_evening(damage, at, armor, seed):
    """The armor never wears, so that as many blows are absorbed as can be."""
    with table(Sheet("Ann", armor=armor), seed=seed) as campaign:
        attack = {"attack": WEAPONS[damage]} if seed % 2 else {"type": damage}
        hit = Hit("Ann", at=at, override=Override(wear=0), **attack)
        names = [name_of(line) for _ in range(40) for line in said(campaign.do(hit))]
    assert len(names) == 40
    return 40 - len(set(names))


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 100), marks=pytest.mark.long)], ids=["few", "many"])
@pytest.mark.parametrize("at", ["random", "torso", "left hand"])
@pytest.mark.parametrize("damage", WEAPONS)
def test_forty_blows_repeat_two_lines_at_most(damage, at, seeds):
    assert max(repeats_in_an_evening(damage, at, armor, seed) for armor in ARMOR for seed in seeds) <= 2


@pytest.mark.parametrize("damage", WEAPONS)
def test_the_lines_that_claim_nothing_are_enough_for_all_but_one_evening_in_a_thousand(damage):
    """No seed is involved: this is the chance that some band comes up three times more than it has lines."""
    chance = Fraction()
    for band in BANDS:
        lines = len(every_line(hurt_in(band, damage, "torso")))
        # A modifier of +1 gives the top band a second face.
        share = Fraction(max(RULES.band_of.count(band), 2), 12)
        chance += sum(comb(40, n) * share**n * (1 - share) ** (40 - n) for n in range(lines + 3, 41))
    assert chance < Fraction(1, 1000)


def test_when_every_line_is_used_the_one_heard_longest_ago_comes_back():
    count = len(every_line(hurt_in("light", "slashing", "torso")))
    with table() as campaign:
        lines = [said(campaign.do(scratch()))[0] for _ in range(REMEMBERED + 2 * count)]
    assert len(set(lines[:count])) == count
    assert lines[count:] == lines[:-count]


def test_the_memory_is_bounded_and_a_blow_changes_little_of_it():
    with table() as campaign:
        entries = [campaign.do(scratch()) for _ in range(2 * REMEMBERED + 5)]
        assert [len(heard.names) for heard in campaign.state().heard.values()] == [REMEMBERED]
        assert campaign.check()
    assert max(len(msgspec.json.encode([f for f in entry.facts if f.record == "heard"])) for entry in entries) < 220


@pytest.mark.parametrize("earlier", [0, 3, REMEMBERED - 1, REMEMBERED + 7])
def test_undo_and_redo_are_exact(earlier):
    with table() as campaign:
        for _ in range(earlier):
            campaign.do(scratch())
        before = campaign.state().heard
        first = campaign.do(scratch(("Ann", "Bo")))
        after = campaign.state().heard
        assert after != before
        campaign.undo()
        assert campaign.state().heard == before
        campaign.redo()
        assert campaign.state().heard == after
        campaign.undo()
        assert said(campaign.do(scratch(("Ann", "Bo")))) == said(first)


def test_what_was_heard_outlasts_closing_the_campaign(tmp_path):
    with Campaign.create(tmp_path / "a.scarbook") as campaign:
        campaign.do(Add(Sheet("Ann")))
        first = said(campaign.do(scratch()))
    with Campaign.open(tmp_path / "a.scarbook") as campaign:
        assert said(campaign.do(scratch())) != first


@pytest.mark.parametrize("hidden", [False, True])
def test_the_targets_of_one_blow_get_different_lines(hidden):
    names = tuple(f"Rat {letter}" for letter in "ABCDEFGHIJKL")
    with table(*(Sheet(name, hidden=hidden) for name in names)) as campaign:
        assert len(set(said(campaign.do(scratch(names))))) == len(names)


def test_a_preview_uses_up_no_line():
    with table() as campaign:
        shown = said(campaign.preview(scratch()).entry)
        assert campaign.state().heard == {}
        assert said(campaign.preview(scratch()).entry) == said(campaign.apply()) == shown


def test_a_preview_keeps_its_line_though_another_blow_has_used_it_since():
    grave = Hit("Ann", "slashing", at="torso", d12=8)
    with table() as campaign:
        shown = said(campaign.preview(grave).entry)
        assert said(campaign.do(replace(grave, target="Bo"))) == shown
        assert said(campaign.apply()) == shown
        wound = campaign.character("Ann").fighter.wounds[0]
        assert [f"{wound.name}. {wound.text}"] == shown


@pytest.mark.parametrize("words", [["Old Name. Words that were once ours."], []], ids=["retired", "silent"])
def test_a_preview_from_before_the_text_changed_applies_as_it_was_shown(words):
    with table() as campaign:
        draft = campaign.preview(scratch())
        steps = [
            replace(step, text=words[0]) if step.kind == "narration" else step
            for step in draft.entry.steps
            if words or step.kind != "narration"
        ]
        with campaign.writing():
            campaign.store.keep_draft(replace(draft, entry=replace(draft.entry, steps=tuple(steps))))
        assert said(campaign.apply()) == words


def test_a_preview_loses_its_line_when_the_rules_turn_clinical():
    with table() as campaign:
        campaign.preview(scratch())
        campaign.do(SetRule("settings.clinical", True))
        with pytest.raises(Stale):
            campaign.apply()
        assert said(campaign.apply()) == []


def test_the_words_of_an_injury_tables_row_are_used_every_time_in_place_of_ours():
    rows = "Severity | Injury | Description\n1 | Scratch | Barely {there}.\n2 | Slit |\n3 | | No name.\n4 | |"
    with table() as campaign:
        campaign.do(AdoptRules({"injury_tables": {"cuts": {"rows": rows, "types": ["slashing"], "book": True}}}))
        entries = [campaign.do(replace(scratch(), d12=d12)) for d12 in (1, 1, 2, 3)]
        assert [said(entry) for entry in entries] == [["Scratch. Barely {there}."]] * 2 + [["Slit"], ["No name."]]
        assert {step.origin for entry in entries for step in entry.steps if step.kind == "narration"} == {"book"}
        assert [wound.name for wound in campaign.character("Ann").fighter.wounds] == ["Scratch", "Scratch", "Slit", ""]
        assert campaign.state().heard == {}
        ours = [line.spoken for line in every_line(hurt_in("minor", "slashing", "torso", ["bleeding"]))]
        assert said(campaign.do(replace(scratch(), d12=4)))[0] in ours


def test_a_blow_on_someone_else_does_not_make_a_blow_stale():
    with table() as campaign:
        seen = campaign.state().revision
        campaign.do(scratch("Bo"))
        assert said(campaign.do(scratch(), seen=seen))


@pytest.mark.parametrize("hidden", [False, True], ids=["in view", "hidden"])
def test_secret_lines_change_none_that_a_player_reads(hidden):
    def lines_read(secrets):
        sheets = Sheet("Ann", player="Kim", hidden=hidden), Sheet("Bo"), Sheet("Lurker", hidden=True)
        with table(*sheets) as campaign:
            # Enough secrets to push everything out of a memory that they shared.
            for _ in range(10):
                campaign.do(scratch(("Ann", "Bo")))
                for _ in range(secrets):
                    campaign.do(scratch("Lurker", rider=Rider("poison")))
                    campaign.do(Hit("Ann", "poison", at="torso", d12=2))
            log = player_view(campaign, campaign.character("Ann").id, entries=100).log
        return [line.text for entry in log for line in entry.lines if line.kind == "narration"]

    assert len(lines_read(0)) == 20
    assert lines_read(5) == lines_read(0)


def test_flare_prompts_are_offered_freshest_first_across_heroes_and_through_an_undo():
    prompts = list(injury_text(RULES, "Damaged Knee").prompts)
    with table(*(Sheet(name, injury="Damaged Knee") for name in ("Ann", "Bo"))) as campaign:

        def flare(name):
            return said(campaign.do(Perform(name, drew="injury, 1C, 1I", outcome="failed")), "prompt")

        offers = [flare(name) for name in ("Ann", "Bo", "Ann", "Ann", "Bo", "Bo", "Ann")]
        assert [offer[0] for offer in offers] == [*prompts, prompts[0]]
        assert offers[2] == [*prompts[2:], *prompts[:2]]
        campaign.undo()
        assert flare("Bo") == offers[-1]
