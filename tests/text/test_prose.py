"""All our text is fit to read aloud, and none of it repeats."""

import re
from collections import Counter

import pytest

from scarbook.rulesets.narration import injury_text
from tests.text.blows import ENTRIES, RULES
from tests.text.prose import having, near_twins, words_of

NAMES = [entry.line.name for entry in ENTRIES]
WOUNDS = [entry.line.text for entry in ENTRIES]
INJURIES = [
    text
    for injury in (injury_text(RULES, name) for name in RULES.injuries)
    for text in (injury.description, injury.success, *injury.prompts)
]


def test_each_text_is_one_sentence_that_fits_in_a_breath():
    for text in WOUNDS + INJURIES:
        assert re.fullmatch(r"[A-Z][A-Za-z ,:'{}-]+\.", text), text
        assert 7 <= len(text.split()) <= 26, text


def test_names_are_short_and_all_different():
    assert not [name for name in NAMES if not re.fullmatch(r"[A-Z][A-Za-z,'-]*( [A-Za-z,'-]+){0,4}", name)]
    assert not near_twins([*NAMES, *RULES.injuries], 0.6)


def test_no_two_sentences_are_nearly_the_same():
    assert not near_twins(WOUNDS + INJURIES, 0.4)


def test_a_line_from_a_template_would_be_caught():
    twins = ["The blow lands hard on the arm and cracks it.", "The blow lands hard on the leg and cracks it."]
    assert near_twins([*twins, WOUNDS[0]], 0.4) == [tuple(twins)]


@pytest.mark.parametrize("texts", [WOUNDS, INJURIES], ids=["wounds", "injuries"])
def test_no_opening_or_phrase_is_a_habit(texts):
    sentences = [words_of(text) for text in texts]
    openings = Counter(tuple(words[:3]) for words in sentences if "part" not in words[:3])
    phrases = Counter(tuple(words[at : at + 5]) for words in sentences for at in range(len(words) - 4))
    assert not [opening for opening, count in openings.items() if count > 3]
    assert not [phrase for phrase, count in phrases.items() if count > 3]
    assert len(having(", and ", texts)) < len(texts) / 2
