"""The Rules page. Every edit is one `AdoptRules` of the group's house rules as they would then be."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from msgspec import convert

from scarbook.campaign import Campaign, State
from scarbook.campaign.actions import AdoptRules
from scarbook.campaign.views.upgrading import Upgrade, upgrade_of
from scarbook.errors import BadInput
from scarbook.fields import in_words
from scarbook.formats.injury_tables import InjuryTables
from scarbook.formats.reference import effect_words
from scarbook.names import fold, listed
from scarbook.rulesets import Ruleset, as_data, default_rules, editing
from scarbook.rulesets.book import RuleBook, changes_between
from scarbook.rulesets.condition_words import condition_words
from scarbook.rulesets.files import house_file
from scarbook.rulesets.references import Data, at
from scarbook.rulesets.schema import Effect
from scarbook.web.downloads import download
from scarbook.web.forms import Form, Sent
from scarbook.web.pages.rules import balance, injury_tables, layout
from scarbook.web.pages.rules.form import can_be_empty, field_name, path_of, typed_values
from scarbook.web.rendering import done, page
from scarbook.web.server.keys import AsGM, table_of

router = APIRouter(prefix="/rules")

_OTHER_TABS = {"campaign": "The campaign", "house": "Your house rules"}


@router.get("")
def rules(request: Request, campaign: AsGM, part: str = "", of: str = "") -> Response:
    state = campaign.state()
    book, tabs = RuleBook(state.rules), layout.tabs(state.scene.games)
    titles = {name: sections[0].label for name, sections in tabs.items()}
    if "heroes bane" in state.scene.games:
        titles[injury_tables.TAB] = "Injury tables"
        titles[balance.TAB] = "Balance"
    titles |= _OTHER_TABS
    part = part if part in titles else next(iter(titles))
    sections = tabs.get(part, [])
    picker = next(filter(layout.shows_one_entry, sections), None)
    entries = list(book.data.get(picker.name, ())) if picker else []
    picked = of if of in entries else next(iter(entries), None)
    changes = book.changes()
    counts = {name: sum(one.path[0] == s.name for s in them for one in changes) for name, them in tabs.items()}
    upgrade, obstacle = _upgrade(state)
    compared = balance.to_compare(state.rules, upgrade) if part == balance.TAB else None
    return page(
        request,
        campaign,
        "rules/rules.html",
        book=book,
        titles=titles,
        counts=counts | {"house": len(changes), injury_tables.TAB: len(state.rules.injury_tables)},
        grid=injury_tables.grid_view(state.rules, of) if part == injury_tables.TAB else None,
        part=part,
        picker=picker,
        entries=entries,
        picked=picked,
        panels=[panel for section in sections for panel in layout.panels(book, section, picked)],
        changes=changes,
        upgrade=upgrade.changes if upgrade else () if obstacle else None,
        obstacle=obstacle,
        measured=compared and table_of(request).backroom.scales.columns(compared),
        promise_rows=balance.rows,
        groups=partial(layout.groups, book),
        effect_at=lambda path: convert(at(book.data, path), Effect),
        asked_of_new=layout.asked_of_new,
        field_name=field_name,
        can_be_empty=can_be_empty,
        effect_words=effect_words,
        condition_words=condition_words,
    )


@router.post("")
def save(campaign: AsGM, form: Sent) -> Response:
    touched = [(name, text) for name, text in form.pairs if not name.startswith("_")]
    return done(_adopt(campaign, form, lambda book: editing.edited(book, typed_values(book, touched))))


@router.post("/revert")
def revert(campaign: AsGM, form: Sent) -> Response:
    return done(_adopt(campaign, form, lambda book: editing.reverted(book, path_of(form.get("path")))))


@router.post("/remove")
def remove(campaign: AsGM, form: Sent) -> Response:
    return done(_adopt(campaign, form, lambda book: editing.removed(book, path_of(form.get("path")))))


@router.post("/add")
def add(campaign: AsGM, form: Sent) -> Response:
    under, name, start = path_of(form.get("under")), form.get("name"), form.data().get("start")
    said = _adopt(campaign, form, lambda book: editing.added(book, under, name, start, like=form.get("like")))
    return done(said, f"/rules?{urlencode({'part': under[0], 'of': fold(name)})}" if form.get("opens") else None)


@router.post("/injury-table")
def save_injury_table(campaign: AsGM, form: Sent) -> Response:
    return _adopt_table(campaign, form, injury_tables.edited)


@router.post("/injury-table/add")
def add_injury_table(campaign: AsGM, form: Sent) -> Response:
    return _adopt_table(campaign, form, injury_tables.started)


def _adopt_table(campaign: Campaign, form: Form, make: Callable[[Ruleset, Form], InjuryTables]) -> Response:
    """Then show the table afresh, since its rows may have moved."""
    shown = {"part": injury_tables.TAB, "of": form.get("name")}

    def deed() -> str:
        made = make(campaign.state().rules, form)
        shown["of"] = next(iter(made.tables))
        said = _adopted(campaign, lambda book: made.house(book.rules))
        return f"{said}. New conditions: {listed(list(made.conditions), 'and')}" if made.conditions else said

    said = form.once(campaign, deed)
    return done(said, f"/rules?{urlencode(shown)}")


@router.get("/house.toml")
def house(campaign: AsGM) -> Response:
    return download("house.toml", house_file(campaign.state().rules))


def _adopt(campaign: Campaign, form: Form, edit: Callable[[RuleBook], Data]) -> str:
    return form.once(campaign, lambda: _adopted(campaign, edit))


def _adopted(campaign: Campaign, edit: Callable[[RuleBook], Data]) -> str:
    before = RuleBook(campaign.state().rules)
    house = edit(before)
    if house == before.rules.house:
        return "Nothing has changed"
    title = campaign.do(AdoptRules(house)).title
    changes = changes_between(before.data, as_data(campaign.state().rules))
    gone = [" › ".join(change.words) for change in changes if change.after == "removed"]
    return f"{title}. Removed: {listed(gone, 'and')}" if gone else title


def _upgrade(state: State) -> tuple[Upgrade | None, str]:
    """What this release's defaults would change, if they are newer, or why the house rules do not fit them."""
    if state.rules.base == default_rules().base:
        return None, ""
    try:
        return upgrade_of(state.rules, state.characters.values()), ""
    except BadInput as error:
        return None, error.worded(in_words)
