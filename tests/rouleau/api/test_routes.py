"""Each route does its job. The rules themselves are tested through the service."""

import gzip
import json

import pytest

from tests.rouleau.api.client import MEI, NOTE, MemberClient, bearer, expect, refused
from tests.rouleau.api.spec import check_answer
from tests.support.moves import rules_of

BLOW = {"type": "damage", "target": "Mei", "amount": 1}


def test_a_command_becomes_an_entry_at_its_own_address(any_gm):
    answer = any_gm.send({"type": "roll", "formula": "2d6", "dice": {"roll": [3, 4]}})
    entry = expect(201, answer)
    assert (entry["seq"], entry["result"]) == (3, {"total": 7})
    assert answer.headers["location"] == f"{any_gm.path}/entries/3"
    assert answer.headers["cache-control"] == "no-store"
    assert any_gm.get("/entries/3") == entry
    refused(404, "not_found", any_gm.request("GET", "/entries/4"))


@pytest.mark.parametrize("spelling", ["true", "True", "1"])
def test_a_preview_records_nothing(gm, spelling):
    gm.play(BLOW)
    preview = expect(200, gm.send({"type": "undo"}, params={"preview": spelling}))
    assert (preview["seq"], preview["result"]["undone"]) == (3, [3])
    assert gm.get()["seq"] == 3


def test_a_conflict_comes_with_its_plan(gm):
    gm.play(BLOW)
    problem = refused(409, "conflict", gm.send({"type": "undo", "entries": [2]}))
    assert problem["plan"]["undone"] == [2, 3]
    assert refused(409, "stale", gm.send(NOTE | {"if_seq": 2}))["seq"] == 3


@pytest.mark.parametrize(("order", "seqs"), [("asc", [3, 5, 7]), ("desc", [7, 5, 3])])
def test_next_keeps_the_filters_and_the_order(any_gm, order, seqs):
    for text in ["Thé & épices +50 %", "Rien"] * 3:
        any_gm.play(NOTE, text=text)
    page = any_gm.get("/entries", q="the & EPICES +50 %", limit=2, order=order)
    last = expect(200, any_gm.server.http.get(page["next"], headers=any_gm.headers))
    assert [entry["seq"] for entry in page["entries"] + last["entries"]] == seqs
    assert last["next"] is None


def test_sheets_are_found_by_any_name_and_at_any_entry(gm):
    gm.play(MEI, name="梅 / Éloïse ?")
    gm.play(BLOW)
    assert gm.get("/characters/梅 %2F eloise %3F")["name"] == "梅 / Éloïse ?"
    then, now = gm.get("/characters/mei", at=2), gm.get("/characters/MEI")
    assert then == gm.get("/state", at=3)["characters"]["mei"] != now
    assert "Mei" in refused(404, "not_found", gm.request("GET", "/characters/mai"))["detail"]


def test_an_explanation_pages_both_ways(gm):
    gm.play(MEI, name="梅", counters={"or": 0})
    for _ in range(3):
        gm.play(type="adjust", character="梅", field="counters.or", by=2)
    latest = gm.get("/characters/梅/explain", field="counters.or", latest="true", limit=2)
    earlier = gm.get(latest["previous"].removeprefix(gm.path))
    assert [step["value"] for step in earlier["steps"] + latest["steps"]] == [0, 2, 4, 6]
    assert gm.get(earlier["next"].removeprefix(gm.path))["steps"] == latest["steps"]
    assert refused(422, "invalid", gm.request("GET", "/characters/mei/explain"))["field"] == "field"


def test_a_past_moment_is_read_as_seen_or_as_corrected(any_gm):
    gm, player = any_gm, any_gm.invite("player", "Mei")
    gm.play(BLOW, amount=8)
    gm.play(BLOW)
    gm.play(type="amend", entry=3, changes={"amount": 2})
    gm.play(MEI, name="Espion", kind="npc", hidden=True, before=3)

    for reader in (gm, player):
        seen, corrected = (reader.get("/state", at=3, corrected=flag) for flag in (False, True))
        assert [state["characters"]["mei"]["breath"] for state in (seen, corrected)] == [13, 19]
        assert ("espion" in corrected["characters"]) == (reader is gm)
        assert reader.get("/characters/mei", at=3, corrected=1) == corrected["characters"]["mei"]
        assert reader.get("/state", corrected=True) == reader.get("/state")
    refused(404, "not_found", player.request("GET", "/characters/espion?at=3&corrected=true"))
    unclear = refused(422, "invalid", gm.request("GET", "/state?at=3&corrected=maybe"))
    assert unclear["field"] == "corrected"


