from collections import Counter
from copy import copy
from fractions import Fraction
from itertools import product

import pytest

from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import dice, set_chi

CHECK = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 9}
BLOW = {"type": "attack", "character": "bandit", "target": "mei", "dice": dice(4, 4)}


@pytest.mark.parametrize(
    ("given", "command"),
    [
        ([], CHECK | {"talent": "Médecine", "inner_force": 1}),
        ([], {"type": "attack", "character": "mei", "target": "bandit"}),
        ([BLOW], {"type": "defend", "character": "mei"}),
    ],
    ids=["check", "attack", "defence"],
)
def test_odds_equal_a_count_over_every_throw(game, scenario, given, command):
    for step in (damage("mei", 13), *given):
        game.play(step)
        scenario.given(step)
    odds = game.odds(command)

    throws = product(range(10), repeat=2)
    results = [copy(scenario).when(command, dice=dice(*faces)).result for faces in throws]

    assert Fraction(odds["success"]) * 100 == sum(result["success"] for result in results)
    outcomes = {name: Fraction(chance) * 100 for name, chance in odds["outcomes"].items()}
    assert outcomes == Counter(result["outcome"] for result in results)


def test_odds_are_offered_for_each_inner_force_that_can_be_paid(game):
    set_chi(game, "mei", 5)

    odds = game.odds(CHECK)

    assert odds["success"] == "29/100"
    assert [option["success"] for option in odds["options"]] == ["39/100", "51/100"]


def test_an_automatic_success_is_certain(game):
    assert Fraction(game.odds(CHECK | {"difficulty": 3, "auto": True})["success"]) == 1
