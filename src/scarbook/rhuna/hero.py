"""A Hero's sheet: the bag, the Injuries and the hardship."""

from msgspec import Struct
from msgspec.structs import replace

from scarbook.errors import BadInput, within
from scarbook.names import fold, listed, pick
from scarbook.rulesets import Ruleset
from scarbook.rulesets.narration import injury_text
from scarbook.rulesets.schema import InjuryRule, InjuryType


class Injury(Struct, frozen=True, omit_defaults=True):
    """A permanent mark. Without its `token` it is story only.

    `cause` tells of the blow behind it and `entry` is that blow's place in the log, as `flares` are the Flares'.
    """

    name: str
    type: InjuryType
    token: bool = True
    private: bool = True
    description: str = ""
    cause: str = ""
    entry: int | None = None
    flares: tuple[int, ...] = ()


class Hardship(Struct, frozen=True):
    fatigue: int = 0
    strain: int = 0
    wounds: int = 0


class Hero(Struct, frozen=True, omit_defaults=True):
    """With no `bag` or `draw` of their own, a Hero uses the ruleset's sample."""

    bag: str | None = None
    draw: int | None = None
    injuries: tuple[Injury, ...] = ()
    hardship: Hardship = Hardship()
    position: int | str = 0
    armor: int | str = 0
    health: int | str = 0
    clashed: bool = False
    """Whether any of those three was ever entered, so that a 0 among them is a real one."""
    banes: tuple[str, ...] = ()
    """The names that Impacts have left. What each does is for the group's book to say."""


def offered_injuries(rules: Ruleset) -> list[str]:
    """The Injuries that this group is willing to meet."""
    hidden = {fold(name) for name in rules.rhuna.hidden_injuries}
    return [name for name in rules.injuries if fold(name) not in hidden]


def make_injury(rules: Ruleset, name: str, type: InjuryType | None = None, description: str = "") -> Injury:
    """One of the ruleset's Injuries, or a custom one if its `type` is given."""
    if type is not None and fold(name) not in map(fold, rules.injuries):
        return Injury(name, type, description=description)
    name = pick(name, offered_injuries(rules), "Injury")
    if type not in (None, rules.injuries[name].type):
        raise BadInput(f"{name} is an Injury of {rules.injuries[name].type}, not of {type}.")
    return Injury(name, rules.injuries[name].type, description=description)


def words_for(rules: Ruleset, injury: Injury) -> InjuryRule:
    """An Injury's description, its line for a success and its prompts for a Flare."""
    words = injury_text(rules, injury.name) if injury.name in rules.injuries else InjuryRule(injury.type)
    return replace(words, description=injury.description or words.description)


def at_limit(rules: Ruleset, hero: Hero) -> bool:
    """Whether the bag has no room for another Injury Token."""
    return sum(injury.token for injury in hero.injuries) >= rules.rhuna.injuries


def take_injury(rules: Ruleset, hero: Hero, injury: Injury, replacing: str | None = None) -> Hero:
    """The Hero with a new Injury. The one that it replaces stays as story, with no token."""
    if fold(injury.name) in (fold(held.name) for held in hero.injuries):
        raise BadInput(f"This Hero already has {injury.name}.")
    active = [held.name for held in hero.injuries if held.token]
    if replacing is not None:
        with within("replacing"):
            old = pick(replacing, active, "Injury with a token called")
        hero = replace(hero, injuries=tuple(replace(i, token=False) if i.name == old else i for i in hero.injuries))
    if injury.token and at_limit(rules, hero):
        instead = f"have it replace {listed(active)}, or " if active else ""
        raise BadInput(
            f"This Hero is at the limit of Injuries: {instead}keep it as story with no token.",
            remedy="replacing" if active else "story",
            candidates=active,
        )
    return replace(hero, injuries=(*hero.injuries, injury))


def with_banes(hero: Hero, names: tuple[str, ...]) -> Hero:
    """The Hero with these Banes as well. One that they have already is not listed twice."""
    held = {fold(name): name for name in hero.banes}
    for name in names:
        held.setdefault(fold(name), name)
    return replace(hero, banes=tuple(held.values()))
