from domain.campaign import TimePassed
from domain.rules.qin.tasks import TaskStarted, TaskWaited, TaskWorked
from tests.domain.rules.qin.cast import dice, peng, pick
from tests.support.scenario import campaign, passed

START = {
    "type": "task.start",
    "character": "peng",
    "task": "épée",
    "aspect": "metal",
    "talent": "Forge",
    "difficulty": 9,
    "goal": 30,
    "hours": 3,
}
WORK = {"type": "task.work", "character": "peng", "task": "epee"}


def test_peng_forges_a_sword_by_adding_up_margins(scenario):
    scenario.given(START)
    steps = []

    for faces in [(0, 9), (1, 3), (8, 8), (0, 0), (9, 9), (9, 0), (0, 4)]:
        scenario.given(WORK | {"dice": dice(*faces)})
        scenario.given(type="time.pass", hours=3)
        steps.append(pick(scenario.sheet("peng")["tasks"]["épée"], "progress", "done"))

    assert steps == [(n, False) for n in (6, 6, 14, 14, 23, 29)] + [(30, True)]
    assert scenario.sheet("peng")["tasks"]["épée"]["hours_spent"] == 21


def test_a_task_takes_one_try_a_period_unless_forced(scenario):
    scenario.when(START).then(
        peng(TaskStarted("épée", "metal", ("Forge",), difficulty=9, goal=30, hours=3))
    )
    scenario.when(WORK, dice=dice(0, 9)).then(
        peng(passed(3 + 3 + 9, margin=6, chance="13/20")),
        peng(TaskWorked("épée", None, progress=6, hours=3)),
    )
    scenario.when(type="time.pass", hours=2).then(
        campaign(TimePassed(2)), peng(TaskWaited("épée", None, hours=2))
    )

    scenario.when(WORK).then_refused("limit_reached")
    scenario.when(WORK | {"force": True}).accepted()
    assert scenario.sheet("peng")["tasks"]["épée"]["hours_spent"] == 6


def test_a_task_can_be_started_again_only_once_it_is_done(scenario):
    scenario.given(START | {"goal": 6})
    scenario.when(START).then_refused("refused", "travaille déjà")
    scenario.given(WORK | {"dice": dice(0, 9)})
    scenario.when(WORK | {"force": True}).then_refused("refused", "déjà achevé")

    scenario.when(START).accepted()

    assert pick(scenario.sheet("peng")["tasks"]["épée"], "progress", "goal") == (0, 30)


def test_a_task_uses_the_talent_as_it_is_now(scenario):
    scenario.given(START)
    scenario.given(type="character.update", character="peng", talents={"Forge": None})

    assert scenario.when(WORK | {"dice": dice(0, 4)}).result["total"] == 7
