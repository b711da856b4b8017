"""The one test of a sound campaign, which a check, a backup, a restore and a salvage all apply."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from zlib import crc32

from msgspec import Raw, json

from scarbook.campaign.entries import Entry, Standing
from scarbook.campaign.facts import apply_facts
from scarbook.campaign.known import Known
from scarbook.campaign.safety.checked import NOTHING_CHECKED, Checked
from scarbook.campaign.state import RULES
from scarbook.campaign.storage.database import NONSENSE
from scarbook.campaign.storage.problems import Damaged, damaged
from scarbook.campaign.storage.store import Store
from scarbook.campaign.views.sheets import sheet
from scarbook.characters import Character
from scarbook.rulesets import Ruleset

_LOG = "SELECT id, standing, CAST(data AS BLOB) FROM entries ORDER BY id"


class Replay:
    """A log, followed from its start or from where it was checked to. It keeps none of the entries."""

    def __init__(self, since: Checked = NOTHING_CHECKED) -> None:
        self.untouched = dict(since.records)
        """The records that are still as they were checked. All the others are in `records`."""
        self.records: dict[str, Any] = {}
        self.revisions: dict[str, int] = {}
        """The entry that last changed each record."""
        self.standings = list(since.standings)
        self.checksum = 0
        """Of the bytes of every entry, once it has been through an audit."""
        self._undone = {number for number, standing in enumerate(self.standings, 1) if standing == "undone"}

    def follow(self, entry: Entry) -> None:
        """Take the next entry as it was first written. One that cannot follow raises a `ValueError`."""
        _require(entry.id == len(self.standings) + 1 and isinstance(entry.action["action"], str))
        self.standings.append(entry.standing)
        begun = bool(self.records or self.untouched)
        if entry.sealed:
            _require(not begun and entry.standing != "undone")
            return
        _require(entry.standing == ("reversal" if entry.reverses or not begun else "live"))
        for key in {fact.record for fact in entry.facts}:
            self.revisions[key] = entry.id
            if key in self.untouched:
                self.records[key] = json.decode(self.untouched.pop(key))
        apply_facts(self.records, entry.facts)
        if entry.reverses:
            self._reverse(entry.reverses, undoing=entry.action["action"] == "undo")
        elif not entry.keeps_redo:
            while self._undone:
                self.standings[self._undone.pop() - 1] = "dropped"

    def _reverse(self, number: int, *, undoing: bool) -> None:
        _require(number > 0 and self.standings[number - 1] == ("live" if undoing else "undone"))
        self.standings[number - 1] = "undone" if undoing else "live"
        self._undone ^= {number}


def audit(
    store: Store,
    each: Callable[[Entry, Standing], None] = lambda entry, standing: None,
    *,
    since: Checked = NOTHING_CHECKED,
) -> Replay:
    """Raise `Damaged` unless the log leads to the standings and records that are stored, and those can be played.

    `each` is given every entry that is followed, with its standing now.
    """
    replay, why = Replay(since), ""
    claimed: list[Standing] = []
    try:
        for number, standing, data in store.db.execute(_LOG):
            _require(number == len(claimed) + 1)
            replay.checksum = crc32(data, replay.checksum)
            if number > len(since.standings):
                entry = json.decode(data.decode(), type=Entry)
                replay.follow(entry)
                each(entry, standing)
            elif number == len(since.standings):
                _require(replay.checksum == since.checksum)
            claimed.append(standing)
        why = "what it marks as undone is not what its log undid"
        _require(claimed == replay.standings)
        why = "its sheets are not what its log says they are"
        stored = _stored_records(store)
        _require(all(stored.pop(key) == data for key, data in replay.untouched.items()))
        _require(replay.records == {key: json.decode(data) for key, data in stored.items()})
        why = "its sheets and rules do not fit together"
        _check_sheets(store, replay)
        why = "one of its drafts cannot be read"
        for purpose in store.purposes():
            draft = store.draft(purpose)
            _require(draft is not None and draft.purpose == purpose)
    except (*NONSENSE, Damaged) as error:
        why = why or f"entry {len(claimed) + 1} of its log is missing, or does not follow from those before it"
        raise damaged(store.name, why) from error
    return replay


def audit_since(store: Store, since: Checked) -> Checked:
    """The same verdict as `audit`, without replaying what was checked before and is still the same, byte for byte."""
    replay = None
    if since.standings:
        # It may be only another version of the campaign, so damage is never told on this evidence.
        with suppress(Damaged):
            replay = audit(store, since=since)
    replay = replay or audit(store)
    return Checked(replay.standings, replay.checksum, _stored_records(store))


def _stored_records(store: Store) -> dict[str, Raw]:
    rows = store.db.execute("SELECT key, CAST(data AS BLOB) FROM records WHERE data IS NOT NULL")
    return {key: Raw(data) for key, data in rows}


def _check_sheets(store: Store, replay: Replay) -> None:
    state = Known(store).state()
    known = replay.untouched if RULES in replay.untouched else {}
    for key, character in state.characters.items():
        if key not in known:
            check_playable(state.rules, key, character)
    for (key,) in store.db.execute("SELECT key FROM records WHERE archived_as IS NOT NULL").fetchall():
        if key not in known:
            data = store.one("SELECT data FROM records WHERE key = ?", key)
            check_playable(state.rules, key, store.decoded(data, Character))


def check_playable(rules: Ruleset, key: str, character: Character) -> None:
    _require(character.id == key and character.fighter.body in rules.bodies)
    sheet(rules, character)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError
