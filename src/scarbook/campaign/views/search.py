"""Finding entries in the log: by character and by words, and a page at a time."""

import re
import time
from collections.abc import Callable, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from scarbook.campaign.entries import Entry
from scarbook.campaign.storage.index import searchable
from scarbook.campaign.storage.store import Store

Words = Annotated[str, Meta(max_length=200)]
Day = Annotated[int, Meta(ge=1, le=2**53)]

_ENTRIES_AT_A_TIME = 2000
"""How many are searched before anyone who is waiting for the campaign has their turn."""
_PAUSE_SECONDS = 0.001


def phrases_in(typed: str) -> list[str]:
    """What an entry must hold, in any order: each word, and whatever is between quotes as one piece.

    >>> phrases_in('Bleeding "Bandit 1" 50%')
    ['bleeding', 'bandit 1', '50%']
    """
    return [quoted or word for quoted, word in re.findall(r'"([^"]+)"|(\S+)', searchable(typed))]


def find_entries(
    store: Store, numbers: range, limit: int | None, *, topic: str | None = None, phrases: Sequence[str] = ()
) -> list[Entry]:
    """The first entries among `numbers` that are on the topic and hold every phrase. The numbers may count down."""
    source = "mentions JOIN words USING (entry) WHERE topic = ? AND" if topic else "words WHERE"
    holding = " AND instr(text, ?)" * len(phrases)
    order = "DESC" if numbers.step < 0 else "ASC"
    matches = f"SELECT entry FROM {source} entry BETWEEN ? AND ?{holding} ORDER BY entry {order} LIMIT ?"
    at_a_time = _ENTRIES_AT_A_TIME if phrases else len(numbers)
    wanted = len(numbers) if limit is None else min(limit, len(numbers))
    found: list[Entry] = []
    while numbers and len(found) < wanted:
        stretch, numbers = numbers[:at_a_time], numbers[at_a_time:]
        values = *filter(None, [topic]), *sorted((stretch[0], stretch[-1])), *phrases, wanted - len(found)
        with store.reading():
            found += store.entries(f"WHERE id IN ({matches}) ORDER BY id {order}", *values)
        if numbers:
            # A lock goes to whoever asks first, and without a pause that is always this thread.
            time.sleep(_PAUSE_SECONDS)
    return found


class LogPage(Struct, frozen=True):
    """Entries, newest first. The page that is `older` is before that number, and the `newer` one is after its own."""

    entries: list[Entry]
    older: int | None
    newer: int | None


def log_page(read: Callable[..., list[Entry]], size: int, before: int | None, after: int | None) -> LogPage:
    """One page of a log. `read` takes a limit, `before` and `after`, as `Campaign.log` does."""
    if after is not None:
        entries = read(size + 1, after=after)
        if len(entries) > size:
            return LogPage(entries[:size][::-1], older=entries[0].id, newer=entries[size - 1].id)
        before = None
    entries = read(size + 1, before=before)[::-1]
    older = entries[size - 1].id if len(entries) > size else None
    if before is None:
        return LogPage(entries[:size], older, newer=None)
    return LogPage(entries[:size], older, newer=entries[0].id if entries else before - 1)
