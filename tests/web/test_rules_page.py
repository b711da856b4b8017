"""Changing the rules from the browser."""

import copy
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect
from playwright.sync_api import expect

from scarbook import Add, Sheet
from scarbook.campaign import Campaign
from scarbook.campaign.actions import AdoptRules, Configure
from scarbook.rulesets import default_rules, house_rules, shipped, values
from scarbook.rulesets.schema import Tables
from scarbook.web.pages.rules.rule_book import RuleBook, field_name
from scarbook.web.pages.rules.rule_words import in_words


def save(gm, **typed):
    return gm.post("/rules", data={field_name(*key.split("__")): value for key, value in typed.items()})


def press(gm, verb, *path):
    return gm.post(f"/rules/{verb}", data={"path": field_name(*path)})


def house(campaign):
    return campaign.state().rules.house


def test_every_value_of_the_schema_has_words():
    def paths(shape, path):
        if isinstance(shape, inspect.StructType):
            for field in shape.fields:
                yield (*path, field.encode_name)
                yield from paths(field.type, (*path, field.encode_name))
        elif isinstance(shape, inspect.DictType):
            yield from paths(shape.value_type, (*path, "any"))
        elif isinstance(shape, inspect.Metadata):
            yield from paths(shape.type, path)
        elif isinstance(shape, inspect.UnionType):
            yield from paths(shape.types[0], path)

    found = list(paths(inspect.type_info(Tables), ()))
    assert len(found) > 150
    for path in found:
        assert all(word[0].isupper() and "_" not in word for word in in_words(path)), path


def test_each_value_shows_the_rules_own_figure_and_origin():
    rules = default_rules()
    book = RuleBook(rules)
    for path, value in values(rules).items():
        shown = book.value(*path.split("."))
        assert (shown.value, shown.origin, shown.ours) == (value, rules.origin(path), False)


def test_every_part_opens_with_house_entries_and_their_text_stays_text(gm, campaign):
    odd = '<i>a.b"'
    made = {"types": {odd: {}}, "conditions": {odd: {"lasts": "cleared"}}, "injuries": {odd: {"type": "control"}}}
    campaign.do(AdoptRules(made | {"materials": {odd: {"protection": 1}}, "foes": {"wolf": False}}))
    parts = re.findall(r'<a href="/rules\?part=(\w+)"', gm.get("/rules").text)
    assert len(parts) == 13
    for part in parts:
        response = gm.get("/rules", params={"part": part, "of": odd})
        assert response.status_code == 200 and "<i>" not in response.text
    assert gm.post("/rules", data={field_name("types", odd, "shock"): "2"}).is_success
    assert campaign.state().rules.types[odd].shock == 2
    campaign.do(Configure(games=("rhuna",)))
    assert re.findall(r'<a href="/rules\?part=(\w+)"', gm.get("/rules").text) == ["rhuna", "campaign", "house"]


def test_a_value_typed_back_is_no_house_rule_and_two_editors_both_survive(gm, campaign):
    save(gm, settings__natural_20_bonus="2")
    save(gm, materials__mail__protection="4", types__fire__effects__panic__raw="6")
    assert set(house(campaign)) == {"settings", "materials", "types"}
    save(gm, settings__natural_20_bonus="1", materials__mail__protection=" 3", types__fire__effects__panic__raw="")
    assert house(campaign) == {}
    assert campaign.state().rules.origin("settings.natural_20_bonus") == "stated"
    assert save(gm, settings__vigor="12").json()["say"] == "Nothing has changed"


def test_refusals_are_in_the_pages_words(gm, campaign):
    assert (
        save(gm, materials__mail__protection="200").json()["error"].startswith("Materials › Mail › Protection: '200'")
    )
    assert "Bands: There is a gap: nothing covers 4" in save(gm, bands__minor__range="5-6").json()["error"]
    campaign.do(Add(Sheet("Ash", body="winged humanoid")))
    assert "which Ash has" in press(gm, "remove", "bodies", "winged humanoid").json()["error"]
    for name in ("settings", "[]", '["settings"]', '["settings","x","y"]', '["bands","light"]', '["kits","a","b","c"]'):
        assert gm.post("/rules", data={name: "1"}).status_code == 400
    assert house(campaign) == {}


def test_entries_are_added_removed_and_put_back(gm, campaign):
    gm.post("/rules/add", data={"under": field_name("types"), "name": "Holy Fire", "like": "fire"})
    gm.post("/rules/add", data={"under": field_name("types", "cold", "effects"), "name": "bite"})
    press(gm, "remove", "types", "fire", "effects", "panic")
    types = campaign.state().rules.types
    assert types["holy fire"] == default_rules().types["fire"]
    assert "panic" not in types["fire"].effects and types["cold"].effects["bite"].vigor == 1
    assert "already" in gm.post("/rules/add", data={"under": field_name("types"), "name": "FIRE"}).json()["error"]
    changes = RuleBook(campaign.state().rules).changes()
    assert sorted(change.after for change in changes) == ["added", "added", "removed"]
    for change in changes:
        press(gm, "revert", *change.path)
    assert house(campaign) == {}


