"""Qin under `verdict` and `waive`, and what follows a rename."""

import pytest
from msgspec.structs import replace

from domain.character import KeyRenamed
from domain.errors import Gone
from domain.rules.qin.actions import WeaponWielded
from domain.rules.qin.chi import BecameMortal, ChiSpent
from domain.rules.qin.medicine import AcupunctureReceived, FirstAidReceived
from domain.rules.qin.sheet import SheetWritten, TalentRenamed
from domain.rules.qin.wounds import Healed
from tests.domain.mechanics.commands import damage, rename, update
from tests.domain.rules.qin.cast import FIGHT, chi_at, dice, mei, peng, pick, verdict
from tests.support.scenario import failed, passed

CHECK = {"type": "check", "character": "mei", "aspect": "fire", "difficulty": 7}
OPPOSED = CHECK | {"type": "check.opposed", "opponent": {"character": "peng", "aspect": "fire"}}
FIRST_AID = {"type": "first_aid", "character": "mei", "target": "peng"}
MEDITATE = {"type": "meditate", "character": "mei"}
TERMS = {"aspect": "wood", "talent": "Médecine", "difficulty": 5, "goal": 4, "hours": 1}
START = {"type": "task.start", "character": "mei", "task": "pilule", **TERMS}
WORK = {"type": "task.work", "character": "mei", "task": "pilule"}


def written(scenario, **changes):
    """The event that writes Mei's sheet with those changes."""
    sheet = scenario.world.characters["mei"].sheet
    return SheetWritten(replace(sheet.profile, **changes), sheet.derived)


def test_a_double_that_a_verdict_contradicts_is_a_plain_roll(scenario):
    scenario.given(chi_at("mei", 10))

    scenario.when(CHECK, dice=dice(0, 0), verdict="success").then(mei(passed(2, 0, None)))
    scenario.when(CHECK, dice=dice(4, 4), verdict="failure").then(mei(failed(2, -1, None)))


def test_a_double_that_agrees_with_it_keeps_its_effect(scenario):
    assert scenario.when(CHECK, dice=dice(0, 0), verdict="failure").result["outcome"] == "fumble"
    assert scenario.when(CHECK, dice=dice(4, 4), verdict="success").result["outcome"] == "balance"
    assert scenario.sheet("mei")["chi"] == 24 - 5 + 4


def test_first_aid_told_as_a_success_heals_despite_a_fumble(scenario):
    scenario.given(damage("peng", 3))

    scenario.when(FIRST_AID, dice=dice(0, 0), verdict="success").then(
        peng(FirstAidReceived()), mei(passed(5, 0, None)), peng(Healed(1))
    )


def test_an_opposed_check_takes_a_verdict_for_each_side_and_a_winner(scenario):
    faces = dice(1, 2) | dice(0, 9, "opponent")
    told = {"outcome": "success", "opponent": {"outcome": "failure"}}

    both = scenario.when(OPPOSED, dice=faces, verdict=told).then(
        mei(passed(3, 0, None)), peng(failed(12, -1, None))
    )

    assert both.result["winner"] == "mei"
    assert scenario.when(OPPOSED, dice=faces, verdict="success").result["winner"] == "peng"
    assert scenario.when(OPPOSED, dice=faces, verdict={"winner": None}).result["winner"] is None
    scenario.when(OPPOSED, verdict={"winner": "bandit"}).then_refused("invalid", "Mei et Peng")


@pytest.mark.parametrize("overdraw", [False, True])
def test_a_waived_cost_takes_the_chi_that_there_is_and_no_breath(scenario, overdraw):
    scenario.given(chi_at("mei", 4))

    forced = scenario.when(
        CHECK, inner_force=3, overdraw=overdraw, waive=True, verdict="success", dice=dice(1, 4)
    ).then(mei(ChiSpent(4), BecameMortal(), passed(8, 1, None)))

    assert "dépense 4 Chi (force intérieure +3)" in forced.text


