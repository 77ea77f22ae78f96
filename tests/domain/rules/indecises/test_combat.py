import pytest

from domain.campaign import TimePassed
from domain.character import BlowSettled, CharacterRetired, ConditionApplied, ConditionRemoved
from domain.rules.indecises.locations import (
    ComaComplicated,
    HindranceSpent,
    Maimed,
    NextActionHindered,
    guess_zone,
)
from domain.rules.indecises.melee import Engaged
from domain.rules.indecises.pools import ActionPointsChanged
from domain.rules.indecises.wounds import ComaBegan, WakeMalusChanged, Wounded
from tests.domain.mechanics.commands import give
from tests.domain.rules.indecises.cast import (
    fight,
    garance,
    hit,
    next_round,
    ogre,
    power,
    rat_3,
    roll,
    spending,
)
from tests.support.scenario import campaign, failed, passed

RATS = ["rat-1", "rat-2", "rat-3"]


@pytest.mark.parametrize(
    ("fields", "d100", "total", "damage"),
    [
        ({}, 14, 49, 0),
        ({}, 15, 50, 1),
        ({}, 54, 89, 1),
        ({}, 55, 90, 2),
        ({"weapon": "Masse"}, 50, 50, 3),
        ({"weapon": "mains nues"}, 50, 50, 1),
        ({"damage_bonus": -5}, 50, 85, 0),
        ({"damage_bonus": 50}, 50, 85, 6),
        ({"difficulty": "hard", "modifier": 4}, 40, 69, 0),
    ],
)
def test_a_hit_deals_the_weapons_wounds_and_one_more_at_grade_4(
    scenario, fields, d100, total, damage
):
    result = scenario.when(roll("attack", "garance", d100, target="ogre", **fields)).result

    assert (result["total"], result["damage"]) == (total, damage)
    assert scenario.sheet("ogre")["health"] == 6 - damage


@pytest.mark.parametrize(("d100", "hit", "state"), [(35, False, "fit"), (34, True, "wounded")])
def test_a_defence_costs_a_point_and_must_reach_the_attack(scenario, d100, hit, state):
    scenario.given(fight("ogre", "garance"))
    assert scenario.when(roll("attack", "ogre", 30, target="garance")).result["pending"] is True

    result = scenario.when(roll("defend", "garance", d100, skill="Escrime")).result

    sheet = scenario.sheet("garance")
    assert (result["hit"], sheet["state"], sheet["action_points"]) == (hit, state, 2)


def test_a_declined_defence_costs_nothing_and_the_location_still_counts(scenario):
    scenario.given(fight("ogre", "garance"))
    scenario.given(roll("attack", "ogre", 30, target="garance", location="le coude"))

    scenario.when(type="defend", character="garance", decline=True).then(
        garance(BlowSettled(6, hit=True), Wounded(2), NextActionHindered(10))
    )

    sheet = scenario.sheet("garance")
    assert (sheet["action_points"], sheet["next_action_malus"]) == (3, 10)


def test_a_defender_with_no_point_takes_the_blow_at_once(scenario):
    scenario.given(fight("garance", "ogre"))
    scenario.given(type="turn.end")

    result = scenario.when(roll("attack", "ogre", 30, target="garance")).result

    assert (result["pending"], result["damage"]) == (False, 2)


def test_the_gm_settles_a_defence_in_the_attack(scenario):
    scenario.given(fight("garance", "ogre"))
    dice = {"d100": 30, "defence.d100": 55}

    decision = scenario.when(
        type="attack", character="garance", target="ogre", defence="active", dice=dice
    ).then(
        garance(ActionPointsChanged(-1), passed(30 + 35, margin=15, chance="43/50")),
        ogre(ActionPointsChanged(-1), passed(55 + 10, margin=0, chance="23/50")),
    )

    assert (decision.result["success"], decision.result["hit"]) == (True, False)
    assert scenario.sheet("ogre")["action_points"] == 1


def test_three_against_one_have_minus_five_until_the_gm_changes_it(scenario):
    scenario.when(type="engage", target="garance", attackers=RATS).then(
        garance(Engaged(("rat-1", "rat-2", "rat-3")))
    )
    assert [scenario.when(power(id_)).result["total"] for id_ in [*RATS, "garance"]] == [
        45,
        45,
        45,
        50,
    ]

    scenario.given(type="engage", target="garance", attackers=RATS[:2])
    assert scenario.when(power("rat-1")).result["total"] == 50


def test_a_melee_loses_who_retires_and_ends_with_time(scenario):
    scenario.given(garance(Engaged(("rat-1", "rat-3"))))

    scenario.when(type="character.retire", character="rat-3").then(
        rat_3(CharacterRetired(dead=False)), garance(Engaged(("rat-1",)))
    )
    scenario.when(type="time.pass", hours=1).then(campaign(TimePassed(1)), garance(Engaged(())))


def test_a_melee_holds_three_others_at_most(scenario):
    scenario.when(type="engage", target="garance", attackers=[*RATS, "ogre"]).then_refused(
        "invalid", "attackers"
    )
    scenario.when(type="engage", target="garance", attackers=["garance"]).then_refused(
        "refused", "ses propres adversaires"
    )


