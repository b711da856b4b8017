"""Saved encounters: the list, building one and starting one."""

from fastapi import APIRouter, Request, Response

from scarbook.campaign import Campaign
from scarbook.campaign.actions import (
    Action,
    AddFoes,
    CopyFoe,
    CopySaved,
    EditFoe,
    SaveEncounter,
    SaveFoe,
    parse_action,
)
from scarbook.campaign.play.prepared import in_words, party_of, saved_with
from scarbook.characters import Sheet
from scarbook.names import fold
from scarbook.web.forms import Asked, Sent
from scarbook.web.pages.encounter.routes import ranks
from scarbook.web.pages.prepare import bestiary
from scarbook.web.pages.prepare.shelves import foe_address, foe_shelf, page_of
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()
router.include_router(bestiary.router)

_NOT_SAVED = "That encounter is not saved"


@router.get("/prepare")
def saved_encounters(request: Request, campaign: AsGM, asked: Asked) -> Response:
    state = campaign.state()
    shown = page_of(saved_with(state.prepared, asked.get("find")), asked)
    return page(request, campaign, "prepare/prepare.html", state=state, shown=shown, asked=asked, in_words=in_words)


@router.post("/prepare/do")
def do_and_open(campaign: AsGM, form: Sent) -> Response:
    """An action that makes an encounter or a foe, whose page then opens."""
    action = form.action()
    return done(form.once(campaign, lambda: campaign.do(action).title), _made_by(campaign, action))


def _made_by(campaign: Campaign, action: Action) -> str | None:
    match action:
        case SaveEncounter(name=name) | CopySaved(to=name):
            same = (saved for saved in campaign.state().prepared.values() if fold(saved.name) == fold(name))
            return next((f"/prepare/{saved.id}" for saved in same), None)
        case CopyFoe(to=name) | SaveFoe(to=str(name)) | EditFoe(rename=str(name)) | AddFoes(foes=Sheet(name=name)):
            return foe_address(fold(name))
    return None


@router.get("/prepare/{key}")
def saved_encounter(request: Request, campaign: AsGM, asked: Asked, key: str) -> Response:
    state = campaign.state()
    if key not in state.prepared:
        return page(request, campaign, "prepare/gone.html", missing=_NOT_SAVED)
    shelf = foe_shelf(state.rules, asked)
    return page(request, campaign, "prepare/saved.html", state=state, saved=state.prepared[key], shelf=shelf)


@router.get("/prepare/{key}/start")
def initiative(request: Request, campaign: AsGM, key: str) -> Response:
    state = campaign.state()
    if key not in state.prepared:
        return page(request, campaign, "prepare/gone.html", missing=_NOT_SAVED)
    party = party_of(state.characters, state.rules.settings.party)
    others = [one for one in state.characters.values() if one.status != "dead" and one not in party]
    context = {"state": state, "saved": state.prepared[key], "party": party, "others": others, "in_words": in_words}
    return page(request, campaign, "prepare/start.html", **context)


@router.post("/prepare/start")
def start(campaign: AsGM, form: Sent) -> Response:
    typed = {who: ranks(form, who) for who in (*form.all("members"), *form.all("_foes"))}
    initiative = {} if form.get("turns") == "no" else {who: each for who, each in typed.items() if each}
    action = parse_action(form.data() | {"initiative": initiative})
    return done(form.once(campaign, lambda: campaign.do(action, seen=form.number("_seen")).title), "/")
