"""A body's locations, which of them adjoin, and where a blow lands."""

from bisect import bisect_right
from functools import lru_cache

from scarbook.dice import Dice, plain_die
from scarbook.errors import BadInput
from scarbook.names import fold, listed, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import ROLLED, locations_on, part_of, places_of, spellings_on
from scarbook.steps import Origin, Step


class Anatomy:
    """One body of a ruleset, worked out."""

    def __init__(self, rules: Ruleset, name: str) -> None:
        body = rules.bodies[name]
        self.name = name
        self._spellings = spellings_on(rules, name)
        self.die, rows = body.rows()
        self.cuts = tuple(low for low, _, _ in rows)
        self.rows = [(fold(place), locations_on(rules, name, place)) for _, _, place in rows]
        self.origin = rules.origin(f"bodies.{name}")
        found = [location for _, locations in self.rows for location in locations]
        found += [location for place in body.aimed_only for location in locations_on(rules, name, place)]
        self.parts = {location: part_of(rules, location) for location in found}
        """Each location, with the part that it is."""
        self.places = {
            place.name: place
            for part in dict.fromkeys(self.parts.values())
            for place in places_of(part, rules.parts[part].plural, body.counts.get(part))
            if place.name in self.parts
        }
        """Each location's side and number."""
        self.adjacent = self._adjacency(rules)
        """Each location's neighbors, with the origin of the rule that joins them."""

    def _adjacency(self, rules: Ruleset) -> dict[str, dict[str, Origin]]:
        present = set(self.parts.values())
        joined: dict[tuple[str | None, str | None], Origin] = {}
        for name, part in rules.parts.items():
            for other in part.adjoins:
                one, two = (end if end in present else rules.parts[end].stand_in for end in (name, other))
                origin = rules.origin(f"parts.{name}.adjoins") if (one, two) == (name, other) else "house"
                joined.setdefault((one, two), origin)
                joined.setdefault((two, one), origin)
        return {
            here: {
                there: joined[part, other]
                for there, other in self.parts.items()
                if part != other and (part, other) in joined and self.places[here].lines_up_with(self.places[there])
            }
            for here, part in self.parts.items()
        }

    def location(self, typed: str) -> str:
        """The location that someone means. A part that comes as several needs its side or number."""
        if typed in self.parts:
            return typed
        sides = [location for location in self._spellings.get(fold(typed), ()) if location in self.parts]
        if len(sides) > 1:
            raise BadInput(f"Which {fold(typed)}: {listed(sides)}?", candidates=sides)
        return sides[0] if sides else pick(typed, self.parts, f"{self.name} location")


@lru_cache(maxsize=256)
def anatomy(rules: Ruleset, body: str) -> Anatomy:
    """The body of that name.

    >>> from scarbook.rulesets import default_rules
    >>> list(anatomy(default_rules(), "humanoid").adjacent["left arm"])
    ['torso', 'back', 'left hand']
    """
    return Anatomy(rules, pick(body, rules.bodies, "body"))


def locate(body: Anatomy, at: str | None, dice: Dice, steps: list[Step]) -> str:
    """Step 1: the location that the attacker chose, or a roll on the body's table."""
    if at is not None and at not in body.parts:
        at = fold(at)
    if at is not None and at not in ROLLED:
        location = body.location(at)
        steps.append(Step(f"Aimed at the {location}", "stated"))
        return location
    if len(body.parts) == 1:
        (location,) = body.parts
        steps.append(Step(f"Location: the {location} is all that there is to hit", body.origin))
        return location
    face = dice.roll("location", body.die, body.cuts)
    place, sides = body.rows[bisect_right(body.cuts, face) - 1]
    how = "Reckless Attack" if at == "reckless" else "Location"
    steps.append(Step(f"{how}: {body.die.name} {face} on the {body.name} table, {place}", body.origin))
    if len(sides) == 1:
        return sides[0]
    die = plain_die(len(sides))
    which = dice.roll("side", die)
    how = "Side: coin" if len(sides) == 2 else f"Which one: {die.name}"
    steps.append(Step(f"{how} {which}, {sides[which - 1]}", "house"))
    return sides[which - 1]