def test_the_tables_own_pools_are_explained(server):
    gm = MemberClient.new(server, "tianmu")
    [hero] = gm.play(rules_of("tianmu").CAST[0])["result"]["characters"]
    gm.play(type="adjust", field="fear", by=2, note="Le traître", hidden=True)
    gm.play(type="adjust", field="fear", by=-1)
    player = gm.invite("player", hero)

    latest = player.get("/explain", field="Peur", latest="true", limit=1)
    [secret] = player.get(latest["previous"].removeprefix(gm.path))["steps"]

    assert (latest["character"], latest["field"], latest["value"]) == (None, "fear", 1)
    assert (secret["change"], secret["hidden"]) == (2, True)
    assert not gm.get("/explain", field="fear")["steps"][1]["hidden"]
    assert gm.get(f"/characters/{hero}/explain", field="fear") == gm.get("/explain", field="fear")
    assert refused(422, "unknown_name", gm.request("GET", "/explain?field=hp"))["field"] == "field"


def test_a_conflict_is_settled_entry_by_entry(gm):
    gm.play(type="character.update", character="Mei", aspects={"water": 4})
    leap = {"character": "Mei", "aspect": "water", "difficulty": 8, "dice": {"yin": 1, "yang": 5}}
    for _ in range(2):
        gm.play(leap, type="check")
    player = gm.invite("player", "Mei")

    undo = gm.play(type="undo", entries=[3], on_conflict="keep", choices={"5": "recompute"})

    assert (undo["result"]["kept"], undo["result"]["flipped"]) == ([4], [5])
    assert player.get("/entries/4")["now"]["command"]["verdict"] == "success"
    refused(403, "forbidden", player.send(leap | {"type": "check", "verdict": "success"}))


def test_odds_are_exact(gm):
    check = {"type": "check", "character": "Mei", "aspect": "wood", "difficulty": 7}
    odds = expect(200, gm.request("POST", "/odds", check))
    assert odds["success"].endswith(("/100", "/50", "/25"))
    assert gm.get()["seq"] == 2


def test_play_can_be_looked_back_on(gm):
    gm.play(type="session.start", title="Le gué")
    gm.play(BLOW, amount=3)
    assert [one["title"] for one in gm.get("/sessions")["sessions"]] == ["Le gué"]
    assert gm.get("/stats", session=1)["characters"]["mei"]["damage_taken"] == 3
    [health] = [one for one in gm.get("/series", points=10)["series"] if one["is_health"]]
    assert health["points"][-1]["value"] == health["ceiling"] - 3
    for format_, media_type in {"md": "markdown", "html": "html", "csv": "csv"}.items():
        recap = gm.request("GET", "/recap", params={"format": format_, "session": 1})
        assert recap.headers["content-type"].startswith(f"text/{media_type}")
        assert "default-src 'none'" in recap.headers["content-security-policy"]
        assert "Le gué" in recap.text
    refused(404, "not_found", gm.request("GET", "/recap?session=2"))


def test_members_are_added_changed_and_revoked(any_gm):
    player = any_gm.invite("player", "Mei")
    assert player.get()["you"]["characters"] == ["mei"]
    listed = any_gm.get("/members")["members"]
    assert [one["role"] for one in listed] == ["gm", "player"]
    assert player.token not in json.dumps(listed)

    path = f"/members/{player.member}"
    changed = expect(200, any_gm.request("PATCH", path, {"role": "spectator", "new_token": True}))
    refused(401, "unauthorized", player.send(NOTE))
    spectator = MemberClient(any_gm.server, any_gm.id, changed["token"])
    refused(403, "forbidden", spectator.send(NOTE))
    expect(204, any_gm.request("DELETE", path))
    refused(401, "unauthorized", spectator.request("GET", "/state"))
    refused(409, "refused", any_gm.request("DELETE", f"/members/{any_gm.member}"))