@pytest.mark.parametrize(
    ("then", "total"),
    [
        ({"type": "round.start"}, 45),
        ({"type": "encounter.end"}, 50),
        ({"type": "encounter.leave", "character": "rat-2"}, 50),
        ({"type": "encounter.leave", "character": "garance"}, 50),
        ({"type": "character.retire", "character": "rat-3"}, 50),
        ({"type": "knock_out", "target": "rat-2"}, 50),
        ({"type": "engage", "target": "garance", "attackers": []}, 50),
    ],
)
def test_a_crowd_lasts_while_all_three_are_there(scenario, then, total):
    scenario.given(fight("rat-1", "rat-2", "garance"))
    scenario.given(type="engage", target="garance", attackers=RATS)

    scenario.given(then)

    assert scenario.when(power("rat-1", force=True)).result["total"] == total


@pytest.mark.parametrize(
    ("zone", "locations"),
    [
        ("vital", ["le COEUR", "cœur", "l'œil droit", "les reins", "la tête", "left eye", "foie"]),
        ("joint", ["genou gauche", "les genoux", "la main", "un pouce", "both feet", "elbow"]),
        ("other", ["un nez", "un coup au ventre", "demain", "forearm", "…"]),
    ],
)
def test_the_zone_is_guessed_from_whole_words(zone, locations):
    assert {guess_zone(location) for location in locations} == {zone}


@pytest.mark.parametrize(
    ("zone", "wounds", "malus", "conditions"),
    [
        ("vital", 0, 0, {}),
        ("vital", 1, 5, {}),
        ("vital", 2, 10, {}),
        ("vital", 3, 0, {"stunned": 1}),
        ("vital", 5, 0, {"stunned": 1}),
        ("joint", 1, 10, {}),
        ("joint", 2, 10, {}),
        ("joint", 3, 0, {"handicapped": 1}),
        ("joint", 5, 0, {"handicapped": 1}),
        ("other", 3, 0, {}),
    ],
)
def test_a_located_hit_goes_by_the_state_that_it_leaves(scenario, zone, wounds, malus, conditions):
    scenario.when(hit("garance", wounds, location="le cœur", zone=zone)).accepted()

    sheet = scenario.sheet("garance")
    assert (sheet["next_action_malus"], sheet["conditions"]) == (malus, conditions)


def test_penalties_add_up_on_the_next_action_only(scenario):
    scenario.given(hit("garance", location="foie"), hit("garance", location="pied"))

    first = scenario.when(power("garance")).then(
        garance(HindranceSpent(), failed(50 - 5 - 10, margin=-15, chance="9/25"))
    )

    assert [first.result["total"], scenario.when(power("garance")).result["total"]] == [35, 50]


def test_stunned_costs_ten_on_every_action_to_the_end_of_the_next_round(scenario):
    scenario.given(fight("garance", "ogre"), hit("garance", 3, location="tête"))

    totals = []
    for _ in range(3):
        totals += [
            scenario.when(power("garance")).result["total"],
            scenario.when(power("garance")).result["total"],
        ]
        scenario.given(next_round(scenario))

    assert totals == [40, 40, 40, 40, 50, 50]


def test_handicapped_costs_a_point_in_the_next_round(scenario):
    scenario.given(fight("garance", "ogre"), hit("garance", 3, location="genou"))

    budgets = []
    for _ in range(2):
        scenario.given(next_round(scenario))
        budgets.append(scenario.sheet("garance")["action_points"])

    assert budgets == [2, 3]


def test_a_round_long_effect_outside_an_encounter_ends_with_time(scenario):
    scenario.given(hit("garance", 3, location="tête"))

    scenario.when(type="time.pass", hours=1).then(
        campaign(TimePassed(1)), garance(ConditionRemoved("stunned"))
    )

    assert scenario.sheet("garance")["conditions"] == {}


def test_a_joint_hit_into_a_coma_handicaps_until_fit(scenario):
    scenario.given(hit("garance", 6, location="genou"))
    scenario.given(type="heal", target="garance", amount=4)
    scenario.given(fight("garance", "ogre"), hit("garance", location="genou"))
    scenario.given(type="encounter.end")

    scenario.when(type="heal", target="garance", amount=2).accepted()
    assert scenario.sheet("garance")["conditions"] == {"handicapped": 1}

    scenario.when(spending("heal")).accepted()
    assert scenario.sheet("garance")["conditions"] == {}


def test_a_maiming_that_the_gm_makes_a_plain_handicap_outlasts_healing(scenario):
    scenario.when(hit("garance", wounds=6, zone="joint")).then(
        rat_3(passed(70, margin=20, chance="51/100")),
        garance(Wounded(6), ComaBegan(malus=20, restores=5), ComaComplicated("joint")),
        garance(WakeMalusChanged(-10), ConditionApplied("handicapped", 1), Maimed(True)),
    )

    scenario.when(give("garance", "handicapped")).then(
        garance(ConditionApplied("handicapped", 1), Maimed(False))
    )
    scenario.when(type="heal", target="garance", amount=6).accepted()

    assert scenario.sheet("garance")["conditions"] == {"handicapped": 1}
