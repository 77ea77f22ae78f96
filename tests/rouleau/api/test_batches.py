"""Many commands in one request: all of them, or none."""

import json

import pytest

from domain.errors import TooLarge
from rouleau.application.commands import batches, rebuilding
from tests.rouleau.api.client import NOTE, expect, refused
from tests.rouleau.api.test_docs import _examples
from tests.support.game import Game

ROLL = {"type": "roll", "formula": "4d100"}
BLOW = {"type": "damage", "target": "Mei", "amount": 2}
TOO_DEAR = {"type": "chi.spend", "character": "Mei", "amount": 500}


def send(gm, *commands, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return gm.request("POST", "/batches", {"commands": commands}, headers)


def test_the_documented_batch_plays_with_its_label(any_gm):
    [body] = _examples("hosted-service.md", "json")
    with any_gm.stream() as stream:
        entries = expect(201, send(any_gm, *json.loads(body)["commands"]))["entries"]
        assert [next(stream)["hash"] for _ in entries] == [one["hash"] for one in entries]
    assert [one["seq"] for one in entries] == [3, 4, 5]
    assert any_gm.get("/entries/3")["status"] == "undone"
    assert any_gm.get("/verification")["sound"]


def test_a_refusal_gives_its_index_and_plays_nothing(any_gm):
    before = any_gm.get("/state")
    entered = ROLL | {"dice": {"roll": [1, 2, 3, 4]}}
    problem = refused(409, "refused", send(any_gm, BLOW, entered, TOO_DEAR, ROLL))
    assert (problem["index"], problem.get("rekey")) == (2, None)
    assert "Rien n'a été joué" in problem["detail"]
    assert any_gm.get("/state") == before


@pytest.mark.parametrize("last", [TOO_DEAR, {"type": "undo", "entries": ["nothing"]}])
def test_a_refused_batch_that_rolled_leaves_a_rekey_and_nothing_else(any_gm, last):
    player, before = any_gm.invite(), any_gm.get("/state")
    problem = send(any_gm, BLOW, ROLL, last, key="once").json()
    assert (problem["index"], problem["rekey"]) == (2, 3)
    assert any_gm.get("/state") == before | {"seq": 3}
    creation, rekey = player.entries()[1:]
    assert rekey["type"] == "rekey"
    assert rekey["next_commitment"] != creation["next_commitment"]
    assert expect(201, send(any_gm, ROLL, key="once"))["entries"][0]["seq"] == 4
    assert any_gm.get("/verification")["sound"]


def test_a_retry_gives_the_same_entries(any_gm):
    first = expect(201, send(any_gm, ROLL, BLOW, key="once"))
    any_gm.play(type="undo")
    assert expect(201, send(any_gm, ROLL, BLOW, key="once")) == first
    refused(422, "idempotency_key_reused", send(any_gm, ROLL, key="once"))
    refused(422, "idempotency_key_reused", any_gm.send(ROLL, headers={"Idempotency-Key": "once"}))
    assert any_gm.get()["seq"] == 5


@pytest.mark.parametrize(
    "bad",
    [
        None,
        "note",
        {},
        {"type": ["note"]},
        {"type": None},
        {"type": "dance"},
        NOTE | {"label": "a"},
        NOTE | {"label": 1},
        {"type": "undo", "entries": ["b"]},
    ],
    ids=repr,
)
def test_a_malformed_command_is_named_by_its_index(gm, bad):
    answer = send(gm, NOTE | {"label": "a"}, bad)
    assert (answer.status_code, answer.json()["index"]) == (422, 1)
    assert "ligne" not in answer.json()["detail"]
    assert gm.get()["seq"] == 2


def test_it_holds_from_one_command_to_a_thousand(gm):
    for count in (0, 1001):
        assert refused(422, "invalid", send(gm, *[NOTE] * count))["field"] == "commands"
    assert expect(201, send(gm, *[NOTE] * 1000))["entries"][-1]["seq"] == 1002


def test_it_is_for_a_gm(gm):
    refused(403, "forbidden", send(gm.invite(), NOTE))


def test_one_too_large_to_answer_is_refused_and_leaves_the_projections_right(store, monkeypatch):
    monkeypatch.setattr(batches, "LARGEST_BATCH", 2**21)
    game, long = Game("qin", store=store), NOTE | {"text": "x" * 10_000}
    with pytest.raises(TooLarge):
        batches.play_batch(game.principal, {"commands": [ROLL, *[long] * 200]})
    assert [one["type"] for one in game.entries()[1:]] == ["rekey"]
    batches.play_batch(game.principal, {"commands": [NOTE] * 120})
    assert rebuilding.check(game.principal) == []
