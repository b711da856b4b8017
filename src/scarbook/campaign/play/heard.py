"""The lines that were read out lately, so that the next blow can be given another."""

from collections.abc import Mapping

from msgspec import UNSET, Struct

REMEMBERED = 120
"""Lines, for each audience: more than a long evening of blows and riders."""


class Heard(Struct, frozen=True):
    """The names of the latest lines.

    Once it is full, each new name takes the place of the `oldest`, which keeps a blow's facts small.

    >>> Heard(("c", "a", "b"), oldest=1).in_order()
    ('a', 'b', 'c')
    """

    names: tuple[str, ...] = ()
    oldest: int = 0

    def in_order(self) -> tuple[str, ...]:
        """Oldest first."""
        return self.names[self.oldest :] + self.names[: self.oldest]

    def and_then(self, name: str) -> "Heard":
        if len(self.names) < REMEMBERED:
            return Heard((*self.names, name))
        names = (*self.names[: self.oldest], name, *self.names[self.oldest + 1 :])
        return Heard(names, (self.oldest + 1) % len(names))


def heard_record(heard: Mapping[str, Heard]) -> object:
    """Each audience's memory as it is stored. Every blow needs this twice, so it does not go by way of JSON."""
    return {who: {"names": list(one.names), "oldest": one.oldest} for who, one in heard.items()} or UNSET
