"""Changing the past, and going over it, in a browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.rouleau.web.pages import button, dialog, entry, field, pool, send, settle, sheet

CHECK = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 7}


def test_amending_shows_the_new_sentence_and_keeps_the_old(new_game, visit):
    game = new_game()
    game.play(CHECK, dice={"yin": 1, "yang": 2})
    gm = visit(game)

    button(gm, "Open entry 4").click()
    button(gm, "Amend").click()
    field(gm, "Yang").fill("8")
    field(gm, "Reason").fill("Misread")
    expect(gm.locator("#plan")).to_contain_text("10 against 7")
    settle(gm)
    send(gm)

    expect(entry(gm, 4).locator("del")).to_contain_text("4 against 7")
    expect(entry(gm, 4)).to_contain_text("10 against 7")
    expect(entry(gm, 4)).to_contain_text("Revised by the GM in entry 5: Misread")
    assert game.entry(5)["command"]["changes"] == {}


@pytest.mark.parametrize(
    ("choice", "fate", "status"),
    [
        ("Work them out again", "its verdict will change", "active"),
        ("Undo them too", "will be undone", "undone"),
    ],
)
def test_a_conflict_is_told_in_words_with_its_choices(choice, fate, status, new_game, visit):
    game = new_game()
    game.play(type="damage", target="mei", amount=14)
    game.play(CHECK, dice={"yin": 1, "yang": 5})
    gm = visit(game)

    button(gm, "Undo entry 4").click()
    expect(gm.locator(".conflict")).to_contain_text("The verdict would change")
    gm.get_by_role("radio", name=choice).check()
    expect(gm.locator(".conflict")).to_contain_text(fate)
    expect(gm.locator(".conflict")).to_contain_text("The verdict")
    settle(gm)
    send(gm)

    assert game.entry(5)["status"] == status


def test_a_plan_that_has_gone_stale_is_shown_again(new_game, visit):
    game = new_game()
    game.play(type="damage", target="mei", amount=3)
    gm = visit(game)
    button(gm, "Undo").click()
    expect(gm.get_by_role("table", name="Mei")).to_contain_text("18 → 21")

    game.play(type="damage", target="mei", amount=1)
    button(gm, "Confirm").click()

    expect(dialog(gm)).to_contain_text("The game has moved on")
    expect(gm.get_by_role("table", name="Mei")).to_contain_text("17 → 18")
    assert game.state()["seq"] == 5


def test_slipping_in_rerolling_and_redoing(new_game, visit):
    game = new_game()
    game.play(type="heal", target="mei", amount=5)
    game.play(CHECK, dice={"yin": 1, "yang": 2})
    gm = visit(game)

    button(gm, "Open entry 4").click()
    button(gm, "Slip a command in before").click()
    button(gm, "Deal damage").click()
    field(gm, "Mei").check()
    field(gm, "Amount").fill("8")
    expect(gm.get_by_role("table", name="Mei")).to_contain_text("21 → 18")
    send(gm)
    expect(entry(gm, 6)).to_contain_text("slipped in before 4")

    button(gm, "Open entry 5").click()
    button(gm, "Roll again").click()
    expect(gm.locator("#plan")).to_contain_text("only rolled once you confirm")
    send(gm)
    assert game.entry(5)["now"]["dice"]["yin"][0]["source"] == "server"

    game.play(type="undo", entries=[4], on_conflict="recompute")
    expect(pool(gm, "Mei", "breath")).to_have_text("13")
    button(gm, "Open entry 4").click()
    button(gm, "Redo").click()
    send(gm)
    expect(pool(gm, "Mei", "breath")).to_have_text("18")


def test_scrubbing_searching_explaining_and_forking(new_game, visit):
    game = new_game()
    game.play(type="damage", target="mei", amount=3, note="A falling tile")
    game.play(type="damage", target="mei", amount=4)
    gm = visit(game)
    gm.get_by_role("link", name="History").click()

    gm.get_by_role("slider").fill("3")
    expect(pool(gm, "Mei", "breath")).to_have_text("21")
    gm.get_by_role("searchbox").fill("TILE")
    expect(gm.locator("#found .entry")).to_have_count(1)
    button(entry(gm, 4), "no. 4").click()
    expect(pool(gm, "Mei", "breath")).to_have_text("18")
    gm.reload()
    expect(gm.locator("#found .entry")).to_have_count(1)

    pool(gm, "Mei", "breath").click()
    expect(dialog(gm).get_by_role("listitem").locator(".delta")).to_have_text(["−3", "+21"])
    gm.keyboard.press("Escape")

    button(gm, "Fork from here").click()
    field(gm, "Name of the new campaign").fill("What if")
    button(gm, "Fork").click()
    expect(gm.get_by_role("heading", level=1)).to_have_text("What if")
    expect(pool(gm, "Mei", "breath")).to_have_text("18")
    assert game.sheet("mei")["breath"] == 14


def test_the_review_charts_verifies_and_tells(new_game, visit):
    game = new_game("tianmu")
    game.play(type="session.start", title="Été")
    game.play(type="damage", target="mei", amount=7)
    game.play(type="adjust", field="fear", to=2)
    game.play(type="roll", formula="3d6")
    player = visit(game.player("mei"))
    player.get_by_role("link", name="Review").click()

    for chart in ("Mei, HP: from 13 to 20", "Mei, Hope: from 0 to 1", "Fear: from 0 to 2"):
        expect(player.get_by_role("img", name=chart)).to_be_visible()
    button(player, "Verify the campaign").click()
    expect(player.locator("#verdict .good-news")).to_contain_text("7 entries")

    with player.expect_download() as download:
        player.get_by_role("link", name="Spreadsheet").first.click()
    assert "Été" in Path(download.value.path()).read_text("utf-8-sig")
    player.get_by_role("link", name="Printable").first.click()
    expect(player.locator("body")).to_contain_text("Mei loses 7 HP")


def test_markup_in_names_and_notes_stays_text(new_game, visit):
    name, talent = '<img src=x onerror="alert(1)">', "<i id=x>{{ 7*7 }}[a]&amp;"
    note = "</textarea><script>alert(1)</script> **bold** =1+1"
    game = new_game(name="<u>Ford</u>")
    game.play(type="character.update", character="mei", name=name, talents={talent: 1})
    game.play(type="session.start", title=name)
    game.play(type="condition.apply", target="mei", condition=name)
    gm = visit(game)

    def expect_as_text(*texts):
        for text in texts:
            expect(gm.locator("body")).to_contain_text(text)
        expect(gm.locator("img[src=x], i#x, u, body script")).to_have_count(0)

    sheet(gm, name).get_by_role("button", name=talent).click()
    field(gm, "Wood").check()
    gm.get_by_text("More options").click()
    field(gm, "Note").fill(note)
    settle(gm)
    expect_as_text(name, talent)
    send(gm)
    assert game.entry(7)["command"].items() >= {"talent": talent, "note": note}.items()
    expect_as_text("<u>Ford</u>", note)

    table = gm.url
    for path in ("/history", "/review", "/recap?format=html&session=1"):
        gm.goto(table + path)
        expect_as_text(name)
    gm.goto(table.partition("/c/")[0])
    expect_as_text("<u>Ford</u>")
