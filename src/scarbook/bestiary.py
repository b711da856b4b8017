"""The bestiary: finding foes in it, describing them, and making its entries from characters."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar
from zlib import crc32

from msgspec import Struct, json, to_builtins
from msgspec.structs import replace

from scarbook.characters import Character, foe_sheet, make_attack, make_character
from scarbook.errors import BadInput
from scarbook.fields import about, follow
from scarbook.heroes_bane import Piece, make_armor
from scarbook.names import fold, pick
from scarbook.reading import Name, Text
from scarbook.rulesets import Armor, Attack, Ruleset, house_rules, shipped
from scarbook.rulesets.schema import Foe

Gear = TypeVar("Gear", Attack, Armor)

_ENDINGS = {"s": "", "es": "", "ves": "f", "ies": "y", "men": "man"}

OTHER = "other"
"""The kind of a foe that has none."""


class FoeSearch(Struct, frozen=True):
    """Which foes to list."""

    find: Annotated[Text, about("Find", "Words in its name, kind, body, traits, gear or tactics.")] = ""
    kind: Annotated[Name | None, about("Kind", "Only this kind, such as beast or undead.")] = None
    trait: Annotated[Name | None, about("Trait", "Only those with this trait.", offers="traits")] = None
    ours: Annotated[bool, about("Ours", "Only those that the group added or changed.")] = False
    by: Annotated[Literal["name", "threat"], about("In order of", "What the list is sorted by.")] = "name"


def foes_matching(rules: Ruleset, search: FoeSearch) -> list[str]:
    """The names of the foes that were searched for, in order. Those with the words in their name come first.

    >>> from scarbook.rulesets import default_rules
    >>> foes_matching(default_rules(), FoeSearch("giant", kind="beast"))
    ['giant eagle', 'giant rat', 'giant spider', 'giant viper']
    """
    kind = search.kind and pick(search.kind, kinds_in(rules), "kind of foe")
    trait = search.trait and pick(search.trait, rules.traits, "trait")
    words, texts = fold(search.find).split(), search_texts(rules)
    if not any(all(word in text for word in words) for text in texts.values()):
        words = [_as_in_a_name(rules, word) for word in words]
    found = [
        name
        for name, foe in rules.foes.items()
        if kind in (None, foe.kind or OTHER)
        and trait in (None, *foe.traits)
        and (is_ours(rules, name) or not search.ours)
        and all(word in texts[name] for word in words)
    ]
    return sorted(found, key=lambda name: (not all(word in name for word in words), name))


def _as_in_a_name(rules: Ruleset, word: str) -> str:
    """The singular of a word, if a foe's name has that."""
    return next((one for one in singulars(word) if any(one in name.split() for name in rules.foes)), word)


@lru_cache(maxsize=2)
def search_texts(rules: Ruleset) -> dict[str, str]:
    """All that each foe can be found by."""
    return {
        name: fold(" ".join([name, foe.kind or OTHER, foe.body or "", *features(foe), foe.tactics]))
        for name, foe in rules.foes.items()
    }


@lru_cache(maxsize=2)
def edition(rules: Ruleset) -> int:
    """A number that changes when the bestiary does."""
    return crc32(json.encode(rules.foes))


def kinds_in(rules: Ruleset) -> list[str]:
    return list(dict.fromkeys(foe.kind or OTHER for foe in rules.foes.values()))


def is_ours(rules: Ruleset, name: str) -> bool:
    """Whether the group added or changed this foe."""
    return name in rules.house.get("foes", ())


def features(foe: Foe) -> list[str]:
    """Its traits, armor and attacks, by name."""
    turns = [f"{foe.turns} turns"] if foe.turns > 1 else []
    return [*turns, *foe.traits, *foe.own_armor, *foe.armor, *foe.own_attacks, *foe.attacks]


def summary(foe: Foe) -> str:
    return ", ".join([f"Vigor {foe.vigor}", *features(foe)])


def singulars(plural: str) -> list[str]:
    """What one of these could be called, by the usual English endings.

    >>> "dire wolf" in singulars("dire wolves"), singulars("ooze")
    (True, [])
    """
    return [plural.removesuffix(many) + one for many, one in _ENDINGS.items() if plural.endswith(many)]


def specimen(rules: Ruleset, name: str) -> Character:
    """One of a foe, as it would enter a fight."""
    return make_character(rules, foe_sheet(name))


