"""What was typed in a dialog is not lost by a slip of the hand."""

import pytest
from playwright.sync_api import expect

from tests.rouleau.web.pages import button, dialog, field, send, settle

WAYS_OUT = {
    "escape": lambda page: page.keyboard.press("Escape"),
    "back": lambda page: page.evaluate("history.back()"),
    # What a phone's Back gesture does, the second time in a row.
    "gesture": lambda page: page.evaluate("dialog.close()"),
}


def _answer(page, way_out, *, leave):
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda question: question.accept() if leave else question.dismiss())
        way_out(page)
    return asked.value


@pytest.mark.parametrize(("opener", "label"), [("Create a character", "Name"), ("Note", "Text")])
def test_every_way_out_asks_each_time(opener, label, new_game, visit):
    gm = visit(new_game())
    for way_out in WAYS_OUT.values():
        button(gm, opener).click()
        field(gm, label).fill("Peng")
        settle(gm)
        for _ in range(3):
            assert _answer(gm, way_out, leave=False).message == "Close without saving?"
            expect(field(gm, label)).to_be_visible()
            expect(field(gm, label)).to_have_value("Peng")
        _answer(gm, way_out, leave=True)
        expect(dialog(gm)).to_be_hidden()


def test_a_reload_asks_and_back_is_itself_again_once_the_form_is_sent(new_game, visit):
    gm = visit(new_game())
    gm.get_by_role("link", name="Settings").click()
    gm.get_by_role("link", name="Table", exact=True).click()
    button(gm, "Note").click()
    field(gm, "Text").fill("It rains")

    asked = _answer(gm, lambda page: page.evaluate("location.reload()"), leave=False)
    assert asked.type == "beforeunload"
    send(gm)

    gm.evaluate("history.back()")
    gm.wait_for_url("**/settings")
