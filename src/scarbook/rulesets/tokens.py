"""The notation for Rhuna's tokens and Impact, which rules files and players both write."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.names import fold, quoted
from scarbook.signs import plain_signs

MAX_TOKENS = 500

_TOKEN = re.compile(r"(?:(\d{1,4}) ?[x×*] ?)?(blank|injury|(?:[-+]?\d{1,2} ?[ci] ?){1,2})", re.IGNORECASE | re.ASCII)
_AS_PRINTED = re.compile(r"\binjury[-_ ]token(?: (?:\d+[ci]) \((.+)\))?", re.IGNORECASE)
"""The words on the token itself, alone or as the working shows them."""
_NO_SEPARATOR = r"[^,;\n]"
_HARDSHIP = re.compile(r"\+?(\d{1,3}) ?(fatigue|strain|wound)s?", re.IGNORECASE | re.ASCII)
_BETWEEN_COSTS = r"[,;+]|\band\b"
_BANE_STARTS = rf"(?:^|{_BETWEEN_COSTS}) ?bane"
_BANE_ENDS = r"[,;]|$|(?:\+|\band\b) ?(?:\d+ ?(?:fatigue|strain|wound)|bane )"
_BANE = re.compile(rf"{_BANE_STARTS} ([^,;]+?)(?={_BANE_ENDS})", re.IGNORECASE)
"""A name may have "and" in it, so long as no other cost follows that."""
_COLON_AFTER_BANE = re.compile(rf"^((?:[^:]*(?:{_BETWEEN_COSTS}))?\s*bane) ?:", re.IGNORECASE)
"""In "bane: Lost Nerve" the colon brings the name, and not a note."""


class Token(Struct, frozen=True, omit_defaults=True):
    control: int = 0
    impulse: int = 0
    label: str = ""
    injury: str | None = None
    """The Injury whose token this is, or "" for one typed without its name. `None` on an ordinary token."""

    @property
    def value(self) -> str:
        """Such as `2C`, `1C1I`, `2C-1I` or `blank`."""
        control, impulse = self.control, self.impulse
        return f"{f'{control}C' if control else ''}{f'{impulse}I' if impulse else ''}" or "blank"

    def __str__(self) -> str:
        word, label = (self.value, self.label) if self.injury is None else ("injury", self.injury)
        return f"{word}:{label}" if label else word


@lru_cache(maxsize=256)
def parse_bag(text: str, injuries: tuple[str, ...] = ()) -> tuple[Token, ...]:
    """The tokens of a bag or a hand. Each of the `injuries` can be named alone, even with a comma in its name.

    >>> [str(token) for token in parse_bag("2x1C, 1c1i:luck, blank, Injury Token")]
    ['1C', '1C', '1C1I:luck', 'blank', 'injury']
    """
    whole_names = [re.escape(name) for name in sorted(injuries, key=len, reverse=True)]
    items = re.findall(f"(?:{'|'.join([*whole_names, _NO_SEPARATOR])})+", text, re.IGNORECASE)
    tokens: list[Token] = []
    for item in filter(None, map(str.strip, items)):
        tokens += _tokens(item, injuries)
        if len(tokens) > MAX_TOKENS:
            raise BadInput(f"A bag holds at most {MAX_TOKENS} tokens.")
    if not tokens:
        raise BadInput('No tokens were given: write them like "3x1C, 2C, 3x1I, 2I".')
    return tuple(tokens)


def _tokens(item: str, injuries: tuple[str, ...]) -> list[Token]:
    """One kind of token, as many times as it is counted."""
    plain = _AS_PRINTED.sub(lambda found: f"injury:{found[1]}" if found[1] else "injury", item, count=1)
    word, _, label = (" ".join(half.split()) for half in plain.partition(":"))
    word = plain_signs(word)
    match = _TOKEN.fullmatch(word)
    if not match and fold(item) in map(fold, injuries):
        return [Token(injury=item)]
    if re.search(r"\d ?[ci] [-+]?\d", word, re.IGNORECASE):
        raise BadInput(f"{quoted(item)} needs a comma between tokens. One token that is worth both is written 1C2I.")
    worths = re.findall(r"(-?\d+) ?([ci])", match[2].lower()) if match else []
    worth = {kind: int(number) for number, kind in worths}
    if not match or len(worth) != len(worths):
        raise BadInput(f"{quoted(item)} is not a token such as 2C, 1I, 1C1I, -1C, blank, injury or 3x1C:label.")
    label = _one_line(label, "label")
    is_injury = match[2].lower() == "injury"
    token = Token(injury=label) if is_injury else Token(worth.get("c", 0), worth.get("i", 0), label)
    return [token] * int(match[1] or 1)


def _one_line(name: str, noun: str) -> str:
    if len(name) > 80 or not name.isprintable():
        raise BadInput(f"The {noun} {quoted(name)} must be one line of at most 80 characters.")
    return name


def write_bag(tokens: Iterable[Token]) -> str:
    """Tokens in the notation that `parse_bag` reads."""
    return ", ".join(f"{count}x{token}" if count > 1 else str(token) for token, count in Counter(tokens).items())


class Impact(Struct, frozen=True, omit_defaults=True):
    """What a failed Performance costs, as the WorldKeeper rules it. A Bane is only a name: its rule is the book's."""

    fatigue: int = 0
    strain: int = 0
    wounds: int = 0
    note: str = ""
    banes: tuple[str, ...] = ()

    def __add__(self, other: "Impact") -> "Impact":
        return Impact(
            fatigue=self.fatigue + other.fatigue,
            strain=self.strain + other.strain,
            wounds=self.wounds + other.wounds,
            note="; ".join(filter(None, (self.note, other.note))),
            banes=self.banes + other.banes,
        )

    def __str__(self) -> str:
        costs = [*amounts_in_words(self.fatigue, self.strain, self.wounds), *(f"Bane {name}" for name in self.banes)]
        return ": ".join(filter(None, (", ".join(costs), self.note))) or "nothing"


