"""One number for what a blow is worth, so that bleeding, poison and a collapse count beside plain loss."""

from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from scarbook.heroes_bane import Blow, Fighter, Outcome, anatomy, end_round, suffer
from scarbook.heroes_bane.fighter import check_known
from scarbook.heroes_bane.traits import nature_of
from scarbook.odds.engine.outcomes import Outcomes, Spot, damage_types, faces, without_wear
from scarbook.rulesets import Ruleset

AFTERMATH = 3
ABOUT_TOLL = (
    f"A blow's toll is the Vigor that it costs within {AFTERMATH} round ends, untreated. "
    "A collapse counts as all that was left."
)


class Toll:
    """The toll of outcomes on one target, found by playing them out, less what the target would lose anyway."""

    def __init__(self, rules: Ruleset, target: Fighter) -> None:
        check_known(rules, target)
        self._rules, self._target = rules, target
        self._unhit = self._left(target)
        self._known: dict[object, int] = {}
        stops_regeneration = ("type",) if nature_of(rules, target.traits).regenerates else ()
        self._lingering = attrgetter("gains", "timers", "wounds", *stops_regeneration)
        """What the ends of rounds read of a hurt."""

    def __call__(self, outcome: Outcome) -> int:
        key = outcome.vigor, outcome.morale, *map(self._lingering, outcome.hurts)
        if key not in self._known:
            self._known[key] = self._unhit - self._left(suffer(self._rules, self._target, without_wear(outcome)))
        return self._known[key]

    def _left(self, fighter: Fighter) -> int:
        for _ in range(AFTERMATH):
            fighter = end_round(self._rules, fighter)[0]
        return 0 if fighter.down else fighter.vigor


def best_on_twenty(outcomes: Outcomes, toll: Toll, target: Fighter, blow: Blow) -> list[Spot]:
    """For each face of the severity die, the aimed blow's natural 20 with the highest toll. The bonus wins ties."""
    return [
        max(options, key=lambda spot: round(toll_on_twenty(outcomes, toll, target, spot), 9))
        for options in _twenties(outcomes, target, blow)
    ]


def toll_on_twenty(outcomes: Outcomes, toll: Toll, target: Fighter, spot: Spot) -> float:
    """The average toll of one choice of a natural 20, on one face of the severity die."""
    return outcomes.mean_at(target, _as_it_lands(outcomes, target, spot), toll)


def _as_it_lands(outcomes: Outcomes, target: Fighter, spot: Spot) -> Spot:
    """A blow that is moved falls like one aimed there, so all the moves to one part are worked out once."""
    if spot.blow.natural_20 in (None, "severity"):
        return spot
    [aimed] = outcomes.spots(target, replace(spot.blow, at=spot.blow.natural_20, natural_20=None))
    return replace(aimed, face=spot.face)


def _twenties(outcomes: Outcomes, target: Fighter, blow: Blow) -> list[list[Spot]]:
    """For each face of the severity die, what the aimed blow's natural 20 can choose between."""
    movable = outcomes.rules.types[damage_types(outcomes.rules, blow)[0]].located
    choices = ("severity", *(anatomy(outcomes.rules, target.body).adjacent[str(blow.at)] if movable else ()))
    options = [spot for choice in choices for spot in outcomes.spots(target, replace(blow, natural_20=choice))]
    return [
        [replace(spot, chance=chance, face=face) for spot in options] for face, chance in faces(outcomes.rules).items()
    ]


def every_aim(outcomes: Outcomes, target: Fighter, blow: Blow, *, twenties: bool) -> Iterator[tuple[Fighter, Spot]]:
    """The blow at each location, and with `twenties` each choice of its natural 20, for `Outcomes.expect`."""
    for at in anatomy(outcomes.rules, target.body).parts:
        aimed = replace(blow, at=at)
        for options in (outcomes.spots(target, aimed), *(_twenties(outcomes, target, aimed) if twenties else ())):
            yield from ((target, _as_it_lands(outcomes, target, spot)) for spot in options)
