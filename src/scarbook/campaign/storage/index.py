"""How entries are found: by whom they are about, by who may read them, and by their words.

All of it follows from the entries themselves, so it can always be made again.
"""

import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator

from scarbook.campaign.entries import Entry, Standing
from scarbook.campaign.state import NOT_CHARACTERS
from scarbook.campaign.views.wording import change_line, rule_name

EVERYONE = "*"

_AS_TYPED = {"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-", "→": "->", "×": "x"}
_LONGEST_LINE = 5000
"""More than a note can hold. Sorting a far longer run of accents would take minutes."""


def seen_by(viewer: str) -> str:
    """The topic of the live entries that hold a line for this viewer. A bare id is the topic of those about them."""
    return f"for {viewer}"


def searchable(line: str) -> str:
    """The spelling under which words are compared: without capitals, or signs that a keyboard lacks.

    >>> searchable("ÉOWYN’s  Vigor 12 → 9")
    "éowyn's vigor 12 -> 9"
    """
    return _spelled([line])


def _spelled(lines: Iterable[str]) -> str:
    text = "\n".join([" ".join(line[:_LONGEST_LINE].split()) for line in lines])
    for shown, typed in _AS_TYPED.items():
        text = text.replace(shown, typed)
    # Most text is ASCII by now, which is far quicker to fold.
    return unicodedata.normalize("NFC", text).casefold()


def add(db: sqlite3.Connection, entry: Entry, standing: Standing) -> None:
    topics = _about(entry) | (_readers(entry) if standing == "live" else set())
    db.executemany("INSERT INTO mentions VALUES (?, ?)", [(topic, entry.id) for topic in topics])
    db.execute("INSERT INTO words VALUES (?, ?)", (entry.id, _spelled(_lines(entry))))


def follow_standing(db: sqlite3.Connection, entry: Entry, standing: Standing) -> None:
    """Players are never shown what was undone, so their topics do not lead to it."""
    restored = "INSERT OR IGNORE INTO mentions VALUES (?, ?)"
    undone = "DELETE FROM mentions WHERE topic = ? AND entry = ?"
    db.executemany(restored if standing == "live" else undone, [(topic, entry.id) for topic in _readers(entry)])


def _about(entry: Entry) -> set[str]:
    """Everyone whom it tells of or changes, and whoever dealt its blow."""
    found = {entry.attacker, *(step.who for step in entry.steps), *(fact.record for fact in entry.facts)}
    return {one for one in found if one and one not in NOT_CHARACTERS}


def _readers(entry: Entry) -> set[str]:
    return {
        seen_by(EVERYONE if step.audience == "everyone" else str(step.who))
        for step in entry.steps
        if step.audience != "gm"
    }


def _lines(entry: Entry) -> Iterator[str]:
    yield entry.title
    for step in entry.steps:
        yield step.text or (change_line(step.change) if step.change else "")
        if step.change and step.change.what == "rule":
            # The terminal shows a rule's path, and a page its name.
            yield rule_name(step.change.of)
