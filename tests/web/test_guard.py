"""Who can reach the table, and what each of them may do."""

import re

import httpx
import pytest

from scarbook import BadInput
from scarbook.campaign import GM
from scarbook.campaign.actions import Edit, Hit, Note
from scarbook.characters import Sheet
from scarbook.web.demo import stage
from scarbook.web.server.guard import MAX_REQUEST_BYTES
from scarbook.web.server.network import is_own_name, listening, origin_of
from scarbook.web.server.run import Server
from tests.web.playing import ROUTES, add, home

END_ROUND = {"action": "end-round"}


def test_every_route_checks_the_role(campaign, client_for):
    (mara,) = add(campaign, "Mara")
    stranger, player = client_for(None), client_for(mara)
    keys = {viewer: campaign.keys.key_for(viewer) for viewer in (GM, mara)}
    before = campaign.pulse()
    assert len(ROUTES) > 25
    for method, path in ROUTES:
        filled = re.sub(r"\{(?!link_key).*?\}", mara, path)
        assert stranger.request(method, filled.format(link_key="guess")).status_code == 401, path
        if path == "/api/openapi.json":
            continue  # Players' programs use the API too.
        wrong_key = keys[GM] if path.startswith("/play/") else keys[mara]
        assert player.request(method, filled.format(link_key=wrong_key)).status_code == 403, path
    assert campaign.pulse() == before


def test_the_link_signs_in_with_a_cookie_that_scripts_cannot_read(server, client_for):
    browser = client_for(None)
    answer = browser.get(server.link())
    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    assert "httponly" in answer.headers["set-cookie"].lower()
    page = browser.get("/")
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert page.headers["cache-control"] == "no-store"


def test_replacing_the_gm_key_keeps_only_this_browser(server, gm, client_for):
    browser = client_for(None)
    browser.get(server.link())
    browser.post("/invite/gm")
    assert (browser.get("/").status_code, gm.get("/").status_code) == (200, 401)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Host": "other.example@localhost"}, 400),
        ({"Host": "localhost:port"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
    ],
)
def test_other_websites_can_neither_read_nor_act(campaign, gm, headers, status):
    assert gm.get("/", headers=headers).status_code == status
    assert gm.post("/do", data=END_ROUND, headers=headers).status_code == status
    assert campaign.state().scene.round == 1


def test_a_link_can_be_followed_from_another_website(gm):
    arriving = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert gm.get("/", headers=arriving).status_code == 200
    assert gm.post("/do", data=END_ROUND, headers=arriving).status_code == 403


def test_an_allowed_origin_reaches_the_api_and_nothing_else(campaign):
    site = origin_of("http://localhost:30000/game")
    server = Server(campaign, listening(0, lan=False), origins=[site])
    asking = {"Origin": site, "Access-Control-Request-Method": "POST"}
    with server.in_background(), httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.options("/api/anything", headers=asking).headers["access-control-allow-origin"] == site
        assert client.options("/api/anything", headers=asking | {"Origin": "http://localhost:1"}).status_code == 403
        assert client.get(server.link(), headers={"Origin": site}).status_code == 403
    with pytest.raises(BadInput, match="not a website's address"):
        origin_of("*")


def test_only_addresses_and_this_machine_are_host_names():
    assert [is_own_name("192.168.1.9", lan) for lan in (False, True)] == [False, True]
    assert not is_own_name("other.example", lan=True)


def test_oversized_requests_are_refused(campaign, gm, client_for):
    body = b"action=end-round&_pad=" + b"x" * MAX_REQUEST_BYTES
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert gm.post("/do", content=body, headers=form).json() == {"error": "That is larger than the limit of 256 KB."}
    assert gm.post("/do", content=iter([body]), headers=form).status_code == 413
    assert campaign.state().scene.round == 1
    assert gm.post("/files/nowhere/at/all", content=body).status_code in (404, 405)
    assert client_for(None).post("/files/nowhere/at/all", content=body).status_code == 401


def test_the_page_opens_the_table_to_the_network_and_closes_it(server, gm, client_for):
    def bound():
        return [one.getsockname()[0] for listener in server.servers for one in listener.sockets]

    assert bound() == ["127.0.0.1"]
    gm.post("/invite/lan", data={"lan": "yes"})
    assert bound() == ["0.0.0.0"]
    assert "Open to this network" in client_for(GM).get("/invite").text
    gm.post("/invite/lan", data={"lan": "no"})
    assert bound() == ["127.0.0.1"]
    assert "Phones cannot join yet" in client_for(GM).get("/invite").text


def test_a_player_is_sent_nothing_when_only_secrets_change(campaign, gm):
    mara, *_ = add(campaign, "Mara", "Tom", "Bandit")
    with gm.stream("GET", f"{home(campaign, mara)}/events") as stream:
        events = (line for line in stream.iter_lines() if 'id="page"' in line or "marker" in line)
        next(events)
        before = gm.get(home(campaign, mara)).text
        add(campaign, Sheet("Lurker", hidden=True))
        for secret in (
            Hit("Lurker", "crushing", d12=12),
            Hit("Mara", "poison", d12=4),
            Edit("Bandit", vigor=2, notes="Will run"),
            Edit("Tom", bag="9x2C"),
            Note("For me"),
        ):
            campaign.do(secret)
            campaign.preview(Hit("Mara", "fire"))
            assert gm.get(home(campaign, mara)).text == before, secret
        campaign.do(Note("marker", public=True))
        assert ["marker" in next(events) for _ in range(2)] == [False, True]


def test_a_refusal_tells_a_player_nothing(campaign, gm):
    mara, lurker = add(campaign, "Mara", Sheet("Lurker", hidden=True))
    tries = [{"action": "edit", "name": name, "draw": 2} for name in ("Lurker", "Lurke", "Nobody", lurker)]
    tries += [{"action": "edit", "name": mara, "vigor": 12}, END_ROUND]
    for fields in tries:
        assert gm.post(f"{home(campaign, mara)}/do", data=fields).json() == {"error": "Only the GM can do that."}
    link = home(campaign, mara)
    campaign.undo()
    assert gm.post(f"{link}/draw").json() == {"error": "This link's character is no longer at the table."}


def test_the_first_page_load_is_small(campaign, gm):
    stage(campaign)
    page = gm.get("/")
    names = set(re.findall(r'"(/static/[^"#]+)', page.text))
    names |= {f"/static/{font}" for font in re.findall(r"url\((.*?)\)", gm.get("/static/base.css").text)}
    answers = [page, *map(gm.get, names)]
    assert {answer.status_code for answer in answers} == {200}
    assert sum(answer.num_bytes_downloaded for answer in answers) < 150_000