PATHS = sorted({tuple(path.split(".")[:n]) for path in values(default_rules()) for n in range(1, 6)})


def test_any_edit_anywhere_is_made_or_refused_and_can_be_put_back(gm, campaign):
    @settings(max_examples=60)
    @given(
        st.sampled_from(PATHS),
        st.sampled_from([(), ("effects",), ("armor",), ("head",), ("vigor",)]),
        st.sampled_from(["", "add", "remove", "revert"]),
        st.sampled_from(["", "0", "2", "-1", "yes", "head", "fire, cold", "2-5", "d20"]),
    )
    def edit(path, more, verb, text):
        name = field_name(*path, *more)
        form = {"path": name, "under": name, "name": text} if verb else {name: text}
        assert gm.post(f"/rules/{verb}".rstrip("/"), data=form).status_code in (200, 400)
        for change in RuleBook(campaign.state().rules).changes():
            assert press(gm, "revert", *change.path).is_success
        assert values(campaign.state().rules) == values(default_rules())

    edit()


def test_a_body_is_saved_whole_and_goes_back_whole(gm, campaign):
    body = {"of": "serpent", "die": "d4", "roll": ["1", "2-4", ""], "place": ["head", "tail", "face"]}
    assert "gap" in gm.post("/rules/body", data=body | {"die": "d6"}).json()["error"]
    gm.post("/rules/body", data=body)
    assert campaign.state().rules.bodies["serpent"].table == {"1": "head", "2-4": "tail"}
    press(gm, "revert", "bodies", "serpent", "die")
    assert house(campaign) == {}


def test_a_house_file_comes_back_as_it_went_out(gm, campaign):
    save(gm, settings__clinical="yes", bands__light__vigor="2")
    ours, saved = house(campaign), gm.get("/rules/house.toml").content
    assert tomllib.loads(saved.decode()) == ours
    gm.post("/files/house", files={"file": ("a.toml", b"settings.vigor = 9")}, data={"on_top": "yes"})
    assert house(campaign) == ours | {"settings": {"clinical": True, "vigor": 9}}
    assert gm.post("/files/house", files={"file": ("a.toml", b"[setings]")}).json()["error"].startswith("a.toml: ")
    gm.post("/files/house", files={"file": ("house.toml", saved)})
    assert house(campaign) == ours


def test_a_gm_changes_rules_in_the_browser(device, campaign, axe):
    page = device(path="/rules")
    page.get_by_role("switch", name="Plain clinical labels").check()
    page.get_by_role("switch", name="Shock adds").check()
    page.get_by_role("switch", name="Shock adds").uncheck()
    expect(page.get_by_text("1 not saved yet")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Put back Plain clinical labels")).to_be_visible()
    expect(page.get_by_text("not saved yet")).to_have_count(0)
    assert house(campaign) == {"settings": {"clinical": True}}

    page.get_by_role("link", name="Bands").click()
    page.get_by_label("Severity, light").fill("1-4")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#problem")).to_contain_text("more than one row covers 4")
    page.get_by_label("Severity, minor").fill("5-6")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Put back Severity")).to_have_count(2)
    assert campaign.state().rules.band_of[4] == "light"
    assert axe(page) == []
    page.get_by_role("button", name="Put back Severity, light").click()
    expect(page.get_by_label("Severity, minor", exact=True)).to_have_value("4-6")

    page.get_by_role("navigation", name="Parts of the rules").get_by_role("link", name="Rhuna").click()
    page.get_by_label("Rage Flash").check()
    page.get_by_role("button", name="Impact", exact=True).click()
    page.get_by_label("What it costs").fill("1 strain: it tears")
    page.keyboard.press("Enter")
    expect(page.get_by_label("1 strain: it tears, tokens")).to_have_value("1")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Put back Hidden Injuries")).to_be_visible()
    assert house(campaign)["rhuna"] == {"impact_bag": {"1 strain: it tears": 1}, "hidden_injuries": ["Rage Flash"]}


class TestAnOlderCampaign:
    @pytest.fixture
    def campaign(self, tmp_path):
        older = copy.deepcopy(shipped())
        older["bands"]["light"]["heals_in"] = 2
        with Campaign.create(tmp_path / "old.scarbook", rules=house_rules({"settings": {"vigor": 9}}, older)) as made:
            yield made

    def test_an_upgrade_shows_its_difference_first(self, device, campaign, axe):
        page = device(path="/rules", phone=True, theme="light")
        page.get_by_role("link", name="See what would change").click()
        expect(page.locator("#upgrade li")).to_have_text(re.compile(r"Bands › Light › Days to heal\s+2 → 1"))
        assert axe(page) == []
        page.get_by_role("button", name="Upgrade").click()
        expect(page.get_by_text("nothing to upgrade")).to_be_visible()
        rules = campaign.state().rules
        assert (rules.bands["light"].heals_in, rules.settings.vigor) == (1, 9)
