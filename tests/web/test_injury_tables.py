"""Injury tables on the Files page, on the Rules page and in the API."""

import pytest

from scarbook.campaign.actions import AdoptRules
from scarbook.rulesets.injury_tables import InjuryRow, rows_of
from tests.web.playing import settled

TABLE = "d12,Injury,Vigor,Conditions\n1-6,<b>Thump</b>,1,\n7-12,Snap,1d4,dazzled\n"
GRID = {"name": "mine", "types": "fire", "columns": ["vigor", "conditions"]}


def tables(campaign):
    return campaign.state().rules.injury_tables


@pytest.fixture
def mine(campaign):
    campaign.do(AdoptRules({"injury_tables": {"mine": {"types": ["fire"], "rows": "Severity|Vigor\n1-3|1\n4-6|2"}}}))


def test_the_workbook_goes_out_and_comes_back(campaign, gm):
    file = {"file": ("t.xlsx", gm.get("/files/injury-tables/workbook.xlsx").content)}
    address = gm.post("/files/injury-tables", files=file).json()["go"]
    assert "as they say what is played now" in gm.get(address).text
    assert not tables(campaign)
    after = gm.post("/files/injury-tables/adopt", data={"upload": address.partition("=")[2]}).json()["go"]
    assert "fire, leg" in tables(campaign)
    assert 'name="vigor.12"' in gm.get(after).text


def test_a_pasted_table_is_shown_with_its_new_conditions_and_wound_text_points_to_it(gm):
    address = gm.post("/files/table/paste", data={"text": TABLE}).json()["go"]
    assert "Use it as an injury table" in gm.get(address).text
    address = gm.post("/files/injury-tables/paste", data={"text": TABLE}).json()["go"]
    assert "Tick the damage types" in gm.get(address).text
    page = gm.get(f"{address}&types=blunt").text
    assert "&lt;b&gt;Thump" in page
    assert "Dazzled lasts until its wound heals" in page


def test_a_grid_changes_drops_and_adds_rows(campaign, gm, mine):
    cells = {"severity.1": "1-3", "drop.1": "on", "severity.2": "4-6", "vigor.2": "1d6", "severity.3": "12"}
    said = gm.post("/rules/injury-table", data=GRID | cells | {"conditions.3": "scorched"}).json()["say"]
    assert "New conditions: scorched" in said
    rows = InjuryRow("4-6", vigor="1d6", conditions=""), InjuryRow("12", vigor="", conditions="scorched")
    assert rows_of(tables(campaign)["mine"]) == rows


def test_a_grid_names_every_bad_cell_and_saves_nothing(campaign, gm, mine):
    before = tables(campaign)
    answer = gm.post("/rules/injury-table", data=GRID | {"severity.1": "1", "vigor.1": "lots", "vigor.2": "2"})
    assert answer.status_code == 400
    assert "row 1, column Vigor" in answer.text and "row 2, column Severity" in answer.text
    assert tables(campaign) == before


def test_on_a_phone_a_table_is_added_edited_and_removed(campaign, device, axe):
    page = device(path="/rules?part=injury_tables", phone=True)
    page.get_by_role("button", name="Add the table").click()
    page.get_by_label("Vigor, row 2", exact=True).fill("1d8")
    page.get_by_label("Drop row 1", exact=True).check()
    page.get_by_label("Severity, row 13").fill("1")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not axe(page)
    page.get_by_role("button", name="Save", exact=True).click()
    [table] = tables(settled(page) and campaign).values()
    assert (rows_of(table)[0].vigor, rows_of(table)[-1].severity) == ("1d8", "1")
    assert page.get_by_label("Severity, row 13").input_value() == ""
    assert not page.get_by_label("Drop row 1", exact=True).is_checked()
    page.get_by_role("button", name="Remove this table").click()
    settled(page)
    assert not tables(campaign)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_api_gives_a_file_that_it_takes_back_once(campaign, gm, kind):
    file = gm.get("/api/injury-tables", params={"format": kind}).json()
    assert gm.post("/api/injury-tables/read", json=file).json()["tables"] == []
    first, again = (gm.post("/api/injury-tables/adopt?request=one", json=file).json() for _ in range(2))
    assert first["id"] == again["id"]
    assert "fire, leg" in tables(campaign)


def test_the_api_reads_pasted_text_and_refuses_what_is_not_a_file(gm):
    shown = gm.post("/api/injury-tables/read", json={"text": TABLE.replace(",", "\t"), "types": ["fire"]}).json()
    assert shown["tables"][0]["rows"][1] == {"severity": "7-12", "words": "Snap", "effects": "−1d4 Vigor; dazzled"}
    for body in ({}, {"base64": "é"}, {"text": "a", "base64": "YQ=="}):
        assert gm.post("/api/injury-tables/adopt", json=body).status_code == 400


@pytest.mark.parametrize("vigor", ["1", "lots"])
def test_a_misspelled_condition_in_a_grid_is_told_with_its_cell(gm, mine, vigor):
    cells = {"severity.1": "1", "vigor.1": vigor, "severity.2": "2", "conditions.2": "bleding"}
    answer = gm.post("/rules/injury-table", data=GRID | cells)
    assert "row 2, column Conditions" in answer.text
    assert "field" not in answer.json()
