"""The campaign file: one SQLite database that holds the log and, beside it, the current records."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import urandom
from pathlib import Path
from threading import RLock
from typing import Any

import msgspec
from msgspec.structs import replace

from scarbook.campaign.entries import Draft, Entry, Standing
from scarbook.campaign.storage.copies import copy_beside
from scarbook.campaign.wording import worded
from scarbook.errors import StorageError
from scarbook.names import fold

APPLICATION_ID = int.from_bytes(b"Scar")
FORMAT = 2
"""Raise it, and add a migration, for any change to the tables or one that stored values cannot decode into."""
RECEIPTS_KEPT = 200
"""For each viewer. A device asks only after its last few requests."""
WAIT_SECONDS = 60
CHECKED_ON_OPENING = 2_000_000
"""Bytes. Checking every page of a larger file would slow each command, so its pages are checked as they are read."""
EVERYONE = "*"

_TABLES = """
CREATE TABLE pulse (epoch TEXT NOT NULL, beat INTEGER NOT NULL);
CREATE TABLE records (key TEXT PRIMARY KEY, revision INTEGER NOT NULL, archived_as TEXT, data TEXT);
CREATE INDEX records_by_revision ON records (revision);
CREATE INDEX records_archived ON records (archived_as);
CREATE TABLE entries (id INTEGER PRIMARY KEY, request TEXT UNIQUE, standing TEXT NOT NULL, data TEXT NOT NULL);
CREATE INDEX entries_by_standing ON entries (standing, id);
CREATE TABLE mentions (topic TEXT, entry INTEGER, PRIMARY KEY (topic, entry)) WITHOUT ROWID;
CREATE TABLE drafts (purpose TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE keys (viewer TEXT PRIMARY KEY, key TEXT NOT NULL);
CREATE TABLE receipts (request TEXT PRIMARY KEY, viewer TEXT NOT NULL, said TEXT);
CREATE INDEX receipts_by_viewer ON receipts (viewer)
"""
_PROBLEMS = {
    "BUSY": "is in use by another program that has not let go of it",
    "READONLY": "is read-only",
    "FULL": "cannot grow, because the disk is full",
    "IOERR": "cannot be written or read, because the disk is full or failing",
    "CANTOPEN": "cannot be opened: check its folder and permissions",
    "NOTADB": "is not a Scarbook campaign",
}


def seen_by(viewer: str) -> str:
    """The topic of the entries that hold a line for this viewer. A bare id is the topic of those about them."""
    return f"for {viewer}"


class Store:
    """All reading and writing happens inside `reading()` or `writing()`.

    The rollback journal is kept, not WAL, so that between actions the one file is the whole campaign.
    """

    def __init__(self, path: Path | None, name: str = "The campaign") -> None:
        self.path = path
        self.name = str(path or name)
        """What messages call it."""
        self.rollbacks = 0
        """How many transactions were taken back after writing. What was read during one no longer holds."""
        self._lock = RLock()
        address = f"{path.resolve().as_uri()}?mode=rw" if path else ":memory:"
        with self._explained():
            self.db = sqlite3.connect(
                address, timeout=WAIT_SECONDS, uri=True, isolation_level=None, check_same_thread=False
            )

    def lay_out(self) -> None:
        """Make the tables of a new campaign."""
        if self.one("SELECT count(*) FROM sqlite_master"):
            raise StorageError(f"{self.name} already exists, and a new campaign never overwrites a file.")
        for statement in _TABLES.split(";"):
            self.db.execute(statement)
        self.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.db.execute(f"PRAGMA user_version = {FORMAT}")
        self.db.execute("INSERT INTO pulse VALUES (?, 0)", (urandom(8).hex(),))

    def admit(self) -> None:
        """Refuse a file that is not a sound campaign of a known format, and bring an older one up to date."""
        with self.reading():
            version = self.one("PRAGMA user_version")
            if self.one("PRAGMA application_id") != APPLICATION_ID or version < 1:
                raise StorageError(f"{self.name} is not a Scarbook campaign.")
            if version > FORMAT:
                raise StorageError(f"{self.name} was saved by a newer Scarbook (format {version}): upgrade to open it.")
            if self.one("PRAGMA page_count") * self.one("PRAGMA page_size") <= CHECKED_ON_OPENING:
                self.check_pages()
        if version < FORMAT:
            self._migrate()

    def _migrate(self) -> None:
        """One transaction, so a kill at any moment leaves the old format whole."""
        from scarbook.campaign.storage.migration import migrate

        with self.writing():
            # Another process may have got here first.
            if self.one("PRAGMA user_version") == FORMAT:
                return
            if self.path:
                copy_beside(self.path, "format-1")
            try:
                migrate(self.db)
            except (LookupError, TypeError, AttributeError) as error:
                raise self.damaged() from error
            self.db.execute(f"PRAGMA user_version = {FORMAT}")

    def check_pages(self) -> None:
        if self.one("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()

    def damaged(self) -> StorageError:
        return StorageError(f"{self.name} is damaged, and was left as it is: restore it from a backup.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            problem = _PROBLEMS.get(getattr(error, "sqlite_errorname", "SQLITE_").split("_")[1])
            raise (StorageError(f"{self.name} {problem}.") if problem else self.damaged()) from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged() from error

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[None]:
        with self._lock, self._explained():
            if self.db.in_transaction:
                yield
                return
            before = self.db.total_changes
            try:
                for statement in opening:
                    self.db.execute(statement)
                yield
                self.db.commit()
            except BaseException:
                self.rollbacks += self.db.total_changes != before
                self.db.rollback()
                raise

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Everything inside is saved whole or not at all, with no other writer in between."""
        with self._transaction("PRAGMA synchronous = EXTRA", "BEGIN IMMEDIATE"):
            before = self.db.total_changes
            yield
            if self.db.total_changes != before:
                self.db.execute("UPDATE pulse SET beat = beat + 1")

    def close(self) -> None:
        with self._lock:
            self.db.close()

    def one(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or `None`."""
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None

    def revision(self) -> int:
        return self.one("SELECT max(id) FROM entries") or 0

    def records_since(self, revision: int) -> list[tuple[str, str | None]]:
        """Records that changed after a revision, with `None` for those that are gone or archived."""
        query = "SELECT key, CASE WHEN archived_as IS NULL THEN data END FROM records WHERE "
        if not revision:
            return self.db.execute(query + "archived_as IS NULL").fetchall()
        return self.db.execute(query + "revision > ?", (revision,)).fetchall()

    def archived(self, name: str | None = None) -> list[str]:
        """The records of archived characters: all, or those with this name or id. The latest comes last."""
        if name is None:
            rows = self.db.execute("SELECT data FROM records WHERE archived_as IS NOT NULL ORDER BY revision")
        else:
            query = "SELECT data FROM records WHERE archived_as = ? OR (key = ? AND archived_as IS NOT NULL)"
            rows = self.db.execute(query + " ORDER BY revision", (fold(name), name))
        return [data for (data,) in rows]

    def plain_records(self, keys: Iterable[str]) -> dict[str, Any]:
        found = {key: self.one("SELECT data FROM records WHERE key = ?", key) for key in keys}
        return {key: msgspec.json.decode(data) for key, data in found.items() if data is not None}

    def changed_since(self, key: str, revision: int) -> bool:
        return bool(self.one("SELECT revision > ? FROM records WHERE key = ?", revision, key))

    def write_records(self, records: Mapping[str, Any], keys: Iterable[str], revision: int) -> None:
        """Save `keys` from plain `records`. One that is missing leaves an empty row, so that readers learn it."""
        for key in keys:
            data = records.get(key)
            archived_as = fold(data["name"]) if data and data.get("status") == "archived" else None
            row = key, revision, archived_as, data and _json(data)
            self.db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", row)

    def append(self, entry: Entry, request: str | None = None) -> None:
        row = entry.id, request, entry.standing, _json(_unworded(entry))
        self.db.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
        topics = {step.who for step in entry.steps if step.who}
        topics |= {
            seen_by(EVERYONE if step.audience == "everyone" else str(step.who))
            for step in entry.steps
            if step.audience != "gm"
        }
        self.db.executemany("INSERT INTO mentions VALUES (?, ?)", [(topic, entry.id) for topic in topics])

    def entries(self, clause: str, *values: Any) -> Iterator[Entry]:
        for standing, data in self.db.execute(f"SELECT standing, data FROM entries {clause}", values):
            entry = msgspec.json.decode(data, type=Entry)
            yield replace(entry, standing=standing, steps=worded(entry.steps))

    def entry(self, clause: str, *values: Any) -> Entry | None:
        return next(iter(list(self.entries(f"{clause} LIMIT 1", *values))), None)

    def mentioning(self, topic: str, before: int) -> Iterator[Entry]:
        """The entries on a topic, newest first, read only as far as they are wanted."""
        clause = "JOIN mentions ON entry = id WHERE topic = ? AND entry < ? ORDER BY entry DESC"
        return self.entries(clause, topic, before)

    def set_standing(self, entry: int, standing: Standing) -> None:
        self.db.execute("UPDATE entries SET standing = ? WHERE id = ?", (standing, entry))

    def drop_undone(self) -> None:
        self.db.execute("UPDATE entries SET standing = 'dropped' WHERE standing = 'undone'")

    def draft(self, purpose: str) -> Draft | None:
        data = self.one("SELECT data FROM drafts WHERE purpose = ?", purpose)
        if data is None:
            return None
        draft = msgspec.json.decode(data, type=Draft)
        return replace(draft, entry=replace(draft.entry, steps=worded(draft.entry.steps)))

    def purposes(self) -> list[str]:
        return [purpose for (purpose,) in self.db.execute("SELECT purpose FROM drafts ORDER BY purpose")]

    def keep_draft(self, draft: Draft) -> None:
        self.db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?)", (draft.purpose, _json(draft)))

    def drop_draft(self, purpose: str) -> None:
        self.db.execute("DELETE FROM drafts WHERE purpose = ?", (purpose,))

    def receipt(self, request: str) -> tuple[str | None] | None:
        """What was said of a request that was done, `(None,)` for one that was given up, or `None`."""
        row: tuple[str | None] | None = self.db.execute(
            "SELECT said FROM receipts WHERE request = ?", (request,)
        ).fetchone()
        return row

    def keep_receipt(self, request: str, viewer: str, said: str | None) -> None:
        self.db.execute("INSERT INTO receipts VALUES (?, ?, ?)", (request, viewer, said))
        newest = "SELECT rowid FROM receipts WHERE viewer = ?1 ORDER BY rowid DESC LIMIT 1 OFFSET ?2"
        self.db.execute(f"DELETE FROM receipts WHERE viewer = ?1 AND rowid <= ({newest})", (viewer, RECEIPTS_KEPT))


def _unworded(entry: Entry) -> Entry:
    return replace(entry, steps=tuple(replace(step, text="") if step.change else step for step in entry.steps))


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
