import pytest


@pytest.mark.parametrize(
    ("formula", "sentence"),
    [
        ("2d10 # discrétion", "Le jet 2d10 # discrétion donne 11."),
        ("2d10>=7", "Le jet 2d10>=7 donne une somme de 11 : réussite."),
        ("2d10cs>=7", "Le jet 2d10cs>=7 donne 1 succès."),
    ],
)
def test_the_sentence_tells_a_sum_from_a_count(scenario, formula, sentence):
    assert scenario.when(type="roll", formula=formula, dice={"roll": [3, 8]}).text == sentence


def test_more_than_two_thousand_entered_faces_are_refused(scenario):
    decision = scenario.when(type="roll", formula="1000d2!", dice={"roll": [2] * 2001})

    decision.then_refused("bad_dice", "2000")


def test_only_an_old_entry_explodes_past_two_thousand_faces(scenario):
    roll = {"type": "roll", "formula": "1000d4x>1"}
    assert len(scenario.when(roll).dice["roll"]) <= 2000

    scenario.rules_version = 1

    assert len(scenario.when(roll).dice["roll"]) > 3000
