"""A player sends their own attack, and the GM applies it, changes it or sends it back."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from scarbook.campaign import GM, Campaign, player_view
from scarbook.campaign.actions import Add, Edit, EndRound, Hit, NextTurn, StartEncounter
from scarbook.campaign.play.proposals import PlayerAttack
from scarbook.characters import Sheet
from scarbook.web.server.network import listening
from scarbook.web.server.run import Server
from tests.web.playing import Finger, add, home
from tests.web.test_fight_page import BLUNT, Screen

MARA = Sheet("Mara", player="Ada", attack_bonus=4, attacks=("sword", "mace"))
TOM = Sheet("Tom", player="Ben", attacks=("mace",))
OGRE = Sheet("Ogre", vigor=500, defense=10, side="foes")
SWING = {"target": "Ogre", "attack": "mace", "at": "torso"}


@pytest.fixture
def fight(campaign):
    ids = add(campaign, MARA, TOM, OGRE, Sheet("Lurker", hidden=True, side="foes"))
    campaign.do(StartEncounter(order=("Mara", "Lurker", "Ogre", "Tom")))
    return ids


@pytest.fixture
def player(fight, client_for):
    return client_for(fight[0])


@pytest.fixture
def screen(fight, client_for):
    return Screen(client_for(GM))


def send(player, **attack):
    return player.post("/api/me/attack", json=SWING | attack)


def sent(player):
    return player.get("/api/me").json()["sent"]


def faces(attack):
    return {roll["name"]: roll["face"] for roll in attack["dice"]}


def test_nothing_changes_until_the_gm_applies_it_with_one_tap(campaign, fight, player, screen):
    screen.roll(fight[1], d12=1)
    screen.apply()
    before = campaign.state()
    attack = send(player, d20=19).json()["sent"]
    assert (attack["stage"], attack["outcome"], campaign.state()) == ("waiting", None, before)
    assert "waits for the GM" in player.get(home(campaign, fight[0])).text
    assert "Ada sent this attack" in screen.look()
    assert screen.apply() == 200
    entry = campaign.log(1)[0]
    assert (entry.attacker, entry.targets) == (fight[0], [fight[2]])
    assert faces(attack).items() <= {roll.name: roll.face for roll in entry.rolls}.items()
    assert sent(player)["stage"] == "applied"
    assert sent(player)["outcome"]["lines"][0]["text"].startswith("Ogre: ")
    assert campaign.drafts() == []
    assert screen.client.post("/api/apply", params={"purpose": f"player {fight[0]}"}).status_code == 409


def test_asking_again_rerolls_nothing(campaign, player, screen):
    first = send(player, at="random").json()["sent"]
    assert list(faces(first)) == ["d20", "location", "d12"]
    assert send(player, at="random").json()["sent"] == first
    assert [send(player, at="head").status_code, send(player, at="random", d20=20).status_code] == [409, 400]
    for change in ({"target": "Tom"}, {"d20": None}, {"attack": "sword"}, {"at": "random"}):
        screen.look()
        assert screen.send("/blow/discard").status_code == 200
        assert sent(player)["stage"] == "sent back"
        assert send(player, d12=12).json()["field"] == ["d12"]
        again = faces(send(player, **change).json()["sent"])
        assert again.items() <= faces(first).items()
        used = {roll.name: roll.face for roll in campaign.proposals()[0].entry.rolls}
        assert all(used[name] == face for name, face in again.items() if name in used)


def test_the_gm_can_change_it_and_it_still_waits(campaign, fight, player, screen):
    first = send(player, d20=1).json()["sent"]
    screen.look()
    screen.send(lands=f"{fight[2]} hit")
    screen.send(at="head")
    assert send(player, d20=1).json()["sent"] == first
    assert "Send back" in screen.page
    assert screen.apply() == 200
    assert "head" in sent(player)["outcome"]["lines"][0]["text"]


def test_it_does_not_take_the_place_of_a_blow_that_the_gm_has_begun(campaign, fight, player, screen):
    screen.send(pick=fight[1], attack=BLUNT)
    send(player)
    assert "Sent by a player" in screen.look()
    screen.send(at="torso")
    assert screen.apply() == 200
    assert (campaign.log(1)[0].targets, sent(player)["stage"]) == ([fight[1]], "waiting")
    assert "Ada sent this attack" in screen.page


def test_undo_brings_it_back_with_its_dice(campaign, player, screen):
    first = send(player).json()["sent"]
    screen.look()
    screen.apply()
    campaign.undo()
    assert sent(player) == first
    campaign.redo()
    assert (sent(player)["stage"], campaign.proposals()) == ("applied", [])


def test_it_lapses_with_the_turn_that_players_are_shown(campaign, fight, player, screen, client_for):
    assert send(client_for(fight[1])).status_code == 409
    send(player)
    screen.look()
    view = player.get("/api/me").json()
    campaign.do(NextTurn())
    assert player.get("/api/me").json() == view
    campaign.do(NextTurn())
    assert (sent(player), campaign.drafts(), send(player).status_code, screen.apply()) == (None, [], 409, 409)


@pytest.mark.parametrize("ending", [EndRound(), Edit("Mara", status="fled"), StartEncounter()])
def test_with_no_turn_order_everyone_has_one_a_round(campaign, fight, player, client_for, ending):
    campaign.undo()
    assert [send(player).status_code, send(client_for(fight[1])).status_code] == [200, 200]
    assert len(campaign.proposals()) == 2
    campaign.do(ending)
    assert sent(player) is None


def test_it_goes_back_if_its_target_leaves(campaign, player):
    send(player)
    campaign.do(Edit("Ogre", status="archived"))
    assert sent(player)["stage"] == "sent back"


def test_a_retry_after_it_is_applied_is_no_second_attack(campaign, player, screen):
    player.post("/api/me/attack?request=one", json=SWING)
    screen.look()
    screen.apply()
    assert player.post("/api/me/attack?request=one", json=SWING).json()["sent"]["stage"] == "applied"


def test_the_page_that_sent_it_offers_no_second_attack_unasked(campaign, fight, player, screen):
    address = home(campaign, fight[0]) + "/attack"
    shown = re.search(r'name="_shown" value="(\w+)"', player.get(address).text)[1]
    choice = SWING | {"_shown": shown}
    assert player.post(address, data=choice | {"_has_hit": "yes", "d20": "", "d12": "7"}).status_code == 200
    assert faces(sent(player)) == {"d12": 7}
    screen.look()
    screen.apply()
    page = player.get(address, params=choice).text
    assert ("has applied your attack" in page, "Send to the GM" in page) == (True, False)
    assert player.post(address, data=choice).status_code == 409


def test_a_player_can_name_only_what_they_know(campaign, fight, player):
    refusals = [send(player, target=name) for name in ("Lurker", "Nobody", fight[3], "Lurke")]
    assert len({re.sub(r"Lurker?|Nobody|" + fight[3], "", one.text, count=1) for one in refusals}) == 1
    assert refusals[0].status_code == 400
    for attack in ({"attack": "boulder"}, {"at": "wing"}, {"d12": 13, "d20": 1}, {"location": 3}, {"modifier": 9}):
        assert send(player, **attack).status_code == 400
    assert campaign.drafts() == []


def all_that_a_player_sees(ogre):
    """Their pages and answers, from before they attack until the GM has applied a miss."""
    with Campaign.create(title="Test", seed=1) as campaign:
        campaign.do(Add((MARA, ogre)))
        mara, server = campaign.character("Mara").id, Server(campaign, listening(0, lan=False))
        key = campaign.keys.key_for(mara)
        headers = {"Authorization": f"Bearer {key}"}
        with server.in_background(), httpx.Client(base_url=server.url, headers=headers, trust_env=False) as player:
            paths = (
                "/api/me",
                f"/play/{key}",
                f"/play/{key}/log",
                f"/play/{key}/attack?target=Ogre&attack=mace&at=head",
            )
            seen = [player.get(path).text for path in paths]
            seen += [send(player, d20=9, d12=99).text, send(player, d20=9).text]
            seen += [player.get(path).text for path in paths]
            campaign.discard(f"player {mara}")
            seen += [send(player, d20=1).text]
            campaign.apply(f"player {mara}")
            seen += [player.get(path).text for path in paths]
        return [text.replace(key, "").replace(mara, "") for text in seen]


def test_a_player_never_learns_a_foes_numbers():
    """Their d20 of 9 lands on the one and misses the other."""
    weak = Sheet("Ogre", side="foes", defense=8, vigor=3)
    armor, traits = ("full plate", "tower shield"), ("undead", "large")
    strong = Sheet("Ogre", side="foes", defense=19, vigor=77, attack_bonus=7, armor=armor, traits=traits)
    seen = all_that_a_player_sees(weak)
    assert "the attack misses" in seen[-3]
    assert "Left hand" in seen[3]
    assert seen == all_that_a_player_sees(strong)


def test_a_foes_wounds_are_not_on_its_figure(campaign, fight, player):
    address = home(campaign, fight[0]) + "/attack?target=Ogre&attack=mace"
    before = player.get(address).text, player_view(campaign, fight[0]).own_turn
    campaign.do(Hit("Ogre", "slashing", at="left leg", d12=7))
    assert (player.get(address).text, player_view(campaign, fight[0]).own_turn) == before


def test_a_hit_tells_the_player_no_numbers_but_their_dice(campaign, fight):
    campaign.propose(PlayerAttack(**SWING, d20=18, d12=7), by=fight[0])
    campaign.apply(f"player {fight[0]}")
    lines = player_view(campaign, fight[0]).sent.outcome.lines
    assert [line.kind for line in lines] == ["headline", "narration"]
    assert not re.search(r"\d", "".join(line.text for line in lines))


def test_from_a_phone_to_the_gms_screen_and_back(campaign, fight, device, axe):
    gm, phone = Finger(device()), Finger(device(fight[0], phone=True))
    phone.tap("Attack", role="link")
    phone = Finger(phone.page)
    for choice in ("Ogre", "mace"):
        phone.tap(choice)
    phone.place("head")
    assert axe(phone.page) == []
    phone.type("d20", 21)
    phone.tap("Send to the GM")
    expect(phone.page.locator("#d20")).to_have_attribute("aria-invalid", "true")
    phone.type("d20", 19)
    phone.tap("Send to the GM")
    expect(phone.page.get_by_text("Your attack waits for the GM")).to_be_visible()
    d12 = campaign.proposal(fight[0]).dice[-1].face

    gm.tap("Send back")
    phone.tap("Choose again", role="link")
    phone = Finger(phone.page)
    expect(phone.page.get_by_text(f"d12: {d12}")).to_be_visible()
    phone.place("torso")
    phone.tap("Send to the GM")
    gm.count()
    gm.tap("Apply")
    expect(phone.page.locator("#attack-applied")).to_contain_text("torso (blunt)")
    assert (gm.count(), [roll.face for roll in campaign.log(1)[0].rolls[:2]]) == (1, [19, d12])
