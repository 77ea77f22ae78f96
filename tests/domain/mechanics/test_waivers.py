"""`verdict`, `waive` and `without`, on the commands that every system shares."""

import pytest

from domain.campaign import FormulaRolled
from domain.character import Blow, BlowSettled, BlowThreatened
from domain.rules.qin.wounds import DamageTaken
from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import FIGHT, bandit, dice, mei, new_game, pick
from tests.support.scenario import campaign, failed, passed

ROLL = {"type": "roll", "formula": "d6 >= 5", "dice": {"roll": 2}}
# A total of 10, for 5 damage.
ON_MEI = {"type": "attack", "character": "bandit", "target": "mei", "dice": dice(8, 1)}
DEFEND = {"type": "defend", "character": "mei"}
NO_ACTION = {"type": "adjust", "character": "mei", "field": "actions", "to": 0}


def test_a_formula_takes_a_verdict_and_keeps_its_total(scenario):
    rolled = scenario.when(ROLL, verdict="réussite").then(
        campaign(FormulaRolled("d6 >= 5", 2, "success"))
    )

    assert rolled.result == {"total": 2, "outcome": "success", "success": True}
    assert rolled.text.endswith("(Verdict fixé par le MJ.)")


def test_a_verdict_that_the_dice_agree_with_keeps_their_margin_but_is_no_luck(scenario):
    scenario.when(ON_MEI, defence="passive", verdict="success").then(
        bandit(passed(10, 2, None)), mei(DamageTaken(5))
    )


def test_an_attack_told_as_a_miss_deals_nothing(scenario):
    missed = scenario.when(ON_MEI, verdict="failure").then(bandit(failed(10, -1, None)))

    assert pick(missed.result, "hit", "pending", "damage") == (False, False, 0)


def test_hit_settles_an_active_defence(scenario):
    weak, strong = dice(8, 1) | dice(1, 2, "defence"), dice(8, 1) | dice(0, 9, "defence")

    scenario.when(
        ON_MEI, defence="active", dice=weak, verdict={"outcome": "success", "hit": False}
    ).then(bandit(passed(10, 2, None)), mei(passed(5, 0, None)))
    scenario.when(ON_MEI, defence="active", dice=strong, verdict={"hit": True}).then(
        bandit(passed(10, 2, None)), mei(failed(13, -1, None), DamageTaken(5))
    )


def test_an_attacks_own_verdict_leaves_an_active_defence_to_its_dice(scenario):
    faces = dice(1, 2) | dice(1, 2, "defence")

    parried = scenario.when(ON_MEI, defence="active", dice=faces, verdict="success")

    assert pick(parried.result, "success", "total", "hit") == (True, 4, False)


@pytest.mark.parametrize("verdict", ["success", {"hit": False}])
def test_a_defence_told_as_a_success_stops_the_blow(scenario, verdict):
    scenario.given(ON_MEI)

    scenario.when(DEFEND, dice=dice(1, 2), verdict=verdict).then(
        mei(passed(5, 0, None), BlowSettled(5, hit=False))
    )


@pytest.mark.parametrize("verdict", ["failure", {"hit": True}])
def test_a_defence_told_as_a_failure_lets_it_land(scenario, verdict):
    scenario.given(ON_MEI)

    scenario.when(DEFEND, dice=dice(0, 9), verdict=verdict).then(
        mei(failed(13, -1, None), BlowSettled(5, hit=True), DamageTaken(5))
    )


def test_a_waived_blow_waits_for_someone_who_could_not_defend(scenario):
    scenario.given(damage("mei", 21))
    blow = Blow(6, "bandit", 10, 5, {"balance": 0, "waived": True})

    scenario.when(ON_MEI, waive=True, verdict="success").then(
        bandit(passed(10, 2, None)), mei(BlowThreatened(blow))
    )

    scenario.given(type="note", text="Le temps d'un souffle.")
    assert scenario.waiting_blows == [blow]
    scenario.when(DEFEND).then_refused("refused", "agonie")
    parried = scenario.when(DEFEND, waive=True, dice=dice(4, 4))
    assert parried.result["hit"] is False
    assert parried.text.endswith("(Le MJ passe outre.)")


def test_waive_covers_a_defenders_lack_of_actions(scenario):
    scenario.given(FIGHT, NO_ACTION, ON_MEI | {"waive": True})

    scenario.when(DEFEND).then_refused("no_action_left", "Mei")
    assert scenario.when(DEFEND, waive=True, dice=dice(0, 9)).result["hit"] is False
    assert scenario.sheet("mei")["actions"] == 0


def test_a_waived_active_defence_meets_no_refusal_after_the_attacks_dice(scenario):
    scenario.given(FIGHT, NO_ACTION, damage("mei", 21))
    faces = dice(8, 1) | dice(3, 3, "defence")

    scenario.when(ON_MEI, defence="active", dice=faces).then_refused("refused", "agonie")
    assert scenario.when(ON_MEI, defence="active", dice=faces, waive=True).result["hit"] is False


def test_waive_brings_back_no_blow(scenario):
    scenario.when(DEFEND, waive=True, verdict="success").then_refused("no_blow", "Aucun coup")


@pytest.mark.parametrize("command", [ROLL, ON_MEI, DEFEND])
def test_only_a_bonus_or_malus_die_can_be_left_out(scenario, command):
    scenario.when(command, without=["yin"]).then_refused("bad_dice", "yin", "bonus ou de malus")


def test_they_are_for_the_gm_alone():
    player = new_game().player("mei")

    for fields in ({"verdict": "success"}, {"waive": True}, {"without": ["yin"]}):
        assert player.refusal(ROLL | fields, character="mei").code == "forbidden"
