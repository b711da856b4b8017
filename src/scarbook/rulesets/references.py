"""Where one rule names another. All of it follows from the schema's `offers`, and works on the rules as plain data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from scarbook.fields import Field, fields_of
from scarbook.names import fold
from scarbook.rulesets.places import locations_of, spellings_of
from scarbook.rulesets.schema import Tables

Data = dict[str, Any]
RulePath = tuple[str, ...]
"""The keys that lead to a rule. They are kept apart, since a name may hold a dot."""


class Vocabulary(Struct, frozen=True):
    """Names that come from the entries of a `section`. Where several mean the same, only some are `offered`."""

    noun: str
    section: str
    accepted: Callable[[str, Data], Sequence[str]] = lambda name, entry: [name]
    offered: Callable[[str, Data], Sequence[str]] | None = None


def _spellings(name: str, part: Data) -> list[str]:
    return list(spellings_of(name, part.get("plural")))


def _sides(name: str, part: Data) -> tuple[str, ...]:
    return locations_of(name, part.get("plural"))


VOCABULARIES = {
    "places": Vocabulary("part or role", "parts", lambda name, part: [*part.get("roles", ()), name]),
    "armors": Vocabulary("material or class", "materials", lambda name, one: [one.get("class") or name, name]),
    "locations": Vocabulary("location", "parts", _spellings, _sides),
    "parts_or_sides": Vocabulary("location", "parts", _spellings, lambda name, part: [name, *_sides(name, part)]),
    "coverage": Vocabulary("location", "parts", _spellings, lambda name, part: [part.get("plural") or name]),
}
"""What `offers` can name, besides a section."""


def _vocabularies(field: Field) -> list[Vocabulary]:
    offers = field.hints["offers"]
    names = [offers] if isinstance(offers, str) else offers
    return [VOCABULARIES.get(name) or Vocabulary(fields_of(Tables)[name].hints["noun"], name) for name in names]


def noun_for(field: Field) -> str:
    """What a field names, such as `damage type`."""
    return " or ".join(vocabulary.noun for vocabulary in _vocabularies(field))


def names_for(field: Field, data: Data, *, offered: bool = False) -> list[str]:
    """Every name that a field accepts under these rules, or only those that are worth offering."""
    names = list(field.hints.get("also", ()))
    for vocabulary in _vocabularies(field):
        names_of = (offered and vocabulary.offered) or vocabulary.accepted
        names += [name for key, entry in data.get(vocabulary.section, {}).items() for name in names_of(key, entry)]
        if vocabulary.accepted is _spellings and not offered:
            names += _counted(data)
    return list(dict.fromkeys(names))


def _counted(data: Data) -> Iterator[str]:
    """The locations that only some bodies have, such as a spider's `3rd left leg`."""
    for body in data.get("bodies", {}).values():
        for name, count in body.get("counts", {}).items():
            if name in data.get("parts", {}):
                yield from spellings_of(name, data["parts"][name].get("plural"), count)


def at(data: Any, path: Sequence[str]) -> Any:
    """What is at a path, if anything."""
    for key in path:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data


def walk(data: Data) -> Iterator[tuple[RulePath, Field, Any]]:
    """Everything that the rules hold, outermost first, each with its declaration."""

    def inside(path: RulePath, values: Data, struct: Any, item: Field | None) -> Iterator[tuple[RulePath, Field, Any]]:
        for key, value in values.items():
            field = item or fields_of(struct).get(key)
            if field and value is not None:
                yield (*path, key), field, value
                if isinstance(value, dict) and (field.struct or field.item):
                    yield from inside((*path, key), value, field.struct, field.item)

    return inside((), data, Tables, None)


class Mention(Struct, frozen=True):
    """A name in the rules, and where it stands."""

    path: RulePath
    field: Field
    name: str


def dangling(data: Data) -> Iterator[Mention]:
    """Each name that points at nothing."""
    known: dict[object, set[str]] = {}
    for path, field, value in walk(data):
        if "offers" in field.hints:
            key = field.hints["offers"], field.hints.get("also")
            if key not in known:
                known[key] = set(map(fold, names_for(field, data)))
            names = [value] if isinstance(value, str) else value
            yield from (Mention(path, field, name) for name in names if fold(name) not in known[key])


def drop_mentions(defaults: Data, data: Data, house: Mapping[str, Any]) -> list[RulePath]:
    """Take out of `data` what the shipped rules say of entries that the house removed, and list the paths changed.

    What the group wrote itself is never dropped: the check refuses that, so that they decide.
    """
    changed: list[RulePath] = []
    # An entry that goes can be named in its turn: a material by a piece, and that by a kit.
    while any((removed := _removed(defaults, data)).values()):
        stale = [
            mention
            for mention in dangling(data)
            if "if_gone" in mention.field.hints
            and not _is_the_groups(mention, house)
            and mention.name in names_for(mention.field, removed)
        ]
        if not stale:
            break
        changed += [_drop(mention, data) for mention in stale]
    return changed


def _removed(defaults: Data, data: Data) -> Data:
    return {
        section: {name: entry for name, entry in entries.items() if name not in data[section]}
        for section, entries in defaults.items()
        if entries is not data[section]
    }


def _is_the_groups(mention: Mention, house: Mapping[str, Any]) -> bool:
    path = (*mention.path, mention.name) if mention.field.kind == "table" else mention.path
    return at(house, path) is not None


def _drop(mention: Mention, data: Data) -> RulePath:
    path, value = mention.path, at(data, mention.path)
    if isinstance(value, dict):
        path, value = (*path, mention.name), None
    left = [name for name in value if name != mention.name] if isinstance(value, list) else None
    if not left and mention.field.hints["if_gone"] == "remove":
        # A list directly under a section, as a kit is, is itself the entry.
        path, left = path[: max(2, len(path) - 1)], None
    _replace(data, path, left)
    return path


def _replace(data: Data, path: RulePath, value: Any) -> None:
    """Each table on the way is copied first, since `data` shares those that the house left alone."""
    key, *rest = path
    if not rest and value is None:
        data.pop(key, None)
    elif not rest:
        data[key] = value
    elif key in data:
        data[key] = dict(data[key])
        _replace(data[key], tuple(rest), value)
