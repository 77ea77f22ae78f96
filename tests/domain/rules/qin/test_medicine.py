import pytest

from domain.campaign import TimePassed
from domain.character import CheckRolled
from domain.rules.qin.afflictions import Afflicted, AfflictionEnded, Diagnosed, RemedyTaken
from domain.rules.qin.chi import ChiLost
from domain.rules.qin.medicine import AcupunctureReceived, FirstAidReceived, TreatmentReceived
from domain.rules.qin.recovery import AcupunctureFaded, TreatmentsRenewed
from domain.rules.qin.wounds import Healed, WoundAggravated
from tests.domain.mechanics.commands import damage, update
from tests.domain.rules.qin.cast import FIGHT, bandit, dice, mei, peng, pick
from tests.support.scenario import campaign, passed

CARE = {"character": "mei", "target": "peng"}
FIRST_AID, TREAT = CARE | {"type": "first_aid"}, CARE | {"type": "treat"}
ACUPUNCTURE = CARE | {"type": "acupuncture"}
VENOM = {"target": "peng", "affliction": "venin"}
DIAGNOSE, REMEDY = VENOM | {"type": "diagnose", "character": "mei"}, VENOM | {"type": "remedy"}
RESIST = {"type": "resist", "character": "peng", "affliction": "venin"}


def breath(scenario):
    return scenario.sheet("peng")["breath"]


def medicine_at(character, level):
    return update(character, talents={"Medicine": level})


@pytest.mark.parametrize(("lost", "difficulty"), [(7, 3), (8, 5), (13, 7), (17, 9), (19, 11)])
@pytest.mark.parametrize("care", [FIRST_AID, TREAT], ids=["first_aid", "treat"])
def test_care_gets_harder_with_the_wound(scenario, care, lost, difficulty):
    scenario.given(damage("peng", lost))

    assert scenario.when(care | {"dice": dice(0, 9)}).result["margin"] == 14 - difficulty


@pytest.mark.parametrize(
    ("care", "faces", "change"),
    [
        (FIRST_AID, (0, 9), 1),
        (FIRST_AID, (7, 7), 2),
        (FIRST_AID, (0, 1), 0),
        (FIRST_AID, (0, 0), -1),
        (TREAT, (0, 6), 4),
        (TREAT, (3, 3), 6),
        (TREAT, (9, 9), 14),
        (TREAT, (0, 1), 0),
        (TREAT, (0, 0), -1),
    ],
)
def test_care_heals_more_on_a_balance_and_harms_on_a_fumble(scenario, care, faces, change):
    scenario.given(damage("peng", 14))

    result = scenario.when(care | {"dice": dice(*faces)}).result

    assert breath(scenario) - 5 == result["healed"] - result["damage"] == change


def test_first_aid_saves_the_dying(scenario):
    scenario.given(damage("peng", 19))

    scenario.when(FIRST_AID, dice=dice(1, 7)).then(
        peng(FirstAidReceived()), mei(passed(5 + 6, margin=0, chance="29/100")), peng(Healed(1))
    )

    assert pick(scenario.sheet("peng"), "breath", "dying") == (1, False)


@pytest.mark.parametrize(("care", "level"), [(FIRST_AID, 1), (ACUPUNCTURE, 1), (TREAT, 2)])
def test_care_needs_enough_medicine(scenario, care, level):
    care = care | {"character": "bandit", "dice": dice(0, 9)}
    scenario.given(damage("peng", 5), medicine_at("bandit", level - 1))
    scenario.when(care).then_refused("refused", f"au moins {level}")

    scenario.given(medicine_at("bandit", level))

    assert scenario.when(care).result["total"] == 11 + level


def test_first_aid_needs_a_wound(scenario):
    scenario.when(FIRST_AID | {"force": True}).then_refused("refused", "aucune blessure")


def test_a_patient_gets_first_aid_once_until_hurt_again_a_fumble_not_counting(scenario):
    scenario.given(medicine_at("bandit", 1), damage("peng", 5), FIRST_AID | {"dice": dice(0, 0)})
    scenario.when(TREAT, dice=dice(0, 0)).then(
        peng(TreatmentReceived("mei")),
        mei(CheckRolled(5, "fumble", False, None, "99/100"), ChiLost(5)),
        peng(WoundAggravated(1)),
    )
    scenario.when(FIRST_AID | {"character": "bandit"}).then_refused("limit_reached")

    scenario.given(damage("peng", 1))

    assert scenario.when(FIRST_AID | {"dice": dice(0, 5)}).result["healed"] == 1


def test_first_aid_costs_an_action(scenario):
    scenario.given(damage("peng", 5), FIGHT)

    scenario.when(FIRST_AID).accepted()

    assert scenario.sheet("mei")["actions"] == 1


