"""A character, who can take part in both games, and the sheet that one is made from."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from scarbook.errors import BadInput, located, within
from scarbook.fields import about
from scarbook.heroes_bane import Blow, Fighter, Wound, make_armor
from scarbook.heroes_bane.traits import traits_named
from scarbook.names import fold, listed, pick, quoted
from scarbook.reading import MAX_LABEL, Label, Modifier, Name, Size, Text, tidy
from scarbook.rhuna import Hero, check_bag, make_injury, own_bag, take_injury
from scarbook.rulesets import Armor, Attack, Rider, Ruleset
from scarbook.rulesets.places import check_aim
from scarbook.rulesets.schema import Foe, InjuryType, Turns
from scarbook.scars import Offer

Status = Literal["in the fight", "fled", "dead", "archived"]
Several = Annotated[int, Meta(ge=1, le=500)]

MAX_CHARACTERS = 20_000
MAX_ATTACKS = 40
FOES, HEROES = "foes", "heroes"
"""The sides of those who are given none."""

# What a new character's sheet and an edit both ask for.
SIDE = about("Side", "Who they fight for, such as heroes or raiders.", offers="sides")
PLAYER = about("Player", "Who plays them.")
NPC = about("The GM’s", "Whether they are a foe or other extra, who is archived when their encounter ends.")
HIDDEN = about("Hidden", "Whether they are kept off the players' pages.")
BODY = about("Body", "Their shape, such as humanoid, quadruped or wyvern.", offers="bodies")
TRAITS = about("Traits", "What kind of creature they are, such as undead or large.", offers="traits")
ATTACK_BONUS = about("Attack bonus", "Added to their attack rolls.")
TURNS = about("Turns a round", "A boss takes several, with one attack in each.")
BAG = about("Bag", 'The Performance Bag, such as "3x1C,2C,3x1I,2I".')
NOTES = about("Notes", "For the GM alone.")
INJURY_TYPE = about("Type of Injury", "Needed for an Injury of your own.")


class Sheet(Struct, frozen=True, omit_defaults=True):
    """A character as a roster describes one. What is left out comes from the `foe` preset, then the rules."""

    name: Annotated[Label, about("Name", "What they are called.")]
    count: Annotated[Several | None, about("How many", "Add this many, numbered.")] = None
    side: Annotated[Label | None, SIDE] = None
    player: Annotated[Label | None, PLAYER] = None
    hidden: Annotated[bool, HIDDEN] = False
    foe: Annotated[Name | None, about("Foe preset", "A ready-made foe to start from.", offers="foes")] = None
    vigor: Annotated[Size | None, about("Vigor", "Their Vigor when unhurt.")] = None
    morale: Annotated[Size | None, about("Morale", "Their Morale when unshaken.")] = None
    body: Annotated[Name | None, BODY] = None
    armor: Annotated[
        tuple[Label | Armor, ...], about("Armor", "Presets or kits, outermost first.", offers="armor")
    ] = ()
    attacks: Annotated[tuple[Label | Attack, ...], about("Attacks", "Attack presets to save.", offers="attacks")] = ()
    attack_bonus: Annotated[Modifier | None, ATTACK_BONUS] = None
    defense: Annotated[Modifier | None, about("Defense", "What an attack roll must reach, before any shield.")] = None
    bag: Annotated[Text | None, BAG] = None
    draw: Annotated[Size | None, about("Draw", "How many tokens they draw.")] = None
    injury: Annotated[Label | None, about("Injury", "A Rhuna Injury to start with.", offers="injuries")] = None
    injury_type: Annotated[InjuryType | None, INJURY_TYPE] = None
    notes: Annotated[Text, NOTES] = ""
    traits: Annotated[tuple[Name, ...], TRAITS] = ()
    npc: Annotated[bool | None, NPC] = None
    turns: Annotated[Turns | None, TURNS] = None


class Leaving(Struct, frozen=True, omit_defaults=True):
    """How someone stood when they were archived, and when that was."""

    status: Status
    day: int
    encounter: str | None = None


class Character(Struct, frozen=True, omit_defaults=True):
    """`notes` are the GM's alone. `healed` keeps each lasting wound after it is gone."""

    id: str
    name: str
    side: str
    fighter: Fighter
    hero: Hero = Hero()
    player: str | None = None
    status: Status = "in the fight"
    hidden: bool = False
    attacks: tuple[Attack, ...] = ()
    attack_bonus: int = 0
    defense: int | None = None
    notes: str = ""
    healed: tuple[Wound, ...] = ()
    offers: tuple[Offer, ...] = ()
    joined: int = 0
    """Their place in the order in which characters were added."""
    mount: str | None = None
    """The id of the character that they ride."""
    npc: bool = False
    """Whether they are the GM's, and not of the party."""
    left: Leaving | None = None
    """Only the archived have it."""
    turns: int = 1
    """How many turns they take in a round."""

    @property
    def dead(self) -> bool:
        return (self.left or self).status == "dead"

    @property
    def takes_turns(self) -> bool:
        return self.status == "in the fight" and not self.fighter.down


