"""The blow that the GM is putting together: a `Hit` that may still lack its target, its attack or its location."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scarbook.campaign import Campaign, State
from scarbook.campaign.actions import Hit, parse_action
from scarbook.characters import Character
from scarbook.errors import BadInput
from scarbook.heroes_bane import Blow, Override, anatomy
from scarbook.rulesets import Attack
from scarbook.rulesets.places import ROLLED
from scarbook.web.forms import Form

ROLL_KEY = "r"


class Choice(Struct, frozen=True):
    """An attack to offer. `value` holds the fields of a `Hit` that name it."""

    who: str
    name: str
    value: str
    likely: bool = True


def hit_from(data: dict[str, Any]) -> Hit:
    if isinstance(rider := data.get("rider"), dict) and "type" not in rider:
        data = data | {"rider": None}
    hit = parse_action({"target": [], **data, "action": "hit"})
    assert isinstance(hit, Hit)
    return replace(hit, target=hit.targets)


def fields_of(hit: Hit) -> list[tuple[str, Any]]:
    """A hit as the fields of a form or an address."""

    def flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from flat(f"{name}.{key}" if name else key, inner)
        else:
            yield from ((name, one) for one in (value if isinstance(value, list | tuple) else [value]))

    return [field for field in flat("", msgspec.to_builtins(hit)) if field[0] != "action"]


def attack_of(hit: Hit) -> str:
    return urlencode({key: value for key in ("by", "attack", "type") if (value := getattr(hit, key))})


def in_play(campaign: Campaign, hit: Hit) -> Hit:
    """The hit with everyone named by id, and without those who have left since."""

    def ids(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            with suppress(BadInput):
                if (found := campaign.character(name)).status != "archived":
                    yield found.id

    hit = replace(hit, target=tuple(dict.fromkeys(ids(hit.targets))), by=next(ids([hit.by] if hit.by else []), None))
    return hit if blow_of(campaign, hit) else replace(hit, by=None, attack=None, type=None)


def blow_of(campaign: Campaign, hit: Hit) -> Blow | None:
    """`None` until there is an attack."""
    if not attack_of(hit):
        return None
    try:
        return hit.blow(campaign.state().rules, campaign.character(hit.by) if hit.by else None)[0]
    except BadInput:
        return None


def pressed(state: State, hit: Hit, form: Form) -> Hit:
    """The hit after the button that was pressed."""
    before = hit
    if picked := form.get("_pick"):
        hit = replace(hit, target=(picked,))
    if also := form.get("_also"):
        hit = replace(hit, target=_toggled(hit.targets, also) or hit.targets)
    if form.get("_several") == "no":
        hit = replace(hit, target=hit.targets[:1])
    if attack := form.get("_attack") or form.get("_other"):
        named = dict(parse_qsl(attack))
        hit = replace(hit, by=named.get("by"), attack=named.get("attack"), type=named.get("type"))
        if attack_of(before) not in ("", attack_of(hit)):
            hit = replace(hit, modifier=None, rider=None)
    elif picked and picked == hit.by and not hit.at:
        hit = replace(hit, by=None, attack=None, type=None)
    hit = replace(hit, at=form.get("_at") or hit.at)
    if (hit.targets, attack_of(hit), hit.at) != (before.targets, attack_of(before), before.at):
        hit = _begun_again(state, hit)
    if choice := form.get("_natural_20"):
        hit = replace(hit, natural_20=None if choice == "no" else choice)
    if effect := form.get("_skip"):
        override = hit.override or Override()
        hit = replace(hit, override=replace(override, skip=_toggled(override.skip, effect)))
    return replace(hit, override=None) if hit.override == Override() else hit


def _begun_again(state: State, hit: Hit) -> Hit:
    """Overrides and a moved natural 20 were about another result, and a new target may lack the location."""
    bodies = [state.characters[one].fighter.body for one in hit.targets if one in state.characters]
    fits = hit.at in ROLLED or all(hit.at in anatomy(state.rules, body).parts for body in bodies)
    dice = {name: face for name, face in hit.dice.items() if _target_number(name) <= len(hit.targets)}
    at = hit.at if fits else "random"
    return replace(hit, override=None, natural_20=hit.natural_20 and "severity", at=at, dice=dice)


def _target_number(die_name: str) -> int:
    numbered = re.search(r" #([0-9]+)$", die_name)
    return int(numbered[1]) if numbered else 1


def _toggled(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return tuple(one for one in items if one != item) if item in items else (*items, item)


def saved_attacks(
    state: State, standing: Sequence[Character], target: Character, turn: Character | None
) -> list[Choice]:
    """The likeliest first: those of whoever's turn it is, then of the target's enemies. Six bandits offer one club."""
    alike: dict[tuple[str, Attack], list[Character]] = {}
    for one in sorted(standing, key=lambda one: (one is not turn, one.side == target.side)):
        if one is not target:
            kind = one.name if one is turn else one.name.rstrip("0123456789").strip() or one.name
            for attack in one.attacks:
                alike.setdefault((kind, attack), []).append(one)
    choices = []
    for (kind, attack), (first, *others) in alike.items():
        name = str(attack.name)
        likely = first is turn or first.side != target.side
        preset = state.rules.attacks.get(name)
        # No one has said which of them struck, so the log should not either.
        if others and preset and replace(preset, name=name) == attack:
            choices.append(Choice(kind, name, urlencode({"attack": name}), likely))
        else:
            choices.append(Choice(first.name, name, urlencode({"by": first.id, "attack": name}), likely))
    return choices


def letters(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A key for each name: its initial if that is free, else another of its letters, else any.

    >>> letters(["head", "hand", "neck"])
    {'head': 'h', 'neck': 'n', 'hand': 'a'}
    """
    names, keys = list(dict.fromkeys(names)), dict[str, str]()
    free = [letter for letter in "abcdefghijklmnopqrstuvwxyz" if letter not in (ROLL_KEY, *taken)]
    for reach in (1, None):
        for name in names:
            wanted = (name.lower() + "".join(free))[:reach]
            if name not in keys and (key := next((letter for letter in wanted if letter in free), None)):
                keys[name] = key
                free.remove(key)
    return keys
