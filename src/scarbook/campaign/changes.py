"""What an action changed, as data, each change for those who may know it. `wording` puts them into words."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from scarbook.bestiary import summary
from scarbook.characters import Character, attack_words
from scarbook.heroes_bane import Condition, Fighter, OneOff, Piece, Wound
from scarbook.heroes_bane.describe import label
from scarbook.rhuna import Hero, Injury
from scarbook.rulesets import BROKEN, COLLAPSED, DEATH_RISK, Ruleset, differences
from scarbook.steps import Audience, Change, Lasting, Step, Value

MOST_RULES_LISTED = 60
MOST_TABLES_LISTED = 6

_Difference = tuple[str, Any, Any]
_Changes = Iterator[tuple[Change, Audience]]


def character_changes(rules: Ruleset, before: Character, after: Character) -> list[Step]:
    """A step for each way in which a character changed."""
    found = [
        *_fighter(rules, before.fighter, after.fighter),
        *_hero(before.hero, after.hero),
        *_sheet(before, after),
    ]
    return [
        Step("", kind="change", audience=audience, who=after.id, change=replace(change, name=after.name))
        for change, audience in found
    ]


def rule_changes(before: Ruleset, after: Ruleset) -> list[Step]:
    """A step for each rule that changed, up to a number that can be read."""
    changed = _with_foes_whole(differences(before, after), before, after)
    # A whole workbook changes some 160 tables, which would bury the rest.
    tables = [path for path, _, _ in changed if path.startswith("injury_tables.")]
    left_out = set(tables[MOST_TABLES_LISTED:])
    shown = [one for one in changed if one[0] not in left_out][:MOST_RULES_LISTED]
    found = [Change("rule", _value(old), _value(new), of=path) for path, old, new in shown]
    if len(changed) > len(shown):
        found.append(Change("more rules", after=len(changed) - len(shown)))
    return [Step("", kind="change", change=change) for change in found]


def _with_foes_whole(changed: list[_Difference], before: Ruleset, after: Ruleset) -> list[_Difference]:
    """A foe that comes or goes is one change, and not one for each of its values."""
    gone = [(f"foes.{name}", summary(foe), None) for name, foe in before.foes.items() if name not in after.foes]
    new = [(f"foes.{name}", None, summary(foe)) for name, foe in after.foes.items() if name not in before.foes]
    inside = tuple(f"{path}." for path, _, _ in (*gone, *new))
    return [*(one for one in changed if not one[0].startswith(inside)), *gone, *new]


def _value(rule: Any) -> Value:
    return tuple(map(str, rule)) if isinstance(rule, list | tuple) else rule


def lasting(rules: Ruleset, held: Condition, *, for_gm: bool = True) -> Lasting:
    """How much of a condition is left, or what ends it."""
    rule = rules.conditions[held.name]
    if rule.secret and not for_gm:
        # Its amount would tell of more that has joined it in secret.
        return Lasting("unknown")
    if rule.lasts == "delayed":
        return Lasting("due", held.rounds, held.amount)
    if held.rounds or rule.lasts in ("rounds", "draining"):
        return Lasting("rounds", held.rounds or held.amount)
    if rule.daily_vigor:
        return Lasting("daily", amount=rule.daily_vigor * held.amount)
    if held.name == DEATH_RISK:
        return Lasting("settled")
    if rule.lasts == "treated":
        return Lasting("treated")
    if held.days:
        return Lasting("days" if held.wound else "set days", held.days)
    return Lasting("healed" if rule.on_wound and held.wound else "cleared")


def one_off_lasting(one: OneOff) -> Lasting:
    return Lasting("rounds", one.rounds) if one.rounds else Lasting("set days", one.days)


def _values(before: Any, after: Any, keys: tuple[str, ...], audience: Audience = "owner", of: str = "") -> _Changes:
    for key in keys:
        if (old := getattr(before, key)) != (new := getattr(after, key)):
            yield Change(key, old, new, of), audience


def _fighter(rules: Ruleset, before: Fighter, after: Fighter) -> _Changes:
    yield from _values(before, after, ("vigor", "morale", "max_vigor", "max_morale", "body"))
    yield from _values(before, after, ("traits",), "gm")
    if before.wounds != after.wounds:
        yield from _wounds(rules, before, after)
        for kind in before.penalties | after.penalties:
            if (old := before.penalties.get(kind, 0)) != (new := after.penalties.get(kind, 0)):
                yield Change("penalty", old, new, of=kind), "owner"
    yield from _conditions(rules, before, after)
    if before.one_offs != after.one_offs:
        yield from _one_offs(before, after)
    if before.armor != after.armor:
        yield from _armor(before.armor, after.armor)


def _wounds(rules: Ruleset, before: Fighter, after: Fighter) -> _Changes:
    def state(wound: Wound | None) -> str | None:
        return None if wound is None else "secret" if wound.secret else "open"

    old, new = ({wound.number: wound for wound in fighter.wounds} for fighter in (before, after))
    for number, wound in (old | new).items():
        if (was := state(old.get(number))) != (now := state(new.get(number))):
            change = Change("wound", was, now, of=label(rules, wound.band, wound.type, wound.location))
            yield change, "gm" if wound.secret else "owner"


def _conditions(rules: Ruleset, before: Fighter, after: Fighter) -> _Changes:
    def level(held: list[Condition]) -> object:
        return held and (len(held), held[-1].amount, held[-1].rounds)

    for name in dict.fromkeys(held.name for held in (*before.conditions, *after.conditions)):
        old, new = ([held for held in one.conditions if held.name == name] for one in (before, after))
        if level(old) == level(new):
            continue
        audience: Audience = "everyone" if name in (COLLAPSED, BROKEN) else "owner"
        # More of a secret condition is a new secret, even to someone who knows of the first.
        if any(held.secret for held in new or old) or (new and rules.conditions[name].secret):
            audience = "gm"
        was, now = (
            replace(lasting(rules, held[-1], for_gm=audience == "gm"), wounds=len(held)) if held else None
            for held in (old, new)
        )
        yield Change("condition", was, now, of=name), audience


def _one_offs(before: Fighter, after: Fighter) -> _Changes:
    old, new = ({one.name: one_off_lasting(one) for one in fighter.one_offs} for fighter in (before, after))
    for name in old | new:
        if old.get(name) != new.get(name):
            yield Change("condition", old.get(name), new.get(name), of=name), "owner"


def _armor(before: tuple[Piece, ...], after: tuple[Piece, ...]) -> _Changes:
    old_names, new_names = (tuple(piece.name for piece in armor) for armor in (before, after))
    if old_names != new_names:
        yield Change("pieces", old_names, new_names), "owner"
        return
    for old, new in zip(before, after, strict=True):
        yield from _values(
            old, new, ("durability", "max_durability", "protection", "defense", "adds", "worn"), of=new.name
        )


def _hero(before: Hero, after: Hero) -> _Changes:
    def state(injury: Injury | None) -> str | None:
        return None if injury is None else "in the bag" if injury.token else "story"

    yield from _values(before.hardship, after.hardship, ("fatigue", "strain", "wounds"))
    yield from _values(before, after, ("position", "armor", "health", "bag", "draw"))
    for name in dict.fromkeys((*before.banes, *after.banes)):
        if (name in before.banes) != (name in after.banes):
            yield Change("bane", name in before.banes, name in after.banes, of=name), "owner"
    old, new = ({injury.name: injury for injury in hero.injuries} for hero in (before, after))
    for name, injury in (old | new).items():
        if (was := state(old.get(name))) != (now := state(new.get(name))):
            yield Change("injury", was, now, of=name), "owner" if injury.private else "everyone"


def _attacks(before: Character, after: Character) -> _Changes:
    old, new = ({str(attack.name): attack_words(attack) for attack in one.attacks} for one in (before, after))
    if list(old) != list(new):
        yield Change("attacks", tuple(old), tuple(new)), "gm"
    for name, words in new.items():
        if old.get(name, words) != words:
            yield Change("attack", old[name], words, of=name), "gm"


def _sheet(before: Character, after: Character) -> _Changes:
    archiving = "archived" in (before.status, after.status)
    if before.status != after.status:
        yield Change("status", before.status, after.status), "gm" if archiving else "everyone"
    yield from _values(before, after, ("hidden",), "gm" if after.hidden else "everyone")
    yield from _values(before, after, ("name", "side", "player", "npc", "attack_bonus", "defense", "turns"), "gm")
    if before.mount != after.mount:
        yield Change("mounted", bool(before.mount), bool(after.mount)), "gm"
    if before.notes != after.notes:
        # The entry's facts hold both texts, which can be long.
        yield Change("notes"), "gm"
    if before.attacks != after.attacks:
        yield from _attacks(before, after)
    for offer in after.offers[len(before.offers) :]:
        yield Change("offer", after=offer.injuries), "owner"
