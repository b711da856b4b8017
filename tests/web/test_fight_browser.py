"""Real dice, several targets, keys and phones on the Fight screen, in real Chromium."""

from playwright.sync_api import expect

from scarbook.campaign.actions import AdoptRules, Hit
from scarbook.characters import Sheet
from tests.web.playing import Finger, add, drop, settled


def faces(campaign):
    return {roll.name: (roll.face, roll.by) for roll in campaign.log(1)[0].rolls}


def type_in(gm, within="main", **dice):
    for label, face in dice.items():
        gm.type(label.replace("_", " "), face, within)
        settled(gm.page)


def test_every_die_can_be_typed(campaign, device, axe):
    words = {"die": "d4", "table": {"1-2": "A nick.", "3-4": "A gash."}}
    campaign.do(AdoptRules({"wound_text": {"ours": words}}))
    add(campaign, "Mara", Sheet("Tom", armor=("hauberk",)))
    gm = Finger(device())
    gm.card("Mara")
    gm.tap("Slashing")
    gm.unfold("Add a rider")
    gm.page.locator("#rider").select_option("poison")
    type_in(gm, Location_d10=7)
    type_in(gm, Side_d2=2, d12=4, Bleeding_d6=5, Rider_d12=6, Wound_text_d4=3, Rider_wound_text_d4=1)
    assert axe(gm.page) == []
    gm.tap("Apply")
    typed = {"location": 7, "side": 2, "d12": 4, "bleeding": 5, "rider d12": 6, "wound text": 3, "rider wound text": 1}
    assert faces(campaign) == {name: (face, "table") for name, face in typed.items()}

    gm.card("Tom")
    gm.tap("Lightning")
    gm.place("torso")
    type_in(gm, d12=12, Conducts_d6=6)
    gm.tap("Apply")
    assert faces(campaign)["conducts"] == (6, "table")


def test_each_target_keeps_their_own_dice_effects_and_natural_20(campaign, device, axe):
    ids = dict(zip("ABC", add(campaign, *"ABC"), strict=True))
    gm = Finger(device())
    gm.card("A")
    gm.tap("Several targets")
    gm.card("B")
    gm.card("C")
    gm.tap("Slashing")
    for name, face in zip("ABC", (2, 8, 9), strict=True):
        type_in(gm, f"#outcome-{ids[name]}", d12=face)
    gm.place("left arm")
    gm.tap("Natural 20")
    gm.page.locator(".natural", has_text="on C").get_by_role("button", name="Left hand").click()
    gm.page.locator(".natural", has_text="on B").get_by_role("button", name="Not a natural 20").click()
    settled(gm.page).locator(f"#outcome-{ids['B']}").get_by_role("checkbox", name="bleeding").click()
    assert axe(settled(gm.page)) == []
    gm.card("A")
    gm.tap("Apply")
    fighters = [campaign.character(name).fighter for name in "ABC"]
    assert [[wound.location for wound in one.wounds] for one in fighters] == [[], ["left arm"], ["left hand"]]
    assert ["bleeding" in [held.name for held in one.conditions] for one in fighters] == [False, False, True]
    assert (faces(campaign)["d12"], faces(campaign)["d12 #2"]) == ((8, "table"), (9, "table"))


def test_a_reckless_natural_20_is_moved_and_applied_by_keys_alone(campaign, device):
    add(campaign, "Mara")
    page = Finger(device()).page
    page.keyboard.type("1bR*2\n/6\n!>>><\n")
    entry = settled(page) and campaign.log(1)[0]
    assert entry.steps[0].text.startswith("Reckless Attack: d10 2 ")
    assert [(hurt.location, hurt.raw) for (hurt,) in entry.hurts.values()] == [("neck", 6)]


def test_a_phone_keeps_names_and_tolls_in_sight(campaign, device):
    add(campaign, Sheet("Black Knight", count=12))
    campaign.do(Hit("Black Knight 12", "slashing", at="left arm", d12=7))
    gm = Finger(device(phone=True))
    assert gm.page.locator(".who b").evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")
    gm.tap("End round")
    expect(gm.page.locator("#tolls li", has_text="Black Knight 12")).to_be_in_viewport(ratio=1)
    gm.card("Black Knight 2")
    gm.tap("Blunt")
    gm.place("left foot")
    expect(gm.page.locator(".verdict").get_by_text("Black Knight 2")).to_be_in_viewport(ratio=1)


def test_on_a_phone_try_again_leaves_the_dice_and_apply_uncovered(campaign, device):
    add(campaign, "Mara")
    gm = Finger(device(phone=True))
    gm.card("Mara")
    gm.tap("Cold")
    gm.place("torso")
    drop(gm.page, "/blow/apply", "requests")
    gm.tap("Apply")
    problem = gm.page.locator("#problem")
    expect(problem).to_contain_text("Try again")
    message, foot = problem.bounding_box(), gm.page.locator("#foot").bounding_box()
    assert message["y"] + message["height"] <= foot["y"]
