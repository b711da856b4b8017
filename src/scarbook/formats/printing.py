"""Pages to print from a browser: the GM's reference, and character sheets."""

from collections.abc import Iterable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from scarbook.campaign import Campaign, sheet
from scarbook.campaign.state import BOTH_GAMES, Game
from scarbook.campaign.views import wording
from scarbook.characters import attack_words
from scarbook.errors import BadInput
from scarbook.formats.diagram import diagram
from scarbook.formats.reference import attacks_and_conditions, creatures, reference
from scarbook.names import listed
from scarbook.rhuna import write_bag
from scarbook.rulesets import Ruleset


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("scarbook.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        attack_words=attack_words, wording=wording, diagram=diagram, listed=listed, write_bag=write_bag
    )
    return templates


def reference_page(rules: Ruleset, games: Sequence[Game] = BOTH_GAMES) -> str:
    """These rules, with each game, and Heroes Bane's conditions and creatures, starting on a page of its own."""
    parts = {}
    for game in games:
        parts[game.title()] = reference(rules, game)
        if game == "heroes bane":
            further = {"Attacks and conditions": attacks_and_conditions(rules), "Creatures": creatures(rules)}
            parts |= {title: sections for title, sections in further.items() if sections}
    has_book = any(table.book for table in rules.injury_tables.values())
    return _templates().get_template("reference.html").render(parts=parts, changed=bool(rules.house), has_book=has_book)


def sheets_page(campaign: Campaign, names: Iterable[str] = (), *, for_gm: bool = False) -> str:
    """A sheet for each of those named. With no names, for the party, or `for_gm` for everyone.

    Unless it is `for_gm`, a sheet holds only what that character's player may know.
    """
    with campaign.reading():
        state = campaign.state()
        chosen = [campaign.character(name) for name in names]
    everyone = state.characters.values()
    chosen = chosen or [one for one in everyone if for_gm or not (one.hidden or one.npc)]
    if not everyone and not chosen:
        raise BadInput("There is no one to print.")
    if not chosen:
        raise BadInput("There is no one in the party: name someone, or ask for the GM's copies.", remedy="for_gm")
    sheets = [sheet(state.rules, one, for_gm=for_gm) for one in chosen]
    return _templates().get_template("sheets.html").render(sheets=sheets, rules=state.rules, scene=state.scene)
