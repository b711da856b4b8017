"""Edits to a group's house rules. Each returns them as they would then be, ready to be adopted."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from scarbook.errors import BadInput, SeveralProblems
from scarbook.names import fold, quoted
from scarbook.reading import Label, tidy
from scarbook.rulesets.book import RuleBook, field_at, is_entry, or_default
from scarbook.rulesets.house import data_in_force, with_changes
from scarbook.rulesets.references import Data, RulePath, at, dangling
from scarbook.rulesets.schema import Tables

_TOGETHER = (("die", "table"), ("lasts", "rounds"))
"""Keys of one entry that only make sense together."""


def edited(book: RuleBook, values: Mapping[RulePath, Any]) -> Data:
    """With these values set. `None` clears one."""
    changes: Data = {}
    for path, value in values.items():
        # What cannot be without this key, as a rider cannot be without its type, is cleared with it.
        whole = value is None and field_at(path).required
        _put(changes, path[:-1] if whole else path, False if value is None else value)
    house = deepcopy(with_changes(book.rules, changes).house)
    for holder in {path[:-1] for path in values}:
        _drop_repeats(book, house, holder)
    return house


def added(book: RuleBook, under: RulePath, name: str, start: Any = None, *, like: str | None = None) -> Data:
    """With a new entry in a table: a copy of the one that it is `like`, or `start`, or the schema's start."""
    table = field_at(under)
    if table.kind != "table":
        raise BadInput("Nothing can be added there.")
    name = tidy(name, Label, "name")
    if fold(name) in map(fold, at(book.data, under) or {}):
        raise BadInput(f"There is already one called {quoted(name)}.", field="name")
    if fold(name) in map(fold, at(book.shipped, under) or {}):
        raise BadInput(f"The shipped {quoted(name)} was removed: put it back, or choose another name.", field="name")
    if like:
        start = deepcopy(at(book.data, (*under, like)))
        if start is None:
            raise BadInput(f"There is no {quoted(like)} to copy.", field="like")
        if under == ("parts",) and start.get("plural"):
            start["plural"] = f"{name}s"
    changes: Data = {}
    _put(changes, (*under, name), table.hints.get("start", {}) if start is None else start)
    return with_changes(book.rules, changes).house


def removed(book: RuleBook, path: RulePath) -> Data:
    """Without an entry."""
    if not is_entry(path):
        raise BadInput("That cannot be removed.")
    if not book.is_shipped(*path):
        return reverted(book, path)
    house = deepcopy(book.rules.house)
    _put(house, path, False)
    _refuse_if_used(book, house, path[-1])
    return house


def reverted(book: RuleBook, path: RulePath) -> Data:
    """With what was shipped at a path put back, and whatever only makes sense together with it."""
    house = deepcopy(book.rules.house)
    for one in _with_companions(book, path):
        _drop(house, one, book.shipped)
    if len(path) == 2 and not book.is_shipped(*path):
        _refuse_if_used(book, house, path[-1])
    return house


def _with_companions(book: RuleBook, path: RulePath) -> Iterable[RulePath]:
    if path[0] == "bands" and path[2:] == ("range",):
        return [("bands", name, "range") for name in book.shipped["bands"]]
    keys = next((keys for keys in _TOGETHER if len(path) == 3 and path[2] in keys), path[-1:])
    return [(*path[:-1], key) for key in keys]


def _refuse_if_used(book: RuleBook, house: Data, name: str) -> None:
    """The check would stop at the first rule that still names it, where a person needs to know them all."""
    users = []
    for mention in dangling(data_in_force(book.rules.base, house)):
        users.append(BadInput(f"It names {mention.name}.", field=mention.path))
        users[-1].shape = Tables
    if users:
        raise SeveralProblems(f"{quoted(name)} cannot be removed while other rules use it.", users)


def _drop_repeats(book: RuleBook, house: Data, holder: RulePath) -> None:
    """A value that is typed back to the shipped one is no house rule, and should follow an upgrade."""
    values = at(house, holder)
    if values is False and not book.is_shipped(*holder):
        _drop(house, holder, book.shipped)
    for key, value in list(values.items()) if isinstance(values, dict) else ():
        path = (*holder, key)
        field, shipped = field_at(path), at(book.shipped, path)
        if value is False and field.kind != "flag":
            repeats = shipped is None
        else:
            was = or_default(field, shipped)
            same = sorted(value) == sorted(was) if field.kind == "list" else value == was
            repeats = same and book.is_shipped(*holder)
        if repeats:
            _drop(house, path, book.shipped)


def _put(data: Data, path: RulePath, value: Any) -> None:
    for key in path[:-1]:
        if data.get(key) is False:
            return
        data = data.setdefault(key, {})
    data[path[-1]] = value


def _drop(house: Data, path: RulePath, shipped: Data) -> None:
    """An emptied table goes too, unless it is an entry of the group's own."""
    holder = at(house, path[:-1])
    if not isinstance(holder, dict):
        return
    for key in [key for key in holder if fold(key) == fold(path[-1])]:
        del holder[key]
    own_entry = is_entry(path[:-1]) and at(shipped, path[:-1]) is None
    if len(path) > 1 and not holder and not own_entry:
        _drop(house, path[:-1], shipped)
