"""A campaign moves in from a spreadsheet, in a browser."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.rouleau.rosters.kit import RosterGame, rows_of, sample, xlsx
from tests.rouleau.web.pages import PHONE, button, pool


def choose(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Your file").set_input_files(file)


def test_five_wounded_pcs_move_in(site, visit):
    game = RosterGame("qin", "en", store=site.store)
    page = visit(game, **PHONE)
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
    assert [one["breath"] < one["breath_max"] for one in game.sheets().values()] == [True] * 5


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
