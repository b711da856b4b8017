"""Armor and saved attacks. A `piece` is its name, a location that tells twins apart, or its place from 1."""

from typing import Annotated

from msgspec.structs import replace

from scarbook.campaign.actions.base import Action, Who, pick_theirs
from scarbook.campaign.work import Work
from scarbook.characters import MAX_ATTACKS, Character, make_attack
from scarbook.errors import BadInput, within
from scarbook.fields import Command, about
from scarbook.heroes_bane import Piece, make_armor, repaired
from scarbook.heroes_bane.armor import MAX_PIECES, check_piece_fits
from scarbook.names import fold, listed
from scarbook.reading import Count, Label, Positive
from scarbook.rulesets import Armor, Attack
from scarbook.rulesets.schema import Amount

WhichPiece = Annotated[Label, about("Piece", "Its name, or its number on the sheet.", offers="pieces")]
_SEALED = "--sealed/--unsealed"


class AddArmor(Action, frozen=True):
    """Put on a new piece or kit."""

    name: Who
    armor: Annotated[
        tuple[Label | Armor, ...], about("Armor", "A preset, a kit or a piece of your own.", offers="armor")
    ]
    under: Annotated[bool, about("Underneath", "Wear it under the rest, not over.")] = False

    commands = (
        Command(
            "armor add",
            "name armor",
            {"armor.sealed": _SEALED},
            examples=("Mira full-plate", "Mira bracer --material leather --covers left-arm"),
        ),
    )

    def run(self, work: Work) -> str:
        character = self.who(work)
        with within("armor"):
            new, old = make_armor(work.rules, character.fighter.body, self.armor), character.fighter.armor
        if not new:
            raise BadInput("Say which armor to add.", field="armor")
        _dress(work, character, (*old, *new) if self.under else (*new, *old))
        return f"{character.name} gets {listed([piece.name for piece in new], 'and')}"


class PutOn(Action, frozen=True):
    """Wear a piece again that was taken off."""

    name: Who
    piece: WhichPiece

    commands = (Command("armor on", "name piece"),)

    def run(self, work: Work) -> str:
        return _set_worn(work, self.who(work), self.piece, True)


class TakeOff(Action, frozen=True):
    """Take a piece off, and keep it."""

    name: Who
    piece: WhichPiece

    commands = (Command("armor off", "name piece"),)

    def run(self, work: Work) -> str:
        return _set_worn(work, self.who(work), self.piece, False)


class HandOver(Action, frozen=True):
    """Hand a piece over, with its wear.

    With no one named to take it, it is thrown away.
    """

    name: Who
    piece: WhichPiece
    to: Annotated[Label | None, about("To", "Who takes it and puts it on.", offers="characters")] = None

    commands = (
        Command("armor give", "name piece to", examples=("Guard helm Mira",)),
        Command("armor drop", "name piece", without=("to",), help="Throw a piece away."),
    )

    def run(self, work: Work) -> str:
        giver = self.who(work, archived=True)
        at = place_of(giver, self.piece)
        piece = giver.fighter.armor[at]
        _dress(work, giver, _swapped(giver, at))
        if self.to is None:
            return f"{giver.name} drops the {piece.name}"
        taker = self.who(work, "to")
        with within("to"):
            check_piece_fits(work.rules, taker.fighter.body, piece)
        _dress(work, taker, (replace(piece, worn=True), *taker.fighter.armor))
        return f"{giver.name} hands the {piece.name} to {taker.name}"


class Repair(Action, frozen=True):
    """Restore armor's Durability."""

    name: Who
    piece: Annotated[Label | None, about("Piece", "One piece, if not all.", offers="pieces")] = None
    amount: Annotated[Positive | None, about("Amount", "How much Durability, if not all.")] = None

    commands = (Command("repair", "name [piece]", examples=("Mira hauberk --amount 2",)),)

    def run(self, work: Work) -> str:
        character = self.who(work)
        only = place_of(character, self.piece) if self.piece else None
        old = character.fighter.armor
        new = tuple(repaired(piece, self.amount) if only in (None, at) else piece for at, piece in enumerate(old))
        if new == old:
            raise BadInput(f"{character.name} has nothing {'there ' if self.piece else ''}to repair.")
        _dress(work, character, new)
        return f"{character.name}'s {'armor' if only is None else old[only].name} is repaired"


