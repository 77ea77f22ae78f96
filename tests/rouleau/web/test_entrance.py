"""Getting in, in a browser: a new campaign, its first sheet, and members' links."""

import pytest
from playwright.sync_api import expect

from rouleau.application.commands import archives, members
from rouleau.links import join_link
from tests.rouleau.web.pages import button, dialog, entry, field, pool, send, settle, sheet
from tests.support.game import Participant
from tests.support.server import Server

ASPECTS = {"Métal": 2, "Eau": 3, "Feu": 2, "Bois": 3, "Terre": 3}


def test_from_nothing_to_a_player_at_the_table(visit):
    gm = visit(locale="fr-FR")
    gm.get_by_label("Nom", exact=True).fill("Le gué")
    button(gm, "Créer la campagne").click()

    button(gm, "Créer un personnage").click()
    for label, level in ASPECTS.items():
        field(gm, label).fill(str(level))
    expect(gm.locator("#preview [data-pool=chi]")).to_have_text("12/12")
    field(gm, "Talents : nom 1").fill("Médecine")
    field(gm, "Talents : valeur 1").fill("2")
    expect(gm.locator("#preview [data-pool=chi]")).to_have_text("24/24")
    button(gm, "Enregistrer").click()
    expect(field(gm, "Nom")).to_be_focused()
    expect(dialog(gm)).to_contain_text("À compléter : Nom.")
    field(gm, "Nom").fill("Éloïse")
    field(gm, "Armes : nom 1").fill("bâton")
    field(gm, "Dégâts").fill("2")
    send(gm)
    expect(sheet(gm, "Éloïse")).to_contain_text("bâton 2")

    gm.get_by_role("link", name="Réglages").click()
    button(gm, "Changer les règles maison").click()
    field(gm, "Les joueurs saisissent leurs dés").uncheck()
    send(gm)
    expect(gm.get_by_role("listitem").filter(has_text="saisissent")).to_contain_text("non")
    button(gm, "Inviter quelqu'un").click()
    field(gm, "Nom").fill("Table 1")
    field(gm, "Éloïse").check()
    button(gm, "Créer son lien").click()
    link = field(gm, "Lien").input_value()

    player = visit()
    player.goto(link)
    button(sheet(player, "Éloïse"), "Test").click()
    expect(dialog(player)).to_contain_text("Médecine")
    expect(player.get_by_text("vrais dés")).to_have_count(0)


def test_editing_a_sheet_sends_only_what_was_touched(new_game, visit):
    game = new_game("indecises")
    gm = visit(game)
    button(sheet(gm, "Mei"), "Other actions").click()
    button(gm, "Edit the sheet").click()
    button(gm, "Remove sword").click()
    field(gm, "Mind").fill("3")
    settle(gm)
    game.play(type="adjust", character="mei", field="destiny", to=1)
    send(gm)

    changes = {"characteristics": {"mind": 3}, "weapons": None}
    assert game.entry(5)["command"] == {"type": "character.update", "character": "mei"} | changes
    expect(pool(gm, "Mei", "destiny")).to_have_text("1")


def test_a_link_becomes_a_cookie_that_scripts_cannot_read(new_game, visit):
    game = new_game()
    gm = visit(game)

    assert game.token not in gm.url + gm.content() + gm.evaluate("document.cookie")
    [cookie] = [one for one in gm.context.cookies() if game.token in one["value"]]
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    gm.go_back()
    assert game.token not in gm.url


def test_one_browser_is_a_gm_and_a_player(site, new_game, visit):
    game = new_game()
    gm = visit(game)
    player = visit(game.player("mei"), gm.context)
    gm.reload()

    expect(sheet(gm, "Bandit")).to_be_visible()
    expect(sheet(player, "Bandit")).to_have_count(0)
    for seq, (page, author) in enumerate(((player, "Joueur"), (gm, "GM")), start=4):
        button(page, "Note").click()
        field(page, "Text").fill("Here")
        send(page)
        expect(entry(gm, seq).locator(".by")).to_have_text(author)
    gm.goto(site.url)
    expect(gm.locator(".tables a span")).to_contain_text(["GM", "Joueur"])


def test_a_revoked_member_is_shown_the_door(site, new_game, visit):
    game = new_game()
    participant = game.player("mei")
    player = visit(participant)

    members.revoke(game.principal, participant.principal.member.id)
    expect(player.get_by_role("heading", name="The door is shut")).to_be_visible()

    player.goto(join_link(site.url, game.id, participant.token))
    expect(player.get_by_text("This link opens no table")).to_be_visible()


def test_a_gm_who_replaces_their_own_link_stays_signed_in(new_game, visit):
    game = new_game()
    gm = visit(game)
    gm.on("dialog", lambda question: question.accept())
    gm.get_by_role("link", name="Settings").click()
    button(gm, "Edit GM").click()
    button(gm, "Make a new link").click()
    link = field(gm, "Link").input_value()
    gm.keyboard.press("Escape")

    button(gm, "Show my link").click()

    expect(field(gm, "Link")).to_have_value(link)
    assert game.token not in link


@pytest.mark.parametrize("way", ["create", "import"])
def test_a_new_campaign_needs_the_host_token(way, tmp_path, new_game, visit):
    archive = tmp_path / "archive.jsonl"
    archive.write_bytes(b"".join(archives.export(new_game(name="Ford").principal)))
    with Server(str(tmp_path / "hosted.db"), host_token="open-sesame-0123456789") as server:
        home = visit(server=server)
        home.get_by_label("Name", exact=True).fill("Ford")
        home.get_by_text("Or import an archive").click()

        def enter(token):
            home.get_by_label("Host token").fill(token)
            if way == "create":
                button(home, "Create the campaign").click()
            else:
                home.get_by_label("A GM's archive").set_input_files(archive)

        enter("guess")
        expect(home.get_by_role("alert")).to_contain_text("host token")
        enter(server.host_token)
        expect(home.get_by_role("heading", level=1)).to_have_text("Ford")


def test_the_downloaded_archive_imports_and_holds_secrets_only_for_the_gm(site, new_game, visit):
    game = new_game(name="Le gué")
    game.play(type="note", text="The ferryman lies", hidden=True)

    def download(participant):
        page = visit(participant)
        page.get_by_role("link", name="Settings").click()
        with page.expect_download() as started:
            page.get_by_role("link", name="Download the archive").click()
        ending = "" if participant is game else "-table"
        assert started.value.suggested_filename == f"le-gue{ending}.jsonl"
        return started.value.path()

    whole, players = download(game), download(game.player("mei"))

    assert [b"ferryman" in file.read_bytes() for file in (whole, players)] == [True, False]
    assert b"Mei" in players.read_bytes()
    with whole.open("rb") as file:
        copy = archives.import_archive(site.store, file)
    assert Participant(site.store, copy["id"], copy["gm_token"]).entries()[:4] == game.entries()


def test_escape_asks_before_losing_a_sheet(new_game, visit):
    gm = visit(new_game())
    button(gm, "Create a character").click()
    field(gm, "Name").fill("Peng")

    gm.once("dialog", lambda question: question.dismiss())
    button(gm, "Close").click()
    expect(field(gm, "Name")).to_have_value("Peng")

    gm.once("dialog", lambda question: question.accept())
    gm.keyboard.press("Escape")
    expect(dialog(gm)).to_be_hidden()
