"""The names of places on a body: parts (`arm`), their plurals (`arms`) and locations (`left arm`)."""

from functools import lru_cache

from scarbook.names import fold, pick
from scarbook.rulesets.schema import Ruleset


@lru_cache(maxsize=16)
def _spellings(rules: Ruleset) -> dict[str, tuple[str, tuple[str, ...]]]:
    known: dict[str, tuple[str, tuple[str, ...]]] = {}
    for name, part in rules.parts.items():
        sides = (f"left {name}", f"right {name}") if part.plural else (name,)
        known |= {location: (name, (location,)) for location in sides}
        known[name] = known[part.plural or name] = (name, sides)
    return known


def locations_named(rules: Ruleset, place: str) -> tuple[str, ...]:
    """The locations that a name stands for: both sides of a paired part unless it says which."""
    known = _spellings(rules)
    return known[pick(place, known, "location") if fold(place) not in known else fold(place)][1]


def part_of(rules: Ruleset, location: str) -> str:
    """The part that a location is one side of. A location that these rules no longer have is its own part."""
    return _spellings(rules).get(location, (location,))[0]


def is_at(rules: Ruleset, part: str | None, places: tuple[str, ...]) -> bool:
    """Whether a part is one of `places`, or has a role that is."""
    roles = rules.parts[part].roles if part in rules.parts else ()
    return part in places or any(role in places for role in roles)
