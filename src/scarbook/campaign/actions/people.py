"""Adding characters and setting their values."""

from typing import Annotated, Any

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from scarbook.campaign.actions.base import NOTHING_TO_CHANGE, Action, Who
from scarbook.campaign.work import Work
from scarbook.characters import (
    ATTACK_BONUS,
    BAG,
    BODY,
    DEFENSE,
    DRAW,
    HIDDEN,
    NOTES,
    PLAYER,
    SIDE,
    Character,
    Sheet,
    Status,
    claim_name,
    muster,
)
from scarbook.errors import BadInput, within
from scarbook.fields import Command, about
from scarbook.heroes_bane import Fighter
from scarbook.heroes_bane.harm import lose
from scarbook.names import fold, listed, pick
from scarbook.reading import Count, Label, Modifier, Name, Positive, Text
from scarbook.rhuna import Hero, bag_of, check_draw, own_bag, plain_value
from scarbook.rulesets import Ruleset

_PLAIN = ("side", "player", "hidden", "status", "notes", "attack_bonus", "defense")
_BECOMING = {"in the fight": "is back in the fight", "fled": "flees", "dead": "dies", "archived": "is archived"}
_TRACK = ("fatigue", "strain", "wounds")
_CLASH = ("position", "armor", "health")
_OVERRIDES = ("vigor", "max_vigor", "morale", "max_morale", *_TRACK, *_CLASH)


class Add(Action, frozen=True):
    """Add characters: all of them, or none if one is wrong."""

    characters: Annotated[Sheet | tuple[Sheet, ...], about("Characters", "One sheet, or several.")]

    def run(self, work: Work) -> str:
        sheets = (self.characters,) if isinstance(self.characters, Sheet) else self.characters
        if not sheets:
            raise BadInput("There are no characters to add.")
        labels, joined = dict(work.scene.labels), work.scene.joined
        made = muster(work.rules, sheets, labels, (one.name for one in work.characters.values()))
        made = [replace(one, id=work.new_id(), joined=joined + at) for at, one in enumerate(made, 1)]
        for character in made:
            work.put(character)
        work.join_encounter(made)
        work.scene = replace(work.scene, labels=labels, joined=joined + len(made))
        return f"Added {listed([character.name for character in made], 'and')}"


class Edit(Action, frozen=True):
    """Set any value on a character directly.

    Only those given change, so edits from two devices both survive.
    """

    name: Who
    rename: Annotated[Label | UnsetType, about("Name", "A new name.")] = UNSET
    side: Annotated[Name | UnsetType, SIDE] = UNSET
    player: Annotated[Label | UnsetType | None, PLAYER] = UNSET
    hidden: Annotated[bool | UnsetType, HIDDEN] = UNSET
    status: Annotated[Status | UnsetType, about("Status", "Whether they are still in play.")] = UNSET
    notes: Annotated[Text | UnsetType, NOTES] = UNSET
    attack_bonus: Annotated[Modifier | UnsetType, ATTACK_BONUS] = UNSET
    defense: Annotated[Modifier | UnsetType | None, DEFENSE] = UNSET
    body: Annotated[Name | UnsetType, BODY] = UNSET
    vigor: Annotated[Count | UnsetType, about("Vigor", "The Vigor that they have now.")] = UNSET
    max_vigor: Annotated[Positive | UnsetType, about("Maximum Vigor", "Their Vigor when unhurt.")] = UNSET
    morale: Annotated[Count | UnsetType, about("Morale", "The Morale that they have now.")] = UNSET
    max_morale: Annotated[Positive | UnsetType, about("Maximum Morale", "Their Morale when unshaken.")] = UNSET
    bag: Annotated[Text | UnsetType | None, BAG] = UNSET
    draw: Annotated[Positive | UnsetType | None, DRAW] = UNSET
    fatigue: Annotated[Count | UnsetType, about("Fatigue", "Fatigue on the hardship track.")] = UNSET
    strain: Annotated[Count | UnsetType, about("Strain", "Strain on the hardship track.")] = UNSET
    wounds: Annotated[Count | UnsetType, about("Wounds", "Wounds on the hardship track.")] = UNSET
    position: Annotated[Label | UnsetType, about("Position", "Their Position in a Clash.")] = UNSET
    armor: Annotated[Label | UnsetType, about("Armor", "Their armor in a Clash, not the pieces that they wear.")] = (
        UNSET
    )
    health: Annotated[Label | UnsetType, about("Health", "Their Health in a Clash.")] = UNSET

    commands = (
        Command(
            "set",
            "name",
            {"hidden": "--hidden/--visible"},
            panels=dict.fromkeys(("bag", "draw", *_TRACK, *_CLASH), "Rhuna"),
            examples=("Mira --vigor 9", "'Bandit 3' --status fled"),
        ),
    )

    def values(self) -> dict[str, Any]:
        """What is to be set."""
        return {key: value for key, value in asdict(self).items() if value is not UNSET and key != "name"}

    def run(self, work: Work) -> str:
        values = self.values()
        if not values:
            raise BadInput(NOTHING_TO_CHANGE)
        old = self.who(work, archived="status" in values)
        new = replace(old, name=values.get("rename", old.name), **_only(values, _PLAIN))
        _claim_name(work, new)
        if old.status == "archived" != new.status:
            work.join_encounter([new])
        for key, value in _only(values, _OVERRIDES).items():
            work.override(old, f"Set by hand: {key.replace('_', ' ')} {value}")
        work.put(new, _fighter(work.rules, old.fighter, values), _hero(work.rules, old.hero, values))
        return f"{old.name} {_deed(old, work.characters[old.id], values)}"


