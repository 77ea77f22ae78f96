"""Whispers and disguises, from the GM's screen and from two players'."""

from playwright.sync_api import expect

from tests.rouleau.web.pages import button, dialog, entry, field, send
from tests.rouleau.web.scenes import CASTS


def test_a_whisper_reaches_one_players_page(new_game, visit):
    game = new_game()
    game.play({"type": "character.create", "name": "Peng"} | CASTS["qin"])
    gm, mei, peng = visit(game), visit(game.player("mei")), visit(game.player("peng"))

    button(gm, "Note").click()
    field(gm, "Text").fill("You know this seal.")
    dialog(gm).get_by_role("group", name="Whisper to").get_by_label("Mei").check()
    send(gm)

    for page in (gm, mei):
        expect(entry(page, 5)).to_contain_text("Whispered to Mei: You know this seal.")
        expect(entry(page, 5).locator(".badge")).to_have_text("whisper")
    expect(entry(peng, 5)).to_contain_text("out of sight")
    assert "seal." not in peng.content()


def test_a_player_attacks_a_disguised_npc_by_the_name_they_know(new_game, visit):
    game = new_game()
    prince = {"name": "Prince Zheng", "known_as": "Beggar", "kind": "npc"}
    game.play({"type": "character.create"} | CASTS["qin"] | prince)
    player = visit(game.player("mei"))

    button(player, "Attack").click()
    dialog(player).get_by_role("radio", name="Beggar").check()
    send(player)

    expect(entry(player, 5)).to_contain_text("Beggar")
    assert "Zheng" not in player.content()
