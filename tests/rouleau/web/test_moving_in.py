"""A campaign moves in from a spreadsheet, in a browser."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.rouleau.rosters.kit import RosterGame, rows_of, sample, xlsx
from tests.rouleau.web.pages import (
    PHONE,
    button,
    dialog,
    field,
    open_sheet,
    page_to_print,
    pages_in,
    pool,
    send,
    settle,
)


def choose(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Your file").set_input_files(file)


def test_five_wounded_pcs_move_in_then_win_spend_and_print(site, visit):
    game = RosterGame("qin", "en", store=site.store)
    gm = visit(game, **PHONE)

    import_the_party(gm, game)
    assert [one["breath"] < one["breath_max"] for one in game.sheets().values()] == [True] * 5

    game.play(type="character.update", character="hu", absent=True)
    game.play(type="session.start", number=48)
    gm.reload()
    end_the_session_with_loot(gm)
    award, end = game.entries()[-2:]
    said = "Mei, Peng, Lao, dit l'Ancien and Xiu Ying gain 30 Sapèques and jade ×2."
    assert (award["text"], award["session"], end["type"]) == (said, 48, "session.end")

    phone = visit(game.player("mei"), **PHONE)
    pay_and_give(phone)
    assert game.sheet("mei")["counters"]["Sapèques"] == 35 + 30 - 5
    assert game.sheet("peng")["items"]["jade"] == {"quantity": 3, "note": "Carved"}

    open_sheet(phone, "Mei")
    phone.goto(page_to_print(phone))
    expect(phone.locator("main")).to_contain_text("jade Carved")
    assert pages_in(phone.pdf(format="A4")) == 1


def import_the_party(page, game):
    page.get_by_role("link", name="Import a spreadsheet").click()

    choose(page, "party.csv", sample("qin").replace("Noé,4", "Noé,<b>4").encode())
    expect(page.get_by_text("Row 3, column C (Métal): “<b>4” is not")).to_be_visible()
    choose(page, "party.xlsx", xlsx(Groupe=[["Saison 2"], [], *rows_of(sample("qin"))]))
    expect(page.get_by_role("row", name="Souffle 14")).to_contain_text("Breath, current value")
    assert game.sheets() == {}
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert Axe().run(page).violations_count == 0
    button(page, "Import 5 characters").click()

    expect(pool(page, "Mei", "breath")).to_contain_text("14")


def end_the_session_with_loot(gm):
    button(gm, "More").click()
    button(gm, "End the session").click()
    field(gm, "Counters: name 1").fill("Sapèques")
    field(gm, "Counters: value 1").fill("30")
    field(gm, "Items: name 1").fill("jade")
    field(gm, "Items: quantity 1").fill("2")
    field(gm, "Items: text 1").fill("Carved")
    settle(gm)
    send(gm)


def pay_and_give(phone):
    open_sheet(phone, "Mei")
    expect(dialog(phone).get_by_role("region", name="Profile")).to_contain_text("Griffe du tigre")
    expect(dialog(phone)).not_to_contain_text("Fille du ministre")
    assert Axe().run(phone).violations_count == 0
    button(dialog(phone), "Pay").click()
    field(phone, "Sapèques (65)").fill("66")
    expect(phone.locator("#refusal")).to_contain_text("it takes 66, and Mei has 65")
    field(phone, "Sapèques (65)").fill("5")
    send(phone)
    open_sheet(phone, "Mei")
    button(dialog(phone), "Give").click()
    field(phone, "Peng").check()
    field(phone, "jade (2)").fill("1")
    settle(phone)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    send(phone)


def test_the_roster_downloads_and_reads_back(site, visit):
    game = RosterGame("tianmu", "en", store=site.store)
    game.bring(sample("tianmu"))
    page = visit(game)
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Import or export").click()

    with page.expect_download() as download:
        page.get_by_role("link", name="GM's notes included (xlsx)").click()
    choose(page, "again.xlsx", Path(download.value.path()).read_bytes())

    assert download.value.suggested_filename == "test-roster-gm.xlsx"
    expect(page.get_by_role("heading", name="Unchanged (3)")).to_be_visible()
    expect(page.get_by_text("This file would change nothing.")).to_be_visible()


def test_a_player_gets_no_roster(new_game, reader):
    player = reader(new_game().player("mei"))

    answers = [player.get("/roster"), player.get("/roster/file"), player.post("/roster")]

    assert [answer.status_code for answer in answers] == [403] * 3
    assert "/roster" not in player.get("/settings").text
