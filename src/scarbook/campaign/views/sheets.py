"""A character's sheet, for the GM or for the player who owns it."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from scarbook.campaign.changes import lasting, one_off_lasting
from scarbook.campaign.state import State
from scarbook.campaign.views.wording import time_left
from scarbook.characters import Character
from scarbook.heroes_bane import (
    Condition,
    OneOff,
    Piece,
    Wound,
    attack_roll,
    nature_of,
    protection_of,
    stopped_by,
)
from scarbook.heroes_bane.describe import label
from scarbook.rhuna import Hardship, Hero, Injury, Token, at_limit, bag_of, draw_of, words_for
from scarbook.rulesets import BROKEN, COLLAPSED, DEATH_RISK, Ruleset
from scarbook.rulesets.condition_words import REMINDER, condition_description, condition_does
from scarbook.rulesets.trait_words import trait_line
from scarbook.scars import Offer, open_to
from scarbook.steps import Lasting


class PieceView(Struct, frozen=True):
    number: int
    name: str
    material: str
    covers: tuple[str, ...]
    protection: int
    durability: int | None
    max_durability: int | None
    sealed: bool
    worn: bool
    defense: int = 0
    adds: bool = False

    @property
    def damaged(self) -> bool:
        return self.durability != self.max_durability


class WoundView(Struct, frozen=True):
    """`number`, `severity`, `entry` and `by` are `None` for a player: they count or name things not theirs."""

    number: int | None
    location: str | None
    severity: int | None
    band: str
    type: str
    label: str
    name: str
    text: str
    days_left: int | None
    penalty_kind: str | None
    penalty: int
    conditions: tuple[str, ...]
    lasting: bool
    secret: bool
    day: int | None
    entry: int | None
    by: str | None


class ConditionView(Struct, frozen=True):
    """`left` is `lasting` in words, `count` is how many wounds give it, and `pressing` says that it wants treatment."""

    name: str
    lasting: Lasting
    left: str
    count: int
    pressing: bool
    secret: bool
    description: str = ""
    does: str = ""
    """What Scarbook does about it, or that it is a reminder."""
    one_off: bool = False
    """Whether the GM made it up, so that the rules do not have it."""

    @property
    def death_risk(self) -> bool:
        return self.name == DEATH_RISK

    @property
    def grave(self) -> bool:
        return self.pressing or self.name in (DEATH_RISK, COLLAPSED, BROKEN)


class InjuryView(Struct, frozen=True):
    name: str
    type: str
    token: bool
    private: bool
    description: str
    cause: str
    flares: int


class OfferView(Struct, frozen=True):
    reason: str
    injuries: tuple[InjuryView, ...]


class SheetView(Struct, frozen=True):
    """What `show --json` prints. `gm` holds what only the GM may know, and is empty for a player."""

    id: str
    name: str
    player: str | None
    status: str
    body: str
    vigor: int
    max_vigor: int
    morale: int
    max_morale: int
    down: bool
    conditions: tuple[str, ...]
    condition_details: tuple[ConditionView, ...]
    penalties: dict[str, int]
    armor: tuple[PieceView, ...]
    wounds: tuple[WoundView, ...]
    healed: tuple[WoundView, ...]
    hardship: Hardship
    bag: tuple[Token, ...]
    sample_bag: bool
    draw: int
    injuries: tuple[InjuryView, ...]
    at_injury_limit: bool
    offers: tuple[OfferView, ...]
    clash: dict[str, int | str]
    clashed: bool
    """Whether the values of `clash` have been entered, even as 0."""
    gm: dict[str, Any]
    fearless: bool = False
    """Whether they have no Morale to show."""
    defense: int = 0
    """As they stand, with their shield and their penalties. `gm` has the number on their sheet."""
    attack_bonus: int = 0
    """As they stand, before any weapon's accuracy. `gm` has the number on their sheet."""
    cannot_attack: tuple[str, ...] = ()
    """The conditions that keep them from attacking."""
    banes: tuple[str, ...] = ()

    @property
    def most_urgent_first(self) -> list[ConditionView]:
        """The conditions: a death risk, then those that want treatment, then the rest."""
        return sorted(self.condition_details, key=lambda held: (not held.death_risk, not held.pressing))

    @property
    def wound_labels(self) -> dict[int | None, str]:
        return {wound.number: wound.label for wound in self.wounds}

    @property
    def injuries_in_bag(self) -> list[str]:
        """The names of the Injuries that have a token."""
        return [injury.name for injury in self.injuries if injury.token]


class Overview(Struct, frozen=True):
    """Everyone at once, for the GM. `order` and `turn` hold names."""

    title: str
    games: tuple[str, ...]
    revision: int
    day: int
    round: int
    encounter: str | None
    order: tuple[str, ...]
    turn: str | None
    characters: tuple[SheetView, ...]
    asks_thresholds: bool = False
    """Whether it is time to ask the WorldKeeper for the hardship thresholds, which `set-thresholds` answers."""


def overview(state: State, characters: Iterable[Character] | None = None) -> Overview:
    """The campaign's moment, with the sheets of those in play or of these `characters`."""
    scene, encounter = state.scene, state.scene.encounter
    order = encounter.order if encounter else ()
    names = [state.characters[member].name if member in state.characters else None for member in order]
    shown = state.characters.values() if characters is None else characters
    return Overview(
        scene.title,
        scene.games,
        state.revision,
        scene.day,
        scene.round,
        encounter.name if encounter else None,
        tuple(filter(None, names)),
        names[encounter.turn] if encounter and names else None,
        tuple(sheet(state.rules, one) for one in shown),
        state.asks_thresholds(),
    )


