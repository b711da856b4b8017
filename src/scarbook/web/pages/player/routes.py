"""A player's page. It is made from their `PlayerView`, their own history and the rules, and nothing else."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse

from scarbook.campaign import GM, draw_purpose, player_view
from scarbook.campaign.actions import Perform
from scarbook.campaign.history import Mark, history
from scarbook.campaign.player import check_seated
from scarbook.errors import Forbidden
from scarbook.rhuna import at_limit
from scarbook.web.forms import Sent
from scarbook.web.pages.people.catalogue import catalogue
from scarbook.web.rendering import done, render
from scarbook.web.server.keys import Viewer, key_of, link_path, table_of

router = APIRouter(prefix="/play/{link_key}")


class Seat:
    """One player at the table."""

    def __init__(self, request: Request, viewer: Viewer) -> None:
        if viewer == GM:
            raise Forbidden("That is the GM's key, and this is a player's page.")
        self.campaign, self.viewer, self.key = table_of(request).campaign, viewer, key_of(request)
        self.home = link_path(viewer, self.key)
        self._seen: object = None
        self._html = ""
        self._history_of: object = None
        self._history: list[Mark] = []
        check_seated(self.campaign.state(), viewer)

    def context(self) -> dict[str, Any]:
        with self.campaign.reading():
            view, state = player_view(self.campaign, self.viewer), self.campaign.state()
            character = state.characters[self.viewer]
            # Most changes are to someone else.
            if (state.rules, character) != self._history_of:
                self._history_of, self._history = (
                    (state.rules, character),
                    history(self.campaign, self.viewer, for_gm=False),
                )
        shown = {"view": view, "one": view.me, "history": self._history, "full": at_limit(state.rules, character.hero)}
        return shown | {"rules": state.rules, "home": self.home}

    def look(self) -> str:
        """The page, without the frame around it."""
        # Most changes are to the GM's preview, which is in neither of these.
        seen = self.campaign.state(), self.campaign.draft(draw_purpose(self.viewer))
        if seen != self._seen:
            self._seen, self._html = seen, render("player/seat.html", **self.context()).strip()
        return self._html


AsPlayer = Annotated[Seat, Depends()]


@router.get("")
def play(seat: AsPlayer) -> Response:
    return HTMLResponse(render("player/player.html", **seat.context()))


@router.get("/injuries")
def injuries(seat: AsPlayer) -> Response:
    context = seat.context()
    return HTMLResponse(render("player/injuries.html", catalogue=catalogue(context["rules"]), **context))


@router.get("/events")
async def events(request: Request, seat: AsPlayer) -> Response:
    return table_of(request).live.stream(request, seat.viewer, seat.key, seat.look)


@router.post("/do")
def do(seat: AsPlayer, form: Sent) -> Response:
    seat.campaign.do(form.action(), by=seat.viewer, request=form.request)
    return done("Saved", seat.home)


@router.post("/draw")
def draw(seat: AsPlayer, form: Sent) -> Response:
    seat.campaign.draw(Perform(seat.viewer, drew=form.get("drew") or None), by=seat.viewer)
    return done()
