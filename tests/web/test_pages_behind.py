"""The sheets, Care, Rhuna and the players' pages, when an answer is lost or a device is behind."""

import re

import pytest

from scarbook.campaign import draw_purpose
from scarbook.campaign.actions import (
    AddArmor,
    ChooseScar,
    Edit,
    EditArmor,
    EndEncounter,
    Heal,
    Hit,
    Perform,
    StartEncounter,
)
from scarbook.characters import Sheet
from scarbook.web.demo import stage
from tests.web.playing import add, home
from tests.web.test_pages import Forms


def form_on(client, path, to, **holding):
    """The hidden fields of the first form on a page that posts `to` and is `holding` these."""
    found = Forms(client.get(path).text).found
    return next(form["fields"] for form in found if form["to"] == to and holding.items() <= form["fields"].items())


def scarred(campaign, *places):
    for place in places:
        campaign.do(Hit("Mara", "blunt", at=place, d12=11))
        campaign.do(Heal("Mara", place))


@pytest.mark.parametrize(
    ("to", "pressed"),
    [("/rhuna/judge", {"outcome": "failed"}), ("/rhuna/draw", {"_came_out": "2I"}), ("/rhuna/cancel", {})],
)
@pytest.mark.parametrize("meanwhile", ["another hand", "the same tokens again", "a redraw"])
def test_a_hand_that_was_never_shown_is_not_judged_redrawn_or_put_away(campaign, gm, to, pressed, meanwhile):
    (mara,) = add(campaign, Sheet("Mara", injury="Damaged Knee"))
    campaign.draw(Perform("Mara", drew="1C, 1C, 1I"))
    behind = form_on(gm, "/rhuna", "/rhuna/judge")
    if meanwhile == "a redraw":
        campaign.draw(Perform("Mara", redraws=("another:2C",)))
    else:
        campaign.do(Perform("Mara", outcome="succeeded"))
        campaign.draw(Perform("Mara", drew="1C, 1I, injury" if meanwhile == "another hand" else "1C, 1C, 1I"))
    before = campaign.state(), campaign.draft(draw_purpose(mara))

    answer = gm.post(to, data=behind | pressed)
    assert (answer.status_code, "has changed since" in answer.json()["error"]) == (409, True)
    assert (campaign.state(), campaign.draft(draw_purpose(mara))) == before
    assert gm.post(to, data=form_on(gm, "/rhuna", "/rhuna/judge") | pressed).status_code == 200


def test_a_new_draw_is_not_laid_over_a_hand_that_was_never_shown(campaign, gm):
    (mara,) = add(campaign, "Mara")
    behind = form_on(gm, "/rhuna", "/rhuna/draw")
    theirs = campaign.draw(Perform(mara), by=mara)
    assert gm.post("/rhuna/draw", data=behind | {"drew": "1C, 1C, 1C"}).status_code == 409
    assert campaign.draft(draw_purpose(mara)) == theirs


def test_a_player_answers_only_the_call_that_they_saw_and_hears_of_a_hand_not_taken(campaign, gm):
    (mara,) = add(campaign, "Mara")
    page, draw = home(campaign, mara), home(campaign, mara) + "/draw"
    campaign.draw(Perform("Mara", called=True))
    behind = form_on(gm, page, draw)
    campaign.discard(draw_purpose(mara))
    assert gm.post(draw, data=behind).status_code == 409
    assert campaign.drafts() == []
    assert gm.post(draw, data=form_on(gm, page, draw)).status_code == 200
    assert "drawn already" in gm.post(draw, data={"drew": "2C, 1C, 1C"}).json()["error"]


def test_what_a_players_forms_name_gives_away_no_secret_need(campaign, gm):
    (mara,) = add(campaign, "Mara")
    pages = set()
    for need in ("2C", "5 total"):
        campaign.draw(Perform("Mara", called=True, need=need, secret_need=True))
        pages.add(gm.get(home(campaign, mara)).text)
    assert len(pages) == 1


def test_a_player_does_not_turn_down_a_scar_that_has_moved_up(campaign, gm):
    (mara,) = add(campaign, Sheet("Mara", vigor=40))
    scarred(campaign, "left hand", "right foot")
    page = home(campaign, mara)
    heals_clean = {key: value for key, value in form_on(gm, page, f"{page}/do", offer="1").items() if key != "injury"}
    campaign.do(ChooseScar("Mara", offer=1))
    assert gm.post(f"{page}/do", data=heals_clean).status_code == 409
    assert len(campaign.character("Mara").offers) == 1


