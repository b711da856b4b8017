"""The attack roll, healing and conditions on the GM's pages."""

import json
import re
from html import unescape

import pytest
from playwright.sync_api import expect

from scarbook.campaign import GM
from scarbook.campaign.actions import AdoptRules, Edit, Give, Hit, NextTurn, StartEncounter
from scarbook.characters import Sheet
from scarbook.formats.printing import reference_page, sheets_page
from scarbook.rulesets import Armor, Attack
from scarbook.rulesets.injury_tables import InjuryRow, table_data, table_of
from tests.web.playing import Finger, add, home, settled
from tests.web.test_fight_page import BLUNT, Screen

AIM = {"torso": {"aim": 0}, "head": {"aim": 4}, "neck": {"aim": 15}}
SHIELD = Armor(name="targe", material="leather", covers=("left arm",), defense=2)
TABLE = table_data(table_of([InjuryRow("1-6", vigor="2d6"), InjuryRow("7-12", vigor="1")], ("blunt",), ()))["rows"]


@pytest.fixture
def fight(campaign):
    """Mara adds 4 + 1 to her d20, and Tom's Defense is 12 + 2: she needs a 9, or at the head a 13."""
    campaign.do(AdoptRules({"parts": AIM}))
    mara = Sheet("Mara", player="Ada", attack_bonus=4, attacks=(Attack("blunt", name="staff", accuracy=1),))
    return add(campaign, mara, Sheet("Tom", vigor=500, defense=12, armor=(SHIELD,)), Sheet("Una", vigor=500))


@pytest.fixture
def gm_screen(client_for):
    return Screen(client_for(GM))


def staff(mara):
    return json.dumps({"by": mara, "name": "staff"})


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def needs(page):
    return dict(re.findall(r'data-value="([^"]+)"(?:(?!data-value).)*?class="note"[^>]*>([^<]+)<', page))


def test_cards_and_the_figure_show_the_numbers(fight, gm_screen):
    mara, tom, _ = fight
    gm_screen.send(pick=tom, attack=BLUNT)
    assert "Defense 14 · attack +0" in words(gm_screen.page)
    assert "· attack +4" in words(gm_screen.page)
    assert needs(gm_screen.page) == {}
    gm_screen.send(attack=staff(mara))
    shown = needs(gm_screen.page)
    assert (shown["torso"], shown["head"], shown["neck"]) == ("9+", "13+", "20")
    assert "Roll the location 9+" in words(gm_screen.page)
    gm_screen.send(modifier="", accuracy="-1")
    assert needs(gm_screen.page)["torso"] == "11+"


@pytest.mark.parametrize(("at", "d20", "lands"), [("head", 12, 0), ("head", 13, 1), ("random", 8, 0), ("random", 9, 1)])
def test_a_typed_d20_goes_as_the_figure_says(campaign, fight, gm_screen, at, d20, lands):
    mara, tom, _ = fight
    gm_screen.send(pick=tom, attack=staff(mara), at=at)
    gm_screen.send(d20=d20)
    assert ("It hit anyway" in gm_screen.page) != lands
    assert gm_screen.apply() == 200
    assert campaign.log(1)[0].missed == ([] if lands else [tom])
    assert ("Tom missed by Mara" in gm_screen.page) != lands
    gm_screen.send(at=at)
    assert gm_screen.apply() == 200
    assert "d20" not in [roll.name for roll in campaign.log(1)[0].rolls]


def test_it_hit_anyway_outlasts_the_dice_that_are_typed_after(campaign, fight, gm_screen):
    mara, tom, _ = fight
    gm_screen.send(pick=tom, attack=staff(mara), at="random")
    gm_screen.send(d20=2)
    gm_screen.send(lands=f"{tom} hit")
    gm_screen.send(**{"dice.location": 1, "d12": 6})
    assert gm_screen.apply() == 200
    entry = campaign.log(1)[0]
    assert (entry.overridden, entry.missed, entry.rolls[0].face) == (True, [], 2)


def test_a_d20_belongs_to_its_target_and_its_turn(campaign, fight, gm_screen):
    _, tom, una = fight
    campaign.do(StartEncounter(order=("Mara", "Una", "Tom")))
    gm_screen.send(pick=tom)
    gm_screen.send(d20=3, at="torso")
    gm_screen.send(also=una)
    assert 'name="dice.d20 #2"' in gm_screen.page
    rolls = {roll.name: roll for roll in campaign.drafts()[0].entry.rolls}
    assert (rolls["d20"].face, rolls["d20 #2"].by) == (3, "machine")
    gm_screen.send(also=tom)
    assert campaign.drafts()[0].entry.rolls[0].face == rolls["d20 #2"].face

    gm_screen.send("/blow/discard")
    gm_screen.send(pick=tom)
    gm_screen.send(d20=3)
    campaign.do(NextTurn())
    gm_screen.look()
    assert "d20" not in gm_screen.field("choice")


