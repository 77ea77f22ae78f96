import pytest

from domain.character import BlowSettled, ConditionApplied, ConditionRemoved
from domain.encounter import InitiativeRolled, OrderSet, RoundStarted
from domain.rules.indecises.knock_outs import ComaTookHold, Died, KnockOutMalusChanged
from domain.rules.indecises.pools import AllowanceUsed, DestinySpent
from domain.rules.indecises.wounds import ComaBegan, ComaEnded, Healed, Wounded
from tests.domain.mechanics.commands import damage, give
from tests.domain.rules.indecises.cast import fight, garance, hit, next_round, ogre, roll, spending
from tests.support.scenario import encounter, failed, passed

RESIST = {"type": "resist", "character": "garance"}
WAKE = {"type": "wake", "character": "garance"}


def malus(scenario, test):
    """Fails a test on purpose: Garance's Vitality gives +20 on a roll of 2."""
    return 22 - scenario.when(roll(test, "garance", 2)).result["total"]


def maluses(scenario, test, count, in_encounter=True):
    found = []
    for _ in range(count):
        found.append(malus(scenario, test))
        if in_encounter:
            scenario.given(next_round(scenario))
    return found


@pytest.mark.parametrize("coma", [False, True])
def test_the_unconscious_neither_act_nor_defend_nor_have_a_turn(scenario, coma):
    scenario.given(fight("garance", "ogre"))

    scenario.when(type="knock_out", target="garance", coma=coma).accepted()

    assert scenario.turn == "ogre"
    reason = "coma" if coma else "K.O."
    scenario.when(type="act", character="garance", force=True).then_refused("refused", reason)
    scenario.when(type="act", character="garance", heroic="ogre").then_refused("refused", reason)
    assert scenario.when(roll("attack", "ogre", 30, target="garance")).result["pending"] is False


def test_a_waiting_blow_lands_on_a_knock_out(scenario):
    scenario.given(roll("attack", "ogre", 30, target="garance"))

    scenario.when(type="knock_out", target="garance").then(
        garance(ConditionApplied("knocked_out", 1), KnockOutMalusChanged(20)),
        garance(BlowSettled(5, hit=True), Wounded(2)),
    )

    assert (scenario.waiting_blows, scenario.sheet("garance")["state"]) == ([], "wounded")


@pytest.mark.parametrize("in_encounter", [True, False])
def test_resisting_a_knock_out_eases_each_round_and_costs_destiny_each_time(scenario, in_encounter):
    if in_encounter:
        scenario.given(fight("ogre", "garance"))
    scenario.given(type="knock_out", target="garance")

    assert maluses(scenario, "resist", 4, in_encounter) == [20, 10, 0, 0]
    assert scenario.sheet("garance")["destiny"] == 2


def test_a_new_round_eases_a_knock_out_and_lets_a_coma_take_hold(scenario):
    scenario.given(fight("garance", "ogre"), give("garance", "K.O."), damage("ogre", 6))

    scenario.when(type="round.start", dice={"garance.initiative": 5, "ogre.initiative": 1}).then(
        encounter(RoundStarted(2), InitiativeRolled({"garance": (5 + 2, 2), "ogre": (1, 0)})),
        encounter(OrderSet(("garance", "ogre"))),
        garance(KnockOutMalusChanged(-10)),
        ogre(ComaTookHold()),
    )


def test_a_knock_out_given_as_a_condition_is_resisted_alike(scenario):
    scenario.given(type="condition.apply", target="garance", condition="K.O.")

    decision = scenario.when(roll("resist", "garance", 50)).then(
        garance(DestinySpent(1), passed(50 + 20 - 20, margin=0, chance="51/100")),
        # Outside an encounter the try counts as a round, which eases the malus before it ends.
        garance(KnockOutMalusChanged(-10), ConditionRemoved("knocked_out")),
        garance(KnockOutMalusChanged(-10)),
    )

    assert decision.result["total"] == 50
    assert scenario.sheet("garance")["conditions"] == {}
    scenario.when(RESIST).then_refused("refused", "ni K.O. ni dans le coma")


def test_one_try_at_resisting_a_round_and_never_without_destiny(scenario):
    scenario.given(fight("ogre", "garance"))
    scenario.given(type="knock_out", target="garance")
    scenario.given(type="knock_out", target="rat-1")
    malus(scenario, "resist")

    scenario.when(RESIST).then_refused("limit_reached")
    scenario.when(type="resist", character="rat-1", force=True).then_refused("refused", "Destin")