def test_a_page_that_is_behind_does_not_end_the_next_encounter_or_raise_the_dead(campaign, gm):
    (mara,) = add(campaign, "Mara")
    campaign.do(StartEncounter("First", order=("Mara",)))
    behind = [
        ("/do", form_on(gm, "/encounter", "/do")),
        ("/encounter", form_on(gm, "/encounter", "/encounter")),
        ("/do", form_on(gm, f"/people/{mara}", "/do", status="fled")),
    ]
    for action in (EndEncounter(), StartEncounter("Second", order=("Mara",)), Edit("Mara", status="dead")):
        campaign.do(action)
    assert [gm.post(to, data=fields).status_code for to, fields in behind] == [409] * 3


def test_revoking_an_old_link_leaves_the_new_one(campaign, gm):
    (mara,) = add(campaign, "Mara")
    campaign.keys.key_for(mara)
    behind = form_on(gm, "/invite", "/invite/revoke")
    campaign.keys.revoke(mara)
    new = campaign.keys.key_for(mara)
    assert gm.post("/invite/revoke", data=behind).status_code == 409
    assert campaign.keys.viewer_with(new) == mara


def test_days_pass_once_though_the_page_has_caught_up_before_the_retry(campaign, gm):
    add(campaign, "Mara")
    for _ in range(2):
        fields = form_on(gm, "/care?days=42", "/do", action="pass-days")
        assert gm.post("/do", data=fields | {"_request": "lost"}).json()["say"] == "42 days pass"
    assert campaign.state().scene.day == 43


def test_each_tap_repairs_one_point_of_the_piece_that_was_shown_and_a_retry_repairs_none(campaign, gm):
    add(campaign, Sheet("Mara", armor=("hauberk",)))
    campaign.do(EditArmor("Mara", "hauberk", durability=1, max_durability=9))
    plus_one = form_on(gm, "/care", "/do", amount="1")
    campaign.do(AddArmor("Mara", ("helm",)))
    for request in "aabcdd":
        assert gm.post("/do", data=plus_one | {"_request": request}).status_code == 200
    assert campaign.character("Mara").fighter.armor[1].durability == 5


WRITES = [
    ("/welcome", {"action": "configure", "title": "New", "_heroes": "Ann"}),
    ("/people/foes", {"foe": "bandit", "count": 2}),
    ("/rhuna/draw", {"name": "Ysolde", "_came_out": "1C"}),
    ("/rhuna/judge", {"name": "Ysolde", "outcome": "failed", "impact": "1 Strain"}),
    ("/rhuna/cancel", {"name": "Ysolde"}),
    ("/encounter", {"action": "set-order"}),
    ("/invite/link", {"name": "Wolf"}),
    ("/invite/revoke", {"name": "Tobin"}),
    ("/invite/lan", {"lan": "no"}),
    ("{home}/draw", {}),
    ("{home}/do", {"action": "edit", "draw": 2}),
]


@pytest.mark.parametrize(("to", "fields"), WRITES)
def test_a_route_writes_once_and_keeps_words_for_a_lost_answer(campaign, gm, to, fields):
    stage(campaign)
    maren = campaign.character("Maren").id
    by = {"by": maren} if "{home}" in to else {}
    data = {**({"name": maren} if by else {}), **fields, "_request": "lost"}
    to = to.format(home=home(campaign, maren))

    first = gm.post(to, data=data)
    assert first.status_code == 200, first.text
    after = campaign.pulse()
    assert gm.post(to, data=data).json() == first.json()
    assert campaign.pulse() == after
    assert campaign.fate("lost", **by)


def test_a_name_with_a_colon_stays_whole_and_keeps_its_changes_after_a_rename(campaign, gm):
    (kay,) = add(campaign, "Kay: the Bold")
    campaign.do(Hit("Kay: the Bold", "blunt", at="torso", d12=4))
    campaign.do(Edit("Kay: the Bold", rename="Kay"))
    for path in ("/log", home(campaign, kay)):
        assert re.search(r"<b>Kay: the Bold</b>\s*<span>Vigor 12 → ", gm.get(path).text), path


def test_care_asks_about_the_untreated_and_names_fields_by_their_labels(campaign, gm):
    add(campaign, "Mara")
    bad_days = gm.get("/care?days=0").text
    assert re.search(r'class="notice">Days: ', bad_days)
    assert "Are treated" not in bad_days
    campaign.do(Hit("Mara", "slashing", at="neck", d12=12))
    assert "Are treated" in gm.get("/care").text


def test_no_page_shows_an_option_or_a_raw_key(campaign, gm):
    stage(campaign)
    campaign.do(Edit("Maren", max_vigor=20, attack_bonus=1))
    campaign.do(EditArmor("Maren", "helm", max_durability=9))
    maren = campaign.character("Maren").id
    own = home(campaign, maren)
    for path in ("/care", "/rhuna", "/people", f"/people/{maren}", "/log", "/encounter", own, f"{own}/injuries"):
        words = re.sub(r"<[^>]*>", " ", gm.get(path).text)
        assert re.findall(r"\s--?[a-z]+|\b[a-z]+[_.][a-z]+\b", words) == [], path
