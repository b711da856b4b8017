"""The promises on the Rules page."""

import re
from concurrent.futures import Future

from playwright.sync_api import expect

from scarbook import SetRule
from scarbook.odds import TooLarge, balance_odds
from scarbook.web.server.jobs import Job, Workers
from tests.format_1 import FORMAT_1

PATIENCE_MS = 120_000


def test_only_the_tab_starts_the_work_and_it_does_not_wait_for_it(gm, campaign, monkeypatch):
    jobs = []

    def never_ending(*_, **__):
        jobs.append(Job())
        jobs[-1].future = Future()
        return jobs[-1]

    monkeypatch.setattr(Workers, "start", never_ending)
    assert gm.get("/rules").is_success and not jobs
    assert all("Being measured" in gm.get("/rules?part=balance").text for _ in range(2))
    assert len(jobs) == 1
    for vigor in (20, 30):
        campaign.do(SetRule("settings.vigor", vigor))
        assert "Without your changes" in gm.get("/rules?part=balance").text
    assert [job.cancelled for job in jobs] == [False, True, False]
    jobs[0].future.set_result(balance_odds(FORMAT_1, trials=1, seed=1))
    jobs[2].future.set_exception(TooLarge("These rules are too much."))
    finished = gm.get("/rules?part=balance").text
    assert "Broken by 48" in finished and "These rules are too much." in finished and 'id="again"' not in finished


def test_a_group_sees_what_a_change_did(device, campaign, axe):
    campaign.do(SetRule("materials.mail.durability", 40))
    page = device(path="/rules?part=house", phone=True)
    page.get_by_role("link", name="See what it does to the balance").click()
    row = page.locator(".promises li", has_text="Durability matters")
    expect(row).to_have_text(
        re.compile(r"Your rules.*Broken by \d+.*Without your changes.*Kept", re.S), timeout=PATIENCE_MS
    )
    assert axe(page) == []
