"""Drawing, dropping and changing weapons."""

import pytest

from domain.rules.tianmu.budgets import ActionTaken, TokensAdded
from domain.rules.tianmu.weapons import WeaponsHandled, WeaponsWielded
from tests.domain.rules.tianmu.cast import END_PHASE, akira, do, fight
from tests.support.scenario import encounter


def wield(*weapons):
    return do("wield", "akira", weapons=list(weapons))


def test_dropping_a_weapon_then_drawing_another_is_an_action(scenario):
    scenario.given(fight())

    scenario.when(wield()).then(akira(WeaponsHandled(("katana",), ()), WeaponsWielded(())))
    scenario.when(wield("tanto")).then(
        encounter(TokensAdded(1)),
        akira(ActionTaken(), WeaponsHandled((), ()), WeaponsWielded(("tanto",))),
    )


@pytest.mark.parametrize(
    ("steps", "tokens"),
    [
        ([wield("katana", "tanto"), wield("tanto")], 1),
        ([wield(), wield("katana")], 0),
        ([wield("katana", "tanto"), wield("katana")], 0),
        ([wield("tanto"), wield("tanto", "kunai")], 1),
        ([wield("tanto"), wield(), wield("katana")], 2),
        ([wield(), END_PHASE, END_PHASE, wield("tanto")], 0),
    ],
)
def test_each_change_of_weapon_within_a_round_is_paid_for_once(scenario, steps, tokens):
    assert scenario.given(fight(), *steps).tokens == tokens


def test_a_renamed_weapon_that_is_picked_up_again_is_no_change(scenario):
    rename = do("sheet.rename", "akira", field="weapons", old="katana", new="Luciole")

    assert scenario.given(fight(), wield(), rename, wield("Luciole")).tokens == 0
