import pytest

from domain.campaign import TimePassed
from domain.rules.qin.chi import ChiRegained, ChiSpent
from domain.rules.qin.recovery import Meditated, MeditationRenewed, RestCarried
from tests.domain.mechanics.commands import damage
from tests.domain.rules.qin.cast import FIGHT, chi_at, dice, mei, peng
from tests.support.scenario import campaign, passed

MEDITATE = {"type": "meditate", "character": "mei"}


@pytest.mark.parametrize(("rest", "healed"), [("full", 14), ("light", 7), ("none", 2)])
@pytest.mark.parametrize("nights", [[14], [1] * 14, [3, 5, 6]], ids=["once", "nightly", "uneven"])
def test_rest_heals_a_box_a_night_every_two_days_or_every_week(scenario, rest, healed, nights):
    scenario.given(damage("mei", 20))

    for count in nights:
        scenario.given(type="time.pass", nights=count, rest=rest)

    assert scenario.sheet("mei")["breath"] == 1 + healed


def test_part_of_a_box_is_lost_once_healed_and_never_saved_up(scenario):
    scenario.given(damage("mei", 1))
    scenario.when(type="time.pass", nights=1, rest="light").then(
        campaign(TimePassed(24)), mei(RestCarried(fourteenths=7))
    )
    scenario.given(type="heal", target="mei", amount=1)
    scenario.given(type="time.pass", nights=1, rest="light")
    scenario.given(damage("mei", 1))

    scenario.when(type="time.pass", nights=1, rest="light").accepted()

    assert scenario.sheet("mei")["breath"] == 20


def test_the_dying_do_not_heal_by_themselves(scenario):
    scenario.given(damage("mei", 21))

    scenario.when(type="time.pass", days=30, rest="full").accepted()

    assert scenario.sheet("mei")["breath"] == 0


def test_each_hour_of_sleep_gives_a_point_of_chi_up_to_the_maximum(scenario):
    scenario.given(chi_at("mei", 2), chi_at("peng", 17))

    scenario.when(type="time.pass", hours=9, sleep=5).then(
        campaign(TimePassed(9)), mei(ChiRegained(5)), peng(ChiRegained(1))
    )

    assert (scenario.sheet("mei")["chi"], scenario.sheet("peng")["chi"]) == (7, 18)


@pytest.mark.parametrize(
    ("character", "faces", "chi"),
    [
        ("mei", (0, 8), 13),
        ("mei", (0, 1), 8),
        ("mei", (1, 1), 24),
        ("mei", (0, 0), 3),
        ("peng", (0, 8), 11),
    ],
)
def test_meditation_regains_the_margin_or_everything_on_a_balance(scenario, character, faces, chi):
    scenario.given(chi_at(character, 8))

    scenario.when(type="meditate", character=character, dice=dice(*faces)).accepted()

    assert scenario.sheet(character)["chi"] == chi


def test_meditation_takes_an_hour(scenario):
    scenario.given(mei(ChiSpent(10)))
    scenario.when(MEDITATE, dice=dice(0, 8)).then(
        mei(Meditated(), passed(3 + 1 + 8, margin=5, chance="13/20"), ChiRegained(5))
    )
    scenario.when(MEDITATE).then_refused("limit_reached")

    scenario.when(type="time.pass", hours=1).then(campaign(TimePassed(1)), mei(MeditationRenewed()))

    assert scenario.when(MEDITATE, dice=dice(0, 8)).result["success"]


def test_nobody_meditates_in_an_encounter(scenario):
    scenario.given(FIGHT)

    scenario.when(MEDITATE | {"force": True}).then_refused("refused", "en pleine rencontre")
