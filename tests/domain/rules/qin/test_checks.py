import pytest

from domain.character import CheckRolled
from domain.rules.qin.chi import ChiLost, ChiSpent
from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import FIGHT, chi_at, dice, mei, new_scenario, peng, pick, verdict
from tests.support.scenario import passed

CHECK = {"type": "check", "character": "mei", "aspect": "wood"}
OPPOSED = {
    "type": "check.opposed",
    "character": "mei",
    "aspect": "water",
    "opponent": {"character": "peng", "aspect": "metal"},
}


@pytest.mark.parametrize(
    ("fields", "faces", "expected"),
    [
        ({"talent": "Médecine"}, (3, 8), ("success", True, 10, 3)),
        ({"talent": "Médecine"}, (8, 3), ("success", True, 10, 3)),
        ({"talent": "medicine"}, (4, 6), ("success", True, 7, 0)),
        ({}, (1, 4), ("failure", False, 6, -1)),
        ({}, (10, 9), ("success", True, 12, 5)),
        ({"talent": ["Médecine", "Jianshu"]}, (0, 4), ("success", True, 8, 1)),
        ({"aspect": "Résistance", "modifier": -1}, (0, 4), ("success", True, 8, 1)),
        ({"modifier": -20}, (2, 2), ("balance", True, -17, 2)),
        ({"modifier": 20}, (10, 0), ("fumble", False, 23, None)),
        ({"difficulty": None}, (1, 4), (None, None, 6, None)),
        ({"difficulty": None}, (4, 4), ("balance", True, 3, 4)),
        ({"difficulty": None}, (0, 0), ("fumble", False, 3, None)),
    ],
)
def test_a_check_adds_aspect_talent_and_the_gap_between_the_dice(scenario, fields, faces, expected):
    decision = scenario.when(CHECK | {"difficulty": 7, "dice": dice(*faces)} | fields)

    assert verdict(decision.result) == expected


def test_difficulties_have_names(scenario):
    names = ["immanquable", "facile", "moyen", "difficile", "Très difficile", "heroique"]
    checks = [CHECK | {"difficulty": name, "dice": dice(0, 9)} for name in [*names, "legendary"]]

    margins = [scenario.when(check).result["margin"] for check in checks]

    assert [12 - margin for margin in margins] == [3, 5, 7, 9, 11, 13, 15]


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"talent": "Médcine"}, "unknown_name", "Médecine"),
        ({"aspect": None}, "invalid", "aspect"),
        ({"aspect": "air"}, "invalid", "air"),
        ({"difficulty": "moyne"}, "invalid", "moyne"),
        ({"dice": dice(11, 2)}, "bad_dice", "11"),
        ({"auto": True}, "invalid", "difficulty"),
    ],
)
def test_a_mistyped_check_is_refused_with_its_cause(scenario, fields, code, cause):
    scenario.when(CHECK | fields).then_refused(code, cause)


@pytest.mark.parametrize(
    ("before", "face", "after"),
    [(10, 6, 16), (20, 9, 24), (10, 0, 5), (3, 0, 1), (1, 0, 1), (0, 0, 0)],
)
def test_a_balance_gives_its_face_in_chi_and_a_fumble_takes_five(scenario, before, face, after):
    scenario.given(chi_at("mei", before))

    scenario.when(CHECK | {"difficulty": 7, "dice": dice(face, face)}).accepted()

    assert scenario.sheet("mei")["chi"] == after


def test_an_automatic_success_rolls_nothing_and_has_no_margin(scenario):
    decision = scenario.when(CHECK, talent="Médecine", difficulty=3, auto=True).then(
        mei(passed(5, margin=0, chance="1/1"))
    )

    assert verdict(decision.result) == ("success", True, 5, 0)
    assert decision.dice == {}


def test_a_sure_check_may_still_be_rolled_for_its_margin(scenario):
    decision = scenario.when(CHECK, difficulty=3, dice=dice(1, 5)).then(
        mei(passed(3 + 4, margin=4, chance="99/100"))
    )

    assert decision.result["margin"] == 4


def test_an_automatic_success_counts_modifier_and_penalty_but_not_inner_force(scenario):
    auto = CHECK | {"difficulty": 3, "auto": True}
    scenario.given(damage("mei", 13))

    scenario.when(auto).then_refused("refused", "2 n'atteint pas 3")
    scenario.when(auto | {"inner_force": 1}).then_refused("refused", "2 n'atteint pas 3")
    assert scenario.when(auto | {"modifier": 1}).result["success"]


