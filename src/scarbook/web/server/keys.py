"""Who is asking. Every route takes one of these dependencies."""

import re
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response

from scarbook.campaign import GM, Campaign
from scarbook.campaign.access import new_key
from scarbook.errors import Forbidden
from scarbook.web.server.table import Table

_YEAR = 365 * 24 * 3600


def table_of(request: Request) -> Table:
    table: Table = request.app.state.table
    return table


def key_of(request: Request) -> str:
    """The key that came with a request: in a player's link, as a Bearer token, or in the GM's cookie."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    bearer = token.strip() if scheme.lower() == "bearer" else ""
    return request.path_params.get("link_key") or bearer or _kept_key(request)


def _kept_key(request: Request) -> str:
    spare = spare_key(request)
    is_in_use = spare and table_of(request).campaign.keys.viewer_with(spare) == GM
    return spare if is_in_use else request.cookies.get(_cookie(request), "")


def spare_key(request: Request) -> str:
    """The key that the GM's will become if this browser replaces it, or nothing if the browser holds none.

    It opens nothing until then. It is handed over beforehand so that a lost answer cannot shut the browser out.
    """
    spare = request.cookies.get(f"{_cookie(request)}-spare", "")
    return spare if re.fullmatch(r"[A-Za-z0-9_-]{32}", spare) else ""


def viewer_of(request: Request) -> str:
    """`GM`, or the id of a player's character."""
    key = key_of(request)
    viewer = table_of(request).campaign.keys.viewer_with(key) if key else None
    if viewer is None:
        problem = "This key is not valid: it may have been revoked." if key else "This table needs a key."
        advice = "Players get a link from their GM, and the command “scarbook serve” prints the GM's."
        raise HTTPException(401, f"{problem} {advice}", {"WWW-Authenticate": "Bearer"})
    return viewer


def gm_regardless(request: Request) -> Campaign:
    if viewer_of(request) != GM:
        raise Forbidden("Only the GM can do that.")
    return table_of(request).campaign


def gm_campaign(request: Request) -> Campaign:
    campaign = gm_regardless(request)
    note_stamp(request)
    return campaign


def player_of(request: Request) -> str:
    viewer = viewer_of(request)
    if viewer == GM:
        raise Forbidden("That is the GM's key, and this is a player's page.")
    return viewer


def note_stamp(request: Request) -> None:
    """Taken before a page reads anything, so that a page is never older than the stamp that it carries."""
    table = table_of(request)
    request.state.stamp, request.state.revision = table.live.stamp(), table.campaign.state().revision


Viewer = Annotated[str, Depends(viewer_of)]
"""The GM or a player. Their campaign is `table_of(request).campaign`."""
PlayerId = Annotated[str, Depends(player_of)]
"""The id of a player's character. The GM is refused."""
AsGM = Annotated[Campaign, Depends(gm_campaign)]
"""The campaign, for the GM alone."""
AsGMRegardless = Annotated[Campaign, Depends(gm_regardless)]
"""The same, even if its file is damaged or gone."""


def remember(request: Request, response: Response, key: str) -> None:
    """Keep the GM's key in this browser, out of the address bar that the table can see."""
    for name, value in ((_cookie(request), key), (f"{_cookie(request)}-spare", new_key())):
        response.set_cookie(name, value, max_age=_YEAR, httponly=True, samesite="lax")


def _cookie(request: Request) -> str:
    # Browsers share cookies between ports, and two tables can be open at once.
    return f"scarbook-{request.url.port or 80}"


def link_path(viewer: str, key: str) -> str:
    return f"/gm/{key}" if viewer == GM else f"/play/{key}"
