"""Making a sound campaign from what can be read of a damaged one, and saying what was lost.

Each sheet is in the file twice: as a record, and as the sum of the log's facts. Either stands in for the other.
"""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

from msgspec import UNSET, Struct, json

from scarbook.campaign.archive import replace_with
from scarbook.campaign.entries import Draft, Entry, Standing
from scarbook.campaign.facts import Fact, apply_facts
from scarbook.campaign.known import decoded_record
from scarbook.campaign.rehearsal import now, plain, rules_record
from scarbook.campaign.safety.audit import Replay, check_playable
from scarbook.campaign.safety.unpacking import make_whole, scratch_store
from scarbook.campaign.state import HEARD, NOT_CHARACTERS, PREPARED, RULES, SCENE, Scene
from scarbook.campaign.storage.database import FORMAT, NONSENSE
from scarbook.campaign.storage.pages import Pages
from scarbook.campaign.storage.store import Store
from scarbook.characters import Character
from scarbook.dice import runs
from scarbook.errors import BadInput, StorageError
from scarbook.names import counted
from scarbook.rulesets import Ruleset, default_rules
from scarbook.steps import Step

_STANDINGS = {standing.encode() for standing in get_args(Standing)}
_CHARACTER_ID = re.compile(rb"[0-9a-f]{12}")
_SMALLEST_ENTRY = 80
"""Bytes. A number past what the file has room for is not an entry's."""


class Salvaged(Struct, frozen=True):
    """`lost` holds the numbers of the entries that could not be read. `notes` say in words all that was lost."""

    title: str
    sheets: int
    entries: int
    lost: tuple[int, ...]
    notes: tuple[str, ...]


def salvage(damaged: str | Path, to: str | Path) -> Salvaged:
    """Write what can be saved of a campaign to a new file, and leave the damaged one as it is."""
    if Path(to).exists():
        raise BadInput(f"{to} already exists, and a salvage never overwrites a file.")
    with _salvaged(Path(damaged)) as (store, report):
        replace_with(Path(to), store)
    return report


def salvage_in_place(path: Path, request: str | None = None) -> str:
    """Put what can be saved in a campaign's place, keep the old file beside it, and say all that in words."""
    with _salvaged(path) as (store, report):
        return replace_with(path, store, request, report.notes).said


@contextmanager
def _salvaged(path: Path) -> Iterator[tuple[Store, Salvaged]]:
    if Path(f"{path}-journal").exists():
        # A write was cut short, and any read makes SQLite take it back.
        with suppress(StorageError), closing(Store(path)) as original, original.reading():
            original.revision()
    with scratch_store(str(path)) as store:
        report = _Mending(store, _gather(path, store)).report()
        make_whole(store)
        yield store, report


