import pytest

from tests.domain.rules.qin.cast import dice, hurt, pick, start_fight

CARE = {"character": "mei", "target": "peng"}
FIRST_AID, TREAT = CARE | {"type": "first_aid"}, CARE | {"type": "treat"}
ACUPUNCTURE = CARE | {"type": "acupuncture"}
VENOM = {"target": "peng", "affliction": "venin"}
RESIST = {"type": "resist", "character": "peng", "affliction": "venin"}


def breath(game):
    return game.sheet("peng")["breath"]


def set_medicine(game, character, level):
    game.play(type="character.update", character=character, talents={"Medicine": level})


@pytest.mark.parametrize(("damage", "difficulty"), [(7, 3), (8, 5), (13, 7), (17, 9), (19, 11)])
@pytest.mark.parametrize("care", [FIRST_AID, TREAT], ids=["first_aid", "treat"])
def test_care_gets_harder_with_the_wound(game, care, damage, difficulty):
    hurt(game, "peng", damage)

    assert game.play(care | {"dice": dice(0, 9)})["result"]["margin"] == 14 - difficulty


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
def test_care_heals_more_on_a_balance_and_harms_on_a_fumble(game, care, faces, change):
    hurt(game, "peng", 14)

    result = game.play(care | {"dice": dice(*faces)})["result"]

    assert breath(game) - 5 == result["healed"] - result["damage"] == change


def test_first_aid_saves_the_dying(game):
    hurt(game, "peng", 19)

    game.play(FIRST_AID | {"dice": dice(1, 7)})

    assert pick(game.sheet("peng"), "breath", "dying") == (1, False)


@pytest.mark.parametrize(("care", "level"), [(FIRST_AID, 1), (ACUPUNCTURE, 1), (TREAT, 2)])
def test_care_needs_enough_medicine(game, care, level):
    care = care | {"character": "bandit", "dice": dice(0, 9)}
    hurt(game, "peng", 5)
    set_medicine(game, "bandit", level - 1)
    assert game.refusal(care).status == 409

    set_medicine(game, "bandit", level)

    assert game.play(care)["result"]["total"] == 11 + level


def test_first_aid_needs_a_wound(game):
    assert game.refusal(FIRST_AID | {"force": True}).status == 409


def test_a_patient_gets_first_aid_once_until_hurt_again_a_fumble_not_counting(game):
    set_medicine(game, "bandit", 1)
    hurt(game, "peng", 5)
    game.play(FIRST_AID | {"dice": dice(0, 0)})
    game.play(TREAT | {"dice": dice(0, 0)})
    assert game.refusal(FIRST_AID | {"character": "bandit"}).code == "limit_reached"

    hurt(game, "peng", 1)

    assert game.play(FIRST_AID | {"dice": dice(0, 5)})["result"]["healed"] == 1


def test_first_aid_costs_an_action(game):
    hurt(game, "peng", 5)
    start_fight(game)

    game.play(FIRST_AID)

    assert game.sheet("mei")["actions"] == 1


def test_each_doctor_treats_each_patient_once_from_dawn_to_dawn(game):
    set_medicine(game, "bandit", 2)
    game.play(TREAT)
    game.play(TREAT | {"character": "bandit"})
    game.play(TREAT | {"target": "bandit"})
    game.play(type="time.pass", hours=23)
    assert game.refusal(TREAT).code == "limit_reached"

    game.play(type="time.pass", hours=1)

    assert game.play(TREAT)["type"] == "treat"


@pytest.mark.parametrize(("rest", "third_night"), [("full", 1), ("none", 0)])
def test_acupuncture_replaces_natural_healing_for_a_dawn_a_level(game, rest, third_night):
    hurt(game, "peng", 12)
    game.play(ACUPUNCTURE | {"dice": dice(1, 7)})
    seen = [breath(game)]

    for _ in range(3):
        game.play(type="time.pass", nights=1, rest=rest)
        seen.append(breath(game))

    assert seen == [7, 10, 13, 13 + third_night]


def test_only_a_new_success_replaces_a_course_of_acupuncture(game):
    game.play(ACUPUNCTURE | {"dice": dice(0, 9)})
    game.play(ACUPUNCTURE | {"dice": dice(0, 3)})
    assert game.sheet("peng")["acupuncture"] == {"boxes": 6, "dawns": 2}

    game.play(ACUPUNCTURE | {"difficulty": 8, "dice": dice(0, 3)})

    assert game.sheet("peng")["acupuncture"] == {"boxes": 1, "dawns": 2}


def test_acupuncture_does_nothing_for_the_dying(game):
    hurt(game, "peng", 19)
    game.play(ACUPUNCTURE | {"dice": dice(0, 9)})

    game.play(type="time.pass", nights=2, rest="full")

    assert breath(game) == 0


def test_the_best_diagnosis_and_the_best_remedy_help_to_resist(game):
    game.play(type="afflict", virulence=11, **VENOM)
    for faces in [(0, 7), (0, 9), (0, 8), (0, 1)]:
        game.play(type="diagnose", character="mei", dice=dice(*faces), **VENOM)
    for bonus in (1, 2, 1):
        game.play(type="remedy", bonus=bonus, **VENOM)
    assert pick(game.sheet("peng")["afflictions"]["venin"], "diagnosis", "remedy") == (3, 2)

    entry = game.play(RESIST | {"dice": dice(0, 1)})

    assert entry["result"]["total"] == 11
    assert game.sheet("peng")["afflictions"] == {}


@pytest.mark.parametrize("faces", [(0, 1), (0, 0)])
def test_failing_to_resist_deals_the_afflictions_damage(game, faces):
    game.play(type="afflict", virulence=11, damage=3, **VENOM)

    entry = game.play(RESIST | {"dice": dice(*faces)})

    assert (entry["result"]["damage"], breath(game)) == (3, 16)
    assert "venin" in game.sheet("peng")["afflictions"]


def test_the_dying_still_fight_a_poison(game):
    game.play(type="afflict", virulence=7, **VENOM)
    hurt(game, "peng", 19)

    assert game.play(RESIST | {"dice": dice(0, 7)})["result"]["margin"] == 0


def test_a_second_dose_replaces_the_first(game):
    game.play(type="afflict", virulence=7, **VENOM)
    game.play(type="remedy", bonus=4, **VENOM)

    game.play(type="afflict", target="peng", affliction="VENIN", virulence=9)

    assert pick(game.sheet("peng")["afflictions"]["venin"], "virulence", "remedy") == (9, 0)


@pytest.mark.parametrize("bonus", [0, 5])
def test_a_remedy_is_worth_one_to_four(game, bonus):
    game.play(type="afflict", virulence=7, **VENOM)

    assert game.refusal(type="remedy", bonus=bonus, **VENOM).status == 422
