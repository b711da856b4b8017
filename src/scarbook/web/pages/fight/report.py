"""What just happened, as the Fight page tells it. It is made once for all the taps between two entries."""

from weakref import WeakKeyDictionary

from markupsafe import Markup
from msgspec import Struct

from scarbook.campaign import Campaign, Entry, State
from scarbook.campaign.views.accounts import account_of
from scarbook.steps import Change
from scarbook.web.rendering import render


class Report(Struct, frozen=True):
    state: State
    entries: Markup
    tolls: dict[str, list[Change]]


_latest: WeakKeyDictionary[Campaign, Report] = WeakKeyDictionary()


def report_of(campaign: Campaign) -> Report:
    with campaign.reading():
        state, report = campaign.state(), _latest.get(campaign)
        if report and report.state is state:
            return report
        log = _lately(campaign)
    entries = Markup(render("fight/report.html", log=log, state=state))
    report = _latest[campaign] = Report(state, entries, _tolls(state, log))
    return report


def _lately(campaign: Campaign) -> list[Entry]:
    """The last few entries that have something to tell, which the passing of a turn has not."""
    return [entry for entry in campaign.log(6)[::-1] if entry.steps or entry.action["action"] != "next-turn"][:3]


def _tolls(state: State, log: list[Entry]) -> dict[str, list[Change]]:
    """What the end of the last round cost, until something else happens. A phone has the log out of sight."""
    ended = log and log[0].action["action"] in ("end-round", "next-turn") and log[0].round < state.scene.round
    return account_of(log[0].steps).changes if ended else {}
