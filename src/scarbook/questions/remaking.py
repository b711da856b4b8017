"""A campaign's character as they would stand had they been made under other rules.

A sheet does not record which of its values were typed. So a value is taken to come from the rules when it is what the
campaign's rules give, or gave before their house changes. Any other is the character's own, and stays. So do their
wounds, conditions and losses.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scarbook.characters import Character, Sheet, label_of, make_attack, make_character
from scarbook.errors import BadInput
from scarbook.heroes_bane import Fighter, Piece, make_armor
from scarbook.heroes_bane.fighter import check_known
from scarbook.names import fold
from scarbook.rulesets import Armor, Attack, Ruleset, assemble

Value = TypeVar("Value", bound=Struct)


def remade(character: Character, in_force: Ruleset, rules: Ruleset) -> Character:
    """`character`, of a campaign that plays by the rules `in_force`, under `rules`."""
    check_known(rules, character.fighter, character.name)
    sheet = Sheet(character.name, foe=_foe_preset(character, in_force))
    fighter = character.fighter
    armor = tuple(_remade_piece(piece, fighter.body, in_force, rules) for piece in fighter.armor)
    fighter = _remade_pools(replace(fighter, armor=armor), sheet, in_force, rules)
    numbers = "attack_bonus", "defense", "turns"
    character = _following(character, numbers, lambda r: make_character(r, sheet), in_force, rules)
    return replace(character, fighter=fighter, attacks=remade_attacks(character, in_force, rules))


def remade_attacks(character: Character, in_force: Ruleset, rules: Ruleset) -> tuple[Attack, ...]:
    def remade_attack(attack: Attack) -> Attack:
        keys = "type", "modifier", "at", "rider", "accuracy", "pierces"
        return _following(attack, keys, lambda r: make_attack(r, str(attack.name)), in_force, rules)

    return tuple(map(remade_attack, character.attacks))


def _remade_pools(fighter: Fighter, sheet: Sheet, in_force: Ruleset, rules: Ruleset) -> Fighter:
    undeprived = replace(fighter, max_morale=fighter.max_morale + fighter.lost_morale)
    new = _following(
        undeprived, ("max_vigor", "max_morale"), lambda r: make_character(r, sheet).fighter, in_force, rules
    )
    more_morale = new.max_morale - undeprived.max_morale
    return replace(
        new,
        vigor=left_after(fighter.vigor, new.max_vigor - fighter.max_vigor),
        morale=left_after(fighter.morale, more_morale),
        max_morale=left_after(fighter.max_morale, more_morale),
    )


def _remade_piece(piece: Piece, body: str, in_force: Ruleset, rules: Ruleset) -> Piece:
    preset = in_force.armor.get(fold(piece.name))
    is_preset = preset is not None and preset.material == piece.material
    armor = Armor(piece.name) if is_preset else Armor(piece.name, piece.material, piece.covers)
    keys = "material", "covers", "protection", "sealed", "defense", "adds", "max_durability"
    new = _following(piece, keys, lambda r: make_armor(r, body, [armor])[0], in_force, rules)
    if piece.durability is None or piece.max_durability is None or new.max_durability is None:
        return replace(new, durability=0 if piece.durability == 0 else new.max_durability)
    return replace(new, durability=left_after(piece.durability, new.max_durability - piece.max_durability))


def left_after(left: int, by: int) -> int:
    """What is left after the same loss from a maximum that moved. Remaking neither empties nor revives anything."""
    return max(1, left + by) if left else 0


def _following(
    own: Value, keys: Sequence[str], make: Callable[[Ruleset], Value], in_force: Ruleset, rules: Ruleset
) -> Value:
    """`own`, with each of these values that came from the rules as `rules` make it."""
    models = list(_made(make, in_force, _before_house_changes(in_force)))
    from_rules = [key for key in keys if any(getattr(model, key) == getattr(own, key) for model in models)]
    new = next(_made(make, rules), own)
    return replace(own, **{key: getattr(new, key) for key in from_rules})


def _made(make: Callable[[Ruleset], Value], *rulesets: Ruleset) -> Iterator[Value]:
    """Rules that have no such preset have nothing to say about it."""
    for rules in rulesets:
        with suppress(BadInput):
            yield make(rules)


@lru_cache(maxsize=1)
def _before_house_changes(rules: Ruleset) -> Ruleset:
    return assemble(rules.base, {})


def _foe_preset(character: Character, rules: Ruleset) -> str | None:
    """The preset that they are named after, or else whose gear and bonus they have."""
    name = fold(character.name)
    if (stem := label_of(name)[0] or name) in rules.foes:
        return stem
    return _presets_by_outfit(rules).get(_outfit(character))


@lru_cache(maxsize=1)
def _presets_by_outfit(rules: Ruleset) -> dict[object, str]:
    return {_outfit(make_character(rules, Sheet(foe, foe=foe))): foe for foe in rules.foes}


def _outfit(character: Character) -> object:
    gear = tuple(one.name for one in character.fighter.armor), tuple(one.name for one in character.attacks)
    return character.fighter.body, gear, character.attack_bonus