def test_a_natural_20_on_the_d20_brings_its_choice(campaign, fight, gm_screen):
    mara, tom, _ = fight
    gm_screen.send(pick=tom, attack=staff(mara), at="neck")
    gm_screen.send(d20=20, d12=5)
    assert "Natural 20 on Tom" in gm_screen.page
    gm_screen.send(natural_20=f"{tom} head")
    assert campaign.drafts()[0].entry.hurts[tom][0].location == "head"
    gm_screen.send(d20=19)
    assert "Natural 20 on Tom" not in gm_screen.page
    assert campaign.drafts()[0].entry.missed == [tom]


def test_one_of_several_alike_attacks_with_their_bonus(campaign, fight, gm_screen):
    _, tom, _ = fight
    add(campaign, Sheet("Thug", count=3, attack_bonus=3, attacks=("club",), side="foes"))
    gm_screen.send(pick=tom)
    (offer,) = re.findall(r'value="([^"]*)"[^<]*<span><span class="whose">Thug</span>', gm_screen.page)
    gm_screen.send(attack=unescape(offer))
    gm_screen.send(modifier="", accuracy=0)
    assert needs(gm_screen.page)["torso"] == "11+"


def test_a_terminals_preview_keeps_its_roll_and_numbers(campaign, fight, gm_screen):
    hit = Hit("Tom", by="Mara", at="torso", d20="roll", accuracy=9, pierces=1, natural_20="severity")
    previewed = campaign.preview(hit).entry
    gm_screen.look()
    assert gm_screen.apply() == 200
    assert campaign.log(1)[0].fingerprint == previewed.fingerprint


def test_an_injury_tables_dice_can_be_typed(campaign, fight, gm_screen):
    _, tom, _ = fight
    campaign.do(AdoptRules({"injury_tables": {"ours": {"types": ["blunt"], "rows": TABLE}}}))
    gm_screen.roll(tom, d12=3)
    assert "Vigor 2d6" in gm_screen.page
    refusal = gm_screen.send(**{"dice.vigor": 13})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "dice.vigor")
    gm_screen.send(**{"dice.vigor": 11})
    gm_screen.send(d12=9)
    assert 'name="dice.vigor"' in gm_screen.page
    gm_screen.send(d12=3)
    assert gm_screen.apply() == 200
    assert campaign.log(1)[0].hurts[tom][0].vigor == 11


@pytest.mark.parametrize("field", ["d20", "d12", "dice.d20", "dice.d12", "dice.location"])
def test_a_face_that_a_die_lacks_is_refused_at_its_field(fight, gm_screen, field):
    mara, tom, _ = fight
    gm_screen.send(pick=tom, attack=staff(mara))
    refusal = gm_screen.send(**{field: 21})
    assert (refusal.status_code, refusal.json()["field"]) == (400, field)


def test_healing_is_on_three_pages_and_says_what_it_rolled(campaign, fight, gm, gm_screen):
    mara = fight[0]
    campaign.do(Edit("Mara", vigor=1))
    gm_screen.send(pick=mara)
    for page in (gm_screen.page, gm.get("/care").text, gm.get(f"/people/{mara}").text):
        assert f'id="healing-{mara}"' in page
    campaign.do(Give("Mara", "burning"))
    said = gm.post("/people/heal", data={"name": mara, "vigor": "1d4", "morale": "", "ends": "burning"}).json()["say"]
    fighter = campaign.character("Mara").fighter
    assert (f"+{fighter.vigor - 1} Vigor" in said, fighter.conditions) == (True, ())
    campaign.do(Hit("Mara", "blunt", at="torso", d12=3))
    assert gm.post("/people/heal", data={"name": mara, "vigor": ""}).json()["field"] == "vigor"
    assert len(campaign.character("Mara").fighter.wounds) == 1


