"""A stretch of play as Markdown, for the GM or safe for players."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from itertools import groupby

from scarbook.campaign import Campaign, Entry
from scarbook.campaign.views.accounts import under_title
from scarbook.campaign.views.player import as_players_read
from scarbook.dice import parse_range
from scarbook.errors import within
from scarbook.formats.tables.markup import escape_markdown

_END = 2**62

_Moment = tuple[int, int, list[tuple[str, str]]]
"""A day, a round, and lines with their kinds."""


def recap(
    campaign: Campaign,
    *,
    entries: str | None = None,
    days: str | None = None,
    since: date | None = None,
    players: bool = False,
    player: str | None = None,
) -> str:
    """What happened, less what was undone: in all, or in a range of `entries` or game `days`, or `since` a real date.

    For `players` it holds only what all of them may know, and for the `player` of a character also their own.
    """
    start = datetime.combine(max(since, date(2000, 1, 1)), time()) if since else None
    with campaign.reading():
        title = campaign.state().scene.title
        viewer = campaign.character(player) if player else None
        log = campaign.story(_range(entries, "entries"), _range(days, "days"), start)
        if players or viewer:
            seen = as_players_read(campaign, log, viewer.id if viewer else None)
            moments: Iterable[_Moment] = ((t.day, t.round, [(n.kind, n.text) for n in t.lines]) for t in seen)
            audience = f"For the player of {viewer.name}." if viewer else "For the players."
        else:
            moments, audience = map(_whole, log), "For the GM: this holds secrets."
        story = list(_story(moments)) or ["Nothing happened in this stretch."]
    about = f"{audience} Descriptions of wounds are house text, not the game's."
    return "\n\n".join([f"# {escape_markdown(title)}", escape_markdown(about), *story]) + "\n"


def _range(text: str | None, field: str) -> tuple[int, int] | None:
    with within(field):
        return parse_range(text, 1, _END) if text else None


def _whole(entry: Entry) -> _Moment:
    """The GM has the entry's title for a headline, so the players' headlines go beneath it."""
    steps = under_title(entry.steps, entry.title, working=False)
    lines = [("change" if step.kind == "headline" else step.kind, step.text) for step in steps]
    return entry.day, entry.round, [("headline", entry.title), *lines]


def _story(moments: Iterable[_Moment]) -> Iterator[str]:
    items = ((day, round, item) for day, round, lines in moments if (item := _item(lines)))
    for day, of_day in groupby(items, lambda item: item[0]):
        yield f"## Day {day}"
        rounds = [(round, "\n".join(item[2] for item in same)) for round, same in groupby(of_day, lambda item: item[1])]
        for round, text in rounds:
            if len(rounds) > 1:
                yield f"### Round {round}"
            yield text


def _item(lines: list[tuple[str, str]]) -> str:
    """Each headline of an action as an item of a list, with what followed from it beneath."""
    items: list[str] = []
    for kind, line in lines:
        if text := escape_markdown(line):
            indent = "  " if items and kind != "headline" else ""
            items.append(f"{indent}- *{text}*" if kind == "narration" else f"{indent}- {text}")
    return "\n".join(items)
