"""The Prepare pages."""

import re
import time

import pytest
from playwright.sync_api import expect

from scarbook import AddFoes, AdoptRules, Campaign, CopyFoe, SaveEncounter, Sheet, StartSaved, default_rules
from scarbook.campaign import archive
from scarbook.campaign.play.prepared import in_words
from scarbook.rulesets import assemble
from tests.web.playing import Finger, add, home, live

HEROES = (Sheet("Mara", player="Ada", attacks=("sword",)), Sheet("Tom", player="Ben", attacks=("mace",)))
LONG_BESTIARY = AddFoes(tuple(Sheet(f"Thing {number}", foe="wolf") for number in range(450)))


def only(campaign):
    (saved,) = campaign.state().prepared.values()
    return saved


def names_in_order(campaign):
    state = campaign.state()
    return [state.characters[one].name for one in state.scene.encounter.order]


@pytest.mark.parametrize("phone", [False, True])
def test_a_foe_is_one_tap_a_start_two_and_reinforcements_one(campaign, device, axe, phone):
    add(campaign, *HEROES)
    gm = Finger(device(path="/prepare", phone=phone))
    gm.type("A new encounter’s name, which only you see", "The ford")
    gm.tap("Choose its foes")
    gm.page.wait_for_url(re.compile("/prepare/[0-9a-f]+"))
    gm = Finger(gm.page)
    for button in (
        "Add: bandit",
        "Add: boar",
        "One more: bandit",
        "One fewer: boar",
        "Later, as a reinforcement: wolf",
    ):
        gm.tap(button)
    assert (gm.count(), in_words(only(campaign).foes), in_words(only(campaign).reinforcements)) == (
        5,
        "bandit ×2",
        "wolf",
    )
    assert axe(gm.page) == []

    gm.tap("All encounters", role="link")
    gm.count()
    gm.tap("Start: The ford", role="link")
    gm.type("Initiative of Tom", 30)
    gm.type("Initiative of bandit", 0)
    gm.tap("Start the encounter")
    gm.page.wait_for_url(re.compile("/$"))
    assert (gm.count(), names_in_order(campaign)) == (2, ["Tom", "Mara", "Bandit 1", "Bandit 2"])
    live(gm.page)
    gm.tap("Bring in wolf")
    assert (gm.count(), names_in_order(campaign)[-1]) == (1, "Wolf")


def test_adding_foes_takes_three_taps_with_a_long_bestiary_that_the_fight_page_does_not_carry(campaign, device, gm):
    add(campaign, *HEROES)
    short = len(gm.get("/").text)
    campaign.do(LONG_BESTIARY)
    assert len(gm.get("/").text) < short + 8000
    finger = Finger(device())
    finger.tap("Foes")
    finger.tap("3", role="radio")
    finger.page.get_by_role("button", name="Thing 449").click()
    expect(finger.page.locator(".card")).to_have_count(5)

    finger.tap("Foes")
    finger.page.get_by_label("Find a foe").fill("Barrow-kn")
    expect(finger.page.locator("#foes .presets button:visible")).to_have_count(1)
    finger.page.keyboard.press("Enter")
    expect(finger.page.locator(".card", has_text="Barrow Knight").first).to_be_visible()
    campaign.do(CopyFoe("wolf", "warg"))
    finger.tap("Foes")
    expect(finger.page.get_by_role("button", name="Warg")).to_be_visible()


def test_a_copy_is_edited_and_its_threat_arrives_unasked(campaign, device, axe):
    gm = Finger(device(path="/prepare/bestiary/foe?name=wolf"))
    gm.type("Name of the copy", "Warg <b>/&")
    gm.tap("Copy it")
    expect(gm.page.locator("h1")).to_contain_text("Warg <b>/&")
    gm.type("Vigor", 25)
    gm.unfold("Attacks:")
    for attack in ("Bite", "Claw"):
        gm.tap(attack, role="checkbox")
    gm.tap("Save")
    foe = campaign.state().rules.foes["warg <b>/&"]
    assert (foe.vigor, foe.attacks, foe.body) == (25, ("claw",), "quadruped")
    expect(gm.page.locator("#foe .tag").first).to_have_text(re.compile(r"threat [0-9]"), timeout=90_000)
    assert axe(gm.page) == []


