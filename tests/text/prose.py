"""Small measures of prose."""

import re
from itertools import combinations


def having(pattern, texts):
    """The texts in which `pattern` is found, in any letter case."""
    return [text for text in texts if re.search(pattern, text, re.IGNORECASE)]


def words_of(text):
    return re.findall(r"[a-z']+", text.lower())


def near_twins(texts, share):
    """Pairs of texts that have at least `share` of all their words in common."""
    sets = [(text, set(words_of(text)) - {"the", "a", "of", "and", "in", "to", "part"}) for text in texts]
    return [(one, two) for (one, a), (two, b) in combinations(sets, 2) if len(a & b) >= share * len(a | b)]
