"""A GM and a player at one table, each in a browser of their own."""

import re

import pytest
from playwright.sync_api import expect

from rouleau.application.store import Store
from tests.rouleau.web.pages import PHONE, button, dialog, entry, field, pool, send, settle, sheet
from tests.rouleau.web.scenes import BLOWS, CALLED_DICE, CHECKS, ON_THE_SHEET
from tests.support.moves import SYSTEMS
from tests.support.server import Server

each_system = pytest.mark.parametrize("system", SYSTEMS)


@each_system
def test_a_blow_shows_live_and_is_contested_previewed_and_undone(system, new_game, visit):
    game, blow = new_game(system), BLOWS[system]
    gm, player = visit(game), visit(game.player("mei"))

    def expect_health(value):
        for page in (gm, player):
            expect(pool(page, "Mei", blow.gauge)).to_have_text(str(value))

    button(sheet(gm, "Bandit"), "Attack").click()
    gm.get_by_role("radio", name="Mei").check()
    expect(gm.locator("#odds")).to_contain_text(re.compile(r"\d+% chance of success"))
    gm.get_by_text("Enter real dice").click()
    for label, face in blow.dice.items():
        gm.locator("#real-dice").get_by_label(label).fill(str(face))
    send(gm)
    expect(entry(player, 4)).to_contain_text("Bandit")
    expect(entry(player, 4).get_by_role("img", name="real die")).to_have_count(len(blow.dice))

    button(player, "Take the blow").click()
    expect_health(blow.after)

    button(player, "Contest entry 4").click()
    field(player, "Reason").fill("The die was cocked")
    send(player)
    expect(gm.locator(".prompt.contest")).to_contain_text("The die was cocked")

    button(gm, "Rule").click()
    field(gm, "Undo").check()
    field(gm, "Reason").fill("So it was")
    settle(gm)
    expect(gm.get_by_role("table", name="Mei")).to_contain_text(f"{blow.after} → {blow.before}")
    assert game.state()["seq"] == 6
    send(gm)

    expect_health(blow.before)
    expect(entry(player, 4).locator("del")).to_contain_text("Bandit")
    expect(entry(player, 4)).to_contain_text("Undone by the GM in entry 7: So it was")
    expect(gm.locator(".prompt")).to_have_count(0)


@each_system
def test_a_hidden_roll_never_reaches_the_player(system, new_game, visit):
    game = new_game(system)
    gm, player = visit(game), visit(game.player("mei"))
    answers = []
    player.on("response", lambda answer: "/board" in answer.url and answers.append(answer))

    sheet(gm, "Mei").get_by_role("button", name=ON_THE_SHEET[system]).click()
    gm.get_by_text("More options").click()
    field(gm, "Modifier").fill("70000")
    field(gm, "Note").fill("poisoned tea")
    field(gm, "Hidden").check()
    send(gm)
    total = str(game.entry(4)["result"]["total"])
    expect(entry(gm, 4)).to_contain_text(total)
    expect(entry(player, 4)).to_contain_text("Something happens out of sight")

    seen = [answer.text() for answer in answers]
    assert seen
    for path in ("", "/history?at=4", "/history?q=tea", "/review", "/entry?seq=4", "/recap"):
        seen.append(player.request.get(player.url + path).text())
    # Ids are hexadecimal, and may hold any digits.
    assert not re.search(rf"poisoned|\b{total}\b", "".join(seen))

    button(gm, "Open entry 4").click()
    button(gm, "Reveal").click()
    send(gm)
    expect(entry(player, 4)).to_contain_text(total)


@each_system
def test_a_dropped_connection_catches_up_and_a_double_click_rolls_once(system, new_game, visit):
    game = new_game(system)
    gm, player = visit(game), visit(game.player("mei"))

    player.context.set_offline(True)
    expect(player.get_by_text("Connection lost")).to_be_visible()
    button(sheet(gm, "Mei"), "Damage").click()
    field(gm, "Amount").fill("2")
    send(gm)
    expect(entry(gm, 4)).to_be_visible()
    assert entry(player, 4).count() == 0
    player.context.set_offline(False)
    blow = BLOWS[system]
    expect(pool(player, "Mei", blow.gauge)).to_have_text(str(blow.before - 2))
    expect(player.get_by_text("Connection lost")).to_be_hidden()

    sheet(player, "Mei").get_by_role("button", name=ON_THE_SHEET[system]).click()
    expect(player.locator("#odds")).to_contain_text("chance of success")
    button(dialog(player), "Roll").dblclick()
    expect(entry(gm, 5)).to_contain_text("Mei")
    game.play(type="note", text="Afterwards")
    expect(entry(player, 6)).to_contain_text("Afterwards")
    assert len(game.entries(type="check")) == 1


@each_system
def test_a_called_check_prompts_its_player(system, new_game, visit):
    game = new_game(system)
    player = visit(game.player("mei"))
    game.play(type="check.call", character="mei", secret=True, **CHECKS[system])

    button(player, "Answer").click()
    expect(dialog(player)).to_contain_text("The odds stay secret")
    send(player)

    expect(player.locator(".prompt")).to_have_count(0)
    assert game.entry(5)["command"] == {"type": "check", "character": "mei", "answer": True}


