"""A character's value that a comparison varies, such as `character.Mira.vigor` or `target.armor.helm.protection`."""

import re
from collections.abc import Sequence
from itertools import count, islice
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scarbook.characters import Character, Sheet, label_of
from scarbook.errors import BadInput
from scarbook.fields import fields_of
from scarbook.heroes_bane import Fighter, Piece
from scarbook.names import fold, pick
from scarbook.questions.remaking import left_after
from scarbook.reading import tidy
from scarbook.rulesets import Armor, Attack
from scarbook.rulesets.schema import Tables

Named = TypeVar("Named", Piece, Attack)

TARGET = "target"
OWN_KEYS = ("vigor", "morale", "attack_bonus", "defense", "count", "draw")
GEAR_KEYS = {"armor": ("protection", "durability", "defense"), "attacks": ("modifier", "accuracy", "pierces")}
_SHAPES: dict[str | None, type[Struct]] = {None: Sheet, "armor": Armor, "attacks": Attack}
_PATH = re.compile(r"(?P<who>.+?)\.(?:(?P<gear>armor|attacks)\.(?P<item>.+)\.)?(?P<key>[^.]+)", re.IGNORECASE)


def is_about_a_character(setting: str) -> bool:
    """A bare name will do where the rest could only be a character's, so that a misspelled rule is still a rule."""
    first, path = fold(setting.partition(".")[0]), _PATH.fullmatch(setting)
    if first in ("character", TARGET):
        return True
    if not path or first in map(fold, fields_of(Tables)):
        return False
    return bool(path["gear"]) or ("." not in path["who"] and fold(path["key"]) in map(fold, OWN_KEYS))


def stem_of(name: str) -> str:
    """A name without its number."""
    return label_of(name)[0] or name


class OwnValue:
    """One value in place of a character's own. A name without a number, such as Bandit, stands for all that bear it."""

    def __init__(self, setting: str, value: str) -> None:
        first, _, rest = setting.partition(".")
        path = _PATH.fullmatch(rest if fold(first) == "character" else setting)
        if not path:
            raise BadInput("A character's value is named like character.Mira.vigor or target.armor.helm.protection.")
        self._who = None if fold(first) == TARGET and fold(path["who"]) == TARGET else path["who"]
        self._gear, self._item = path["gear"] and path["gear"].lower(), path["item"]
        self._key = pick(path["key"], GEAR_KEYS[self._gear] if self._gear else OWN_KEYS, "value called")
        self._value: int = tidy({self._key: value}, _SHAPES[self._gear], partial=True)[self._key]
        self._names_seen: dict[str, None] = {}
        self._used = False

    def applied(self, character: Character, *, is_target: bool = False) -> Character:
        if not self._is_for(character, is_target) or self._key == "count":
            return character
        self._used = True
        key, fighter = self._key, character.fighter
        if self._gear == "attacks":
            named = self._named(character.attacks, "saved attack")
            attacks = (replace(one, **{key: self._value}) if one in named else one for one in character.attacks)
            return replace(character, attacks=tuple(attacks))
        if self._gear:
            worn = self._named(fighter.armor, "piece of armor")
            armor = tuple(self._piece(piece) if piece in worn else piece for piece in fighter.armor)
            return replace(character, fighter=replace(fighter, armor=armor))
        if key in ("vigor", "morale"):
            return replace(character, fighter=self._pool(fighter))
        if key == "draw":
            return replace(character, hero=replace(character.hero, draw=self._value))
        return replace(character, **{key: self._value})

    def counted(self, everyone: list[Character]) -> list[Character]:
        """If this is a count, the same people with so many of that name. Those who are added are like the last."""
        places = [at for at, one in enumerate(everyone) if self._key == "count" and self._is_for(one, False)]
        if not places:
            return everyone
        self._used = True
        last, taken = everyone[places[-1]], {fold(one.name) for one in everyone}
        free = (name for number in count(2) if fold(name := f"{stem_of(last.name)} {number}") not in taken)
        added = [replace(last, id=name, name=name) for name in islice(free, max(0, self._value - len(places)))]
        dropped = set(places[self._value :])
        kept = [one for at, one in enumerate(everyone[: places[-1] + 1]) if at not in dropped]
        return [*kept, *added, *everyone[places[-1] + 1 :]]

    def check_used(self) -> None:
        """Once the question has been asked, refuse a value that was no one's in it."""
        if self._used:
            return
        if self._who and self._names_seen:
            pick(self._who, self._names_seen, "character in this question called")
        if self._key == "count":
            raise BadInput("Only a fight has a count of a character, who must be named.")
        raise BadInput(f"This question has no {'characters' if self._who else 'target'} for that value to belong to.")

    def _is_for(self, character: Character, is_target: bool) -> bool:
        names = (character.name, stem_of(character.name))
        self._names_seen |= dict.fromkeys(names)
        return is_target if self._who is None else fold(self._who) in map(fold, names)

    def _named(self, held: Sequence[Named], what: str) -> list[Named]:
        name = pick(self._item, [str(one.name) for one in held], what)
        return [one for one in held if fold(str(one.name)) == fold(name)]

    def _pool(self, fighter: Fighter) -> Fighter:
        """What they have lost stays lost."""
        left, most = getattr(fighter, self._key), getattr(fighter, f"max_{self._key}")
        return replace(fighter, **{self._key: left_after(left, self._value - most), f"max_{self._key}": self._value})

    def _piece(self, piece: Piece) -> Piece:
        if self._key != "durability":
            return replace(piece, **{self._key: self._value})
        if not self._value:
            return replace(piece, durability=0)
        if piece.durability is None or piece.max_durability is None:
            return replace(piece, durability=self._value, max_durability=self._value)
        left = left_after(piece.durability, self._value - piece.max_durability)
        return replace(piece, durability=left, max_durability=self._value)
