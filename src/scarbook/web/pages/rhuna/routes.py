"""The WorldKeeper's screen: calling for a draw, judging it, and telling the Flare."""

from typing import Any

from fastapi import APIRouter, Request, Response

from scarbook.campaign import Campaign, draw_purpose
from scarbook.campaign.actions import Perform, parse_action
from scarbook.campaign.calls import Call
from scarbook.characters import Character
from scarbook.errors import Stale
from scarbook.names import listed
from scarbook.reading import load
from scarbook.rhuna import ANOTHER
from scarbook.web.forms import Form, Sent
from scarbook.web.pages.rhuna.performers import performers, what_waits
from scarbook.web.pages.shared.shown import require_shown
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()

ENTRIES_SEARCHED = 40
PERFORMANCES_SHOWN = 5


@router.get("/rhuna")
def rhuna(request: Request, campaign: AsGM) -> Response:
    with campaign.reading():
        state, heroes = campaign.state(), performers(campaign)
        judged = campaign.performances(PERFORMANCES_SHOWN, among=ENTRIES_SEARCHED)
    return page(request, campaign, "rhuna/rhuna.html", state=state, heroes=heroes, judged=judged)


@router.post("/rhuna/draw")
def draw(campaign: AsGM, form: Sent) -> Response:
    """Draw for a Hero, call on them to draw, or change the draw that waits."""

    def deed() -> str:
        _hero_as_shown(campaign, form)
        return campaign.draw(_performance(form)).entry.title

    form.once(campaign, deed)
    return done()


@router.post("/rhuna/call")
def call(campaign: AsGM, form: Sent) -> Response:
    def deed() -> str:
        drafts = campaign.call(load(form.data(), Call))
        return f"Called on {listed([campaign.character(one.entry.action['name']).name for one in drafts], 'and')}"

    return done(form.once(campaign, deed))


@router.post("/rhuna/judge")
def judge(campaign: AsGM, form: Sent) -> Response:
    def deed() -> str:
        hero = _hero_as_shown(campaign, form)
        # With no draw waiting, a judgment would make one of its own.
        if campaign.draft(draw_purpose(hero.id)) is None:
            raise Stale("That draw has been judged or put away already.")
        return campaign.do(_performance(form)).title

    form.once(campaign, deed)
    return done()


@router.post("/rhuna/cancel")
def cancel(campaign: AsGM, form: Sent) -> Response:
    def deed() -> str:
        hero = _hero_as_shown(campaign, form)
        campaign.discard(draw_purpose(hero.id))
        return f"{hero.name}'s draw is put away"

    form.once(campaign, deed)
    return done()


def _hero_as_shown(campaign: Campaign, form: Form) -> Character:
    """The Hero that a form is for, provided that it showed the draw which waits for them now."""
    hero = campaign.character(form.get("name"))
    draft = campaign.draft(draw_purpose(hero.id))
    since = "has changed since this screen showed it" if draft else "has been judged or put away already"
    require_shown(form, what_waits(draft), f"{hero.name}'s draw {since}, so nothing was done.")
    return hero


def _performance(form: Form) -> Perform:
    data = form.data()
    if came_out := form.get("_came_out"):
        data["redraws"] = [*form.all("redraws"), f"{ANOTHER}:{came_out}"]
    clash: dict[str, Any] = {"clash": {}} if form.get("_clash") else {}
    action = parse_action(clash | data | {"action": "perform"})
    assert isinstance(action, Perform)
    return action
