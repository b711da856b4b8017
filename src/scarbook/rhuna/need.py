"""What a draw must reach to succeed. The game's own test is not in our excerpt, so this one is house."""

import re

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.names import quoted
from scarbook.signs import plain_signs


class Need(Struct, frozen=True):
    """Minimums, all of which must be met. One that is not given asks nothing, even of a hand worth less than 0."""

    control: int | None = None
    impulse: int | None = None
    total: int | None = None

    def met_by(self, control: int, impulse: int) -> bool:
        return (
            (self.control is None or control >= self.control)
            and (self.impulse is None or impulse >= self.impulse)
            and (self.total is None or control + impulse >= self.total)
        )

    def __str__(self) -> str:
        parts = ((self.control, "C"), (self.impulse, "I"), (self.total, " total"))
        return ", ".join(f"{least}{unit}" for least, unit in parts if least is not None) or "nothing"


def parse_need(text: str) -> Need:
    """Read minimums for Control, Impulse and their total.

    >>> parse_need("2C, 1I, 5 total")
    Need(control=2, impulse=1, total=5)
    """
    term = r"(-?\d{1,4}) ?(control|impulse|total|c|i)"
    words = " ".join(plain_signs(text).lower().replace(",", " ").replace(";", " ").split())
    terms = re.findall(term, words)
    least = {unit[0]: int(number) for number, unit in terms}
    if not re.fullmatch(rf"(?:{term} ?){{1,3}}", words) or len(least) != len(terms):
        raise BadInput(f'{quoted(text)} is not a need such as "2C", "1I" or "2C, 1I, 5 total".')
    return Need(least.get("c"), least.get("i"), least.get("t"))
