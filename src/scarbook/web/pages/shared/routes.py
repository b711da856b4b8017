"""What every page relies on: signing in, live updates, the fate of a request, any action, undo and redo."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from scarbook.campaign import GM
from scarbook.web.forms import Sent
from scarbook.web.rendering import done
from scarbook.web.server.keys import AsGM, AsGMRegardless, PlayerId, key_of, remember, table_of

router = APIRouter()


@router.get("/gm/{link_key}")
def sign_in(request: Request, _: AsGMRegardless) -> Response:
    response = RedirectResponse("/", 303)
    remember(request, response, key_of(request))
    return response


@router.get("/events")
async def events(request: Request, _: AsGM) -> Response:
    live = table_of(request).live
    return live.stream(request, GM, key_of(request), live.stamp)


@router.post("/fate")
def fate(request: Request, _: AsGM, form: Sent) -> Response:
    return _fate(request, form.get("request"), GM)


@router.post("/play/{link_key}/fate")
def players_fate(request: Request, player: PlayerId, form: Sent) -> Response:
    return _fate(request, form.get("request"), player)


def _fate(request: Request, asked: str, viewer: str) -> Response:
    """What became of a request whose answer never reached its page."""
    table = table_of(request)
    if asked in table.under_way:
        return JSONResponse({"fate": "under way"})
    said = table.campaign.fate(asked, by=viewer)
    return JSONResponse({"fate": "not done" if said is None else "done", "say": said})


@router.post("/do")
def do(campaign: AsGM, form: Sent) -> Response:
    said = form.once(campaign, lambda: campaign.do(form.action(), seen=form.number("_seen")).title)
    return done(said, form.get("_go") if re.fullmatch(r"(/[a-z0-9]+)+|/", form.get("_go")) else None)


@router.post("/undo")
def undo(campaign: AsGM, form: Sent) -> Response:
    return done(form.once(campaign, lambda: campaign.undo(form.number("entry")).title))


@router.post("/redo")
def redo(campaign: AsGM, form: Sent) -> Response:
    return done(form.once(campaign, lambda: campaign.redo(form.number("entry")).title))


@router.post("/dismiss-replacement")
def dismiss_replacement(request: Request, _: AsGM, form: Sent) -> Response:
    table_of(request).live.dismiss_replacement(form.number("replacement") or 0)
    return done()
