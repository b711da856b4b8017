"""What a rule may ask, and the answers given in play: by the people at the table or by the machine."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random, SystemRandom
from typing import Literal, Protocol

from msgspec import Struct

from scarbook.dice.die import Die, plain_die
from scarbook.errors import BadInput, ScarbookError
from scarbook.names import pick

_UNSEEDED = SystemRandom()


class Dice(Protocol):
    """A rule gets all its chance, and every choice, by asking these named questions."""

    def roll(self, name: str, die: Die, cuts: tuple[int, ...] = ()) -> int:
        """A face. `cuts` are the faces at which the meaning changes, so a d6 of 5+ has `cuts=(5,)`."""

    def draw(self, name: str, counts: Sequence[int], size: int) -> tuple[int, ...]:
        """How many of each kind are among `size` drawn, without replacement, from `counts` of each."""

    def choose(self, name: str, options: Sequence[str]) -> str:
        """One of `options`. This is a person's decision and never left to chance."""


class Roll(Struct, frozen=True, gc=False):
    """A die that was asked for, what it showed and who rolled it."""

    name: str
    die: str
    face: int
    by: Literal["table", "machine"]


class Unanswered(ScarbookError):
    """A rule needs an answer from the table. Run it again with the answer added."""

    def __init__(
        self, name: str, die: Die | None = None, options: Sequence[str] = (), rolls: Sequence[Roll] = ()
    ) -> None:
        super().__init__(f"Roll {die.name} for {name}." if die else f"Choose the {name}: {', '.join(options)}.")
        self.name, self.die, self.options = name, die, tuple(options)
        self.rolls = tuple(rolls)
        """The dice so far, which whoever chooses may want to see."""


class TableDice:
    """Dice in play: what was `given` comes first, then what the machine rolled before (`kept`), then chance.

    With `ask`, a die that was not given raises `Unanswered` instead of being rolled.

    >>> dice = TableDice(given={"d12": 8})
    >>> dice.roll("d12", plain_die(12)), dice.rolls[0].by
    (8, 'table')
    """

    __slots__ = ("_ask", "_given", "_kept", "_random", "rolls")

    def __init__(
        self,
        random: Random | None = None,
        given: Mapping[str, int | str] | None = None,
        kept: Iterable[Roll] = (),
        ask: bool = False,
    ) -> None:
        self._random = random or _UNSEEDED
        self._given = given or {}
        self._kept = {(roll.name, roll.die): roll for roll in kept} if kept else {}
        self._ask = ask
        self.rolls: list[Roll] = []

    def roll(self, name: str, die: Die, cuts: tuple[int, ...] = ()) -> int:
        if name in self._given:
            roll = Roll(name, die.name, _face_of(die, self._given[name]), "table")
        elif self._ask:
            raise Unanswered(name, die)
        elif self._kept and (name, die.name) in self._kept:
            roll = self._kept[name, die.name]
        else:
            outcome = self._random.randrange(die.total)
            if die.total != len(die.faces):
                outcome = bisect_right(list(accumulate(die.weights)), outcome)
            roll = Roll(name, die.name, die.faces[outcome], "machine")
        self.rolls.append(roll)
        return roll.face

    def draw(self, name: str, counts: Sequence[int], size: int) -> tuple[int, ...]:
        # A token at a time, so that a larger draw keeps the tokens of a smaller one.
        left = list(counts)
        for number in range(1, size + 1):
            token = self.roll(f"{name} {number}", plain_die(sum(left)))
            left[bisect_right(list(accumulate(left)), token - 1)] -= 1
        return tuple(count - rest for count, rest in zip(counts, left, strict=True))

    def choose(self, name: str, options: Sequence[str]) -> str:
        if name not in self._given:
            raise Unanswered(name, options=options, rolls=self.rolls)
        return pick(str(self._given[name]), options, f"{name} choice")


_TOP_FACE_IS_ZERO = ("d10", "d100")
"""A real d10 prints its 10 as 0, and a pair of them show 100 as 00."""


def _face_of(die: Die, given: int | str) -> int:
    """Forms and terminals give a face as text, since the same table also holds choices."""
    face = int(given) if isinstance(given, str) and re.fullmatch(r"[-+]?[0-9]{1,7}", given) else given
    if type(face) is int and face == 0 and die.name in _TOP_FACE_IS_ZERO:
        return die.faces[-1]
    if type(face) is not int or face not in die.faces:
        raise BadInput(f"A {die.name} shows {die.faces[0]} to {die.faces[-1]}, so it cannot be {given}.")
    return face
