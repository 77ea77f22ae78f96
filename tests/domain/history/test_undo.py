"""Undo and redo, and what they do to the entries that follow."""

import pytest

from domain.history import intents
from domain.history.snapshot import BLOCK_SIZE
from tests.domain.rules.qin.cast import dice, hurt, pick, set_chi, start_fight


def attack(game, character, target, yin, yang, **fields):
    return game.play(
        type="attack", character=character, target=target, dice=dice(yin, yang), **fields
    )


def reasons(plan):
    return [(conflict["seq"], conflict["reason"]) for conflict in plan["conflicts"]]


def test_a_capped_heal_is_worked_out_again_and_the_first_record_stays(game):
    blow = hurt(game, "mei", 8)
    heal = game.play(type="heal", target="mei", amount=10)
    hurt(game, "mei", 5)

    undo = game.play(type="undo", entries=[blow["seq"]])

    assert undo["result"] == {
        "kept": [],
        "moot": [],
        "flipped": [],
        "revised": [6],
        "undone": [blow["seq"]],
        "restored": [],
        "adjusted": [heal["seq"]],
        "conflicts": [],
        "changes": [],
    }
    assert game.sheet("mei")["breath"] == 16
    healed = game.entry(heal["seq"])
    assert (healed["result"], healed["now"]["result"]) == ({"healed": 8}, {"healed": 0})
    assert pick(healed, "status", "changed_by", "hash") == ("active", [undo["seq"]], heal["hash"])


def test_now_goes_away_when_nothing_differs_any_more(game):
    blow = hurt(game, "mei", 8)
    heal = game.play(type="heal", target="mei", amount=10)
    game.play(type="undo", entries=[blow["seq"]])

    game.play(type="redo")

    assert "now" not in game.entry(heal["seq"])
    assert game.entry(blow["seq"])["status"] == "active"


def test_the_past_stays_as_the_table_saw_it(game):
    blow = hurt(game, "mei", 8)
    game.play(type="undo")

    assert game.sheet("mei", at=blow["seq"])["breath"] == 13
    assert game.sheet("mei")["breath"] == 21


@pytest.fixture
def lucky_then_spent(game):
    set_chi(game, "mei", 3)
    lucky = game.play(type="check", character="mei", aspect="fire", dice=dice(7, 7))
    return lucky["seq"], game.play(type="chi.spend", character="mei", amount=6)["seq"]


def test_a_conflict_stops_with_the_plan_that_cascade_would_carry_out(game, lucky_then_spent):
    lucky, spent = lucky_then_spent

    refusal = game.refusal(type="undo", entries=[lucky])
    carried_out = game.play(type="undo", entries=[lucky], on_conflict="cascade")["result"]

    assert (refusal.code, refusal.extra["plan"]) == ("conflict", carried_out)
    assert (carried_out["undone"], reasons(carried_out)) == ([lucky, spent], [(spent, "refused")])
    assert {"character": "mei", "field": "chi", "before": 4, "after": 3} in carried_out["changes"]


def test_redo_of_an_undo_restores_all_that_it_took(game, lucky_then_spent):
    undo = game.play(type="undo", entries=[lucky_then_spent[0]], on_conflict="recompute")

    assert game.refusal(type="redo", entries=[lucky_then_spent[1]]).code == "refused"
    redo = game.play(type="redo", entries=[undo["seq"]])

    assert tuple(redo["result"]["restored"]) == lucky_then_spent
    assert game.sheet("mei")["chi"] == 4


@pytest.mark.parametrize(
    ("policy", "status", "breath"), [("cascade", "undone", 19), ("recompute", "active", 13)]
)
def test_a_verdict_that_flips_goes_or_stands_by_policy(game, policy, status, breath):
    wound = hurt(game, "mei", 13)
    miss = attack(game, "mei", "bandit", 1, 4)

    plan = game.play(type="undo", entries=[wound["seq"]], on_conflict=policy)["result"]

    assert reasons(plan) == [(miss["seq"], "verdict")]
    assert (game.entry(miss["seq"])["status"], game.sheet("bandit")["breath"]) == (status, breath)


def test_a_missing_die_is_drawn_by_the_entry_that_needs_it(game):
    game.play(type="encounter.start", characters=["mei", "peng"])
    left = game.play(type="encounter.leave", character="peng")
    round_ = game.play(type="round.start")

    preview = game.preview(type="undo", entries=[left["seq"]], on_conflict="recompute")["result"]
    undo = game.play(type="undo", entries=[left["seq"]], on_conflict="recompute")

    assert reasons(preview) == reasons(undo["result"]) == [(round_["seq"], "dice")]
    assert preview["partial"]
    assert set(undo["dice"]) == {f"{round_['seq']}/peng.yin", f"{round_['seq']}/peng.yang"}
    now = game.entry(round_["seq"])["now"]["dice"]
    assert now["mei.yin"] == round_["dice"]["mei.yin"]
    assert now["peng.yin"] == undo["dice"][f"{round_['seq']}/peng.yin"]


def test_a_die_no_longer_used_is_kept_for_when_it_is_needed_again(game):
    game.play(type="encounter.start", characters=["mei"])
    joined = game.play(type="encounter.join", character="peng")
    round_ = game.play(type="round.start")

    game.play(type="undo", entries=[joined["seq"]])
    assert set(game.entry(round_["seq"])["now"]["dice"]) == {"mei.yin", "mei.yang"}
    redo = game.play(type="redo")

    assert redo["dice"] == {}
    assert "now" not in game.entry(round_["seq"])


