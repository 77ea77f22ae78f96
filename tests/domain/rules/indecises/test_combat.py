import pytest

from domain.rules.indecises.locations import guess_zone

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
def test_a_hit_deals_the_weapons_wounds_and_one_more_at_grade_4(game, fields, d100, total, damage):
    result = game.roll("attack", "garance", d100, target="ogre", **fields)

    assert (result["total"], result["damage"]) == (total, damage)
    assert game.sheet("ogre")["health"] == 6 - damage


@pytest.mark.parametrize(("d100", "hit", "state"), [(35, False, "fit"), (34, True, "wounded")])
def test_a_defence_costs_a_point_and_must_reach_the_attack(game, d100, hit, state):
    game.fight("ogre", "garance")
    assert game.roll("attack", "ogre", 30, target="garance")["pending"] is True

    result = game.roll("defend", "garance", d100, skill="Escrime")

    sheet = game.sheet("garance")
    assert (result["hit"], sheet["state"], sheet["action_points"]) == (hit, state, 2)


def test_a_declined_defence_costs_nothing_and_the_location_still_counts(game):
    game.fight("ogre", "garance")
    game.roll("attack", "ogre", 30, target="garance", location="le coude")

    game.play(type="defend", character="garance", decline=True)

    sheet = game.sheet("garance")
    assert (sheet["action_points"], sheet["next_action_malus"]) == (3, 10)


def test_a_defender_with_no_point_takes_the_blow_at_once(game):
    game.fight("garance", "ogre")
    game.play(type="turn.end")

    result = game.roll("attack", "ogre", 30, target="garance")

    assert (result["pending"], result["damage"]) == (False, 2)


def test_the_gm_settles_a_defence_in_the_attack(game):
    game.fight("garance", "ogre")
    attack = {"type": "attack", "character": "garance", "target": "ogre", "defence": "active"}

    entry = game.play(attack | {"dice": {"d100": 30, "defence.d100": 55}})

    assert (entry["result"]["success"], entry["result"]["hit"]) == (True, False)
    assert game.sheet("ogre")["action_points"] == 1


def test_three_against_one_have_minus_five_until_the_gm_changes_it(game):
    game.play(type="engage", target="garance", attackers=RATS)
    assert [game.power(id_)["total"] for id_ in [*RATS, "garance"]] == [45, 45, 45, 50]

    game.play(type="engage", target="garance", attackers=RATS[:2])
    assert game.power("rat-1")["total"] == 50


def test_a_melee_holds_three_others_at_most(game):
    assert game.refusal(type="engage", target="garance", attackers=[*RATS, "ogre"]).status == 422
    assert game.refusal(type="engage", target="garance", attackers=["garance"]).status == 409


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
def test_a_crowd_lasts_while_all_three_are_there(game, then, total):
    game.fight("rat-1", "rat-2", "garance")
    game.play(type="engage", target="garance", attackers=RATS)

    game.play(then)

    assert game.power("rat-1", force=True)["total"] == total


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
def test_a_located_hit_goes_by_the_state_that_it_leaves(game, zone, wounds, malus, conditions):
    game.hit("garance", wounds, location="le cœur", zone=zone)

    sheet = game.sheet("garance")
    assert (sheet["next_action_malus"], sheet["conditions"]) == (malus, conditions)


def test_penalties_add_up_on_the_next_action_only(game):
    game.hit("garance", location="foie")
    game.hit("garance", location="pied")

    assert [game.power("garance")["total"] for _ in range(2)] == [35, 50]


def test_stunned_costs_ten_on_every_action_to_the_end_of_the_next_round(game):
    game.fight("garance", "ogre")
    game.hit("garance", 3, location="tête")

    totals = []
    for _ in range(3):
        totals += [game.power("garance")["total"], game.power("garance")["total"]]
        game.next_round()

    assert totals == [40, 40, 40, 40, 50, 50]


def test_handicapped_costs_a_point_in_the_next_round(game):
    game.fight("garance", "ogre")
    game.hit("garance", 3, location="genou")

    budgets = []
    for _ in range(2):
        game.next_round()
        budgets.append(game.sheet("garance")["action_points"])

    assert budgets == [2, 3]


def test_a_round_long_effect_outside_an_encounter_ends_with_time(game):
    game.hit("garance", 3, location="tête")

    game.play(type="time.pass", hours=1)

    assert game.sheet("garance")["conditions"] == {}


def test_a_joint_hit_into_a_coma_handicaps_until_fit(game):
    game.hit("garance", 6, location="genou")
    game.play(type="heal", target="garance", amount=4)
    game.fight("garance", "ogre")
    game.hit("garance", location="genou")
    game.play(type="encounter.end")

    game.play(type="heal", target="garance", amount=2)
    assert game.sheet("garance")["conditions"] == {"handicapped": 1}

    game.spend("heal")
    assert game.sheet("garance")["conditions"] == {}


def test_a_maiming_that_the_gm_makes_a_plain_handicap_outlasts_healing(game):
    game.hit("garance", wounds=6, zone="joint")

    game.play(type="condition.apply", target="garance", condition="handicapped")
    game.play(type="heal", target="garance", amount=6)

    assert game.sheet("garance")["conditions"] == {"handicapped": 1}
