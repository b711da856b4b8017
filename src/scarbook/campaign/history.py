"""A character's history: every lasting wound and Injury, the blow behind it, and its Flares since."""

from typing import Literal

from msgspec import Struct

from scarbook.campaign.service import Campaign
from scarbook.campaign.views import WoundView, sheet
from scarbook.rhuna import words_for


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
    with campaign.store.reading():
        rules, character = campaign.state().rules, campaign.character(name)
        view = sheet(rules, character, for_gm=for_gm)

        def of_wound(wound: WoundView, state: Literal["open", "healed"]) -> Mark:
            blow = campaign.entry(wound.entry).title if wound.entry else None
            cause = wound.label if wound.name else ""
            return Mark("wound", wound.name or wound.label, wound.text, state, wound.day, cause, blow, wound.entry)

        marks = [of_wound(wound, "healed") for wound in view.healed]
        marks += [of_wound(wound, "open") for wound in view.wounds if wound.lasting]
        for injury in character.hero.injuries:
            entry = campaign.entry(injury.entry) if injury.entry else None
            marks.append(
                Mark(
                    "injury",
                    injury.name,
                    words_for(rules, injury).description,
                    "in the bag" if injury.token else "story",
                    entry.day if entry else None,
                    injury.cause,
                    entry.title if entry and for_gm else None,
                    injury.entry if for_gm else None,
                    tuple(campaign.entry(flare).day for flare in injury.flares),
                )
            )
    return sorted(marks, key=lambda mark: (mark.day or 0, mark.entry or 0))
