"""What every action has in common."""

import re
from collections.abc import Iterable
from typing import Annotated, ClassVar

from msgspec import UNSET, Meta, Struct

from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.errors import BadInput, within
from scarbook.fields import Command, about
from scarbook.names import listed, pick, quoted
from scarbook.reading import Label

Who = Annotated[Label, about("Character", "A character's name.", offers="characters")]

NOTHING_TO_CHANGE = "No new value was given, so there is nothing to change."


def movable(label: str, help: str) -> Meta:
    """What to declare of a field that is `Movable`."""
    return about(label, f"{help} +1 or -1 moves it.", moves=True)


def _tag(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", class_name).lower()


class Action(Struct, frozen=True, tag_field="action", tag=_tag, omit_defaults=True):
    """Something asked of a campaign. In JSON, `action` says which: `EndRound` is `end-round`.

    A subclass is all that a new action needs. The API serves it, and the command line has its `commands`.
    """

    commands: ClassVar[tuple[Command, ...]] = ()

    def given(self) -> dict[str, int | str]:
        """The dice that the table rolled for this action, and the choices that it made."""
        return {}

    def who(self, work: Work, field: str = "name", *, archived: bool = False) -> Character:
        """The character that a field names."""
        with within(field):
            return work.find(getattr(self, field), archived=archived)

    def require_any(self, *fields: str) -> None:
        """Refuse an edit that sets nothing, which would only stand between an undo and what it is meant for."""
        if all(getattr(self, field) in (None, UNSET) for field in fields):
            raise BadInput(NOTHING_TO_CHANGE)

    def run(self, work: Work) -> str:
        """Do it to the scratch copy, and return a title for the GM's log."""
        raise NotImplementedError


def pick_theirs(character: Character, typed: str, names: Iterable[str], noun: str, *, abbreviated: bool = False) -> str:
    """Which of a character's own conditions, pieces or the like is meant."""
    theirs = list(dict.fromkeys(names))
    try:
        return pick(typed, theirs, noun, abbreviated=abbreviated)
    except BadInput:
        instead = f": choose {listed(theirs)}" if theirs else ""
        raise BadInput(f"{character.name} has no {noun} called {quoted(typed)}{instead}.", candidates=theirs) from None
