"""Les Règles Indécises under `verdict` and `waive`, and what follows a rename."""

import pytest

from domain.character import BlowSettled, ConditionRemoved
from domain.encounter import TurnHeld
from domain.errors import Gone
from domain.rules.indecises.knock_outs import ComaTookHold, Died, KnockOutMalusChanged
from domain.rules.indecises.pools import ActionPointsChanged, AllowanceUsed, DestinySpent
from domain.rules.indecises.wounds import ComaEnded, Healed, Wounded
from tests.domain.mechanics.commands import damage, rename, update
from tests.domain.rules.indecises.cast import fight, garance, hit, ogre, power, roll, spending
from tests.support.scenario import encounter, failed, passed

KNOCK_OUT = {"type": "knock_out", "target": "garance"}
COMA = KNOCK_OUT | {"coma": True}
MORTAL_COMA = hit("garance", 6, zone="vital")
FATAL_WAKE = roll("wake", "garance", 1)


def test_a_verdict_leaves_the_total_and_the_grade_real(scenario):
    lucky = scenario.when(power("garance", 12), verdict="success").then(
        garance(passed(12, 0, None))
    )
    unlucky = scenario.when(power("garance", 95), verdict="failure").then(
        garance(failed(95, -1, None))
    )

    assert (lucky.result["grade"], unlucky.result["grade"]) == (0, 4)
    assert lucky.text.endswith("Puissance : 12 contre 50. (Verdict fixé par le MJ.)")


def test_no_check_is_left_without_a_verdict(scenario):
    assert scenario.when(power("garance", 60), verdict={"outcome": None}).result["success"]


def test_an_attack_and_its_defence_follow_their_verdicts(scenario):
    scenario.given(roll("attack", "ogre", 2, target="garance", verdict="success"))

    scenario.when(roll("defend", "garance", 90), verdict="failure").then(
        garance(failed(110, -1, None), BlowSettled(5, hit=True), Wounded(2))
    )


def test_hit_settles_an_active_defence(scenario):
    attack = roll("attack", "garance", 20, target="ogre", defence="active")

    scenario.when(attack, dice={"d100": 20, "defence.d100": 99}, verdict={"hit": True}).then(
        garance(passed(55, 5, None)), ogre(failed(109, -1, None), Wounded(1))
    )


def test_resisting_follows_its_verdict(scenario):
    scenario.given(KNOCK_OUT)

    scenario.when(roll("resist", "garance", 2), verdict="success").then(
        garance(DestinySpent(1), passed(2, 0, None), KnockOutMalusChanged(-10)),
        garance(ConditionRemoved("knocked_out"), KnockOutMalusChanged(-10)),
    )


def test_a_waking_told_as_a_success_does_not_kill(scenario):
    scenario.given(MORTAL_COMA)

    scenario.when(FATAL_WAKE, verdict="success").then(
        garance(ComaTookHold(), passed(1, 0, None), ComaEnded(), Healed(1))
    )


def test_a_death_is_a_verdict_of_its_own(scenario):
    scenario.given(MORTAL_COMA)

    assert scenario.when(FATAL_WAKE, verdict={"died": False}).result["died"] is False
    scenario.when(FATAL_WAKE, verdict={"outcome": "success", "died": True}).then_refused(
        "invalid", "réveil réussi"
    )
    died = scenario.when(roll("wake", "garance", 80), verdict={"died": True}).then(
        garance(failed(80, -1, None), Died())
    )
    assert "50. Garance succombe à sa blessure." in died.text


@pytest.mark.parametrize(("zone", "other"), [("vital", "other"), ("other", "vital")])
def test_keeping_the_story_kills_and_spares_nobody(game, zone, other):
    blow, wake = game.play(hit("garance", 6, zone=zone)), game.play(FATAL_WAKE)
    amend = {"type": "amend", "entry": blow["seq"], "changes": {"zone": other}}
    assert game.refusal(amend).code == "conflict"

    plan = game.play(amend, on_conflict="keep")["result"]

    assert plan["kept"] == [wake["seq"]]
    assert game.sheet("garance")["dead"] is (zone == "vital")
    game.check_the_law()


