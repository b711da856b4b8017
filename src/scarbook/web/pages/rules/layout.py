"""The Rules page's tabs and panels, which all follow from the schema."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign.state import Game
from scarbook.fields import Field, fields_of
from scarbook.rulesets.book import RuleBook, RuleValue, field_at
from scarbook.rulesets.references import RulePath, at
from scarbook.rulesets.schema import Effect, Tables


class Group(Struct):
    """The keys under one heading: `rows` have a control each, and `lists` a box for each name."""

    heading: str
    rows: list[RuleValue] = []
    lists: list[RuleValue] = []


class Panel(Struct, frozen=True):
    """`style` is the macro of `panels.html` that draws it. Those for a table have its `entries`."""

    style: Literal["values", "entry", "effects", "ledger", "rolls", "names"]
    title: str
    path: RulePath
    field: Field
    groups: list[Group] = []
    entries: list[str] = []
    rows: dict[str, list[RuleValue]] = {}
    """A ledger's values for each entry."""
    can_add: bool = False


def tabs(games: Iterable[Game]) -> dict[str, list[Field]]:
    """The sections on each tab, for the games that are played."""
    found: dict[str, list[Field]] = {}
    for section in _shown(fields_of(Tables).values()):
        found.setdefault(section.hints.get("beside", section.name), []).append(section)
    return {name: them for name, them in found.items() if them[0].hints.get("game", "heroes bane") in games}


def shows_one_entry(section: Field) -> bool:
    """Whether a section's entries are too large to show together, so that one is picked."""
    is_list = section.hints.get("ledger") or section.hints.get("brief") or _holds(section) is Effect
    return section.kind == "table" and not is_list


def panels(book: RuleBook, section: Field, picked: str | None) -> Iterator[Panel]:
    path = (section.name,)
    if section.struct:
        for group in groups(book, path):
            yield Panel("values", group.heading or section.label, path, section, [group])
        yield from _tables_in(book, path)
    elif not shows_one_entry(section):
        whole = _table(book, path, section.label)
        yield whole
        for name in whole.rows:
            for inner in _tables_in(book, (*path, name)):
                if inner.entries:
                    yield replace(inner, title=f"{name}: {inner.title.lower()}")
    elif picked:
        yield Panel("entry", picked, (*path, picked), section, groups(book, (*path, picked)))
        yield from _tables_in(book, (*path, picked))


def groups(book: RuleBook, path: RulePath) -> list[Group]:
    """The values of the struct at a path, under their headings."""
    found = [Group("")]
    for one in _values_in(book, path):
        if "heading" in one.field.hints:
            found.append(Group(one.field.hints["heading"]))
        has_boxes = one.field.kind == "list" and "offers" in one.field.hints
        (found[-1].lists if has_boxes else found[-1].rows).append(one)
    return [group for group in found if group.rows or group.lists]


def _values_in(book: RuleBook, path: RulePath) -> Iterator[RuleValue]:
    """The values at a path, with those of a struct inside it, such as an attack's rider."""
    field = field_at(path)
    if field.struct:
        for inner in _shown(fields_of(field.struct).values()):
            yield from _values_in(book, (*path, inner.name))
    elif field.kind != "table":
        yield book.value(*path)


def asked_of_new(table: Field) -> list[Field]:
    """What must be known of a new entry that is no copy of another."""
    shape = _holds(table)
    declared = fields_of(shape).values() if shape else ()
    return [one for one in declared if one.required or (table.hints.get("brief") and one.kind == "text")]


def _tables_in(book: RuleBook, path: RulePath) -> Iterator[Panel]:
    shape = field_at(path).struct
    for field in _shown(fields_of(shape).values()) if shape else ():
        if field.kind == "table":
            yield _table(book, (*path, field.name), field.label)


def _table(book: RuleBook, path: RulePath, title: str) -> Panel:
    field = field_at(path)
    panel = Panel("names", title, path, field, entries=list(at(book.data, path) or ()), can_add=True)
    if path[-1] == "table":
        return replace(panel, style="rolls", can_add=False)
    if field.hints.get("brief"):
        return replace(panel, entries=[name for name in panel.entries if not book.is_shipped(*path, name)])
    if _holds(field) in (None, Effect):
        return replace(panel, style="effects") if _holds(field) else panel
    if path == ("bands",):
        # A band can only come or go together with new ranges for its neighbors, which takes a file.
        panel = replace(panel, entries=list(dict.fromkeys(book.rules.band_of)), can_add=False)
    return replace(panel, style="ledger", rows={name: list(_values_in(book, (*path, name))) for name in panel.entries})


def _holds(table: Field) -> type[Struct] | None:
    return table.item.struct if table.item else None


def _shown(fields: Iterable[Field]) -> list[Field]:
    return [field for field in fields if not field.hints.get("file_only")]
