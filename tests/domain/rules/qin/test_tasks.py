from tests.domain.rules.qin.cast import dice, pick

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


def test_peng_forges_a_sword_by_adding_up_margins(game):
    game.play(START)
    steps = []

    for faces in [(0, 9), (1, 3), (8, 8), (0, 0), (9, 9), (9, 0), (0, 4)]:
        game.play(WORK | {"dice": dice(*faces)})
        game.play(type="time.pass", hours=3)
        steps.append(pick(game.sheet("peng")["tasks"]["épée"], "progress", "done"))

    assert steps == [(n, False) for n in (6, 6, 14, 14, 23, 29)] + [(30, True)]
    assert game.sheet("peng")["tasks"]["épée"]["hours_spent"] == 21


def test_a_task_takes_one_try_a_period_unless_forced(game):
    game.play(START)
    game.play(WORK)
    game.play(type="time.pass", hours=2)

    assert game.refusal(WORK).code == "limit_reached"
    game.play(WORK | {"force": True})
    assert game.sheet("peng")["tasks"]["épée"]["hours_spent"] == 6


def test_a_task_can_be_started_again_only_once_it_is_done(game):
    game.play(START | {"goal": 6})
    assert game.refusal(START).status == 409
    game.play(WORK | {"dice": dice(0, 9)})
    assert game.refusal(WORK | {"force": True}).status == 409

    game.play(START)

    assert pick(game.sheet("peng")["tasks"]["épée"], "progress", "goal") == (0, 30)


def test_a_task_uses_the_talent_as_it_is_now(game):
    game.play(START)
    game.play(type="character.update", character="peng", talents={"Forge": None})

    assert game.play(WORK | {"dice": dice(0, 4)})["result"]["total"] == 7