def test_no_page_waits_for_a_threat_and_the_api_gives_it_when_asked_again(campaign, gm, monkeypatch, tmp_path):
    # A cache that cannot be written to must not leave the table measuring forever.
    (tmp_path / "file").touch()
    monkeypatch.setenv("SCARBOOK_CACHE", str(tmp_path / "file" / "cache"))
    campaign.do(AdoptRules({"foes": {name: False for name in default_rules().foes if name != "wolf"}}))
    assert "threat not measured" in gm.get("/prepare/bestiary").text
    assert gm.get("/api/bestiary").json()["foes"][0]["threat"] is None
    deadline = time.monotonic() + 60
    while (answer := gm.get("/api/bestiary").json())["measuring"] and time.monotonic() < deadline:
        time.sleep(0.1)
    assert f"threat {answer['foes'][0]['threat']['heroes']:g}<" in gm.get("/prepare/bestiary").text


def test_a_roster_goes_into_the_bestiary_whole_or_not_at_all(campaign, gm):
    def upload(rows):
        return gm.post("/files/foes", data={"kind": "Fey"}, files={"file": ("fey.csv", f"name,attacks,notes\n{rows}")})

    assert "row 3, column attacks" in upload("Pixie,bow,Giggles.\nNixie,bwo,").json()["error"]
    assert upload("Pixie,bow,Giggles.\nNixie,bite,").json()["say"] == "Added to the bestiary: pixie and nixie."
    page = gm.get("/prepare/bestiary?kind=fey").text
    assert ("Giggles." in page, "Bandit</a>" in page, campaign.state().characters) == (True, False, {})


def test_a_player_can_reach_none_of_it(campaign, gm, client_for):
    mara, _ = add(campaign, *HEROES)
    campaign.do(SaveEncounter("Hushed ford", ("bandit",), ("ghoul",), "Whisper"))
    key, player = only(campaign).id, client_for(mara)
    assert gm.get("/api/prepared").json()[0]["reinforcements"] == [{"foe": "ghoul", "count": 1}]
    for path in ("/prepare", f"/prepare/{key}", "/prepare/bestiary/choices", "/api/prepared", "/api/bestiary"):
        assert player.get(path).status_code in (401, 403)
    assert player.post("/api/actions/start-saved", json={"name": key}).status_code == 403
    campaign.do(StartSaved(key))
    for path in (home(campaign, mara), f"{home(campaign, mara)}/log", "/api/me"):
        assert not re.search("(?i)ghoul|hushed|whisper", player.get(path).text)


def test_an_older_campaign_is_told_how_to_get_the_bestiary(campaign, gm):
    assert "Upgrade its rules" not in gm.get("/prepare/bestiary").text
    old = campaign.state().rules.base | {"foes": {"wolf": {"vigor": 8, "morale": 4}}}
    with Campaign.create(rules=assemble(old, {})) as older:
        backup = archive.backup_bytes(older)
    assert gm.post("/files/restore", files={"file": ("old.scarbook", backup)}).status_code == 200
    for path in ("/prepare/bestiary", "/prepare/bestiary/choices"):
        assert "Upgrade its rules" in gm.get(path).text


def test_on_a_phone_the_label_stays_in_sight_while_foes_are_added(campaign, device):
    add(campaign, *HEROES)
    campaign.do(SaveEncounter("The ford", ("giant rat",)))
    page = live(device(path=f"/prepare/{only(campaign).id}", phone=True))
    label = page.locator("#label-in-sight b")
    expect(label).to_have_text(re.compile("Easy|Fair"), timeout=30_000)
    page.get_by_label("Add: dragon", exact=True).click()
    expect(label).to_have_text("Hopeless", timeout=30_000)
    expect(label).to_be_in_viewport()
    expect(page.locator("#difficulty")).not_to_be_in_viewport()
