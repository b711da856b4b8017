"""Each Hero on the WorldKeeper's screen, with the draw that waits for them."""

from msgspec import Struct

from scarbook.campaign import Campaign, SheetView, draw_purpose, sheet
from scarbook.campaign.entries import Draft, Entry
from scarbook.web.pages.shared.shown import fingerprint


class Performer(Struct, frozen=True):
    """`shown` is what their forms send, so that none acts on a hand that the screen has not shown."""

    sheet: SheetView
    waiting: Entry | None
    shown: str

    @property
    def has_drawn(self) -> bool:
        return self.waiting is not None and not self.waiting.action.get("called")


def performers(campaign: Campaign) -> list[Performer]:
    """The living party, and anyone else who has a draw waiting."""
    with campaign.reading():
        state, drafts = campaign.state(), {draft.purpose: draft for draft in campaign.drafts()}
    found = []
    for character in state.characters.values():
        draft = drafts.get(draw_purpose(character.id))
        if draft or not (character.dead or character.npc):
            waiting = draft.entry if draft else None
            found.append(Performer(sheet(state.rules, character), waiting, fingerprint(what_waits(draft))))
    return found


def what_waits(draft: Draft | None) -> object:
    """What tells one waiting draw from another, even where the tokens are the same."""
    return draft and (draft.entry.id, draft.entry.action, draft.entry.hand)
