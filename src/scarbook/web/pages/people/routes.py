"""Making characters, and each one's sheet and history."""

from fastapi import APIRouter, Request, Response

from scarbook.campaign import sheet
from scarbook.campaign.actions import parse_action
from scarbook.campaign.history import history
from scarbook.heroes_bane import anatomy
from scarbook.rhuna import at_limit
from scarbook.web.forms import Sent
from scarbook.web.pages.people.catalogue import catalogue
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()

ARCHIVED_SHOWN = 200


@router.get("/people")
def people(request: Request, campaign: AsGM) -> Response:
    state = campaign.state()
    sheets = [sheet(state.rules, one) for one in state.characters.values()]
    return page(
        request, campaign, "people/people.html", sheets=sheets, archived=campaign.archived()[::-1][:ARCHIVED_SHOWN]
    )


@router.post("/people/foes")
def add_foes(campaign: AsGM, form: Sent) -> Response:
    foes = {"name": form.get("foe").title(), **form.data()}
    return done(campaign.do(parse_action({"action": "add", "characters": foes}), request=form.request).title)


@router.get("/people/{name}")
def person(request: Request, campaign: AsGM, name: str) -> Response:
    rules, character = campaign.state().rules, campaign.character(name)
    return page(
        request,
        campaign,
        "people/person.html",
        one=sheet(rules, character),
        own=character.hero,
        full=at_limit(rules, character.hero),
        places=list(anatomy(rules, character.fighter.body).parts),
        history=history(campaign, character.id),
    )


@router.get("/people/{name}/injuries")
def injuries(request: Request, campaign: AsGM, name: str) -> Response:
    rules, character = campaign.state().rules, campaign.character(name)
    one, full = sheet(rules, character), at_limit(rules, character.hero)
    return page(request, campaign, "people/injuries.html", one=one, full=full, catalogue=catalogue(rules))
