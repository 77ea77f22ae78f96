"""Sessions, the clock, encounters, conditions, called checks and waiting blows."""

import pytest

from tests.domain.rules.qin.cast import dice, hurt, pick, start_fight


def test_entries_belong_to_the_session_that_is_open(game):
    played = [
        game.play(command)["session"]
        for command in (
            {"type": "note", "text": "Prologue"},
            {"type": "session.start"},
            {"type": "session.start", "title": "On avait oublié de clore"},
            {"type": "session.end"},
            {"type": "note", "text": "Épilogue"},
        )
    ]

    assert played == [None, 1, 2, 2, None]
    assert game.refusal(type="session.end").status == 409


@pytest.mark.parametrize(
    ("span", "clock"),
    [({"hours": 20}, (2, 1)), ({"days": 2, "hours": 1}, (3, 6)), ({"nights": 2}, (3, 0))],
)
def test_the_clock_moves_by_hours_days_or_dawns(game, span, clock):
    game.play(type="time.pass", hours=5)

    game.play(type="time.pass", **span)

    assert pick(game.state()["clock"], "day", "hour") == clock


@pytest.mark.parametrize("span", [{}, {"days": 3661}, {"nights": 1, "hours": 1}, {"hours": -1}])
def test_a_span_of_time_must_make_sense(game, span):
    assert game.refusal(type="time.pass", **span).status == 422


def test_time_stands_still_and_no_second_encounter_opens_during_one(game):
    start_fight(game)

    assert game.refusal(type="time.pass", hours=1).status == 409
    assert game.refusal(type="encounter.start", characters=["mei"]).status == 409


def test_the_turn_skips_who_has_played_and_who_cannot_act(game):
    start_fight(game)
    hurt(game, "mei", 99)

    assert game.play(type="turn.end")["command"]["character"] == "bandit"
    assert game.state()["encounter"]["turn"] == "peng"
    game.play(type="turn.end")
    assert game.state()["encounter"]["turn"] is None
    assert set(game.play(type="round.start")["dice"]) >= {"mei.yin", "mei.yang"}


def test_who_joins_takes_their_place_in_the_order_with_a_full_budget(game):
    game.play(type="encounter.start", characters=["mei"], dice=dice(1, 2, "mei"))

    game.play(type="encounter.join", character="peng", dice=dice(0, 9, "peng"))

    assert (game.state()["encounter"]["order"], game.sheet("peng")["actions"]) == (
        ["peng", "mei"],
        3,
    )


def test_a_condition_lasts_its_rounds_or_the_encounter(game):
    start_fight(game)
    apply = {"type": "condition.apply", "target": "mei"}
    game.play(apply, condition="Éblouie", rounds=1)
    game.play(apply, condition="Sonnée", rounds=9)
    game.play(apply, condition="Maudite", level=2)

    game.play(type="round.start")
    assert list(game.sheet("mei")["conditions"]) == ["Éblouie", "Sonnée", "Maudite"]
    game.play(type="round.start")
    assert list(game.sheet("mei")["conditions"]) == ["Sonnée", "Maudite"]
    game.play(type="encounter.end")
    assert game.sheet("mei")["conditions"] == {"Maudite": 2}
    game.play(type="condition.remove", target="mei", condition="maudite")
    assert game.sheet("mei")["conditions"] == {}


def test_a_call_replaces_the_last_and_is_answered_once(game):
    call = {"type": "check.call", "aspect": "wood"}
    game.play(call, characters=["mei", "peng"], difficulty=13)
    game.play(call, character="mei", difficulty=5, modifier=1)
    answer = {"type": "check", "character": "mei", "answer": True}

    assert game.refusal(answer, difficulty=3).status == 422
    entry = game.play(answer, inner_force=1, dice=dice(1, 2))

    assert pick(entry["result"], "total", "margin") == (6, 1)
    assert game.refusal(answer).status == 409
    game.play(type="check.cancel", character="peng")
    assert game.state()["calls"] == []


@pytest.fixture
def blow(game):
    start_fight(game)
    return game.play(type="attack", character="bandit", target="mei", dice=dice(1, 7))


@pytest.mark.parametrize(
    "command",
    [
        {"type": "attack", "character": "peng", "target": "mei", "dice": dice(0, 0)},
        {"type": "encounter.leave", "character": "mei"},
        {"type": "round.start"},
        {"type": "encounter.end"},
    ],
)
def test_a_waiting_blow_holds_things_up_until_it_is_forced_to_land(game, blow, command):
    assert pick(blow["result"], "hit", "pending", "damage") == (None, True, 0)
    assert game.refusal(command).code == "blow_waiting"

    game.play(command, force=True)

    assert (game.state()["pending"], game.sheet("mei")["breath"]) == ([], 10)


def test_a_blow_lands_by_itself_once_its_target_cannot_defend(game, blow):
    game.play(type="act", character="mei")
    assert game.state()["pending"]

    game.play(type="act", character="mei")

    assert (game.state()["pending"], game.sheet("mei")["breath"]) == ([], 10)


def test_a_gm_settles_attack_and_defence_in_one_command(game):
    faces = dice(1, 7) | dice(0, 9, "defence")

    entry = game.play(type="attack", character="bandit", target="mei", defence="active", dice=faces)

    assert pick(entry["result"], "success", "hit", "pending") == (True, False, False)


def test_a_house_rule_goes_back_to_its_default_with_null(game):
    game.play(type="house_rules.set", rules={"players_enter_dice": False})
    assert game.state()["house_rules"]["players_enter_dice"] is False

    game.play(type="house_rules.set", rules={"players_enter_dice": None})

    assert game.state()["house_rules"]["players_enter_dice"] is True


def test_a_face_to_spare_is_ignored_unless_it_is_off_the_die(game):
    roll = {"type": "roll", "formula": "1d8+1d4"}

    assert game.play(roll, dice={"roll": [2, 3, 8]})["result"] == {"total": 5}
    assert game.refusal(roll, dice={"roll": [2, 3, 9]}).code == "bad_dice"
