import pytest

from domain.character import CallClosed, CheckRolled
from domain.rules.tianmu.duality import FearGained, HopeSpent
from tests.domain.mechanics.commands import update
from tests.domain.rules.tianmu.cast import (
    AIM,
    FEAR,
    HIT,
    HOPE,
    MISS,
    akira,
    check,
    do,
    fight,
    hope_at,
    new_scenario,
    pick,
)
from tests.support.scenario import campaign, passed


@pytest.mark.parametrize(
    ("skill", "total"),
    [(AIM, 11), ({"field": "corps"}, 9), ({"specialisation": "TIR"}, 9), ({}, 7)],
)
def test_a_check_adds_two_dice_a_field_and_a_specialisation(scenario, skill, total):
    assert pick(scenario.when(check(**skill)).result, "total", "outcome", "margin") == (
        total,
        None,
        None,
    )


@pytest.mark.parametrize(
    ("ties_succeed", "difficulty", "outcome"),
    [(False, 8, "success"), (False, 9, "failure"), (True, 9, "success"), (True, 10, "failure")],
)
def test_a_check_must_beat_the_difficulty_unless_ties_succeed(ties_succeed, difficulty, outcome):
    scenario = new_scenario(house_rules={"ties_succeed": ties_succeed})

    result = scenario.when(check(difficulty=difficulty, modifier=2)).result

    assert pick(result, "outcome", "margin") == (outcome, 9 - difficulty)


def test_doubles_are_no_criticals(scenario):
    assert not scenario.when(check(dice={"roll": HIT}, difficulty=12)).result["success"]
    assert scenario.when(check(dice={"roll": MISS}, difficulty=1)).result["success"]


def test_a_mistyped_specialisation_is_refused_with_the_nearest(scenario):
    scenario.when(do("check", "akira", specialisation="medcine")).then_refused(
        "unknown_name", "Médecine"
    )


@pytest.mark.parametrize(
    "dice", [{"roll": 3}, {"roll": [7, 1]}, {"advantage": 5}, {"d20": 4}, {"damage": 1}]
)
def test_faces_and_dice_that_a_check_cannot_have_are_refused(scenario, dice):
    scenario.when(do("check", "akira", dice=dice)).then_refused("bad_dice")


def test_a_die_that_is_not_needed_is_ignored(scenario):
    decision = scenario.when(type="check", character="akira", dice={"roll": MISS, "hinder": 4})

    assert (decision.result["total"], list(decision.dice)) == (2, ["roll"])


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
def test_duality_goes_by_the_stakes(scenario, stakes, face, duality, hope, fear):
    result = scenario.when(check(dice={"duality": face}, **stakes)).result

    assert (result["duality"], scenario.of("akira", "hope"), scenario.fear) == (duality, hope, fear)


@pytest.mark.parametrize(
    ("name", "duality"),
    [
        *((name, "hope") for name in ("Artisanat", "cuisine", "Thé", "Magie (Feu)")),
        *((name, None) for name in ("Théologie", "The Way")),
    ],
)
def test_crafts_cooking_tea_and_magic_always_roll_duality(scenario, name, duality):
    scenario.given(update("akira", specialisations={name: 1}))

    assert scenario.when(check(specialisation=name)).result["duality"] == duality


def test_every_roll_of_a_pc_in_an_encounter_takes_duality_but_a_group_roll(scenario):
    scenario.given(fight())

    scenario.given(check(dice={"duality": FEAR}), check(dice={"duality": FEAR}, group=True))
    scenario.when(do("act", "akira")).accepted()

    assert (scenario.fear, scenario.of("akira", "hope")) == (1, 0)


def test_an_npc_checks_with_two_dice_and_no_duality(scenario):
    result = scenario.when(check("oni", field="zzsecret force", tense=True)).result

    assert pick(result, "total", "duality") == (11, None)


def test_a_house_rule_gives_fear_in_calm_scenes_too():
    scenario = new_scenario(house_rules={"fear_only_when_tense": False})

    scenario.when(check(dice={"duality": FEAR}, important=True)).then(
        akira(CheckRolled(7, None, None, None, None)), campaign(FearGained(1))
    )

    assert scenario.fear == 1


def test_a_called_check_is_answered_in_the_gms_phase_for_no_token(scenario):
    scenario.given(fight(ambush=True), hope_at("akira", 1))
    scenario.given(type="check.call", character="akira", difficulty=12, **AIM)

    answer = check(dice={"advantage": 2, "duality": FEAR}, answer=True, advantage=True)

    # With +4, 2d6 + 1d4 must reach 9: 15 + 21 + 26 + 30 ways in 144.
    decision = scenario.when(answer).then(
        akira(CallClosed(answered=True), HopeSpent(1), passed(13, margin=1, chance="23/36")),
        campaign(FearGained(1)),
    )

    assert pick(decision.result, "total", "success") == (13, True)
    assert (scenario.tokens, scenario.fear, scenario.calls) == (0, 1, [])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "fr",
            "Akira fait un test de Corps + Tir : 11 contre 9, réussite. "
            "Le MJ gagne 1 point de Peur. (Modalités : scène tendue.)",
        ),
        (
            "en",
            "Akira makes a check of Corps + Tir: 11 against 9, success. "
            "The GM gains 1 Fear. (Terms: a tense scene.)",
        ),
    ],
)
def test_a_check_reads_as_a_sentence(language, text):
    check = {"type": "check", "character": "akira", "difficulty": 9, "tense": True, **AIM}

    decision = new_scenario(language=language).when(check, dice={"roll": [3, 4], "duality": FEAR})

    assert decision.text == text
