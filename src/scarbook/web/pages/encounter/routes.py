"""Starting and ending an encounter, and its turn order."""

import re
from collections import defaultdict
from math import inf

from fastapi import APIRouter, Request, Response

from scarbook.campaign import State
from scarbook.campaign.actions import parse_action
from scarbook.campaign.play.initiative import Rank
from scarbook.reading import tidy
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
        standing={one.id: one.name for one in living if one.status == "in the fight"},
        riding=[(one, mount) for one in living if (mount := state.characters.get(one.mount or ""))],
        living=sorted(living, key=lambda character: places.get(character.id, [inf])),
        left_out=[character for character in living if state.scene.encounter and character.id not in members],
        leaving=[character for character in everyone if character.id in members and character.npc],
    )


@router.post("/encounter")
def arrange(campaign: AsGM, form: Sent) -> Response:
    def deed() -> str:
        action = parse_action(form.data() | {"order": _order(campaign.state(), form)})
        return campaign.do(action, seen=form.number("_seen")).title

    return done(form.once(campaign, deed), "/")


def _order(state: State, form: Form) -> list[str]:
    """By initiative for a new encounter, or by place for one that is going. Each number typed is one turn."""
    turns = [(rank, who) for who in form.all("members") or state.characters for rank in ranks(form, who)]
    if state.scene.encounter is None:
        return [who for _, who in sorted(turns, key=lambda turn: -turn[0])]
    was = _places(state)

    def place(turn: tuple[int, str]) -> tuple[int, float]:
        rank, who = turn
        # Of two in one place, whoever moved there gets it.
        return rank, min((rank - old for old in was.get(who, ())), key=abs, default=-inf)

    return [who for _, who in sorted(turns, key=place)]


def ranks(form: Form, who: str) -> list[int]:
    """The numbers that were typed for someone's turns."""
    field = f"_rank {who}"
    return [tidy(typed, Rank, field) for typed in re.split("[,;]", form.get(field)) if typed.strip()]


def _places(state: State) -> dict[str, list[int]]:
    order = state.scene.encounter.order if state.scene.encounter else ()
    places = defaultdict(list)
    living = (who for who in order if who in state.characters and not state.characters[who].dead)
    for place, who in enumerate(living, 1):
        places[who].append(place)
    return dict(places)
