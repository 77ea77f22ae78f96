"""Redacting over HTTP."""

from tests.rouleau.api.client import expect, refused

READ = ["/entries", "/state", "/state?at=4", "/archive", "/sessions", "/stats", "/verification"]
READ += ["/recap", "/recap?format=csv", "/recap?style=story", "/characters/mei?format=html"]
READ += ["/characters/mei/explain?field=profile", "/entries?q=zzgoes"]


def redact(member, body, **params):
    return member.request("POST", "/redactions", body, params=params)


def test_a_removed_players_words_leave_every_answer(any_gm):
    gm, wanted = any_gm, {"name": "zzgoes", "characters": ["mei"]}
    gm.play(type="house_rules.set", rules={"players_edit_sheets": True})
    id_ = expect(201, gm.request("POST", "/members", wanted))["id"]
    for command in (
        {"type": "character.update", "character": "mei", "profile": {"Don": "zzgoes 1"}},
        {"type": "note", "text": "zzgoes 2"},
        {"type": "roll", "formula": "2d6 # zzgoes 3", "nonce": "zzgoes"},
    ):
        expect(201, gm.send(command, headers={"On-Behalf-Of": id_}))
    expect(204, gm.request("DELETE", f"/members/{id_}"))
    table = gm.invite("spectator")

    preview = expect(200, redact(gm, {"member": id_}, preview="true"))
    assert [one["text"] for one in preview["texts"]] == ["zzgoes 1", "zzgoes 2", "2d6 # zzgoes 3"]
    assert (preview["names"], preview["nonces"], gm.get()["seq"]) == (["zzgoes"], 1, 6)

    with table.stream() as stream:
        entry = expect(201, redact(gm, {"member": id_}))
        assert next(stream)["result"] == entry["result"] == {"entries": [4, 5, 6]}
    for reader, path in [(gm, "/roster"), *((one, path) for one in (gm, table) for path in READ)]:
        answer = reader.request("GET", path)
        assert (answer.status_code, "zzgoes" in answer.text) == (200, False), path
    report = table.get("/verification")
    assert (report["sound"], report["redactions"][0]["entries"]) == (True, [4, 5, 6])


def test_a_rosters_texts_can_be_redacted(gm):
    roster = "Nom,Origine\nMei,zzgoes de Handan\n"
    [seq] = expect(200, gm.request("POST", "/roster", content=roster))["entries"]

    expect(201, redact(gm, {"entries": [seq]}))

    assert gm.get("/characters/mei")["profile"] == {"Origine": "[…]"}
    assert "zzgoes" not in gm.request("GET", "/archive").text


def test_only_a_gm_redacts_or_previews(gm):
    seq = gm.play(type="note", text="A secret", hidden=True)["seq"]
    for preview in ("true", "false"):
        refused(403, "forbidden", redact(gm.invite(), {"entries": [seq]}, preview=preview))
        refused(422, "unknown_name", redact(gm, {"member": "nobody"}, preview=preview))
    refused(422, "unknown_name", gm.send({"type": "redact", "entries": [seq]}))
    assert gm.get(f"/entries/{seq}")["text"] == "A secret"
