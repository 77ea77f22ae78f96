"""axe-core on every page, a phone's width, and the main flows with no mouse."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.rouleau.web.pages import PHONE, button, dialog, entry, field, pool, settle


def expect_sound(page):
    found = Axe().run(page, "dialog" if dialog(page).count() else None).response["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    assert [(one["id"], [node["html"] for node in one["nodes"][:3]]) for one in serious] == []
    widest = page.evaluate("document.documentElement.scrollWidth")
    assert widest <= page.viewport_size["width"], "the page scrolls sideways"


@pytest.mark.parametrize(
    ("system", "options"),
    [
        ("qin", {}),
        ("qin", PHONE | {"color_scheme": "dark"}),
        ("tianmu", {"color_scheme": "dark"}),
        ("tianmu", PHONE),
        ("indecises", {}),
        ("indecises", PHONE | {"color_scheme": "dark"}),
    ],
)
def test_the_table_and_its_forms(system, options, demo, visit):
    gm = visit(demo(system), **options)
    expect_sound(gm)

    button(gm, "Attaque").first.click()
    dialog(gm).get_by_role("radio").first.check()
    gm.get_by_text("Plus d'options").click()
    gm.get_by_text("Saisir de vrais dés").click()
    settle(gm)
    expect_sound(gm)
    gm.keyboard.press("Escape")

    button(gm, "Trancher").click()
    field(gm, "Corriger").check()
    field(gm, "Modificateur").fill("-30")
    expect(gm.locator("#plan")).to_be_visible()
    settle(gm)
    expect_sound(gm)


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}])
def test_the_other_pages(options, site, demo, visit):
    gm = visit(demo("tianmu"), **options)
    table = gm.url
    button(gm, "Autres actions").first.click()
    button(gm, "Modifier la fiche").click()
    settle(gm)
    expect_sound(gm)
    pages = ("/prepare", "/history?at=60", "/review", "/settings", "/nowhere")
    for address in (*(table + path for path in pages), site.url):
        gm.goto(address)
        expect_sound(gm)


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}])
def test_what_is_prepared_hidden_or_run_in_parallel(options, new_game, visit):
    game = new_game()
    game.play(type="template.save", name="Guard", like="bandit")
    foes = [{"template": "Guard", "count": 12}]
    game.play(type="encounter.prepare", name="Gate", characters=["mei"], foes=foes)
    game.play(type="encounter.start", name="Roof", characters=["bandit"], foes=foes, hidden=True)
    game.play(type="damage", target="guard-2", amount=50, hidden=True)
    gm = visit(game, **options)
    gm.get_by_role("link", name="Prepare").click()
    expect(button(gm, "Start")).to_be_visible()
    expect_sound(gm)
    button(gm, "Edit Gate").click()
    settle(gm)
    expect_sound(gm)
    gm.keyboard.press("Escape")

    button(gm, "Start").click()
    expect(gm.locator(".encounter")).to_have_count(2)
    expect_sound(gm)
    for opener in (button(gm, "Order").first, button(gm.locator(".band.concealed"), "Damage")):
        opener.click()
        settle(gm)
        expect_sound(gm)
        gm.keyboard.press("Escape")


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(120):
        if control.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("the keyboard does not reach it")


def press(page, control, key="Enter"):
    tab_to(page, control)
    page.keyboard.press(key)


def test_attacking_defending_contesting_and_undoing_by_keyboard(new_game, visit):
    game = new_game()
    gm, player = visit(game), visit(game.player("mei"))

    attack = button(gm, "Attack").last
    press(gm, attack)
    press(gm, field(gm, "Mei"), "Space")
    tab_to(gm, field(gm, "Modifier"))
    gm.keyboard.type("20")
    settle(gm)
    press(gm, gm.get_by_text("Enter real dice"))
    for key in ("Tab", "1", "Tab", "8", "Enter"):
        gm.keyboard.press(key)
    expect(entry(gm, 4)).to_be_visible()
    expect(attack).to_be_focused()

    press(player, button(player, "Take the blow"))
    expect(pool(player, "Mei", "breath")).to_have_text("9")
    press(player, button(player, "Contest entry 4"))
    expect(field(player, "Reason")).to_be_focused()
    player.keyboard.type("Twenty?")
    player.keyboard.press("Control+Enter")

    press(gm, button(gm, "Rule"))
    press(gm, field(gm, "Stands"), "ArrowRight")
    expect(gm.get_by_role("table", name="Mei")).to_be_visible()
    press(gm, button(gm, "Confirm"))
    expect(pool(player, "Mei", "breath")).to_have_text("21")

    press(gm, gm.get_by_role("link", name="History"))
    press(gm, gm.get_by_role("slider"), "ArrowLeft")
    press(gm, button(gm, "As the table saw it"))
    expect(pool(gm, "Mei", "breath")).to_have_text("9")
