"""Starting and ending an encounter, and its turn order."""

from fastapi import APIRouter, Request, Response

from scarbook.campaign.actions import parse_action
from scarbook.characters import is_foe
from scarbook.reading import Count, tidy
from scarbook.web.forms import Sent
from scarbook.web.rendering import done, page
from scarbook.web.roles import AsGM

router = APIRouter()


@router.get("/encounter")
def encounter(request: Request, campaign: AsGM) -> Response:
    state = campaign.state()
    foes = [one for one in state.characters.values() if is_foe(state.rules, one)]
    return page(request, campaign, "encounter.html", foes=foes)


@router.post("/encounter")
def arrange(campaign: AsGM, form: Sent) -> Response:
    """Start an encounter or set its order. The highest initiative goes first, and those with none take no turn."""
    typed = {one: form.get(f"_initiative {one}") for one in campaign.state().characters}
    rolled = {one: tidy(number, Count, "initiative") for one, number in typed.items() if number}
    data = form.data()
    members = form.all("members") or list(rolled)
    order = sorted((one for one in members if one in rolled), key=lambda one: -rolled[one])
    return done(campaign.do(parse_action(data | {"order": order}), request=form.request).title, "/")