@pytest.mark.parametrize(
    ("before", "command", "reason"),
    [
        ([damage("mei", 21)], CHECK, "agonie"),
        ([chi_at("mei", 0)], CHECK | {"inner_force": 1}, "simples mortels"),
        ([], CHECK | {"inner_force": 4}, "sa Terre"),
        ([], CHECK | {"taos": {"Foulée légère": 2}}, "niveau 1"),
        ([], CHECK | {"auto": True}, "n'atteint pas 7"),
        ([FIGHT], CHECK | {"auto": True, "difficulty": 1}, "en pleine rencontre"),
        ([FIGHT], MEDITATE, "en pleine rencontre"),
        ([damage("mei", 2)], FIRST_AID | {"character": "peng", "target": "mei"}, "au moins 1"),
    ],
)
def test_what_waive_sets_aside(scenario, before, command, reason):
    for step in before:
        scenario.given(step)

    scenario.when(command).then_refused("refused", reason)
    assert scenario.when(command, waive=True, verdict="success").result["success"]


def test_waive_lifts_a_once_per_limit(scenario):
    scenario.given(MEDITATE)

    scenario.when(MEDITATE).then_refused("limit_reached", "déjà médité")
    assert scenario.when(MEDITATE, waive=True, dice=dice(0, 9)).result["success"]


def test_acupuncture_by_someone_with_no_medicine_lasts_a_dawn(scenario):
    scenario.when(
        type="acupuncture", character="peng", target="mei", waive=True, verdict="success",
        dice=dice(1, 2),
    ).then(peng(passed(4, 0, None)), mei(AcupunctureReceived(1, 1)))  # fmt: skip


def test_a_task_under_way_starts_afresh_if_waived(scenario):
    scenario.given(START, WORK | {"dice": dice(1, 2)})

    scenario.when(START).then_refused("refused", "travaille déjà")
    scenario.given(START, waive=True)

    assert scenario.sheet("mei")["tasks"]["pilule"]["progress"] == 0


def test_waive_brings_back_no_wound_and_no_finished_task(scenario):
    scenario.given(START, WORK | {"dice": dice(0, 9)})

    for command, reason in ((FIRST_AID, "aucune blessure"), (WORK, "déjà achevé")):
        assert isinstance(scenario.when(command, waive=True).then_refused("refused", reason), Gone)


def test_a_renamed_weapon_stays_in_hand(scenario):
    scenario.given(update("mei", weapons={"dague": {"damage": 1}}))
    scenario.given(type="wield", character="mei", weapon="dague")
    jian, dagger = scenario.world.characters["mei"].sheet.profile.weapons.values()
    sheet = written(scenario, weapons={"jian": jian, "stylet": dagger})

    scenario.when(rename("mei", "weapons", "dague", "stylet")).then(
        mei(KeyRenamed("weapons", "dague", "stylet", 7), WeaponWielded("stylet"), sheet)
    )


def test_a_task_follows_its_talent(scenario):
    scenario.given(START)
    sheet = written(scenario, talents={"Pharmacie": 2, "Méditation": 1, "Jianshu": 1})

    scenario.when(rename("mei", "talents", "Médecine", "Pharmacie")).then(
        mei(KeyRenamed("talents", "Médecine", "Pharmacie", 6)),
        mei(TalentRenamed("Médecine", "Pharmacie"), sheet),
    )


def test_what_names_a_talent_in_the_other_language_follows_it(scenario):
    needles = {"aiguilles": {"damage": 1, "talent": "Medicine"}}
    scenario.given(START, update("mei", talents={"Médecine": None, "Medicine": 3}))
    scenario.given(update("peng", talents={"Médecine": 1}, weapons=needles))

    for who in ("mei", "peng"):
        scenario.given(rename(who, "talents", "Medicine", "Pharmacie"))
        scenario.given(update(who, talents={"Médecine": 0}))

    assert scenario.sheet("peng")["weapons"]["aiguilles"]["talent"] == "Pharmacie"
    assert scenario.when(WORK, dice=dice(1, 2)).result["total"] == 3 + 3 + 1


def test_a_renamed_medicine_still_heals(scenario):
    scenario.given(damage("peng", 3), rename("mei", "talents", "Médecine", "Pharmacie"))

    aid = scenario.when(FIRST_AID, dice=dice(1, 2))

    assert pick(aid.result, "total", "healed") == (6, 1)
    in_english = scenario.when(CHECK, talent="Medicine", dice=dice(1, 4))
    assert verdict(in_english.result) == ("success", True, 7, 0)
