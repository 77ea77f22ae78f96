"""What is malformed or too large is refused by name, and records nothing."""

import http.client
import json
import socket
import urllib.request
from urllib.error import HTTPError

import pytest

from tests.rouleau.api.client import MEI, NOTE, MemberClient, bearer, expect, refused

MEBIBYTE = 2**20
BODIES = {
    "empty": (b" ", "empty"),
    "cut short": (b'{"type":\n"note"', "line 2"),
    "two values": (b"{} {}", "column 4"),
    "a form": (b"type=note", "invalid JSON"),
    "a list": (b"[]", "JSON object"),
    "null": (b"null", "JSON object"),
    "a key twice": (b'{"type": "note", "text": "a", "text": "b"}', '"text" is given twice'),
    "a bad key twice": (rb'{"\ud800": 1, "\ud800": 1}', "twice"),
    "NaN": (b'{"type": "damage", "amount": NaN}', "amount"),
    "infinity": (b'{"type": "amend", "entry": 2, "changes": {"x": [1e999]}}', "changes.x.0"),
    "64 bits": (b'{"type": "undo", "since": 99999999999999999999}', "since"),
    "5,000 digits": (b'{"amount": %s}' % (b"9" * 5000), "digits"),
    "deep": (b'{"a":' * 21 + b"1" + b"}" * 21, "nested"),
    "very deep": (b"[" * 200_000, "nested"),
    "NUL": (rb'{"type": "note", "text": "\u0000"}', "NUL"),
    "raw NUL": (b'{"type": "note", "text": "\0"}', "control character"),
    "lone surrogate": (rb'{"type": "note", "text": "\udc00"}', "badly encoded"),
    "surrogate in a key": (rb'{"type": "note", "dice": {"\ud800": 1}}', "badly encoded"),
    "Latin-1": ('{"type": "note", "text": "é"}'.encode("latin-1"), "UTF-8"),
    "UTF-16": (json.dumps(NOTE).encode("utf-16"), "UTF-8"),
}
QUERIES = {
    "/entries?limit=1001": "limit",
    "/entries?limit=0": "limit",
    "/entries?limit=1.0": "limit",
    "/entries?limit=1&limit=2": "limit",
    "/entries?limt=1": "limt",
    "/entries?after=-1": "after",
    "/entries?after=2147483648": "after",
    f"/entries?session={'9' * 5000}": "session",
    "/entries?order=up": "order",
    "/entries?status=gone": "status",
    "/entries?q=%00": "q",
    "/entries?type=%00": "type",
    "/entries?q=%ED%A0%80": None,
    "/entries/two": "seq",
    "/state?at=": "at",
    "/state?at=99": "at",
    "/stream?after=99": "after",
    "/recap?format=pdf": "format",
    "/characters/mei/explain?field=%00": "field",
}


@pytest.fixture
def gm(any_server):
    gm = MemberClient.new(any_server, language="en")
    gm.play(MEI)
    yield gm
    assert gm.get()["seq"] == 2


def test_bodies(gm):
    for name, (body, cause) in BODIES.items():
        problem = refused(422, "invalid", gm.send(None, content=body))
        assert cause in problem["detail"], name
        for path in ("/odds", "/members"):
            assert gm.request("POST", path, content=body).status_code == 422, name
        headers = bearer(gm.server.host_token)
        refused(422, "invalid", gm.server.http.post("/v1/campaigns", content=body, headers=headers))


def test_queries(gm):
    for path, field in QUERIES.items():
        answer = gm.request("GET", path)
        assert (answer.status_code, answer.json().get("field")) == (422, field), path
    for path in ("/entries/0", f"/entries/{10**30}", "/characters/%00", "/characters/%FF/"):
        refused(404, "not_found", gm.request("GET", path))


def test_a_misspelt_preview_is_not_played(gm):
    assert (
        "preview"
        in refused(422, "invalid", gm.request("POST", "/entries?preveiw=true", NOTE))["detail"]
    )
    for query in ("preview", "preview=yes"):
        refused(422, "invalid", gm.request("POST", f"/entries?{query}", NOTE))


def test_headers(gm):
    for key in ("", "k" * 256):
        problem = refused(422, "invalid", gm.send(NOTE, headers={"Idempotency-Key": key}))
        assert problem["field"] == "Idempotency-Key"
    for seq, code in {"x": "invalid", "-1": "invalid", "3": "unknown_name"}.items():
        problem = refused(422, code, gm.request("GET", "/stream", headers={"Last-Event-ID": seq}))
        assert problem["field"] == "Last-Event-ID"
    for credentials in ("Bearer", f"Basic {gm.token}", gm.token, b"Bearer \xff"):
        refused(401, "unauthorized", gm.send(NOTE, headers={"Authorization": credentials}))
    twice = [*gm.headers.items(), ("On-Behalf-Of", gm.member), ("On-Behalf-Of", "0")]
    refused(422, "invalid", gm.server.http.get(gm.path, headers=twice))


