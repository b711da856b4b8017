"""The one test of a sound campaign, which a check, a backup, a restore and a salvage all apply."""

from collections.abc import Callable
from typing import Any

import msgspec

from scarbook.campaign.entries import Entry, Standing
from scarbook.campaign.facts import apply_facts
from scarbook.campaign.known import Known
from scarbook.campaign.storage.database import NONSENSE
from scarbook.campaign.storage.problems import Damaged, damaged
from scarbook.campaign.storage.store import Store
from scarbook.campaign.views import sheet
from scarbook.characters import Character
from scarbook.rulesets import Ruleset


class Replay:
    """A log, followed from its start. It keeps the records and each entry's standing, and none of the entries."""

    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        self.revisions: dict[str, int] = {}
        """The entry that last changed each record."""
        self.standings: list[Standing] = []
        self._undone: set[int] = set()

    def follow(self, entry: Entry) -> None:
        """Take the next entry as it was first written. One that cannot follow raises a `ValueError`."""
        _require(entry.id == len(self.standings) + 1 and isinstance(entry.action["action"], str))
        self.standings.append(entry.standing)
        if entry.sealed:
            _require(not self.records and entry.standing != "undone")
            return
        _require(entry.standing == ("reversal" if entry.reverses or not self.records else "live"))
        apply_facts(self.records, entry.facts)
        for fact in entry.facts:
            self.revisions[fact.record] = entry.id
        if entry.reverses:
            self._reverse(entry.reverses, undoing=entry.action["action"] == "undo")
        elif not entry.keeps_redo:
            while self._undone:
                self.standings[self._undone.pop() - 1] = "dropped"

    def _reverse(self, number: int, *, undoing: bool) -> None:
        _require(number > 0 and self.standings[number - 1] == ("live" if undoing else "undone"))
        self.standings[number - 1] = "undone" if undoing else "live"
        self._undone ^= {number}


def audit(store: Store, each: Callable[[Entry, Standing], None] = lambda entry, standing: None) -> Replay:
    """Raise `Damaged` unless the log leads to the standings and records that are stored, and those can be played.

    `each` is given every entry, with its standing now.
    """
    replay, why = Replay(), ""
    claimed: list[Standing] = []
    try:
        for number, standing, data in store.db.execute("SELECT id, standing, data FROM entries ORDER BY id"):
            why = f"entry {len(claimed) + 1} of its log is missing, or does not follow from those before it"
            entry = msgspec.json.decode(data, type=Entry)
            _require(entry.id == number)
            replay.follow(entry)
            claimed.append(standing)
            each(entry, standing)
        why = "what it marks as undone is not what its log undid"
        _require(claimed == replay.standings)
        why = "its sheets are not what its log says they are"
        _require(replay.records == store.plain_records(key for (key,) in store.db.execute("SELECT key FROM records")))
        why = "its sheets and rules do not fit together"
        state = Known(store).state()
        for key, character in state.characters.items():
            check_playable(state.rules, key, character)
        for data in store.archived():
            character = store.decoded(data, Character)
            _require(character.id in replay.records)
            check_playable(state.rules, character.id, character)
        why = "one of its drafts cannot be read"
        for purpose in store.purposes():
            draft = store.draft(purpose)
            _require(draft is not None and draft.purpose == purpose)
    except (*NONSENSE, Damaged) as error:
        raise damaged(store.name, why) from error
    return replay


def check_playable(rules: Ruleset, key: str, character: Character) -> None:
    _require(character.id == key and character.fighter.body in rules.bodies)
    sheet(rules, character)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError
