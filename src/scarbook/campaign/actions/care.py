"""Treating, healing, and the GM's word on conditions and death."""

from typing import Annotated

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from scarbook.campaign.actions.base import Action, Who, movable, pick_theirs
from scarbook.campaign.actions.blows import Face
from scarbook.campaign.work import Work
from scarbook.characters import Character
from scarbook.dice import parse_die
from scarbook.errors import BadInput, within
from scarbook.fields import Command, about
from scarbook.heroes_bane import Condition, OneOff, Wound, heal, pressing, without
from scarbook.heroes_bane.harm import with_condition
from scarbook.heroes_bane.rounds import revealed
from scarbook.names import fold, listed, near_spellings, pick
from scarbook.reading import Label, Name, Positive, Text
from scarbook.rulesets import DEATH_RISK, Ruleset
from scarbook.rulesets.schema import Some
from scarbook.signs import Movable, is_signed, moved, whole_number
from scarbook.steps import Step

MAX_ONE_OFFS = 40

_WOUND = about("Wound", "A wound's number or location.", offers="wounds")
WhichWound = Annotated[Label | None, _WOUND]
WhichCondition = Annotated[Name, about("Condition", "A condition, such as burning.", offers="conditions")]


class Treat(Action, frozen=True):
    """Say that a treatment worked: stop a bleeding, put out a fire, or remove a chill or a dose.

    What is left out is filled in if only one thing can be meant.
    """

    name: Who
    condition: Annotated[Name | None, about("Condition", "What was treated.", offers="conditions")] = None
    wound: WhichWound = None
    everything: Annotated[bool, about("Everything", "Treat all that needs it.")] = False

    commands = (
        Command(
            "treat",
            "name [condition]",
            {"everything": "--all"},
            examples=("Mira bleeding --wound left-arm", "Mira --all"),
        ),
    )

    def run(self, work: Work) -> str:
        character = self.who(work)
        needs = _matching(character, pressing(work.rules, character.fighter), self, "treatable condition")
        if not needs:
            raise BadInput(f"{character.name} has nothing {'there ' if self.wound else ''}that needs treatment.")
        if len(set(needs)) > 1 and not self.everything:
            raise _which_to_treat(work, needs)
        names = listed(list(dict.fromkeys(held.name for held in needs)), "and")
        work.tell(character, [Step(f"The GM says that treatment worked: {names}", "house")])
        work.put(character, without(character.fighter, needs))
        return f"{character.name} is treated"


class Heal(Action, frozen=True):
    """Heal some Vigor or Morale, or a wound. This is how a Catastrophic one ends.

    An amount is a number or dice, and stops at the maximum. `dice` holds what real ones showed, as `vigor` or `morale`.
    """

    name: Who
    wound: WhichWound = None
    everything: Annotated[bool, about("Every wound", "Heal them all.")] = False
    vigor: Annotated[Positive | Label | None, about("Vigor", "How much is regained, such as 4 or 2d6.")] = None
    morale: Annotated[Positive | Label | None, about("Morale", "How much is regained, such as 2 or 1d4.")] = None
    ends: Annotated[tuple[Name, ...], about("It also ends", "A condition that it ends.", offers="conditions")] = ()
    dice: Annotated[dict[Name, Face], about("Real dice", "What real dice came to, such as vigor=7.")] = {}

    commands = (
        Command(
            "heal",
            "name [wound]",
            {"everything": "--all", "dice": "--die"},
            metavars={"vigor": "N|DICE", "morale": "N|DICE"},
            examples=("Mira --vigor 2d6 --ends bleeding", "Mira --morale 1d4 --die morale=3", "Mira 2"),
        ),
    )

    def given(self) -> dict[str, int | str]:
        return dict(self.dice)

    def run(self, work: Work) -> str:
        character = self.who(work)
        amounts = {pool: amount for pool in ("vigor", "morale") if (amount := getattr(self, pool)) is not None}
        if amounts and character.dead:
            raise BadInput(f"{character.name} is dead, and has no Vigor or Morale to regain.")
        for pool, amount in amounts.items():
            with within(pool):
                character = _regain(work, character, pool, amount)
        if unused := self.dice.keys() - {roll.name for roll in work.dice.rolls}:
            raise BadInput(f"This healing rolls no dice for {min(unused)}.", field="dice")
        for typed in self.ends:
            with within("ends"):
                character = _ended(character, _their_condition(character, typed))
        if self.wound or self.everything or not (amounts or self.ends):
            character = self._mended(work, character)
        if "vigor" in amounts and character.fighter.down:
            work.tell(character, [Step("Still collapsed, until that is ended too or a day's rest clears it", "house")])
        work.put(character)
        return f"{character.name} heals"

    def _mended(self, work: Work, character: Character) -> Character:
        wounds = character.fighter.wounds if self.everything else ()
        wounds = wounds or (_wound(character, self.wound),)
        if any(wound.days_left for wound in wounds):
            work.override(character, "Healed ahead of time")
        return replace(character, fighter=heal(work.rules, character.fighter, {wound.number for wound in wounds}))


class EditWound(Action, frozen=True):
    """Set a wound's days to heal, its penalty, its name or its description."""

    name: Who
    wound: Annotated[Label, _WOUND]
    days_left: Annotated[Movable | None, movable("Days to heal", "With 0 it heals when the GM says.")] = None
    penalty: Annotated[Movable | None, movable("Penalty", "Its weapon, mobility or flight penalty.")] = None
    title: Annotated[Label | None, about("Name", "What to call it.")] = None
    description: Annotated[Text | UnsetType, about("Description", "What it looks like.", lines=2)] = UNSET

    commands = (Command("wound", "name wound", {"days_left": "--days"}, examples=("Mira left-leg --days 7",)),)

    def run(self, work: Work) -> str:
        self.require_any("days_left", "penalty", "title", "description")
        character = self.who(work)
        new = old = _wound(character, self.wound)
        if self.days_left is not None:
            with within("days_left"):
                new = replace(new, days_left=_days_to_heal(old, self.days_left))
            work.override(character, f"Wound {old.number}: days to heal set to {new.days_left or 'none'}")
        if self.penalty is not None:
            with within("penalty"):
                new = replace(new, penalty=moved(old.penalty, self.penalty))
            if new.penalty and old.penalty_kind is None:
                raise BadInput("That wound is not in a place that carries a penalty.", field="penalty")
            work.override(character, f"Wound {old.number}: penalty set to {new.penalty}")
        if self.title is not None:
            new = replace(new, name=self.title)
            work.override(character, f"Wound {old.number}: named {self.title}")
        if self.description is not UNSET:
            new = replace(new, text=self.description)
            work.override(character, f"Wound {old.number}: described anew")
        wounds = tuple(new if wound is old else wound for wound in character.fighter.wounds)
        work.put(character, replace(character.fighter, wounds=wounds))
        return f"A wound of {character.name}'s is edited"


