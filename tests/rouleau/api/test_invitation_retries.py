"""An invitation that is sent again with its `Idempotency-Key`."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.errors import AlreadyCreated
from rouleau.application.commands import members, token_keys
from tests.rouleau.api.client import MemberClient, expect, refused
from tests.support.game import Game

KEY = "k" * 22
LOU = {"name": "Lou", "characters": ["Mei"]}


def _invite(gm, key=KEY, wanted=LOU):
    return gm.request("POST", "/members", wanted, {"Idempotency-Key": key})


def _names(gm):
    return [one["name"] for one in gm.get("/members")["members"]]


def test_retries_at_once_make_one_member_and_give_one_working_token(any_gm):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: expect(201, _invite(any_gm)), range(4))
    assert others == [first] * 3
    assert _names(any_gm) == ["MJ", "Lou"]
    assert MemberClient(any_gm.server, any_gm.id, first["token"]).get()["you"]["id"] == first["id"]


@pytest.mark.parametrize("since", ["used", "replaced", "revoked", "short key"])
def test_a_token_that_may_be_someone_elses_is_not_given_again(gm, since):
    key = KEY[1:] if since == "short key" else KEY
    first = expect(201, _invite(gm, key))
    if since == "used":
        MemberClient(gm.server, gm.id, first["token"]).get()
    elif since == "replaced":
        expect(200, gm.request("PATCH", f"/members/{first['id']}", {"new_token": True}))
    elif since == "revoked":
        expect(204, gm.request("DELETE", f"/members/{first['id']}"))
    before = _names(gm)
    assert refused(409, "already_created", _invite(gm, key))["id"] == first["id"]
    assert _names(gm) == before


def test_a_token_is_given_again_for_ten_minutes(monkeypatch):
    game = Game("qin")

    def invite_at(time):
        monkeypatch.setattr(token_keys, "now", lambda: f"2026-12-25T{time}.000Z")
        return members.invite(game.principal, {"name": "Lou"}, KEY)

    first = invite_at("20:00:00")
    assert invite_at("20:10:00") == first
    with pytest.raises(AlreadyCreated):
        invite_at("20:10:01")


def test_a_key_belongs_to_one_sender_and_one_accepted_request(gm):
    refused(422, "unknown_name", _invite(gm, wanted={"name": "Lou", "characters": ["Nobody"]}))
    first = expect(201, _invite(gm))
    refused(422, "idempotency_key_reused", _invite(gm, wanted={"name": "Sam"}))
    assert expect(201, _invite(gm.invite("gm")))["token"] != first["token"]
    assert refused(422, "invalid", _invite(gm, "k" * 256))["field"] == "Idempotency-Key"
