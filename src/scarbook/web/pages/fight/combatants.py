"""The combatants as the fight screen lists them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from scarbook.campaign import State
from scarbook.campaign.play.turns import mount_of, sharing_turn
from scarbook.characters import Character
from scarbook.heroes_bane import pressing
from scarbook.rulesets import DEATH_RISK, Ruleset
from scarbook.web.pages.fight.choice import turn_now
from scarbook.web.pages.shared.sheets import sheet_of
from scarbook.web.rendering import render, templates

CARD_KEYS = "1234567890-"


def roster(state: State, targets: Sequence[str]) -> dict[str, Any]:
    """Who stands and who is folded away, whose turn it is, and the keys that pick them."""
    encounter = state.scene.encounter
    order = {one: at for at, one in enumerate(dict.fromkeys(encounter.order if encounter else ()))}
    members = {one.id for one in state.taking_part()}
    everyone = sorted(state.characters.values(), key=lambda one: (order.get(one.id, len(order)), one.npc))
    standing, folded = list[Character](), list[Character]()
    for one in everyone:
        (standing if one.id in members and one.takes_turns else folded).append(one)
    turn = state.characters.get(turn_now(state).of or "")
    return {
        "standing": standing,
        "folded": folded,
        "turn": turn,
        "acting": {one.id: one.name for one in sharing_turn(state.characters, turn)} if turn else {},
        "mounts": {one.id: mount.name for one in everyone if (mount := mount_of(state.characters, one))},
        # The fallen keep their keys, so that no one else's changes under the GM's fingers.
        "card_keys": dict(zip((one.id for one in everyone if one.id in members), CARD_KEYS, strict=False)),
        "arrows": _neighbors([one.id for one in standing], targets),
        "urgent": _urgent(state.rules, folded),
    }


def _neighbors(ids: list[str], targets: Sequence[str]) -> dict[str, str]:
    if not ids:
        return {}
    at = ids.index(targets[-1]) if targets and targets[-1] in ids else None
    return {"ArrowLeft": ids[(at or 0) - 1], "ArrowRight": ids[0 if at is None else (at + 1) % len(ids)]}


def _urgent(rules: Ruleset, folded: list[Character]) -> Counter[str]:
    """How many of those out of sight have each condition that cannot wait."""
    counts = Counter[str]()
    for one in folded:
        if one.status != "dead":
            risks = [held for held in one.fighter.conditions if held.name == DEATH_RISK]
            counts.update(list(dict.fromkeys(held.name for held in (*risks, *pressing(rules, one.fighter)))))
    return counts


@lru_cache(maxsize=2048)
def card(rules: Ruleset, character: Character, mount: str | None = None) -> Markup:
    """A blow changes one card in fifty."""
    return Markup(render("fight/card.html", rules=rules, one=sheet_of(rules, character), mount=mount))


@lru_cache(maxsize=2048)
def card_marks(character_id: str, key: str | None, chosen: bool, has_turn: bool, adds: bool) -> Markup:
    """The attributes that make a card a button, which picks its character or `adds` them to the targets."""
    marks = {
        "id": f"card-{character_id}",
        "class": "card",
        "form": "blow",
        "name": "also" if adds else "pick",
        "value": character_id,
        "aria-pressed": str(chosen).lower(),
        "aria-current": "true" if has_turn else None,
        "data-shift-name": "also",
        "data-still": "",
        "data-reveal": "" if adds else "strike",
        "data-follow": "" if chosen else None,
        "data-key": key,
    }
    return Markup(templates.call_filter("xmlattr", marks))