def test_erasing_takes_the_name(any_gm):
    assert refused(422, "invalid", any_gm.request("DELETE"))["field"] == "confirm"
    expect(204, any_gm.request("DELETE", params={"confirm": "Test"}))
    refused(401, "unauthorized", any_gm.request("GET"))


def test_a_key_gives_the_first_answer_again(any_gm):
    key = {"Idempotency-Key": "clé-1".encode()}
    first = expect(201, any_gm.send(BLOW | {"if_seq": 2}, headers=key))
    any_gm.play(type="undo")
    assert expect(201, any_gm.send({"if_seq": 2} | BLOW, headers=key)) == first
    assert expect(201, any_gm.send(BLOW | {"if_seq": 4}, headers=key)) == first
    refused(422, "idempotency_key_reused", any_gm.send(NOTE, headers=key))
    assert expect(201, any_gm.invite().send(NOTE, headers=key))["seq"] == 5


def test_the_log_finds_an_encounter_by_seq_or_by_a_name_that_the_reader_saw(gm):
    for name, hidden in (("Le Gué", False), ("Le Piège", True)):
        gm.play(type="encounter.start", name=name, characters=["Mei"], hidden=hidden)
        gm.play(type="encounter.end")
    player = gm.invite()

    def seqs(reader, encounter):
        return [entry["seq"] for entry in reader.get("/entries", encounter=encounter)["entries"]]

    assert seqs(player, 3) == seqs(player, "le gue") == [3, 4]
    assert seqs(gm, "Le Piège") == [5, 6]
    unseen = player.request("GET", "/entries", params={"encounter": "Piege"})
    assert "Piège" not in refused(422, "unknown_name", unseen)["detail"]


def _import(server, content, **params):
    headers = bearer(server.host_token)
    answer = server.http.post("/v1/imports", content=content, headers=headers, params=params)
    check_answer(answer)
    return answer


@pytest.mark.parametrize("packing", ["jsonl", "gzip"])
def test_an_archive_crosses_to_another_server(any_gm, server, packing):
    # Over the limit of an ordinary body, and of one chunk.
    for _ in range(40):
        any_gm.play(NOTE, text="é" * 10_000)
    exported = any_gm.request("GET", "/archive", params={"format": packing})
    assert exported.headers["content-disposition"].startswith('attachment; filename="test.jsonl')
    lines = gzip.decompress(exported.content) if packing == "gzip" else exported.content
    assert len(lines) > 2**20

    copy = MemberClient.of(
        server, expect(201, _import(server, iter([exported.content]), name="Copie"))
    )
    assert copy.get()["name"] == "Copie"
    assert copy.get("/state") == any_gm.get("/state") | {"seq": 43}
    assert copy.get("/verification")["sound"]


def test_an_archive_that_is_not_whole_is_refused(gm):
    archive = gm.request("GET", "/archive").content
    for bad in (b"", b"\0\xff", archive[:-20], gm.invite().request("GET", "/archive").content):
        refused(422, "bad_archive", _import(gm.server, bad))


def test_a_fork_goes_its_own_way(any_gm):
    any_gm.play(BLOW)
    fork = MemberClient.of(any_gm.server, expect(201, any_gm.request("POST", "/forks", {"at": 2})))
    assert fork.get("/characters/mei") == any_gm.get("/characters/mei", at=2)


def test_head_gives_the_headers_alone(gm):
    for path in ("/state", "/archive", "/stream"):
        answer = gm.request("HEAD", path)
        assert (answer.status_code, answer.content) == (200, b"")
    assert gm.get()["seq"] == 2


def test_a_sheet_comes_as_a_page_that_loads_nothing(gm):
    gm.play({"type": "character.update", "character": "Mei", "profile": {"<i>": "<script>"}})
    answer = gm.request("GET", "/characters/mei", params={"format": "html"})
    assert answer.headers["content-type"] == "text/html; charset=utf-8"
    assert answer.headers["content-security-policy"].startswith("default-src 'none'")
    assert "<b>&lt;i&gt;</b> &lt;script&gt;" in answer.text
