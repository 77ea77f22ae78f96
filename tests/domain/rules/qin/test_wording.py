import pytest

from tests.domain.rules.qin.cast import dice, hurt


@pytest.mark.parametrize(
    ("command", "done", "failed"),
    [
        ({"type": "first_aid"}, "se donne les premiers soins", "ne parvient pas à se panser"),
        ({"type": "treat"}, "soigne ses propres blessures", "ne parvient pas à se soigner"),
        ({"type": "acupuncture"}, "se pose des aiguilles", "se pose en vain des aiguilles"),
        ({"type": "diagnose", "affliction": "toux"}, "identifie son propre mal", "s'examine"),
    ],
)
def test_a_doctor_who_is_their_own_patient_is_named_once(game, command, done, failed):
    hurt(game, "mei", 9)
    game.play(type="afflict", target="mei", affliction="toux", virulence=7)
    care = command | {"character": "mei", "target": "mei", "force": True}

    assert game.play(care, dice=dice(0, 1), modifier=-9)["text"].startswith(f"Mei {failed}")
    assert game.play(care, dice=dice(0, 9))["text"].startswith(f"Mei {done}")


def test_a_second_try_on_oneself_is_refused_in_good_french(game):
    care = {"type": "treat", "character": "mei", "target": "mei"}
    game.play(care)

    assert game.refusal(care).phrase.say("fr") == "Mei a déjà tenté de se soigner aujourd'hui."


def test_an_automatic_success_is_said_once(game):
    entry = game.play(type="check", character="mei", aspect="wood", difficulty=3, auto=True)

    assert entry["text"] == "Mei fait un test de Bois : réussite automatique."


def test_the_chi_that_an_npc_calls_on_is_counted_for_the_gm_alone(game):
    entry = game.play(type="chi.spend", character="bandit", amount=2)

    assert entry["text"] == "Bandit fait appel à son Chi : 2 points."
    assert game.player("mei").entry(entry["seq"])["text"] == "Bandit fait appel à son Chi."


@pytest.mark.parametrize(
    ("text", "told"),
    [("Elle court", "Mei agit : Elle court."), ("Fuir !", "Mei agit : Fuir !"), ("", "Mei agit.")],
)
def test_an_action_ends_on_one_stop(game, text, told):
    assert game.play(type="act", character="mei", text=text)["text"] == told
