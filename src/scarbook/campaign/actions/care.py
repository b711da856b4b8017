"""Treating, healing, and the GM's word on conditions and death."""

from msgspec.structs import replace

from scarbook.campaign.actions.base import Action
from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.errors import BadInput
from scarbook.heroes_bane import Condition, Wound, heal, pressing, without
from scarbook.heroes_bane.harm import with_condition
from scarbook.heroes_bane.rounds import revealed
from scarbook.names import fold, listed, pick
from scarbook.reading import Count, Label, Name, Positive
from scarbook.rulesets import DEATH_RISK
from scarbook.rulesets.schema import Some
from scarbook.steps import Step


class Treat(Action, frozen=True):
    """The GM's word that a treatment worked, on one condition of one wound, or on `everything`.

    A `wound` is its number or its location. What is left out is filled in if only one thing can be meant.
    """

    name: Label
    condition: Name | None = None
    wound: Label | None = None
    everything: bool = False

    def run(self, work: Work) -> str:
        character = work.find(self.name)
        needs = _matching(character, pressing(work.rules, character.fighter), self.condition, self.wound)
        if not needs:
            raise BadInput(f"{character.name} has nothing {'there ' if self.wound else ''}that needs treatment.")
        if len(set(needs)) > 1 and not self.everything:
            options = [
                f"{held.name} (wound {held.wound})" if work.rules.conditions[held.name].on_wound else held.name
                for held in needs
            ]
            raise BadInput(f"Treat which: {listed([*options, 'everything'])}?")
        names = listed(list(dict.fromkeys(held.name for held in needs)), "and")
        work.tell(character, [Step(f"The GM says that treatment worked: {names}", "house")])
        work.put(character, without(character.fighter, needs))
        return f"{character.name} is treated"


class Heal(Action, frozen=True):
    """Heal a wound now. This is how a Catastrophic one ends."""

    name: Label
    wound: Label | None = None
    everything: bool = False

    def run(self, work: Work) -> str:
        character = work.find(self.name)
        wounds = character.fighter.wounds if self.everything else ()
        wounds = wounds or (_wound(character, self.wound),)
        if any(wound.days_left for wound in wounds):
            work.override(character, "Healed ahead of time")
        work.put(character, heal(work.rules, character.fighter, {wound.number for wound in wounds}))
        return f"{character.name} heals"


class EditWound(Action, frozen=True):
    """Set a wound's days to heal (0 for when the GM says), its penalty or its name."""

    name: Label
    wound: Label
    days_left: Count | None = None
    penalty: Count | None = None
    title: Label | None = None

    def run(self, work: Work) -> str:
        self.require_any("days_left", "penalty", "title")
        character = work.find(self.name)
        new = old = _wound(character, self.wound)
        if self.days_left is not None:
            new = replace(new, days_left=self.days_left or None)
            work.override(character, f"Wound {old.number}: days to heal set to {self.days_left or 'none'}")
        if self.penalty is not None:
            if self.penalty and old.penalty_kind is None:
                raise BadInput("That wound is not in a place that carries a penalty.")
            new = replace(new, penalty=self.penalty)
            work.override(character, f"Wound {old.number}: penalty set to {self.penalty}")
        if self.title is not None:
            new = replace(new, name=self.title, text="")
            work.override(character, f"Wound {old.number}: named {self.title}")
        wounds = tuple(new if wound is old else wound for wound in character.fighter.wounds)
        work.put(character, replace(character.fighter, wounds=wounds))
        return f"A wound of {character.name}'s is edited"


class Give(Action, frozen=True):
    """Give a condition by hand. `amount` is a chill, a dose or a daily cost, and `rounds` sets a timer."""

    name: Label
    condition: Name
    amount: Some = 1
    rounds: Positive | None = None
    wound: Label | None = None

    def run(self, work: Work) -> str:
        character = work.find(self.name)
        name = pick(self.condition, work.rules.conditions, "condition")
        wound = _wound(character, self.wound).number if self.wound else None
        conditions = with_condition(work.rules, character.fighter.conditions, name, self.amount, wound)
        if wound and conditions[-1] in conditions[:-1]:
            raise BadInput(f"That wound already has {name}.")
        if self.rounds:
            if not work.rules.conditions[name].rounds:
                raise BadInput(f"{name.capitalize()} does not last a number of rounds.")
            conditions = tuple(replace(c, rounds=self.rounds) if c.name == name else c for c in conditions)
        work.override(character, f"Given by hand: {name}")
        work.put(character, replace(character.fighter, conditions=conditions))
        return f"{character.name} is given {name}"


class Clear(Action, frozen=True):
    """End a condition, or only one wound's."""

    name: Label
    condition: Name
    wound: Label | None = None

    def run(self, work: Work) -> str:
        character = work.find(self.name)
        gone = _matching(character, list(character.fighter.conditions), self.condition, self.wound)
        if not gone:
            raise BadInput(f"That wound of {character.name}'s has no {self.condition}.")
        if work.rules.conditions[gone[0].name].lasts != "cleared":
            work.override(character, f"Cleared ahead of time: {gone[0].name}")
        work.put(character, without(character.fighter, gone))
        return f"{character.name} is cleared of {gone[0].name}"


class Settle(Action, frozen=True):
    """The GM's answer to a death risk."""

    name: Label
    dies: bool

    def run(self, work: Work) -> str:
        character = work.find(self.name)
        risks = [held for held in character.fighter.conditions if held.name == DEATH_RISK]
        if not risks:
            raise BadInput(f"{character.name} has no death risk to settle.")
        fighter = without(character.fighter, risks)
        work.put(replace(character, status="dead") if self.dies else character, fighter)
        return f"The GM rules that {character.name} {'dies' if self.dies else 'lives'}"


class Reveal(Action, frozen=True):
    """Let a character know of their poison before the dose does."""

    name: Label

    def run(self, work: Work) -> str:
        character = work.find(self.name)
        fighter = revealed(character.fighter)
        if fighter == character.fighter:
            raise BadInput(f"{character.name} has no secret wound or condition.")
        work.put(character, fighter)
        return f"{character.name} learns the truth"


def _matching(
    character: Character, among: list[Condition], condition: str | None, wound: str | None
) -> list[Condition]:
    if condition:
        name = pick(condition, (held.name for held in among), f"such condition on {character.name}:", abbreviated=True)
        among = [held for held in among if held.name == name]
    if wound:
        numbers = {one.number for one in _wounds(character, wound)}
        among = [held for held in among if held.wound in numbers]
    return among


def _wounds(character: Character, typed: str | None) -> list[Wound]:
    wanted = fold(typed or "").removeprefix("#")
    wounds = character.fighter.wounds
    found = [wound for wound in wounds if wanted in ("", str(wound.number), wound.location, wound.type)]
    if not found:
        known = f": choose {_listed(list(wounds))}" if wounds else ""
        raise BadInput(f"{character.name} has no {'such ' if wounds else ''}wound{known}.")
    return found


def _wound(character: Character, typed: str | None) -> Wound:
    first, *others = found = _wounds(character, typed)
    if others:
        raise BadInput(f"Which wound: {_listed(found)}?")
    return first


def _listed(wounds: list[Wound]) -> str:
    return listed([f"{wound.number} ({wound.band}, {wound.location or wound.type})" for wound in wounds])
