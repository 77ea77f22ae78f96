"""The admin token's routes, and external ids."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.rouleau.api.admin import AdminClient
from tests.rouleau.api.client import NOTE, MemberClient, bearer, expect, refused
from tests.rouleau.api.spec import operations
from tests.rouleau.api.test_docs import _examples, _shell

NEW = {"name": "Test", "system": "qin"}


@pytest.fixture
def admin(any_server):
    return AdminClient(any_server)


def test_no_other_token_opens_an_admin_route(any_gm, admin):
    server, before = any_gm.server, admin.get(f"/admin/campaigns/{any_gm.id}")
    routes = [(method, path) for method, path, _ in operations() if path.startswith("/v1/admin")]
    others = [any_gm.token, any_gm.invite().token, server.host_token, admin.token[:-1]]
    assert len(routes) >= 6
    for method, path in routes:
        for headers in ({}, *map(bearer, others)):
            for id_ in (any_gm.id, "0" * 16):
                url = f"{path.format(id=id_)}?limit=0"
                answer = server.http.request(method, url, json={"frozen": True}, headers=headers)
                refused(401, "unauthorized", answer)
    assert admin.get(f"/admin/campaigns/{any_gm.id}") == before


def test_the_admin_token_is_a_host_token_and_no_members(gm):
    admin = AdminClient(gm.server)
    expect(201, admin.request("POST", "/campaigns", NEW))
    assert gm.server.http.get("/metrics", headers=admin.headers).status_code == 200
    refused(401, "unauthorized", admin.request("GET", f"/campaigns/{gm.id}"))


def test_campaigns_are_found_a_page_at_a_time(admin):
    word = uuid4().hex
    made = [
        admin.server.create_campaign(name=f"Été {word} 100% {n}", external_id=f"{word}/{n}")["id"]
        for n in range(3)
    ]
    first = admin.get("/admin/campaigns", q=f"ETE {word}", limit=2)
    second = admin.get(first["next"].removeprefix("/v1"))
    assert [one["id"] for one in first["campaigns"] + second["campaigns"]] == made
    assert second["next"] is None
    for wanted in ({"external_id": f"{word}/1"}, {"q": f"{word}/1"}, {"q": made[1]}):
        assert [one["id"] for one in admin.campaigns(**wanted)] == [made[1]]
    assert admin.campaigns(external_id=word) == admin.campaigns(q=f"{word} _") == []


def test_a_campaigns_id_is_not_taken_for_a_page(gm):
    answer = AdminClient(gm.server).request("GET", f"/admin/campaigns?after={gm.id}")
    assert refused(422, "invalid", answer)["field"] == "after"


def test_size_and_last_activity_follow_the_log(any_gm, admin):
    last = any_gm.play(NOTE, text="é" * 5000)
    expect(200, any_gm.request("PATCH", "", {"name": "Renamed"}))
    [listed] = admin.campaigns(q=any_gm.id)
    assert (listed["seq"], listed["last_activity"]) == (3, last["at"])
    assert 20_000 < listed["size"] < len(any_gm.request("GET", "/archive").content)


def test_a_lost_token_is_replaced(any_gm, admin):
    wanted = {"name": "MJ", "role": "gm"}
    new = expect(201, admin.request("POST", f"/admin/campaigns/{any_gm.id}/members", wanted))
    again = MemberClient(admin.server, any_gm.id, new["token"])
    expect(204, again.request("DELETE", f"/members/{any_gm.member}"))
    refused(401, "unauthorized", any_gm.request("GET"))
    assert again.play(NOTE)["by"]["id"] == new["id"]


def test_erasing(any_gm, admin):
    path = f"/admin/campaigns/{any_gm.id}"
    refused(422, "invalid", admin.request("DELETE", f"{path}?confirm=Another"))
    expect(204, admin.request("DELETE", path))
    refused(401, "unauthorized", any_gm.request("GET"))
    for method, ending in (("GET", ""), ("PATCH", ""), ("DELETE", ""), ("POST", "/members")):
        refused(404, "not_found", admin.request(method, path + ending, {}))


@pytest.mark.parametrize(
    "changes",
    [{"frozen": "yes"}, {"frozen": None}, {"quota_mb": -1}, {"quota_mb": True}, {"size": 0}],
)
def test_a_bad_change_names_its_field(gm, changes):
    answer = AdminClient(gm.server).change(gm, **changes)
    assert [refused(422, "invalid", answer)["field"]] == list(changes)


@pytest.mark.parametrize(
    ("stop", "code"), [({"frozen": True}, "frozen"), ({"quota_mb": 0}, "over_quota")]
)
def test_each_route_that_writes_gives_a_stopped_campaigns_code(gm, stop, code):
    expect(200, AdminClient(gm.server).change(gm, **stop))
    for path, body in (("/entries", NOTE), ("/batches", {"commands": [NOTE]}), ("/forks", {})):
        refused(409, code, gm.request("POST", path, body))
    roster = b"name,metal,water,fire,wood,earth\nPeng,3,3,3,3,2\n"
    refused(409, code, gm.request("POST", "/roster", content=roster))
    assert gm.get()["seq"] == 2


def test_an_external_id_is_one_campaigns_however_it_is_made(any_gm, admin):
    archive = any_gm.request("GET", "/archive").content
    ways = [
        lambda id_: admin.request("POST", "/campaigns", NEW | {"external_id": id_}),
        lambda id_: admin.request("POST", f"/imports?external_id={id_}", content=archive),
        lambda id_: any_gm.request("POST", "/forks", {"external_id": id_}),
    ]
    for make in ways:
        id_ = uuid4().hex
        made = expect(201, make(id_))
        assert made["external_id"] == id_
        for again in (*ways, lambda id_: admin.change(any_gm, external_id=id_)):
            assert refused(409, "external_id_taken", again(id_))["field"] == "external_id"
        assert [one["id"] for one in admin.campaigns(external_id=id_)] == [made["id"]]
    expect(204, admin.request("DELETE", f"/admin/campaigns/{made['id']}"))
    assert expect(200, admin.change(any_gm, external_id=id_))["external_id"] == id_


def test_of_many_who_want_one_external_id_one_gets_it(admin):
    wanted = NEW | {"external_id": uuid4().hex}
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(lambda _: admin.request("POST", "/campaigns", wanted), range(8))
    assert sorted(answer.status_code for answer in answers) == [201] + [409] * 7


def test_an_external_id_reaches_no_player_archive_or_fork(server):
    id_ = uuid4().hex
    gm = MemberClient.new(server, external_id=id_)
    assert gm.get()["external_id"] == id_
    assert id_ not in json.dumps(gm.invite().get()) + gm.request("GET", "/archive").text
    assert expect(201, gm.request("POST", "/forks", {}))["external_id"] is None


def test_a_gm_acts_for_an_external_id(any_gm):
    def invite(external_id):
        wanted = {"name": "Joueuse", "external_id": external_id}
        return expect(201, any_gm.request("POST", "/members", wanted))

    def send_as(external_id, sender=any_gm):
        return sender.send(NOTE, headers={"On-Behalf-Of": f"external:{external_id}".encode()})

    zoe, other = invite("chat:Zoé 梅"), invite("2")
    assert expect(201, send_as("chat:Zoé 梅"))["by"]["id"] == zoe["id"]
    player = MemberClient(any_gm.server, any_gm.id, other["token"])
    assert expect(201, send_as("2", player))["by"]["id"] == other["id"]
    known, unknown = (refused(403, "forbidden", send_as(one, player)) for one in ("chat:Zoé 梅", 3))
    assert known == unknown
    for nobody in ("", "3", zoe["id"]):
        refused(403, "forbidden", send_as(nobody))
    invite("2")
    assert "Plusieurs" in refused(403, "forbidden", send_as("2"))["detail"]


def test_entries_are_filtered_by_author_and_a_hidden_one_has_none(any_gm):
    player, other = any_gm.invite(), any_gm.invite()
    for hidden in (False, True, False):
        player.play(NOTE, hidden=hidden)
        any_gm.play(NOTE, hidden=hidden)

    def seqs(reader, author):
        return [one["seq"] for one in reader.get("/entries", by=author.member)["entries"]]

    assert seqs(any_gm, player) == seqs(player, player) == [3, 5, 7]
    assert (seqs(other, player), seqs(other, any_gm)) == ([3, 7], [1, 2, 4, 8])
    following = any_gm.get("/entries", by=player.member, limit=2)["next"]
    assert [one["seq"] for one in any_gm.get(following.removeprefix(any_gm.path))["entries"]] == [7]


def test_the_documented_calls(server):
    [script] = _examples("hosted-service.md", "sh")
    said = _shell(script, URL=server.url, ROULEAU_ADMIN_TOKEN=server.admin_token)
    created, member, limited = map(json.loads, said.splitlines())
    assert (limited["id"], limited["quota_mb"]) == (created["id"], 50)
    assert MemberClient(server, created["id"], member["token"]).get()["frozen"]
