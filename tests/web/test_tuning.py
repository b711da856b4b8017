"""Tuning through the Odds page and the API, and comparing a character's values there."""

import re
import tomllib
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest

from scarbook import Add, Sheet
from scarbook.campaign.actions import SetRule
from scarbook.questions import QUESTIONS, Sources
from scarbook.questions.gauges import gauge_of
from scarbook.reading import load
from scarbook.web.forms import Form
from scarbook.web.pages.odds.tune_form import goal_rows
from tests.web.test_odds_page import until

pytestmark = pytest.mark.usefixtures("format_1")

FILLED = {
    "_ask": "tune",
    "number.1.setting": "materials.mail.protection",
    "number.1.values": "1..9",
    "goal.1.kind": "blow",
    "goal.1.options.target": "Knight",
    "goal.1.options.weapon": "type:piercing",
    "goal.1.options.at": "torso",
    "goal.1.figure": "absorbed",
    "goal.1.least": "40%",
}


@pytest.fixture
def cast(format_1, campaign):
    campaign.do(Add((Sheet("Knight", armor=("hauberk",), attacks=("sword",)), Sheet("Wolf", 2, foe="wolf"))))


def sent(gm, fields):
    address = gm.post("/odds/ask", data=fields).json()["go"]
    until(lambda: "<progress" not in gm.get(address).text)
    return dict(parse_qsl(urlsplit(address).query)), unescape(gm.get(address).text)


def test_the_form_finds_numbers_that_can_be_saved_or_adopted(gm, campaign, cast):
    campaign.do(SetRule("settings.morale", 9))
    asked, page = sent(gm, FILLED)
    # Five faces in twelve are 40% or more, and a blow is absorbed when its face is no more than the Protection.
    assert "Materials › Mail › Protection from 3 to 5" in page
    assert "proved smallest" in page
    house = {"settings": {"morale": 9}, "materials": {"mail": {"protection": 5}}}
    assert tomllib.loads(gm.get(f"/odds/house.toml?job={asked['_job']}").text) == house
    assert gm.post("/odds/adopt", data={"_job": asked["_job"]}).status_code == 200
    assert campaign.state().rules.house == house
    assert "rules have changed" in gm.post("/odds/adopt", data={"_job": asked["_job"]}).text
    assert "Adopt" not in sent(gm, FILLED)[1]


def test_the_form_grows_and_shrinks_without_losing_what_was_typed(gm, cast):
    asked, _ = sent(gm, FILLED | {"_add": "number"})
    asked, page = sent(gm, asked | {"_add": "goal", "_kind": "promise"})
    assert asked == FILLED | {"_numbers": "2", "_kind": "promise", "goal.2.kind": "promise"}
    assert re.findall(r"<legend>(Goal.*?)</legend>", page) == ["Goal 1: What will this blow do?", "Goal 2: A promise"]
    assert 'name="number.2.values"' in page
    asked, page = sent(gm, asked | {"_remove": "goal.1."})
    assert re.findall(r"<legend>(Goal.*?)</legend>", page) == ["Goal 1: A promise"]
    assert asked["number.1.values"] == "1..9"


def test_a_form_that_lacks_something_says_what(gm, cast):
    for key, complaint in (("goal.1.kind", "Add a goal"), ("number.1.setting", "which number")):
        assert complaint in gm.post("/odds/ask", data=FILLED | {key: ""}).text
    assert "did you mean absorbed" in sent(gm, FILLED | {"goal.1.figure": "absorbd"})[1]


@pytest.mark.parametrize("kind", ["blow", "endure", "aim", "matchups", "bag", "fight"])
def test_every_figure_that_the_form_suggests_is_one_of_its_question(campaign, cast, kind):
    options = {"matchups": {}, "bag": {"need": "2C"}, "fight": {}}.get(kind, {"target": "Knight", "type": "blunt"})
    offered = gauge_of(load(options, QUESTIONS[kind]), Sources.of(campaign.state())).offered()
    [row] = goal_rows(Form([("goal.1.kind", kind)]), campaign.state())
    assert row.figures
    assert set(row.figures) <= set(offered)


def test_the_api_tunes_and_reads_no_file(gm, cast):
    goal = {"question": "blow", "figure": "absorbed", "least": 0.4}
    options = {"target": "Knight", "type": "piercing", "at": "torso"}

    def tuned(options):
        body = {"vary": {"materials.mail.protection": "1..9"}, "goal": [goal | {"options": options}]}
        return gm.post("/api/odds/tune?wait=30", json=body)

    assert tuned(options).json()["answer"]["data"]["changes"] == {"materials.mail.protection": 5}
    assert "no character" in tuned(options | {"target": "examples/guard.toml"}).text


def test_each_value_that_the_page_offers_of_a_character_can_be_compared(gm, cast):
    offered = set(re.findall(r'value="(character\..*?)"', gm.get("/odds?_ask=fight").text))
    assert {"character.Wolf.count", "character.Knight.armor.hauberk.protection"} <= offered
    for setting in offered:
        body = {"trials": 10, "compare": {"setting": setting, "values": "1, 2"}}
        assert gm.post("/api/odds/fight?wait=30", json=body).json().get("answer"), setting
