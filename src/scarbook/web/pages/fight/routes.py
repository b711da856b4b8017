"""The fight: everyone at a glance, and landing a blow."""

from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from scarbook.campaign import Entry
from scarbook.errors import Stale
from scarbook.web.forms import Form, Sent
from scarbook.web.pages.fight.choice import Choice
from scarbook.web.pages.fight.combatants import card, card_marks, roster
from scarbook.web.pages.fight.devices import Device, ThisDevice, offer_name
from scarbook.web.pages.fight.form import as_field, shown_choice, with_press, with_typing
from scarbook.web.pages.fight.panel import panel_of
from scarbook.web.pages.fight.report import report_of
from scarbook.web.pages.welcome.routes import welcome_page
from scarbook.web.rendering import drawn_once, page
from scarbook.web.server.keys import note_stamp

router = APIRouter()


class _GoesOtherwise(Exception):
    """The result is not the one that was on the screen."""


@router.get("/")
def fight(request: Request, device: ThisDevice) -> Response:
    state = device.campaign.state()
    if state.revision == 1 and not state.characters:
        return welcome_page(request, device.campaign)
    if "heroes bane" not in state.scene.games:
        return RedirectResponse("/rhuna", 303)
    return _screen(request, device)


@router.post("/blow")
def choose(request: Request, device: ThisDevice, form: Sent) -> Response:
    """Take in one more choice. It is made on what the page showed, so sending it twice changes nothing more."""
    with device.campaign.writing():
        if offer := form.get("open"):
            device.choose(device.take_offer(offer))
        else:
            typed = with_typing(device.campaign.state().rules, _looked_at(device, form), form)
            device.choose(with_press(device.campaign.state(), typed, form))
    return _screen(request, device)


@router.post("/blow/apply")
def apply(request: Request, device: ThisDevice, form: Sent) -> Response:
    """Apply the result that was on the screen, whose fingerprint is `shown`, or else show how it goes now."""

    def result_now() -> Entry | None:
        return device.choose(with_typing(device.campaign.state().rules, _looked_at(device, form), form))

    def as_shown() -> str:
        result = result_now()
        if result is None or result.fingerprint != form.get("shown"):
            raise _GoesOtherwise
        return device.campaign.apply(device.purpose).title

    try:
        form.once(device.campaign, as_shown)
    except _GoesOtherwise:
        with device.campaign.writing():
            result_now()
        raise Stale("That result has changed, so it was not applied: here is how the blow goes now.") from None
    return _screen(request, device)


@router.post("/blow/discard")
def discard(request: Request, device: ThisDevice, form: Sent) -> Response:
    def throw_away() -> str:
        choice = _looked_at(device, form)
        draft = device.campaign.draft(device.purpose)
        device.discard(choice)
        return "The attack is sent back" if draft and draft.proposal else "The blow is discarded"

    form.once(device.campaign, throw_away)
    return _screen(request, device)


def _looked_at(device: Device, form: Form) -> Choice:
    """The choice that the sender saw. If that was the offer, to touch it is to take it over."""
    shown = shown_choice(form) or device.choice()
    if offer := form.get("offer"):
        device.take_offer(offer)
    else:
        device.check(shown)
    return shown


def _screen(request: Request, device: Device) -> Response:
    note_stamp(request)
    campaign, look = device.campaign, device.look()
    report = report_of(campaign)
    state = report.state
    response = page(
        request,
        campaign,
        "fight/fight.html",
        state=state,
        here="/",
        look=look,
        choice_field=as_field(look.choice),
        piece=partial(drawn_once, "fight/pieces.html"),
        offer_name=offer_name,
        card=card,
        card_marks=card_marks,
        panel=panel_of(campaign, state, look),
        report=report.entries,
        tolls=report.tolls,
        **roster(state, tuple(look.choice.targets)),
    )
    return device.mark(response)
