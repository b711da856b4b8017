"""The names of places on a body: parts (`arm`), their plurals (`arms`) and locations (`left arm`)."""

from functools import lru_cache

from scarbook.errors import BadInput
from scarbook.names import fold, listed, pick
from scarbook.rulesets.schema import Ruleset

ROLLED = (None, "random", "reckless")
"""What stands in place of a location when it is to be rolled."""


def sides_of(part: str, plural: str | None) -> tuple[str, ...]:
    """The locations that a part comes as."""
    return (f"left {part}", f"right {part}") if plural else (part,)


def spellings_of(part: str, plural: str | None) -> dict[str, tuple[str, ...]]:
    """Each way to name a part or one side of it, with the locations that it stands for."""
    sides = sides_of(part, plural)
    return {part: sides, plural or part: sides} | {side: (side,) for side in sides}


@lru_cache(maxsize=16)
def _spellings(rules: Ruleset) -> dict[str, tuple[str, tuple[str, ...]]]:
    return {
        spelling: (name, sides)
        for name, part in rules.parts.items()
        for spelling, sides in spellings_of(name, part.plural).items()
    }


def locations_named(rules: Ruleset, place: str) -> tuple[str, ...]:
    """The locations that a name stands for: both sides of a paired part unless it says which."""
    known = _spellings(rules)
    return known[pick(fold(place), known, "location")][1]


def check_aim(rules: Ruleset, at: str | None) -> None:
    """Refuse an aim that is neither a roll nor one location of some body."""
    if at is not None and fold(at) not in ROLLED and len(sides := locations_named(rules, at)) > 1:
        raise BadInput(f"Which {at}: {listed(sides)}?")


def part_of(rules: Ruleset, location: str) -> str:
    """The part that a location is one side of. A location that these rules no longer have is its own part."""
    return _spellings(rules).get(location, (location,))[0]


def is_at(rules: Ruleset, part: str | None, places: tuple[str, ...]) -> bool:
    """Whether a part is one of `places`, or has a role that is."""
    roles = rules.parts[part].roles if part in rules.parts else ()
    return part in places or any(role in places for role in roles)
