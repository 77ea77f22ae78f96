import pytest

from tests.domain.rules.tianmu.cast import AIM, FEAR, HIT, HOPE, MISS, Scene, pick


@pytest.mark.parametrize(
    ("skill", "total"),
    [(AIM, 11), ({"field": "corps"}, 9), ({"specialisation": "TIR"}, 9), ({}, 7)],
)
def test_a_check_adds_two_dice_a_field_and_a_specialisation(game, skill, total):
    assert pick(game.check(**skill), "total", "outcome", "margin") == (total, None, None)


@pytest.mark.parametrize(
    ("ties_succeed", "difficulty", "outcome"),
    [(False, 8, "success"), (False, 9, "failure"), (True, 9, "success"), (True, 10, "failure")],
)
def test_a_check_must_beat_the_difficulty_unless_ties_succeed(ties_succeed, difficulty, outcome):
    game = Scene(house_rules={"ties_succeed": ties_succeed})

    result = game.check(difficulty=difficulty, modifier=2)

    assert pick(result, "outcome", "margin") == (outcome, 9 - difficulty)


def test_doubles_are_no_criticals(game):
    assert not game.check(dice={"roll": HIT}, difficulty=12)["success"]
    assert game.check(dice={"roll": MISS}, difficulty=1)["success"]


def test_a_mistyped_specialisation_is_refused_with_the_nearest(game):
    assert "Médecine" in game.refused("check", "akira", specialisation="medcine").detail


@pytest.mark.parametrize(
    "dice", [{"roll": 3}, {"roll": [7, 1]}, {"advantage": 5}, {"d20": 4}, {"damage": 1}]
)
def test_faces_and_dice_that_a_check_cannot_have_are_refused(game, dice):
    assert game.refused("check", "akira", dice=dice).code == "bad_dice"


def test_a_die_that_is_not_needed_is_ignored(game):
    entry = game.play(type="check", character="akira", dice={"roll": MISS, "hinder": 4})

    assert (entry["result"]["total"], list(entry["dice"])) == (2, ["roll"])


@pytest.mark.parametrize(
    ("stakes", "face", "duality", "hope", "fear"),
    [
        ({}, HOPE, None, 0, 0),
        ({"important": True}, 4, "hope", 1, 0),
        ({"important": True}, 3, "fear", 0, 0),
        ({"tense": True}, 6, "hope", 1, 0),
        ({"tense": True}, 5, "fear", 0, 1),
        ({"tense": True, "group": True}, FEAR, None, 0, 0),
    ],
)
def test_duality_goes_by_the_stakes(game, stakes, face, duality, hope, fear):
    result = game.check(dice={"duality": face}, **stakes)

    assert (result["duality"], game.of("akira", "hope"), game.fear) == (duality, hope, fear)


@pytest.mark.parametrize(
    ("name", "duality"),
    [
        *((name, "hope") for name in ("Artisanat", "cuisine", "Thé", "Magie (Feu)")),
        *((name, None) for name in ("Théologie", "The Way")),
    ],
)
def test_crafts_cooking_tea_and_magic_always_roll_duality(game, name, duality):
    game.edit("akira", specialisations={name: 1})

    assert game.check(specialisation=name)["duality"] == duality


def test_every_roll_of_a_pc_in_an_encounter_takes_duality_but_a_group_roll(game):
    game.fight()

    game.check(dice={"duality": FEAR})
    game.check(dice={"duality": FEAR}, group=True)
    game.do("act", "akira")

    assert (game.fear, game.of("akira", "hope")) == (1, 0)


def test_an_npc_checks_with_two_dice_and_no_duality(game):
    result = game.check("oni", field="zzsecret force", tense=True)

    assert pick(result, "total", "duality") == (11, None)


def test_a_house_rule_gives_fear_in_calm_scenes_too():
    game = Scene(house_rules={"fear_only_when_tense": False})

    game.check(dice={"duality": FEAR}, important=True)

    assert game.fear == 1


def test_a_called_check_is_answered_in_the_gms_phase_for_no_token(game):
    game.fight(ambush=True)
    game.set_hope("akira", 1)
    game.play(type="check.call", character="akira", difficulty=12, **AIM)

    result = game.check(dice={"advantage": 2, "duality": FEAR}, answer=True, advantage=True)

    assert pick(result, "total", "success") == (13, True)
    assert (game.tokens, game.fear, game.state()["calls"]) == (0, 1, [])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "fr",
            "Akira fait un test de Corps + Tir : 11 contre 9, réussite. "
            "Le MJ gagne 1 point de Peur.",
        ),
        ("en", "Akira makes a check of Corps + Tir: 11 against 9, success. The GM gains 1 Fear."),
    ],
)
def test_a_check_reads_as_a_sentence(language, text):
    check = {"type": "check", "character": "akira", "difficulty": 9, "tense": True, **AIM}

    entry = Scene(language=language).play(check, dice={"roll": [3, 4], "duality": FEAR})

    assert entry["text"] == text
