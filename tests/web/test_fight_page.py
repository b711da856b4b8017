"""The Fight page as plain HTTP."""

import re

from scarbook.campaign.actions import Edit, Hit
from scarbook.characters import Sheet
from tests.web.playing import add, home
from tests.web.test_pages import Forms


def blow_on(page):
    return next(form["fields"] for form in Forms(page).found if form["to"] == "/blow")


def test_a_blow_applies_once_and_never_unseen(campaign, gm):
    (mara,) = add(campaign, "Mara")

    def preview():
        return blow_on(gm.post("/blow", data={"target": mara, "type": "blunt", "_at": "torso"}).text)

    seen = preview() | {"d12": ""}
    campaign.do(Edit("Mara", vigor=9))
    assert gm.post("/blow/apply", data=seen).status_code == 409
    seen = preview()
    codes = [gm.post("/blow/apply", data=seen | {"_request": id}).status_code for id in "aab"]
    assert codes == [200, 200, 409]
    preview()
    assert gm.post("/blow/apply", data=seen).status_code == 409
    assert len(campaign.character("Mara").fighter.wounds) == 1


def test_a_waiting_preview_follows_its_target(campaign, gm):
    add(campaign, "Mara")
    campaign.preview(Hit("Mara", "blunt", at="torso", d12=2))
    campaign.do(Edit("Mara", vigor=9))
    page = gm.get("/").text
    assert "Vigor 9 → 7" in page
    assert gm.post("/blow/apply", data=blow_on(page) | {"d12": 2}).status_code == 200
    assert campaign.character("Mara").fighter.vigor == 7


def test_a_preview_from_elsewhere_shows_and_outlives_its_target(campaign, gm):
    add(campaign, Sheet("Mara", attacks=("sting",)), "Tom")
    campaign.preview(Hit("tom", by="mara", d12=8))
    assert "Serious Trauma" in gm.get("/").text
    campaign.undo()
    assert "Who was hit?" in gm.get("/").text


def test_the_fallen_keep_their_keys_and_their_bleeding_in_sight(campaign, gm):
    ids = add(campaign, Sheet("Bandit", count=12, foe="bandit"))
    campaign.do(Hit("Bandit 2", "slashing", at="neck", d12=12))
    page = gm.get("/").text
    keys = dict(re.findall(r'id="card-(\w+)"[^>]* data-key="(.)"', page))
    assert [keys.get(one) for one in ids] == [*"1234567890-", None]
    assert re.search(r"Out of the fight: Bandit 2.*1 death risk.*1 bleeding</span></summary>", page)


def test_a_blow_on_several_shows_every_verdict_first_and_says_whose_line_is_whose(campaign, gm):
    mara, *_ = add(campaign, "Mara", "Tom", "Wolf")
    campaign.preview(Hit(("Mara", "Tom", "Wolf"), "blunt", at="torso", d12=8))
    page = gm.get("/").text
    assert page.partition('<ol class="working">')[0].count('class="verdict ') == 3
    assert "and 2 more" in page
    campaign.apply()
    assert re.findall(r'class="aloud"><b>(\w+)', gm.get("/log").text) == ["Mara", "Tom", "Wolf"]
    theirs = gm.get(home(campaign, mara)).text.partition('id="latest"')[2].partition("</section>")[0]
    assert re.findall(r'<p class="(\w+)"', theirs) == ["headline", "aloud"] * 3
    assert "<b>Mara</b> <span>Vigor 12 → 7</span> <span>Morale 6 → 5</span>" in theirs


def test_a_line_about_secret_poison_is_not_offered_for_reading_aloud(campaign, gm):
    add(campaign, "Mara")
    campaign.preview(Hit("Mara", attack="sting", at="torso", d12=8))
    lines = re.findall(r"<blockquote.*?</blockquote>", gm.get("/").text)
    assert ["not yet aloud" in line for line in lines] == [False, True]
