"""The order of turns: surprise, bands, the GM's hand, and turns that are under way."""

import pytest

from domain.encounter import EncounterJoined, InitiativeRolled, OrderChosen, OrderSet, TurnHeld
from domain.rules.indecises.pools import ActionPointsChanged
from tests.domain.mechanics.commands import damage
from tests.domain.rules.indecises.cast import fight, new_scenario, next_round, rat_3
from tests.domain.rules.qin import cast as qin
from tests.support.scenario import encounter

RATS = ["rat-1", "rat-2", "rat-3"]
FAST_RAT = {"type": "encounter.join", "character": "rat-3", "dice": {"rat-3.initiative": 10}}


def slow_fight(*order):
    dice = {f"{id_}.initiative": len(order) - rank for rank, id_ in enumerate(order)}
    return fight(*order) | {"dice": dice}


@pytest.fixture
def scenario():
    return new_scenario(language="en")


@pytest.mark.parametrize(
    ("terms", "order"),
    [
        ({"surprised": ["ogre"]}, ["garance", "rat-1", "ogre"]),
        ({"ambush": True}, ["ogre", "rat-1", "garance"]),
        ({"ambush": True, "surprised": ["ogre"]}, ["garance", "rat-1", "ogre"]),
    ],
)
def test_the_surprised_come_last_in_round_1_only(scenario, terms, order):
    scenario.given(fight("garance", "ogre", "rat-1") | terms)
    assert scenario.order == order

    scenario.given(next_round(scenario))
    assert scenario.order == ["garance", "ogre", "rat-1"]


def test_an_ambush_recorded_under_the_first_rules_surprises_nobody(scenario):
    scenario.rules_version = 1

    scenario.given(fight("garance", "ogre") | {"ambush": True})

    assert scenario.order == ["garance", "ogre"]


def test_only_fighters_are_surprised(scenario):
    scenario.when(fight("garance"), surprised=["ogre"]).then_refused("invalid", "Ogre is not in")


def test_a_band_rolls_once_each_round_and_a_latecomer_takes_its_roll(scenario):
    started = scenario.when(
        type="encounter.start", characters=["rat-1", "ogre", "rat-2"], together=True
    )
    joined = scenario.when(type="encounter.join", character="rat-3")
    assert len({scenario.world.encounter.initiative[rat] for rat in RATS}) == 1
    turned = scenario.when(type="round.start")

    assert list(started.dice) == list(turned.dice) == ["rat-1.initiative", "ogre.initiative"]
    assert joined.dice == {}
    assert len({scenario.world.encounter.initiative[rat] for rat in RATS}) == 1


def test_the_fallen_keep_a_place_but_are_not_in_the_sentence(scenario):
    scenario.given(fight("ogre", "rat-1"), damage("rat-1", 20))

    assert scenario.when(next_round(scenario)).text == "Round 2 begins. Initiative: Ogre (10)."
    assert scenario.order == ["ogre", "rat-1"]


def test_the_gm_orders_a_round_even_over_a_turn_under_way(scenario):
    scenario.given(slow_fight("garance", "ogre", "rat-1"), {"type": "act", "character": "garance"})

    scenario.when(type="initiative.set", order=["rat-1"]).then(
        encounter(OrderChosen(("rat-1", "garance", "ogre")))
    )
    assert scenario.turn == "rat-1"

    scenario.given(FAST_RAT)
    assert scenario.order == ["rat-3", "rat-1", "garance", "ogre"]


def test_a_turn_under_way_stays_when_someone_faster_joins(scenario):
    scenario.given(slow_fight("garance", "ogre"), {"type": "act", "character": "garance"})

    scenario.when(FAST_RAT).then(
        encounter(
            EncounterJoined("rat-3"),
            InitiativeRolled({"rat-3": (10, 0)}),
            OrderSet(("rat-3", "garance", "ogre")),
        ),
        rat_3(ActionPointsChanged(1)),
        encounter(TurnHeld("garance")),
    )
    assert scenario.turn == "garance"
    assert scenario.given({"type": "turn.end"}).turn == "rat-3"


@pytest.mark.parametrize(
    "begun",
    [
        [{"type": "act", "points": 0}],
        [{"type": "act"}, {"type": "destiny.spend", "for": "action"}],
    ],
)
def test_a_turn_is_under_way_even_with_all_its_points_left(scenario, begun):
    scenario.given(slow_fight("garance", "ogre")).given(*begun, character="garance")

    assert scenario.given(FAST_RAT).turn == "garance"


def test_a_turn_that_has_not_begun_goes_to_someone_faster(scenario):
    assert scenario.given(slow_fight("garance", "ogre"), FAST_RAT).turn == "rat-3"


def test_a_turn_under_way_stays_when_someone_faster_comes_round(scenario):
    knocked_out = {"target": "ogre", "condition": "knocked_out"}
    scenario.given(fight("ogre", "garance"), {"type": "condition.apply"} | knocked_out)
    scenario.given({"type": "act", "character": "garance"})

    assert scenario.given({"type": "condition.remove"} | knocked_out).turn == "garance"
    assert scenario.given({"type": "turn.end"}).turn == "ogre"


def test_a_turn_under_way_stays_in_qin_too():
    scenario = qin.new_scenario().given(
        {"type": "encounter.start", "characters": ["mei"], "dice": {"mei.yin": 1, "mei.yang": 2}},
        {"type": "act", "character": "mei"},
        {"type": "encounter.join", "character": "peng", "dice": {"peng.yin": 0, "peng.yang": 9}},
    )

    assert (scenario.order, scenario.turn) == (["peng", "mei"], "mei")
