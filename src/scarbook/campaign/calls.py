"""One call on several Heroes, which becomes a waiting draw for each."""

from typing import Annotated

from msgspec import Meta, Struct

from scarbook.campaign.actions import Perform
from scarbook.fields import about
from scarbook.reading import Label, Size
from scarbook.rhuna import Clash

MAX_CALLED = 50


class Call(Struct, frozen=True, omit_defaults=True):
    """Call on several Heroes at once. Each draws for themselves, and each is judged alone."""

    names: Annotated[
        tuple[Label, ...], Meta(max_length=MAX_CALLED), about("Heroes", "Who is called on.", offers="characters")
    ]
    need: Annotated[Label | None, about("Need", 'Judge each by minimums, such as "2C,1I,5 total".')] = None
    secret_need: Annotated[bool, about("Secret need", "Keep the need from the players.")] = False
    draw: Annotated[Size | None, about("Draw", "How many tokens, if not each Hero's usual.")] = None
    clash: Annotated[bool, about("Clash", "It is a Physical Clash.")] = False

    def on(self, name: str) -> Perform:
        """The call as it comes to one Hero."""
        clash = Clash() if self.clash else None
        return Perform(name, called=True, need=self.need, secret_need=self.secret_need, draw=self.draw, clash=clash)
