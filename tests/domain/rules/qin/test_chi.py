import pytest

from domain.campaign import HouseRulesSet, TimePassed
from domain.character import CheckRolled
from domain.rules.qin.chi import BecameHero, BecameMortal, ChiLost, ChiRegained, ChiSpent
from domain.rules.qin.wounds import DamageTaken
from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import chi_at, dice, mei, new_scenario, pick
from tests.support.scenario import campaign, passed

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
def test_costs_add_up(scenario, command, spends, cost):
    scenario.when(command | spends).accepted()

    assert scenario.sheet("mei")["chi"] == 24 - cost


@pytest.mark.parametrize(
    ("spends", "code", "reason"),
    [
        ({"inner_force": 4}, "refused", "ne dépasse pas sa Terre"),
        ({"taos": {"Six Directions": 3}}, "refused", "qu'au niveau 2"),
        ({"amount": 25}, "refused", "n'a que 24 Chi"),
        ({"taos": {"Ombre": 1}}, "unknown_name", "Ombre"),
        ({"spell": "Coup précis"}, "unknown_name", "Coup précis"),
        ({}, "invalid", "Indiquez une dépense"),
    ],
)
def test_even_the_gm_cannot_force_a_spend_that_the_sheet_does_not_allow(
    scenario, spends, code, reason
):
    scenario.when(SPEND | spends, force=True).then_refused(code, reason)


def test_inner_force_is_paid_before_the_roll(scenario):
    scenario.given(chi_at("mei", 1))

    scenario.when(CHECK | {"inner_force": 1, "dice": dice(9, 9)}).then_refused(
        "refused", "n'a que 1 Chi"
    )


def test_an_overdraw_is_paid_in_breath_after_the_action(scenario):
    scenario.given(damage("mei", 12), chi_at("mei", 1))

    decision = scenario.when(CHECK, inner_force=3, overdraw=True, dice=dice(0, 3)).then(
        mei(ChiSpent(1), BecameMortal(), passed(9, margin=0, chance="13/20"), DamageTaken(5))
    )

    assert pick(decision.result, "total", "success") == (9, True)
    assert pick(scenario.sheet("mei"), "chi", "breath", "penalty", "mortal") == (0, 4, 3, True)


def test_a_balance_does_not_pay_an_overdraw_back(scenario):
    scenario.given(chi_at("mei", 2))

    scenario.when(CHECK, inner_force=3, overdraw=True, dice=dice(5, 5)).then(
        mei(ChiSpent(2), BecameMortal(), CheckRolled(6, "balance", True, 5, "13/20")),
        mei(ChiRegained(5), BecameHero(), DamageTaken(4)),
    )

    assert pick(scenario.sheet("mei"), "chi", "breath", "mortal") == (5, 17, False)


def test_a_mortal_spends_nothing_until_chi_comes_back(scenario):
    scenario.when(SPEND, amount=24).then(mei(ChiSpent(24), BecameMortal()))
    scenario.when(SPEND | {"amount": 1, "overdraw": True}).then_refused(
        "refused", "simples mortels"
    )

    scenario.when(type="time.pass", hours=1, sleep=1).then(
        campaign(TimePassed(1)), mei(ChiRegained(1), BecameHero())
    )

    assert pick(scenario.sheet("mei"), "chi", "mortal") == (1, False)
    assert scenario.when(SPEND | {"amount": 1}).result["spent"] == 1


def test_chi_drained_by_someone_else_makes_a_mortal_too(scenario):
    scenario.when(chi_at("mei", 0)).then(mei(ChiLost(24), BecameMortal()))

    assert scenario.sheet("mei")["mortal"]


def test_a_house_rule_makes_mortality_last_until_it_is_lifted():
    scenario = new_scenario(house_rules={"mortal_is_permanent": True})
    scenario.given(SPEND | {"amount": 24})
    scenario.when(type="time.pass", nights=1).accepted()
    assert pick(scenario.sheet("mei"), "chi", "mortal") == (8, True)
    scenario.when(SPEND | {"amount": 1}).then_refused("refused", "simples mortels")

    scenario.when(type="house_rules.set", rules={"mortal_is_permanent": False}).then(
        campaign(HouseRulesSet({"mortal_is_permanent": False})), mei(BecameHero())
    )

    assert not scenario.sheet("mei")["mortal"]
