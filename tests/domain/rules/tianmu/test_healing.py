import pytest

from domain.campaign import TimePassed
from domain.character import ConditionApplied, ConditionRemoved
from domain.rules.tianmu.budgets import ActionTaken, TokensAdded
from domain.rules.tianmu.duality import HopeGained
from domain.rules.tianmu.medicine import Treated, TreatmentRenewed
from domain.rules.tianmu.weapons import CoatingLost, WeaponCoated, WeaponsWielded
from domain.rules.tianmu.wounds import DyingBegan, Healed, RestCounted, Stabilised, Wounded
from tests.domain.mechanics.commands import damage, update
from tests.domain.rules.tianmu.cast import (
    AIM,
    HIT,
    MISS,
    akira,
    do,
    fight,
    oni,
    pick,
    smash,
    strike,
    yuna,
)
from tests.support.scenario import campaign, encounter, passed

POISONS = [("mortel", "poisoned"), ("soporific", "asleep"), ("tranquillisant", "vulnerable")]


def rest(hours, kind="full"):
    return {"type": "time.pass", "hours": hours, "rest": kind}


def test_at_zero_hp_one_is_unconscious_and_dying_until_healed(scenario):
    blow = scenario.when(damage("yuna", 30)).then(
        yuna(Wounded(14), DyingBegan(), ConditionApplied("unconscious", 1))
    )
    assert blow.result["damage"] == 14
    assert scenario.of("yuna", "conditions", "dying") == ({"unconscious": 1}, True)

    scenario.when(type="heal", target="yuna", amount=1).then(
        yuna(Healed(1), Stabilised(), ConditionRemoved("unconscious"))
    )

    assert scenario.of("yuna", "hp", "conditions", "dying") == (1, {}, False)


def test_first_aid_is_an_action_that_only_stabilises(scenario):
    scenario.given(fight())
    scenario.when(do("first_aid", "akira", target="yuna")).then_refused(
        "refused", "n'est pas en danger"
    )
    scenario.given(damage("yuna", 14))

    scenario.when(do("first_aid", "akira", target="yuna")).then(
        encounter(TokensAdded(1)), akira(ActionTaken()), yuna(Stabilised())
    )

    assert scenario.of("yuna", "hp", "conditions", "dying") == (0, {"unconscious": 1}, False)
    assert scenario.tokens == 1
    scenario.when(damage("yuna", 1)).accepted()
    assert scenario.of("yuna", "dying")


def test_a_new_maximum_keeps_the_damage_taken(scenario):
    scenario.given(damage("yuna", 10))

    scenario.when(update("yuna", hp_max=8)).accepted()
    assert scenario.of("yuna", "hp", "dying") == (0, True)
    scenario.when(update("yuna", hp_max=20)).accepted()
    assert scenario.of("yuna", "hp", "dying", "conditions") == (10, False, {})


@pytest.mark.parametrize(("penalty", "healed"), [(0, 3 + 2), (1, 3 + 1), (2, 0)])
def test_medicine_against_eight_and_the_penalty_heals_three_and_the_margin(
    scenario, penalty, healed
):
    scenario.given(damage("yuna", 10))
    care = {"target": "yuna", "field": "Esprit", "wound_penalty": penalty}

    result = scenario.when(do("treat", "akira", {"roll": [3, 4]}, **care)).result

    assert pick(result, "total", "healed") == (10, healed)
    assert scenario.of("akira", "wielding") == []


def test_a_patient_is_treated_once_a_day_on_top_of_magic_and_rest(scenario):
    scenario.given(damage("akira", 19))
    scenario.when(do("treat", "akira", {"roll": [3, 4]}, target="akira")).then(
        akira(Treated(), WeaponsWielded(()), passed(7 + 2, margin=1, chance="7/12"), Healed(3 + 1))
    )

    scenario.given(do("cast", "yuna", {"roll": HIT, "heal": 2}, spell="Rosée", target="akira"))
    scenario.when(rest(12)).accepted()

    assert scenario.of("akira", "hp") == 1 + 4 + 2 + 5
    scenario.when(do("treat", "yuna", target="akira")).then_refused("limit_reached")
    scenario.when(rest(12, "none")).then(campaign(TimePassed(12)), akira(TreatmentRenewed()))
    assert scenario.when(do("treat", "yuna", {"roll": HIT}, target="akira")).result["healed"] == 7


def test_treating_and_coating_take_calm(scenario):
    scenario.given(fight())

    scenario.when(do("treat", "akira", target="yuna")).then_refused("refused", "calme")
    scenario.when(do("coat", "akira", poison="deadly")).then_refused("refused", "calme")


@pytest.mark.parametrize(
    ("spans", "healed"),
    [
        ([(11, "full")], 0),
        ([(12, "full")], 5),
        ([(24, "full")], 10),
        ([(20, "full"), (4, "full")], 10),
        ([(8, "full"), (1, "light"), (4, "full")], 0),
        ([(48, "none")], 0),
    ],
)
def test_each_unbroken_twelve_hours_of_full_rest_heal_five(scenario, spans, healed):
    scenario.given(damage("akira", 19))

    for span in spans:
        scenario.given(rest(*span))

    assert scenario.of("akira", "hp") == 1 + healed


