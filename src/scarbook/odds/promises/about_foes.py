"""The promises about every foe preset. Each is exact, and reads one location, so that a long bestiary stays quick."""

from msgspec.structs import replace

from scarbook.characters import Character, Sheet, blow_of, make_character
from scarbook.dice import chances
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Outcome, anatomy, locate, nature_of
from scarbook.heroes_bane.attack import NATURAL_20, attack_roll
from scarbook.odds.promises.about_fights import WEAPONS
from scarbook.odds.promises.bench import HAUBERK, Bench, Estimate
from scarbook.odds.promises.promise import Promise
from scarbook.rulesets import COLLAPSED, Attack

_PARTY = 4
_GREAT = 4
"""A great foe has at least so many times the usual Vigor."""


def _foes(bench: Bench) -> dict[str, Character]:
    if not bench.rules.foes:
        raise BadInput("These rules have no foe presets.")
    return {name: make_character(bench.rules, Sheet(name, foe=name)) for name in bench.rules.foes}


def _body_blow(bench: Bench, attack: Attack, target: Character) -> Blow:
    """At the torso, or on a body with none, at its likeliest location."""
    body = anatomy(bench.rules, target.fighter.body)
    if "torso" in body.parts:
        return replace(blow_of(attack), at="torso")
    rolled = chances(lambda dice: locate(body, None, dice, []))
    return replace(blow_of(attack), at=max(rolled, key=rolled.__getitem__))


def _lands(bench: Bench, attacker: Character, attack: Attack, target: Character) -> float:
    needs = attack_roll(bench.rules, attacker, target, accuracy=attack.accuracy).needs
    return (NATURAL_20 + 1 - needs) / NATURAL_20


def _worn_down_in_a_round(bench: Bench) -> dict[str, Estimate]:
    def share_lost(foe: Character, hero: Character) -> float:
        attack = hero.attacks[0]
        cost = bench.outcomes.mean(foe.fighter, _body_blow(bench, attack, foe), lambda outcome: outcome.vigor)
        regained = nature_of(bench.rules, foe.fighter.traits).regenerates
        lost = _PARTY * _lands(bench, hero, attack, foe) * float(cost) - regained
        return min(1.0, max(0.0, lost / foe.fighter.max_vigor))

    heroes = [bench.person(weapon) for weapon in WEAPONS]
    return {name: Estimate(max(share_lost(foe, hero) for hero in heroes)) for name, foe in _foes(bench).items()}


def _chance_to_wound(bench: Bench) -> dict[str, Estimate]:
    hero = bench.person(WEAPONS[0], HAUBERK)

    def chance(foe: Character, attack: Attack) -> float:
        # A rider comes only with a wound, so it cannot change the chance of one.
        blow = replace(_body_blow(bench, attack, hero), rider=None)
        wounds = bench.outcomes.mean(hero.fighter, blow, lambda outcome: outcome.hurts[0].wounds)
        return _lands(bench, foe, attack, hero) * float(wounds)

    return {
        name: Estimate(max((chance(foe, attack) for attack in foe.attacks), default=0.0))
        for name, foe in _foes(bench).items()
    }


def _felled_at_one_blow(bench: Bench) -> dict[str, Estimate]:
    great = {
        name: foe for name, foe in _foes(bench).items() if foe.fighter.vigor >= _GREAT * bench.rules.settings.vigor
    }
    if not great:
        raise BadInput(f"These rules have no foe preset with {_GREAT} times the usual Vigor.")
    attacks = [bench.person(weapon).attacks[0] for weapon in WEAPONS]

    def chance(foe: Character, attack: Attack) -> float:
        def fells(outcome: Outcome) -> bool:
            return COLLAPSED in outcome.conditions or outcome.vigor >= foe.fighter.vigor

        blow = replace(_body_blow(bench, attack, foe), natural_20="severity")
        return float(bench.outcomes.mean(foe.fighter, blow, fells))

    return {name: Estimate(max(chance(foe, attack) for attack in attacks)) for name, foe in great.items()}


PROMISES = (
    Promise(
        "every foe can be worn down",
        "the share of a foe's Vigor that four usual people take in a round, with the best of the three weapons",
        _worn_down_in_a_round,
        least=0.03,
    ),
    Promise(
        "every foe can wound",
        "the chance that a foe's best attack lands and wounds through a hauberk",
        _chance_to_wound,
        least=0.1,
    ),
    Promise(
        "no great foe falls to one blow",
        "the chance that a natural 20 with any of the three weapons fells a foe with four times the usual Vigor",
        _felled_at_one_blow,
        most=0.01,
    ),
)
