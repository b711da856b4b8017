"""The Fight page as plain HTTP."""

import re
from html import unescape

import pytest

from scarbook.campaign import GM
from scarbook.campaign.actions import Edit, EndEncounter, EndRound, Hit, NextTurn, Note, SetRule, StartEncounter
from scarbook.characters import Sheet
from scarbook.web.pages.fight import devices
from tests.web.playing import add, home

BLUNT = '{"type": "blunt"}'


class Screen:
    """A device that sends what its page would: the fields that it last showed, and one button."""

    def __init__(self, client):
        self.client = client
        self.look()

    def look(self):
        self.page = self.client.get("/").text
        return self.page

    def field(self, name):
        found = re.search(rf'name="{name}"\s+value="([^"]*)"', self.page)
        return unescape(found[1]) if found else ""

    def send(self, to="/blow", *, heard=True, **fields):
        answer = self.client.post(to, data={"choice": self.field("choice"), "offer": self.field("offer"), **fields})
        if heard and answer.status_code == 200:
            self.page = answer.text
        return answer

    def roll(self, target, **fields):
        for press in ({"pick": target}, {"attack": BLUNT}, {"at": "torso"} | fields):
            assert self.send(**press).status_code == 200

    def apply(self, **fields):
        return self.send("/blow/apply", shown=self.field("shown"), **fields).status_code


@pytest.fixture
def screen(client_for):
    return lambda: Screen(client_for(GM))


def test_a_blow_applies_once_and_never_unseen(campaign, screen):
    (mara,) = add(campaign, "Mara")
    gm = screen()
    gm.roll(mara, d12=2)
    campaign.do(Edit("Mara", vigor=9))
    assert gm.apply() == 409
    assert "Vigor 9 → 7" in gm.look()
    assert gm.apply(d12=3) == 409
    assert "d12 3" in gm.look()
    campaign.do(Note("This changes nothing about the blow"))
    assert [gm.apply(heard=False, _request=request) for request in "aab"] == [200, 200, 409]
    assert gm.send(at="head").status_code == 409
    assert len(campaign.character("Mara").fighter.wounds) == 1


def test_a_tab_that_shows_a_finished_blow_cannot_apply_the_next(campaign, screen):
    (mara,) = add(campaign, "Mara")
    gm = screen()
    gm.roll(mara, d12=1)
    other_tab = Screen(gm.client)
    assert gm.apply() == 200
    campaign.undo()
    gm.roll(mara, d12=1)
    assert gm.field("shown") == other_tab.field("shown")
    assert [other_tab.apply(), gm.apply()] == [409, 200]


def test_each_device_keeps_its_own_blow_through_a_reload_and_a_restart(campaign, screen):
    mara, tom = add(campaign, "Mara", "Tom")
    laptop, phone = screen(), screen()
    laptop.roll(mara)
    phone.roll(tom, d12=5)
    shown = laptop.field("shown"), phone.field("shown")
    for _ in ("reload", "restart"):
        assert [one.look() and one.field("shown") for one in (laptop, phone)] == list(shown)
        devices._remembered.clear()
    assert [phone.apply(), laptop.apply()] == [200, 200]
    assert [entry.fingerprint for entry in campaign.log(2)] == list(shown[::-1])


def test_a_blow_does_not_outlive_its_encounter(campaign, screen):
    (mara,) = add(campaign, Sheet("Mara", player="Ada"))
    campaign.do(StartEncounter())
    gm = screen()
    gm.roll(mara, d12=5)
    campaign.do(EndEncounter())
    assert gm.apply() == 409
    assert "Who was hit?" in gm.look()
    assert campaign.drafts() == []


def test_a_modifier_and_a_rider_stay_with_their_attacker(campaign, screen):
    mara, bandit = add(campaign, Sheet("Mara", attacks=("sword",)), Sheet("Bandit", foe="bandit"))
    campaign.do(StartEncounter(order=("Mara", "Bandit")))
    gm = screen()
    gm.send(pick=bandit)
    gm.send(at="left arm", d12=1, modifier=3, **{"rider.type": "poison", "dice.rider d12": 1})
    assert gm.apply() == 200
    assert campaign.log(1)[0].title == "Bandit hit by Mara's sword"
    campaign.do(NextTurn())
    gm.look()
    gm.send(pick=mara)
    gm.send(at="neck", d12=7)
    assert gm.apply() == 200
    entry = campaign.log(1)[0]
    assert entry.title == "Mara hit by Bandit's club"
    assert not {"modifier", "rider"} & entry.action.keys()


