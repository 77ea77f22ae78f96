"""Amending, rerolling, slipping in, and contests."""

import pytest

from tests.domain.rules.qin.cast import dice, hurt, pick, start_fight

SWING = {"type": "attack", "character": "mei", "target": "bandit"}


def faces(dice):
    return {name: [die["face"] for die in rolled] for name, rolled in dice.items()}


def test_an_amendment_keeps_the_dice_that_it_does_not_give(game):
    swing = game.play(SWING, dice=dice(2, 5))

    amend = game.play(type="amend", entry=swing["seq"], dice={"yang": 9})

    amended = game.entry(swing["seq"])
    assert (amended["status"], amend["result"]["adjusted"]) == ("amended", [swing["seq"]])
    assert faces(amended["dice"]) == {"yin": [2], "yang": [5]}
    assert faces(amended["now"]["dice"]) == {"yin": [2], "yang": [9]}
    assert game.sheet("bandit")["breath"] == 9


def test_null_removes_a_field_and_a_new_verdict_is_no_conflict(game):
    swing = game.play(SWING, inner_force=1, dice=dice(3, 5))

    amend = game.play(type="amend", entry=swing["seq"], changes={"inner_force": None})

    assert (swing["result"]["hit"], amend["result"]["conflicts"]) == (True, [])
    assert game.entry(swing["seq"])["now"]["command"] == SWING
    assert (game.sheet("mei")["chi"], game.sheet("bandit")["breath"]) == (24, 19)


def test_a_reroll_draws_with_its_own_secret_and_cannot_stop(game):
    swing = game.play(SWING, dice=dice(2, 5))
    reroll = {"type": "amend", "entry": swing["seq"], "reroll": True}

    assert game.refusal(reroll, on_conflict="stop").extra == {"field": "on_conflict"}
    entry = game.play(reroll)

    assert set(entry["dice"]) == {f"{swing['seq']}/yin", f"{swing['seq']}/yang"}
    assert "secret" in entry["proof"]
    assert game.entry(swing["seq"])["now"]["dice"]["yin"] == entry["dice"][f"{swing['seq']}/yin"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, "invalid"),
        ({"changes": {"type": "check"}}, "invalid"),
        ({"changes": {"hidden": True}}, "invalid"),
        ({"changes": {"colour": "red"}}, "invalid"),
        ({"changes": {"target": None}}, "invalid"),
        ({"dice": {"yin": 11}}, "bad_dice"),
        ({"dice": {"d20": 1}}, "bad_dice"),
        ({"changes": {"inner_force": 9}}, "refused"),
        ({"changes": {"inner_force": 9}, "reroll": True}, "refused"),
    ],
)
def test_a_bad_amendment_changes_nothing(game, fields, code):
    swing = game.play(SWING)

    assert game.refusal(type="amend", entry=swing["seq"], **fields).code == code


def test_an_id_survives_the_amendment_of_its_name(game):
    hurt(game, "Mei", 1)

    game.play(type="amend", entry=2, changes={"name": "Mai"})

    assert pick(game.sheet("mai"), "id", "name", "breath") == ("mei", "Mai", 20)


def test_a_miss_that_becomes_a_hit_does_not_wait(game):
    miss = game.play(type="attack", character="bandit", target="mei", dice=dice(1, 5))

    game.play(type="amend", entry=miss["seq"], changes={"modifier": 1})

    assert game.entry(miss["seq"])["now"]["command"]["defence"] == "passive"
    assert (game.state()["pending"], game.sheet("mei")["breath"]) == ([], 12)


def test_commands_slipped_in_at_one_place_keep_their_order(game):
    mark = game.play(type="note", text="Le soir tombe.")

    blow = game.play(type="damage", target="mei", amount=5, before=mark["seq"])
    heal = game.play(type="heal", target="mei", amount=9, before=mark["seq"])

    assert (heal["before"], heal["result"]) == (mark["seq"], {"healed": 5})
    assert "before" not in heal["command"]
    assert game.refusal(type="note", text="Non", before=blow["seq"]).code == "invalid"
    assert game.refusal(type="note", text="Non", before=1).code == "invalid"


def test_a_slipped_command_over_budget_is_forced_in_its_now_only(game):
    start_fight(game)
    for _ in range(2):
        game.play(type="act", character="mei")
    round_ = game.play(type="round.start")

    slipped = game.play(type="act", character="mei", before=round_["seq"])

    assert "force" not in slipped["command"]
    assert slipped["now"]["command"]["force"] is True


def test_a_slipped_command_cannot_name_who_was_not_there_yet(game):
    assert "peng" in game.refusal(type="damage", target="Peng", amount=1, before=3).detail.lower()


def test_a_contest_stays_open_until_it_is_ruled_on(game):
    fumble = game.play(type="check", character="mei", aspect="wood", dice=dice(0, 0))
    player = game.player("peng")

    contest = player.play(type="contest", entry=fumble["seq"], reason="Dé cassé")
    assert player.state()["contests"] == [
        {"entry": fumble["seq"], "by": contest["by"], "reason": "Dé cassé"}
    ]
    game.play(type="ruling", entry=fumble["seq"], decision="amend", dice={"yang": 6})

    assert (game.state()["contests"], game.sheet("mei")["chi"]) == ([], 24)
    assert game.refusal(type="ruling", entry=fumble["seq"], decision="stands").code == "refused"


def test_undoing_a_contested_entry_closes_the_contest_for_good(game):
    blow = hurt(game, "mei", 3)
    game.play(type="contest", entry=blow["seq"])

    game.play(type="undo")
    game.play(type="redo")

    assert game.state()["contests"] == []


def test_a_ruling_in_conflict_leaves_the_contest_open(game):
    hurt(game, "peng", 1)
    game.play(type="contest", entry=3)

    assert game.refusal(type="ruling", entry=3, decision="undo").code == "conflict"
    assert len(game.state()["contests"]) == 1


def test_a_misspelt_field_is_not_removed_in_silence(game):
    swing = game.play(SWING, inner_force=1, dice=dice(3, 5))

    refusal = game.refusal(type="amend", entry=swing["seq"], changes={"iner_force": None})

    assert refusal.code == "invalid"
    assert "inner_force" in refusal.detail