def test_a_defence_goes_and_comes_back_with_its_attack(game):
    swing = attack(game, "bandit", "mei", 1, 7)
    parry = game.play(type="defend", character="mei", dice=dice(1, 2))

    plan = game.play(type="undo", entries=[swing["seq"]])["result"]
    assert (plan["undone"], plan["conflicts"]) == ([swing["seq"], parry["seq"]], [])
    game.play(type="redo")

    assert (game.sheet("mei")["breath"], game.state()["pending"]) == (10, [])


def test_undoing_a_defence_leaves_its_blow_waiting(game):
    swing = attack(game, "bandit", "mei", 1, 7)
    game.play(type="defend", character="mei", decline=True)

    game.play(type="undo")

    assert [blow["entry"] for blow in game.state()["pending"]] == [swing["seq"]]


def test_a_round_that_a_waiting_blow_would_now_stop_is_forced(game):
    start_fight(game)
    attack(game, "bandit", "mei", 1, 7)
    parry = game.play(type="defend", character="mei", dice=dice(0, 9))
    round_ = game.play(type="round.start")

    plan = game.play(type="undo", entries=[parry["seq"]])["result"]

    assert (plan["conflicts"], plan["adjusted"]) == ([], [round_["seq"]])
    assert game.entry(round_["seq"])["now"]["command"]["force"] is True
    assert game.sheet("mei")["breath"] == 10


def test_a_once_per_limit_is_a_conflict_and_not_bookkeeping(game):
    set_chi(game, "mei", 3)
    game.play(type="meditate", character="mei", dice=dice(1, 2))
    hour = game.play(type="time.pass", hours=1)
    again = game.play(type="meditate", character="mei", dice=dice(1, 2))

    plan = game.preview(type="undo", entries=[hour["seq"]])["result"]

    assert reasons(plan) == [(again["seq"], "refused")]


def test_a_rewind_takes_everything_after_its_mark(game):
    before = game.state()
    start_fight(game)
    game.play(type="character.create", name="Lu", aspects=game.sheet("mei")["aspects"])
    game.play(type="character.update", character="mei", name="Mei Lin")

    game.play(type="undo", since=before["seq"])

    assert game.state() | {"seq": 0} == before | {"seq": 0}


def test_plain_undo_walks_back_and_plain_redo_forward(game):
    seqs = [hurt(game, "mei", amount)["seq"] for amount in (1, 2, 4)]

    undone = [game.play(type="undo")["result"]["undone"] for _ in seqs]
    restored = [game.play(type="redo")["result"]["restored"] for _ in seqs]

    assert undone[::-1] == restored == [[seq] for seq in seqs]
    assert game.refusal(type="redo").detail == "Il n'y a rien à rétablir."


def test_a_change_is_followed_across_many_checkpoints(game):
    first = hurt(game, "mei", 3)
    game.play_all([{"type": "note", "text": "…"}] * (2 * BLOCK_SIZE + 10))
    second = hurt(game, "mei", 4)
    game.play_all([{"type": "note", "text": "…"}] * BLOCK_SIZE)

    game.play(type="undo", entries=[first["seq"]])
    game.play(type="amend", entry=second["seq"], changes={"amount": 1})

    assert game.sheet("mei")["breath"] == 20
    assert game.sheet("mei", at=second["seq"] + BLOCK_SIZE)["breath"] == 14


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"type": "undo", "entries": [1]}, "refused"),
        ({"type": "undo", "entries": [5]}, "refused"),
        ({"type": "undo", "entries": [6]}, "refused"),
        ({"type": "undo", "entries": [7]}, "unknown_name"),
        ({"type": "undo", "entries": [0]}, "invalid"),
        ({"type": "undo", "entries": [True]}, "invalid"),
        ({"type": "undo", "entries": [2], "since": 2}, "invalid"),
        ({"type": "undo", "since": 6}, "refused"),
        ({"type": "undo", "before": 2}, "invalid"),
        ({"type": "undo", "dice": {"yin": 1}}, "bad_dice"),
        ({"type": "undo", "if_seq": 5}, "stale"),
        ({"type": "redo", "entries": [2]}, "refused"),
    ],
)
def test_what_cannot_be_undone_is_refused(game, command, code):
    hurt(game, "mei", 1)
    assert game.play(type="undo")["seq"] == 6

    assert game.refusal(command).code == code


def test_a_change_reaches_only_so_far_back(game, monkeypatch):
    monkeypatch.setattr(intents, "FURTHEST_REACH", 3)
    seqs = [hurt(game, "mei", 1)["seq"] for _ in range(4)]

    assert game.refusal(type="undo", entries=seqs[:1]).code == "too_far_back"
    assert game.play(type="undo", entries=seqs[1:2])["result"]["undone"] == seqs[1:2]


def test_a_redo_that_lacks_its_character_is_refused_by_the_state(game):
    blow = hurt(game, "peng", 1)["seq"]
    game.play(type="undo", entries=[3], on_conflict="cascade")

    refusal = game.refusal(type="redo", entries=[blow])

    assert refusal.code == "refused"
    assert refusal.detail == (
        "L'entrée 5 ne peut pas être rétablie. "
        "Le personnage « peng » n'existe pas à ce moment de la partie."
    )
