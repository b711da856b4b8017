"""A whole campaign out of its file and back in: the JSON export, the backup and the restore.

Neither an export nor a backup holds access keys.
"""

import codecs
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from scarbook.campaign.entries import Draft, Entry, Standing
from scarbook.campaign.facts import apply_facts
from scarbook.campaign.service import Campaign
from scarbook.campaign.storage.copies import claim_dated, writing_to
from scarbook.campaign.storage.migration import FromFormat1
from scarbook.campaign.storage.store import FORMAT, Store
from scarbook.campaign.views import sheet
from scarbook.errors import BadInput, ScarbookError, StorageError, located
from scarbook.reading import check_size

MAX_ARCHIVE_BYTES = 1_000_000_000

_CONTENTS = ("records", "entries", "mentions", "drafts")
_UNSOUND = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_NONSENSE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError, ScarbookError)
"""What plain data of the wrong shape raises when it is used as a campaign."""


class _Heading(Struct):
    scarbook: Literal["campaign"]
    format: int


class _Logged(Struct, forbid_unknown_fields=True, gc=False):
    """`standing` is the entry's now. The one inside it is as it was first written."""

    standing: Standing
    request: str | None
    entry: Raw


class _Archive(_Heading):
    records: dict[str, Raw]
    drafts: list[Raw]
    log: list[_Logged]


class Restored(Struct, frozen=True):
    """`kept` is the copy of what was there before, if this call made one. `said` puts it all in words."""

    title: str
    entries: int
    kept: Path | None
    said: str = ""


def is_database(start: bytes) -> bool:
    """Whether a file that starts this way is SQLite's, as a campaign and its backups are."""
    return start.startswith(b"SQLite format 3\0")


def export_campaign(campaign: Campaign) -> bytes:
    """Everything in the campaign as JSON: its records, its waiting drafts and its log."""
    store = campaign.store
    with store.reading():
        store.check_pages()
        rows = store.db.execute("SELECT key, data FROM records WHERE data IS NOT NULL ORDER BY key")
        records = {key: Raw(data) for key, data in rows}
        drafts = [Raw(data) for (data,) in store.db.execute("SELECT data FROM drafts ORDER BY purpose")]
        rows = store.db.execute("SELECT standing, request, CAST(data AS BLOB) FROM entries ORDER BY id")
        log = [_Logged(standing, request, Raw(data)) for standing, request, data in rows]
    return msgspec.json.encode(_Archive("campaign", FORMAT, records, drafts, log))


def backup_bytes(campaign: Campaign) -> bytes:
    """The campaign at one moment, as a campaign file. Play waits only while its pages are copied."""
    with closing(Store(None, campaign.store.name)) as copy:
        with campaign.store.reading():
            # The first read takes the lock, within the store's own limit on waiting.
            campaign.store.revision()
            campaign.store.db.backup(copy.db)
        with copy.writing():
            copy.check_pages()
            copy.db.execute("DELETE FROM keys")
            copy.db.execute("DELETE FROM receipts")
            _new_epoch(copy)
        # Deleted keys, and those revoked long ago, would still be legible in the free space.
        copy.db.execute("VACUUM")
        return copy.db.serialize()


def backup(campaign: Campaign, to: str | Path | None = None, *, label: str = "backup") -> Path:
    """Write a backup to a new file, or under a dated name in a folder: by default the campaign's own."""
    own = campaign.store.path or Path("campaign.scarbook")
    target = own.parent if to is None else Path(to)
    data = backup_bytes(campaign)
    with writing_to(target):
        if target.is_dir():
            target = claim_dated(target / own.name, label)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch(0o600, exist_ok=False)
        try:
            with target.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            target.unlink()
            raise
    return target


