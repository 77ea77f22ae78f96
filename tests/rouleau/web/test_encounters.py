"""Several encounters at once, the order of turns, and stepping in front of a blow."""

import pytest
from playwright.sync_api import expect

from tests.rouleau.web.pages import button, dialog, field, pool, send, settle
from tests.rouleau.web.scenes import CASTS
from tests.support.moves import SYSTEMS

HIT = {"type": "attack", "character": "bandit", "target": "mei", "force": True}


@pytest.fixture
def split_party(new_game):
    """Mei fights Bandit in the cellar, and Peng fights Archer on the roof."""

    def make(system, **roof):
        game = new_game(system)
        game.play(type="character.create", like="mei", name="Peng", kind="pc")
        game.play(type="character.create", like="bandit", name="Archer")
        game.play(type="encounter.start", name="Cellar", characters=["mei", "bandit"])
        game.play(
            type="encounter.start",
            name="Roof",
            characters=["peng", "archer"],
            parallel=True,
            **roof,
        )
        return game

    return make


def encounter(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_each_encounter_has_its_own_round_and_blows_and_a_players_comes_first(split_party, visit):
    game = split_party("qin")
    game.play(HIT, dice={"yin": 1, "yang": 8})
    gm, peng = visit(game), visit(game.player("peng"))

    button(encounter(gm, "Roof"), "Next round").click()
    send(gm)

    expect(gm.locator(".encounter h3")).to_have_text(["Cellar", "Roof"])
    expect(peng.locator(".encounter h3")).to_have_text(["Roof", "Cellar"])
    expect(peng.locator(".encounter .kicker")).to_have_text(["round 2", "round 1"])
    expect(encounter(gm, "Cellar").locator(".prompt")).to_contain_text("Mei's defence")
    expect(encounter(gm, "Roof").locator(".prompt")).to_have_count(0)

    button(encounter(gm, "Roof"), "End").click()
    send(gm)
    expect(peng.locator("#scene h2")).to_have_text("Cellar")


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_button_of_an_encounter_knows_which_it_is_for(system, split_party, reader):
    gm = reader(split_party(system))
    page = gm.page()
    forms = [one for one in page.buttons() if "encounter=Roof" in one]
    ids = [found["id"] for _, found in page.tags if "id" in found]

    assert len(forms) >= 2
    assert [one for one in forms if ["encounter", "Roof"] not in gm.page(one).sent] == []
    assert len(ids) == len(set(ids))
    assert page.raw_names() == []


def test_a_player_ends_the_phase_of_an_encounter_whose_name_is_hidden(split_party, reader):
    game = split_party("tianmu", hidden=True)
    peng = reader(game.player("peng"))
    page = peng.page()
    [address] = (found["hx-post"] for _, found in page.tags if "hx-post" in found)

    peng.post(address.removeprefix(peng.base))

    assert [one["phase"] for one in game.state()["encounters"]] == ["players", "gm"]
    assert "Roof" not in peng.get().text


def test_each_encounter_shows_its_own_tokens(split_party, visit):
    game = split_party("tianmu")
    game.play(type="check", character="peng", field="Body", dice={"roll": [6, 5]})

    expect(visit(game).locator(".encounter [data-pool=tokens]")).to_have_text(["0", "1"])


def test_the_gm_reads_the_totals_and_orders_the_round_by_hand(new_game, visit):
    game = new_game("indecises")
    game.play(type="character.create", like="mei", name="Peng", kind="pc")
    gm = visit(game)
    button(gm, "Start an encounter").click()
    dialog(gm).get_by_role("group", name="Characters").get_by_label("Bandit").check()
    dialog(gm).get_by_role("group", name="Surprised").get_by_label("Bandit").check()
    settle(gm)
    gm.get_by_text("Enter real dice").click()
    faces = {"Mei": 5, "Peng": 3, "Bandit": 9}
    mei, peng, bandit = (
        "Mei, initiative 5",
        "Peng, initiative 3",
        "Bandit (surprised), initiative 9",
    )
    for who, face in faces.items():
        field(gm, f"{who} · Initiative").fill(str(face))
    send(gm)
    expect(gm.locator(".order li")).to_have_text([mei, peng, bandit])

    button(gm, "Order").click()
    button(gm, "Bandit first").click()
    settle(gm)
    button(gm, "Mei later").click()
    settle(gm)
    expect(button(gm, "Mei later")).to_be_focused()
    send(gm)

    expect(gm.locator(".order li")).to_have_text([bandit, peng, mei])


def test_another_player_steps_in_front_of_a_blow(new_game, visit):
    game = new_game("indecises")
    game.play({"type": "character.create", "name": "Peng"} | CASTS["indecises"])
    game.play(HIT, dice={"d100": 55})
    peng = visit(game.player("peng"))

    button(peng, "Step in").click()
    expect(peng.locator("#threat")).to_contain_text("Bandit's attack")
    field(peng, "Take the blow").check()
    send(peng)

    expect(pool(peng, "Peng", "destiny")).to_have_text("2")
    assert [game.sheet(who)["health"] for who in ("mei", "peng")] == [6, 5]


@pytest.mark.parametrize(
    ("system", "dice", "offered_to"),
    [("indecises", {"d100": 55}, ["peng"]), ("qin", {"yin": 1, "yang": 8}, [])],
)
def test_stepping_in_is_for_the_others_where_the_game_allows_it(
    system, dice, offered_to, new_game, reader
):
    game = new_game(system)
    game.play(type="character.create", like="mei", name="Peng", kind="pc")
    game.play(HIT, dice=dice)

    pages = {who: reader(game.player(who)).page().words for who in ("mei", "peng")}

    assert all("A blow waits" in words for words in pages.values())
    assert [who for who, words in pages.items() if "Step in" in words] == offered_to


def test_the_order_marks_the_surprised_and_the_totals_that_are_hidden(new_game, visit):
    game = new_game()
    game.play(type="encounter.start", characters=["mei", "bandit"], ambush=True)
    gm, mei = visit(game), visit(game.player("mei"))
    for page in (gm, mei):
        expect(page.locator(".order li", has_text="surprised")).to_contain_text("Mei")
    expect(gm.locator(".total .hidden-mark")).to_have_count(0)

    turned = game.play(type="round.start", hidden=True)["seq"]
    expect(gm.locator(".total .hidden-mark")).to_have_count(2)
    expect(gm.locator(".order")).not_to_contain_text("surprised")

    game.play(type="reveal", entry=turned)
    expect(gm.locator(".total .hidden-mark")).to_have_count(0)


def test_a_hidden_start_does_not_tell_who_is_surprised(new_game, reader):
    game = new_game()
    game.play(type="encounter.start", characters=["mei", "bandit"], ambush=True, hidden=True)
    assert "surprised" in reader(game).page().words
    assert "surprised" not in reader(game.player("mei")).page().words
