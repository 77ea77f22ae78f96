"""A scenario fails when it should and says why, and it agrees with the service."""

import pytest

from domain.campaign import NoteWritten, SessionEnded, SessionStarted
from domain.errors import Refused
from tests.domain.mechanics.commands import give
from tests.domain.rules.qin.cast import FIGHT, dice, new_game, new_scenario, pick
from tests.support.scenario import Scenario, campaign, character

Failed = pytest.fail.Exception


def test_other_events_fail_with_a_diff():
    decision = Scenario("qin").given(type="session.start").when(type="session.start")

    with pytest.raises(Failed) as failure:
        decision.then(campaign(SessionEnded(1), NoteWritten("Il neige.")))

    assert str(failure.value).splitlines()[1:] == [
        "  campaign(SessionEnded(number=1))",
        "- campaign(NoteWritten(text='Il neige.'))",
        "+ campaign(SessionStarted(number=2, title=None))",
    ]


def test_the_right_event_on_another_stream_fails():
    with pytest.raises(Failed, match="- mei"):
        Scenario("qin").when(type="session.start").then(character("mei")(SessionStarted(1, None)))


@pytest.mark.parametrize(
    ("type_", "code", "reason"),
    [
        ("session.start", "refused", ""),
        ("session.end", "invalid", "séance"),
        ("session.end", "refused", "rencontre"),
    ],
)
def test_a_refusal_must_come_with_its_code_and_its_reason(type_, code, reason):
    with pytest.raises(Failed, match=f"Expected {code}"):
        Scenario("qin").when(type=type_).then_refused(code, reason)


def test_a_refusal_that_nobody_expects_is_raised():
    with pytest.raises(Refused):
        Scenario("qin").given(type="session.end")
    with pytest.raises(Refused):
        Scenario("qin").when(type="session.end").then()


def test_a_scenario_reaches_the_state_that_the_service_shows():
    scenario, game = new_scenario(), new_game()
    for command in [
        {"type": "house_rules.set", "rules": {"players_enter_dice": False}},
        {"type": "time.pass", "hours": 29},
        FIGHT,
        give("mei", "Maudite", 2),
        {"type": "character.retire", "character": "peng", "dead": True},
        {"type": "check.call", "character": "bandit", "aspect": "wood"},
        {"type": "attack", "character": "bandit", "target": "mei", "dice": dice(1, 7)},
        {"type": "turn.end"},
    ]:
        assert scenario.when(command).text == game.play(command)["text"]

    state = game.state()

    assert state["characters"] == {id_: scenario.sheet(id_) for id_ in ("mei", "peng", "bandit")}
    assert pick(state["encounter"], "order", "turn") == (scenario.order, scenario.turn)
    assert state["house_rules"] == scenario.world.campaign.house_rules
    assert state["clock"] == {"day": 2, "hour": 5}
    assert [call["entry"] for call in state["calls"]] == [call.entry for call in scenario.calls]
    assert [blow["total"] for blow in state["pending"]] == [scenario.waiting_blows[0].total]
