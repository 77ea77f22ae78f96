"""Forgetting someone, and redacting an entry, in a browser."""

import pytest
from playwright.sync_api import expect

from rouleau.application.commands import members
from tests.redaction.kit import join
from tests.rouleau.web.pages import PHONE, button, dialog, entry


def test_the_gm_sees_what_will_go_and_a_players_open_page_loses_it(new_game, visit):
    game = new_game()
    alice = join(game, "Alice <b>", characters=["mei"])
    seq = alice.play(type="note", text="Call me on <i>0600</i> " + "x" * 200)["seq"]
    alice.play(type="roll", formula="2d6 # for luck", nonce="mine")
    members.revoke(game.principal, alice.principal.member.id)
    player, gm = visit(game.player("mei")), visit(game, **PHONE)
    expect(entry(player, seq)).to_contain_text("Call me")

    gm.get_by_role("link", name="Settings").click()
    button(gm, "Forget someone…").click()
    expect(dialog(gm)).to_contain_text("no longer at the table")
    button(gm, "Forget Alice <b>").click()
    expect(dialog(gm)).to_contain_text("will become “[…]”")
    expect(dialog(gm)).to_contain_text("Call me on <i>0600</i>")
    expect(dialog(gm)).to_contain_text("The dice of 1 entry can then no longer be checked.")
    assert dialog(gm).evaluate("one => one.scrollWidth") <= 360
    button(gm, "Redact for good").click()
    assert "Call me" in game.entry(seq)["text"]
    dialog(gm).get_by_label("I know that this cannot be undone").check()
    button(gm, "Redact for good").click()

    expect(dialog(gm)).to_be_hidden()
    expect(entry(player, seq + 2)).to_contain_text("The GM redacts a member's name and words")
    expect(player.locator("body")).not_to_contain_text("Call me")
    expect(player.locator("body")).not_to_contain_text("Alice")


@pytest.mark.parametrize("language", ["fr", "en"])
def test_an_entrys_dialog_redacts_it_and_every_page_still_reads_well(language, new_game, reader):
    game = new_game(language=language)
    seq = game.play(type="note", text="Regrettable")["seq"]
    gm, player = reader(game), reader(game.player("mei"))
    assert f"{gm.base}/redaction?seq={seq}" in gm.page("/entry", seq=seq).buttons()
    assert "Regrettable" in gm.page("/redaction", seq=seq).words
    for refused in (
        player.get("/forget"),
        player.get("/redaction", seq=seq),
        player.post(f"/redaction?seq={seq}"),
    ):
        assert refused.status_code == 403

    assert gm.post(f"/redaction?seq={seq}").status_code == 204

    paths = ("", "/history", "/review", f"/entry?seq={seq + 1}", f"/history?at={seq}")
    for page in (*map(player.page, paths), *map(gm.page, (*paths, f"/redaction?seq={seq}"))):
        assert ("Regrettable" in page.words, page.raw_names()) == (False, [])
