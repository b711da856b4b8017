"""What can be written in a cell of an injury table. Each `parse_` has a `_text` that writes it back.

A Vigor, Morale or Conditions cell is a list of clauses, with commas or semicolons between:

>>> [clause_text(one) for one in parse_clauses("Bleeding; staggered (1d3 rounds), fracture and 1 Vigor on 5+")]
['bleeding', 'staggered 1d3 rounds', 'fracture and 1 Vigor on 5+']

Nothing here knows the rules, so whether a name is a condition or a place is for `injury_tables` to check.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook.dice import parse_die
from scarbook.errors import BadInput
from scarbook.names import fold, quoted
from scarbook.reading import MAX_LABEL

Amount = int | str
"""A number, or a dice formula."""
Pool = Literal["vigor", "morale"]

MAX_CELL = 2000
MAX_AMOUNT = 9999
MAX_ROUNDS = 99
MAX_RESULTS = 1000

_NONE = ("", "-", "–", "—", "none", "n/a", "0")
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_TERM = r"(?:\d{0,6}d(?:\d{1,7}|%)|\d{1,7})"
# Books write a loss as −2 and as +2, and mean the same by both.
_AMOUNT = rf"(?:[-+] ?)?({_TERM}(?: ?[-+] ?{_TERM})*)"
_QUOTED = r'"(?:[^"]|"")+"'
_NAME = rf'({_QUOTED}|[^\d"]+?)'
_COST = re.compile(rf"{_AMOUNT}(?: ?(vigor|morale))?")
_GAIN = re.compile(rf"{_NAME}(?: {_AMOUNT})??(?: (?:for )?{_AMOUNT} (?:round|turn)s?)?")
_TEST = r" (?:on(?= (?:a )?(?:d6 )?(?:of )?\d)|at|unless|besides) "
_NEEDS_QUOTES = re.compile(r'[\d",;()+−&]|\b(?:and|or|at|unless|besides|for|none)\b|^\W|\.$')


class Gain(Struct, frozen=True):
    """A condition, with how much of it and for how many rounds, where the cell says."""

    name: str
    amount: Amount | None = None
    rounds: Amount | None = None


class Clause(Struct, frozen=True):
    """Costs and conditions that come together, if a d6 shows `chance` or more and the blow is `at` the right place."""

    vigor: Amount = 0
    morale: Amount = 0
    gives: tuple[Gain, ...] = ()
    chance: int | None = None
    at: tuple[str, ...] = ()
    not_at: tuple[str, ...] = ()
    besides_shock: bool = False
    """Whether shock through armor comes on top of this Vigor, where it is usually part of it."""


class Heals(Struct, frozen=True):
    """So many times a number of `days`. With an amount of 0 the wound heals when the GM says."""

    amount: Amount = 0
    days: int = 1


def _plain(cell: str) -> str:
    if len(cell) > MAX_CELL:
        raise BadInput(f"This cell can hold at most {MAX_CELL:,} characters.")
    return " ".join(cell.casefold().replace("−", "-").replace("–", "-").split()).removesuffix(".")


def _amount(text: str, most: int = MAX_AMOUNT) -> Amount:
    formula = text.replace(" ", "")
    if formula.isdecimal():
        highest = int(formula)
    elif len(faces := parse_die(formula).faces) > MAX_RESULTS:
        raise BadInput(f"{quoted(text)} is past the limit of {MAX_RESULTS:,} results.")
    else:
        highest = faces[-1]
    if highest > most:
        raise BadInput(f"{quoted(text)} is past the limit of {most:,}.")
    return highest if formula.isdecimal() else formula


@lru_cache(maxsize=1024)
def parse_amount(cell: str) -> Amount:
    """A Penalty cell.

    >>> parse_amount("−2"), parse_amount("1D4 + 1"), parse_amount("")
    (2, '1d4+1', 0)
    """
    if (text := _plain(cell)) in _NONE:
        return 0
    if not (match := re.fullmatch(_AMOUNT, text)):
        raise BadInput(f"{quoted(cell)} is not an amount such as 2 or 1d4.")
    return _amount(match[1])


@lru_cache(maxsize=1024)
def parse_heals(cell: str) -> Heals:
    """A Heals cell. A number alone is days.

    >>> parse_heals("3 weeks"), parse_heals("never")
    (Heals(amount=3, days=7), Heals(amount=0, days=1))
    """
    if (text := _plain(cell)) in (*_NONE, "never", "permanent", "when the gm says"):
        return Heals()
    if not (match := re.fullmatch(rf"(?![-+]){_AMOUNT}(?: ?({'|'.join(_DAYS_IN)})s?)?", text)):
        raise BadInput(f"{quoted(cell)} is not a time such as 2d6 days, 3 weeks or never.")
    days = _DAYS_IN[match[2] or "day"]
    return Heals(_amount(match[1], MAX_AMOUNT // days), days)


def heals_text(heals: Heals) -> str:
    unit = next(unit for unit, days in _DAYS_IN.items() if days == heals.days)
    return _so_many(heals.amount, unit) if heals.amount else "never"


def _so_many(amount: Amount, unit: str) -> str:
    return f"{amount} {unit}{'' if amount == 1 else 's'}"


@lru_cache(maxsize=8192)
def parse_clauses(cell: str, pool: Pool | None = None) -> tuple[Clause, ...]:
    """A Conditions cell, or the cell of a `pool`, in which an amount alone is lost from that pool."""
    pieces = (piece.strip() for piece in _split("[,;]", _plain(cell))[::2])
    return tuple(_clause(piece, pool) for piece in pieces if piece not in _NONE)


def _split(between: str, text: str) -> list[str]:
    """The pieces of a text, with what stood between each two. A name in quotes is never split."""
    pieces, start = [], 0
    for match in re.finditer(f"{_QUOTED}|({between})", text):
        if match[1]:
            pieces += [text[start : match.start()], match[1].strip()]
            start = match.end()
    return [*pieces, text[start:]]


@lru_cache(maxsize=8192)
def _clause(text: str, pool: Pool | None) -> Clause:
    text_with_on = re.sub(r"\(([1-6]\+)\)$", r" on \1", text)
    without_brackets = " ".join(" ".join(_split("[()]", text_with_on)[::2]).split())
    items, *tests = _split(_TEST, without_brackets)
    clause = Clause()
    for item in _split(" (?:and|&) ", items.removeprefix("and "))[::2]:
        clause = _with_item(clause, item, pool)
    if len(set(tests[::2])) < len(tests[::2]):
        raise BadInput(f"{quoted(text)} has the same test twice: put a comma between its effects.")
    for word, rest in zip(tests[::2], tests[1::2], strict=True):
        clause = _with_test(clause, word, rest)
    return clause


def _with_item(clause: Clause, item: str, pool: Pool | None) -> Clause:
    cost = _COST.fullmatch(item)
    if pool and not (cost and cost[2] in (None, pool)):
        raise BadInput(f"{quoted(item)} is not an amount of {pool.capitalize()} such as 2, 1d4 or 1 on 5+.")
    if cost and (lost := cost[2] or pool):
        if getattr(clause, lost):
            raise BadInput(f"{lost.capitalize()} is given twice: put a comma between the amounts.")
        return replace(clause, **{lost: _amount(cost[1])})
    if not (gain := _GAIN.fullmatch(item)):
        examples = "bleeding, chilled 3, fracture on 5+ or staggered 1d3 rounds"
        raise BadInput(f"{quoted(item)} is not a condition such as {examples}.")
    amount = _amount(gain[2]) if gain[2] else None
    rounds = _amount(gain[3], MAX_ROUNDS) if gain[3] else None
    return replace(clause, gives=(*clause.gives, Gain(_name(gain[1]), amount, rounds)))


def _with_test(clause: Clause, word: str, rest: str) -> Clause:
    if word == "on":
        if not (match := re.fullmatch(r"(?:a )?(?:d6 )?(?:of )?(?:([1-6]) ?(?:\+|-6| or more)|6)", rest)):
            raise BadInput(f"{quoted(f'on {rest}')} is not a chance on a d6, such as on 5+.")
        return replace(clause, chance=int(match[1] or 6))
    if word == "besides":
        if rest != "shock" or not clause.vigor:
            raise BadInput("Only an amount of Vigor can be “besides shock”.")
        return replace(clause, besides_shock=True)
    places = tuple(map(_name, _split(" or ", rest)[::2]))
    return replace(clause, at=places) if word == "at" else replace(clause, not_at=places)


def _name(text: str) -> str:
    name = fold(text[1:-1].replace('""', '"') if text.startswith('"') and re.fullmatch(_QUOTED, text) else text)
    if not 0 < len(name) <= MAX_LABEL:
        raise BadInput(f"{quoted(text)} is not a name of 1 to {MAX_LABEL} characters.")
    return name


def _name_text(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name


@lru_cache(maxsize=4096)
def clause_text(clause: Clause, pool: Pool | None = None) -> str:
    """A clause as it is written in the Conditions column, or in that of a `pool`."""
    items = [
        _name_text(gain.name)
        + ("" if gain.amount is None else f" {gain.amount}")
        + ("" if gain.rounds is None else f"{'' if gain.amount is None else ' for'} {_so_many(gain.rounds, 'round')}")
        for gain in clause.gives
    ]
    costs = {"Vigor": clause.vigor, "Morale": clause.morale}
    items += [str(amount) if pool else f"{amount} {name}" for name, amount in costs.items() if amount]
    tests = {
        "on": f"{clause.chance}+" if clause.chance else "",
        "at": " or ".join(map(_name_text, clause.at)),
        "unless": " or ".join(map(_name_text, clause.not_at)),
        "besides": "shock" if clause.besides_shock else "",
    }
    return " ".join([" and ".join(items), *(f"{word} {rest}" for word, rest in tests.items() if rest)]) if items else ""


def clauses_text(clauses: Iterable[Clause], pool: Pool | None = None) -> str:
    return ", ".join(filter(None, (clause_text(clause, pool) for clause in clauses)))
