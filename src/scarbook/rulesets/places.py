"""The names of places on a body: parts (`arm`), their plurals (`arms`) and locations (`left arm`, `2nd head`)."""

from functools import lru_cache

from msgspec import Struct

from scarbook.errors import BadInput
from scarbook.names import fold, listed, pick
from scarbook.rulesets.schema import Ruleset

ROLLED = (None, "random", "reckless")
"""What stands in place of a location when it is to be rolled."""


class Place(Struct, frozen=True):
    """One location of a part. It is the `number`th of `among` on its side, from the front or from the top."""

    part: str
    side: str = ""
    number: int = 1
    among: int = 1

    @property
    def name(self) -> str:
        return " ".join(filter(None, (_ordinal(self.number) if self.among > 1 else "", self.side, self.part)))

    def lines_up_with(self, other: "Place") -> bool:
        """Whether the two could touch: a left hand is on the left arm, and a 2nd head on the 2nd neck."""
        same_side = self.side == other.side or not (self.side and other.side)
        return same_side and (self.number == other.number or self.among != other.among)


def _ordinal(number: int) -> str:
    return f"{number}{({1: 'st', 2: 'nd', 3: 'rd'}).get(number, 'th')}"


def places_of(part: str, plural: str | None, count: int | None = None) -> list[Place]:
    """What a part comes as. With no `count`, a part that has a plural is a pair and any other is single."""
    count = count or (2 if plural else 1)
    sides = ("left", "right") if count == 2 or (plural and count % 2 == 0) else ("",)
    among = count // len(sides)
    return [Place(part, side, number, among) for side in sides for number in range(1, among + 1)]


def locations_of(part: str, plural: str | None, count: int | None = None) -> tuple[str, ...]:
    """The names of what a part comes as.

    >>> locations_of("head", None, 3)
    ('1st head', '2nd head', '3rd head')
    >>> locations_of("leg", "legs", 4)
    ('1st left leg', '2nd left leg', '1st right leg', '2nd right leg')
    """
    return tuple(place.name for place in places_of(part, plural, count))


def spellings_of(part: str, plural: str | None, count: int | None = None) -> dict[str, tuple[str, ...]]:
    """Each way to name a part, one side of it or one of it, with the locations that it stands for."""
    places = places_of(part, plural, count)
    spellings = dict.fromkeys((part, plural or part), locations_of(part, plural, count))
    for place in places:
        spellings[place.name] = (place.name,)
        if place.among > 1:
            spellings[f"{place.side} {part} {place.number}".strip()] = (place.name,)
        if place.among > 1 and place.side:
            on_that_side = tuple(other.name for other in places if other.side == place.side)
            spellings |= dict.fromkeys((f"{place.side} {part}", f"{place.side} {plural}"), on_that_side)
    return spellings


def all_spellings_of(rules: Ruleset, part: str) -> dict[str, tuple[str, ...]]:
    """A part's spellings on every body. Where bodies differ, a name means what it usually does."""
    counts = dict.fromkeys(body.counts[part] for body in rules.bodies.values() if part in body.counts)
    spellings: dict[str, tuple[str, ...]] = {}
    for count in (None, *counts):
        for spelling, locations in spellings_of(part, rules.parts[part].plural, count).items():
            spellings.setdefault(spelling, locations)
    return spellings


@lru_cache(maxsize=16)
def _spellings(rules: Ruleset) -> dict[str, tuple[str, tuple[str, ...]]]:
    return {
        spelling: (part, locations)
        for part in rules.parts
        for spelling, locations in all_spellings_of(rules, part).items()
    }


def locations_named(rules: Ruleset, place: str) -> tuple[str, ...]:
    """The locations that a name stands for: both sides of a paired part unless it says which."""
    known = _spellings(rules)
    return known[pick(fold(place), known, "location")][1]


@lru_cache(maxsize=256)
def spellings_on(rules: Ruleset, body: str) -> dict[str, tuple[str, ...]]:
    """What each name of a place stands for on one body, whether or not the body has that part."""
    counts = rules.bodies[body].counts
    return {
        spelling: locations
        for name, part in rules.parts.items()
        for spelling, locations in spellings_of(name, part.plural, counts.get(name)).items()
    }


def locations_on(rules: Ruleset, body: str, place: str) -> tuple[str, ...]:
    """The locations that a name stands for on a body: `legs` is two on a person, and eight on a spider."""
    if locations := spellings_on(rules, body).get(fold(place)):
        return locations
    raise BadInput(f"A {body} has no {listed(locations_named(rules, place))}.")


def check_aim(rules: Ruleset, at: str | None) -> None:
    """Refuse an aim that is neither a roll nor one location of some body."""
    if at is None or fold(at) in ROLLED or any(body.counts.get(fold(at)) == 1 for body in rules.bodies.values()):
        return
    if len(sides := locations_named(rules, at)) > 1:
        raise BadInput(f"Which {at}: {listed(sides)}?")


def likeness_of(rules: Ruleset, part: str) -> str:
    """The part whose words and drawing a part takes: the one that it is `like`, or else itself."""
    return (part in rules.parts and rules.parts[part].like) or part


def part_of(rules: Ruleset, location: str) -> str:
    """The part that a location is one of. A location that these rules no longer have is its own part."""
    return _spellings(rules).get(location, (location,))[0]


def is_at(rules: Ruleset, part: str | None, places: tuple[str, ...]) -> bool:
    """Whether a part is one of `places`, or has a role that is."""
    roles = rules.parts[part].roles if part in rules.parts else ()
    return part in places or any(role in places for role in roles)
