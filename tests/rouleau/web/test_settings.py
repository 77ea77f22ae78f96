"""The Settings page and the ways in, in a browser."""

import pytest
from playwright.sync_api import expect

from rouleau.application.commands import archives, campaigns, handler, members
from rouleau.links import join_link
from tests.rouleau.web.pages import PHONE, button, dialog, field
from tests.rouleau.web.scenes import CASTS
from tests.support.game import Game
from tests.support.moves import SYSTEMS


def _settings(visit, participant, **options):
    page = visit(participant, **options)
    page.get_by_role("link", name="Settings").click()
    return page


def _members(game):
    return [(one["name"], one["characters"]) for one in members.listing(game.principal)[1:]]


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_empty_page_fits_a_phone(system, site, visit):
    game = Game(system, store=site.store)
    for participant, first_form in ((game, "Créer un personnage"), (game.player(), None)):
        page = visit(participant, **PHONE)
        if first_form:
            button(page, first_form).click()
            expect(page.locator("#send")).to_be_in_viewport(ratio=1)
        links = page.locator("header.top a[href^='/']").evaluate_all("all => all.map(a => a.href)")
        assert len(links) >= 5
        for address in (*links, f"{page.url}/nowhere", f"{site.url}/join/{game.id}"):
            page.goto(address)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_a_new_campaign_takes_the_browsers_zone(site, visit):
    gm = visit(timezone_id="Pacific/Noumea")
    expect(gm.get_by_label("Time zone")).to_have_value("Pacific/Noumea")
    gm.get_by_label("Name", exact=True).fill("Lagoon")
    button(gm, "Create the campaign").click()
    gm.wait_for_url("**/c/*/*")
    assert campaigns.find(site.store, "Lagoon").timezone == "Pacific/Noumea"


def test_a_new_name_and_zone_show_on_every_page(site, new_game, visit, monkeypatch):
    monkeypatch.setattr(handler, "now", lambda: "2026-12-25T22:30:00.000Z")
    game = new_game()
    game.play(type="session.start")
    gm = visit(game, timezone_id="Pacific/Honolulu")
    button(gm, "Open entry 4").click()
    expect(dialog(gm).locator("time")).to_contain_text("12:30")

    campaigns.change(game.principal, {"timezone": "Europe/Paris"})
    gm.goto(f"{gm.url}/settings")
    button(gm, "Change the name or the time zone").click()
    button(gm, "Use this device's: Pacific/Honolulu").click()
    expect(field(gm, "Time zone")).to_have_value("Pacific/Honolulu")
    field(gm, "Time zone").select_option("Pacific/Noumea")
    field(gm, "Name").fill("The ford")
    button(gm, "Save").click()

    expect(gm.get_by_role("heading", level=1)).to_have_text("The ford")
    gm.get_by_role("link", name="Review").click()
    expect(gm.locator("time")).to_have_text("26 December 2026")
    gm.get_by_role("link", name="Table", exact=True).click()
    button(gm, "Open entry 4").click()
    expect(dialog(gm).locator("time")).to_have_text("26 December 2026 at 09:30")
    gm.goto(site.url)
    expect(gm.locator(".tables b")).to_have_text("The ford")


def test_a_member_is_shown_with_the_characters_that_they_really_play(new_game, visit):
    game = new_game()
    peng = {"type": "character.create", "name": "Peng"} | CASTS["qin"]
    game.play(peng)
    player = game.player("mei", "peng", "bandit").principal.member
    game.play(type="undo")
    game.play(peng)
    gm = _settings(visit, game)

    expect(gm.locator(f"#member-{player.id} small")).to_have_text("Player · Mei")
    button(gm, "Edit Joueur").click()
    expect(field(gm, "Peng")).not_to_be_checked()
    expect(field(gm, "Bandit")).to_have_count(0)
    field(gm, "Spectator").check()
    expect(field(gm, "Mei")).to_be_hidden()


def test_a_new_link_saves_the_rest_and_outlasts_a_click_beside_it(new_game, visit):
    game = new_game()
    game.player()
    gm = _settings(visit, game)
    gm.on("dialog", lambda question: question.accept())
    button(gm, "Edit Joueur").click()
    field(gm, "Name").fill("Lou")
    field(gm, "Mei").check()
    button(gm, "Make a new link").click()
    expect(field(gm, "Link")).to_be_visible()

    gm.mouse.click(5, 500)

    assert field(gm, "Link").is_visible()
    assert _members(game) == [("Lou", ["mei"])]


@pytest.mark.parametrize(
    "opener", ["Edit GM", "Invite someone", "Change the name or the time zone"]
)
def test_a_name_of_spaces_is_refused_in_its_dialog(opener, new_game, visit):
    gm = _settings(visit, new_game())
    button(gm, opener).click()
    field(gm, "Name").fill("   ")
    field(gm, "Name").press("Enter")
    expect(dialog(gm).get_by_role("alert")).to_have_text("Still needed: Name.")


def test_a_gm_sees_their_link_before_leaving(site, new_game, visit):
    gm = _settings(visit, new_game())
    button(gm, "Leave my seat").click()
    link = field(gm, "Link").input_value()
    button(gm, "I have kept it: leave").click()
    gm.wait_for_url(f"{site.url}/")
    expect(gm.locator(".tables")).to_have_count(0)

    gm.goto(link)
    expect(button(gm, "Create a character")).to_be_visible()


def test_an_invitation_whose_answer_was_lost_is_sent_again(new_game, visit):
    game = new_game()
    gm = _settings(visit, game)
    button(gm, "Invite someone").click()
    field(gm, "Name").fill("Lou")
    gm.route("**/member?*", lambda route: (route.fetch(), route.abort()), times=1)
    button(gm, "Make their link").click()
    expect(gm.get_by_role("alert")).to_contain_text("Try again")

    button(gm, "Make their link").click()

    player = visit()
    player.goto(field(gm, "Link").input_value())
    expect(player.locator(".whoami")).to_have_text("Lou")
    assert _members(game) == [("Lou", [])]


@pytest.mark.parametrize("again", ["button", "reload"])
def test_a_failed_join_can_be_tried_again(again, site, new_game, visit):
    game, page = new_game(), visit()
    page.route(
        "**/join/*",
        lambda route: route.abort() if route.request.method == "POST" else route.continue_(),
    )
    page.goto(join_link(site.url, game.id, game.token))
    expect(page.locator("#join-status")).to_contain_text("Try again")
    page.unroute("**/join/*")

    button(page, "Try again").click() if again == "button" else page.reload()

    expect(page.locator(".whoami")).to_have_text("GM")


def test_an_import_says_to_invite_again_and_is_told_from_its_original(
    site, new_game, visit, tmp_path
):
    game, archive = new_game(name="Ford"), tmp_path / "ford.jsonl"
    archive.write_bytes(b"".join(archives.export(game.principal)))
    gm = visit(game)
    gm.goto(site.url)
    gm.get_by_text("Or import an archive").click()
    gm.get_by_label("A GM's archive").set_input_files(archive)

    expect(gm.locator("#arrival")).to_contain_text("Invite them again.")
    expect(gm.locator("#arrival")).to_contain_text("has the same name")
    copy = gm.url.split("/")[4]
    gm.goto(site.url)
    expect(gm.locator(".tables a")).to_contain_text([f"id {copy[:6]}", f"id {game.id[:6]}"])