@each_system
def test_a_called_check_is_answered_with_real_dice_on_a_phone(system, new_game, visit):
    game = new_game(system)
    small_phone = PHONE | {"viewport": {"width": 360, "height": 520}}
    player = visit(game.player("mei"), **small_phone)
    game.play(type="check.call", character="mei", secret=True, **CHECKS[system])

    button(player, "Answer").click()
    player.get_by_text("Enter real dice").click()
    boxes = player.locator("#real-dice input[type=number]")
    expect(boxes).to_have_count(len(CALLED_DICE[system]))
    for box, face in zip(boxes.all(), CALLED_DICE[system], strict=True):
        expect(box).to_be_in_viewport(ratio=1)
        box.fill(str(face))
    settle(player)
    send(player)

    rolled = [die for dice in game.entry(5)["dice"].values() for die in dice]
    assert [die["face"] for die in rolled] == CALLED_DICE[system]
    assert {die["source"] for die in rolled} == {"entered"}


def test_the_table_catches_up_when_the_server_comes_back(database_url, new_game, visit):
    with Store(database_url) as store, Server(database_url) as server:
        game = new_game(store=store)
        player = visit(game.player("mei"), server=server)
        server.kill()
        expect(player.get_by_text("Connection lost")).to_be_visible()
        game.play(type="note", text="Meanwhile")
        server.start()
        expect(entry(player, 4)).to_contain_text("Meanwhile")


def test_sending_again_after_a_lost_answer_rolls_once(new_game, visit):
    game = new_game()
    gm = visit(game)
    button(gm, "Dice").click()
    field(gm, "Formula").fill("2d6")
    gm.route("**/do/roll", lambda route: (route.fetch(), route.abort()), times=1)

    button(dialog(gm), "Roll").click()
    expect(gm.get_by_role("alert")).to_contain_text("does not answer")
    send(gm)

    assert [one["seq"] for one in game.entries(type="roll")] == [4]


def test_a_slow_double_click_ends_one_turn(new_game, visit):
    game = new_game()
    dice = {"mei.yin": 0, "mei.yang": 9, "bandit.yin": 1, "bandit.yang": 2}
    game.play(type="encounter.start", characters=["mei", "bandit"], dice=dice)
    gm = visit(game)

    button(gm, "End the turn").hover()
    for clicks in (1, 2):
        gm.mouse.down(click_count=clicks)
        gm.mouse.up(click_count=clicks)
        expect(gm.locator(".order [aria-current]")).to_contain_text("Bandit")
    button(gm, "More").click()
    expect(dialog(gm)).to_be_visible()

    assert game.state()["encounter"]["turn"] == "bandit"


def test_a_gm_can_force_what_is_out_of_turn(new_game, visit):
    game = new_game("tianmu")
    game.play(type="encounter.start", characters=["mei", "bandit"])
    gm = visit(game)

    button(sheet(gm, "Bandit"), "Attack").click()
    gm.get_by_role("radio", name="Mei").check()
    button(gm, "Force and roll").click()

    expect(entry(gm, 5)).to_contain_text("Forced by the GM")


def test_in_the_gms_phase_a_foe_attacks_from_the_toolbar(new_game, visit):
    game = new_game("tianmu")
    game.play(type="encounter.start", characters=["mei", "bandit"])
    game.play(type="act", character="mei", text="Draws breath")
    game.play(type="turn.end")
    gm = visit(game)

    button(gm, "Attack with Bandit").click()
    gm.get_by_role("radio", name="Mei").check()
    send(gm)

    assert game.entry(7)["command"] == {"type": "attack", "character": "bandit", "target": "mei"}


def test_live_updates_leave_typing_alone(new_game, visit):
    game = new_game()
    player = visit(game.player("mei"))
    button(player, "Note").click()
    expect(field(player, "Text")).to_be_focused()

    for seq, words in enumerate(("The ford ", "is quiet ", "tonight."), start=4):
        game.play(type="damage", target="mei", amount=1)
        player.keyboard.type(words, delay=40)
        expect(entry(player, seq)).to_be_attached()
    settle(player)
    send(player)

    assert game.entry(7)["text"] == "The ford is quiet tonight."


def test_a_fourth_system_plays_with_no_page_of_its_own(new_game, visit):
    game = new_game("knuckles")
    gm = visit(game)
    expect(sheet(gm, "Mei")).to_contain_text("Nerve")

    button(sheet(gm, "Mei"), "Check").click()
    field(gm, "Difficulty").fill("6")
    expect(gm.locator("#odds")).to_contain_text("50% chance of success")
    field(gm, "Push").check()
    expect(gm.locator("#odds")).to_contain_text("83% chance of success")
    send(gm)

    expect(pool(gm, "Mei", "grit")).to_have_text("9")
