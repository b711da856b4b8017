"""The rules as the rules page shows and edits them. A path is a list of keys, since a name may hold a dot."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal

import msgspec
from msgspec import Struct, inspect

from scarbook.errors import BadInput
from scarbook.names import fold, quoted
from scarbook.reading import Label, tidy
from scarbook.rulesets import Ruleset, as_data, assemble, house_rules, with_changes
from scarbook.rulesets.files import written
from scarbook.steps import Origin
from scarbook.web.pages.rules.rule_words import follow, in_words

Path = tuple[str, ...]
Data = dict[str, Any]

_STARTERS: dict[str, Any] = {"effects": {"vigor": 1}, "wear": {"wear": 1}, "armor": {"add": 0}, "impact_bag": 1}
"""What a new entry of each kind is, when it is not a copy of another."""


class Value(Struct, frozen=True):
    """`ours` says that the group changed it from `shipped`. Only a `clearable` one may be left empty."""

    path: Path
    label: str
    hint: str
    kind: Literal["number", "switch", "list", "text"]
    value: Any
    shipped: str
    origin: Origin
    ours: bool
    clearable: bool
    limits: dict[str, object]


class Change(Struct, frozen=True):
    path: Path
    words: list[str]
    before: str
    after: str


def field_name(*path: str) -> str:
    return msgspec.json.encode(path).decode()


def path_of(name: str) -> Path:
    with suppress(ValueError):
        if 1 <= len(path := msgspec.json.decode(name, type=Path)) <= 8 and list(follow(path)):
            return path
    raise BadInput(f"{quoted(name)} is not a place in the rules.")


def _at(data: Any, path: Sequence[str]) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


class RuleBook:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.data, self.shipped = as_data(rules), as_data(assemble(rules.base, {}))

    def value(self, *path: str) -> Value:
        *_, key = follow(path)
        now, was = (key.default if (v := _at(data, path)) is None else v for data in (self.data, self.shipped))
        kind: Literal["number", "switch", "list", "text"] = "text"
        limits: dict[str, object] = {}
        if isinstance(key.shape, inspect.IntType):
            kind, limits = "number", {"min": key.shape.ge, "max": key.shape.le}
        elif isinstance(key.shape, inspect.BoolType):
            kind, now, was = "switch", bool(now), bool(was)
        elif isinstance(key.shape, inspect.VarTupleType):
            kind = "list"
            now, was = (list(one) if isinstance(one, list) else [] for one in (now, was))
        # A house file has no way to say that a shipped value is gone.
        clearable = key.optional and was is None
        ours = now != was and _at(self.shipped, path[:-1]) is not None
        origin = self.rules.origin(".".join(path))
        return Value(
            path, key.words[0], " ".join(key.words[1:]), kind, now, _shown(was), origin, ours, clearable, limits
        )

    def is_ours(self, *path: str) -> bool:
        """Whether the group has changed anything here."""
        return bool(_at(self.data, path) != _at(self.shipped, path))

    def is_shipped(self, *path: str) -> bool:
        return _at(self.shipped, path) is not None

    def changes(self) -> list[Change]:
        return list(changes_between(self.shipped, self.data))

    # Each edit returns the group's house rules as they would then be, for `AdoptRules` to check.

    def edited(self, typed: dict[Path, Any]) -> Data:
        """A path that runs one key past a list says whether that item is in it."""
        wanted: dict[Path, Any] = {}
        for path, text in typed.items():
            keys = list(follow(path))
            if len(keys) == len(path) - 1 and isinstance(keys[-1].shape, inspect.VarTupleType):
                items = wanted.setdefault(path[:-1], self.value(*path[:-1]).value)
                if bool(text) != (fold(path[-1]) in map(fold, items)):
                    wanted[path[:-1]] = [one for one in items if fold(one) != fold(path[-1])] + [path[-1]] * bool(text)
            elif len(keys) < len(path) or len(path) < 2:
                raise BadInput(f"{quoted('.'.join(path))} is not a value of the rules.")
            else:
                wanted[path] = _typed(self.value(*path), text)
        house = deepcopy(self.rules.house)
        for path, value in wanted.items():
            if value is None:
                _drop(house, path, self.shipped)
            else:
                _put(house, path, value)
        return self._without_repeats(house, list(wanted))

    def _without_repeats(self, house: Data, paths: list[Path]) -> Data:
        """A value typed back to the shipped one is no house rule, and should follow an upgrade."""
        book = RuleBook(house_rules(house, self.rules.base))
        house = deepcopy(book.rules.house)
        for path in paths:
            if self.is_shipped(*path[:-1]) and not book.value(*path).ours:
                _drop(house, path, self.shipped)
        return house

    def reverted(self, path: Path) -> Data:
        """Values that only make sense together go back together."""
        together = [path]
        if path[0] == "bands" and path[2:] == ("range",):
            together = [("bands", name, "range") for name in self.shipped["bands"]]
        for pair in (("die", "table"), ("lasts", "rounds")):
            if len(path) == 3 and path[2] in pair:
                together = [(*path[:2], key) for key in pair]
        house = deepcopy(self.rules.house)
        for one in together:
            _drop(house, one, self.shipped)
        return house

    def removed(self, path: Path) -> Data:
        if not self.is_shipped(*path):
            return self.reverted(path)
        house = deepcopy(self.rules.house)
        _put(house, path, False)
        return house

    def added(self, under: Path, name: str, start: Any = None) -> Data:
        name = tidy(name, Label, "The name")
        if len(keys := list(follow((*under, name)))) <= len(under) or keys[-1].owner:
            raise BadInput("Nothing can be added there.")
        if fold(name) in map(fold, _at(self.data, under) or {}):
            raise BadInput(f"There is already one called {quoted(name)}.")
        more: Data = {}
        _put(more, (*under, name), _STARTERS.get(under[-1], {}) if start is None else start)
        return with_changes(self.rules, more).house

    def copy_of(self, path: Path) -> Any:
        return deepcopy(_at(self.data, path))


def changes_between(before: Data, after: Data, under: Path = ()) -> Iterator[Change]:
    """An entry that comes or goes is one change, and so is a roll table."""
    for key in before | after:
        old, new, path = before.get(key), after.get(key), (*under, key)
        if old == new:
            continue
        *_, last = keys = list(follow(path))
        is_field = len(keys) == len(path) and last.owner
        if isinstance(new or old, dict) and key != "table" and (is_field or None not in (old, new)):
            yield from changes_between(old or {}, new or {}, path)
        elif not is_field and None in (old, new):
            yield Change(path, in_words(path), "", "removed" if new is None else "added")
        else:
            yield Change(path, in_words(path), *(_shown(last.default if one is None else one) for one in (old, new)))


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{roll} {text}" for roll, text in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return written(list(value) if isinstance(value, tuple) else value)


def _typed(old: Value, text: Any) -> Any:
    if not isinstance(text, str):
        return text
    if old.kind == "switch":
        return bool(text)
    if old.kind == "list":
        return [item for item in map(str.strip, text.split(",")) if item]
    return None if old.clearable and not text else text


def _put(data: Data, path: Path, value: Any) -> None:
    for key in path[:-1]:
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    data[path[-1]] = value


def _drop(data: Data, path: Path, shipped: Any) -> None:
    """An emptied table goes too, unless it is an entry of the group's own."""
    key = next((known for known in data if fold(known) == fold(path[0])), None)
    if key is None:
        return
    if len(path) == 1:
        del data[key]
    elif isinstance(data[key], dict):
        _drop(data[key], path[1:], under := _at(shipped, path[:1]))
        if not data[key] and (under is not None or key in ("effects", "armor")):
            del data[key]
