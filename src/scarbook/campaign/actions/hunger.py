"""Going hungry and being fed, for several characters at once."""

from typing import Annotated

from msgspec.structs import replace

from scarbook.campaign.actions.base import Action
from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.errors import BadInput, within
from scarbook.fields import Command, about
from scarbook.heroes_bane import without
from scarbook.heroes_bane.harm import with_condition
from scarbook.names import listed
from scarbook.reading import Label
from scarbook.rulesets.schema import Some

DEPRIVED = "deprived"


class GoHungry(Action, frozen=True):
    """Make characters deprived, until they are fed."""

    names: Annotated[tuple[Label, ...], about("Who", "Those who go hungry.", offers="characters")]
    amount: Annotated[Some, about("How badly", "The daily cost in Vigor is multiplied by this.")] = 1

    commands = (Command("hunger", "names...", examples=("Mira Kay --amount 2",)),)

    def run(self, work: Work) -> str:
        hungry = _named(work, self.names)
        if DEPRIVED not in work.rules.conditions:
            raise BadInput(f"These rules have no condition called {DEPRIVED}, which is what hunger gives.")
        for character in hungry:
            if character.status == "dead":
                raise BadInput(f"{character.name} is dead.", field="names")
            others = tuple(held for held in character.fighter.conditions if held.name != DEPRIVED)
            conditions = with_condition(work.rules, others, DEPRIVED, self.amount)
            if set(conditions) != set(character.fighter.conditions):
                work.put(character, replace(character.fighter, conditions=conditions))
        if not work.before:
            raise BadInput("They are that hungry already.", field="names")
        return f"{listed([one.name for one in hungry], 'and')} {'goes' if len(hungry) == 1 else 'go'} hungry"


class Feed(Action, frozen=True):
    """Feed characters, so that they are no longer deprived."""

    names: Annotated[tuple[Label, ...], about("Who", "Those who are fed.", offers="characters")]

    commands = (Command("feed", "names...", examples=("Mira Kay",)),)

    def run(self, work: Work) -> str:
        fed = [one for one in _named(work, self.names) if one.fighter.has(DEPRIVED)]
        if not fed:
            raise BadInput("None of them is hungry.", field="names")
        for character in fed:
            hunger = [held for held in character.fighter.conditions if held.name == DEPRIVED]
            work.put(character, without(character.fighter, hunger))
        return f"{listed([one.name for one in fed], 'and')} {'is' if len(fed) == 1 else 'are'} fed"


def _named(work: Work, names: tuple[str, ...]) -> list[Character]:
    work.require("heroes bane")
    if not names:
        raise BadInput("No one is chosen.", field="names")
    with within("names"):
        return list({character.id: character for character in map(work.find, names)}.values())