class EditArmor(Action, frozen=True):
    """Set a piece's numbers by hand."""

    name: Who
    piece: WhichPiece
    protection: Annotated[Amount | None, about("Protection", "What it takes off a blow's severity.")] = None
    durability: Annotated[Count | None, about("Durability", "How much more wear it can take.")] = None
    max_durability: Annotated[Positive | None, about("Maximum Durability", "Its Durability when whole.")] = None
    sealed: Annotated[bool | None, about("Sealed", "Whether it protects against poison.")] = None

    commands = (Command("armor set", "name piece", {"sealed": _SEALED}),)

    def run(self, work: Work) -> str:
        keys = ("protection", "durability", "max_durability", "sealed")
        self.require_any(*keys)
        character = self.who(work)
        at = place_of(character, self.piece)
        piece = character.fighter.armor[at]
        for key in keys:
            if (value := getattr(self, key)) not in (None, getattr(piece, key)):
                piece = replace(piece, **{key: value})
                work.override(character, f"{piece.name}: {key.replace('_', ' ')} set to {str(value).lower()}")
        if piece.durability is not None or piece.max_durability:
            most = self.max_durability or max(piece.max_durability or 1, piece.durability or 0)
            left = most if piece.durability is None else min(most, piece.durability)
            piece = replace(piece, durability=left, max_durability=most)
        _dress(work, character, _swapped(character, at, piece))
        return f"{character.name}'s {piece.name} is edited"


class SaveAttack(Action, frozen=True):
    """Save an attack on a character. It replaces one of the same name."""

    name: Who
    attack: Annotated[Label | Attack, about("Attack", "A preset, or an attack of your own.", offers="attacks")]

    commands = (
        Command(
            "attack save",
            "name attack",
            {"attack.rider.type": "--rider", "attack.rider.modifier": "--rider-modifier"},
            examples=("Mira longbow", "Wyvern sting --type piercing --modifier 2 --rider poison"),
        ),
    )

    def run(self, work: Work) -> str:
        character = self.who(work)
        with within("attack"):
            attack = make_attack(work.rules, self.attack)
        attacks = {fold(str(saved.name)): saved for saved in (*character.attacks, attack)}
        if len(attacks) > MAX_ATTACKS:
            raise BadInput(f"A character can have at most {MAX_ATTACKS} saved attacks.")
        work.put(replace(character, attacks=tuple(attacks.values())))
        return f"{character.name} saves the attack {attack.name}"


class ForgetAttack(Action, frozen=True):
    """Remove a saved attack."""

    name: Who
    attack: Annotated[Label, about("Attack", "The name that it was saved under.", offers="saved_attacks")]

    commands = (Command("attack forget", "name attack"),)

    def run(self, work: Work) -> str:
        character = self.who(work)
        with within("attack"):
            name = pick_theirs(
                character, self.attack, (str(attack.name) for attack in character.attacks), "saved attack"
            )
        work.put(replace(character, attacks=tuple(one for one in character.attacks if one.name != name)))
        return f"{character.name} forgets the attack {name}"


def place_of(character: Character, typed: str) -> int:
    """Where in a character's armor the piece is that someone means."""
    armor, wanted = character.fighter.armor, fold(typed)
    numbers = [str(at + 1) for at in range(len(armor))]
    if wanted in numbers:
        return numbers.index(wanted)
    found = [at for at, piece in enumerate(armor) if fold(piece.name) == wanted]
    found = found or [at for at, piece in enumerate(armor) if wanted in _other_names(piece)]
    if not found:
        with within("piece"):
            pick_theirs(character, typed, (piece.name for piece in armor), "piece of armor")
    if len(found) > 1:
        options = [f"{at + 1} ({armor[at].name} on the {armor[at].covers[0]})" for at in found]
        raise BadInput(f"Which piece: {listed(options)}?", field="piece", candidates=(numbers[at] for at in found))
    return found[0]


def _other_names(piece: Piece) -> list[str]:
    sides = {place.split()[0] for place in piece.covers}
    return [*piece.covers, *(f"{side} {fold(piece.name)}" for side in sides)]


def _swapped(character: Character, at: int, *pieces: Piece) -> tuple[Piece, ...]:
    return (*character.fighter.armor[:at], *pieces, *character.fighter.armor[at + 1 :])


def _dress(work: Work, character: Character, armor: tuple[Piece, ...]) -> None:
    if len(armor) > MAX_PIECES:
        raise BadInput(f"A character can have at most {MAX_PIECES} pieces of armor.")
    work.put(character, replace(character.fighter, armor=armor))


def _set_worn(work: Work, character: Character, typed: str, worn: bool) -> str:
    at = place_of(character, typed)
    piece = character.fighter.armor[at]
    if piece.worn == worn:
        raise BadInput(f"{character.name}'s {piece.name} is already {'on' if worn else 'off'}.")
    _dress(work, character, _swapped(character, at, replace(piece, worn=worn)))
    return f"{character.name} {'puts on' if worn else 'takes off'} the {piece.name}"