def test_what_people_really_send_works(server):
    gm = MemberClient.new(server)
    body = '\ufeff{"type": "note",\r\n "text": "Thé 🍵 \\ud83c\\udf75"}\r\n'.encode()
    headers = {
        "Authorization": f"bearer  {gm.token}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    entry = expect(201, gm.send(None, content=body, headers=headers))
    assert entry["command"]["text"] == "Thé 🍵 🍵"


def test_an_offer_of_http_2_does_not_lose_the_body(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEA"}
    gm = MemberClient.new(server)
    assert [expect(201, gm.send(NOTE, headers=offer))["seq"] for _ in range(2)] == [2, 3]


def test_accents_may_come_unescaped(server):
    gm = MemberClient.new(server, name="Été")
    head = f"DELETE {gm.path}?confirm=Été HTTP/1.1\r\nAuthorization: Bearer {gm.token}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(f"{head}Host: x\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 204"


def test_unknown_addresses_and_methods(server):
    for path in ("/v1/nothing", "/v1/systems/", "/nothing"):
        refused(404, "not_found", server.http.get(path))
    for method in ("PUT", "PROPFIND"):
        answer = server.http.request(method, "/v1/campaigns/x/entries")
        refused(405, "method_not_allowed", answer)
        assert answer.headers["allow"] == "GET, HEAD, POST"


def test_a_bad_token_is_refused_before_any_other_fault(server):
    stranger = MemberClient(server, MemberClient.new(server).id, "rlo_wrong")
    for path in ("/state?at=x", "/state?unheard=1", "/entries/two", "/characters/mei/explain"):
        refused(401, "unauthorized", stranger.request("GET", path))
    refused(401, "unauthorized", stranger.send(None, content=bytes(MEBIBYTE + 1)))
    refused(401, "unauthorized", stranger.send(NOTE, headers={"Idempotency-Key": ""}))


def test_refusals_speak_the_campaigns_language_or_else_the_clients(server):
    gm, french = MemberClient.new(server), {"Accept-Language": "de, fr-CA;q=0.9, en;q=0.8"}
    assert "illisible" in gm.send(None, content=b"{").json()["detail"]
    assert "Champ" in gm.request("GET", "/state?at=x").json()["detail"]
    assert "jeton" in server.http.get(gm.path, headers=french).json()["detail"]
    assert "token" in server.http.get(gm.path).json()["detail"]
    english = MemberClient.new(server, language="en")
    assert "cannot be read" in english.send(None, content=b"{", headers=french).json()["detail"]


def test_a_body_may_fill_the_limit_and_no_more(server):
    gm, body = MemberClient.new(server), json.dumps(NOTE).encode().ljust(MEBIBYTE)
    expect(201, gm.send(None, content=body))
    for too_large in (body + b" ", iter([body, b" "])):
        assert "1 Mio" in refused(413, "too_large", gm.send(None, content=too_large))["detail"]


def test_a_client_that_closes_after_each_request_still_hears_the_refusal(server):
    gm = MemberClient.new(server)
    request = urllib.request.Request(
        f"{server.url}{gm.path}/entries", bytes(8 * MEBIBYTE), gm.headers
    )
    with pytest.raises(HTTPError) as refusal:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    with refusal.value as answer:
        assert answer.status == 413


def _exchange(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(request)
        answer = http.client.HTTPResponse(connection)
        answer.begin()
        assert answer.headers["content-type"] == "application/problem+json"
        return answer.status, json.load(answer)["code"]


@pytest.mark.parametrize(("path", "limit"), [("campaigns", MEBIBYTE), ("imports", 2**30)])
def test_what_is_declared_too_large_is_refused_before_it_is_sent(server, path, limit):
    head = f"POST /v1/{path} HTTP/1.1\r\nHost: x\r\nContent-Length: {limit + 1}\r\n"
    assert _exchange(server, f"{head}\r\n".encode()) == (401, "unauthorized")
    request = f"{head}Authorization: Bearer {server.host_token}\r\n\r\n"
    assert _exchange(server, request.encode()) == (413, "too_large")


@pytest.mark.parametrize(
    "request_",
    [
        b"Bonjour\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\nHost: x\r\nIdempotency-Key: \0\r\n\r\n",
        b"POST /v1/campaigns HTTP/1.1\r\nHost: x\r\nContent-Length: many\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\nHost: x\r\nCookie: " + b"x" * 70_000,
    ],
    ids=["no HTTP", "NUL", "no length", "endless header"],
)
def test_what_is_not_even_http(server, request_):
    assert _exchange(server, request_) == (400, "bad_request")


def test_a_client_that_hangs_up_is_no_error(server):
    gm = MemberClient.new(server)
    for path, token in ((f"{gm.path}/entries", gm.token), ("/v1/imports", server.host_token)):
        head = f"POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
            connection.sendall(f"{head}Content-Length: 99\r\n\r\n{json.dumps(NOTE)}".encode())
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(1) == b""
    assert gm.get()["seq"] == 1


def test_an_upload_that_stalls_holds_nobody_up(any_server):
    gm = MemberClient.new(any_server)
    archive = gm.request("GET", "/archive").content

    def trickle():
        yield archive[:-10]
        gm.play(NOTE)
        yield archive[-10:]

    headers = bearer(any_server.host_token)
    expect(201, any_server.http.post("/v1/imports", content=trickle(), headers=headers))
    assert gm.get()["seq"] == 2
