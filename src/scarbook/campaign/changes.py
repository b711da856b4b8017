"""What an action changed, in words, each line for those who may know it."""

from collections.abc import Iterator
from typing import Any

from scarbook.characters import Character
from scarbook.heroes_bane import Condition, Fighter, Piece
from scarbook.heroes_bane.describe import label
from scarbook.names import counted, listed
from scarbook.rhuna import Hero
from scarbook.rulesets import BROKEN, COLLAPSED, DEATH_RISK, Ruleset
from scarbook.steps import Audience, Step

_Lines = Iterator[tuple[str, Audience]]


def changes(rules: Ruleset, before: Character, after: Character) -> list[Step]:
    """The lines that say how a character changed."""
    lines = [
        *_fighter(rules, before.fighter, after.fighter),
        *_hero(before.hero, after.hero),
        *_sheet(before, after),
    ]
    return [Step(f"{after.name}: {text}", None, None, "change", audience, after.id) for text, audience in lines]


def time_left(rules: Ruleset, held: Condition, *, for_gm: bool = True) -> str:
    """How much of a condition is left, or what ends it."""
    rule = rules.conditions[held.name]
    if rule.secret and not for_gm:
        # Its amount would tell of more that has joined it in secret.
        return "the GM knows how badly"
    if rule.lasts == "delayed":
        return f"{held.amount} due in {counted(held.rounds, 'round')}"
    if rule.lasts in ("rounds", "draining"):
        return counted(held.rounds or held.amount, "round")
    if rule.daily_vigor:
        return f"{rule.daily_vigor * held.amount} Vigor a day"
    if held.name == DEATH_RISK:
        return "the GM decides"
    if rule.lasts == "treated":
        return "until treated"
    if held.days:
        return f"at least {counted(held.days, 'day')}"
    return "until the wound heals" if rule.on_wound and held.wound else "until cleared"


def _moved(audience: Audience, before: Any, after: Any, titles: dict[str, str], unset: str = "none") -> _Lines:
    for key, title in titles.items():
        old, new = getattr(before, key), getattr(after, key)
        if old != new:
            yield f"{title} {unset if old is None else old} → {unset if new is None else new}", audience


def _fighter(rules: Ruleset, before: Fighter, after: Fighter) -> _Lines:
    titles = {"vigor": "Vigor", "morale": "Morale", "max_vigor": "maximum Vigor", "max_morale": "maximum Morale"}
    yield from _moved("owner", before, after, titles | {"body": "body"})
    if before.wounds != after.wounds:
        old, new = ({wound.number: wound for wound in fighter.wounds} for fighter in (before, after))
        for number, wound in (old | new).items():
            if number in old and number in new:
                if not old[number].secret or wound.secret:
                    continue
                event = "comes to light"
            else:
                event = "new wound" if number in new else "healed"
            text = f"{event}, {label(rules, wound.band, wound.type, wound.location)}"
            yield text, "gm" if wound.secret else "owner"
        for kind in before.penalties | after.penalties:
            if (was := before.penalties.get(kind, 0)) != (now := after.penalties.get(kind, 0)):
                yield f"{kind} penalty {was} → {now}", "owner"
    yield from _conditions(rules, before, after)
    if before.armor != after.armor:
        yield from _armor(before.armor, after.armor)


def _conditions(rules: Ruleset, before: Fighter, after: Fighter) -> _Lines:
    for name in dict.fromkeys(held.name for held in (*before.conditions, *after.conditions)):
        old, new = ([held for held in one.conditions if held.name == name] for one in (before, after))
        audience: Audience = "everyone" if name in (COLLAPSED, BROKEN) else "owner"
        # More of a secret condition is a new secret, even to someone who knows of the first.
        if any(held.secret for held in new or old) or (new and rules.conditions[name].secret):
            audience = "gm"
        if not new:
            yield f"{name} ends", audience
        elif len(old) != len(new) or (old[-1].amount, old[-1].rounds) != (new[-1].amount, new[-1].rounds):
            wounds = f" from {len(new)} wounds" if len(new) > 1 else ""
            left = "" if name in (COLLAPSED, BROKEN) else f" ({time_left(rules, new[-1])})"
            yield f"{name}{wounds}{left}", audience


def _armor(before: tuple[Piece, ...], after: tuple[Piece, ...]) -> _Lines:
    if [piece.name for piece in before] != [piece.name for piece in after]:
        yield f"armor is now {listed([piece.name for piece in after], 'and') or 'none'}", "owner"
        return
    for old, new in zip(before, after, strict=True):
        if old.durability != new.durability:
            destroyed = ", destroyed" if new.durability == 0 else ""
            yield f"{new.name} Durability {old.durability} → {new.durability}{destroyed}", "owner"
        yield from _moved("owner", old, new, {"protection": f"{new.name} Protection"}, "its material's")
        if old.worn != new.worn:
            yield f"{'puts on' if new.worn else 'takes off'} the {new.name}", "owner"


def _hero(before: Hero, after: Hero) -> _Lines:
    track = {"fatigue": "Fatigue", "strain": "Strain", "wounds": "Wounds"}
    yield from _moved("owner", before.hardship, after.hardship, track)
    yield from _moved("owner", before, after, {"position": "Position", "armor": "Clash armor", "health": "Health"})
    yield from _moved("owner", before, after, {"bag": "bag", "draw": "draw"}, "the sample")
    old, new = ({injury.name: injury for injury in hero.injuries} for hero in (before, after))
    for name, injury in (old | new).items():
        audience: Audience = "owner" if injury.private else "everyone"
        if name not in new:
            yield f"no longer has {name}", audience
        elif name not in old or old[name].token != injury.token:
            yield f"{name}, {'with its token in the bag' if injury.token else 'as story with no token'}", audience


def _sheet(before: Character, after: Character) -> _Lines:
    if before.status != after.status:
        yield after.status, "gm" if "archived" in (before.status, after.status) else "everyone"
    if before.hidden != after.hidden:
        yield ("hidden", "gm") if after.hidden else ("appears", "everyone")
    titles = {
        "name": "name",
        "side": "side",
        "player": "player",
        "attack_bonus": "attack bonus",
        "defense": "Defense",
    }
    yield from _moved("gm", before, after, titles)
    if before.notes != after.notes:
        yield "notes changed", "gm"
    if before.attacks != after.attacks:
        yield f"attacks are now {listed([str(attack.name) for attack in after.attacks], 'and') or 'none'}", "gm"
    for offer in after.offers[len(before.offers) :]:
        yield f"a scar is offered: {listed(offer.injuries)}, or none", "owner"
