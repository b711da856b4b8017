"""The whole log, searched and a page at a time."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from scarbook.campaign import Campaign
from scarbook.campaign.views.search import Day, log_page
from scarbook.reading import tidy
from scarbook.web.forms import Asked
from scarbook.web.rendering import page
from scarbook.web.server.keys import AsGM

router = APIRouter()

PAGE = 40


@router.get("/log")
def log(request: Request, campaign: AsGM, form: Asked) -> Response:
    about = campaign.character(form.get("name")) if form.get("name") else None
    asked = {"name": about.id if about else "", "search": form.get("search")}
    day = tidy(form.get("day"), Day, "day") if form.get("day") else None
    before = _after_the_end_of(campaign, day) if day else form.number("before")
    read = partial(campaign.log, name=asked["name"] or None, search=asked["search"])
    return page(
        request,
        campaign,
        "log/log.html",
        log=log_page(read, PAGE, before, form.number("after")),
        about=about,
        asked=asked,
        day=day,
        archived=campaign.archived_names(),
        address=f"/log?{urlencode(asked)}",
    )


def _after_the_end_of(campaign: Campaign, day: int) -> int | None:
    """The page runs from new to old, so a day is at its top when it starts from that day's last entry."""
    return campaign.last_before_day(day + 1) + 1 if day < campaign.state().scene.day else None
