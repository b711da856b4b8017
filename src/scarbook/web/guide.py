"""What the newcomer's guide needs to know of the log. The rest of it is in the page: see `static/guide.js`."""

from msgspec import Struct

from scarbook.campaign import Campaign

ENTRIES_SEARCHED = 20


class Progress(Struct, frozen=True):
    """The numbers of the latest blow and the latest judged draw, or 0. One that was undone was still learned from."""

    blow: int
    draw: int


def progress(campaign: Campaign) -> Progress:
    log = campaign.log(ENTRIES_SEARCHED)
    return Progress(
        blow=max((entry.id for entry in log if entry.action["action"] == "hit"), default=0),
        draw=max((entry.id for entry in log if entry.succeeded is not None), default=0),
    )
