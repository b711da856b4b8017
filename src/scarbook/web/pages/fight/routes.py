"""The fight: everyone at a glance, and landing a blow."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from msgspec.structs import replace

from scarbook.campaign import Campaign, Draft, Entry, sheet
from scarbook.campaign.actions import Hit
from scarbook.characters import Character
from scarbook.errors import BadInput, Stale
from scarbook.heroes_bane import anatomy
from scarbook.web.chances import blow_spreads
from scarbook.web.forms import Asked, Form, Sent
from scarbook.web.pages.fight import aiming
from scarbook.web.pages.fight.combatants import card, roster
from scarbook.web.pages.welcome.routes import welcome_page
from scarbook.web.rendering import page
from scarbook.web.server.keys import AsGM, note_stamp

router = APIRouter()

ATTACKS_SHOWN = 6


@router.get("/")
def fight(request: Request, campaign: AsGM, form: Asked) -> Response:
    state = campaign.state()
    if state.revision == 1 and not state.characters:
        return welcome_page(request, campaign)
    if "heroes bane" not in state.scene.games:
        return RedirectResponse("/rhuna", 303)
    return _screen(request, campaign, aiming.hit_from(form.data()), form)


@router.post("/blow")
def aim(request: Request, campaign: AsGM, form: Sent) -> Response:
    """Take in one more choice. As soon as there is a target, an attack and a location, the dice are rolled."""
    with campaign.writing():
        hit = aiming.in_play(campaign, aiming.pressed(campaign.state(), aiming.hit_from(form.data()), form))
        if hit.targets and hit.at and aiming.attack_of(hit):
            campaign.preview(hit)
    return _screen(request, campaign, hit, form)


@router.post("/blow/apply")
def apply(request: Request, campaign: AsGM, form: Sent) -> Response:
    """What is applied is what the sender saw, with anything that they typed just before pressing."""
    hit = aiming.hit_from(form.data())
    with campaign.writing():
        if draft := campaign.draft():
            seen = form.number("_entry")
            if seen not in (draft.entry.id, campaign.state().revision + 1):
                raise Stale("That preview is out of date, so nothing was done: here is the one that waits.")
            if seen != draft.entry.id or hit != _hit_of(campaign, draft):
                campaign.preview(hit)
    campaign.apply(request=form.request)
    return _screen(request, campaign, _next(hit), Form([("_keys", form.get("_keys")), ("_last", hit.at or "")]))


@router.post("/blow/discard")
def discard(request: Request, campaign: AsGM, form: Sent) -> Response:
    campaign.discard()
    kept = Form(pair for pair in form.pairs if pair[0] in ("target", "type", "attack", "by"))
    return _screen(request, campaign, aiming.hit_from(kept.data()), form)


def _next(hit: Hit) -> Hit:
    """The same attack on the same targets, ready for a repeat."""
    return Hit(hit.targets, hit.type, modifier=hit.modifier, rider=hit.rider, attack=hit.attack, by=hit.by)


def _hit_of(campaign: Campaign, draft: Draft) -> Hit:
    hit = aiming.in_play(campaign, aiming.hit_from(draft.entry.action))
    blow = aiming.blow_of(campaign, hit)
    return replace(hit, at=(blow and blow.at) or hit.at or "random")


def _screen(request: Request, campaign: Campaign, hit: Hit, form: Form) -> Response:
    """A blow that has been rolled is kept in the campaign. Until then, the choices so far are in the address."""
    note_stamp(request)
    draft = campaign.draft()
    rolled = _hit_of(campaign, draft) if draft else None
    if draft and rolled and rolled.targets and aiming.attack_of(rolled):
        hit, draft = rolled, _brought_up_to_date(campaign, draft, rolled)
    else:
        hit, draft = aiming.in_play(campaign, hit), None
    state = campaign.state()
    chosen = form.get("_attack") or form.get("_other") or form.get("_at")
    # Adding targets ends with the blow, or the next card tapped would share a hit meant for it alone.
    several = form.get("_several") == "yes" or form.get("_also") or (draft and len(hit.targets) > 1)
    screen = {
        "_several": "yes" if several else "",
        "_keys": "attack" if form.get("_pick") or form.get("_also") else "" if chosen else form.get("_keys"),
        "_last": form.get("_last") if not form.get("_pick") else "",
    }
    context = roster(state, hit.targets) | {"hit": hit, "draft": draft and draft.entry, "screen": screen, "here": "/"}
    if targets := [state.characters[one] for one in hit.targets if one in state.characters]:
        context |= _strike(campaign, hit, targets, draft, context, for_attack=screen["_keys"] == "attack")
    response = page(request, campaign, "fight/fight.html", targets=targets, card=card, log=_lately(campaign), **context)
    query = aiming.fields_of(_next(hit) if draft else hit) + [pair for pair in screen.items() if pair[1]]
    response.headers["content-location"] = f"/?{urlencode(query)}"
    return response


def _brought_up_to_date(campaign: Campaign, draft: Draft, hit: Hit) -> Draft:
    """What the same dice would do now, if a round has ended or the like since they were rolled."""
    if draft.entry.id <= campaign.state().revision:
        with suppress(BadInput, Stale):
            return replace(draft, entry=campaign.alternatives([hit])[0])
    return draft


def _lately(campaign: Campaign) -> list[Entry]:
    """The last few entries that have something to tell, which the passing of a turn has not."""
    return [entry for entry in campaign.log(6)[::-1] if entry.steps or entry.action["action"] != "next-turn"][:3]


def _strike(
    campaign: Campaign,
    hit: Hit,
    targets: list[Character],
    draft: Draft | None,
    present: dict[str, Any],
    *,
    for_attack: bool,
) -> dict[str, Any]:
    """Letters choose the attack straight after a target is picked, and the location from then on."""
    state, target = campaign.state(), targets[0]
    rules, blow, attack = state.rules, aiming.blow_of(campaign, hit), aiming.attack_of(hit)
    for_attack = for_attack or not blow
    saved = aiming.saved_attacks(state, present["standing"], target, present["turn"])
    shown = [choice for choice in saved if choice.likely][:ATTACKS_SHOWN]
    if (hit.attack or hit.by) and attack not in [choice.value for choice in shown]:
        who = state.characters[hit.by].name if hit.by and hit.by in state.characters else ""
        shown = [*shown[: ATTACKS_SHOWN - 1], aiming.Choice(who, hit.attack or hit.type or "attack", attack)]
    type_keys = aiming.letters(rules.types) if for_attack else {}
    saved_keys = aiming.letters((f"{one.name} {one.who}" for one in shown), type_keys.values()) if for_attack else {}

    body = anatomy(rules, target.fighter.body)
    part_keys = {} if for_attack else aiming.letters(body.parts.values())
    place_keys = {
        place: part_keys[part].upper() if place.startswith("right ") else part_keys[part]
        for place, part in body.parts.items()
        if part in part_keys
    }
    hurts = draft.entry.hurts.get(target.id, ()) if draft else ()
    struck = hurts[0].location if hurts else hit.at

    def control(place: str) -> dict[str, str]:
        keyed = {"data-key": place_keys[place]} if place in place_keys else {}
        pressed = {"role": "button", "tabindex": "0", "aria-pressed": str(place == struck).lower()}
        return {
            "data-for": "blow",
            "data-name": "_at",
            "data-value": place,
            "data-reveal": "natural" if hit.natural_20 else "result",
            **pressed,
            **keyed,
        }

    return {
        "target": sheet(rules, target),
        "blow": blow,
        "attack": attack,
        "saved": shown,
        "others": [choice for choice in saved if choice not in shown],
        "keys": {"types": type_keys, "saved": saved_keys, "parts": part_keys},
        "control": control,
        "spreads": blow_spreads(rules, target.fighter, blow) if blow and blow.type in rules.types and not draft else (),
        "choices": _natural_20(campaign, hit, target) if draft and hit.natural_20 else {},
    }


def _natural_20(campaign: Campaign, hit: Hit, target: Character) -> dict[str, Entry]:
    """What +1 and each move would do, with the same dice."""
    plain = replace(hit, natural_20="severity", override=None)
    (bonus,) = campaign.alternatives([plain])
    location = bonus.hurts[target.id][0].location
    body = anatomy(campaign.state().rules, target.fighter.body)
    moves = list(body.adjacent[location]) if location and len(hit.targets) == 1 else []
    entries = campaign.alternatives(replace(plain, natural_20=move) for move in moves)
    return {"severity": bonus, **dict(zip(moves, entries, strict=True))}
