"""The attack roll as the blow's panel shows it: the d20 that is needed on each part of the first target."""

from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import State
from scarbook.characters import Character
from scarbook.heroes_bane import anatomy
from scarbook.heroes_bane.attack import NATURAL_20, aim_cost
from scarbook.web.pages.fight.choice import Choice


class ToHit(Struct, frozen=True):
    """`rolled` is the d20 that a rolled location needs, and `places` has it for each one that is aimed at."""

    added: int
    defense: int
    rolled: str
    places: dict[str, str]


def to_hit(state: State, choice: Choice, target: Character, *, located: bool) -> ToHit | None:
    """`None` while there is neither an attacker nor a d20. The choice must have an attack that can be made."""
    attack, rules, body = choice.attack, state.rules, target.fighter.body
    if not (attack.by or attack.bonus is not None or choice.has_d20(target.id)):
        return None
    attacker = state.characters[attack.by] if attack.by else None
    roll = replace(choice, at="random").hit().attempt(rules, attacker).roll_against(rules, target)
    costs = {place: aim_cost(rules, body, place) for place in anatomy(rules, body).parts} if located else {}
    needs = {cost: _or_more(roll._replace(aim=cost).needs) for cost in {0, *costs.values()}}
    return ToHit(roll.added, roll.to_reach, needs[0], {place: needs[cost] for place, cost in costs.items()})


def _or_more(d20: int) -> str:
    return str(d20) if d20 == NATURAL_20 else f"{d20}+"
