"""A scenario fails when it should, and says why."""

import pytest

from domain.campaign import NoteWritten, SessionEnded, SessionStarted
from domain.errors import Refused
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