def blow_of(attack: Attack) -> Blow:
    return Blow(attack.type, attack.at, attack.modifier, attack.rider, pierces=attack.pierces)


def attack_words(attack: Attack) -> str:
    """Such as `piercing +2, carrying poison`."""

    def modified(damage: str, modifier: int) -> str:
        return f"{damage} {modifier:+}".replace(" -", " −") if modifier else damage

    rider = f", carrying {modified(attack.rider.type, attack.rider.modifier)}" if attack.rider else ""
    notes = {
        modified("accuracy", attack.accuracy): attack.accuracy,
        f"pierces {attack.pierces}": attack.pierces,
        f"at {attack.at}": attack.at,
    }
    return ", ".join([modified(attack.type, attack.modifier), *(note for note in notes if notes[note])]) + rider


def make_attack(rules: Ruleset, attack: str | Attack) -> Attack:
    """A saved attack, from its description or a preset's name."""
    if isinstance(attack, str):
        name = pick(attack, rules.attacks, "attack preset")
        return replace(rules.attacks[name], name=name)
    damage = pick(attack.type, rules.types, "damage type")
    rider = attack.rider and replace(attack.rider, type=pick(attack.rider.type, rules.types, "damage type"))
    check_aim(rules, attack.at)
    return replace(attack, name=attack.name or damage, type=damage, rider=rider)


def modified_rider(rider: Rider | None, modifier: int | None) -> Rider | None:
    """An attack's rider with another modifier, if one is given."""
    if rider is None and modifier:
        raise BadInput("This attack carries no rider for that modifier to be added to.")
    return rider if rider is None or modifier is None else replace(rider, modifier=modifier)


def check_attacks(attacks: tuple[Attack, ...]) -> None:
    """Refuse too many saved attacks, or two that a name could not tell apart."""
    if len(attacks) > MAX_ATTACKS:
        raise BadInput(f"A character can have at most {MAX_ATTACKS} saved attacks.")
    named: dict[str, Attack] = {}
    for attack in attacks:
        if named.setdefault(fold(str(attack.name)), attack) != attack:
            raise BadInput(f"Two different attacks are called {attack.name}: give each a name of its own.")


def attack_meant(rules: Ruleset, attacker: Character | None, name: str | None, damage: str | None) -> Attack:
    """The attack of that name, saved or preset; else a plain one of that type; else the attacker's only one."""
    saved = {str(attack.name): attack for attack in attacker.attacks} if attacker else {}
    if name:
        presets = [preset for preset in rules.attacks if preset not in map(fold, saved)]
        name = pick(name, [*saved, *presets], "attack")
        return saved.get(name) or make_attack(rules, name)
    if damage:
        return Attack(damage)
    if len(saved) == 1:
        return next(iter(saved.values()))
    if saved:
        raise BadInput(f"Say which attack: {listed(list(saved))}.", field="attack", candidates=saved)
    raise BadInput("Give a damage type or an attack.", remedy="type")


