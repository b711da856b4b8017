"""What the Rules page's controls are called, and the values that they send."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from scarbook.errors import BadInput
from scarbook.fields import follow
from scarbook.names import fold, quoted
from scarbook.reading import tidy
from scarbook.rulesets.book import RuleBook, field_at
from scarbook.rulesets.references import RulePath, at
from scarbook.rulesets.schema import Tables

_DEEPEST = 8


def field_name(*path: str) -> str:
    """A control is named by its dotted path, so that an error finds it.

    >>> field_name("foes", "st. george", "vigor")
    'foes.st%2E george.vigor'
    """
    return ".".join(key.replace("%", "%25").replace(".", "%2E") for key in path)


def path_of(name: str) -> RulePath:
    return tuple(map(unquote, name.split(".", _DEEPEST)))


def typed_values(book: RuleBook, pairs: Iterable[tuple[str, str]]) -> dict[RulePath, Any]:
    """The values that the touched controls give.

    A box names one item of a list, as in `foes.wolf.attacks.bite`. A roll table's row has two controls, as in
    `bodies.serpent.table.4-6.roll` and `.place`.
    """
    values: dict[RulePath, Any] = {}
    rows: dict[RulePath, dict[tuple[str, str], str]] = {}
    for name, typed in pairs:
        path, text = path_of(name), typed.strip()
        fields = follow(Tables, path)
        if len(path) == 5 and path[2] == "table":
            rows.setdefault(path[:3], {})[path[3], path[4]] = text
        elif fields and len(fields) == len(path) - 1 and fields[-1].kind == "list":
            items = values.get(path[:-1], book.value(*path[:-1]).value)
            values[path[:-1]] = _ticked(items, path[-1], tidy(text or "no", bool, name))
        else:
            values[path] = _typed(path, text)
    return values | {path: _roll_table(at(book.data, path) or {}, cells) for path, cells in rows.items()}


def _typed(path: RulePath, text: str) -> Any:
    field = field_at(path)
    if field.kind in ("table", "struct"):
        raise BadInput(f"{quoted('.'.join(path))} is not a value of the rules.")
    if field.kind == "list":
        return [item for item in map(str.strip, text.split(",")) if item]
    return None if not text and can_be_empty(path) else text


def can_be_empty(path: RulePath) -> bool:
    """Whether a value is optional, or is what makes an optional thing, as a rider's type is."""
    field = field_at(path)
    return field.nullable or (field.required and field_at(path[:-1]).nullable)


def _ticked(items: list[str], item: str, on: bool) -> list[str]:
    if on:
        return items if fold(item) in map(fold, items) else [*items, item]
    return [one for one in items if fold(one) != fold(item)]


def _roll_table(old: dict[str, str], cells: dict[tuple[str, str], str]) -> dict[str, str]:
    table: dict[str, str] = {}
    for row in dict.fromkeys([*old, *(row for row, _ in cells)]):
        roll = cells.get((row, "roll"), row if row in old else "")
        place = cells.get((row, "place"), old.get(row, ""))
        if roll in table:
            raise BadInput(f"Two rows have the roll {quoted(roll)}.")
        if row not in old and bool(roll) != bool(place):
            raise BadInput("A new row needs both a roll and a location.")
        if roll:
            table[roll] = place
    return table