def test_destiny_is_paid_as_far_as_it_goes(scenario):
    scenario.given(update("garance", destiny=1), fight("garance", "ogre"), damage("garance", 2))
    scenario.when(spending("action", amount=3)).then_refused("refused", "pas assez de Destin")

    bought = scenario.when(spending("action", amount=3), waive=True).then(
        garance(AllowanceUsed("action", 3), DestinySpent(1), ActionPointsChanged(3)),
        encounter(TurnHeld("garance")),
    )

    assert bought.result["spent"] == 1
    assert "dépense 1 point de Destin et n'en a plus" in bought.text
    assert scenario.when(spending("heal"), waive=True).result == {"spent": 0, "healed": 1}
    assert scenario.when(spending("aptitude", aptitude="Panache"), waive=True).result["spent"] == 0
    scenario.given(power("garance", heroic="ogre", waive=True))
    assert scenario.sheet("garance")["destiny"] == 0


@pytest.mark.parametrize(
    ("before", "reason"),
    [([KNOCK_OUT], "K.O."), ([COMA], "coma"), ([MORTAL_COMA, FATAL_WAKE], "plus de ce monde")],
)
def test_waive_lets_anyone_act_and_defend(scenario, before, reason):
    scenario.given(*before, roll("attack", "ogre", 20, target="garance", waive=True))
    commands = [roll("defend", "garance", 90), power("garance")]

    for command in (*commands, spending("aptitude", aptitude="Panache")):
        scenario.when(command).then_refused("refused", reason)
        assert scenario.when(command, waive=True).result.get("success", True)


def test_waive_lets_a_waking_come_too_soon(scenario):
    scenario.given(fight("garance", "ogre"), COMA)

    scenario.when(roll("wake", "garance", 90)).then_refused("refused", "tour suivant")
    scenario.given(roll("wake", "garance", 90), waive=True)

    assert scenario.sheet("garance")["state"] == "near_death"


def test_a_coma_resisted_too_late_ends_like_a_waking(scenario):
    scenario.given(COMA, roll("wake", "garance", 2))

    scenario.when(roll("resist", "garance", 90)).then_refused("refused", "trop tard")
    scenario.given(roll("resist", "garance", 90), waive=True)

    assert scenario.sheet("garance")["state"] == "near_death"


@pytest.mark.parametrize(
    ("before", "command", "reason"),
    [
        ([], roll("resist", "garance", 50), "ni K.O. ni dans le coma"),
        ([], roll("wake", "garance", 50), "pas dans le coma"),
        ([], spending("heal"), "aucune blessure"),
        ([], spending("action"), "Hors d'une rencontre"),
        ([COMA], COMA, "déjà dans le coma"),
        ([MORTAL_COMA, FATAL_WAKE], FATAL_WAKE, "plus de ce monde"),
        ([MORTAL_COMA, FATAL_WAKE], spending("heal"), "plus de ce monde"),
        ([MORTAL_COMA, FATAL_WAKE], KNOCK_OUT, "plus de ce monde"),
    ],
)
def test_what_is_gone_cannot_be_waived(scenario, before, command, reason):
    for step in before:
        scenario.given(step)

    assert isinstance(scenario.when(command, waive=True).then_refused("refused", reason), Gone)


def test_a_weapon_follows_its_skill(scenario):
    scenario.given(rename("garance", "skills", "Escrime", "Botte"))

    weapons = scenario.sheet("garance")["weapons"]
    assert [weapon["skill"] for weapon in weapons.values()] == ["Botte", "Assommoir"]
    assert scenario.when(roll("attack", "garance", 10, target="ogre")).result["total"] == 45


def test_former_names_still_work(scenario):
    scenario.given(
        update("garance", weapons={"mains nues": {"wounds": 2}}),
        {"type": "check.call", "character": "garance", "skill": "Escrime"},
        rename("garance", "skills", "Escrime", "Botte"),
        rename("garance", "aptitudes", "Panache", "Brio"),
        rename("garance", "weapons", "mains nues", "poings"),
    )

    assert "Botte" in scenario.when(power("garance", answer=True)).text
    assert "Brio" in scenario.when(spending("aptitude", aptitude="Panache")).text
    punch = roll("attack", "garance", 60, target="ogre", weapon="mains nues")
    assert scenario.when(punch).result["damage"] == 2
