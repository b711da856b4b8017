"""The sheets, the encounter and the Performances take what their forms say."""

import re

from scarbook import Edit, EndEncounter, Hit, Perform, SetRule, Sheet, StartEncounter, TakeInjury
from scarbook.campaign.views.sheets import overview
from scarbook.rhuna import write_bag
from tests.web.playing import add, home


def test_a_plus_survives_the_form_and_the_api(campaign, gm):
    (ada,) = add(campaign, "Ada")
    campaign.do(Edit("Ada", vigor=5))
    editing = gm.get(f"/people/{ada}").text.partition('<dialog id="edit"')[2]
    (control,) = re.findall(r'<input [^>]*name="vigor"[^>]*>', editing)
    assert 'type="text"' in control
    gm.post("/do", data={"action": "edit", "name": ada, "vigor": "+2"})
    gm.post("/api/actions/edit", json={"name": "Ada", "vigor": "+3"})
    gm.post("/api/actions/edit", json={"name": "Ada", "vigor": -1})
    assert campaign.character("Ada").fighter.vigor == 9


def test_an_emptied_choice_takes_an_attacks_rider_off(campaign, gm):
    (ada,) = add(campaign, Sheet("Ada", attacks=("sting",)))
    gm.post("/do", data={"action": "edit-attack", "name": ada, "attack": "sting", "rider": ""})
    assert campaign.character("Ada").attacks[0].rider is None


def test_unticking_everything_is_not_everything(campaign, gm):
    add(campaign, "Ada")
    for page, to, action, name in (
        ("/encounter", "/encounter", "start-encounter", "members"),
        ("/rules?part=campaign", "/do", "configure", "games"),
    ):
        assert f'name="_list" value="{name}"' in gm.get(page).text
        assert "is chosen" in gm.post(to, data={"action": action, "_list": name}).json()["error"]


def test_two_numbers_are_two_turns_and_come_back_as_typed(campaign, gm):
    ada, bo = add(campaign, "Ada", "Bo")
    start = {"action": "start-encounter", "_list": "members", "members": [ada, bo]}
    gm.post("/encounter", data=start | {f"_rank {ada}": "20, -1", f"_rank {bo}": "9"})
    assert overview(campaign.state()).order == ("Ada", "Bo", "Ada")
    assert 'value="1, 3"' in gm.get("/encounter").text


def test_the_archive_is_searched_and_paged(campaign, gm):
    add(campaign, Sheet("Rat", 60), Sheet("Ogre", foe="ogre"))
    for action in (StartEncounter("Cellar"), Edit("Ogre", status="dead"), EndEncounter()):
        campaign.do(action)
    counts = [gm.get(f"/people?{query}").text.count('id="archived-') for query in ("", "page=2", "find=ogre")]
    assert counts == [50, 11, 1]
    assert "dead, Cellar, day 1" in gm.get("/people?find=ogre").text
    assert [one["name"] for one in gm.get("/api/archive?find=dead").json()] == ["Ogre"]


def test_an_archived_sheet_offers_only_what_works(campaign, gm):
    ogre, _ = add(campaign, Sheet("Ogre", armor=("hauberk",), attacks=("club",), injury="Damaged Knee"), "Ada")
    campaign.do(Hit("Ogre", "slashing", at="left leg", d12=11))
    campaign.do(Edit("Ogre", status="archived"))
    pages = gm.get(f"/people/{ogre}").text + gm.get(f"/people/{ogre}/injuries").text
    assert set(re.findall(r'name="action" value="([a-z-]+)"', pages)) == {"unarchive", "hand-over"}


def test_a_player_corrects_a_real_hand_and_the_dead_have_no_draw(campaign, gm):
    (ada,) = add(campaign, "Ada")
    page = home(campaign, ada)
    for drew in ("3x1C", "3x1I"):
        assert gm.post(f"{page}/draw", data={"drew": drew}).status_code == 200
        assert f'value="{drew}"' in gm.get(page).text
    assert write_bag(campaign.drafts()[0].entry.hand) == "3x1I"
    campaign.do(Edit("Ada", status="dead"))
    assert f"{page}/draw" not in gm.get(page).text


def test_a_flare_keeps_its_prompts_and_the_track_speaks_for_itself(campaign, gm):
    ada, _ = add(campaign, "Ada", "Bo")
    campaign.do(TakeInjury("Ada", "Damaged Knee"))
    campaign.do(SetRule("rhuna.fatigue_per_strain", 1))
    flare = campaign.do(Perform("Ada", token=True, outcome="failed"))
    moments = re.findall(r'<li class="(\w+)"><span>([^<]*)', gm.get("/rhuna").text)
    assert moments[1:] == [
        ("flare", "Damaged Knee Flares: 1 Fatigue"),
        ("track", "The hardship track: 1 Fatigue turns into 1 Strain"),
    ]
    campaign.do(Perform("Bo", outcome="succeeded"))
    prompt = next(step.text for step in flare.steps if step.kind == "prompt")
    assert all(prompt[:25] in gm.get(page).text for page in ("/rhuna", f"/people/{ada}"))


def test_an_attacks_form_shows_it_as_it_is_now(campaign, gm):
    (ada,) = add(campaign, Sheet("Ada", attacks=("sting",)))
    for modifier in (7, -4):
        gm.post("/do", data={"action": "edit-attack", "name": ada, "attack": "sting", "modifier": modifier})
        assert f'name="modifier" value="{modifier}"' in gm.get(f"/people/{ada}").text
