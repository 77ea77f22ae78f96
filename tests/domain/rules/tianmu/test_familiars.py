"""A familiar's actions that take a roll."""

import pytest

from domain.rules.tianmu.budgets import ActionTaken, OpeningChanged, TokensAdded
from domain.rules.tianmu.duality import HopeGained
from tests.domain.rules.tianmu.cast import HIT, MISS, do, fight, pick, yuna
from tests.support.scenario import encounter, failed


def test_any_other_action_can_roll_as_its_owners_check(scenario):
    bite = do("familiar", "yuna", {"roll": [3, 4]}, action="mordre", field="Corps", difficulty=8)

    decision = (
        scenario.given(fight())
        .when(bite)
        .then(
            encounter(TokensAdded(1)),
            yuna(ActionTaken(), failed(8, margin=0, chance="5/12"), HopeGained(1)),
            encounter(OpeningChanged("failure")),
        )
    )

    assert "agit : mordre. Son jet de Corps : 8 contre 8, échec." in decision.text


def test_it_rolls_only_when_asked(scenario):
    bite = do("familiar", "yuna", action="mordre")

    assert scenario.when(bite).result == {}
    assert "roll" in scenario.when(bite, roll=True).dice
    scenario.when(bite, modifier=2).then_refused("invalid", "roll")


def test_real_dice_ask_for_a_roll_and_the_recorded_command_says_so(scenario):
    decision = scenario.when(do("familiar", "yuna", {"roll": [3, 4]}, action="mordre"))

    assert pick(decision.result, "total", "outcome") == (7, None)
    assert decision.command["roll"] is True


@pytest.mark.parametrize(("dice", "waiting"), [(HIT, {"familiar_attack": 1}), (MISS, {})])
def test_help_that_is_rolled_has_to_succeed(scenario, dice, waiting):
    scenario.given(do("familiar", "yuna", {"roll": dice}, action="help", difficulty=7))

    assert scenario.of("yuna", "waiting") == waiting
