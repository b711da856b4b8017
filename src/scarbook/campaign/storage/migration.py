"""Bringing a campaign of format 1 up to format 2, from its file or from a JSON export.

This works on plain data and spells out what it needs, so that later changes to the product cannot change it.
"""

import re
import sqlite3
from collections import defaultdict

import msgspec

from scarbook.campaign.storage.migration_attackers import Attackers
from scarbook.campaign.storage.migration_sheets import Plain, Sheets

_NEW_TABLES = """
CREATE TABLE IF NOT EXISTS receipts (request TEXT PRIMARY KEY, viewer TEXT NOT NULL, said TEXT);
CREATE INDEX IF NOT EXISTS receipts_by_viewer ON receipts (viewer);
CREATE TABLE IF NOT EXISTS words (entry INTEGER PRIMARY KEY, text TEXT NOT NULL)
"""
_ENTRIES_AT_A_TIME = 500
_UNDONE = "no longer so, "
_NUMBERS = {
    "Vigor": "vigor",
    "Morale": "morale",
    "maximum Vigor": "max_vigor",
    "maximum Morale": "max_morale",
    "Fatigue": "fatigue",
    "Strain": "strain",
    "Wounds": "wounds",
}
_WOUND_EVENTS = {"new wound": (None, "open"), "healed": ("open", None), "comes to light": ("secret", "open")}


class FromFormat1:
    """Give it every entry in order, and then the records and the drafts.

    Format 1 kept each change as a sentence. One that is not recognized keeps its words, as an `other` change.
    """

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = defaultdict(set)
        """Every name that each character has had so far."""
        self._attackers = Attackers()
        self._sheets = Sheets()

    def entry(self, entry: Plain) -> Plain:
        self._sheets.entry(entry)
        return self._with_changes(entry)

    def record(self, key: str, record: Plain) -> Plain:
        return self._sheets.record(key, record)

    def _with_changes(self, entry: Plain) -> Plain:
        for fact in entry.get("facts", ()):
            after = fact.get("after")
            if fact["path"] == ["name"]:
                self._names[fact["record"]].add(after)
            elif not fact["path"] and after and "name" in after:
                self._names[fact["record"]].add(after["name"])
        for step in entry.get("steps", ()):
            if step.get("kind") == "change":
                step["change"], step["text"] = self._change(step["text"], step.get("who")), ""
        return self._attackers.entry(entry)

    def draft(self, draft: Plain) -> Plain:
        return draft | {"entry": self._with_changes(draft["entry"])}

    def _change(self, text: str, who: str | None) -> Plain:
        names = sorted(self._names[who], key=len, reverse=True) if who else []
        # A character could be called anything, even the words that marked an undo.
        undone = text.startswith(_UNDONE) and not any(text.startswith(f"{name}: ") for name in names)
        text = text.removeprefix(_UNDONE) if undone else text
        name = next((name for name in names if text.startswith(f"{name}: ")), "")
        change = _recognized(text.removeprefix(f"{name}: ")) if name else _rule_change(text)
        change |= {"name": name or None, "undone": undone or None}
        return {key: value for key, value in change.items() if value is not None}


def _recognized(words: str) -> Plain:
    if (match := re.fullmatch(r"(.+) ([0-9]+) → ([0-9]+)", words)) and match[1] in _NUMBERS:
        return {"what": _NUMBERS[match[1]], "before": int(match[2]), "after": int(match[3])}
    event, _, wound = words.partition(", ")
    if wound and event in _WOUND_EVENTS:
        before, after = _WOUND_EVENTS[event]
        return {"what": "wound", "of": wound, "before": before, "after": after}
    return {"what": "other", "after": words}


def _rule_change(words: str) -> Plain:
    if match := re.fullmatch(r"([^:]+): (.*) → (.*)", words):
        return {"what": "rule", "of": match[1], "before": match[2], "after": match[3]}
    return {"what": "other", "after": words}


def migrate(db: sqlite3.Connection) -> None:
    """Rewrite a file of format 1, inside the caller's transaction and a little at a time."""
    for statement in _NEW_TABLES.split(";"):
        db.execute(statement)
    upgrade, last = FromFormat1(), 0
    query = "SELECT id, data FROM entries WHERE id > ? ORDER BY id LIMIT ?"
    while rows := db.execute(query, (last, _ENTRIES_AT_A_TIME)).fetchall():
        rewritten = [(_json(upgrade.entry(msgspec.json.decode(data))), number) for number, data in rows]
        db.executemany("UPDATE entries SET data = ? WHERE id = ?", rewritten)
        last = rows[-1][0]
    for key, data in db.execute("SELECT key, data FROM records WHERE data IS NOT NULL").fetchall():
        record = _json(upgrade.record(key, msgspec.json.decode(data)))
        db.execute("UPDATE records SET data = ? WHERE key = ?", (record, key))
    for purpose, data in db.execute("SELECT purpose, data FROM drafts").fetchall():
        draft = _json(upgrade.draft(msgspec.json.decode(data)))
        db.execute("UPDATE drafts SET data = ? WHERE purpose = ?", (draft, purpose))


def _json(value: Plain) -> str:
    return msgspec.json.encode(value).decode()
