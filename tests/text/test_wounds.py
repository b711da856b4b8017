"""Our wound text: it covers every blow, and says only what the rules give."""

from collections import Counter

import pytest
from msgspec.structs import replace

from scarbook.heroes_bane import Blow, Override, Piece
from scarbook.heroes_bane.describe import label
from scarbook.rulesets import Rider, with_value
from scarbook.rulesets.narration import wound_lines
from tests.text.blows import BANDS, BARE, ENTRIES, LOCATIONS, RULES, sure_conditions, words
from tests.text.claims import told
from tests.text.prose import having

ANYWHERE = ["poison", "psychic", "attrition"]
BY_PART = [damage for damage in RULES.types if damage not in ANYWHERE]
WOUNDS = [entry for entry in ENTRIES if entry.file != "absorbed"]


def shape(file):
    return Counter((entry.part, entry.band) for entry in ENTRIES if entry.file == file)


@pytest.mark.parametrize("damage", BY_PART)
def test_each_part_has_its_own_line_from_serious_up(damage):
    grave = {(part, band): 1 for part in RULES.parts for band in ("serious", "critical", "catastrophic")}
    assert shape(damage) == {(None, "light"): 2, (None, "minor"): 2, **grave}


@pytest.mark.parametrize("damage", ANYWHERE)
def test_types_without_location_effects_have_two_lines_a_band(damage):
    assert shape(damage) == {(None, band): 2 for band in BANDS}


def test_all_of_it_is_marked_as_house_text():
    assert {wound_lines(entry.file).origin for entry in ENTRIES} == {"house"}


@pytest.mark.parametrize("damage", RULES.types)
def test_every_blow_is_described_and_every_line_is_reached(damage):
    blows = [Blow(damage, location, modifier) for location in LOCATIONS for modifier in (0, 1)]
    heard = [words(blow, d12) for blow in blows for d12 in range(1, 13)]
    assert None not in heard
    assert not having(r"[{}]", [line.name + line.text for line in heard])
    assert {line.name for line in heard} == {entry.line.name for entry in ENTRIES if entry.file == damage}


@pytest.mark.parametrize("damage", BY_PART)
def test_light_and_minor_wounds_name_the_location(damage):
    for location in LOCATIONS:
        for d12 in range(1, 7):
            assert f"the {location}" in words(Blow(damage, location), d12).text.lower()


@pytest.mark.parametrize("damage", BY_PART)
def test_wounds_to_paired_parts_name_the_side(damage):
    for location in [location for location, part in LOCATIONS.items() if location != part]:
        for d12 in (7, 10, 12):
            assert location in words(Blow(damage, location), d12).text


def test_wounds_with_no_location_name_none():
    assert not having(r"\{", [entry.line.text for entry in WOUNDS if not RULES.types[entry.file].located])


@pytest.mark.parametrize("material", RULES.materials)
def test_absorbed_blows_name_the_piece(material):
    target = replace(BARE, armor=(Piece("leggings", material, ("left leg",), protection=12),))
    heard = {words(Blow("blunt", "left leg"), d12, target) for d12 in range(1, 13)}
    assert len(heard) >= 3
    assert {line.name for line in heard} == {line.name for line in wound_lines("absorbed").any[material]}
    assert all("the leggings" in line.text and "{" not in line.text for line in heard)


def test_absorbed_lines_fit_any_piece_and_any_damage():
    lines = [entry.line for entry in ENTRIES if entry.file == "absorbed"]
    texts = [line.text for line in lines]
    assert not having(r"\{piece\} (is|are|has|have|\w+s)\b", texts)
    assert not having(r"\b(blade|edge|point|blow|unharmed|unmarked|harmless\w*)\b", texts)
    assert not [line for line in lines if line.claims or told(line.text)]


def test_no_line_claims_what_the_rules_may_not_give():
    assert not [
        (entry.line.name, unsure)
        for entry in WOUNDS
        if (unsure := set(entry.line.claims) - sure_conditions(entry.file, entry.part, entry.band))
    ]


def test_claim_words_are_listed_in_the_claims_of_their_line():
    assert not [
        (entry.line.name, word)
        for entry in WOUNDS
        for word, conditions in told(entry.line.text)
        if set(conditions).isdisjoint(entry.line.claims)
    ]


def test_the_claim_check_tells_a_sure_condition_from_a_chance():
    assert told("Blood runs from the broken arm.") == [("broken", ("fracture",)), ("Blood", ("bleeding",))]
    assert sure_conditions("slashing", "arm", "serious") == {"bleeding"}
    assert sure_conditions("slashing", "head", "minor") == {"staggered"}
    assert sure_conditions("slashing", None, "minor") == set()


def test_a_line_is_withheld_when_its_blow_lacks_what_it_tells_of():
    assert "knockdown" in wound_lines("fire").at["leg"]["serious"].claims
    assert words(Blow("fire", "left leg"), 8) is not None
    assert words(Blow("fire", "left leg", override=Override(skip=("knockdown",))), 8) is None
    # A rider has no location effects.
    assert words(Blow("slashing", "left leg", rider=Rider("fire")), 2, rider_d12=8) is None


def test_lines_suit_any_creature_and_settle_no_fate():
    texts = [entry.line.text for entry in WOUNDS]
    assert not having(r"\b(he|she|his|her|him|man|woman|you|your|hair|lips?|toes?|screams?|shouts?|cries)\b", texts)
    assert not having(r"\b(boots?|sleeves?|belt|shirt|helm\w*|armor|sword|axe|mace|spear|arrow|dagger|blade)\b", texts)
    assert not having(r"\b(dies|dead|kill\w*|corpse|severs?|severed|forever|permanent\w*|never again)\b", texts)


def test_parts_that_a_serpent_has_borrow_no_limbs():
    limbless = [entry for entry in WOUNDS if entry.part in (None, "face", "head", "neck", "torso", "back", "tail")]
    assert not having(r"\b(legs?|knees?|feet|hands?|fingers?|shoulders?|steps?)\b", [e.line.text for e in limbless])


def test_the_clinical_setting_leaves_the_plain_label():
    clinical = with_value(RULES, "settings.clinical", True)
    for damage in RULES.types:
        assert {words(Blow(damage, "left leg"), d12, rules=clinical) for d12 in range(1, 13)} == {None}
    assert label(clinical, "serious", "blunt", "left leg") == "Serious Trauma, left leg (blunt)"
