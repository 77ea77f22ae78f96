"""What the pages refuse, and what they keep to themselves."""

import pytest
from fastapi.routing import iter_route_contexts

from rouleau import web
from rouleau.application.store import Store
from rouleau.web.access import MEMBER_PATH, csrf_token
from tests.rouleau.web.pages import Html, Reader
from tests.support.server import Server

PAGES = ("", "/history", "/review", "/settings", "/nowhere")


def test_a_post_needs_its_own_members_token_and_site(new_game, reader):
    game = new_game()
    gm, player = reader(game), reader(game.player("mei"))

    def note(**headers):
        return gm.client.post(f"{gm.base}/do/note", data={"text": "Hello"}, headers=headers)

    for forged in (
        note(),
        note(**{"x-csrf-token": player.csrf}),
        note(**{"x-csrf-token": gm.csrf, "sec-fetch-site": "same-site"}),
        gm.client.post("/new?lang=en", data={"name": "Ford", "system": "qin"}),
    ):
        assert (forged.status_code, "did not come from this page" in forged.text) == (403, True)
    assert game.state()["seq"] == 3
    assert note(**{"x-csrf-token": gm.csrf}).status_code == 204


def test_a_post_is_taken_through_a_proxy_that_rewrites_the_host(new_game, reader):
    gm = reader(new_game())
    headers = {"x-csrf-token": gm.csrf, "origin": "http://table.lan"}
    answer = gm.client.post(f"{gm.base}/do/note", data={"text": "Hello"}, headers=headers)
    assert answer.status_code == 204


def test_every_address_of_a_member_needs_their_cookie(site, new_game, reader):
    """Views authenticate when they first use the principal, so each one has to be tried."""
    game = new_game()
    base, csrf = reader(game).base, {"x-csrf-token": csrf_token("")}
    routes = [one for one in iter_route_contexts(web.router.routes) if MEMBER_PATH in one.path]
    assert len(routes) > 20

    for route in routes:
        path = route.path.replace(MEMBER_PATH, base).format(type="note")
        answer = site.http.request(min(route.methods), f"{path}?at=x&lang=en", headers=csrf)
        assert (answer.status_code, "has no seat" in answer.text) == (401, True), path
    assert game.state()["seq"] == 3


def test_a_page_answers_head_as_it_does_get(new_game, reader):
    gm = reader(new_game())
    for path in ("/", "/static/systems/qin/style.css", gm.base):
        assert (gm.client.head(path).status_code, gm.client.get(path).status_code) == (200, 200)


def test_only_stylesheets_are_served_from_a_games_folder(site):
    for name in ("qin/sheet.html", "qin/demo.yaml", "demos.py"):
        answer = site.http.get(f"/static/systems/{name}", headers={"accept-language": "en"})
        assert (answer.status_code, "nothing at this address" in answer.text) == (404, True)


def test_pages_forbid_and_hold_no_inline_script_or_style(demo, reader):
    gm = reader(demo("qin"))
    for answer in (gm.client.get("/"), *map(gm.get, PAGES)):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        for tag, attributes in Html(answer.text).tags:
            assert tag != "style"
            assert tag != "script" or attributes["src"].startswith("/static/")
            assert not [name for name in attributes if name.startswith(("on", "style", "hx-on"))]


def test_the_cookie_is_for_one_member_and_opens_no_api(site, new_game, reader):
    game = new_game()
    participant = game.player("mei")
    gm, cookie = reader(game), {"cookie": f"rouleau_seat={participant.token}"}
    assert f"Path={gm.base};" in gm.joined.headers["set-cookie"]
    assert site.http.get(gm.base, headers=cookie).status_code == 401
    assert site.http.get(f"/v1/campaigns/{game.id}", headers=cookie).status_code == 401


def test_a_cookie_stays_secure_behind_any_proxy(new_game, reader):
    gm = reader(new_game())
    plain = gm.client.get(gm.base)
    # The server itself heeds this header only when it says exactly one scheme, from a known proxy.
    proxied = gm.client.get(gm.base, headers={"x-forwarded-proto": "https, http"})
    assert ["Secure" in one.headers["set-cookie"] for one in (plain, proxied)] == [False, True]


def test_openapi_holds_no_page(site):
    paths = site.http.get("/openapi.json").json()["paths"]
    assert [
        path for path in paths if path == "/" or path.startswith(("/c/", "/join", "/static"))
    ] == []


def test_a_player_cannot_use_the_gms_forms(new_game, reader):
    game = new_game()
    player = reader(game.player("mei"))
    refused = [
        player.post("/do/damage", targets="mei", amount=1),
        player.post("/do/check", character="bandit", aspect="wood"),
        player.post("/do/note", text="Hello", _force="on"),
        player.post("/do/undo"),
        player.post("/member", name="Friend", role="gm"),
        player.post("/fork", at=2),
        player.post("/erase", confirm="Test"),
        player.get("/member"),
        player.get("/form/character.update", character="bandit"),
    ]
    assert [answer.status_code for answer in refused] == [403] * len(refused)
    assert [one.url for one in refused if "Only the GM" not in one.text] == []
    assert game.state()["seq"] == 3


