"""The rules in force as people read them: each value with its label, its origin and what was shipped."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.fields import Field, fields_of, follow, labels
from scarbook.names import quoted
from scarbook.rulesets.files import written
from scarbook.rulesets.house import as_data, data_in_force
from scarbook.rulesets.references import Data, RulePath, at, names_for, walk
from scarbook.rulesets.schema import Ruleset, Tables
from scarbook.steps import Origin

_SHORT = 80


class RuleValue(Struct, frozen=True):
    """`ours` says that the group changed it from `shipped`, which is in words."""

    path: RulePath
    field: Field
    value: Any
    shipped: str
    origin: Origin
    ours: bool


class RuleChange(Struct, frozen=True):
    """One difference between two rulesets, in words. An entry that comes or goes has no `before`."""

    path: RulePath
    words: list[str]
    before: str
    after: str


@lru_cache(maxsize=4096)
def field_at(path: RulePath) -> Field:
    """The declaration of what stands at a path."""
    found = follow(Tables, path)
    if not path or len(found) < len(path):
        raise BadInput(f"{quoted('.'.join(path))} is not a place in the rules.")
    return found[-1]


def is_entry(path: RulePath) -> bool:
    """Whether a path leads to one of a table's named entries, and not to a key of the schema."""
    return len(path) > 1 and field_at(path[:-1]).kind == "table"


def or_default(field: Field, value: Any) -> Any:
    """A value as it is played: what the rules leave out has the schema's default."""
    value = field.default if value is None else value
    if field.kind == "list":
        return list(value or ())
    return bool(value) if field.kind == "flag" else value


class RuleBook:
    """A ruleset beside the defaults that it was made from, both as plain data."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.data, self.shipped = as_data(rules), data_in_force(rules.base, {})

    def value(self, *path: str) -> RuleValue:
        field = field_at(path)
        now, was = or_default(field, at(self.data, path)), or_default(field, at(self.shipped, path))
        ours = now != was and self.is_shipped(*path[:-1]) and self.is_written(*path)
        return RuleValue(path, field, now, _in_words(was), self.rules.origin(".".join(path)), ours)

    def every_value(self) -> Iterator[RuleValue]:
        """Each value, with those that are left to their defaults."""
        for path, field, held in walk(self.data):
            if field.struct:
                unset = (one for key, one in fields_of(field.struct).items() if key not in held)
                yield from (self.value(*path, one.name) for one in unset if one.kind not in ("table", "struct"))
            elif field.kind != "table":
                yield self.value(*path)

    def choices(self, field: Field) -> list[str] | dict[str, str] | None:
        """What can be chosen for a field, or None where anything can be typed."""
        if "offers" in field.hints:
            return names_for(field, self.data, offered=True)
        return field.hints.get("words") or list(field.choices) or None

    def is_ours(self, *path: str) -> bool:
        """Whether anything here differs from what was shipped."""
        return bool(at(self.data, path) != at(self.shipped, path))

    def is_shipped(self, *path: str) -> bool:
        return at(self.shipped, path) is not None

    def is_written(self, *path: str) -> bool:
        """Whether the house rules speak of this. What differs without that went with something that they removed."""
        return at(self.rules.house, path) is not None or at(self.rules.house, path[:-1]) is False

    def changes(self) -> list[RuleChange]:
        return list(changes_between(self.shipped, self.data))


def changes_between(before: Data, after: Data, under: RulePath = ()) -> Iterator[RuleChange]:
    """An entry that comes or goes is one change, and so is a roll table. Writing a default out is none."""
    for key in before | after:
        old, new, path = before.get(key), after.get(key), (*under, key)
        if old == new:
            continue
        field = field_at(path)
        if None in (old, new) and (field.struct or is_entry(path)):
            yield RuleChange(path, labels(Tables, path), "", "removed" if new is None else _added(new))
        elif field.struct or (field.kind == "table" and key != "table"):
            yield from changes_between(old or {}, new or {}, path)
        elif (was := or_default(field, old)) != (now := or_default(field, new)):
            yield RuleChange(path, labels(Tables, path), _in_words(was), _in_words(now))


def _added(entry: Any) -> str:
    """A new entry that is short enough, as an effect or a weapon is, also says what it holds."""
    if not isinstance(entry, dict) or any(isinstance(value, dict) for value in entry.values()):
        return "added"
    holds = "; ".join(f"{key} {_in_words(value)}" for key, value in entry.items() if key != "origin")
    return f"added ({holds})" if 0 < len(holds) <= _SHORT else "added"


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{roll} {text}" for roll, text in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return written(value)