def restore(path: str | Path, file_name: str, data: bytes, *, request: str | None = None) -> Restored:
    """Make the campaign at `path` the one in an export or a backup, keeping a copy of what was there.

    The source is rebuilt and checked in memory first. A table that is running carries on, with the links it had.
    A `request` is done once, and its fate can be asked, as with `Campaign.once`.
    """
    path = Path(path)
    with _unpacked(file_name, data) as source:
        kept = None
        if path.is_dir():
            raise StorageError(f"{path} is a folder, not a campaign file.")
        if path.exists() and path.stat().st_size:
            try:
                return _replace_in_place(path, source, request)
            except StorageError as error:
                if not _is_unsound(error):
                    raise
            kept = _set_aside(path)
        with Campaign.create(path) as fresh:
            return _take_over(fresh, source, request, lambda: kept)


def _replace_in_place(path: Path, source: Campaign, request: str | None) -> Restored:
    def keep_a_copy() -> Path:
        # SQLite cannot copy from a connection that is writing.
        with Campaign(Store(path)) as reader:
            return backup(reader, label="before-restore")

    with Campaign(Store(path)) as campaign:
        campaign.store.admit()
        return _take_over(campaign, source, request, keep_a_copy)


def _take_over(campaign: Campaign, source: Campaign, request: str | None, keep: Callable[[], Path | None]) -> Restored:
    """One transaction, so no action can fall between the copy and the restore, and open connections stay good."""
    state, kept = source.state(), None

    def deed() -> str:
        nonlocal kept
        kept = keep()
        _fill(campaign.store, source.store)
        said = f"Restored {state.scene.title}, up to entry {state.revision:,}."
        return f"{said}\nWhat was there is kept in {kept}." if kept else said

    said = campaign.once(request, deed)
    return Restored(state.scene.title, state.revision, kept, said)


def _is_unsound(error: StorageError) -> bool:
    """Whether the file itself is at fault, and not a lock, a permission or the disk."""
    if isinstance(error.__cause__, sqlite3.Error):
        return error.__cause__.sqlite_errorname.startswith(_UNSOUND)
    return not isinstance(error.__cause__, OSError)


def _set_aside(path: Path) -> Path:
    """Keep a file that cannot be opened just as it is, under another name."""
    path = path.resolve()
    with writing_to(path):
        kept = path.replace(claim_dated(path, "before-restore"))
        with suppress(FileNotFoundError):
            Path(f"{path}-journal").replace(f"{kept}-journal")
    return kept


def _fill(store: Store, source: Store) -> None:
    for table in _CONTENTS:
        rows = source.db.execute(f"SELECT * FROM {table}")
        store.db.execute(f"DELETE FROM {table}")
        store.db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows)
    _new_epoch(store)


def _new_epoch(store: Store) -> None:
    store.db.execute("UPDATE pulse SET epoch = ?", (os.urandom(8).hex(),))


# Reading an export or a backup, neither of which is trusted


def _unpacked(file_name: str, data: bytes) -> Campaign:
    """A campaign in memory."""
    check_size(file_name, len(data), MAX_ARCHIVE_BYTES)
    with located(file_name):
        archive = _decoded(_export_of_backup(data) if is_database(data) else data)
        campaign = Campaign(Store(None))
        try:
            with campaign.store.writing():
                campaign.store.lay_out()
                _rebuild(campaign, archive)
        except ScarbookError:
            campaign.close()
            raise
    return campaign


def in_memory(backup: bytes, name: str = "The copy") -> Campaign:
    """A backup as a campaign that is in no file. Messages call it by `name`."""
    campaign = Campaign(Store(None, name))
    campaign.store.db.deserialize(backup)
    return campaign


def _export_of_backup(data: bytes) -> bytes:
    """Only a backup's rows are taken from it, so it meets every check that an export does."""
    with in_memory(data, "It") as campaign:
        store = campaign.store
        try:
            with store.reading():
                if store.one("SELECT count(*) FROM sqlite_master WHERE type NOT IN ('table', 'index')"):
                    raise store.damaged()
            store.admit()
            return export_campaign(campaign)
        except StorageError as error:
            raise (
                _damaged("it cannot be read") if str(error) == str(store.damaged()) else BadInput(error.problem)
            ) from None
        except _NONSENSE:
            raise _damaged("it cannot be read") from None


