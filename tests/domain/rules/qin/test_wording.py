import pytest

from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import dice


@pytest.mark.parametrize(
    ("command", "done", "failed"),
    [
        ({"type": "first_aid"}, "se donne les premiers soins", "ne parvient pas à se panser"),
        ({"type": "treat"}, "soigne ses propres blessures", "ne parvient pas à se soigner"),
        ({"type": "acupuncture"}, "se pose des aiguilles", "se pose en vain des aiguilles"),
        ({"type": "diagnose", "affliction": "toux"}, "identifie son propre mal", "s'examine"),
    ],
)
def test_a_doctor_who_is_their_own_patient_is_named_once(scenario, command, done, failed):
    scenario.given(damage("mei", 9))
    scenario.given(type="afflict", target="mei", affliction="toux", virulence=7)
    care = command | {"character": "mei", "target": "mei", "force": True}

    assert scenario.when(care, dice=dice(0, 1), modifier=-9).text.startswith(f"Mei {failed}")
    assert scenario.when(care, dice=dice(0, 9)).text.startswith(f"Mei {done}")


def test_a_second_try_on_oneself_is_refused_in_good_french(scenario):
    care = {"type": "treat", "character": "mei", "target": "mei"}
    scenario.given(care)

    refusal = scenario.when(care).then_refused("limit_reached")

    assert refusal.phrase.say("fr") == "Mei a déjà tenté de se soigner aujourd'hui."


def test_an_automatic_success_is_said_once(scenario):
    decision = scenario.when(type="check", character="mei", aspect="wood", difficulty=3, auto=True)

    assert decision.text == "Mei fait un test de Bois : réussite automatique."


def test_the_chi_that_an_npc_calls_on_is_counted_for_the_gm_alone(scenario):
    decision = scenario.when(type="chi.spend", character="bandit", amount=2)

    assert decision.text == "Bandit fait appel à son Chi : 2 points."
    assert decision.redacted["text"] == "Bandit fait appel à son Chi."


@pytest.mark.parametrize(
    ("text", "told"),
    [("Elle court", "Mei agit : Elle court."), ("Fuir !", "Mei agit : Fuir !"), ("", "Mei agit.")],
)
def test_an_action_ends_on_one_stop(scenario, text, told):
    assert scenario.when(type="act", character="mei", text=text).text == told
