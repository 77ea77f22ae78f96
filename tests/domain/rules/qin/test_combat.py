import pytest

from tests.domain.rules.qin.cast import dice, hurt, pick, start_fight

ON_BANDIT = {"type": "attack", "character": "peng", "target": "bandit"}
ON_MEI = {"type": "attack", "character": "bandit", "target": "mei"}
DEFEND = {"type": "defend", "character": "mei"}


def actions(game):
    return [game.sheet(id_)["actions"] for id_ in ("mei", "peng", "bandit")]


def test_initiative_ties_go_to_water_then_to_who_joined_first(game):
    faces = dice(0, 4, "peng") | dice(5, 1, "bandit") | dice(3, 0, "mei")

    game.play(type="encounter.start", characters=["peng", "bandit", "mei"], dice=faces)

    assert game.state()["encounter"]["order"] == ["mei", "peng", "bandit"]


def test_initiative_knows_no_balance_fumble_or_penalty(game):
    hurt(game, "mei", 20)
    faces = dice(9, 9, "peng") | dice(0, 0, "mei")

    game.play(type="encounter.start", characters=["peng", "mei"], dice=faces)

    assert game.state()["encounter"]["order"] == ["mei", "peng"]
    assert game.sheet("mei")["chi"] == 24


def test_the_weapon_in_hand_sets_the_budget_of_the_next_round(game):
    start_fight(game)
    assert actions(game) == [2, 3, 2]
    game.play(type="wield", character="peng", weapon="Marteau")
    game.play(type="wield", character="mei")
    assert actions(game) == [1, 2, 2]

    game.play(type="round.start")
    assert actions(game) == [1, 1, 2]

    game.play(type="encounter.end")
    assert actions(game) == [0, 0, 0]


def test_the_budget_is_enforced_but_not_the_order(game):
    start_fight(game)
    game.play(type="act", character="mei", text="Crier")
    game.play(type="check", character="mei", aspect="wood")
    game.play(ON_BANDIT | {"character": "mei"})

    assert game.refusal(type="act", character="mei").code == "no_action_left"
    game.play(type="act", character="mei", force=True)
    assert (actions(game)[0], game.state()["encounter"]["turn"]) == (0, "bandit")


def test_the_dying_have_no_actions_and_no_turn(game):
    start_fight(game)

    hurt(game, "bandit", 19)

    assert (actions(game)[2], game.state()["encounter"]["turn"]) == (0, "mei")


@pytest.mark.parametrize(
    ("fields", "faces", "expected"),
    [
        ({}, (2, 5), (8, True, 8)),
        ({}, (5, 2), (8, True, 5)),
        ({}, (4, 4), (5, True, 9)),
        ({}, (0, 0), (5, False, 0)),
        ({"modifier": -1}, (1, 2), (5, False, 0)),
        ({"damage_bonus": 2}, (2, 1), (6, True, 7)),
        ({"damage_bonus": -9}, (2, 1), (6, True, 0)),
        ({"damage_bonus": 90}, (2, 1), (6, True, 19)),
        ({"weapon": "marteau"}, (5, 2), (6, True, 3)),
    ],
)
def test_damage_is_weapon_metal_and_yang_less_armour(game, fields, faces, expected):
    entry = game.play(ON_BANDIT | fields | {"dice": dice(*faces)})

    assert pick(entry["result"], "total", "hit", "damage") == expected
    assert game.sheet("bandit")["breath"] == 19 - expected[2]


def test_bare_hands_count_nothing(game):
    game.play(type="wield", character="peng")

    entry = game.play(ON_BANDIT | {"dice": dice(5, 2)})

    assert pick(entry["result"], "total", "damage") == (6, 1)


@pytest.mark.parametrize(
    ("attack", "defence", "hit"),
    [
        ((0, 6), (0, 5), False),
        ((0, 6), (0, 4), True),
        ((0, 9), (1, 1), False),
        ((0, 5), (0, 0), True),
        ((5, 5), (0, 9), True),
        ((5, 5), (5, 5), True),
        ((5, 5), (6, 6), False),
    ],
)
def test_a_defence_reaches_the_total_or_outdoes_the_balance(game, attack, defence, hit):
    start_fight(game)
    assert game.play(ON_MEI | {"dice": dice(*attack)})["result"]["pending"]

    apart = game.play(DEFEND | {"dice": dice(*defence)})["result"]
    game.play(type="heal", target="mei", amount=21)
    faces = dice(*attack) | dice(*defence, "defence")
    at_once = game.play(ON_MEI | {"defence": "active", "dice": faces})["result"]

    assert (apart["hit"], apart["damage"] > 0) == (hit, hit)
    assert pick(at_once, "hit", "damage") == pick(apart, "hit", "damage")
    assert actions(game) == [0, 3, 0]


def test_a_balance_that_is_outdone_still_gives_back_chi(game):
    game.play(ON_MEI | {"dice": dice(5, 5)})

    game.play(DEFEND | {"inner_force": 3, "dice": dice(2, 2)})

    assert game.sheet("mei")["chi"] == 20


def test_a_defence_may_use_another_talent(game):
    game.play(ON_MEI | {"dice": dice(0, 6)})

    entry = game.play(DEFEND | {"talent": "Médecine", "dice": dice(0, 4)})

    assert pick(entry["result"], "total", "hit") == (9, False)


def test_taking_the_blow_is_free_and_takes_no_spend(game):
    start_fight(game)
    game.play(ON_MEI | {"dice": dice(0, 6)})
    assert game.refusal(DEFEND | {"decline": True, "inner_force": 1}).status == 422

    entry = game.play(DEFEND | {"decline": True})

    assert (entry["result"]["damage"], actions(game)[0]) == (11, 2)


def test_a_waiting_blow_lands_once_the_defender_has_no_action_left(game):
    start_fight(game)
    game.play(ON_MEI | {"dice": dice(0, 6)})

    for _ in range(2):
        game.play(type="act", character="mei")

    assert (game.state()["pending"], game.sheet("mei")["breath"]) == ([], 10)
