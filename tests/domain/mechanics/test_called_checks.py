"""A call for a check that not everyone has the skill for."""

import pytest

from tests.domain.rules.indecises import cast as indecises
from tests.domain.rules.qin import cast as qin
from tests.domain.rules.tianmu import cast as tianmu

CALL = {"type": "check.call"}


@pytest.mark.parametrize(
    ("cast", "terms", "dice", "totals"),
    [
        (qin, {"aspect": "wood", "talent": "forge"}, qin.dice(1, 3), {"mei": 5, "peng": 8}),
        (
            qin,
            {"aspect": "wood", "talent": ["Forge", "Daoshu"]},
            qin.dice(1, 3),
            {"mei": 5, "peng": 7},
        ),
        (tianmu, tianmu.AIM, {"roll": [1, 2]}, {"yuna": 4, "akira": 7}),
        (
            indecises,
            {"characteristic": "finesse", "skill": "Escrime"},
            {"d100": 30},
            {"rat-1": 30, "garance": 65},
        ),
    ],
)
def test_whoever_lacks_the_skill_rolls_without_it(cast, terms, dice, totals):
    scenario = cast.new_scenario().given(CALL | terms, characters=list(totals))

    answers = {
        one: scenario.when(type="check", character=one, answer=True, dice=dice) for one in totals
    }

    assert {one: answer.result["total"] for one, answer in answers.items()} == totals


def test_the_call_says_its_modifier_and_who_lacks_what(scenario):
    terms = {"aspect": "wood", "talent": "Médecine", "difficulty": 7, "modifier": -2}

    decision = scenario.when(CALL | terms, characters=["bandit", "peng", "mei"])

    assert "Bois + Médecine contre 7, modificateur −2." in decision.text
    assert "Bandit n'a pas « Médecine »" in decision.text
    assert "Peng n'a pas « Médecine »" in decision.redacted["text"]
    assert "Bandit n'a pas" not in decision.redacted["text"]


def test_a_skill_that_the_player_adds_must_be_theirs(scenario):
    scenario.given(CALL, character="mei", aspect="wood")

    decision = scenario.when(type="check", character="mei", answer=True, talent="Forge")

    decision.then_refused("unknown_name", "Forge")
