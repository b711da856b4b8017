"""Each side's own policies, on the Odds page and in the API."""

from scarbook import Add, Sheet
from scarbook.web.forms import Form
from scarbook.web.pages.odds.form import question_of

SIDES = Sheet("Mira", side="heroes", attacks=("sword",)), Sheet("Monk", side="st. olaf", attacks=("club",))


def test_the_page_has_a_control_for_each_side_and_reads_them_back(gm, campaign):
    campaign.do(Add(SIDES))
    page = gm.get("/odds?_ask=fight").text
    sent = {"by_side.aim.st. olaf": "neck", "by_side.aim.heroes": "", "by_side.target.heroes": "weakest"}
    assert all(f'name="{name}"' in page for name in sent)
    by_side = question_of(Form([("_ask", "fight"), ("characters", "mira"), *sent.items()])).by_side
    assert (by_side.aim, by_side.target) == ({"st. olaf": "neck"}, {"heroes": "weakest"})


def test_the_api_takes_them_by_side(gm, campaign):
    campaign.do(Add(SIDES))
    answer = gm.post(
        "/api/odds/fight?wait=30", json={"trials": 300_000, "by_side": {"aim": {"st. olaf": "neck"}}}
    ).json()
    assert [one["aim"] for one in answer["answer"]["data"]["side_policies"].values()] == ["rolled", "neck"]
