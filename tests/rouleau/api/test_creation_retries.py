"""Creating, importing and forking with an idempotency key."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.rouleau.api.admin import AdminClient
from tests.rouleau.api.client import NOTE, MemberClient, bearer, expect, refused


@pytest.fixture(params=["create", "import", "fork"])
def make(request, any_gm):
    """Sends one of the three, and lists in `made()` the ids of what came of them."""
    admin, word = AdminClient(any_gm.server), uuid4().hex
    archive = any_gm.request("GET", "/archive").content

    def send(key, **fields):
        headers, fields = {"Idempotency-Key": key}, {"name": word} | fields
        if request.param == "fork":
            return any_gm.request("POST", "/forks", fields, headers)
        headers |= bearer(any_gm.server.host_token)
        if request.param == "create":
            return admin.request("POST", "/campaigns", fields | {"system": "qin"}, headers)
        return admin.request("POST", "/imports", None, headers, params=fields, content=archive)

    send.made = lambda: [one["id"] for one in admin.campaigns(q=word)]
    return send


def test_a_retry_gives_the_token_again_until_it_is_used(make, any_gm):
    key, external_id = str(uuid4()), uuid4().hex
    first = expect(201, make(key, external_id=external_id))
    any_gm.play(NOTE)
    assert expect(201, make(key, external_id=external_id)) == first
    refused(422, "idempotency_key_reused", make(key))

    MemberClient.of(any_gm.server, first).play(NOTE)
    late = refused(409, "already_created", make(key, external_id=external_id))
    assert make.made() == [late["id"]] == [first["id"]]


def test_a_short_key_makes_nothing_twice_and_gives_no_token(make):
    key = uuid4().hex[:21]
    first = expect(201, make(key))
    assert make.made() == [refused(409, "already_created", make(key))["id"]] == [first["id"]]


def test_retries_that_overlap_make_one_campaign(make):
    key, external_id = str(uuid4()), uuid4().hex
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda _: make(key, external_id=external_id), range(6)))
    assert len({expect(201, answer)["gm_token"] for answer in answers}) == len(make.made()) == 1


def test_a_key_is_its_senders_own(gm):
    admin, key = AdminClient(gm.server), {"Idempotency-Key": str(uuid4())}
    new, other = {"name": "Test", "system": "qin"}, MemberClient.new(gm.server)
    answers = [
        admin.request("POST", "/campaigns", new, key),
        admin.request("POST", "/campaigns", new, key | bearer(gm.server.host_token)),
        gm.request("POST", "/forks", {}, key),
        other.request("POST", "/forks", {}, key),
    ]
    assert len({expect(201, answer)["id"] for answer in answers}) == 4


def test_a_key_is_bound_to_its_archive(gm):
    admin, key = AdminClient(gm.server), {"Idempotency-Key": str(uuid4())}

    def send():
        archive = gm.request("GET", "/archive").content
        return admin.request("POST", "/imports", None, key, content=archive)

    expect(201, send())
    gm.play(NOTE)
    refused(422, "idempotency_key_reused", send())


def test_a_fork_is_answered_again_after_its_source_is_frozen(gm):
    key = {"Idempotency-Key": str(uuid4())}
    first = expect(201, gm.request("POST", "/forks", {}, key))
    expect(200, AdminClient(gm.server).change(gm, frozen=True))
    assert expect(201, gm.request("POST", "/forks", {}, key)) == first