def _gather(path: Path, store: Store) -> int:
    """Copy every row that can be read into the store, in today's format. Give the length that the log had."""
    try:
        with path.open("rb") as file:
            pages = Pages(file)
            if pages.format > FORMAT:
                raise BadInput(f"{path} was saved by a newer Scarbook (format {pages.format}): upgrade to salvage it.")
            mentioned = (_take(store, row) for row in pages.rows())
            length = max((number for number in mentioned if number <= pages.size // _SMALLEST_ENTRY), default=0)
            is_old = pages.format == 1 if pages.format else _reads_as_format_1(store, pages)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if not any(store.one(f"SELECT count(*) FROM {table}") for table in ("entries", "records", "words")):
        raise BadInput(f"Nothing of a campaign can be read in {path}, so only a backup can bring it back.")
    if is_old:
        store.migrate()
    return max(length, store.revision())


def _take(store: Store, row: tuple[Any, ...]) -> int:
    """Keep a row, whose table is told by its shape. Give the number of an entry that it shows there was."""
    with suppress(*NONSENSE):
        match row:
            case [int(number), None, bytes() | None as request, bytes(standing), bytes(data)] if standing in _STANDINGS:
                if json.decode(data)["id"] == number:
                    values = number, request and request.decode(), standing.decode(), data.decode()
                    store.db.execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", values)
                    return number
            case [int(), bytes(key), int(revision), bytes() | None, bytes() | None as data]:
                _take_record(store, key, revision, data)
                return revision
            case [int(), bytes(purpose), bytes(data)] if json.decode(data)["purpose"] == purpose.decode():
                store.db.execute("INSERT OR IGNORE INTO drafts VALUES (?, ?)", (purpose.decode(), data.decode()))
            case [bytes(standing), int(number), int()] if standing in _STANDINGS:
                return number
            case [int(number), None, bytes(words)]:
                store.db.execute("INSERT OR IGNORE INTO words VALUES (?, ?)", (number, words.decode()))
                return number
            case [bytes(topic), int()] if _CHARACTER_ID.fullmatch(topic):
                store.db.execute("INSERT OR IGNORE INTO mentions VALUES (?, 0)", (topic.decode(),))
    return 0


def _take_record(store: Store, key: bytes, revision: int, data: bytes | None) -> None:
    with suppress(*NONSENSE):
        if data is None or json.decode(data, type=dict[str, Any]):
            row = key.decode(), revision, data and data.decode()
            store.db.execute("INSERT OR IGNORE INTO records VALUES (?, ?, NULL, ?)", row)


def _reads_as_format_1(store: Store, pages: Pages) -> bool:
    """Format 1 had no table of each entry's words, and kept each change only as a sentence."""
    has_words = any(len(row) == 3 and row[1] is None for row in pages.rows())
    changes = "SELECT 1 FROM entries, json_each(data, '$.steps') WHERE json_extract(value, '$.change') IS NOT NULL"
    return not (has_words or store.one(f"{changes} LIMIT 1"))


class _Mending:
    """Turns the rows that were gathered into a campaign whose log leads to its records."""

    def __init__(self, store: Store, length: int) -> None:
        self._store, self._length = store, length
        self._lost: list[int] = []
        self._notes: list[str] = []
        self._from_log: dict[str, Any] = {}
        """The records as the facts that remain would have them."""
        self._met: set[str] = set()
        """Every record that those facts made, even if they removed it again."""

    def report(self) -> Salvaged:
        stored = self._stored_records()
        whole = self._follow_log()
        if whole:
            records = whole.records
            for key in records.keys() & stored.keys():
                if records[key] != stored[key]:
                    self._note(key, records[key], "did not agree with the log, so the log was followed")
            standings = [(standing, number) for number, standing in enumerate(whole.standings, 1)]
            self._store.db.executemany("UPDATE entries SET standing = ? WHERE id = ?", standings)
        else:
            records = self._playable(stored)
            self._note_vanished(stored)
            self._seal_log(records)
        for table in ("records", "words", "mentions"):
            self._store.db.execute(f"DELETE FROM {table}")
        self._store.write_records(records, records, 1)
        self._drop_unreadable_drafts()
        sheets = len(records.keys() - NOT_CHARACTERS)
        notes = tuple(self._notes) or ("Every sheet and every entry of the log was saved.",)
        return Salvaged(records[SCENE]["title"], sheets, self._length - len(self._lost), tuple(self._lost), notes)

    def _stored_records(self) -> dict[str, Any]:
        """`None` is a record that is known to have been removed."""
        rows = self._store.db.execute("SELECT key, data FROM records")
        return {key: data and json.decode(data) for key, data in rows}

    def _follow_log(self) -> Replay | None:
        """The replay of the log, if it is all there, each entry follows from the last, and it can be played on."""
        replay, follows = Replay(), True
        for number in range(1, self._length + 1):
            try:
                entry = json.decode(self._store.one("SELECT data FROM entries WHERE id = ?", number), type=Entry)
            except NONSENSE:
                self._lost.append(number)
                continue
            for fact in () if entry.sealed else entry.facts:
                with suppress(*NONSENSE):
                    apply_facts(self._from_log, [fact])
                    self._met.add(fact.record)
            try:
                replay.follow(entry)
            except NONSENSE:
                follows = False
        return replay if follows and not self._lost and _all_usable(replay.records) else None

    def _playable(self, stored: dict[str, Any]) -> dict[str, Any]:
        """Each record as it was stored, which is what the table last saw, or else as the log has it."""
        records: dict[str, Any] = {}
        rules = default_rules()
        for key in dict.fromkeys((RULES, SCENE, *stored, *self._from_log)):
            if key in stored and stored[key] is None:
                continue
            if value := _usable(key, stored.get(key), rules):
                records[key] = stored[key]
            elif value := _usable(key, self._from_log.get(key), rules):
                records[key] = self._from_log[key]
                self._note(key, records[key], "had to be made again from what is left of the log, and may be behind")
            else:
                self._note(key, stored.get(key) or self._from_log.get(key), "could not be saved")
            rules = value if isinstance(value, Ruleset) else rules
        if RULES not in records:
            records[RULES] = plain(rules_record(rules))
            self._notes.append("The shipped rules are now in force, so adopt any house rules again.")
        records.setdefault(SCENE, plain(Scene("Salvaged campaign", joined=len(records))))
        return records

    def _note_vanished(self, stored: dict[str, Any]) -> None:
        """The file's indexes still count characters of whom nothing else is left."""
        indexed = {key for (key,) in self._store.db.execute("SELECT topic FROM mentions")}
        if vanished := len(indexed - stored.keys() - self._met):
            self._notes.append(f"Nothing is left of {counted(vanished, 'sheet')}: a backup may have more.")

    def _note(self, key: str, record: Any, fate: str) -> None:
        name = record.get("name") if isinstance(record, dict) else None
        parts = {RULES: "The rules", SCENE: "The title, the day and the encounter", PREPARED: "The saved encounters"}
        if key != HEARD:
            self._notes.append(f"{parts.get(key) or (f'The sheet of {name}' if name else 'One sheet')} {fate}.")

    def _seal_log(self, records: dict[str, Any]) -> None:
        """Keep the old entries to be read, each under its number, and start the facts afresh from the records."""
        if self._lost:
            self._notes.append(f"These entries of the log could not be read: {runs(self._lost)}.")
        else:
            self._notes.append("Every entry of the log was saved, but they do not all follow from one another.")
        self._notes.append("What happened before the salvage can be read, and can no longer be undone or redone.")
        for number in self._lost:
            before = self._store.entry("WHERE id = ?", number - 1)
            when = (before.time, before.day, before.round) if before else (now(), 1, 1)
            self._put(Entry(number, "A lost entry", {"action": "lost"}, *when, steps=self._traces(number)))
        self._store.drop_undone()
        self._store.db.execute(
            "UPDATE entries SET data = json_set(data, '$.sealed', json('true'), '$.standing', standing)"
        )
        scene = json.decode(json.encode(records[SCENE]), type=Scene)
        fresh_start = Entry(
            self._length + 1,
            "Salvaged from a damaged file",
            {"action": "salvage"},
            now(),
            scene.day,
            scene.round,
            steps=tuple(map(Step, self._notes)),
            facts=tuple(Fact(key, (), UNSET, record) for key, record in records.items()),
            standing="reversal",
        )
        self._put(fresh_start)

    def _traces(self, number: int) -> tuple[Step, ...]:
        """The words that a search found an entry by are kept apart from it, and still tell the GM what happened."""
        words = self._store.one("SELECT text FROM words WHERE entry = ?", number) or ""
        return tuple(Step(line) for line in words.splitlines() if line)

    def _put(self, entry: Entry) -> None:
        row = entry.id, entry.standing, json.encode(entry).decode()
        self._store.db.execute("INSERT OR REPLACE INTO entries VALUES (?, NULL, ?, ?)", row)

    def _drop_unreadable_drafts(self) -> None:
        for purpose, data in self._store.db.execute("SELECT purpose, data FROM drafts").fetchall():
            try:
                json.decode(data, type=Draft)
            except NONSENSE:
                self._store.drop_draft(purpose)


def _all_usable(records: dict[str, Any]) -> bool:
    rules = _usable(RULES, records.get(RULES), default_rules())
    return isinstance(rules, Ruleset) and all(_usable(key, records.get(key), rules) for key in {SCENE, *records})


def _usable(key: str, record: Any, rules: Ruleset) -> object:
    """A plain record's value, or `None` if it cannot be played with."""
    with suppress(*NONSENSE):
        value = decoded_record(key, json.encode(record))
        if isinstance(value, Character):
            check_playable(rules, key, value)
        return value
    return None
