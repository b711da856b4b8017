"""The WorldKeeper's screen: calling for a draw, judging it, and telling the Flare."""

from typing import Any

from fastapi import APIRouter, Request, Response

from scarbook.campaign import Campaign, draw_purpose, sheet
from scarbook.campaign.actions import Perform, parse_action
from scarbook.characters import is_foe
from scarbook.errors import Stale
from scarbook.rhuna import at_limit
from scarbook.web.forms import Form, Sent
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/rhuna")
def rhuna(request: Request, campaign: AsGM) -> Response:
    state = campaign.state()
    drafts = {draft.purpose: draft.entry for draft in campaign.drafts()}
    heroes = [
        (sheet(state.rules, one), drafts.get(draw_purpose(one.id)), at_limit(state.rules, one.hero))
        for one in state.characters.values()
        if draw_purpose(one.id) in drafts or (one.status != "dead" and not is_foe(state.rules, one))
    ]
    log = [entry for entry in campaign.log(40)[::-1] if entry.succeeded is not None and entry.standing == "live"]
    return page(request, campaign, "rhuna/rhuna.html", heroes=heroes, log=log[:5])


@router.post("/rhuna/draw")
def draw(campaign: AsGM, form: Sent) -> Response:
    """Draw for a Hero, call on them to draw, or change the draw that waits."""
    with campaign.writing():
        if form.get("_waiting"):
            _still_waiting(campaign, form)
        campaign.draw(_performance(form, form.data()))
    return done()


@router.post("/rhuna/judge")
def judge(campaign: AsGM, form: Sent) -> Response:
    data = form.data()
    if other := form.get("_impact"):
        is_note = not other[0].isdigit() and ":" not in other
        data["impact"] = f"{form.get('impact')}: {other}" if is_note else other
    with campaign.writing():
        _still_waiting(campaign, form)
        campaign.do(_performance(form, data), request=form.request)
    return done()


@router.post("/rhuna/cancel")
def cancel(campaign: AsGM, form: Sent) -> Response:
    campaign.discard(draw_purpose(form.get("name")))
    return done()


def _performance(form: Form, data: dict[str, Any]) -> Perform:
    action = parse_action({**({"clash": {}} if form.get("_clash") else {}), **data, "action": "perform"})
    assert isinstance(action, Perform)
    return action


def _still_waiting(campaign: Campaign, form: Form) -> None:
    """With no draw waiting, a judgment would make one of its own."""
    if campaign.draft(draw_purpose(form.get("name"))) is None:
        raise Stale("That draw has been judged or put away already.")
