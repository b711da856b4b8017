"""The odds that are shown before a roll or a draw, remembered so that they cost a page nothing."""

from fractions import Fraction
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scarbook.heroes_bane import Blow, Fighter, anatomy
from scarbook.heroes_bane.armor import pieces_over
from scarbook.names import listed
from scarbook.odds.progress import TooLarge
from scarbook.odds.questions.bag import BagOdds, Hands
from scarbook.odds.questions.blow import blow_odds
from scarbook.rhuna import Need, Token, parse_need
from scarbook.rulesets import Ruleset

MOST_TOTALS = 2500
"""A hand with more pairs of Control and Impulse than this is left to the odds page."""


class Spread(Struct, frozen=True):
    """The chance of each band."""

    where: str
    bands: dict[str, Fraction]


def blow_spreads(rules: Ruleset, fighter: Fighter, blow: Blow) -> tuple[Spread, ...]:
    """For a rolled location, and then for one location under each different armor."""
    # A blow reads only which pieces are intact, so wounds and wear need not make it count again.
    armor = tuple(replace(piece, durability=piece.max_durability) for piece in fighter.armor if piece.intact)
    return _spreads(
        rules,
        Fighter(1, 1, 1, 1, fighter.body, armor, traits=fighter.traits),
        Blow(blow.type, None, blow.modifier, blow.rider, blow.natural_20 and "severity", pierces=blow.pierces),
    )


@lru_cache(maxsize=256)
def _spreads(rules: Ruleset, fighter: Fighter, blow: Blow) -> tuple[Spread, ...]:
    places: dict[str, str | None] = {"Any blow": None}
    if rules.types[blow.type].located:
        places = {"Rolled location": None}
        for location in anatomy(rules, fighter.body).parts:
            over = [fighter.armor[at].name for at in pieces_over(fighter.armor, location)]
            places.setdefault(f"On the {listed(over, 'and')}" if over else "Unarmored", location)
        if len(places) == 2:
            places = {"Anywhere": None}
    try:
        odds = {where: blow_odds(rules, fighter, replace(blow, at=at)) for where, at in places.items()}
    except TooLarge:
        return ()
    return tuple(Spread(where, one.band) for where, one in odds.items())


@lru_cache(maxsize=256)
def _hands(bag: tuple[Token, ...], draw: int) -> Hands | None:
    if draw > len(bag):
        return None
    control, impulse = (_totals([getattr(token, kind) for token in bag], draw) for kind in ("control", "impulse"))
    return Hands(bag, draw) if control * impulse <= MOST_TOTALS and draw <= 50 else None


def _totals(values: list[int], draw: int) -> int:
    """How many different sums a draw from these could have, at most."""
    ordered = sorted(values)
    return sum(ordered[-draw:]) - min(0, sum(ordered[:draw])) + 1


def need_odds(bag: tuple[Token, ...], draw: int, need: str) -> BagOdds | None:
    hands = _hands(bag, draw)
    return hands.odds(parse_need(need)) if hands else None


@lru_cache(maxsize=256)
def reach_odds(bag: tuple[Token, ...], draw: int) -> dict[str, list[Fraction]]:
    """The chance of a hand worth at least 1, 2 and so on, in Control and in Impulse."""
    hands = _hands(bag, draw)
    if hands is None:
        return {}
    return {
        kind: [hands.odds(Need(**{kind: least})).success for least in range(1, 6)] for kind in ("control", "impulse")
    }
