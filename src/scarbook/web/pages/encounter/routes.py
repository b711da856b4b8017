"""Starting and ending an encounter, and its turn order."""

from math import inf

from fastapi import APIRouter, Request, Response

from scarbook.campaign import State
from scarbook.campaign.actions import parse_action
from scarbook.characters import is_foe
from scarbook.reading import Count, tidy
from scarbook.web.forms import Sent
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/encounter")
def encounter(request: Request, campaign: AsGM) -> Response:
    state = campaign.state()
    foes = [one for one in state.characters.values() if is_foe(state.rules, one)]
    return page(request, campaign, "encounter/encounter.html", foes=foes, places=_places(state))


@router.post("/encounter")
def arrange(campaign: AsGM, form: Sent) -> Response:
    """Start an encounter by initiative, or set its order by place. Those with no number take no turn."""
    state = campaign.state()
    running = state.scene.encounter
    typed = {one: form.get(f"_rank {one}") for one in form.all("members") or state.characters}
    ranks = {one: tidy(rank, Count, "place" if running else "initiative") for one, rank in typed.items() if rank}
    if running:
        was = _places(state)
        # Of two in one place, whoever moved there gets it.
        order = sorted(ranks, key=lambda one: (ranks[one], ranks[one] - was.get(one, inf)))
    else:
        order = sorted(ranks, key=lambda one: -ranks[one])
    return done(campaign.do(parse_action(form.data() | {"order": order}), request=form.request).title, "/")


def _places(state: State) -> dict[str, int]:
    order = state.scene.encounter.order if state.scene.encounter else ()
    living = (one for one in order if one in state.characters and state.characters[one].status != "dead")
    return {one: place for place, one in enumerate(living, 1)}
