"""Who gets in: members, the host, and pages of other sites."""

import json
import re

import pytest

from tests.rouleau.api.client import MEI, NOTE, MemberClient, bearer, expect, refused
from tests.rouleau.api.spec import operations
from tests.support.server import Server

NEW = {"name": "Test", "system": "qin"}


def _ask(gm, method, path, token):
    names = {"campaign": gm.id, "id": gm.id, "member": gm.member, "seq": 1, "character": "mei"}
    headers = bearer(token) if token else {}
    return gm.server.http.request(method, path.format(**names), json={}, headers=headers)


def test_only_three_routes_are_open_to_all(gm):
    stranger = MemberClient.new(gm.server).token
    open_ = set()
    for method, path, _ in operations():
        other_kind = gm.server.host_token if "{campaign}" in path else gm.token
        for token in (None, "rlo_wrong", stranger, other_kind):
            answer = _ask(gm, method, path, token)
            if answer.status_code == 200:
                open_.add(path)
            else:
                refused(401, "unauthorized", answer)
                assert answer.headers["www-authenticate"] == "Bearer"
    assert open_ == {"/healthz", "/openapi.json", "/v1/systems"}


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_the_gms_routes_are_the_gms(gm, role):
    token = gm.invite(role).token
    for method, path, _ in operations():
        for_gm = re.search("members|forks|secrets|batches", path) or method == "DELETE"
        if for_gm and "{campaign}" in path:
            refused(403, "forbidden", _ask(gm, method, path, token))


def test_nobody_learns_whether_a_campaign_exists(gm):
    real, made_up = (
        MemberClient(gm.server, id_, "rlo_x").request("GET") for id_ in (gm.id, "0" * 16)
    )
    assert real.json() == made_up.json()


def test_a_gm_acts_and_sees_as_a_member(gm):
    player = gm.invite("player", "Mei")
    gm.play(NOTE, hidden=True)
    as_player = {"On-Behalf-Of": player.member}
    assert expect(201, gm.send(NOTE, headers=as_player))["by"]["id"] == player.member
    assert expect(200, gm.request("GET", "/entries/3", headers=as_player))["type"] == "hidden"
    refused(403, "forbidden", gm.send(MEI, headers=as_player))
    refused(403, "forbidden", gm.request("GET", "/members", headers=as_player))
    refused(403, "forbidden", player.send(NOTE, headers={"On-Behalf-Of": gm.member}))
    for nobody in ("", "0" * 16, b"\xff"):
        refused(403, "forbidden", gm.send(NOTE, headers={"On-Behalf-Of": nobody}))


def test_no_token_reaches_the_log(gm):
    server, player = gm.server, gm.invite()
    tokens = (gm.token, player.token, server.host_token, server.admin_token)
    for token in tokens:
        for path in (f"/{token}", f"/v1/campaigns/{token}", f"{gm.path}/state?token={token}"):
            server.http.get(path, headers=bearer(token) | {"Referer": f"http://x/{token}"})
    player.play(NOTE, text=player.token)
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert not [token for token in tokens if token in server.log]
    told = {"route": "/v1/campaigns/{campaign}/entries", "status": 201, "campaign": gm.id}
    assert sum(told.items() <= line.items() for line in lines) == 2


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """No host token."""
    database = str(tmp_path_factory.mktemp("local") / "rouleau.db")
    with Server(database, cors_origins="https://table.example/, http://localhost:5173") as server:
        yield server


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Host": "localhost:8000", "Origin": "http://localhost:8000"},
        {"Host": "[::1]:8000"},
        {"Origin": "null", "Sec-Fetch-Site": "same-origin"},
        {"Origin": "https://table.example", "Sec-Fetch-Site": "cross-site"},
    ],
)
def test_with_no_host_token_this_machine_creates_campaigns(local, headers):
    expect(201, local.http.post("/v1/campaigns", json=NEW, headers=headers))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"},
        {"Host": "localhost.example"},
        {"Host": "["},
        {"X-Forwarded-For": "192.0.2.1"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9", "Sec-Fetch-Site": "same-site"},
    ],
)
def test_with_no_host_token_nobody_else_does(local, headers):
    for path in ("/v1/campaigns", "/v1/imports"):
        refused(403, "forbidden", local.http.post(path, json=NEW, headers=headers))


def test_a_members_token_is_enough_under_any_name(local):
    expect(201, MemberClient.new(local).send(NOTE, headers={"Host": "tunnel.example"}))
    refused(403, "forbidden", local.http.get("/metrics", headers={"Host": "tunnel.example"}))


def test_cors_opens_the_api_to_the_origins_named(local, server):
    def allowed(server, origin, path="/v1/systems"):
        answer = server.http.get(path, headers={"Origin": origin})
        return answer.headers.get("access-control-allow-origin")

    origin = "https://table.example"
    assert allowed(local, origin) == allowed(local, origin, "/v1/campaigns/refused") == origin
    assert allowed(local, "https://elsewhere.example") is None
    assert allowed(local, origin, "/") is None
    assert allowed(server, origin) is None
    asked = {"Method": "PATCH", "Headers": "authorization,idempotency-key"}
    headers = {f"Access-Control-Request-{name}": value for name, value in asked.items()}
    preflight = local.http.options(
        "/v1/campaigns/x/members/y", headers=headers | {"Origin": origin}
    )
    assert preflight.status_code == 200
    assert preflight.headers["access-control-allow-headers"] == asked["Headers"]
