"""A character's history: every lasting wound and Injury, the blow behind it, and its Flares since."""

from typing import Literal

from msgspec import Struct

from scarbook.campaign.service import Campaign
from scarbook.campaign.views.sheets import WoundView, sheet
from scarbook.rhuna import Injury, words_for


class Mark(Struct, frozen=True):
    """`blow` is the title of the entry behind it, which only the GM is given. `flares` holds the day of each."""

    kind: Literal["wound", "injury"]
    name: str
    text: str
    state: Literal["open", "healed", "in the bag", "story"]
    day: int | None
    cause: str
    blow: str | None
    entry: int | None
    flares: tuple[int, ...] = ()


def history(campaign: Campaign, name: str, *, for_gm: bool = True) -> list[Mark]:
    """Oldest first, with each scar straight after the wound that left it."""
    with campaign.reading():
        character = campaign.character(name)
        view = sheet(campaign.state().rules, character, for_gm=for_gm)
        marks = [
            *(_wound_mark(campaign, wound, "healed") for wound in view.healed),
            *(_wound_mark(campaign, wound, "open") for wound in view.wounds if wound.lasting),
            *(_injury_mark(campaign, injury, for_gm) for injury in character.hero.injuries),
        ]
    return sorted(marks, key=lambda mark: (mark.day or 0, mark.entry or 0))


def _wound_mark(campaign: Campaign, wound: WoundView, state: Literal["open", "healed"]) -> Mark:
    return Mark(
        kind="wound",
        name=wound.name or wound.label,
        text=wound.text,
        state=state,
        day=wound.day,
        cause=wound.label if wound.name else "",
        blow=campaign.entry(wound.entry).title if wound.entry else None,
        entry=wound.entry,
    )


def _injury_mark(campaign: Campaign, injury: Injury, for_gm: bool) -> Mark:
    entry = campaign.entry(injury.entry) if injury.entry else None
    return Mark(
        kind="injury",
        name=injury.name,
        text=words_for(campaign.state().rules, injury).description,
        state="in the bag" if injury.token else "story",
        day=entry.day if entry else None,
        cause=injury.cause,
        blow=entry.title if entry and for_gm else None,
        entry=injury.entry if for_gm else None,
        flares=tuple(campaign.entry(flare).day for flare in injury.flares),
    )
