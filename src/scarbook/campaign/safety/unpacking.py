"""Reading an export or a backup, neither of which is trusted. Only their rows are taken, into tables of our own."""

import io
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Raw, Struct

from scarbook.campaign.entries import Standing
from scarbook.campaign.safety.audit import audit
from scarbook.campaign.safety.json_pieces import JsonPieces
from scarbook.campaign.storage.database import FORMAT, NONSENSE
from scarbook.campaign.storage.problems import Damaged, Unusable, damaged
from scarbook.campaign.storage.store import Store
from scarbook.errors import BadInput, located
from scarbook.reading import check_size

_DATABASE = b"SQLite format 3\0"
_LOGGED_OPENS = '{"standing":'
_NOT_OURS = "This is not a campaign export or a backup."


class Logged(Struct, forbid_unknown_fields=True, gc=False):
    """`standing` is the entry's now. The one inside it is as it was first written."""

    standing: Standing
    request: str | None
    entry: Raw


def is_database(start: bytes) -> bool:
    """Whether a file that starts this way is SQLite's, as a campaign and its backups are."""
    return start.startswith(_DATABASE)


@contextmanager
def scratch_store(name: str) -> Iterator[Store]:
    """Empty tables in a nameless file, inside a transaction."""
    with closing(Store(None, name, on_disk=True)) as store, store.writing(large=True):
        store.lay_out()
        yield store


@contextmanager
def unpacked(file_name: str, source: bytes | Path, limit: int) -> Iterator[Store]:
    """A sound campaign of today's format, in no file."""
    with scratch_store("The campaign") as store:
        with located(file_name):
            try:
                version = _load(store, source, limit)
                if version < FORMAT:
                    store.migrate()
                make_whole(store)
            except Damaged as error:
                raise BadInput(f"This is damaged, so nothing was restored: {error.why}.") from None
            except Unusable as error:
                raise BadInput(error.problem) from None
            except OSError as error:
                raise BadInput(f"This cannot be read: {error.strerror}.") from None
        yield store


def make_whole(store: Store) -> None:
    """Audit rows that were loaded, and work out from the log what the tables keep beside them."""
    replay = audit(store, store.index)
    for key, revision in replay.revisions.items():
        store.write_records(replay.records, [key], revision)


def _load(store: Store, source: bytes | Path, limit: int) -> int:
    """Fill the store, and give the format of its rows."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        check_size("This", file.seek(0, io.SEEK_END), limit)
        file.seek(0)
        if not is_database(file.read(len(_DATABASE))):
            file.seek(0)
            return _load_export(store, file)
    with closing(Store(None if isinstance(source, bytes) else source, "It")) as backup:
        if isinstance(source, bytes):
            backup.db.deserialize(source)
        with backup.reading():
            return _load_backup(store, backup)


def _load_backup(store: Store, backup: Store) -> int:
    version = backup.format()
    if backup.one("SELECT count(*) FROM sqlite_master WHERE type NOT IN ('table', 'index')"):
        raise backup.damaged()
    backup.check_pages()
    try:
        rows = backup.db.execute("SELECT id, request, standing, data FROM entries")
        store.db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
        rows = backup.db.execute("SELECT purpose, data FROM drafts")
        store.db.executemany("INSERT INTO drafts VALUES (?, ?)", rows)
        records = backup.plain_records(key for (key,) in backup.db.execute("SELECT key FROM records"))
        store.write_records(records, records, 1)
    except (*NONSENSE, sqlite3.IntegrityError) as error:
        raise backup.damaged() from error
    return version


def _load_export(store: Store, file: BinaryIO) -> int:
    pieces = JsonPieces(io.TextIOWrapper(file, "utf-8-sig"))
    parts: dict[str, Any] = {}
    try:
        if pieces.peek() == "[":
            raise BadInput(_NOT_OURS)
        for key in pieces.keys():  # noqa: SIM118
            is_log = key == "log" and pieces.peek() == "["
            parts[key] = _load_log(store, pieces.items(_LOGGED_OPENS)) if is_log else pieces.value()
        if pieces.peek():
            raise ValueError
    except BadInput:
        raise
    except (ValueError, RecursionError):
        raise BadInput("This is not a backup, nor whole and valid JSON: it may have been cut short.") from None
    version = _format_of(parts)
    if not isinstance(log := parts.get("log"), _Log):
        raise damaged(store.name, "it has no log")
    if log.first_bad:
        raise damaged(store.name, f"entry {log.first_bad} of its log cannot be read")
    _load_rest(store, parts)
    return version


class _Log(Struct):
    first_bad: int = 0


def _load_log(store: Store, items: Iterator[Any]) -> _Log:
    """A bad entry is only noted, since the file may yet turn out to be something else, or from a newer release."""
    log = _Log()
    for number, item in enumerate(items, 1):
        try:
            logged = msgspec.json.decode(msgspec.json.encode(item), type=Logged)
            row = number, logged.request, logged.standing, str(logged.entry, "utf-8")
            store.db.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
        except (*NONSENSE, sqlite3.IntegrityError):
            log.first_bad = log.first_bad or number
    return log


def _format_of(parts: dict[str, Any]) -> int:
    version = parts.get("format")
    if parts.get("scarbook") != "campaign" or type(version) is not int:
        raise BadInput(_NOT_OURS)
    if version > FORMAT:
        raise BadInput(f"This was exported by a newer Scarbook (format {version}): upgrade to restore it.")
    if version < 1:
        raise damaged("This", f"there is no format {version}")
    return version


def _load_rest(store: Store, parts: dict[str, Any]) -> None:
    why = "its sheets cannot be read"
    try:
        records = msgspec.convert(parts["records"], dict[str, dict[str, Any]])
        store.write_records(records, records, 1)
        why = "one of its drafts cannot be read"
        for draft in msgspec.convert(parts["drafts"], list[dict[str, Any]]):
            row = str(draft["purpose"]), msgspec.json.encode(draft).decode()
            store.db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?)", row)
    except (*NONSENSE, sqlite3.Error) as error:
        raise damaged(store.name, why) from error
