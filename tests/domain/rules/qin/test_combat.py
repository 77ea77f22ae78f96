import pytest

from domain.character import BlowSettled
from domain.encounter import (
    EncounterEnded,
    EncounterStarted,
    InitiativeRolled,
    OrderSet,
    RoundStarted,
)
from domain.rules.qin.actions import ActionsChanged, ActionsSet, WeaponWielded
from domain.rules.qin.wounds import DamageTaken
from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import FIGHT, bandit, dice, mei, peng, pick
from tests.support.scenario import encounter, passed

ON_BANDIT = {"type": "attack", "character": "peng", "target": "bandit"}
ON_MEI = {"type": "attack", "character": "bandit", "target": "mei"}
DEFEND = {"type": "defend", "character": "mei"}


def actions(scenario):
    return [scenario.sheet(id_)["actions"] for id_ in ("mei", "peng", "bandit")]


def test_initiative_ties_go_to_water_then_to_who_joined_first(scenario):
    faces = dice(0, 4, "peng") | dice(5, 1, "bandit") | dice(3, 0, "mei")

    scenario.when(type="encounter.start", characters=["peng", "bandit", "mei"], dice=faces).then(
        encounter(EncounterStarted(5, None, ("peng", "bandit", "mei"), ambush=False, hidden=False)),
        encounter(RoundStarted(1)),
        encounter(InitiativeRolled({"peng": (6, 2), "bandit": (6, 2), "mei": (6, 3)})),
        encounter(OrderSet(("mei", "peng", "bandit"))),
        peng(ActionsSet(3)),
        bandit(ActionsSet(2)),
        mei(ActionsSet(2)),
    )

    assert scenario.order == ["mei", "peng", "bandit"]


def test_initiative_knows_no_balance_fumble_or_penalty(scenario):
    scenario.given(damage("mei", 20))
    faces = dice(9, 9, "peng") | dice(0, 0, "mei")

    scenario.when(type="encounter.start", characters=["peng", "mei"], dice=faces).accepted()

    assert scenario.order == ["mei", "peng"]
    assert scenario.sheet("mei")["chi"] == 24


def test_the_weapon_in_hand_sets_the_budget_of_the_next_round(scenario):
    scenario.when(FIGHT).accepted()
    assert actions(scenario) == [2, 3, 2]
    scenario.when(type="wield", character="peng", weapon="Marteau").then(
        peng(ActionsChanged(-1), WeaponWielded("marteau"))
    )
    scenario.when(type="wield", character="mei").accepted()
    assert actions(scenario) == [1, 2, 2]

    scenario.when(type="round.start").accepted()
    assert actions(scenario) == [1, 1, 2]

    scenario.when(type="encounter.end").then(
        mei(ActionsSet(0)), peng(ActionsSet(0)), bandit(ActionsSet(0)), encounter(EncounterEnded())
    )
    assert actions(scenario) == [0, 0, 0]


def test_the_budget_is_enforced_but_not_the_order(scenario):
    scenario.given(FIGHT)
    scenario.when(type="act", character="mei", text="Crier").then(mei(ActionsChanged(-1)))
    scenario.given(type="check", character="mei", aspect="wood")
    scenario.given(ON_BANDIT | {"character": "mei"})

    scenario.when(type="act", character="mei").then_refused("no_action_left")
    scenario.when(type="act", character="mei", force=True).accepted()
    assert (actions(scenario)[0], scenario.turn) == (0, "bandit")


def test_the_dying_have_no_actions_and_no_turn(scenario):
    scenario.given(FIGHT)

    scenario.when(damage("bandit", 19)).accepted()

    assert (actions(scenario)[2], scenario.turn) == (0, "mei")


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
def test_damage_is_weapon_metal_and_yang_less_armour(scenario, fields, faces, expected):
    decision = scenario.when(ON_BANDIT | fields | {"dice": dice(*faces)})

    assert pick(decision.result, "total", "hit", "damage") == expected
    assert scenario.sheet("bandit")["breath"] == 19 - expected[2]


def test_bare_hands_count_nothing(scenario):
    scenario.given(type="wield", character="peng")

    decision = scenario.when(ON_BANDIT, dice=dice(5, 2)).then(
        peng(passed(3 + 3, margin=0, chance="13/20")), bandit(DamageTaken(3 - 2))
    )

    assert pick(decision.result, "total", "damage") == (6, 1)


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
def test_a_defence_reaches_the_total_or_outdoes_the_balance(scenario, attack, defence, hit):
    scenario.given(FIGHT)
    assert scenario.when(ON_MEI | {"dice": dice(*attack)}).result["pending"]

    apart = scenario.when(DEFEND | {"dice": dice(*defence)}).result
    scenario.given(type="heal", target="mei", amount=21)
    faces = dice(*attack) | dice(*defence, "defence")
    at_once = scenario.when(ON_MEI | {"defence": "active", "dice": faces}).result

    assert (apart["hit"], apart["damage"] > 0) == (hit, hit)
    assert pick(at_once, "hit", "damage") == pick(apart, "hit", "damage")
    assert actions(scenario) == [0, 3, 0]


def test_a_balance_that_is_outdone_still_gives_back_chi(scenario):
    scenario.given(ON_MEI | {"dice": dice(5, 5)})

    scenario.when(DEFEND | {"inner_force": 3, "dice": dice(2, 2)}).accepted()

    assert scenario.sheet("mei")["chi"] == 20


def test_a_defence_may_use_another_talent(scenario):
    scenario.given(ON_MEI | {"dice": dice(0, 6)})

    decision = scenario.when(DEFEND, talent="Médecine", dice=dice(0, 4)).then(
        mei(passed(3 + 2 + 4, margin=0, chance="51/100"), BlowSettled(5, hit=False))
    )

    assert pick(decision.result, "total", "hit") == (9, False)


def test_taking_the_blow_is_free_and_takes_no_spend(scenario):
    scenario.given(FIGHT, ON_MEI | {"dice": dice(0, 6)})
    scenario.when(DEFEND | {"decline": True, "inner_force": 1}).then_refused(
        "invalid", "inner_force"
    )

    decision = scenario.when(DEFEND, decline=True).then(
        mei(BlowSettled(6, hit=True), DamageTaken(3 + 2 + 6))
    )

    assert (decision.result["damage"], actions(scenario)[0]) == (11, 2)


def test_a_waiting_blow_lands_once_the_defender_has_no_action_left(scenario):
    scenario.given(FIGHT, ON_MEI | {"dice": dice(0, 6)})

    for _ in range(2):
        scenario.given(type="act", character="mei")

    assert (scenario.waiting_blows, scenario.sheet("mei")["breath"]) == ([], 10)
