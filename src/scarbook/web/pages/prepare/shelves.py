"""Long lists, a page at a time: the saved encounters, and the foes that were searched for."""

from collections.abc import Sequence
from math import ceil
from typing import Generic, TypeVar
from urllib.parse import urlencode

from msgspec import Struct

from scarbook.bestiary import FoeSearch, kinds_in, missing_from
from scarbook.questions.threats import Listed, Measured, known_threats, search_bestiary
from scarbook.reading import Positive, load, tidy
from scarbook.rulesets import Ruleset
from scarbook.web.forms import Form

T = TypeVar("T")

PAGE = 60


class Shown(Struct, Generic[T], frozen=True):
    """One page of a list. `query` is the search that found it."""

    items: Sequence[T]
    total: int
    page: int
    query: list[tuple[str, str]]

    @property
    def pages(self) -> int:
        return ceil(self.total / PAGE)

    def address(self, page: int) -> str:
        return f"?{urlencode([*self.query, ('page', page)])}"


def page_of(items: Sequence[T], asked: Form) -> Shown[T]:
    """The page that was asked for, or the last if the list has since grown shorter."""
    page = min(tidy(asked.get("page") or 1, Positive, "page"), ceil(len(items) / PAGE) or 1)
    query = [(name, value) for name, value in asked.pairs if name != "page"]
    return Shown(items[(page - 1) * PAGE : page * PAGE], len(items), page, query)


class FoeShelf(Struct, frozen=True):
    """`missing` counts the foes that upgrading the rules would add."""

    search: FoeSearch
    shown: Shown[Listed]
    kinds: list[str]
    measured: dict[str, Measured]
    missing: int


def foe_shelf(rules: Ruleset, asked: Form) -> FoeShelf:
    """A filter for a kind or a trait that has since gone is let go, so that a page that is open stays usable."""
    typed = {key: asked.get(key) for key in FoeSearch.__struct_fields__ if asked.get(key)}
    kinds, measured = kinds_in(rules), known_threats(rules)
    for key, offered in (("kind", kinds), ("trait", list(rules.traits))):
        if typed.get(key) not in offered:
            typed.pop(key, None)
    search = load(typed, FoeSearch)
    shown = page_of(search_bestiary(rules, search, measured), asked)
    return FoeShelf(search, shown, kinds, measured, len(missing_from(rules)))


def foe_address(name: str) -> str:
    return f"/prepare/bestiary/foe?{urlencode({'name': name})}"
