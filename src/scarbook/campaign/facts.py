"""Facts: how stored records changed. Applying or reversing them runs no rule."""

from collections.abc import Iterable, Iterator
from itertools import compress, count
from operator import ne
from typing import Any

from msgspec import UNSET, Struct, json

from scarbook.campaign.state import RULES

Keys = tuple[str | int, ...]


class Fact(Struct, frozen=True, omit_defaults=True):
    """A value at `path` in a record, before and after; unset where there was none. A number is a place in a list.

    With `at`, the value is a list and these are the items that changed, from that place on.
    With `place`, the value comes or goes at that place among its neighbors, whose order matters.
    """

    record: str
    path: Keys
    before: Any = UNSET
    after: Any = UNSET
    at: int | None = None
    place: int | None = None

    def reversed(self) -> "Fact":
        return Fact(self.record, self.path, self.after, self.before, self.at, self.place)

    def overlaps(self, other: "Fact") -> bool:
        """Whether either changes a value that is the other's or holds it."""
        return self.record == other.record and all(a == b for a, b in zip(self.path, other.path, strict=False))


class Mismatch(ValueError):
    """What a fact says was there before is not what is there."""


def facts_between(record: str, before: Any, after: Any, path: Keys = ()) -> Iterator[Fact]:
    """The facts that turn one plain record into another."""
    if record == RULES and isinstance(before, dict) and isinstance(after, dict):
        yield from _in_order(record, before, after, path)
    elif before == after:
        return
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from facts_between(record, before.get(key, UNSET), after.get(key, UNSET), (*path, key))
    elif isinstance(before, list) and isinstance(after, list):
        yield from _between_lists(record, before, after, path)
    else:
        yield Fact(record, path, before, after)


def _in_order(record: str, before: dict[str, Any], after: dict[str, Any], path: Keys) -> Iterator[Fact]:
    """Inside the rules the order of keys is the order of effects, so it is kept."""
    if json.encode(before) == json.encode(after):
        return
    staying = [key for key in before if key in after]
    if staying != [key for key in after if key in before]:
        yield Fact(record, path, before, after)
        return
    for place, key in reversed(list(enumerate(before))):
        if key not in after:
            yield Fact(record, (*path, key), before=before[key], place=place)
    for place, key in enumerate(after):
        if key not in before:
            yield Fact(record, (*path, key), after=after[key], place=place)
    for key in staying:
        yield from facts_between(record, before[key], after[key], (*path, key))


def _between_lists(record: str, before: list[Any], after: list[Any], path: Keys) -> Iterator[Fact]:
    """An item that stays, such as a wound that is a day older, gives only what changed in it."""
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    done_old = done_new = 0
    for at_old, at_new in (*_staying(old, new), (len(old), len(new))):
        if (at_old, at_new) != (done_old, done_new):
            yield Fact(record, path, old[done_old:at_old], new[done_new:at_new], start + done_new)
        if at_old < len(old):
            yield from facts_between(record, old[at_old], new[at_new], (*path, start + at_new))
        done_old, done_new = at_old + 1, at_new + 1


def _staying(old: list[Any], new: list[Any]) -> Iterator[tuple[int, int]]:
    """The places of the items that are in both, in order. Each is known by its first value: a number or a name."""
    places: dict[bytes, list[int]] = {}
    for place, item in enumerate(old):
        if label := _label(item):
            places.setdefault(label, []).append(place)
    last = -1
    for at_new, item in enumerate(new):
        at_old = next((place for place in places.get(_label(item), ()) if place > last), None)
        if at_old is not None:
            yield at_old, at_new
            last = at_old


def _label(item: Any) -> bytes:
    return json.encode(next(iter(item.items()))) if isinstance(item, dict) and item else b""


def _shared(one: list[Any], other: list[Any]) -> int:
    """How many items two lists start with in common."""
    differing = compress(count(), map(ne, one, other))
    return next(differing, min(len(one), len(other)))


def apply_facts(records: dict[str, Any], facts: Iterable[Fact]) -> None:
    """Bring plain `records` up to date, or raise `Mismatch`. The values that were in it are replaced, never altered."""
    for fact in facts:
        holder: Any = records
        keys: Keys = (fact.record, *fact.path)
        try:
            for key in keys[:-1]:
                holder[key] = holder[key].copy()
                holder = holder[key]
            _apply(holder, keys[-1], fact)
        except (LookupError, TypeError, AttributeError) as error:
            raise Mismatch from error


def _apply(holder: Any, key: str | int, fact: Fact) -> None:
    if fact.at is not None:
        items, end = holder[key], fact.at + len(fact.before)
        if not (0 <= fact.at <= len(items) and items[fact.at : end] == fact.before and isinstance(fact.after, list)):
            raise Mismatch
        holder[key] = [*items[: fact.at], *fact.after, *items[end:]]
    elif holder.get(key, UNSET) != fact.before or not isinstance(key, str):
        raise Mismatch
    elif fact.after is UNSET:
        del holder[key]
    else:
        later = list(holder)[fact.place :] if fact.place is not None else []
        holder[key] = fact.after
        for neighbor in later:
            holder[neighbor] = holder.pop(neighbor)
