"""What every action has in common."""

import re

from msgspec import Struct

from scarbook.campaign.work import Work
from scarbook.errors import BadInput


def _tag(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", class_name).lower()


class Action(Struct, frozen=True, tag_field="action", tag=_tag, omit_defaults=True):
    """Something asked of a campaign. In JSON, `action` says which: `EndRound` is `end-round`."""

    def given(self) -> dict[str, int | str]:
        """The dice that the table rolled for this action, and the choices that it made."""
        return {}

    def require_any(self, *fields: str) -> None:
        """Refuse an edit that sets nothing, which would only stand between an undo and what it is meant for."""
        if all(getattr(self, field) in (None, ()) for field in fields):
            raise BadInput("Say what to set.")

    def run(self, work: Work) -> str:
        """Do it to the scratch copy, and return a title for the GM's log."""
        raise NotImplementedError
