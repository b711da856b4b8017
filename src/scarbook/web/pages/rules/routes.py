"""The rules page. Every edit is one `AdoptRules` of the group's house rules as they would then be."""

from collections.abc import Callable
from itertools import zip_longest
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from scarbook.campaign import Campaign
from scarbook.campaign.actions import AdoptRules
from scarbook.errors import BadInput
from scarbook.formats.reference import condition_words, effect_words
from scarbook.heroes_bane import anatomy
from scarbook.names import fold, quoted
from scarbook.rhuna import offered_injuries
from scarbook.rulesets import Ruleset, as_data, house_rules, shipped
from scarbook.rulesets.files import house_file
from scarbook.web.downloads import download
from scarbook.web.forms import Form, Sent
from scarbook.web.pages.rules.rule_book import Change, Data, RuleBook, changes_between, field_name, path_of
from scarbook.web.pages.rules.rule_words import reworded
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM

router = APIRouter(prefix="/rules")

_FIGHTING = {
    "settings": "Settings",
    "bands": "Bands",
    "materials": "Armor",
    "types": "Damage types",
    "parts": "Locations",
    "bodies": "Bodies",
    "conditions": "Conditions",
    "armor": "Armor pieces",
    "attacks": "Attacks",
    "foes": "Foes",
}


@router.get("")
def rules(request: Request, campaign: AsGM, part: str = "", of: str = "") -> Response:
    state = campaign.state()
    book, games = RuleBook(state.rules), state.scene.games
    parts = (_FIGHTING if "heroes bane" in games else {}) | ({"rhuna": "Rhuna"} if "rhuna" in games else {})
    parts |= {"campaign": "The campaign", "house": "Your house rules"}
    part = part if part in parts else next(iter(parts))
    entries = list(book.data.get(part, ()))
    upgrade, obstacle = _upgrade(book) if state.rules.base != shipped() else (None, "")
    return page(
        request,
        campaign,
        "rules/rules.html",
        book=book,
        parts=parts,
        part=part,
        of=of if of in entries else next(iter(entries), None),
        upgrade=upgrade,
        obstacle=obstacle,
        field_name=field_name,
        effect_words=effect_words,
        condition_words=condition_words,
        **_names(state.rules),
    )


@router.post("")
def save(campaign: AsGM, form: Sent) -> Response:
    typed = {path_of(name): text.strip() for name, text in form.pairs if not name.startswith("_")}
    return _adopt(campaign, form, lambda book: book.edited(typed))


@router.post("/body")
def save_body(campaign: AsGM, form: Sent) -> Response:
    rolls, places = ([text.strip() for name, text in form.pairs if name == key] for key in ("roll", "place"))
    table: dict[str, str] = {}
    for roll, place in zip_longest(rolls, places, fillvalue=""):
        if roll in table:
            raise BadInput(f"Two rows have the roll {quoted(roll)}.")
        if roll:
            table[roll] = place
    body = ("bodies", form.get("of"))
    return _adopt(campaign, form, lambda book: book.edited({(*body, "die"): form.get("die"), (*body, "table"): table}))


@router.post("/revert")
def revert(campaign: AsGM, form: Sent) -> Response:
    return _adopt(campaign, form, lambda book: book.reverted(path_of(form.get("path"))))


@router.post("/remove")
def remove(campaign: AsGM, form: Sent) -> Response:
    return _adopt(campaign, form, lambda book: book.removed(path_of(form.get("path"))))


@router.post("/add")
def add(campaign: AsGM, form: Sent) -> Response:
    under, name, like = path_of(form.get("under")), form.get("name"), form.get("like")

    def added(book: RuleBook) -> Data:
        return book.added(under, name, book.copy_of((*under, like)) if like else form.data().get("start"))

    go = f"/rules?{urlencode({'part': under[0], 'of': fold(name)})}" if like else None
    return _adopt(campaign, form, added, go)


@router.get("/house.toml")
def house(campaign: AsGM) -> Response:
    return download("house.toml", house_file(campaign.state().rules))


def _adopt(campaign: Campaign, form: Form, edit: Callable[[RuleBook], Data], go: str | None = None) -> Response:
    # One transaction, so that another device's change cannot fall between the reading and the writing.
    with campaign.writing():
        rules = campaign.state().rules
        try:
            house = edit(RuleBook(rules))
            if house == rules.house:
                return done("Nothing has changed")
            return done(campaign.do(AdoptRules(house), request=form.request).title, go)
        except BadInput as error:
            raise BadInput(reworded(str(error))) from None


def _upgrade(book: RuleBook) -> tuple[list[Change], str]:
    """What this release's defaults would change, or why the house rules do not fit them."""
    try:
        return list(changes_between(book.data, as_data(house_rules(book.rules.house)))), ""
    except BadInput as error:
        return [], reworded(str(error))


def _names(rules: Ruleset) -> dict[str, list[str]]:
    """What the page's lists can hold."""
    classes = [one.armor_class for one in rules.materials.values() if one.armor_class]
    roles = [role for part in rules.parts.values() for role in part.roles]
    return {
        "armors": list(dict.fromkeys([*classes, *rules.materials])),
        "places": list(dict.fromkeys([*roles, *rules.parts])),
        "offered": list(offered_injuries(rules)),
        "covers": [part.plural or name for name, part in rules.parts.items()],
        "locations": list(dict.fromkeys(place for body in rules.bodies for place in anatomy(rules, body).parts)),
    }
