import pytest

from tests.domain.rules.qin.cast import dice, hurt, new_game, pick, set_chi

SPEND = {"type": "chi.spend", "character": "mei"}
CHECK = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 9}


@pytest.mark.parametrize(
    ("spends", "cost"),
    [
        ({"inner_force": 3}, 6),
        ({"taos": {"six directions": 1}}, 1),
        ({"taos": {"Six Directions": 2, "Foulée légère": 1}}, 3),
        ({"technique": "coup precis"}, 3),
        ({"spell": "Souffle du dragon"}, 8),
        ({"inner_force": 1, "technique": "Coup précis", "spell": "Souffle du dragon"}, 13),
    ],
)
@pytest.mark.parametrize("command", [SPEND, CHECK | {"dice": dice(1, 2)}], ids=["alone", "check"])
def test_costs_add_up(game, command, spends, cost):
    game.play(command | spends)

    assert game.sheet("mei")["chi"] == 24 - cost


@pytest.mark.parametrize(
    ("spends", "status"),
    [
        ({"inner_force": 4}, 409),
        ({"taos": {"Six Directions": 3}}, 409),
        ({"amount": 25}, 409),
        ({"taos": {"Ombre": 1}}, 422),
        ({"spell": "Coup précis"}, 422),
        ({}, 422),
    ],
)
def test_even_the_gm_cannot_force_a_spend_that_the_sheet_does_not_allow(game, spends, status):
    assert game.refusal(SPEND | spends | {"force": True}).status == status


def test_inner_force_is_paid_before_the_roll(game):
    set_chi(game, "mei", 1)

    assert game.refusal(CHECK | {"inner_force": 1, "dice": dice(9, 9)}).status == 409


def test_an_overdraw_is_paid_in_breath_after_the_action(game):
    hurt(game, "mei", 12)
    set_chi(game, "mei", 1)

    entry = game.play(CHECK | {"inner_force": 3, "overdraw": True, "dice": dice(0, 3)})

    assert pick(entry["result"], "total", "success") == (9, True)
    assert pick(game.sheet("mei"), "chi", "breath", "penalty", "mortal") == (0, 4, 3, True)


def test_a_balance_does_not_pay_an_overdraw_back(game):
    set_chi(game, "mei", 2)

    game.play(CHECK | {"inner_force": 3, "overdraw": True, "dice": dice(5, 5)})

    assert pick(game.sheet("mei"), "chi", "breath", "mortal") == (5, 17, False)


def test_a_mortal_spends_nothing_until_chi_comes_back(game):
    game.play(SPEND | {"amount": 24})
    assert game.refusal(SPEND | {"amount": 1, "overdraw": True}).status == 409

    game.play(type="time.pass", hours=1, sleep=1)

    assert pick(game.sheet("mei"), "chi", "mortal") == (1, False)
    assert game.play(SPEND | {"amount": 1})["result"]["spent"] == 1


def test_chi_drained_by_someone_else_makes_a_mortal_too(game):
    set_chi(game, "mei", 0)

    assert game.sheet("mei")["mortal"]


def test_a_house_rule_makes_mortality_last_until_it_is_lifted():
    game = new_game(house_rules={"mortal_is_permanent": True})
    game.play(SPEND | {"amount": 24})
    game.play(type="time.pass", nights=1)
    assert pick(game.sheet("mei"), "chi", "mortal") == (8, True)
    assert game.refusal(SPEND | {"amount": 1}).status == 409

    game.play(type="house_rules.set", rules={"mortal_is_permanent": False})

    assert not game.sheet("mei")["mortal"]
