"""Looking through the archived characters."""

from typing import Annotated

from msgspec import Struct

from scarbook.campaign.ledger import Ledger
from scarbook.campaign.views.wording import how_left
from scarbook.characters import Character
from scarbook.fields import about
from scarbook.names import fold
from scarbook.reading import Positive, Text

PAGE = 50


class ArchiveSearch(Struct, frozen=True):
    find: Annotated[Text, about("Find", "Words of a name, side, player, encounter or notes, or dead or fled.")] = ""
    page: Annotated[Positive, about("Page", f"Which {PAGE} of them, the latest first.")] = 1


class ArchivePage(Struct, frozen=True):
    """`found` counts those on all the `pages`."""

    characters: list[Character]
    found: int
    page: int
    pages: int


def archived_with(campaign: Ledger, words: str = "") -> list[Character]:
    """The archived who have all these words about them, the latest last."""
    wanted = fold(words).split()
    return [one for one in campaign.archived() if all(word in _about(one) for word in wanted)]


def archive_page(campaign: Ledger, search: ArchiveSearch) -> ArchivePage:
    """One page of them, the latest first. Past the end it is the last, since bringing someone back can empty a page."""
    found = archived_with(campaign, search.find)[::-1]
    pages = max(1, -(-len(found) // PAGE))
    page = min(search.page, pages)
    return ArchivePage(found[(page - 1) * PAGE : page * PAGE], len(found), page, pages)


def archived_on(campaign: Ledger, search: ArchiveSearch) -> list[Character]:
    """Those on just that page, for a program that reads on until there are none."""
    found = archive_page(campaign, search)
    return found.characters if found.page == search.page else []


def _about(one: Character) -> str:
    return fold(" ".join((one.name, one.side, one.player or "", how_left(one.left), one.notes)))
