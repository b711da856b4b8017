"""The choices that a simulated fight has to make for the players, each under a name."""

from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from scarbook.characters import Character, blow_of
from scarbook.dice import chances
from scarbook.fields import about
from scarbook.heroes_bane import Blow, Fighter, anatomy, locate
from scarbook.heroes_bane.attack import NATURAL_20, AttackRoll, aim_cost
from scarbook.odds.engine.blow_cost import Toll, best_on_twenty, every_aim
from scarbook.odds.engine.outcomes import Outcomes, Spot, is_located
from scarbook.reading import Name
from scarbook.rulesets import Attack, Ruleset
from scarbook.rulesets.places import ROLLED

_TARGETS = {
    "random": "a random standing enemy",
    "weakest": "the standing enemy with the least Vigor left",
    "first": "the first standing enemy on the list",
}
_AIMS = {
    "rolled": "a rolled location, unless the attack names one",
    "best": "whichever location, chosen or rolled, has the highest toll for each try on that enemy as they began",
}
_TWENTIES = {
    "severity": "takes the bonus to severity",
    "best": "takes the bonus or moves the blow, whichever has the higher toll on the target as they began",
    "none": "only lands",
}
_ATTACKS = {"first": "their first saved attack", "random": "one of their saved attacks at random"}

Targeting = Annotated[
    Literal["random", "weakest", "first"],
    about(
        "They go for",
        "Which standing enemy is attacked.",
        words={"random": "Anyone", "weakest": "The weakest", "first": "The first listed"},
    ),
]
Aim = Annotated[Name, about("They aim", "Rolled, best or a location.", offers="locations", also=("rolled", "best"))]
TwentyChoice = Annotated[
    Literal["severity", "best", "none"],
    about(
        "A natural 20",
        "Best takes the bonus or moves the blow, whichever costs more.",
        words={"severity": "Adds severity", "best": "Does its best", "none": "Only lands"},
        more=True,
    ),
]
AttackChoice = Annotated[
    Literal["first", "random"],
    about(
        "They use", "Which of their saved attacks.", words={"first": "Their first", "random": "Any attack"}, more=True
    ),
]


class Policies(Struct, frozen=True):
    """`aim` is `rolled`, `best` or a location. A body without the location that is aimed at has one rolled."""

    target: Targeting = "random"
    aim: Aim = "rolled"
    natural_20: TwentyChoice = "severity"
    attack: AttackChoice = "first"

    def in_words(self, who: str = "Everyone") -> str:
        aim = _AIMS.get(self.aim, f"the {self.aim}, or a rolled location on a body with none")
        return (
            f"{who} uses {_ATTACKS[self.attack]} on {_TARGETS[self.target]}, at {aim}. "
            f"A natural 20 {_TWENTIES[self.natural_20]}."
        )


def attacks_used(policies: Policies, attacker: Character) -> tuple[Attack, ...]:
    """Each is as likely as the next, and is chosen before the roll."""
    return attacker.attacks[:1] if policies.attack == "first" else attacker.attacks


def expect_landings(outcomes: Outcomes, policies: Policies, attack: Attack, target: Fighter) -> None:
    """A policy of `best` tries many blows to choose one, which `outcomes` should know of before it starts."""
    anywhere = policies.aim == "rolled" and attack.at in ROLLED
    if policies.aim == "best" or (anywhere and policies.natural_20 == "best"):
        outcomes.expect(every_aim(outcomes, target, blow_of(attack), twenties=anywhere))


def aimed(outcomes: Outcomes, aim: str, blow: Blow, target: Fighter, roll: AttackRoll[int]) -> Blow:
    """The blow with its location chosen, or left to be rolled. `roll` is what it needs before the cost of any aim."""
    rules = outcomes.rules
    if not is_located(rules, blow):
        return replace(blow, at=None)
    if aim != "best":
        at = blow.at if aim == "rolled" else aim
        return replace(blow, at=at if at not in ROLLED and has_location(rules, target, str(at)) else None)
    toll = Toll(rules, target)

    def worth(option: Blow) -> float:
        needs = roll._replace(aim=aim_cost(rules, target.body, option.at)).needs
        return round((NATURAL_20 + 1 - needs) * outcomes.mean(target, option, toll), 9)

    return max((replace(blow, at=at) for at in (*anatomy(rules, target.body).parts, None)), key=worth)


def landings(outcomes: Outcomes, choice: str, blow: Blow, target: Fighter) -> list[Spot]:
    """Where and how a blow hits, with this `choice` for a natural 20. Any other roll that lands is `none`."""
    if choice != "best":
        return outcomes.spots(target, blow if choice == "none" else replace(blow, natural_20="severity"))
    body, toll = anatomy(outcomes.rules, target.body), Toll(outcomes.rules, target)
    return [
        replace(spot, chance=spot.chance * chance)
        for at, chance in chances(lambda dice: locate(body, blow.at, dice, [])).items()
        for spot in best_on_twenty(outcomes, toll, target, replace(blow, at=at))
    ]


def has_location(rules: Ruleset, target: Fighter, at: str) -> bool:
    return at in anatomy(rules, target.body).parts
