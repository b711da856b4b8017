"""The one bridge between the games: a lasting wound that heals may leave an Injury. All of it is house."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from scarbook.heroes_bane import Fighter, Wound
from scarbook.heroes_bane.describe import label
from scarbook.names import fold, pick
from scarbook.rhuna import Hero, make_injury, offered_injuries, take_injury
from scarbook.rulesets import Ruleset
from scarbook.rulesets.places import is_at, part_of

OFFERED = 3


class Offer(Struct, frozen=True):
    """Injuries for the player to take one of, or none. `reason` is what ended, and `entry` the blow behind it."""

    reason: str
    injuries: tuple[str, ...]
    entry: int | None = None


def fitting_injuries(rules: Ruleset, hero: Hero, wound: Wound | None, after: str | None = None) -> tuple[str, ...]:
    """The three Injuries that best fit a wound, or a condition that was cleared, and that the Hero lacks."""
    part = part_of(rules, wound.location) if wound and wound.location else None
    fits = [
        fit
        for fit in rules.scars.values()
        if fit.after in (None, after)
        and (not fit.types or (wound is not None and wound.type in fit.types))
        and (not fit.at or is_at(rules, part, fit.at))
    ]
    fits.sort(key=lambda fit: (not fit.after, not fit.types, not fit.at))
    return open_to(rules, hero, (name for fit in fits for name in fit.injuries))[:OFFERED]


def open_to(rules: Ruleset, hero: Hero, names: Iterable[str]) -> tuple[str, ...]:
    """Those of these Injuries that the Hero lacks and the group has not hidden. Either may change after an offer."""
    held = {fold(injury.name) for injury in hero.injuries}
    free = {fold(name): name for name in offered_injuries(rules) if fold(name) not in held}
    return tuple(dict.fromkeys(free[fold(name)] for name in names if fold(name) in free))


def offers(rules: Ruleset, hero: Hero, before: Fighter, after: Fighter, past: tuple[Wound, ...] = ()) -> list[Offer]:
    """An offer for each lasting wound that healed, and each scarring condition that was cleared."""
    still_open = {wound.number for wound in after.wounds}
    found = [
        Offer(told(rules, wound), fitting_injuries(rules, hero, wound), wound.cause.entry)
        for wound in before.wounds
        if wound.lasting and wound.number not in still_open
    ]
    scarring = {fit.after for fit in rules.scars.values()}
    for held in before.conditions:
        if held.name in scarring and not after.has(held.name):
            wound = next((w for w in (*before.wounds, *past) if w.number == held.wound), None)
            reason = held.name.capitalize() + (f", from {told(rules, wound)}" if wound else "")
            entry = wound.cause.entry if wound else None
            found.append(Offer(reason, fitting_injuries(rules, hero, wound, held.name), entry))
    return [offer for offer in found if offer.injuries]


def told(rules: Ruleset, wound: Wound) -> str:
    """A wound and its day, in words that its owner may read."""
    words = label(rules, wound.band, wound.type, wound.location)
    if wound.secret:
        words = "an unexplained hurt"
    elif wound.name and not rules.settings.clinical:
        words = f"{wound.name}: {words}"
    return f"{words}, day {wound.cause.day}" if wound.cause.day else words


def take_scar(
    rules: Ruleset, hero: Hero, offer: Offer, name: str, *, story: bool = False, replacing: str | None = None
) -> Hero:
    """The Hero with one of the offered Injuries, which remembers the blow."""
    injury = make_injury(rules, pick(name, offer.injuries, "offered Injury"))
    return take_injury(rules, hero, replace(injury, token=not story, cause=offer.reason, entry=offer.entry), replacing)