def test_each_doctor_treats_each_patient_once_from_dawn_to_dawn(scenario):
    scenario.given(medicine_at("bandit", 2))
    scenario.given(
        TREAT, TREAT | {"character": "bandit"}, TREAT | {"target": "bandit"}, dice=dice(0, 5)
    )
    scenario.given(type="time.pass", hours=23)
    scenario.when(TREAT).then_refused("limit_reached")

    scenario.when(type="time.pass", hours=1).then(
        campaign(TimePassed(1)), peng(TreatmentsRenewed()), bandit(TreatmentsRenewed())
    )

    assert scenario.when(TREAT, dice=dice(0, 5)).result["success"]


@pytest.mark.parametrize(("rest", "third_night"), [("full", 1), ("none", 0)])
def test_acupuncture_replaces_natural_healing_for_a_dawn_a_level(scenario, rest, third_night):
    scenario.given(damage("peng", 12), ACUPUNCTURE | {"dice": dice(1, 7)})
    seen = [breath(scenario)]

    for _ in range(3):
        scenario.given(type="time.pass", nights=1, rest=rest)
        seen.append(breath(scenario))

    assert seen == [7, 10, 13, 13 + third_night]


def test_only_a_new_success_replaces_a_course_of_acupuncture(scenario):
    scenario.when(ACUPUNCTURE, dice=dice(0, 9)).then(
        mei(passed(5 + 9, margin=5, chance="51/100")), peng(AcupunctureReceived(boxes=6, dawns=2))
    )
    scenario.when(ACUPUNCTURE | {"dice": dice(0, 3)}).accepted()
    assert scenario.sheet("peng")["acupuncture"] == {"boxes": 6, "dawns": 2}

    scenario.when(ACUPUNCTURE | {"difficulty": 8, "dice": dice(0, 3)}).accepted()

    assert scenario.sheet("peng")["acupuncture"] == {"boxes": 1, "dawns": 2}


def test_acupuncture_does_nothing_for_the_dying(scenario):
    scenario.given(damage("peng", 19), ACUPUNCTURE | {"dice": dice(0, 9)})

    scenario.when(type="time.pass", nights=2, rest="full").then(
        campaign(TimePassed(48)), peng(AcupunctureFaded(dawns=2))
    )

    assert breath(scenario) == 0


def test_the_best_diagnosis_and_the_best_remedy_help_to_resist(scenario):
    scenario.given(type="afflict", virulence=11, **VENOM)
    scenario.when(DIAGNOSE, dice=dice(0, 7)).then(
        mei(passed(5 + 7, margin=1, chance="29/100")), peng(Diagnosed("venin", None, bonus=1))
    )
    for faces in [(0, 9), (0, 8), (0, 1)]:
        scenario.given(DIAGNOSE, dice=dice(*faces))
    scenario.given(REMEDY, bonus=1)
    scenario.when(REMEDY, bonus=2).then(peng(RemedyTaken("venin", None, bonus=2)))
    scenario.when(REMEDY, bonus=1).then()
    assert pick(scenario.sheet("peng")["afflictions"]["venin"], "diagnosis", "remedy") == (3, 2)

    decision = scenario.when(RESIST, dice=dice(0, 1)).then(
        peng(passed(5 + 3 + 2 + 1, margin=0, chance="99/100"), AfflictionEnded("venin", None))
    )

    assert decision.result["total"] == 11
    assert scenario.sheet("peng")["afflictions"] == {}


@pytest.mark.parametrize("faces", [(0, 1), (0, 0)])
def test_failing_to_resist_deals_the_afflictions_damage(scenario, faces):
    scenario.given(type="afflict", virulence=11, damage=3, **VENOM)

    decision = scenario.when(RESIST | {"dice": dice(*faces)})

    assert (decision.result["damage"], breath(scenario)) == (3, 16)
    assert "venin" in scenario.sheet("peng")["afflictions"]


def test_the_dying_still_fight_a_poison(scenario):
    scenario.given(type="afflict", virulence=7, **VENOM)
    scenario.given(damage("peng", 19))

    assert scenario.when(RESIST | {"dice": dice(0, 7)}).result["margin"] == 0


def test_a_second_dose_replaces_the_first(scenario):
    scenario.given(type="afflict", virulence=7, **VENOM)
    scenario.given(type="remedy", bonus=4, **VENOM)

    scenario.when(type="afflict", target="peng", affliction="VENIN", virulence=9).then(
        peng(Afflicted("venin", None, virulence=9, damage=0))
    )

    assert pick(scenario.sheet("peng")["afflictions"]["venin"], "virulence", "remedy") == (9, 0)


@pytest.mark.parametrize("bonus", [0, 5])
def test_a_remedy_is_worth_one_to_four(scenario, bonus):
    scenario.given(type="afflict", virulence=7, **VENOM)

    scenario.when(type="remedy", bonus=bonus, **VENOM).then_refused("invalid", "bonus")
