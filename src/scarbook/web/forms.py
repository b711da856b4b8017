"""A submitted form as the nested data that actions are parsed from."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from fastapi import Depends, Request
from msgspec import UNSET

from scarbook.campaign import GM, Campaign
from scarbook.campaign.actions import ACTIONS, Action, parse_action
from scarbook.campaign.actions.clock import Moment
from scarbook.errors import BadInput, Stale
from scarbook.fields import fields_of
from scarbook.names import quoted
from scarbook.reading import tidy

MAX_FIELDS = 2000
_MAX_DEPTH = 4


class Behind(Stale):
    """The form was filled in on a page that is out of date. Its script looks again, and may then resend it."""


class Form:
    """Fields whose names start with `_` are about the request, and no part of its `data`."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.pairs = list(pairs)
        self.request = self.get("_request") or None
        """The id that the page's script gives each intention, by which it can ask what became of it."""

    def once(self, campaign: Campaign, deed: Callable[[], str], *, by: str = GM) -> str:
        """How a route writes: whole, once, and only to the campaign that the form was looking at.

        The deed returns words for what it did. They are kept, for a page that never hears the answer.
        """

        def if_up_to_date() -> str:
            # A revision would tell a player how much goes on in secret.
            if by == GM and self.number("_revision") not in (None, campaign.state().revision):
                raise Behind("The campaign changed just as that was sent, so nothing was done: try again.")
            return deed()

        return campaign.once(self.request, if_up_to_date, by=by)

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.pairs if key == name and value]

    def get(self, name: str) -> str:
        """The last value of that name, which is the pressed button's if it has one."""
        return next((value.strip() for key, value in reversed(self.pairs) if key == name), "")

    def number(self, name: str) -> int | None:
        typed = self.get(name)
        return tidy(typed, Moment, name) if typed else None

    def action(self) -> Action:
        """The action that the form describes. An edit sends only what changed, so there an empty field clears."""
        fields = fields_of(ACTIONS.get(self.get("action"), Action))
        if all(field.default is not UNSET for field in fields.values()):
            return parse_action(self.data())
        data = self.data(keep_empty=True)
        cleared = {name: None for name, field in fields.items() if field.nullable and data.get(name) == ""}
        return parse_action(data | cleared)

    def data(self, *, keep_empty: bool = False) -> dict[str, Any]:
        """Dots nest, and a name that repeats is a list. `_list` names boxes, so that ticking none is an empty list.

        >>> Form([("rider.type", "poison"), ("target", "a"), ("target", "b"), ("at", ""), ("_request", "7")]).data()
        {'rider': {'type': 'poison'}, 'target': ['a', 'b']}
        """
        data: dict[str, Any] = {name: [] for name in self.all("_list")}
        for name, value in self.pairs:
            if name.startswith("_") or not (value.strip() or keep_empty):
                continue
            *parents, last = name.split(".", _MAX_DEPTH)
            holder = data
            for parent in parents:
                holder = holder.setdefault(parent, {})
                if not isinstance(holder, dict):
                    raise BadInput(f"{quoted(parent)} is given twice.")
            old = holder.get(last)
            holder[last] = value if old is None else [*old, value] if isinstance(old, list) else [old, value]
        return data


async def _form(request: Request) -> Form:
    sent = await request.form(max_files=0, max_fields=MAX_FIELDS)
    return Form((name, str(value).replace("\r\n", "\n")) for name, value in sent.multi_items())


Sent = Annotated[Form, Depends(_form)]
"""The form that was posted, which holds no files."""


async def _query(request: Request) -> Form:
    return Form(request.query_params.multi_items())


Asked = Annotated[Form, Depends(_query)]
"""The form that is in the address."""