def amounts_in_words(fatigue: int, strain: int, wounds: int) -> list[str]:
    """Each amount of hardship that is not 0.

    >>> amounts_in_words(2, 0, 1)
    ['2 Fatigue', '1 Wound']
    """
    amounts = {"Fatigue": fatigue, "Strain": strain, "Wound" if wounds == 1 else "Wounds": wounds}
    return [f"{amount} {name}" for name, amount in amounts.items() if amount]


def parse_impact(text: str, *, remedy: str | None = None) -> Impact:
    """Amounts and Banes, then a note after a colon. Any may be left out. `remedy` is where mere words belong.

    >>> parse_impact("1 fatigue, 2 strain, bane Lost Nerve: the rope burns")
    Impact(fatigue=1, strain=2, wounds=0, note='the rope burns', banes=('Lost Nerve',))
    """
    cost, _, note = _COLON_AFTER_BANE.sub(r"\1 ", text).partition(":")
    cost = " ".join(cost.split())
    amounts: Counter[str] = Counter()
    for item in filter(None, map(str.strip, re.split(_BETWEEN_COSTS, _BANE.sub(",", cost).lower()))):
        if match := _HARDSHIP.fullmatch(item):
            amounts[match[2]] += int(match[1])
        elif item == "bane":
            raise BadInput('A Bane needs its name, as in "bane Lost Nerve".')
        elif item not in ("nothing", "none", "note"):
            problem = f'{quoted(item)} is not an Impact such as "1 fatigue, 1 strain" or "note: it is lost".'
            raise BadInput(problem, remedy=remedy)
    banes = tuple(_one_line(name.strip(), "Bane") for name in _BANE.findall(cost))
    return Impact(amounts["fatigue"], amounts["strain"], amounts["wound"], note.strip(), banes)
