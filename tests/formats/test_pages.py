"""Recaps, and pages to print."""

import html
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from markdown_it import MarkdownIt

from scarbook import Add, BadInput, Campaign, Note, PassDays, Sheet, default_rules, house_rules
from scarbook.formats.printing import reference_page, sheets_page
from scarbook.formats.recap import recap
from tests.formats.making import AWKWARD, played

SECRETS = ("Lurker", "ferryman", "poison", "Damaged Knee")


def test_a_recap_for_players_holds_no_secret():
    campaign = played()
    whole, shared, own = recap(campaign), recap(campaign, players=True), recap(campaign, player="Maren")
    assert all(secret in whole for secret in SECRETS)
    assert not [secret for secret in SECRETS if secret in shared + own]
    assert all("Maren: Critical Injury, left leg (blunt)" in text for text in (whole, shared, own))
    assert "Vigor 30 →" in own
    assert "Vigor" not in shared
    assert not re.search("mistake|cold", whole)


def test_a_stretch_of_play():
    campaign = Campaign.create()
    for word in ("first", "second", "third"):
        campaign.do(Note(word))
        campaign.do(PassDays(1))

    def notes(**stretch):
        return re.findall("first|second|third", recap(campaign, **stretch))

    assert notes(days="2") == notes(entries="3-5") == ["second"]
    assert notes(days="2+") == ["second", "third"]
    assert len(notes(since=date.today() - timedelta(1))) == 3
    assert "Nothing happened" in recap(campaign, since=date.today() + timedelta(2))
    with pytest.raises(BadInput, match="days: 'soon' is not"):
        recap(campaign, days="soon")


@pytest.mark.parametrize("text", [*AWKWARD, "1. one", "# big", "> quote", "- item"])
def test_text_stays_text(text):
    campaign = Campaign.create(title=text)
    campaign.do(Add(Sheet(text, player=text, notes=text, injury=text, injury_type="control")))
    campaign.do(Note(f"{text}\n{text}"))
    told = MarkdownIt().enable("strikethrough").render(recap(campaign))
    assert set(re.findall(r"<(\w+)", told)) == {"h1", "h2", "p", "ul", "li", "em"}
    assert f"<em>{text} {text}</em>" in html.unescape(told)
    page = sheets_page(campaign, for_gm=True)
    assert "<script" not in page
    assert f"<h1>{text}</h1>" in html.unescape(page)


def test_a_sheet_holds_only_what_its_player_may_know():
    campaign = played()
    assert re.findall("<h1>(.*)</h1>", sheets_page(campaign)) == ["Maren", "Oswin"]
    own = sheets_page(campaign, ["maren"])
    assert "<svg" in own
    assert "Critical Injury, left leg (blunt)" in own
    assert not [secret for secret in SECRETS if secret in own]
    assert all(secret in sheets_page(campaign, for_gm=True) for secret in SECRETS)


def test_the_reference_follows_the_rules_and_marks_their_origins():
    shipped = reference_page(default_rules())
    assert all(text in shipped for text in ("7–9<sup>S", "10\u00a0foot<sup>S", "14 days<sup>H", "Rage Flash"))
    rules = house_rules(
        {
            "settings": {"natural_20_bonus": 2},
            "types": {"<b>rot": {"effects": {"x": {"band": "serious", "chance": 4, "morale": 2}}}},
            "rhuna": {"hidden_injuries": ["Rage Flash"]},
        }
    )
    page = reference_page(rules)
    assert "+2 severity or an adjacent location, never both.<sup>H" in page
    assert "Serious+, d6 of 4+: −2 Morale.<sup>H" in page
    assert "Rage Flash" not in page
    assert "<b>rot" not in page
    assert "Damage types" not in reference_page(rules, ["rhuna"])


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_pages_fit_a4_and_letter():
    from playwright.sync_api import sync_playwright

    def print_all():
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for content in (reference_page(default_rules()), sheets_page(played(), for_gm=True)):
                page.set_content(content)
                for paper in ("A4", "Letter"):
                    yield len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))

    # Playwright allows one of itself to a thread, and the table's tests may hold this thread's.
    with ThreadPoolExecutor() as pool:
        # The reference is two pages of Heroes Bane, and one each of its conditions, its creatures and Rhuna.
        assert pool.submit(list, print_all()).result() == [5, 5, 3, 3]


def test_the_reference_has_the_numbers_of_aims_weapons_and_doses():
    house = {"parts": {"face": {"aim": 9}}, "attacks": {"pick": {"type": "piercing", "accuracy": -7, "pierces": 5}}}
    fumes = {"band": "critical", "gives": ["poisoned"]}
    rules = house_rules(house | {"types": {"acid": {"effects": {"fumes": fumes}}}})
    page = reference_page(rules)
    assert "+9 face" in page and "Critical+: poisoned 1." in page
    assert re.search(r"Pick: piercing[^·]*7[^·]*5", page)