def missing_from(rules: Ruleset) -> list[str]:
    """The foes that this release ships, and that a campaign would gain by upgrading its rules."""
    return [name for name in shipped()["foes"] if name not in rules.base["foes"] and name not in rules.foes]


# Changing it


def with_foes(rules: Ruleset, foes: Mapping[str, Foe | None]) -> Ruleset:
    """These rules with each of these foes as given, or gone if it is `None`."""
    ours = dict(rules.house.get("foes", {}))
    for name, foe in foes.items():
        under = rules.base["foes"].get(name)
        if foe:
            ours[name] = _laid_over(under or {}, _written(foe))
        else:
            ours[name] = False if under else {}
    changes = {name: change for name, change in ours.items() if change != {}}
    house = {key: value for key, value in (rules.house | {"foes": changes}).items() if value}
    return house_rules(house, rules.base)


def _written(foe: Foe) -> dict[str, Any]:
    """A foe as a house file has it, without the values that go without saying."""
    usual, data = to_builtins(Foe(0, 0)), to_builtins(foe)
    return {key: _with_lists(value) for key, value in data.items() if value != usual[key]}


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(each) for key, each in value.items()}
    return list(value) if isinstance(value, tuple) else value


def _laid_over(under: dict[str, Any], wanted: dict[str, Any], path: tuple[str, ...] = ()) -> dict[str, Any]:
    """The house changes that turn a shipped foe's data into what is wanted."""
    changes = {key: _cleared(old, (*path, key)) for key, old in under.items() if key not in wanted}
    for key, value in wanted.items():
        if isinstance(value, dict) and key in under and value != under[key]:
            changes[key] = _laid_over(under[key], value, (*path, key))
        elif value != under.get(key):
            changes[key] = value
    return changes


def _cleared(old: Any, path: tuple[str, ...]) -> Any:
    """What a house file writes to take a value away: its default, or `false` where it has none."""
    field = follow(Foe, path)[-1]
    if field.kind == "table":
        return dict.fromkeys(old, False)
    return False if field.default is None else _with_lists(field.default)


def foe_from(rules: Ruleset, character: Character) -> Foe:
    """A character as an entry of the bestiary: unhurt, with the armor that they wear as good as new."""
    fighter = character.fighter
    worn = [piece for piece in fighter.armor if piece.worn]
    # Its own gear comes before the presets, so to keep their order, all up to the last that is no preset are its own.
    own_pieces = _through_last_own(_is_preset_piece(rules, fighter.body, piece) for piece in worn)
    own_attacks = _through_last_own(_is_preset_attack(rules, attack) for attack in character.attacks)
    return Foe(
        vigor=fighter.max_vigor,
        morale=fighter.max_morale + fighter.lost_morale,
        body=fighter.body,
        armor=tuple(fold(piece.name) for piece in worn[own_pieces:]),
        attacks=tuple(fold(str(attack.name)) for attack in character.attacks[own_attacks:]),
        attack_bonus=character.attack_bonus,
        defense=character.defense,
        traits=fighter.traits,
        turns=character.turns,
        tactics=character.notes,
        own_attacks=by_name(character.attacks[:own_attacks]),
        own_armor=by_name(map(_described, worn[:own_pieces])),
    )


def _through_last_own(is_preset: Iterable[bool]) -> int:
    return max((at for at, preset in enumerate(is_preset, 1) if not preset), default=0)


def _is_preset_piece(rules: Ruleset, body: str, piece: Piece) -> bool:
    with suppress(BadInput):
        return make_armor(rules, body, [piece.name]) == (replace(piece, durability=piece.max_durability),)
    return False


def _is_preset_attack(rules: Ruleset, attack: Attack) -> bool:
    return attack.name in rules.attacks and make_attack(rules, attack.name) == attack


def _described(piece: Piece) -> Armor:
    return Armor(
        piece.name,
        piece.material,
        piece.covers,
        piece.protection,
        piece.max_durability,
        sealed=piece.sealed or None,
        defense=piece.defense or None,
        adds=piece.adds or None,
    )


def by_name(gear: Iterable[Gear]) -> dict[str, Gear]:
    """Pieces or attacks as a foe holds its own. One keeps a name inside it only where that is not its key."""
    found: dict[str, Gear] = {}
    for one in gear:
        key = fold(str(one.name))
        if key in found:
            key = f"{key[:70]} {len(found) + 1}"
        found[key] = replace(one, name=None) if one.name == key else one
    return found