class Give(Action, frozen=True):
    """Give a condition by hand. One that the rules lack is a one-off, for some rounds or days."""

    name: Who
    condition: WhichCondition
    amount: Annotated[Some, about("Amount", "The chill, the dose or the daily cost.")] = 1
    rounds: Annotated[Positive | None, about("Rounds", "How long it lasts, if not the usual.")] = None
    wound: WhichWound = None
    days: Annotated[Positive | None, about("Days", "How long it lasts, in place of rounds.")] = None
    description: Annotated[Text, about("Description", "What a one-off condition means. Its player can read it.")] = ""

    commands = (Command("give", "name condition", examples=("Mira burning", "Mira blessed --rounds 3")),)

    def run(self, work: Work) -> str:
        character = self.who(work)
        if self.rounds and self.days:
            raise BadInput("A condition lasts some rounds or some days, and not both.", field="days")
        if name := self._in_the_rules(work.rules):
            fighter = replace(character.fighter, conditions=self._conditions(work.rules, character, name))
            work.override(character, f"Given by hand: {name}")
        else:
            name, fighter = self.condition, replace(character.fighter, one_offs=self._one_offs(character))
            work.override(character, f"Given by hand: {name}, a one-off that the rules do not have")
            for meant in near_spellings(name, work.rules.conditions, alike=0.8):
                work.override(character, f"It is only a reminder. If you meant {meant}, undo this and give that")
        work.put(character, fighter)
        return f"{character.name} is given {name}"

    def _in_the_rules(self, rules: Ruleset) -> str | None:
        """With no time given, a name that the rules lack is more likely a slip than a one-off."""
        try:
            return pick(self.condition, rules.conditions, "condition")
        except BadInput as error:
            if self.rounds or self.days:
                return None
            problem = f"{error.problem} A one-off condition needs its rounds or days."
            raise BadInput(problem, field="condition", candidates=error.candidates) from None

    def _conditions(self, rules: Ruleset, character: Character, name: str) -> tuple[Condition, ...]:
        rule = rules.conditions[name]
        if self.description:
            raise BadInput(f"{name.capitalize()} has its description in the rules.", field="description")
        if self.rounds and not rule.rounds:
            raise BadInput(f"{name.capitalize()} does not last a number of rounds.", field="rounds")
        if self.days and (rule.rounds or rule.pressing or name == DEATH_RISK):
            raise BadInput(f"{name.capitalize()} does not last a number of days.", field="days")
        wound = _wound(character, self.wound).number if self.wound else None
        conditions = with_condition(rules, character.fighter.conditions, name, self.amount, wound)
        at = max(at for at, held in enumerate(conditions) if held.name == name)
        held = conditions[at]
        if wound and held in conditions[:at]:
            raise BadInput(f"That wound already has {name}.", field="wound")
        held = replace(held, rounds=self.rounds or held.rounds, days=self.days or held.days)
        return (*conditions[:at], held, *conditions[at + 1 :])

    def _one_offs(self, character: Character) -> tuple[OneOff, ...]:
        if self.wound or self.amount != 1:
            raise BadInput("A one-off condition has no wound or amount.", field="wound" if self.wound else "amount")
        held = {one.name: one for one in character.fighter.one_offs}
        description = self.description or held.get(self.condition, OneOff("")).description
        held[self.condition] = OneOff(self.condition, self.rounds or 0, self.days or 0, description)
        if len(held) > MAX_ONE_OFFS:
            raise BadInput(f"A character can have at most {MAX_ONE_OFFS} one-off conditions.")
        return tuple(held.values())


class Clear(Action, frozen=True):
    """End a condition, or only one wound's."""

    name: Who
    condition: WhichCondition
    wound: WhichWound = None

    commands = (Command("clear", "name condition", examples=("Mira deprived",)),)

    def run(self, work: Work) -> str:
        character = self.who(work)
        with within("condition"):
            name = _their_condition(character, self.condition)
        if not (self.wound or character.fighter.has(name)):
            work.put(_ended(character, name))
            return f"{character.name} is cleared of {name}"
        gone = _matching(character, list(character.fighter.conditions), self, "condition")
        if not gone:
            raise BadInput(f"That wound of {character.name}'s has no {self.condition}.", field="wound")
        if work.rules.conditions[gone[0].name].lasts != "cleared":
            work.override(character, f"Cleared ahead of time: {gone[0].name}")
        work.put(character, without(character.fighter, gone))
        return f"{character.name} is cleared of {gone[0].name}"


class Settle(Action, frozen=True):
    """Answer a death risk. Only the GM ever does."""

    name: Who
    dies: Annotated[bool, about("Dies", "Whether they die or live.")]

    commands = (Command("settle", "name", {"dies": "--dies/--lives"}, examples=("Mira --lives",)),)

    def run(self, work: Work) -> str:
        character = self.who(work)
        risks = [held for held in character.fighter.conditions if held.name == DEATH_RISK]
        if not risks:
            raise BadInput(f"{character.name} has no death risk to settle.")
        fighter = without(character.fighter, risks)
        work.put(replace(character, status="dead") if self.dies else character, fighter)
        return f"The GM rules that {character.name} {'dies' if self.dies else 'lives'}"


