"""Making characters, and each one's sheet and history."""

from functools import lru_cache
from typing import Any

from fastapi import APIRouter, Request, Response
from markupsafe import Markup
from msgspec.structs import asdict

from scarbook.campaign import SheetView
from scarbook.campaign.actions import parse_action
from scarbook.campaign.views.accounts import account_of
from scarbook.campaign.views.departed import ArchiveSearch, archive_page
from scarbook.campaign.views.history import history
from scarbook.characters import Sheet, attack_words, foe_sheet
from scarbook.errors import BadInput
from scarbook.heroes_bane import anatomy
from scarbook.reading import load
from scarbook.rhuna import words_for
from scarbook.rulesets import Attack, Ruleset
from scarbook.web.forms import Asked, Sent
from scarbook.web.pages.people.catalogue import catalogue
from scarbook.web.pages.shared.sheets import sheet_of
from scarbook.web.rendering import done, page, render
from scarbook.web.server.keys import AsGM

router = APIRouter()


@router.get("/people")
def people(request: Request, campaign: AsGM, asked: Asked) -> Response:
    search = load({"find": asked.get("find"), "page": asked.get("page") or 1}, ArchiveSearch)
    with campaign.reading():
        state, archive = campaign.state(), archive_page(campaign, search)
    return page(
        request,
        campaign,
        "people/people.html",
        state=state,
        sheets=[sheet_of(state.rules, character) for character in state.characters.values()],
        archive=archive,
        find=search.find,
        searched=bool(asked.pairs),
        Sheet=Sheet,
    )


@router.post("/people/foes")
def add_foes(campaign: AsGM, form: Sent) -> Response:
    foes = {"name": foe_sheet(form.get("foe")).name, "npc": True, **form.data()}
    return done(form.once(campaign, lambda: campaign.do(parse_action({"action": "add", "characters": foes})).title))


@router.post("/people/heal")
def heal(campaign: AsGM, form: Sent) -> Response:
    """Say what the dice came to, since neither the Care page nor a sheet shows the log."""

    def deed() -> str:
        healing = form.data()
        if not healing.keys() & {"vigor", "morale", "ends"}:
            raise BadInput("Say how much is regained, or which condition ends.", field="vigor")
        entry = campaign.do(parse_action({**healing, "action": "heal"}))
        return ". ".join([entry.title, *(step.text for step in account_of(entry.steps).working)])

    return done(form.once(campaign, deed))


@router.get("/people/{name}")
def person(request: Request, campaign: AsGM, name: str) -> Response:
    with campaign.reading():
        state, character, marks = campaign.state(), campaign.character(name), history(campaign, name)
    view = sheet_of(state.rules, character)
    return page(
        request,
        campaign,
        "people/person.html",
        state=state,
        sheet=view,
        hero=character.hero,
        in_play=character.status != "archived",
        prompts={injury.name: words_for(state.rules, injury).prompts for injury in character.hero.injuries},
        attack_words=attack_words,
        attack_form=_attack_form,
        values=_editable(view),
        others={other.id: other.name for other in state.characters.values() if other.id != character.id},
        blank_forms=_blank_forms(state.rules, view.id, view.body),
        history=marks,
    )


@lru_cache(maxsize=64)
def _blank_forms(rules: Ruleset, character_id: str, body: str) -> dict[str, Markup]:
    """They list every preset, which is much of the page, and no blow changes them."""
    context = {"rules": rules, "character_id": character_id, "places": list(anatomy(rules, body).parts)}
    context["attack_words"] = attack_words
    return {name: Markup(render(f"people/{name}.html", **context)) for name in ("add_armor", "add_attack")}


@lru_cache(maxsize=256)
def _attack_form(rules: Ruleset, character_id: str, attack: Attack, id: str) -> Markup:
    """It lists every damage type twice, and no blow changes it either."""
    return Markup(render("people/edit_attack.html", rules=rules, character_id=character_id, attack=attack, id=id))


def _editable(view: SheetView) -> dict[str, Any]:
    """A sheet's values, under the names of the fields that edit them."""
    return asdict(view) | view.gm | asdict(view.hardship) | view.clash | {"rename": view.name}


@router.get("/people/{name}/injuries")
def injuries(request: Request, campaign: AsGM, name: str) -> Response:
    state = campaign.state()
    view = sheet_of(state.rules, campaign.character(name))
    choices = catalogue(state.rules, view)
    return page(request, campaign, "people/injuries.html", state=state, sheet=view, catalogue=choices)