def make_character(rules: Ruleset, sheet: Sheet) -> Character:
    """One unhurt character, whatever the sheet's `count`. Their id is their name until a campaign gives one."""
    settings = rules.settings
    with located(sheet.name), within(shape=Sheet):
        foe = Foe(settings.vigor, settings.morale)
        if sheet.foe:
            with within("foe"):
                foe = rules.foes[pick(sheet.foe, rules.foes, "foe preset")]
        with within("body"):
            body = pick(sheet.body or foe.body or settings.body, rules.bodies, "body")
        vigor, morale = sheet.vigor or foe.vigor, sheet.morale or foe.morale
        with within("armor"):
            armor = make_armor(rules, body, sheet.armor or foe.every_piece())
            fighter = Fighter(vigor, vigor, morale, morale, body, armor)
        with within("traits"):
            fighter = replace(fighter, traits=traits_named(rules, (*foe.traits, *sheet.traits)))
        with within("attacks"):
            attacks = tuple(make_attack(rules, attack) for attack in sheet.attacks or foe.every_attack())
            check_attacks(attacks)
        with within("bag"):
            hero = Hero(own_bag(sheet.bag, bool(sheet.injury)) if sheet.bag else None, sheet.draw)
        if sheet.injury:
            with within("injury"):
                hero = take_injury(rules, hero, make_injury(rules, sheet.injury, sheet.injury_type))
        if sheet.bag or sheet.draw:
            with within("draw" if sheet.draw else "bag"):
                check_bag(rules, hero)
    looks_hostile = not sheet.player and bool(sheet.foe or sheet.hidden or (sheet.count or 1) > 1)
    side = fold(sheet.side or "") or (FOES if (looks_hostile if sheet.npc is None else sheet.npc) else HEROES)
    # In doubt they are of the party, whom no encounter's end takes away.
    of_the_party = sheet.player or sheet.bag or sheet.injury or side in rules.settings.party
    usually_npc = not of_the_party and (looks_hostile or side == FOES)
    return Character(
        id=sheet.name,
        name=sheet.name,
        side=side,
        fighter=fighter,
        hero=hero,
        player=sheet.player,
        hidden=sheet.hidden,
        attacks=attacks,
        attack_bonus=foe.attack_bonus if sheet.attack_bonus is None else sheet.attack_bonus,
        defense=foe.defense if sheet.defense is None else sheet.defense,
        notes=sheet.notes,
        npc=usually_npc if sheet.npc is None else sheet.npc,
        turns=sheet.turns or foe.turns,
    )


def foe_sheet(foe: str, count: int = 1) -> Sheet:
    """So many of a foe from the bestiary, named after it.

    >>> foe_sheet("miller's ghost").name
    "Miller's Ghost"
    """
    name = " ".join(word[:1].upper() + word[1:] for word in foe.split())
    return Sheet(name, count, foe=foe, npc=True)


def muster(
    rules: Ruleset, sheets: Iterable[Sheet], labels: dict[str, int] | None = None, taken: Iterable[str] = ()
) -> list[Character]:
    """The characters of a roster. "Bandit ×6", or a `count`, numbers them on from the last in `labels`."""
    labels = {} if labels is None else labels
    names = {fold(name) for name in taken}
    made: list[Character] = []
    for sheet in sheets:
        if not sheet.count and (match := re.fullmatch(r"(.+?)(?: ?×| x) ?([1-9][0-9]{0,2})", sheet.name)):
            sheet = replace(sheet, name=match[1], count=tidy(int(match[2]), Several, sheet.name))
        model = make_character(rules, sheet)
        key = fold(sheet.name)
        numbered = (sheet.count or 1) > 1 or (bool(sheet.count or sheet.foe) and (key in labels or key in names))
        for _ in range(sheet.count or 1):
            name = sheet.name
            while numbered and (name == sheet.name or fold(name) in names):
                labels[key] = labels.get(key, 0) + 1
                name = f"{sheet.name} {labels[key]}"
            claim_name(name, names, labels)
            made.append(replace(model, id=name, name=name))
        if len(names) > MAX_CHARACTERS:
            raise BadInput(f"There can be at most {MAX_CHARACTERS:,} characters in play.")
    return made


def claim_name(name: str, names: set[str], labels: dict[str, int]) -> None:
    """Add a name to the folded `names` in use, and remember its number so that no later count reuses it."""
    key = fold(name)
    if not any(letter.isprintable() for letter in key.replace(" ", "")):
        raise BadInput("A name needs a letter.")
    if len(name) > MAX_LABEL:
        raise BadInput(f"With its number, {quoted(name)} is past the limit of {MAX_LABEL} characters.")
    if key in names:
        raise BadInput(f"There is already a character called {name}.")
    names.add(key)
    stem, number = label_of(key)
    if stem:
        labels[stem] = max(labels.get(stem, 0), number)


def label_of(name: str) -> tuple[str | None, int]:
    """A numbered name as its stem and its number.

    >>> label_of("bandit 3"), label_of("mira")
    (('bandit', 3), (None, 0))
    """
    match = re.fullmatch(r"(.+) ([0-9]{1,6})", name)
    return (match[1], int(match[2])) if match else (None, 0)
