"""Which of an entry's steps are shown, and how they are grouped. Every interface asks here."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from scarbook.steps import Change, Kind, Step


class _Line(Protocol):
    """A step as the GM has it, or as a player does."""

    @property
    def kind(self) -> Kind: ...

    @property
    def change(self) -> Change | None: ...


Line = TypeVar("Line", bound=_Line)


class Account(Struct, Generic[Line]):
    """An entry laid out for a page. `changes` are under each character's name, and the rules' under ""."""

    story: list[Line]
    """The headlines and the lines to read aloud, in order."""
    working: list[Line]
    prompts: list[Line]
    changes: dict[str, list[Change]]


def account_of(steps: Iterable[Line], *, wounds_told: bool = False) -> Account[Line]:
    """With `wounds_told`, a headline or a verdict already shows each new wound, so no change repeats it."""
    account = Account[Line]([], [], [], {})
    sections = {"headline": account.story, "narration": account.story, "prompt": account.prompts}
    for step in steps:
        if step.change is None:
            sections.get(step.kind, account.working).append(step)
        elif not (wounds_told and step.change.what == "wound" and step.change.before is None):
            account.changes.setdefault(step.change.name, []).append(step.change)
    return account


def under_title(steps: Iterable[Step], title: str, *, working: bool = True) -> list[Step]:
    """The steps to list beneath an entry's title, in order.

    Without the `working`, the arithmetic and the prompts on offer are left out, unless a player was told them.
    """
    return [
        step
        for step in steps
        if not (step.kind == "headline" and step.text == title)
        and (working or step.audience != "gm" or step.kind not in ("working", "prompt"))
    ]
