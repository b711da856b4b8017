"""Our wound text: it covers every blow, and says only what the rules give."""

import pytest
from msgspec.structs import replace

from scarbook.heroes_bane import Blow, Override, Piece
from scarbook.heroes_bane.describe import label
from scarbook.rulesets import Rider, with_value
from scarbook.rulesets.narration import wound_lines
from tests.text.blows import BANDS, BARE, ENTRIES, LOCATIONS, RULES, every_line, hurt_in, last_hurt, words
from tests.text.claims import told
from tests.text.prose import having

ANYWHERE = ["poison", "psychic", "attrition"]
BY_PART = [damage for damage in RULES.types if damage not in ANYWHERE]
WOUNDS = [entry for entry in ENTRIES if entry.file != "absorbed"]


@pytest.mark.parametrize("damage", BY_PART)
def test_each_part_has_its_own_line_from_serious_up_and_it_is_read_first(damage):
    for location, part in LOCATIONS.items():
        for band in ("serious", "critical", "catastrophic"):
            first = every_line(hurt_in(band, damage, location, RULES.conditions))[0]
            assert first.name == wound_lines(damage).at[part][band].name


@pytest.mark.parametrize("damage", [*RULES.types, "necrotic"])
def test_every_band_has_lines_that_claim_nothing_and_need_nothing(damage):
    for band in BANDS:
        assert sum(not (line.claims or line.needs) for line in wound_lines(damage).any[band]) >= 2


def test_all_of_it_is_marked_as_house_text():
    assert {wound_lines(entry.file).origin for entry in ENTRIES} == {"house"}


@pytest.mark.parametrize("damage", RULES.types)
def test_every_blow_is_described_and_no_line_claims_what_it_did_not_give(damage):
    claims = {entry.line.name: set(entry.line.claims) for entry in ENTRIES}
    for location in LOCATIONS:
        for d12 in range(1, 13):
            hurt = last_hurt(Blow(damage, location), d12)
            lines = every_line(hurt)
            assert lines
            assert all(claims[line.name] <= dict(hurt.gains).keys() for line in lines)


@pytest.mark.parametrize("damage", RULES.types)
def test_every_line_can_be_reached(damage):
    hurts = [hurt_in(band, damage, location, RULES.conditions) for band in BANDS for location in LOCATIONS]
    heard = [line for hurt in hurts for line in every_line(hurt)]
    assert not having(r"[{}]", [line.spoken for line in heard])
    assert {line.name for line in heard} == {entry.line.name for entry in ENTRIES if entry.file == damage}


@pytest.mark.parametrize("damage", BY_PART)
def test_lines_for_any_part_name_the_location(damage):
    texts = [line.text for lines in wound_lines(damage).any.values() for line in lines]
    assert having(r"the \{part\}", texts) == texts


@pytest.mark.parametrize("damage", BY_PART)
def test_wounds_to_paired_parts_name_the_side(damage):
    for location in [location for location, part in LOCATIONS.items() if location != part]:
        for d12 in (7, 10, 12):
            assert location in words(Blow(damage, location), d12).text


def test_wounds_with_no_location_name_none():
    placeless = ["other", *(damage for damage, kind in RULES.types.items() if not kind.located)]
    assert not having(r"\{", [entry.line.text for entry in WOUNDS if entry.file in placeless])


@pytest.mark.parametrize("material", RULES.materials)
@pytest.mark.parametrize("damage", ["blunt", "acid"])
def test_absorbed_blows_name_the_piece_and_suit_its_material_and_their_type(material, damage):
    target = replace(BARE, armor=(Piece("leggings", material, ("left leg",), protection=12),))
    heard = every_line(last_hurt(Blow(damage, "left leg"), 1, target), target)
    listed = wound_lines("absorbed").any
    assert {line.name for line in heard} == {
        line.name for key in ("any", material, damage) for line in listed.get(key, [])
    }
    assert all("the leggings" in line.text and "{" not in line.text for line in heard)


def test_absorbed_lines_fit_any_piece_and_any_damage():
    lines = [entry.line for entry in ENTRIES if entry.file == "absorbed"]
    texts = [line.text for line in lines]
    assert not having(r"\{piece\} (is|are|has|have|\w+s)\b", texts)
    assert not having(r"\b(blade|unharmed|unmarked|harmless\w*)\b", texts)
    of_any_type = [e.line.text for e in ENTRIES if e.file == "absorbed" and e.band not in RULES.types]
    assert not having(r"\b(edge|point|blow)\b", of_any_type)
    assert not [line for line in lines if line.claims or told(line.text)]


def test_every_claim_is_a_condition():
    assert {claim for entry in WOUNDS for claim in entry.line.claims} <= set(RULES.conditions)


def test_claim_words_are_listed_in_the_claims_of_their_line():
    assert not [
        (entry.line.name, word)
        for entry in WOUNDS
        for word, conditions in told(entry.line.text)
        if set(conditions).isdisjoint(entry.line.claims)
    ]


def test_the_claim_check_finds_the_words_for_a_condition():
    assert told("Blood runs from the broken arm.") == [("broken", ("fracture",)), ("Blood", ("bleeding",))]


def test_a_line_is_withheld_when_its_blow_lacks_what_it_tells_of():
    own = wound_lines("fire").at["leg"]["serious"]
    assert own.claims == ("knockdown",)
    felled, standing = (every_line(hurt_in("serious", "fire", "left leg", gains)) for gains in (own.claims, ()))
    assert {line.name for line in felled} - {line.name for line in standing} == {own.name}
    assert words(Blow("fire", "left leg", override=Override(skip=("knockdown",))), 8) in standing


@pytest.mark.parametrize("damage", RULES.types)
def test_a_serious_or_worse_rider_always_gets_a_line(damage):
    for location in LOCATIONS:
        for d12 in range(7, 13):
            hurt = last_hurt(Blow("slashing", location, rider=Rider(damage)), 2, rider_d12=d12)
            assert (hurt.type, hurt.severity) == (damage, d12)
            assert every_line(hurt)


def test_mild_wounds_are_not_cozy():
    mild = [entry.line.spoken for entry in WOUNDS if entry.band in ("light", "minor")]
    assert not having(r"\b(polite\w*|kiss\w*|hearth|delicate|tidy|gentl\w+|freckles?|tickl\w+|cozy|dear\w*)\b", mild)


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
