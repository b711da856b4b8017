"""The promises that are measured by playing fights between usual people."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import sqrt

from scarbook.odds.promises.bench import ARMORS, BARE, LEATHERS, MAIL, PLATE, Bench, Duel, Estimate, Rounds, Side, Wins
from scarbook.odds.promises.promise import Promise
from scarbook.rulesets import Attack

WEAPONS = ("sword", "mace", "spear")
MAKESHIFT = ("fist", "torch")
PAIRINGS = tuple(Side(weapon, armor) for weapon in WEAPONS for armor in ARMORS)
_RARER_TYPES = ("fire", "poison", "acid", "lightning", "sonic", "psychic")


def _between(name: str, words: str, duels: Iterable[Duel], **bounds: float) -> Promise:
    """A promise about how often the first side of each duel wins, when both use their best aim."""
    labelled = {f"{duel.first} against {duel.second}": duel for duel in duels}

    def cases(bench: Bench) -> dict[str, Wins]:
        return {label: Wins((Duel(*map(bench.at_best, duel)),)) for label, duel in labelled.items()}

    aiming = tuple(dict.fromkeys(side for duel in labelled.values() for side in duel))
    return Promise(name, words, cases, bounds.get("least"), bounds.get("most"), aiming=aiming)


def _has_a_place(weapon: str, armor: str, least: float) -> Promise:
    duels = (Duel(Side(weapon, armor), Side(other, armor)) for other in WEAPONS if other != weapon)
    words = f"in {armor}, the {weapon} against each other weapon"
    return _between(f"the {weapon} has a place", words, duels, least=least)


def _best_aim_against_rolling(bench: Bench) -> dict[str, Wins]:
    return {f"{side}, aim: {bench.best_aims[side]}": Wins((Duel(bench.at_best(side), side),)) for side in PAIRINGS}


def _pairings_by_best_aim(bench: Bench) -> dict[str, Estimate]:
    """Where an aim is neck and neck with another, it is taken for a coin's toss which of them is best."""
    best = Counter(bench.best_aims[side] for side in PAIRINGS)
    tosses = Counter[str]()
    for side in PAIRINGS:
        wins = {aim: bench.wins(duel) for aim, duel in bench.aims(side).items()}
        rivals = [aim for aim, one in wins.items() if one.may_reach(max(wins.values()))]
        tosses.update(rivals if len(rivals) > 1 else ())
    return {aim: Estimate(best[aim], sqrt(tosses[aim]) / 2) for aim in bench.aims(PAIRINGS[0])}


def _each_part_at_its_best(bench: Bench) -> dict[str, Wins]:
    return {part: Wins(tuple(bench.aims(side)[part] for side in PAIRINGS)) for part in bench.locations()}


def _lengths(bench: Bench) -> dict[str, Rounds]:
    return {str(side): Rounds(Duel(bench.at_best(side), bench.at_best(side))) for side in PAIRINGS}


def _against_slashing(bench: Bench, *types: str) -> dict[str, Wins]:
    sides = {name: Side(Attack(name)) for name in (*types, "slashing")}
    for side in sides.values():
        bench.person(side.weapon)
    return {name: Wins((Duel(sides[name], sides["slashing"]),)) for name in types}


PROMISES = (
    _between(
        "armor is worth wearing",
        "leathers over none, full mail over leathers and full plate over full mail, with each weapon",
        (
            Duel(Side(weapon, better), Side(weapon, worse))
            for worse, better in pairwise((BARE, LEATHERS, MAIL, PLATE))
            for weapon in WEAPONS
        ),
        least=0.6,
    ),
    Promise(
        "aiming is a choice",
        "the best aim against rolling, in any pairing",
        _best_aim_against_rolling,
        most=0.8,
        aiming=PAIRINGS,
    ),
    Promise(
        "no aim is always best",
        "the pairings in which one and the same aim is best",
        _pairings_by_best_aim,
        most=8,
        unit="count",
        aiming=PAIRINGS,
    ),
    Promise(
        "every part is worth aiming at",
        "each part against rolling, in its best pairing",
        _each_part_at_its_best,
        least=0.45,
        aiming=PAIRINGS,
    ),
    _has_a_place("mace", PLATE, 0.75),
    _has_a_place("spear", LEATHERS, 0.53),
    _has_a_place("sword", BARE, 0.53),
    _between(
        "makeshift weapons are poor",
        "a fist or a torch against any of the three weapons, in any armor",
        (Duel(Side(poor, side.armor), side) for poor in MAKESHIFT for side in PAIRINGS),
        most=0.25,
    ),
    Promise("fights end", "the median rounds of the longest pairing", _lengths, most=14, unit="count", aiming=PAIRINGS),
    Promise(
        "fights last", "the median rounds of the shortest pairing", _lengths, least=4, unit="count", aiming=PAIRINGS
    ),
    Promise(
        "cold keeps up",
        "plain cold against plain slashing, unarmored and rolling",
        lambda bench: _against_slashing(bench, "cold"),
        least=0.35,
        most=0.65,
    ),
    Promise(
        "every type is a threat",
        "fire, poison, acid, lightning, sonic or psychic against slashing, all plain, unarmored and rolling",
        lambda bench: _against_slashing(bench, *_RARER_TYPES),
        least=0.2,
    ),
)
