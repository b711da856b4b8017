"""Facts: how stored records changed. Applying or reversing them runs no rule."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import UNSET, Struct

from scarbook.campaign.state import RULES


class Fact(Struct, frozen=True, omit_defaults=True):
    """A value at `path` in a record, before and after; unset where there was none.

    With `at`, the value is a list and these are the items that changed, from that place on.
    """

    record: str
    path: tuple[str, ...]
    before: Any = UNSET
    after: Any = UNSET
    at: int | None = None

    def reversed(self) -> "Fact":
        return Fact(self.record, self.path, self.after, self.before, self.at)


def facts_between(record: str, before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Fact]:
    """The facts that turn one plain record into another."""
    if before == after:
        return
    # Inside the rules the order of keys is the order of effects, so their halves are kept whole.
    if isinstance(before, dict) and isinstance(after, dict) and not (record == RULES and path):
        for key in before | after:
            yield from facts_between(record, before.get(key, UNSET), after.get(key, UNSET), (*path, key))
    elif isinstance(before, list) and isinstance(after, list):
        start = _shared(before, after)
        end = _shared(before[start:][::-1], after[start:][::-1])
        yield Fact(record, path, before[start : len(before) - end], after[start : len(after) - end], start)
    else:
        yield Fact(record, path, before, after)


def _shared(one: list[Any], other: list[Any]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))


def apply_facts(records: dict[str, Any], facts: Iterable[Fact]) -> None:
    """Bring plain `records` up to date. The values that were in it are replaced, never altered."""
    for fact in facts:
        holder = records
        *parents, last = fact.record, *fact.path
        for key in parents:
            holder[key] = dict(holder[key])
            holder = holder[key]
        if fact.at is not None:
            holder[last] = [
                *holder[last][: fact.at],
                *fact.after,
                *holder[last][fact.at + len(fact.before) :],
            ]
        elif fact.after is UNSET:
            del holder[last]
        else:
            holder[last] = fact.after