@pytest.mark.parametrize(
    "interruption",
    [
        [{"type": "damage", "target": "akira", "amount": 1}],
        [{"type": "encounter.start", "characters": ["akira"]}, {"type": "encounter.end"}],
    ],
)
def test_a_wound_or_an_encounter_breaks_a_rest(scenario, interruption):
    scenario.given(damage("akira", 10))
    scenario.when(rest(11)).then(campaign(TimePassed(11)), akira(RestCounted(11)))
    scenario.given(*interruption)
    hp = scenario.of("akira", "hp")

    scenario.when(rest(11)).accepted()

    assert scenario.of("akira", "hp") == hp


@pytest.mark.parametrize("held", [["katana"], ["arc"], ["katana", "tanto"]])
@pytest.mark.parametrize("target", ["akira", "yuna"])
def test_a_potion_is_an_action_and_costs_only_a_second_weapon(scenario, held, target):
    scenario.given(do("wield", "akira", weapons=held), damage(target, 10), fight())

    result = scenario.when(
        do("potion", "akira", {"heal": [1, 4]}, target=target, heal="2d4+1")
    ).result

    assert pick(result, "healed", "duality") == (6, None)
    assert (scenario.of("akira", "wielding"), scenario.tokens) == (held[:1], 1)


@pytest.mark.parametrize(("poison", "condition"), POISONS)
def test_each_poison_gives_its_condition(scenario, poison, condition):
    scenario.when(do("potion", "akira", poison=poison, level=3)).accepted()

    assert scenario.conditions("akira") == {condition: 3}


@pytest.mark.parametrize(("roll", "conditions"), [([3, 3], {}), ([3, 4], {"asleep": 3})])
def test_a_thrown_potion_must_hit_like_a_thrown_weapon(scenario, roll, conditions):
    flask = {"poison": "soporific", "level": 3, "thrown": True, "engaged": True}

    result = scenario.when(
        do("potion", "akira", {"roll": roll}, target="oni", **flask, **AIM)
    ).result

    assert pick(result, "total", "damage") == (sum(roll) + 5, 0)
    assert scenario.conditions("oni") == conditions


def test_a_day_of_rest_heals_and_dries_a_coating(scenario):
    scenario.given(akira(Wounded(15), WeaponCoated("katana", "deadly", level=1, until_hour=24)))

    scenario.when(rest(26)).then(
        campaign(TimePassed(26)), akira(Healed(2 * 5), RestCounted(2), CoatingLost("katana"))
    )


def test_a_thrown_potion_may_heal(scenario):
    scenario.given(damage("yuna", 5))

    decision = scenario.when(
        do("potion", "akira", {"roll": HIT}, target="yuna", heal=3, thrown=True)
    ).then(akira(passed(12, margin=2, chance="1/12")), yuna(Healed(3)))

    assert decision.result["healed"] == 3


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "un seul des deux"),
        ({"heal": 2, "poison": "deadly"}, "un seul des deux"),
        ({"heal": "2d"}, "heal"),
        ({"heal": 2, "thrown": True}, "target"),
    ],
)
def test_a_potion_that_makes_no_sense_is_malformed(scenario, fields, reason):
    scenario.when(do("potion", "akira", **fields)).then_refused("invalid", reason)


@pytest.mark.parametrize(("poison", "condition"), POISONS)
def test_a_coated_weapon_poisons_after_the_wound(scenario, poison, condition):
    scenario.given(do("coat", "akira", weapon="katana", poison=poison, level=3), rest(23))

    scenario.when(strike()).then(
        akira(passed(12 + 5, margin=6, chance="7/12"), CoatingLost("katana")),
        oni(Wounded(5 + 1 - 2), ConditionApplied(condition, 3)),
        akira(HopeGained(1)),
    )

    assert (scenario.conditions("oni"), scenario.of("akira", "coatings")) == ({condition: 3}, {})


@pytest.mark.parametrize(
    "command",
    [
        {"type": "attack", "character": "akira", "target": "oni", "dice": {"roll": MISS}},
        {"type": "time.pass", "hours": 24},
    ],
)
def test_a_coating_is_gone_after_a_miss_or_a_day(scenario, command):
    scenario.when(do("coat", "akira", poison="deadly")).then(
        akira(WeaponCoated("katana", "deadly", level=1, until_hour=24))
    )

    scenario.given(command, strike())

    assert scenario.conditions("oni") == {}


@pytest.mark.parametrize(("parry", "conditions"), [(HIT, {}), (MISS, {"poisoned": 4})])
def test_a_parry_stops_the_poison_too(scenario, parry, conditions):
    scenario.given(do("coat", "oni", poison="deadly", level=4), smash())

    scenario.when(do("defend", "akira", {"roll": parry})).accepted()

    assert scenario.conditions("akira") == conditions


def test_a_thrown_healing_potion_waits_for_no_parry(scenario):
    scenario.given(update("akira", shield=True), damage("akira", 5))

    result = scenario.when(
        do("potion", "yuna", {"roll": [6, 6]}, target="akira", heal=3, thrown=True)
    ).result

    assert (result["pending"], result["healed"]) == (False, 3)
