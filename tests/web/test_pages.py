"""The pages as plain HTTP: what their forms do, and what happens when two devices disagree."""

import re
from html.parser import HTMLParser

import pytest

from scarbook.campaign import Campaign, draw_purpose
from scarbook.campaign.actions import (
    ACTIONS,
    Configure,
    Edit,
    EndEncounter,
    GoHungry,
    Heal,
    Hit,
    Mount,
    Note,
    Perform,
    SetRule,
    StartEncounter,
    StartSaved,
    TakeOff,
)
from scarbook.characters import Sheet
from scarbook.web.demo import stage
from tests.web.playing import PAGES, add, home


class Forms(HTMLParser):
    """Each form that posts: where to, its hidden fields, and whether it has anything else to fill in."""

    def __init__(self, html):
        super().__init__()
        self.found, self.inside = [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form" and attrs.get("method") == "post":
            self.inside = True
            self.found.append({"to": attrs["action"], "fields": {}, "whole": True})
        elif self.inside and attrs.get("type") == "hidden":
            self.found[-1]["fields"][attrs["name"]] = attrs["value"]
        elif self.inside and "name" in attrs:
            self.found[-1]["whole"] = False

    def handle_endtag(self, tag):
        self.inside &= tag != "form"


def test_every_action_has_a_form_and_every_one_tap_button_works(campaign, gm):
    stage(campaign)
    for action in (
        Hit("Tobin", "piercing", at="neck", d12=12),
        Hit("Tobin", "poison", d12=5),
        Hit("Maren", "blunt", at="left hand", d12=11),
        Heal("Maren", "left hand"),
        TakeOff("Maren", "helm"),
        GoHungry(("Tobin",)),
        Mount("Maren", "Wolf"),
        Perform("Tobin", token=False, outcome="failed", fatigue=3, bane="Dread"),
    ):
        campaign.do(action)
    maren, tobin = (campaign.character(name).id for name in ("Maren", "Tobin"))
    sheets = f"/people/{maren}", f"/people/{tobin}", f"/people/{maren}/injuries"
    (saved,) = campaign.state().prepared
    preparing = f"/prepare/{saved}", f"/prepare/{saved}/start", "/prepare/bestiary", "/prepare/bestiary/foe?name=boar"
    offered, pressed = set(), set()
    for path in (*PAGES, "/care?first=treat", "/rules?part=campaign", *sheets, *preparing):
        for form in Forms(gm.get(path).text).found:
            fields = form["fields"]
            offered.add(fields.get("action"))
            kind = (fields.get("action"), *sorted(fields))
            # The buttons that say which foe to add or take out are outside their forms.
            form["whole"] &= fields.get("action") not in ("add-to-saved", "take-from-saved")
            if form["to"] == "/do" and form["whole"] and kind not in pressed:
                pressed.add(kind)
                answer = gm.post("/do", data=fields | {"_seen": campaign.state().revision})
                assert answer.status_code == 200, (fields, answer.text)
                campaign.undo()
    for action in (EndEncounter(), StartSaved(saved), EndEncounter(), StartEncounter(members=("Maren",))):
        campaign.do(action)
        offered |= {form["fields"].get("action") for form in Forms(gm.get("/encounter").text).found}
    offered |= {form["fields"].get("action") for form in Forms(gm.get("/people").text).found}
    assert len(pressed) > 15
    # A blow and a Performance have routes of their own, and the rules have a page of their own.
    assert ACTIONS.keys() - offered == {"hit", "perform", "set-rule", "adopt-rules", "upgrade-rules"}


@pytest.mark.parametrize("games", [("heroes bane",), ("rhuna",)])
def test_a_campaign_of_one_game_shows_only_that_game(campaign, gm, games):
    campaign.do(Configure(games=games))
    for path in PAGES:
        assert gm.get(path, follow_redirects=True).status_code == 200
    (mara,) = add(campaign, "Mara")
    for path in (f"/people/{mara}", home(campaign, mara)):
        text = gm.get(path).text
        assert ("Vigor" in text, "Fatigue" in text) == ("heroes bane" in games, "rhuna" in games)
    tables = re.findall(r'name="kind" value="(\w+)"', gm.get("/files").text)
    assert tables == (["injuries"] if "rhuna" in games else ["locations", "wounds"])


def test_days_pass_in_a_campaign_of_only_rhuna(campaign, gm):
    campaign.do(Configure(games=("rhuna",)))
    (form,) = (one for one in Forms(gm.get("/rhuna").text).found if one["fields"].get("action") == "pass-days")
    assert [gm.post("/do", data=form["fields"]).status_code for _ in range(2)] == [200, 409]
    assert campaign.state().scene.day == 2


def test_a_bad_hero_on_the_first_page_changes_nothing(campaign, gm):
    answer = gm.post("/welcome", data={"action": "configure", "title": "New", "_heroes": "Mara\nmara"})
    assert answer.json() == {"error": "There is already a character called mara."}
    assert campaign.state().scene.title == "Test"


def test_two_devices_end_a_round_once(campaign, gm):
    answers = [gm.post("/do", data={"action": "end-round", "round": 1, "_request": id}) for id in "aab"]
    assert [answer.status_code for answer in answers] == [200, 200, 409]
    assert campaign.state().scene.round == 2


def test_two_devices_judge_a_draw_once(campaign, gm):
    (mara,) = add(campaign, "Mara")
    gm.post("/rhuna/draw", data={"name": mara})
    (shown,) = (form["fields"] for form in Forms(gm.get("/rhuna").text).found if form["to"] == "/rhuna/judge")
    verdict = {"name": mara, "outcome": "failed", "impact": "1 Strain", "note": "the rope burns"}
    assert [gm.post("/rhuna/judge", data=verdict).status_code for _ in range(2)] == [200, 409]
    assert "Impact: 1 Strain: the rope burns" in str(campaign.log(1)[0])
    assert gm.post("/rhuna/draw", data=shown | {"redraws": "another"}).status_code == 409
    assert campaign.draft(draw_purpose(mara)) is None


def test_the_highest_initiative_goes_first(campaign, gm):
    mara, tom, wolf = add(campaign, "Mara", "Tom", "Wolf")
    initiative = {f"_rank {mara}": 9, f"_rank {tom}": 14, f"_rank {wolf}": 20}
    gm.post("/encounter", data={"action": "start-encounter", "members": [mara, tom], **initiative})
    assert campaign.state().scene.encounter.order == (tom, mara)
    assert "Out of the fight: Wolf" in gm.get("/").text


@pytest.mark.parametrize(
    ("who", "place", "order"), [("D", 2, "ADBC"), ("A", 3, "BCA"), ("C", 1, "CAB"), ("B", "", "AC")]
)
def test_the_others_make_room_for_whoever_is_given_a_place(campaign, gm, who, place, order):
    ids = dict(zip("ABCD", add(campaign, *"ABCD"), strict=True))
    campaign.do(StartEncounter(order=("A", "B", "C")))
    shown = dict(re.findall(r'name="(_rank \w+)"\s+value="(\d*)"', gm.get("/encounter").text))
    gm.post("/encounter", data={"action": "set-order", **shown, f"_rank {ids[who]}": place})
    assert campaign.state().scene.encounter.order == tuple(ids[name] for name in order)


def test_triage_puts_a_death_risk_first_and_then_what_cannot_wait(campaign, gm):
    add(campaign, "Mara")
    campaign.do(Hit("Mara", "slashing", at="neck", d12=12))
    assert re.findall(r'aria-label="(\w+): Mara', gm.get("/care").text) == ["Lives", "Dies", "Treat", "Clear", "Heal"]


def test_a_draw_that_a_player_made_can_become_a_clash(campaign, gm):
    (mara,) = add(campaign, "Mara")
    gm.post(home(campaign, mara) + "/draw")
    hand = campaign.draft(draw_purpose(mara)).entry.hand
    assert "It is a Clash" in gm.get("/rhuna").text
    gm.post("/rhuna/draw", data={"name": mara, "_clash": "yes"})
    assert "The Clash changes" in gm.get("/rhuna").text
    assert campaign.draft(draw_purpose(mara)).entry.hand == hand


def test_the_first_page_names_its_file_and_any_that_might_have_been_meant(campaign, gm, tmp_path):
    assert "If you meant" not in gm.get("/").text
    Campaign.create(tmp_path / "tests.scarbook").close()
    page = gm.get("/").text
    assert f"<code>{campaign.path.resolve()}</code>" in page
    assert "If you meant tests.scarbook," in page


def test_an_emptied_field_clears_its_value(campaign, gm):
    (mara,) = add(campaign, Sheet("Mara", player="Ada", notes="Owes money", bag="4x1C"))
    gm.post("/do", data={"action": "edit", "name": mara, "player": "", "notes": "", "bag": ""})
    now = campaign.character("Mara")
    assert (now.player, now.notes, now.hero.bag) == (None, "", None)


def test_the_log_pages_through_every_entry(campaign, gm):
    with campaign.writing():
        for number in range(90):
            campaign.do(Note(f"Line {number}"))
    seen, path = [], ["/log"]
    while path:
        text = gm.get(path[0].replace("&amp;", "&")).text
        seen += re.findall(r"Line (\d+)", text)
        path = re.findall(r'href="([^"]+)">Older', text)
    assert seen == [str(number) for number in range(89, -1, -1)]


def test_pages_survive_rules_that_changed_under_them(campaign, gm):
    (mara,) = add(campaign, Sheet("Mara", attacks=("torch",), bag="3x1C", draw=3))
    campaign.do(Hit("Mara", "blunt", at="head", d12=5))
    campaign.do(SetRule("settings.clinical", True))
    campaign.do(SetRule("rhuna.draw", 8))
    for path in (*PAGES, f"/people/{mara}", home(campaign, mara)):
        assert gm.get(path).status_code == 200, path


@pytest.mark.parametrize(
    "path",
    ["/log?before=x", "/people/nobody"],
)
def test_a_bad_address_gets_one_sentence(campaign, gm, path):
    add(campaign, "Mara")
    answer = gm.get(path)
    assert answer.status_code == 400
    assert answer.json()["error"].endswith((".", "?"))


def test_a_control_that_is_drawn_once_follows_its_value(gm, campaign):
    (ada,) = add(campaign, "Ada")
    for vigor in (5, 1, 5):
        campaign.do(Edit(ada, vigor=vigor))
        assert re.search(rf'<input[^>]* name="vigor" value="{vigor}"', gm.get(f"/people/{ada}").text)