def test_a_preview_from_elsewhere_is_taken_over_by_one_device(campaign, screen):
    mara, _ = add(campaign, "Mara", "Tom")
    busy = screen()
    busy.send(pick=mara)
    shown = campaign.preview(Hit(("tom", "mara"), "blunt", "Left_Arm", dice={"d12 #2": 8})).entry
    first, second = screen(), screen()
    assert "Previewed elsewhere: Tom and Mara hit by blunt" in busy.look()
    assert [first.apply(), second.apply(), busy.send(open=busy.field("open")).status_code] == [200, 409, 409]
    assert campaign.log(1)[0].steps == shown.steps

    shown = campaign.preview(Hit("tom", "blunt", natural_20="ask", dice={"natural 20": "severity"})).entry
    busy.look()
    busy.send(open=busy.field("open"))
    assert busy.apply() == 200
    assert campaign.log(1)[0].steps == shown.steps


def test_a_preview_from_elsewhere_shows_and_outlives_its_target(campaign, gm):
    add(campaign, Sheet("Mara", attacks=("sting",)), "Tom")
    campaign.preview(Hit("tom", by="mara", d12=8))
    assert "Serious Trauma" in gm.get("/").text
    campaign.undo()
    assert "Who was hit?" in gm.get("/").text


def test_a_blow_that_the_rules_no_longer_allow_goes_back_to_before_the_roll(campaign, screen):
    (mara,) = add(campaign, "Mara")
    gm = screen()
    gm.roll(mara, d12=12)
    campaign.do(SetRule("settings.severity_die", "d10"))
    assert "Before the roll" in gm.look()
    assert gm.send(at="head").status_code == 200
    assert gm.apply() == 200


@pytest.mark.parametrize(
    "fields",
    [
        {"choice": "{"},
        {"attack": "blunt"},
        {"d12": "x"},
        {"dice.location": 11},
        {"modifier": 100},
        {"pick": "nobody"},
        {"skip": "nobody bleeding"},
        {"natural_20": "{id} left foot"},
        {"each.{id}.override.severity": -1},
        {"each.{id}.override.add.x": 1},
    ],
)
def test_a_bad_choice_gets_one_sentence_and_changes_nothing(campaign, screen, fields):
    (mara,) = add(campaign, "Mara")
    gm = screen()
    gm.roll(mara)
    before = gm.field("choice"), gm.field("shown")
    answer = gm.send(**{key.replace("{id}", mara): str(value).replace("{id}", mara) for key, value in fields.items()})
    assert answer.status_code in (400, 409)
    assert answer.json()["error"].endswith((".", "?"))
    gm.look()
    assert (gm.field("choice"), gm.field("shown")) == before


def test_a_rounds_tolls_show_until_something_else_happens(campaign, gm):
    add(campaign, "Mara")
    campaign.do(Hit("Mara", "slashing", at="left arm", d12=7))
    campaign.do(EndRound())
    assert re.search(r'id="tolls".*Round 1 ends.*Mara.*Vigor \d+ → \d+.*id="roster"', gm.get("/").text, re.S)
    campaign.do(Note("Later"))
    assert 'id="tolls"' not in gm.get("/").text


def test_the_fallen_keep_their_keys_and_their_bleeding_in_sight(campaign, gm):
    ids = add(campaign, Sheet("Bandit", count=12, foe="bandit"))
    campaign.do(Hit("Bandit 2", "slashing", at="neck", d12=12))
    page = gm.get("/").text
    keys = dict(re.findall(r'id="card-(\w+)"[^>]* data-key="(.)"', page))
    assert [keys.get(one) for one in ids] == [*"1234567890-", None]
    assert re.search(r"Out of the fight: Bandit 2.*1 death risk.*1 bleeding</span>\s*</summary>", page, re.S)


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
    lines = re.findall(r"<blockquote.*?</blockquote>", gm.get("/").text, re.S)
    assert ["not yet aloud" in line for line in lines] == [False, True]
