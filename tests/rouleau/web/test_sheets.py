"""The full sheet, and the page to print."""

import pytest
from playwright.sync_api import expect

from tests.rouleau.web.pages import button, dialog, field, open_sheet, page_to_print, pages_in, send
from tests.rouleau.web.scenes import CASTS

STORY = {"Gift": "Tiger's <b>claw</b>", "Past": "Born by the river.\nThen came the war."}
MEI = {"type": "character.update", "character": "mei"}


def test_the_sheets_form_writes_a_story_and_warns_of_a_dangling_name(new_game, visit):
    game = new_game()
    game.play(MEI | {"items": {"rope": {"quantity": 2, "note": "Silk"}}})
    page = visit(game)
    open_sheet(page, "Mei")
    button(dialog(page), "Edit the sheet").click()

    field(page, "Profile: name 1").fill("Past")
    field(page, "Profile: text 1").fill(STORY["Past"])
    field(page, "Items: name 1").fill("cord")
    field(page, "Descriptions: name 1").fill("Jianchu")
    field(page, "GM's notes").fill("A spy")
    expect(page.locator("#form-status")).to_contain_text("Nearest: Jianshu")
    send(page)

    mei = game.sheet("mei")
    assert (mei["profile"], mei["gm_notes"]) == ({"Past": STORY["Past"]}, "A spy")
    assert mei["items"] == {"cord": {"quantity": 2, "note": "Silk"}}


@pytest.mark.parametrize("system", CASTS)
def test_a_sheet_prints_on_one_page_without_the_gms_secrets(new_game, visit, system):
    game = new_game(system)
    game.play(MEI | {"profile": STORY, "items": {"rope": 2}, "gm_notes": "A spy"})
    game.play(type="condition.apply", target="mei", condition="Cursed", hidden=True)
    page = visit(game)
    open_sheet(page, "Mei")

    page.goto(page_to_print(page))

    words = page.locator("main").inner_text()
    assert [one in words for one in (STORY["Gift"], "rope ×2", "spy", "Cursed")] == [1, 1, 0, 0]
    assert pages_in(page.pdf(format="A4")) == 1
    for sentences in (56, 102, 166, 280):
        game.play(
            MEI
            | {"profile": dict.fromkeys("AB", "She crossed the wide river. " * (sentences // 2))}
        )
        page.reload()
        assert pages_in(page.pdf(format="Letter")) == 1, sentences


def test_a_card_shows_a_weapons_talent_and_the_rounds_left(new_game, reader):
    game = new_game()
    game.play(type="encounter.start", characters=["mei", "bandit"])
    game.play(type="condition.apply", target="mei", condition="Dazed", rounds=2)
    game.play(type="condition.apply", target="bandit", condition="Blind", rounds=0)

    words = " ".join(reader(game.player("mei")).page().words.split())

    for said in ("sword 3 Jianshu", "Dazed · 2 more rounds", "Blind · last round"):
        assert said in words


def test_a_player_sees_that_an_npc_is_dead_and_is_not_offered_them(new_game, reader):
    game = new_game()
    player = reader(game.player("mei"))

    def targets():
        form = player.page("/form/attack", character="mei")
        return [one["value"] for _, one in form.tags if one.get("name") == "target"]

    assert "bandit" in targets()
    game.play(type="character.retire", character="bandit", dead=True)

    assert "bandit" not in targets()
    assert "Bandit Dead" in " ".join(player.page().words.split())


@pytest.mark.parametrize("has_retired", [False, True])
def test_a_player_with_no_character_in_play_is_told_so(new_game, reader, has_retired):
    game = new_game()
    player = reader(game.player("mei") if has_retired else game.player())
    game.play(type="character.retire", character="mei")

    offered = {one.rpartition("/")[2] for one in player.page("/menu").buttons()}
    refused = player.get("/form/check")

    assert "no character in play" in player.page().words
    assert offered == {"roll", "note"}
    assert (refused.status_code, "no character in play" in refused.text) == (403, True)


@pytest.mark.parametrize(
    ("system", "field", "word"),
    [("indecises", "skills", "Compétences"), ("tianmu", "specialisations", "Spécialisations")],
)
def test_a_printed_heading_is_not_abbreviated(system, field, word, new_game, reader):
    game = new_game(system, language="fr")
    game.play(MEI | {field: {"Nage": 1}})

    assert word in reader(game).page("/print", character="mei").words
