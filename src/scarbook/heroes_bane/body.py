"""A body's locations, which of them adjoin, and where a blow lands."""

from bisect import bisect_right
from functools import lru_cache

from scarbook.dice import D2, Dice
from scarbook.errors import BadInput
from scarbook.names import fold, listed, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import ROLLED, locations_named, part_of
from scarbook.steps import Origin, Step


class Anatomy:
    """One body of a ruleset, worked out."""

    def __init__(self, rules: Ruleset, name: str) -> None:
        body = rules.bodies[name]
        self.name = name
        self.die, rows = body.rows()
        self.cuts = tuple(low for low, _, _ in rows)
        self.rows = [(fold(place), locations_named(rules, place)) for _, _, place in rows]
        self.origin = rules.origin(f"bodies.{name}")
        found = [side for _, sides in self.rows for side in sides]
        found += [side for place in body.aimed_only for side in locations_named(rules, place)]
        self.parts = {location: part_of(rules, location) for location in found}
        """Each location, with the part that it is."""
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
        sides = {location: location.removesuffix(part) for location, part in self.parts.items()}
        return {
            here: {
                there: joined[part, other]
                for there, other in self.parts.items()
                if part != other and (part, other) in joined and len({sides[here], sides[there]} - {""}) < 2
            }
            for here, part in self.parts.items()
        }

    def location(self, typed: str) -> str:
        """The location that someone means. A paired part needs its side."""
        if typed in self.parts:
            return typed
        sides = [location for location, part in self.parts.items() if part == fold(typed)]
        if len(sides) > 1:
            raise BadInput(f"Which {fold(typed)}: {listed(sides)}?")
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
    face = dice.roll("location", body.die, body.cuts)
    place, sides = body.rows[bisect_right(body.cuts, face) - 1]
    how = "Reckless Attack" if at == "reckless" else "Location"
    steps.append(Step(f"{how}: {body.die.name} {face} on the {body.name} table, {place}", body.origin))
    if len(sides) == 1:
        return sides[0]
    coin = dice.roll("side", D2)
    steps.append(Step(f"Side: coin {coin}, {sides[coin - 1]}", "house"))
    return sides[coin - 1]