def _decoded(data: bytes) -> _Archive:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        version = msgspec.json.decode(data, type=_Heading).format
    except msgspec.ValidationError:
        raise BadInput("This is not a campaign export or a backup.") from None
    except (ValueError, RecursionError):
        raise BadInput("This is not a backup, nor whole and valid JSON: it may have been cut short.") from None
    if version > FORMAT:
        raise BadInput(f"This was exported by a newer Scarbook (format {version}): upgrade to restore it.")
    if version < 1:
        raise _damaged(f"there is no format {version}")
    try:
        archive = msgspec.json.decode(data, type=_Archive)
    except (ValueError, RecursionError) as error:
        raise _damaged(str(error)) from None
    if version < FORMAT:
        try:
            _migrate(archive)
        except _NONSENSE:
            raise _damaged("its log cannot be read") from None
    return archive


def _migrate(archive: _Archive) -> None:
    def rewritten(data: Raw, upgraded: Callable[[Any], Any]) -> Raw:
        return Raw(msgspec.json.encode(upgraded(msgspec.json.decode(data))))

    upgrade = FromFormat1()
    for logged in archive.log:
        logged.entry = rewritten(logged.entry, upgrade.entry)
    archive.drafts = [rewritten(draft, upgrade.draft) for draft in archive.drafts]


def _rebuild(campaign: Campaign, archive: _Archive) -> None:
    """Write the log as play did, and refuse it unless that leads to the standings and records that it claims."""
    store = campaign.store
    records: dict[str, Any] = {}
    revisions: dict[str, int] = {}
    problem = ""
    try:
        for number, logged in enumerate(archive.log, 1):
            problem = f"entry {number} of its log is missing, or does not follow from those before it"
            entry = msgspec.json.decode(logged.entry, type=Entry)
            _require(entry.id == number and isinstance(entry.action["action"], str))
            _follow(store, records, entry)
            store.append(entry, logged.request)
            revisions |= dict.fromkeys((fact.record for fact in entry.facts), number)
        problem = "what it marks as undone is not what its log undid"
        standings = [standing for (standing,) in store.db.execute("SELECT standing FROM entries ORDER BY id")]
        _require(standings == [logged.standing for logged in archive.log])
        problem = "its sheets are not what its log says they are"
        _require(records == {key: msgspec.json.decode(data) for key, data in archive.records.items()})
        for key, revision in revisions.items():
            store.write_records(records, [key], revision)
        problem = "its sheets and rules do not fit together"
        state = campaign.state()
        for character in (*state.characters.values(), *campaign.archived()):
            _require(character.id in records and character.fighter.body in state.rules.bodies)
            sheet(state.rules, character)
        problem = "one of its drafts cannot be read"
        for draft in archive.drafts:
            store.keep_draft(msgspec.json.decode(draft, type=Draft))
    except (*_NONSENSE, sqlite3.IntegrityError):
        raise _damaged(problem) from None


def _follow(store: Store, records: dict[str, Any], entry: Entry) -> None:
    """Apply an entry's facts, which must also lead back again, or an undo would go wrong."""
    before = {fact.record: records[fact.record] for fact in entry.facts if fact.record in records}
    apply_facts(records, entry.facts)
    undone = {fact.record: records[fact.record] for fact in entry.facts if fact.record in records}
    apply_facts(undone, (fact.reversed() for fact in entry.facts[::-1]))
    _require(undone == before)
    _require(entry.standing == ("reversal" if entry.reverses or entry.id == 1 else "live"))
    if entry.reverses:
        undoing = entry.action["action"] == "undo"
        was = store.one("SELECT standing FROM entries WHERE id = ?", entry.reverses)
        _require(was == ("live" if undoing else "undone"))
        store.set_standing(entry.reverses, "undone" if undoing else "live")
    else:
        store.drop_undone()


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


def _damaged(problem: str) -> BadInput:
    return BadInput(f"This is damaged, so nothing was restored: {problem}.")
