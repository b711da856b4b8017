"""A foe's threat: how many standard heroes it is worth, found by fighting them."""

from collections.abc import Callable
from itertools import cycle, islice
from math import log
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook.characters import FOES, HEROES, Character, Sheet, make_character
from scarbook.odds.progress import Progress, unwatched
from scarbook.rulesets import Attack, Ruleset

if TYPE_CHECKING:
    from scarbook.odds.engine.arena import Arena

TRIALS = 500
METHOD = (
    "A threat is how many standard heroes one foe is worth. The foe is fought in growing numbers against four of them, "
    f"or alone against more and more, {TRIALS} times at each size, to find where each side wins half. "
    "The heroes have the usual Vigor and Morale, attack +4 and Defense 12: a sword in full mail, a mace in a helm and "
    "hauberk, and a spear and a bow in leathers. Everyone uses their first attack, at a rolled location."
)

_GEAR = {"sword": ("full mail",), "mace": ("helm", "hauberk"), "spear": ("leathers",), "bow": ("leathers",)}
_SIZES = (
    *((4, foes) for foes in (48, 32, 24, 16, 12, 8, 6, 5, 4, 3, 2)),
    *((heroes, 1) for heroes in (3, 4, 5, 6, 8, 10, 12, 16, 24)),
)
"""Heroes and foes, from the worst odds for the heroes to the best."""


class Threat(Struct, frozen=True, omit_defaults=True):
    """One foe is worth so many `heroes`. Past the sizes that are tried, `bound` says which way.

    >>> str(Threat(0.25)), str(Threat(24, "over"))
    ('0.25', 'over 24')
    """

    heroes: float
    bound: Literal["under", "over"] | None = None

    def __str__(self) -> str:
        return f"{self.bound or ''} {self.heroes:g}".strip()


def standard_heroes(rules: Ruleset, count: int = 4) -> list[Character]:
    """They go without any armor that the rules lack, and deal plain blows in place of a weapon that they lack."""
    sheets = [
        Sheet(
            weapon,
            side=HEROES,
            armor=tuple(name for name in armor if name in rules.armor or name in rules.kits),
            attacks=(weapon if weapon in rules.attacks else Attack(next(iter(rules.types))),),
            attack_bonus=4,
            defense=12,
        )
        for weapon, armor in _GEAR.items()
    ]
    return list(islice(cycle(make_character(rules, sheet) for sheet in sheets), count))


def threat_of(
    rules: Ruleset, foe: Character, *, seed: int = 0, progress: Progress = unwatched, arena: "Arena | None" = None
) -> Threat:
    """Measure one foe as it stands. Hand the same `arena` to each of many calls, and they are quicker."""
    from scarbook.odds.engine.arena import Arena, Lineup

    ring, foe = arena or Arena(rules), replace(foe, side=FOES)

    def heroes_score(heroes: int, foes: int) -> float:
        lineup = Lineup([*standard_heroes(rules, heroes), *[foe] * foes])
        return ring.play([lineup], TRIALS, seed, progress=progress, workers=1)[0].score()

    return even_match(heroes_score) if foe.attacks else Threat(0)


def even_match(heroes_score: Callable[[int, int], float]) -> Threat:
    """The heroes to each foe at which they would score a half, from the two sizes on either side of that."""
    scores: dict[int, float] = {}
    losing, winning = -1, len(_SIZES)
    while winning - losing > 1:
        middle = (losing + winning) // 2
        scores[middle] = heroes_score(*_SIZES[middle])
        losing, winning = (middle, winning) if scores[middle] < 0.5 else (losing, middle)
    if losing < 0:
        return Threat(_rounded(_ratio(winning)), "under")
    if winning == len(_SIZES):
        return Threat(_rounded(_ratio(losing)), "over")
    # The log of the odds of winning runs close to a straight line in the log of the ratio of the sides.
    below, above = _log_odds(scores[losing]), _log_odds(scores[winning])
    return Threat(_rounded(_ratio(losing) * (_ratio(winning) / _ratio(losing)) ** (below / (below - above))))


def _ratio(size: int) -> float:
    heroes, foes = _SIZES[size]
    return heroes / foes


def _log_odds(score: float) -> float:
    """Half a fight is added to each side, so that a clean sweep has odds too."""
    return log((score * TRIALS + 0.5) / ((1 - score) * TRIALS + 0.5))


def _rounded(heroes: float) -> float:
    return float(f"{heroes:.2g}")
