"""Links for the players, revoking them, and opening the table to the local network."""

import segno
from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from scarbook.campaign import GM
from scarbook.characters import is_foe
from scarbook.errors import BadInput
from scarbook.web.forms import Sent
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM, link_path, remember, table_of
from scarbook.web.server.network import is_remote, lan_addresses

router = APIRouter()


@router.get("/invite")
def invite(request: Request, campaign: AsGM, address: str = "") -> Response:
    state, table = campaign.state(), table_of(request)
    addresses = lan_addresses() if table.lan else []
    address = next((one for one in (address, request.url.hostname, *addresses) if one in addresses), None) or ""
    home = f"http://{address}:{request.url.port or 80}" if address else str(request.base_url).rstrip("/")
    links = {viewer: home + link_path(viewer, key) for viewer, key in campaign.keys.issued().items()}
    return page(
        request,
        campaign,
        "invite/invite.html",
        guests=[one for one in state.characters.values() if one.id in links or not is_foe(state.rules, one)],
        links=links,
        present=table.live.viewers(),
        lan=table.lan,
        addresses=addresses,
        address=address,
        qr=_qr,
    )


def _qr(link: str) -> Markup:
    return Markup(segno.make(link, error="l").svg_inline(omitsize=True, light="#fff", title="QR code of the link"))


@router.post("/invite/link")
def make_link(campaign: AsGM, form: Sent) -> Response:
    campaign.keys.key_for(campaign.character(form.get("name")).id)
    return done()


@router.post("/invite/revoke")
def revoke(campaign: AsGM, form: Sent) -> Response:
    character = campaign.character(form.get("name"))
    campaign.keys.revoke(character.id)
    return done(f"{character.name}'s link no longer works")


@router.post("/invite/gm")
def replace_own_key(request: Request, campaign: AsGM) -> Response:
    with campaign.writing():
        campaign.keys.revoke(GM)
        key = campaign.keys.key_for(GM)
    response = done("The old GM's link no longer works")
    remember(request, response, key)
    return response


@router.post("/invite/lan")
async def open_to_network(request: Request, _: AsGM, form: Sent) -> Response:
    table, lan = table_of(request), form.get("lan") == "yes"
    if table.listen is None:
        raise BadInput("This table is run by another server, which decides where it listens.")
    if not lan and is_remote(request):
        raise BadInput("That would shut this device out: do it on the computer that runs the table.")
    if lan != table.lan:
        await table.listen(lan)
    return done("The table is open to this network" if lan else "The table is for this computer only")
