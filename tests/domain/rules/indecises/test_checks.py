from collections import Counter
from copy import copy
from fractions import Fraction
from itertools import product

import pytest

from domain.character import CallClosed
from domain.rules.indecises import SYSTEM
from tests.domain.rules.indecises.cast import fight, garance, hit, new_scenario, power, roll
from tests.support.scenario import passed

CHECK = {"type": "check", "character": "garance", "characteristic": "power"}


@pytest.mark.parametrize(
    ("dice", "total"),
    [
        ({"tens": 4, "units": 2}, 42),
        ({"tens": 40, "units": 2}, 42),
        ({"tens": 10, "units": 0}, 10),
        ({"tens": 0, "units": 1}, 1),
        ({"tens": 0, "units": 0}, 100),
        ({"d100": 100}, 100),
        ({"d100": [7]}, 7),
    ],
)
def test_two_d10_make_the_d100(scenario, dice, total):
    decision = scenario.when(CHECK | {"dice": dice})

    assert decision.result["total"] == total
    assert list(decision.dice) == ["tens", "units"]


@pytest.mark.parametrize(
    "dice",
    [{"d100": 0}, {"d100": 101}, {"d100": []}, {"tens": 15}, {"units": 10}, {"d100": 5, "tens": 0}],
)
def test_impossible_dice_are_refused(scenario, dice):
    scenario.when(CHECK | {"dice": dice}).then_refused("bad_dice")


def test_the_total_adds_characteristic_skill_and_modifier(scenario):
    check = roll("check", "garance", 30, characteristic="Finesse", skill=" ESCRIME", modifier=-4)

    result = scenario.when(check).result

    assert result == {"outcome": "success", "success": True, "total": 61, "margin": 11, "grade": 2}


@pytest.mark.parametrize(
    ("difficulty", "least_roll", "grade"),
    [("facile", 20, 1), ("normal", 50, 2), ("difficile", 80, 3), ("extrême", 110, 4)],
)
def test_each_difficulty_has_its_modifier_and_its_grade(scenario, difficulty, least_roll, grade):
    just = scenario.when(
        power("garance", 50, difficulty=difficulty, modifier=least_roll - 50)
    ).result
    short = scenario.when(
        power("garance", 49, difficulty=difficulty, modifier=least_roll - 50)
    ).result

    assert (just["success"], just["margin"], just["grade"]) == (True, 0, grade)
    assert (short["success"], short["margin"], short["grade"]) == (False, -1, grade - 1)


def test_a_check_needs_a_characteristic_and_a_known_skill(scenario):
    scenario.when(type="check", character="garance").then_refused("invalid", "characteristic")
    scenario.when(CHECK | {"skill": "Escrim"}).then_refused("unknown_name", "Escrime")


def test_a_table_sets_its_own_numbers():
    rules = {"thresholds": [10, 20, 30, 40], "points_per_characteristic": 3, "points_per_skill": 1}
    scenario = new_scenario(house_rules=rules)

    result = scenario.when(
        roll("check", "garance", 21, characteristic="finesse", skill="Escrime")
    ).result

    assert (result["total"], result["margin"], result["grade"]) == (30, 10, 3)


@pytest.mark.parametrize("thresholds", [[40, 50, 70], [40, 70, 50, 90], [1, 2, 3, 4, 5]])
def test_thresholds_are_four_rising_totals(scenario, thresholds):
    scenario.when(type="house_rules.set", rules={"thresholds": thresholds}).then_refused(
        "invalid", "thresholds"
    )


@pytest.mark.parametrize("rule", ["thresholds", "points_per_characteristic", "points_per_skill"])
def test_house_defaults_say_that_they_are(rule):
    schema = SYSTEM.commands["house_rules.set"].model_json_schema()
    (changes,) = schema["$defs"].values()

    assert "House default" in changes["properties"][rule]["description"]
    assert "house default" in SYSTEM.labels[rule].en
    assert "maison" in SYSTEM.labels[rule].fr


def test_a_called_check_is_answered_out_of_turn_and_for_no_point(scenario):
    scenario.given(fight("ogre", "garance"))
    scenario.given(type="check.call", character="garance", characteristic="mind", difficulty="easy")
    scenario.when(type="check", character="garance", answer=True, heroic="ogre").then_refused(
        "invalid", "ne coûte rien"
    )

    decision = scenario.when(roll("check", "garance", 10, answer=True)).then(
        garance(CallClosed(answered=True), passed(10 + 10 + 20, margin=0, chance="91/100"))
    )

    assert (decision.result["total"], decision.result["success"]) == (40, True)
    assert scenario.sheet("garance")["action_points"] == 3


def test_a_check_reads_in_both_languages():
    check = CHECK | {"characteristic": "mind", "difficulty": "hard", "dice": {"d100": 75}}

    assert new_scenario().when(check).text == (
        "Garance réussit son test d'Esprit (difficile) : 75 contre 70, « La classe »."
    )
    assert new_scenario(language="en").when(check).text == (
        "Garance passes a check of Mind (hard): 75 against 70, “Classy”."
    )


@pytest.mark.parametrize(
    "command",
    [
        CHECK | {"characteristic": "finesse", "skill": "Escrime", "difficulty": "extreme"},
        {"type": "attack", "character": "garance", "target": "rat-1", "difficulty": "hard"},
        {"type": "wake", "character": "ogre", "modifier": 90},
    ],
    ids=lambda command: command["type"],
)
def test_odds_equal_a_count_over_every_roll(game, scenario, command):
    for step in (hit("garance", location="cœur"), hit("ogre", wounds=6, location="cœur")):
        game.play(step)
        scenario.given(step)
    odds = game.odds(command)

    outcomes = Counter()
    for tens, units in product(range(10), repeat=2):
        result = copy(scenario).when(command, dice={"tens": tens, "units": units}).result
        outcomes[result["outcome"]] += Fraction(1, 100)

    assert Fraction(odds["success"]) == outcomes["success"]
    assert {name: Fraction(chance) for name, chance in odds["outcomes"].items()} == outcomes