class Reveal(Action, frozen=True):
    """Let a player know of their character's poison before the dose does."""

    name: Who

    commands = (Command("reveal", "name"),)

    def run(self, work: Work) -> str:
        character = self.who(work)
        fighter = revealed(character.fighter)
        if fighter == character.fighter:
            raise BadInput(f"{character.name} has no secret wound or condition.")
        work.put(character, fighter)
        return f"{character.name} learns the truth"


def _regain(work: Work, character: Character, pool: str, typed: int | str) -> Character:
    """The character with more in a pool, up to its maximum."""
    amount, rolled = whole_number(str(typed)), ""
    if amount is None:
        die = parse_die(str(typed))
        face = work.dice.roll(pool, die)
        amount, rolled = max(0, face), f"{die.name} {face}, "
    elif amount < 1:
        raise BadInput(f"Healing gives at least 1, so it cannot be {amount}.")
    fighter = character.fighter
    left, most = getattr(fighter, pool), getattr(fighter, f"max_{pool}")
    gained = min(amount, most - left)
    held = f", up to the maximum of {most}" if gained < amount else ""
    work.tell(character, [Step(f"Healing: {rolled}+{gained} {pool.capitalize()}{held}", "house")])
    return replace(character, fighter=replace(fighter, **{pool: left + gained}))


def _their_condition(character: Character, typed: str) -> str:
    names = [*(held.name for held in character.fighter.conditions), *(one.name for one in character.fighter.one_offs)]
    return pick_theirs(character, typed, names, "condition", abbreviated=True)


def _ended(character: Character, name: str) -> Character:
    """The character without any of a condition, or of a one-off."""
    fighter = without(character.fighter, [held for held in character.fighter.conditions if held.name == name])
    one_offs = tuple(one for one in fighter.one_offs if one.name != name)
    return replace(character, fighter=replace(fighter, one_offs=one_offs))


def _days_to_heal(wound: Wound, typed: int | str) -> int | None:
    """0 stands for when the GM says, so no move may end there or start from there."""
    if not is_signed(typed):
        return moved(0, typed) or None
    if wound.days_left is None:
        raise BadInput("That wound heals when the GM says, so it has no days to move: give their number.")
    return moved(wound.days_left, typed, least=1)


def _which_to_treat(work: Work, needs: list[Condition]) -> BadInput:
    options = [
        f"{held.name} (wound {held.wound})" if work.rules.conditions[held.name].on_wound else held.name
        for held in needs
    ]
    problem = f"Treat which: {listed([*options, 'everything'])}?"
    if len(names := dict.fromkeys(held.name for held in needs)) > 1:
        return BadInput(problem, field="condition", candidates=names, remedy="everything")
    return BadInput(
        problem, field="wound", candidates=(str(held.wound) for held in needs if held.wound), remedy="everything"
    )


def _matching(character: Character, among: list[Condition], asked: Treat | Clear, noun: str) -> list[Condition]:
    if asked.condition:
        with within("condition"):
            name = pick_theirs(character, asked.condition, (held.name for held in among), noun, abbreviated=True)
        among = [held for held in among if held.name == name]
    if asked.wound:
        numbers = {one.number for one in _wounds(character, asked.wound)}
        among = [held for held in among if held.wound in numbers]
    return among


def _wounds(character: Character, typed: str | None) -> list[Wound]:
    wanted = fold(typed or "").removeprefix("#")
    wounds = character.fighter.wounds
    found = [wound for wound in wounds if wanted in ("", str(wound.number), wound.location, wound.type)]
    if not found:
        known = f": choose {_listed(list(wounds))}" if wounds else ""
        problem = f"{character.name} has no {'such ' if wounds else ''}wound{known}."
        raise BadInput(problem, field="wound" if typed else (), candidates=(str(wound.number) for wound in wounds))
    return found


def _wound(character: Character, typed: str | None) -> Wound:
    first, *others = found = _wounds(character, typed)
    if others:
        raise BadInput(
            f"Which wound: {_listed(found)}?", field="wound", candidates=(str(wound.number) for wound in found)
        )
    return first


def _listed(wounds: list[Wound]) -> str:
    return listed([f"{wound.number} ({wound.band}, {wound.location or wound.type})" for wound in wounds])
