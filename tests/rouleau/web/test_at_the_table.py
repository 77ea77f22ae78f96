"""Real dice, prompts and toolbars, as they are met in mid-fight."""

import pytest
from playwright.sync_api import expect

from rouleau.application.queries import verifying
from tests.rouleau.web.pages import PHONE, button, dialog, entry, send, settle, sheet
from tests.rouleau.web.scenes import CASTS, CHECKS
from tests.support.moves import SYSTEMS

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 560}}
HITS = {"qin": {"yin": 1, "yang": 8}, "tianmu": {"d20": 17}, "indecises": {"d100": 55}}


def _boxes(page):
    return page.locator("#real-dice input[type=number]")


def _faces(game, seq, name):
    return [die["face"] for die in game.entry(seq)["dice"][name]]


def test_a_potion_takes_real_dice_and_a_blank_among_them_is_rolled(new_game, visit):
    game = new_game("tianmu")
    game.play(type="damage", target="mei", amount=15)
    player = visit(game.player("mei"))
    button(sheet(player, "Mei"), "Other actions").click()
    button(player, "Use a potion").click()
    dialog(player).locator("[name=heal]").fill("2d4")
    settle(player)
    player.get_by_text("Enter real dice").click()
    expect(_boxes(player)).to_have_count(2)
    _boxes(player).last.fill("3")
    settle(player)
    send(player)

    rolled, typed = _faces(game, 5, "heal")
    assert (typed, game.sheet("mei")["hp"]) == (3, 5 + rolled + 3)
    assert verifying.verify_campaign(game.principal)["sound"]


def test_a_blank_that_explodes_moves_no_face_to_another_die(new_game, reader):
    game = new_game()
    gm = reader(game)
    sent = {"formula": "8d2!+1d20", "_sides.roll": [2] * 8 + [20], "dice.roll": [""] * 8 + [17]}
    for key in ("one", "one", "two"):
        assert gm.post("/do/roll", _key=key, **sent).status_code == 204

    first, second = _faces(game, 4, "roll"), _faces(game, 5, "roll")
    assert game.state()["seq"] == 5
    assert first != second
    for faces in (first, second):
        assert (faces.count(1), faces[-1]) == (8, 17)
        assert 2 in faces


@pytest.mark.parametrize("system", SYSTEMS)
def test_on_a_phone_a_blow_folds_the_log_and_its_defence_shows_its_dice(system, new_game, visit):
    game = new_game(system)
    if system == "tianmu":
        game.play(type="character.update", character="mei", shield=True)
    player = visit(game.player("mei"), **SMALL_PHONE)
    player.evaluate("localStorage.setItem(REAL_DICE, 'yes')")
    button(player, "Unfold the log").click()
    game.play(type="attack", character="bandit", target="mei", weapon="sword", dice=HITS[system])

    expect(button(player, "Unfold the log")).to_have_attribute("aria-expanded", "false")
    defend = player.locator(".prompt .primary")
    expect(defend).to_be_in_viewport(ratio=1)
    place = defend.bounding_box()
    assert place["y"] + place["height"] <= player.locator(".drawer").bounding_box()["y"]
    defend.click()
    expect(_boxes(player).first).to_be_visible()
    for box in _boxes(player).all():
        expect(box).to_be_in_viewport(ratio=1)


def test_the_toolbar_offers_the_foes_that_it_has_no_room_for(new_game, visit):
    game = new_game("tianmu")
    game.play(
        {"type": "character.create", "name": "Oni", "kind": "npc", "count": 6} | CASTS["tianmu"]
    )
    game.play(type="encounter.start", characters=list(game.state()["characters"]))
    game.play(type="turn.end")
    gm = visit(game)

    button(gm, "3 more foes…").click()

    expect(
        dialog(gm).locator("[name=character] [value=oni-6], [name=character][value=oni-6]")
    ).to_have_count(1)


def test_each_of_a_partners_throws_has_its_own_label(new_game, visit):
    game = new_game("tianmu")
    game.play({"type": "character.create", "name": "Bo"} | CASTS["tianmu"])
    for who in ("mei", "bo"):
        game.play(type="adjust", character=who, field="hope", to=5)
    team = {"character": "mei", "partner": "bo", "target": "bandit"}
    seq = game.play({"type": "tag_team", "dice": {"roll": [6, 5]}} | team)["seq"]

    labels = entry(visit(game), seq).locator(".throw small").all_inner_texts()

    assert labels[:3] == ["Roll (partner)", "Damage", "Damage (partner)"]


def test_a_blind_call_reveals_its_answers(new_game, visit):
    game = new_game()
    game.play(type="check.call", character="mei", blind=True, **CHECKS["qin"])
    player = game.player("mei")
    player.play(type="check", character="mei", answer=True)
    gm = visit(game)

    button(gm, "Open entry 4").click()
    button(gm, "Reveal").click()
    send(gm)

    assert player.entry(5)["visibility"] == "revealed"
    button(gm, "Open entry 4").click()
    expect(button(gm, "Fork from here")).to_be_visible()
    expect(button(gm, "Reveal")).to_have_count(0)


@pytest.mark.parametrize("players_set_terms", [True, False])
def test_a_player_is_offered_only_the_terms_that_are_theirs(players_set_terms, new_game, reader):
    game = new_game("tianmu", house_rules={"players_set_terms": players_set_terms})

    forms = [reader(one).get("/form/check", character="mei") for one in (game, game.player("mei"))]

    assert ['name="important"' in form.text for form in forms] == [True, players_set_terms]