def _deed(old: Character, new: Character, values: dict[str, Any]) -> str:
    """What an edit did, where it did just one thing that has a word of its own."""
    if replace(old, status=new.status) == new != old:
        return _BECOMING[new.status]
    if replace(old, hidden=new.hidden) == new != old:
        return "is hidden from the players" if new.hidden else "is shown to the players"
    return "has a new bag" if "bag" in values and values.keys() <= {"bag", "draw"} else "is edited"


def _only(values: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: values[key] for key in keys if key in values}


def _claim_name(work: Work, character: Character) -> None:
    others = {fold(other.name) for other in work.characters.values() if other.id != character.id}
    labels = dict(work.scene.labels)
    with within("rename"):
        claim_name(character.name, others, labels)
    work.scene = replace(work.scene, labels=labels)


def _fighter(rules: Ruleset, fighter: Fighter, values: dict[str, Any]) -> Fighter:
    if "body" in values:
        with within("body"):
            fighter = replace(fighter, body=pick(values["body"], rules.bodies, "body"))
    if "max_morale" in values:
        fighter = replace(fighter, lost_morale=0)
    losses = []
    for pool in ("vigor", "morale"):
        old, old_most = getattr(fighter, pool), getattr(fighter, f"max_{pool}")
        most = values.get(f"max_{pool}", old_most)
        new = values.get(pool, most if old == old_most else min(old, most))
        if new > most:
            raise BadInput(f"{pool.capitalize()} cannot be {new}, above its maximum of {most}.", field=pool)
        fighter = replace(fighter, **{pool: max(old, new), f"max_{pool}": most})
        losses.append(max(0, old - new))
    return lose(rules, fighter, *losses)


def _hero(rules: Ruleset, hero: Hero, values: dict[str, Any]) -> Hero:
    plain = {key: plain_value(value) for key, value in _only(values, _CLASH).items()}
    hardship = replace(hero.hardship, **_only(values, _TRACK))
    hero = replace(hero, hardship=hardship, **plain, **_only(values, ("draw",)))
    if "bag" in values:
        injured = any(injury.token for injury in hero.injuries)
        with within("bag"):
            hero = replace(hero, bag=own_bag(values["bag"], injured) if values["bag"] else None)
    if hero.draw and ("bag" in values or "draw" in values):
        with within("draw" if "draw" in values else "bag"):
            check_draw(bag_of(rules, hero), hero.draw)
    return hero
