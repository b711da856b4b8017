"""Starting and ending an encounter, and its turn order."""

from math import inf

from fastapi import APIRouter, Request, Response

from scarbook.campaign import State
from scarbook.campaign.actions import parse_action
from scarbook.characters import is_foe
from scarbook.reading import Count, tidy
from scarbook.web.forms import Form, Sent
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/encounter")
def encounter(request: Request, campaign: AsGM) -> Response:
    state = campaign.state()
    everyone, places = state.characters.values(), _places(state)
    members = state.scene.encounter.members if state.scene.encounter else ()
    living = [character for character in everyone if character.status != "dead"]
    return page(
        request,
        campaign,
        "encounter/encounter.html",
        state=state,
        scene=state.scene,
        places=places,
        living=sorted(living, key=lambda character: places.get(character.id, inf)),
        leaving=[character for character in everyone if character.id in members and is_foe(state.rules, character)],
    )


@router.post("/encounter")
def arrange(campaign: AsGM, form: Sent) -> Response:
    def deed() -> str:
        action = parse_action(form.data() | {"order": _order(campaign.state(), form)})
        return campaign.do(action, seen=form.number("_seen")).title

    return done(form.once(campaign, deed), "/")


def _order(state: State, form: Form) -> list[str]:
    """By initiative for a new encounter, or by place for one that is going. Those with no number take no turn."""
    typed = {id: form.get(f"_rank {id}") for id in form.all("members") or state.characters}
    ranks = {id: tidy(rank, Count, f"_rank {id}") for id, rank in typed.items() if rank}
    if state.scene.encounter is None:
        return sorted(ranks, key=lambda id: -ranks[id])
    was = _places(state)
    # Of two in one place, whoever moved there gets it.
    return sorted(ranks, key=lambda id: (ranks[id], ranks[id] - was.get(id, inf)))


def _places(state: State) -> dict[str, int]:
    order = state.scene.encounter.order if state.scene.encounter else ()
    living = (id for id in order if id in state.characters and state.characters[id].status != "dead")
    return {id: place for place, id in enumerate(living, 1)}
