"""The whole log, a page at a time."""

from fastapi import APIRouter, Request, Response

from scarbook.web.forms import Asked
from scarbook.web.rendering import page
from scarbook.web.server.keys import AsGM

router = APIRouter()

PAGE = 40


@router.get("/log")
def log(request: Request, campaign: AsGM, form: Asked) -> Response:
    name, before = form.get("name") or None, form.number("before")
    entries = campaign.log(PAGE + 1, before=before, name=name)[::-1]
    older = entries[PAGE - 1].id if len(entries) > PAGE else None
    about = campaign.character(name) if name else None
    return page(request, campaign, "log/log.html", log=entries[:PAGE], older=older, before=before, about=about)
