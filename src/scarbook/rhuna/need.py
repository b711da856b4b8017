"""What a draw must reach to succeed. The game's own test is not in our excerpt, so this one is house."""

import re

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.names import quoted


class Need(Struct, frozen=True):
    """Minimums, all of which must be met."""

    control: int = 0
    impulse: int = 0
    total: int = 0

    def met_by(self, control: int, impulse: int) -> bool:
        return control >= self.control and impulse >= self.impulse and control + impulse >= self.total

    def __str__(self) -> str:
        parts = ((self.control, "C"), (self.impulse, "I"), (self.total, " total"))
        return ", ".join(f"{least}{unit}" for least, unit in parts if least) or "0 total"


def parse_need(text: str) -> Need:
    """Read minimums for Control, Impulse and their total.

    >>> parse_need("2C, 1I, 5 total")
    Need(control=2, impulse=1, total=5)
    """
    term = r"(\d{1,4}) ?(control|impulse|total|c|i)"
    words = " ".join(text.lower().replace(",", " ").replace(";", " ").split())
    terms = re.findall(term, words)
    least = {unit[0]: int(number) for number, unit in terms}
    if not re.fullmatch(rf"(?:{term} ?){{1,3}}", words) or len(least) != len(terms):
        raise BadInput(f'{quoted(text)} is not a need such as "2C", "1I" or "2C, 1I, 5 total".')
    return Need(least.get("c", 0), least.get("i", 0), least.get("t", 0))
