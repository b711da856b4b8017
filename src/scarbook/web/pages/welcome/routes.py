"""Naming a new campaign and adding its heroes."""

from fastapi import APIRouter, Request, Response

from scarbook.campaign import Campaign
from scarbook.campaign.actions import parse_action
from scarbook.web.forms import Sent
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter()


def welcome_page(request: Request, campaign: Campaign) -> Response:
    """It names the file and its neighbors, since a mistyped name would otherwise look like a lost campaign."""
    file = campaign.path and campaign.path.resolve()
    beside = sorted(other.name for other in file.parent.glob("*.scarbook") if other != file) if file else []
    return page(request, campaign, "welcome/welcome.html", file=file, beside=beside)


@router.post("/welcome")
def welcome(campaign: AsGM, form: Sent) -> Response:
    """Name the campaign and add its heroes, or do neither."""
    heroes = [{"name": line} for line in form.get("_heroes").splitlines() if line.strip()]

    def deed() -> str:
        entry = campaign.do(form.action(), seen=form.number("_seen"))
        if heroes:
            campaign.do(parse_action({"action": "add", "characters": heroes}))
        return entry.title

    return done(form.once(campaign, deed))