def test_resisting_a_direct_coma_gives_back_the_state_before(scenario):
    scenario.given(type="damage", target="garance", amount=2)
    scenario.when(type="knock_out", target="garance", coma=True, malus=60).then(
        garance(Wounded(4), ComaBegan(malus=60, restores=2))
    )
    assert scenario.sheet("garance")["state"] == "coma"

    scenario.when(roll("resist", "garance", 50)).accepted()

    assert scenario.sheet("garance")["state"] == "wounded"


def test_resisting_a_coma_from_a_blow_gives_near_death(scenario):
    scenario.given(hit("garance", 9))

    scenario.when(roll("resist", "garance", 50)).accepted()

    assert scenario.sheet("garance")["state"] == "near_death"


@pytest.mark.parametrize("then", ["round.start", "encounter.end"])
def test_a_coma_is_resisted_only_in_its_round_and_no_destiny_ends_it(scenario, then):
    scenario.given(fight("ogre", "garance"), hit("garance", 9))

    scenario.given(type=then)

    scenario.when(RESIST).then_refused("refused", "trop tard")
    scenario.when(spending("heal", force=True)).then_refused("refused", "coma")


def test_waking_is_free_once_a_round_from_the_next_round(scenario):
    scenario.given(fight("ogre", "garance"), hit("garance", 9))
    scenario.when(WAKE).then_refused("refused", "qu'au tour suivant")
    scenario.given(next_round(scenario))

    assert scenario.when(roll("wake", "garance", 49)).result["success"] is False
    scenario.when(WAKE).then_refused("limit_reached")
    scenario.given(next_round(scenario))
    scenario.when(roll("wake", "garance", 50)).then(
        garance(AllowanceUsed("wake", 1), passed(50 + 20 - 20, margin=0, chance="51/100")),
        garance(ComaEnded(), Healed(1)),
    )

    sheet = scenario.sheet("garance")
    assert (sheet["state"], sheet["destiny"], sheet["action_points"]) == ("near_death", 6, 3)
    scenario.when(WAKE).then_refused("refused", "n'est pas dans le coma")


@pytest.mark.parametrize("in_encounter", [True, False])
def test_a_larger_malus_eases_down_to_twenty(scenario, in_encounter):
    if in_encounter:
        scenario.given(fight("ogre", "garance"))
    scenario.given(type="knock_out", target="garance", coma=True, malus=45)
    if in_encounter:
        scenario.given(next_round(scenario))

    assert maluses(scenario, "wake", 5, in_encounter) == [45, 35, 25, 20, 20]


def test_the_gm_can_deepen_a_coma_left_by_a_blow(scenario):
    scenario.given(hit("garance", 9))

    scenario.when(type="knock_out", target="garance", coma=True).then_refused(
        "refused", "déjà dans le coma"
    )
    scenario.when(type="knock_out", target="garance", malus=40).then_refused(
        "invalid", "ne vaut que pour un coma"
    )
    scenario.given(type="knock_out", target="garance", coma=True, malus=40)

    assert malus(scenario, "wake") == 40


def test_after_a_joint_hit_waking_is_at_minus_ten(scenario):
    scenario.given(hit("garance", 9, location="la main"))

    assert maluses(scenario, "wake", 2, in_encounter=False) == [10, 10]


@pytest.mark.parametrize(("location", "dead"), [("cœur", True), ("genou", False), ("nez", False)])
def test_a_01_on_waking_kills_only_after_a_vital_hit(scenario, location, dead):
    scenario.given(hit("garance", 9, location=location))

    assert scenario.when(roll("wake", "garance", 1)).result["died"] is dead
    assert scenario.sheet("garance")["dead"] is dead


def test_the_dead_stay_dead(scenario):
    scenario.given(hit("garance", 9, location="cœur"))
    scenario.when(roll("wake", "garance", 1, modifier=200)).then(
        garance(ComaTookHold(), failed(201, margin=151, chance="99/100"), Died())
    )

    assert scenario.when(type="heal", target="garance", amount=3).result == {"healed": 0}
    scenario.when(WAKE).then_refused("refused", "plus de ce monde")
    scenario.when(type="adjust", character="garance", field="health", to=6).then_refused(
        "refused", "plus de ce monde"
    )


def test_a_new_coma_forgets_the_wound_of_the_last(scenario):
    scenario.given(hit("garance", 9, location="cœur"), roll("wake", "garance", 90), hit("garance"))

    assert scenario.when(roll("wake", "garance", 1)).result["died"] is False


def test_waking_from_a_coma_ends_a_knock_out_too(scenario):
    scenario.given(type="knock_out", target="garance")
    scenario.given(hit("garance", 9))

    scenario.when(roll("wake", "garance", 90)).accepted()

    assert scenario.sheet("garance")["conditions"] == {}
