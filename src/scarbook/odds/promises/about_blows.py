"""The promises about single blows, and about one blow after another. These are exact."""

from collections.abc import Callable
from operator import attrgetter

from msgspec.structs import replace

from scarbook.characters import Sheet, blow_of, make_character
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Fighter, Outcome
from scarbook.odds.engine.blow_cost import Toll
from scarbook.odds.progress import unwatched
from scarbook.odds.promises.bench import BARE, BODY, PLATE, Bench, Estimate, require
from scarbook.odds.promises.promise import Promise
from scarbook.rulesets import Attack

_HORIZON = 200
"""Blows are followed no further than this, so that a figure is never endless."""
_TRIALS = 10_000
"""For armor whose wear is past the size that can be worked out exactly."""
_VIGOR, _MORALE = attrgetter("vigor"), attrgetter("morale")


def _average(bench: Bench, damage: str, measure: Callable[[Outcome], float], armor: str = BARE) -> float:
    """Of one plain blow at a rolled location."""
    return float(bench.outcomes.mean(bench.person(Attack(damage), armor).fighter, Blow(damage), measure))


def _ratio(over: float, under: float, nothing: str) -> Estimate:
    if not under:
        raise BadInput(f"Under these rules {nothing}, so there is nothing to divide by.")
    return Estimate(over / under)


def _aimed(bench: Bench, weapon: str | Attack, part: str) -> tuple[Fighter, Blow]:
    """A bare target, and that weapon's blow at one of their parts."""
    person, locations = bench.person(weapon), bench.locations()
    return person.fighter, replace(blow_of(person.attacks[0]), at=locations[require(part, locations, "humanoid part")])


def _hauberk_life(bench: Bench, weapon: str | Attack) -> int:
    from scarbook.odds.engine.endurance import Endurance

    _, blow = _aimed(bench, weapon, "torso")
    worn = Sheet("wearer", body=BODY, armor=(require("hauberk", bench.rules.armor, "armor"),))
    endurance = Endurance(bench.outcomes, make_character(bench.rules, worn).fighter, blow, rounds=1, seed=0)
    curve = endurance.destroyed_by_round(_HORIZON, _TRIALS, lambda: None)[0].get(0, [])
    return next((number for number, chance in enumerate(curve, 1) if chance >= 0.5), _HORIZON)


def _blows_to_down(bench: Bench, part: str) -> float:
    """On average, at one a round."""
    from scarbook.odds.engine.endurance import Endurance

    endurance = Endurance(bench.outcomes, *_aimed(bench, Attack("piercing"), part), rounds=_HORIZON, seed=0)
    return 1 + sum(1 - down for down in endurance.exact("down", unwatched)[:-1])


def _neck_over_foot(bench: Bench) -> dict[str, Estimate]:
    return {"piercing": Estimate(_blows_to_down(bench, "neck") / _blows_to_down(bench, "foot"))}


def _steps_of_force(bench: Bench) -> dict[str, Estimate]:
    return {
        f"{harder} over {softer}": Estimate(_average(bench, harder, _VIGOR) - _average(bench, softer, _VIGOR))
        for harder, softer in (("crushing", "blunt"), ("blunt", "slashing"))
    }


def _dread_of_fire(bench: Bench) -> dict[str, Estimate]:
    return {
        "fire": _ratio(_average(bench, "fire", _MORALE), _average(bench, "blunt", _MORALE), "blunt costs no Morale")
    }


def _cold_at_once(bench: Bench) -> dict[str, Estimate]:
    toll = Toll(bench.rules, bench.person(Attack("cold")).fighter)
    return {"cold": _ratio(_average(bench, "cold", _VIGOR), _average(bench, "cold", toll), "cold costs no Vigor")}


def _lightning_on_plate(bench: Bench) -> dict[str, Estimate]:
    lightning, piercing = (_average(bench, damage, _VIGOR, PLATE) for damage in ("lightning", "piercing"))
    return {"lightning": _ratio(lightning, piercing, "piercing costs no Vigor through plate")}


PROMISES = (
    Promise(
        "durability matters",
        "the median sword blows to the torso that destroy a hauberk",
        lambda bench: {"sword": Estimate(_hauberk_life(bench, "sword"))},
        least=8,
        most=20,
        unit="count",
        horizon=_HORIZON,
    ),
    Promise(
        "piercing kills at the vitals",
        "the blows that down a bare target at the neck, over those at the foot",
        _neck_over_foot,
        most=0.75,
        unit="ratio",
    ),
    Promise(
        "force costs vigor",
        "average Vigor at once on bare flesh: crushing over blunt, and blunt over slashing",
        _steps_of_force,
        least=0.5,
        unit="amount",
    ),
    Promise(
        "fire frightens", "fire's average Morale on bare flesh, over blunt's", _dread_of_fire, least=2, unit="ratio"
    ),
    Promise(
        "cold is gradual",
        "of the Vigor that cold costs a bare target within three round ends, the share that goes at once",
        _cold_at_once,
        most=0.25,
    ),
    Promise(
        "acid eats armor",
        "the median acid blows to the torso that destroy a hauberk",
        lambda bench: {"acid": Estimate(_hauberk_life(bench, Attack("acid")))},
        most=4,
        unit="count",
        horizon=_HORIZON,
    ),
    Promise(
        "lightning finds metal",
        "lightning's average Vigor at once through full plate, over piercing's",
        _lightning_on_plate,
        least=1.25,
        unit="ratio",
    ),
)
