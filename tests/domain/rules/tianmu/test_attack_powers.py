"""A spell or a bugi that its sheet marks `attack`."""

import pytest

from domain.rules.tianmu.duality import HopeGained
from domain.rules.tianmu.wounds import Wounded
from tests.domain.mechanics.commands import give, update
from tests.domain.rules.tianmu.cast import HIT, MISS, akira, do, oni, pick
from tests.support.scenario import failed, passed


@pytest.fixture(autouse=True)
def attacks(scenario):
    scenario.given(
        update("akira", bugi={"Estoc": {"attack": True}}),
        update("yuna", spells={"Étincelle": {"attack": True}}),
        update("oni", bugi={"zzsecret botte": {"attack": True, "condition": "vulnerable"}}),
        update("oni", spells={"zzsecret sort": {"attack": True}}),
    )


def thrust(dice=None, **fields):
    """Akira's total is 12 against the oni's evasion of 11."""
    faces = {"roll": [3, 4]} | (dice or {})
    return do("bugi", "akira", faces, bugi="Estoc", target="oni", **fields)


def test_it_must_beat_the_targets_evasion(scenario):
    scenario.when(thrust({"roll": [3, 3]})).then(
        akira(failed(11, margin=0, chance="7/12"), HopeGained(1))
    )
    scenario.when(thrust()).then(
        akira(passed(12, margin=1, chance="7/12")), oni(Wounded(4 - 2)), akira(HopeGained(1))
    )
    scenario.when(thrust(difficulty=5)).then_refused("invalid", "difficulty")


@pytest.mark.parametrize(("condition", "bonus"), [("light", 2), ("grappled", 3), ("vulnerable", 3)])
def test_the_targets_conditions_count(scenario, condition, bonus):
    scenario.given(give("oni", condition))

    decision = scenario.when(thrust({"grappled": 3, "vulnerable": 3}))

    assert decision.result["total"] == 12 + bonus
    assert "vulnerable" not in scenario.conditions("oni")


def test_it_always_hits_the_paralysed(scenario):
    assert scenario.given(give("oni", "paralysed")).when(thrust({"roll": MISS})).result["hit"]


@pytest.mark.parametrize(
    ("parry", "hp", "conditions"), [(HIT, 20, {}), (MISS, 20 - 4, {"vulnerable": 1})]
)
def test_a_parry_stops_its_damage_and_its_condition(scenario, parry, hp, conditions):
    bugi = do("bugi", "oni", {"d20": 10}, bugi="zzsecret botte", target="akira")
    assert pick(scenario.when(bugi).result, "hit", "pending") == (None, True)

    scenario.given(do("defend", "akira", {"roll": parry}))

    assert scenario.of("akira", "hp", "conditions") == (hp, conditions)


@pytest.mark.parametrize(
    ("change", "waits"),
    [
        (update("akira", shield=False), False),
        (update("akira", shield=True), True),
        (update("oni", spells={"zzsecret sort": {"kind": "melee"}}), True),
    ],
)
def test_a_spell_is_parried_as_a_ranged_attack_unless_its_kind_is_melee(scenario, change, waits):
    spell = do("cast", "oni", {"d20": 10}, spell="zzsecret sort", target="akira")

    assert scenario.given(change).when(spell).result["pending"] is waits


def test_one_roll_meets_the_evasion_of_each_target(scenario):
    dice = {"roll": [3, 3], "damage": 5}

    decision = scenario.when(do("cast", "yuna", dice, spell="Étincelle", targets=["oni", "akira"]))

    assert pick(decision.result, "total", "hit", "damage") == (11, False, 5 - 1)
    assert pick(decision.result["others"]["akira"], "total", "hit") == (11, True)
    assert (scenario.of("oni", "hp"), scenario.of("akira", "hp")) == (60, 16)


def test_keep_holds_the_verdict_on_each_target(game):
    game.play(update("yuna", spells={"Étincelle": {"attack": True}}))
    lower = game.play(update("akira", evasion=5))
    dice = {"roll": MISS, "damage": 5}
    spell = game.play(do("cast", "yuna", dice, spell="Étincelle", targets=["oni", "akira"]))

    plan = game.play(type="undo", entries=[lower["seq"]], on_conflict="keep")["result"]

    assert (plan["kept"], plan["flipped"]) == ([spell["seq"]], [])
    assert (game.sheet("oni")["hp"], game.sheet("akira")["hp"]) == (60, 16)
    game.check_the_law()
