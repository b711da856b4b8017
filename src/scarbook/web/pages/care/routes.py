"""After the fight: triage, and letting days pass."""

from fastapi import APIRouter, Request, Response

from scarbook.campaign.actions import parse_action
from scarbook.campaign.actions.hunger import DEPRIVED
from scarbook.errors import BadInput
from scarbook.fields import in_words
from scarbook.rulesets import DEATH_RISK
from scarbook.web.forms import Asked
from scarbook.web.pages.care.patients import is_drained, on_the_mend, patients
from scarbook.web.pages.shared.sheets import sheet_of
from scarbook.web.rendering import page
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/care")
def care(request: Request, campaign: AsGM, form: Asked) -> Response:
    with campaign.reading():
        state = campaign.state()
        asked = {
            "days": form.get("_days") or form.get("days") or "1",
            "rest": form.get("rest") or "yes",
            "restless": [id for id in form.all("restless") if id in state.characters],
            "first": form.get("first") or None,
        }
        try:
            preview, refusal = campaign.rehearse(parse_action({"action": "pass-days", **asked})), None
        except BadInput as error:
            preview, refusal = None, error
    living = [sheet_of(state.rules, one) for one in state.characters.values() if one.status != "dead"]
    party = [one for one in living if not one.gm["foe"]]
    can_hunger = party if DEPRIVED in state.rules.conditions else []
    in_triage = patients(state.rules, living)
    seen_to = {patient.sheet.id for patient in in_triage}
    return page(
        request,
        campaign,
        "care/care.html",
        state=state,
        scene=state.scene,
        living=living,
        party=party,
        hungry=[one for one in can_hunger if DEPRIVED in one.conditions],
        fed=[one for one in can_hunger if DEPRIVED not in one.conditions],
        death_risk=any(DEATH_RISK in one.conditions for one in living),
        patients=in_triage,
        is_drained=is_drained,
        only_drained=[one for one in party if is_drained(one) and one.id not in seen_to],
        mending=on_the_mend(living),
        asked=asked,
        preview=preview,
        problem=refusal and refusal.worded(in_words),
        asks_what_first=asked["first"] or (refusal and refusal.remedy == "first"),
    )