def test_the_sheets_forms_make_shields_and_weapons(campaign, fight, gm):
    una = fight[2]
    piece = {"name": "door", "material": "leather", "covers": "torso", "defense": 3, "adds": "yes"}
    weapon = {"name": "pick", "type": "piercing", "accuracy": -1, "pierces": 2}
    page = gm.get(f"/people/{una}").text
    for action, holder, values in (("add-armor", "armor", piece), ("save-attack", "attack", weapon)):
        fields = {f"{holder}.{key}": value for key, value in values.items()}
        assert all(f'name="{field}"' in page for field in fields)
        assert gm.post("/do", data={"action": action, "name": una, **fields}).status_code == 200
    (door,), (pick,) = campaign.character(una).fighter.armor, campaign.character(una).attacks
    assert (door.defense, door.adds, pick.accuracy, pick.pierces) == (3, True, -1, 2)
    page = gm.get(f"/people/{una}").text
    assert all(f'name="{field}"' in page for field in ("defense", "adds", "accuracy", "pierces"))


def test_a_condition_says_what_it_means_everywhere(campaign, fight, gm, gm_screen):
    mara = fight[0]
    campaign.do(AdoptRules({"parts": AIM, "conditions": {"burning": {"description": "Flames <all> over."}}}))
    campaign.do(Give("Mara", "burning"))
    campaign.do(Give("Mara", "blessed", days=2, description="Luck is near."))
    gm_screen.send(pick=mara)
    pages = [gm_screen.page, sheets_page(campaign)]
    pages += [gm.get(path).text for path in ("/care", f"/people/{mara}", home(campaign, mara))]
    for page in pages:
        assert "Flames &lt;all&gt; over." in page
        assert "Luck is near. A reminder only" in words(page)
    reference = words(reference_page(campaign.state().rules))
    assert "Flames <all> over." in reference
    assert "+15 neck" in reference


def test_taps_for_a_hit_and_a_miss(campaign, fight, device, axe):
    mara, tom, una = fight
    gm = Finger(device())
    gm.card("Tom")
    gm.page.get_by_label("Another attack").select_option(label="Mara: staff")
    settled(gm.page)
    gm.tap("Miss")
    assert axe(gm.page) == []
    gm.tap("Apply")
    assert (gm.count() + 1, campaign.log(1)[0].missed) == (4, [tom])

    gm.tap("Roll the d20")
    gm.count()
    for name, target in (("Una", una), ("Tom", tom)):
        gm.card(name)
        gm.tap("Mara staff")
        gm.place("torso")
        gm.tap("Apply")
        entry = campaign.log(1)[0]
        assert (gm.count(), entry.targets, entry.rolls[0].name, entry.rolls[0].by) == (4, [target], "d20", "machine")

    gm.type("d20", 25)
    expect(gm.page.locator("#d20")).to_have_attribute("aria-invalid", "true")
    gm.page.locator("#d20").fill("")
    gm.page.keyboard.press("Enter")
    gm.card("Mara")
    gm.tap("Heal, treat, flee or hide")
    gm.unfold("Give a one-off condition", "#tend")
    gm.type("Its name", "Blessed", "#tend")
    gm.type("For rounds", 2, "#tend")
    gm.tap("Give it")
    phone = device(mara, phone=True)
    meaning = phone.get_by_text("A reminder only")
    expect(meaning).to_be_hidden()
    phone.locator(".meaning summary").press("Enter")
    expect(meaning).to_be_visible()
    phone.locator(".meaning summary").tap()
    expect(meaning).to_be_hidden()


def test_a_shield_is_named_on_a_card_that_lists_materials(campaign, gm_screen):
    add(campaign, Sheet("Knight", armor=("full plate", SHIELD)))
    gm_screen.look()
    assert "plate, targe" in words(gm_screen.page)


def test_a_natural_20_that_armor_would_stop_costs_no_vigor(campaign, gm_screen):
    (knight,) = add(campaign, Sheet("Knight", armor=("full plate",)))
    gm_screen.send(pick=knight, attack=json.dumps({"type": "slashing"}), at="neck")
    gm_screen.send(d20=20, d12=1)
    assert "Absorbed 0 No Vigor" in words(gm_screen.page)


def test_the_fight_fits_a_laptop_without_scrolling(fight, device):
    page = settled(device())
    assert page.evaluate("document.documentElement.scrollHeight - innerHeight") == 0


@pytest.mark.parametrize(("meets", "said"), [(True, "meets armor as its type does"), (False, "all but sealed armor")])
def test_the_reference_says_how_a_rider_goes(campaign, meets, said):
    campaign.do(AdoptRules({"settings": {"riders_meet_armor": meets}}))
    assert said in words(reference_page(campaign.state().rules))
