"""The working of a result: a line a step, each with where its rule comes from and who may read it."""

from typing import Literal, get_args

from msgspec import Struct

Origin = Literal["stated", "book", "reading", "house"]
"""`book` is a row that a group has entered from its own copy of the game."""
ORIGINS: dict[Origin, str] = {
    "stated": "the game says so.",
    "book": "your group entered it from its own book.",
    "reading": "the game’s text is unclear, and this is how we read it.",
    "house": "not the game’s. It is Scarbook’s own or your group’s.",
}
"""What each origin means, for someone at the table."""
_MOST_OFFICIAL_FIRST = get_args(Origin)
Audience = Literal["gm", "owner", "everyone"]
Kind = Literal["working", "override", "headline", "narration", "prompt", "change"]


class Lasting(Struct, frozen=True, omit_defaults=True, gc=False):
    """How a condition stands: what it lasts `until`, the rounds or days of `time` left, and the `amount` it costs."""

    until: Literal["rounds", "days", "set days", "due", "daily", "treated", "healed", "settled", "cleared", "unknown"]
    """`days` are the fewest that it lasts, and `set days` are just how many."""
    time: int = 0
    amount: int = 0
    wounds: int = 1
    """How many wounds give it."""


Value = int | str | bool | tuple[str, ...] | Lasting | None


class Change(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing that an action changed. `None` stands for what was not there, or is no longer."""

    what: str
    """A value such as `vigor` or `durability`, or a kind of thing such as `wound`, `condition` or `rule`."""
    before: Value = None
    after: Value = None
    of: str = ""
    """Which piece, wound, condition, penalty, Injury or rule."""
    name: str = ""
    """The character's name at the time."""
    undone: bool = False


class Step(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line. It is for the GM alone unless it says otherwise."""

    text: str
    origin: Origin | None = None
    effect: str | None = None
    """The name by which an override can skip this step's effect."""
    kind: Kind = "working"
    audience: Audience = "gm"
    who: str | None = None
    """The id of the character that the line is about, who is its owner."""
    change: Change | None = None
    """What a step of the kind `change` says, as data. Its `text` is made from this."""

    def __str__(self) -> str:
        mark = "override" if self.kind == "override" else self.origin
        return f"{self.text} [{mark}]" if mark else self.text


def least_official(*origins: Origin) -> Origin:
    """The origin of a step that rests on several rules: one house number makes it house."""
    return max(origins, key=_MOST_OFFICIAL_FIRST.index, default="stated")


def signed(number: int) -> str:
    """A term of a sum.

    >>> signed(2), signed(-1)
    ('+ 2', '− 1')
    """
    return f"+ {number}" if number >= 0 else f"− {-number}"