def sheet(rules: Ruleset, character: Character, *, for_gm: bool = True) -> SheetView:
    """A character's sheet. Their player's copy leaves out what is secret from them."""
    fighter, hero = character.fighter, character.hero
    known = [held for held in fighter.conditions if for_gm or not held.secret]
    names = tuple(dict.fromkeys(held.name for held in known))
    details = tuple(_condition(rules, [held for held in known if held.name == name], for_gm) for name in names)
    details += tuple(map(_one_off, fighter.one_offs))
    as_known = character if for_gm else _without_secrets(character)
    own_roll = attack_roll(rules, as_known, as_known)

    def wounds(some: tuple[Wound, ...]) -> tuple[WoundView, ...]:
        return tuple(
            _wound(rules, wound, tuple(c.name for c in known if c.wound == wound.number), for_gm)
            for wound in some
            if for_gm or not wound.secret
        )

    # Someone in the archive can have a trait that the rules have since lost.
    traits = tuple(name for name in fighter.traits if name in rules.traits)
    secrets = {
        "side": character.side,
        "foe": character.npc,
        "npc": character.npc,
        "left": character.left,
        "hidden": character.hidden,
        "notes": character.notes,
        "traits": traits,
        "trait_details": {name: trait_line(rules.traits[name]) for name in traits},
        "mount": character.mount,
        "attacks": character.attacks,
        "attack_bonus": character.attack_bonus,
        "turns": character.turns,
        "defense": rules.fight.defense if character.defense is None else character.defense,
    }
    return SheetView(
        id=character.id,
        name=character.name,
        player=character.player,
        status=character.status,
        body=fighter.body,
        vigor=fighter.vigor,
        max_vigor=fighter.max_vigor,
        morale=fighter.morale,
        max_morale=fighter.max_morale,
        down=fighter.down,
        conditions=tuple(held.name for held in details),
        condition_details=details,
        penalties=fighter.penalties,
        armor=tuple(_piece(rules, number, piece) for number, piece in enumerate(fighter.armor, 1)),
        wounds=wounds(fighter.wounds),
        healed=wounds(character.healed),
        hardship=hero.hardship,
        bag=bag_of(rules, hero),
        sample_bag=hero.bag is None,
        draw=draw_of(rules, hero),
        injuries=tuple(injury_view(rules, injury) for injury in hero.injuries),
        at_injury_limit=at_limit(rules, hero),
        offers=tuple(_offer(rules, hero, offer) for offer in character.offers),
        clash={"position": hero.position, "armor": hero.armor, "health": hero.health},
        clashed=hero.clashed or any((hero.position, hero.armor, hero.health)),
        gm=secrets if for_gm else {},
        fearless=bool(nature_of(rules, traits).fearless),
        defense=own_roll.to_reach,
        attack_bonus=own_roll.added,
        cannot_attack=tuple(stopped_by(rules, as_known.fighter)),
        banes=hero.banes,
    )


def _without_secrets(character: Character) -> Character:
    """A number that a secret had lowered would give it away."""
    fighter = character.fighter
    wounds = tuple(wound for wound in fighter.wounds if not wound.secret)
    conditions = tuple(held for held in fighter.conditions if not held.secret)
    return replace(character, fighter=replace(fighter, wounds=wounds, conditions=conditions))


def injury_view(rules: Ruleset, injury: Injury) -> InjuryView:
    description = words_for(rules, injury).description
    return InjuryView(
        injury.name, injury.type, injury.token, injury.private, description, injury.cause, len(injury.flares)
    )


def _offer(rules: Ruleset, hero: Hero, offer: Offer) -> OfferView:
    injuries = (Injury(name, rules.injuries[name].type) for name in open_to(rules, hero, offer.injuries))
    return OfferView(offer.reason, tuple(injury_view(rules, injury) for injury in injuries))


def _condition(rules: Ruleset, held: list[Condition], for_gm: bool) -> ConditionView:
    latest = held[-1]
    left = lasting(rules, latest, for_gm=for_gm)
    return ConditionView(
        latest.name,
        left,
        time_left(left),
        count=len(held),
        pressing=rules.conditions[latest.name].pressing,
        secret=latest.secret,
        description=condition_description(rules, latest.name),
        does=condition_does(rules, latest.name),
    )


def _one_off(one: OneOff) -> ConditionView:
    left = one_off_lasting(one)
    return ConditionView(
        one.name,
        left,
        time_left(left),
        count=1,
        pressing=False,
        secret=False,
        description=one.description,
        does=REMINDER,
        one_off=True,
    )


def _piece(rules: Ruleset, number: int, piece: Piece) -> PieceView:
    return PieceView(number, **asdict(replace(piece, protection=protection_of(rules, piece))))


def _wound(rules: Ruleset, wound: Wound, conditions: tuple[str, ...], for_gm: bool) -> WoundView:
    return WoundView(
        number=wound.number if for_gm else None,
        location=wound.location,
        severity=wound.severity if for_gm else None,
        band=wound.band,
        type=wound.type,
        label=label(rules, wound.band, wound.type, wound.location),
        name="" if rules.settings.clinical else wound.name,
        text="" if rules.settings.clinical else wound.text,
        days_left=wound.days_left,
        penalty_kind=wound.penalty_kind,
        penalty=wound.penalty,
        conditions=tuple(name for name in conditions if rules.conditions[name].on_wound),
        lasting=wound.lasting,
        secret=wound.secret,
        day=wound.cause.day,
        entry=wound.cause.entry if for_gm else None,
        by=wound.cause.by if for_gm else None,
    )
