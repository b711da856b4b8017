"""The bestiary: its list, each foe's page, importing foes, and measuring their threats."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from msgspec.structs import asdict

from scarbook.bestiary import OTHER, kinds_in, missing_from, specimen
from scarbook.campaign.actions import AddFoes
from scarbook.characters import attack_words
from scarbook.errors import BadInput
from scarbook.formats.rosters import draft_roster
from scarbook.names import fold
from scarbook.odds.questions.threat import METHOD
from scarbook.questions.threats import known_threats, listing
from scarbook.web.forms import Asked
from scarbook.web.pages.files.transfers import Back, Uploaded
from scarbook.web.pages.prepare.shelves import foe_shelf
from scarbook.web.rendering import done, page, render
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/prepare/bestiary")
def bestiary(request: Request, campaign: AsGM, asked: Asked) -> Response:
    state = campaign.state()
    shelf = foe_shelf(state.rules, asked)
    characters = {one.id: one.name for one in state.characters.values()}
    context = {"state": state, "shelf": shelf, "method": METHOD, "characters": characters}
    return page(request, campaign, "prepare/bestiary.html", **context)


@router.get("/prepare/bestiary/foe")
def foe(request: Request, campaign: AsGM, asked: Asked) -> Response:
    state, name = campaign.state(), fold(asked.get("name"))
    rules = state.rules
    if name not in rules.foes:
        return page(request, campaign, "prepare/gone.html", missing="The bestiary has no such foe")
    measured = known_threats(rules)
    (entry,) = listing(rules, [name], measured)
    foe = entry.foe
    try:
        made, problem = specimen(rules, name), None
    except BadInput as error:
        # A house file can give a foe armor that its body has no place for, and this page is where to mend that.
        made, problem = None, error.problem
    gear = {"armor": [*foe.own_armor, *foe.armor], "attacks": [*foe.own_attacks, *foe.attacks]}
    offered = {
        "bodies": list(rules.bodies),
        "traits": list(rules.traits),
        "armor": list(dict.fromkeys([*gear["armor"], *rules.kits, *rules.armor])),
        "attacks": list(dict.fromkeys([*gear["attacks"], *rules.attacks])),
    }
    return page(
        request,
        campaign,
        "prepare/foe.html",
        state=state,
        entry=entry,
        made=made,
        problem=problem,
        measured=measured,
        method=METHOD,
        values=asdict(foe) | gear | {"rename": name, "body": foe.body or rules.settings.body},
        offered=offered,
        attack_words=attack_words,
    )


@router.get("/prepare/bestiary/threats")
def threats(campaign: AsGM, back: Back, asked: Asked) -> Response:
    """How many are measured. A page that lacks some asks this, and asking is what sets the measuring going."""
    return JSONResponse({"measured": len(back.threats.catch_up(campaign.state().rules, asked.all("foe")))})


@router.get("/prepare/bestiary/choices")
def choices(campaign: AsGM) -> Response:
    """The buttons of the Add foes dialog. They are fetched apart, so that a long bestiary never slows a blow."""
    rules = campaign.state().rules
    by_kind = {
        kind: {name: foe for name, foe in rules.foes.items() if (foe.kind or OTHER) == kind} for kind in kinds_in(rules)
    }
    return HTMLResponse(render("prepare/choices.html", by_kind=by_kind, missing=len(missing_from(rules))))


# Uploads are let in only under /files.
@router.post("/files/foes")
def import_foes(campaign: AsGM, back: Back, sent: Uploaded) -> Response:
    roster = back.files.run(partial(draft_roster, sent.name, sent.file.read()))

    def deed() -> str:
        roster.check(campaign.state().rules)
        action = AddFoes(roster.sheets, sent.form.get("kind") or None, bool(sent.form.get("replace")))
        return " ".join([f"{campaign.do(action).title}.", *roster.notes])

    return done(sent.form.once(campaign, deed), "/prepare/bestiary?ours=yes")
