"""Copies of a campaign file, each under a new, dated name."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from scarbook.errors import StorageError


def copy_beside(path: Path, label: str) -> Path:
    """Copy the file as it was last saved. The copy has its name only once it is whole."""
    unfinished = path.with_name(f"{path.name}.part")
    with writing_to(path.parent):
        unfinished.unlink(missing_ok=True)
        unfinished.touch(0o600)
        # Closing any other handle on the file would let go of this process's locks, so SQLite does the copying.
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(unfinished)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
        return unfinished.replace(claim_dated(path, label))


def claim_dated(like: Path, label: str) -> Path:
    stem = f"{like.stem}-{label}-{datetime.now():%Y%m%d-%H%M%S}"
    names = (like.with_name(f"{stem}{f'-{n}' if n > 1 else ''}{like.suffix}") for n in count(1))
    while True:
        with suppress(FileExistsError):
            (path := next(names)).touch(0o600, exist_ok=False)
            return path


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise StorageError(f"{error.filename} already exists, and a backup never overwrites a file.") from error
    except OSError as error:
        raise StorageError(f"Cannot write to {path}: {error.strerror}.") from error