@pytest.mark.parametrize("players_edit_sheets", [False, True])
def test_a_player_is_offered_the_sheets_form_only_if_it_is_open(
    players_edit_sheets, new_game, reader
):
    game = new_game(house_rules={"players_edit_sheets": players_edit_sheets})
    menu = reader(game.player("mei")).page("/menu", character="mei")
    assert ("Edit the sheet" in menu.words) == players_edit_sheets


def test_a_spectator_is_offered_nothing_to_send(demo, reader):
    spectator = reader(demo("tianmu").player(role="spectator"))
    for page in (spectator.page(), spectator.page("/entry", seq=20)):
        assert not [
            one for _, one in page.tags if "/form/" in one.get("hx-get", "") or "hx-post" in one
        ]


def test_no_page_names_a_hidden_npc_to_a_player(new_game, reader):
    game = new_game("knuckles")
    game.play(type="character.create", name="Zorgal", kind="npc", nerve=1, hidden=True)
    game.play(type="encounter.start", characters=["mei", "zorgal"], hidden=True)
    game.play(type="attack", character="zorgal", target="mei", hidden=True, dice={"d6": 6})
    paths = (*PAGES, "/form/attack", "/form/contest?entry=6", "/why?character=mei&field=grit")
    gm, player = reader(game), reader(game.player("mei"))
    assert "Zorgal" in gm.get().text
    assert [path for path in paths if "zorgal" in player.get(path).text.lower()] == []


def test_an_attacks_form_tells_a_player_nothing_of_the_targets_defence(new_game, reader):
    game = new_game("tianmu")
    player = reader(game.player("mei"))

    def form():
        fields = {"character": "mei", "target": "bandit", "_key": "k", "dice.roll": [3, 3]}
        return player.post("/form/attack", **fields).text

    against_ten = form()
    game.play(type="character.update", character="bandit", evasion=1_000_000)
    assert "dice.damage" in against_ten
    assert form() == against_ten


def test_only_a_plan_that_was_shown_can_be_confirmed(new_game, reader):
    game = new_game()
    gm = reader(game)
    shown = gm.page("/form/undo", entries=3)
    other = gm.post("/do/undo", shown, entries=2)
    assert game.state()["seq"] == 3
    assert gm.post("/do/undo", Html(other.text)).status_code == 204
    assert list(game.state()["characters"]) == ["bandit"]


@pytest.mark.parametrize(
    "path",
    [
        "/history?at=999",
        "/history?at=-1&before=x",
        "/history?character=%00&session=99999999999999999999",
        "/history?character=nobody",
        "/review?session=7",
        "/recap?format=pdf",
        "/entry?seq=0",
        "/sheet?character=",
        "/why?character=mei&field=nothing",
        "/member?id=x",
        "/form/nothing",
        "/form/amend?entry=99",
        "/form/amend",
        "/form/ruling",
        "/form/character.update",
        "/form/character.update?character=nobody",
        "/form/check?before=99",
    ],
)
def test_a_bad_address_gets_a_page_that_says_so(path, new_game, reader):
    answer = reader(new_game()).get(path)
    assert answer.status_code in (404, 422)
    assert "Back to the table" in answer.text


@pytest.mark.parametrize(
    "fields",
    [
        {"character": "nobody"},
        {"character": "mei", "aspect": "air", "talent": "\0"},
        {"character": "mei", "aspect": "wood", "modifier": "1" * 5000},
        {"character": "mei", "aspect": "wood", "dice.yin": "eleven", "dice.": "1"},
        {"character": "mei", "aspect": "wood", "taos:": "1", "before": "1"},
        {"character": "mei", "answer": "on", "_fixed": "entry character", "_was": "%"},
    ],
)
def test_a_bad_form_comes_back_with_its_refusal(fields, new_game, reader):
    answer = reader(new_game()).post("/do/check", **fields)
    assert answer.status_code in (409, 422)
    assert 'id="refusal"' in answer.text


def test_costly_requests_count_against_the_rate_limit(tmp_path, new_game):
    database = str(tmp_path / "slow.db")
    with Store(database) as store, Server(database, rate_limit=0.001) as server:
        gm = Reader(server.http, new_game(store=store))
        first, second = (gm.post("/do/note", text="Hello") for _ in range(2))
        assert [gm.post(path).status_code for path in ("/verify", "/fork")] == [429, 429]
    assert (first.status_code, second.status_code) == (204, 429)
    assert "Too many commands" in second.text


def test_a_recaps_format_and_style_may_be_in_any_case(new_game, reader):
    answer = reader(new_game()).get("/recap", format="HTML", style="Story")
    assert answer.headers["content-type"].startswith("text/html")
    assert "content-disposition" not in answer.headers
