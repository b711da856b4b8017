"""After the fight: triage, and letting days pass."""

from fastapi import APIRouter, Request, Response

from scarbook.campaign import SheetView, sheet
from scarbook.campaign.actions import parse_action
from scarbook.campaign.actions.clock import Untreated
from scarbook.errors import BadInput
from scarbook.rhuna import at_limit
from scarbook.rulesets import DEATH_RISK
from scarbook.web.forms import Asked
from scarbook.web.rendering import page
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/care")
def care(request: Request, campaign: AsGM, form: Asked) -> Response:
    state = campaign.state()
    living = [one for one in state.characters.values() if one.status != "dead"]
    sheets = [sheet(state.rules, one) for one in living]
    asked = {
        "days": form.get("_days") or form.get("days") or "1",
        "rest": form.get("rest") or "yes",
        "restless": [one for one in form.all("restless") if one in state.characters],
        "first": form.get("first") or None,
    }
    preview, problem, untreated = None, "", False
    try:
        preview = campaign.rehearse(parse_action({"action": "pass-days", **asked}))
    except BadInput as error:
        problem, untreated = str(error), isinstance(error, Untreated)
    mending = [(one, hurt) for one in sheets if not one.gm["foe"] for hurt in one.wounds if hurt.days_left]
    return page(
        request,
        campaign,
        "care/care.html",
        sheets=sorted(sheets, key=_urgency),
        full={one.id for one in living if at_limit(state.rules, one.hero)},
        mending=sorted(mending, key=lambda pair: -(pair[1].days_left or 0)),
        asked=asked,
        preview=preview,
        problem=problem,
        untreated=untreated,
    )


def _urgency(one: SheetView) -> tuple[bool, ...]:
    pressing = any(held.pressing for held in one.condition_details)
    return DEATH_RISK not in one.conditions, not pressing, one.gm["foe"], not one.offers, not one.down
