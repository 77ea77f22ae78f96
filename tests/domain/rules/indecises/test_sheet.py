import pytest

from domain.campaign import TimePassed
from domain.character import CharacterCreated
from domain.rules.indecises.pools import DestinyChanged
from domain.rules.indecises.sheet import SheetWritten
from domain.rules.indecises.state import Profile
from tests.domain.mechanics.commands import update
from tests.domain.rules.indecises.cast import garance, spending
from tests.support.scenario import campaign, character

STATES = ["fit", "bruised", "wounded", "serious", "broken", "near_death", "coma"]


def test_characteristics_may_be_named_in_french_and_default_to_zero(scenario):
    levels = {"mind": 3, "finesse": 0, "power": 0, "vitality": 1}

    scenario.when(
        type="character.create", name="Lili", characteristics={"Esprit": 3, "vitalité": 1}
    ).then(
        character("lili")(CharacterCreated(5, "Lili", "pc", True, {}, hidden=False)),
        character("lili")(SheetWritten(Profile(levels))),
    )

    sheet = scenario.sheet("lili")
    assert sheet["characteristics"] == levels
    assert (sheet["state"], sheet["dead"], sheet["action_points"]) == ("fit", False, 0)


@pytest.mark.parametrize(
    "fields",
    [
        {"initiative": 4},
        {"destiny": -1},
        {"characteristics": {"power": 4}},
        {"characteristics": {"charm": 1}},
        {"characteristics": {"mind": 1, "esprit": 2}},
        {"weapons": {"arc": {"range": 3}}},
    ],
)
def test_a_sheet_outside_the_rules_is_refused(scenario, fields):
    (field,) = fields

    scenario.when(type="character.create", name="Lili", **fields).then_refused("invalid", field)
    scenario.when(update("garance", **fields)).then_refused("invalid", field)


def test_an_update_merges_and_leaves_wounds_and_spent_destiny(scenario):
    scenario.given(type="damage", target="garance", amount=2)
    scenario.given(spending("aptitude", aptitude="panache"))

    scenario.when(
        type="character.update",
        character="garance",
        characteristics={"puissance": 2},
        weapons={"RAPIERE": {"wounds": 2}, "masse": None},
    ).accepted()

    sheet = scenario.sheet("garance")
    assert sheet["characteristics"] == {"mind": 1, "finesse": 2, "power": 2, "vitality": 2}
    assert sheet["weapons"] == {
        "rapière": {"wounds": 2, "characteristic": "finesse", "skill": "escrime"}
    }
    assert (sheet["state"], sheet["destiny"]) == ("wounded", 4)


def test_the_gm_sets_destiny_by_update_or_adjustment(scenario):
    scenario.when(update("garance", destiny=2)).then(garance(DestinyChanged(2 - 6)))
    scenario.when(type="adjust", character="garance", field="Destin", by=9).then(
        garance(DestinyChanged(9))
    )

    assert scenario.sheet("garance")["destiny"] == 11


def test_each_wound_is_one_state(scenario):
    seen = [scenario.sheet("garance")["state"]]
    for _ in range(6):
        scenario.given(type="damage", target="garance", amount=1)
        seen.append(scenario.sheet("garance")["state"])

    assert seen == STATES


def test_damage_stops_at_the_coma_and_healing_at_fit(scenario):
    assert scenario.when(type="damage", target="garance", amount=99).result == {"damage": 6}
    assert scenario.when(type="damage", target="garance", amount=1).result == {"damage": 0}
    assert scenario.sheet("garance")["dead"] is False

    assert scenario.when(type="heal", target="garance", amount=99).result == {"healed": 6}
    assert scenario.sheet("garance")["wake_malus"] is None


def test_adjusting_health_to_nothing_is_a_coma(scenario):
    scenario.when(type="adjust", character="garance", field="health", to=-3).accepted()

    assert scenario.sheet("garance")["wake_malus"] == 20


def test_time_heals_nothing(scenario):
    scenario.given(type="damage", target="garance", amount=3)
    scenario.given(spending("aptitude", aptitude="Panache"))
    before = scenario.sheet("garance")

    scenario.when(type="time.pass", days=90, rest="full").then(campaign(TimePassed(90 * 24)))

    assert scenario.sheet("garance") == before