def test_no_success_is_automatic_in_an_encounter(scenario):
    scenario.given(FIGHT)

    scenario.when(CHECK | {"difficulty": 3, "auto": True, "force": True}).then_refused(
        "refused", "en pleine rencontre"
    )


@pytest.mark.parametrize("hiding", ["secret", "blind"])
def test_a_secret_or_blind_call_takes_dice(scenario, hiding):
    scenario.given(CHECK | {"type": "check.call", "difficulty": 3, hiding: True})

    scenario.when(type="check", character="mei", answer=True, auto=True).then_refused(
        "refused", "se joue aux dés"
    )


def test_an_answer_takes_its_terms_from_the_call_and_its_spends_from_the_player(game):
    terms = {"talent": "Médecine", "difficulty": "difficile", "modifier": -1}
    game.play(CHECK | terms | {"type": "check.call"})

    answer = {"type": "check", "character": "mei", "answer": True, "inner_force": 2}
    entry = game.player("mei").play(answer | {"dice": dice(0, 4)})

    assert verdict(entry["result"]) == ("success", True, 10, 1)
    assert (game.sheet("mei")["chi"], game.state()["calls"]) == (20, [])


@pytest.mark.parametrize(
    ("ours", "theirs", "usually", "when_balance_wins"),
    [
        ((0, 7), (0, 5), "mei", "mei"),
        ((0, 4), (0, 3), "mei", "mei"),
        ((0, 1), (0, 4), "peng", "peng"),
        ((0, 5), (5, 0), None, None),
        ((0, 3), (0, 1), None, None),
        ((0, 9), (1, 1), "mei", "peng"),
        ((2, 2), (0, 6), None, "mei"),
        ((3, 3), (4, 4), "peng", "peng"),
    ],
)
def test_the_better_margin_wins_an_opposition(scenario, ours, theirs, usually, when_balance_wins):
    opposed = OPPOSED | {"dice": dice(*ours) | dice(*theirs, "opponent")}
    assert scenario.when(opposed).result["winner"] == usually

    scenario.given(type="house_rules.set", rules={"balance_wins_opposition": True})

    assert scenario.when(opposed).result["winner"] == when_balance_wins


def test_an_opponent_spends_and_fumbles_on_their_own_sheet(scenario):
    opponent = OPPOSED["opponent"] | {"inner_force": 2}

    decision = scenario.when(
        OPPOSED, opponent=opponent, dice=dice(0, 5) | dice(0, 0, "opponent")
    ).then(
        mei(passed(3 + 5, margin=1, chance="51/100")),
        peng(ChiSpent(4), CheckRolled(3 + 2, "fumble", False, None, "81/100"), ChiLost(5)),
    )

    assert pick(decision.result, "opponent_outcome", "opponent_total") == ("fumble", 5)
    assert (scenario.sheet("mei")["chi"], scenario.sheet("peng")["chi"]) == (24, 9)


def test_a_player_cannot_spend_an_opponents_chi(game):
    opponent = OPPOSED["opponent"] | {"inner_force": 1}

    assert game.player("mei").refusal(OPPOSED | {"opponent": opponent}).code == "forbidden"


def test_nobody_opposes_themselves_or_the_dying(scenario):
    scenario.given(damage("peng", 19))

    scenario.when(OPPOSED).then_refused("refused", "agonie")
    scenario.when(OPPOSED | {"opponent": {"character": "mei", "aspect": "fire"}}).then_refused(
        "refused", "deux personnages différents"
    )


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "fr",
            "Mei dépense 4 Chi (force intérieure +2) et réussit son test de Bois + Médecine : "
            "11 contre 7, marge 4.",
        ),
        (
            "en",
            "Mei spends 4 Chi (inner force +2) and passes a check of Wood + Medicine: "
            "11 against 7, margin 4.",
        ),
    ],
)
def test_a_check_reads_as_a_sentence(language, text):
    fields = {"talent": "Médecine", "difficulty": 7, "inner_force": 2, "dice": dice(3, 7)}

    assert new_scenario(language=language).when(CHECK | fields).text == text


def test_the_dying_still_answer_a_call_but_spend_no_chi_on_it(scenario):
    scenario.given(damage("mei", 21))
    scenario.given(type="check.call", character="mei", aspect="resistance", difficulty=7)
    answer = {"type": "check", "character": "mei", "answer": True, "dice": dice(0, 8)}

    scenario.when(answer, inner_force=1).then_refused("refused", "agonie")
    assert verdict(scenario.when(answer).result) == ("success", True, 8, 1)
