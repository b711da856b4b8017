"""A creature with no blood, flesh or fear is never said to have any."""

import pytest
from msgspec.structs import replace

from scarbook import Add, Campaign, Hit, Sheet
from scarbook.heroes_bane import Blow, Piece, nature_of
from scarbook.rulesets import Rider, house_rules
from scarbook.rulesets.narration import wound_lines
from tests.text.blows import BANDS, BARE, ENTRIES, LOCATIONS, RULES, every_line, hurt_in, last_hurt
from tests.text.nature import assumed

LACKING = [name for name in RULES.traits if nature_of(RULES, (name,)).lacks]


def test_the_word_list_finds_what_a_sentence_takes_for_granted():
    assert assumed("Blood wells from torn muscle, and panic follows.") == {"blood", "flesh", "fear"}
    assert assumed("The edge takes a piece out of the left arm.") == set()


def test_each_line_lists_all_that_its_words_need():
    assert not [entry.line for entry in ENTRIES if not assumed(entry.line.spoken) <= set(entry.line.needs)]


def test_the_creatures_that_are_not_people_lack_something():
    assert {"undead", "skeletal", "construct", "ooze", "swarm", "fire elemental"} <= set(LACKING)


@pytest.mark.parametrize("trait", LACKING)
def test_every_type_and_band_has_lines_and_none_claims_what_it_lacks(trait):
    creature, lacks = replace(BARE, traits=(trait,)), nature_of(RULES, (trait,)).lacks
    for damage in RULES.types:
        for band in BANDS:
            for location in {part: location for location, part in LOCATIONS.items()}.values():
                # Given every condition, so that only what it lacks can hold a line back.
                lines = every_line(hurt_in(band, damage, location, RULES.conditions), creature)
                assert len(lines) >= 2
                assert lacks.isdisjoint(assumed(" ".join(line.spoken for line in lines)))


@pytest.mark.parametrize("material", RULES.materials)
def test_nor_does_a_blow_that_its_armor_absorbs(material):
    golem = replace(BARE, traits=("construct",), armor=(Piece("shell", material, ("torso",), protection=12),))
    for damage in RULES.types:
        lines = every_line(hurt_in("absorbed", damage, "torso", piece=0), golem)
        assert lines
        assert not assumed(" ".join(line.spoken for line in lines))


def test_in_play_a_skeleton_is_spared_the_words_that_a_person_gets():
    def heard_of(sheet):
        with Campaign.create(seed=1) as campaign:
            campaign.do(Add(sheet))
            entries = [campaign.do(Hit("It", "blunt", rider=Rider("psychic"))) for _ in range(40)]
        return assumed(" ".join(step.text for entry in entries for step in entry.steps if step.kind == "narration"))

    assert heard_of(Sheet("It")) == {"blood", "flesh", "fear"}
    assert heard_of(Sheet("It", traits=("skeletal",))) == set()


def test_a_part_takes_the_lines_of_the_one_it_is_like_and_otherwise_those_for_any_part():
    rules = house_rules({"parts": {"tentacle": {"like": "tail"}, "stalk": {}}})
    for damage in ("slashing", "fire"):
        like, unlike = (
            every_line(hurt_in("serious", damage, part, RULES.conditions), rules=rules)
            for part in ("tentacle", "stalk")
        )
        assert like[0].name == wound_lines(damage).at["tail"]["serious"].name
        assert {line.name for line in like[1:]} == {line.name for line in unlike}
        assert all("the tentacle" in line.text.lower() for line in like)
        assert all("the stalk" in line.text.lower() for line in unlike)


@pytest.mark.parametrize(("body", "location"), [("spider", "abdomen"), ("spider", "torso"), ("shapeless", "mass")])
def test_a_body_with_no_flesh_has_no_ribs_whatever_its_traits(body, location):
    for damage in RULES.types:
        for band in BANDS:
            lines = every_line(hurt_in(band, damage, location, RULES.conditions), replace(BARE, body=body))
            assert lines
            assert "flesh" not in assumed(" ".join(line.spoken for line in lines))


@pytest.mark.parametrize(
    ("damage", "vigor", "reads_as"),
    [("piercing", 1, "light"), ("slashing", 2, "minor"), ("blunt", 3, "serious"), ("fire", 6, "catastrophic")],
)
def test_a_blow_that_a_cap_holds_back_reads_as_what_it_cost(damage, vigor, reads_as):
    swarm = replace(BARE, body="shapeless", traits=("swarm",))
    hurt = last_hurt(Blow(damage, "mass", 5), 12, swarm)
    assert (hurt.band, hurt.vigor) == ("catastrophic", vigor)
    heard = {line.name for line in every_line(hurt, swarm)}
    assert heard
    assert heard <= {entry.line.name for entry in ENTRIES if (entry.file, entry.band) == (damage, reads_as)}
