"""`on_conflict: keep`: what was told at the table stands."""

import pytest

from rouleau.application.queries import reading
from tests.domain.rules.qin.cast import hurt

CLIMB = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 7}
BARELY = {"yin": 1, "yang": 5}
"""With Mei's Wood of 3 it makes 7, or 6 once she has taken 13 damage."""
BANDIT_HITS = {
    "type": "attack",
    "character": "bandit",
    "target": "mei",
    "dice": {"yin": 1, "yang": 8},
}
PARRY = {"type": "defend", "character": "mei", "dice": {"yin": 0, "yang": 9}}


def undo(game, *entries, policy="keep", **fields):
    seqs = [entry["seq"] for entry in entries]
    return game.play(type="undo", entries=seqs, on_conflict=policy, **fields)["result"]


def now(game, entry):
    found = game.entry(entry["seq"])
    return found.get("now", found)


@pytest.fixture
def failed_climb(game):
    return hurt(game, "mei", 13), game.play(CLIMB, dice=BARELY)


def test_a_verdict_stands_while_its_numbers_follow(game, failed_climb):
    blow, climb = failed_climb

    plan = undo(game, blow)

    kept = now(game, climb)
    assert kept["command"] == climb["command"] | {"verdict": "failure"}
    assert kept["result"] == {"outcome": "failure", "success": False, "total": 7, "margin": -1}
    assert kept["text"].endswith("(Verdict fixé par le MJ.)")
    assert kept["events"][0]["chance"] is None
    assert plan["kept"] == plan["adjusted"] == plan["revised"] == [climb["seq"]]
    assert [(one["seq"], one["reason"]) for one in plan["conflicts"]] == [(climb["seq"], "verdict")]


def test_a_waiver_that_is_no_longer_needed_is_dropped_and_a_redo_puts_it_back(game):
    blow = hurt(game, "mei", 13)
    climb = game.play(CLIMB, dice=BARELY)
    second = game.play(type="damage", target="mei", amount=1, before=climb["seq"])
    undo(game, blow)
    game.play(type="amend", entry=second["seq"], changes={"amount": 2})
    kept = now(game, climb)
    assert kept["command"]["verdict"] == "failure"
    heavy = game.play(type="damage", target="mei", amount=12, before=climb["seq"])
    assert "verdict" not in now(game, climb)["command"]

    undo(game, heavy)
    assert now(game, climb) == kept


def test_a_redo_gives_back_a_waiver_that_its_undo_dropped(game):
    hurt(game, "mei", 13)
    climb = game.play(CLIMB, dice=BARELY)
    heal = game.play(type="heal", target="mei", amount=13, before=climb["seq"], on_conflict="keep")
    kept = now(game, climb)

    assert undo(game, heal, policy="stop")["conflicts"] == []
    assert "now" not in game.entry(climb["seq"])
    assert game.play(type="redo")["result"]["conflicts"] == []
    assert now(game, climb) == kept


def test_a_verdict_that_the_gm_sent_stays_until_it_is_removed(game):
    blow, climb = hurt(game, "mei", 13), game.play(CLIMB, dice=BARELY, verdict="success")

    assert undo(game, blow)["kept"] == []
    assert now(game, climb)["command"]["verdict"] == "success"
    game.play(type="amend", entry=climb["seq"], changes={"verdict": None})
    assert "verdict" not in now(game, climb)["command"]


def test_an_amendment_leaves_a_kept_verdict_unless_it_removes_it(game, failed_climb):
    blow, climb = failed_climb
    undo(game, blow)

    plan = game.play(type="amend", entry=climb["seq"], changes={"modifier": 3})["result"]
    assert (plan["flipped"], now(game, climb)["result"]["total"]) == ([], 10)

    amended = game.play(type="amend", entry=climb["seq"], changes={"verdict": None})
    assert amended["result"]["flipped"] == [climb["seq"]]
    assert f"Le verdict change pour l'entrée {climb['seq']}." in amended["text"]


def test_a_reroll_is_not_bound_by_a_kept_verdict(game, failed_climb):
    blow, climb = failed_climb
    undo(game, blow)

    game.play(type="amend", entry=climb["seq"], reroll=True, dice={"yin": 0, "yang": 9})

    assert now(game, climb)["result"]["success"] is True


def test_an_amended_entry_keeps_its_own_verdict_only_by_choice(game, failed_climb):
    seq = failed_climb[1]["seq"]
    amend = {"type": "amend", "entry": seq, "changes": {"modifier": 2}, "on_conflict": "keep"}

    assert game.preview(amend)["result"]["flipped"] == [seq]
    plan = game.play(amend, choices={str(seq): "keep"})["result"]
    assert (plan["flipped"], plan["kept"]) == ([], [seq])


def test_a_miss_that_would_now_hit_deals_nothing(game):
    blow = hurt(game, "mei", 13)
    hit = game.play(BANDIT_HITS, character="mei", target="bandit", dice={"yin": 1, "yang": 9})
    modifier = -hit["result"]["margin"] - 1
    game.play(type="amend", entry=hit["seq"], changes={"modifier": modifier})

    assert undo(game, blow)["kept"] == [hit["seq"]]
    assert (now(game, hit)["result"]["hit"], game.sheet("bandit")["breath"]) == (False, 19)


def test_a_parry_outlives_an_entry_that_now_fells_the_defender(game):
    hurt(game, "mei", 15)
    heal = game.play(type="heal", target="mei", amount=15)
    game.play(BANDIT_HITS)
    fall = hurt(game, "mei", 6)
    parry = game.play(PARRY)

    assert game.preview(type="undo", entries=[heal["seq"]])["result"]["undone"][1:] == [
        parry["seq"]
    ]
    plan = undo(game, heal, policy="stop", choices={str(parry["seq"]): "keep"})

    assert (plan["undone"], plan["kept"]) == ([heal["seq"]], [fall["seq"], parry["seq"]])
    assert now(game, parry)["result"]["hit"] is False


def test_a_blow_that_nobody_answered_just_lands_sooner(game):
    hurt(game, "mei", 21)
    heal = game.play(type="heal", target="mei", amount=21)
    game.play(BANDIT_HITS)

    assert undo(game, heal)["kept"] == []
    assert game.state()["pending"] == []


def test_the_defence_of_an_undone_attack_is_moot(game):
    attack, parry = game.play(BANDIT_HITS), game.play(PARRY)

    plan = undo(game, attack)

    assert (plan["moot"], plan["undone"]) == ([parry["seq"]], [attack["seq"], parry["seq"]])


def test_an_answer_is_moot_without_its_call_even_if_an_older_one_waits(game):
    call = {"type": "check.call", "character": "mei", "aspect": "wood", "difficulty": 7}
    _, latest = game.play(call), game.play(call)
    answer = game.play(type="check", character="mei", answer=True, dice=BARELY)

    assert undo(game, latest)["moot"] == [answer["seq"]]


def test_what_the_rules_still_refuse_is_undone_and_is_not_moot(game):
    game.play(type="encounter.start", characters=["mei", "bandit"])
    end, night = game.play(type="encounter.end"), game.play(type="time.pass", nights=1)

    plan = undo(game, end)

    assert (plan["moot"], plan["undone"]) == ([], [end["seq"], night["seq"]])
    assert plan["conflicts"][0]["reason"] == "refused"


def test_only_a_conflict_with_no_choice_stops_a_change(game, failed_climb):
    (blow, first), second = failed_climb, game.play(CLIMB, dice=BARELY)
    change = {"type": "undo", "entries": [blow["seq"]], "choices": {str(first["seq"]): "keep"}}

    refusal = game.refusal(change)

    assert refusal.code == "conflict"
    assert f"contredit l'entrée {second['seq']}." in refusal.detail
    change["choices"][str(second["seq"])] = "recompute"
    plan = game.play(change)["result"]
    assert (plan["kept"], plan["flipped"]) == ([first["seq"]], [second["seq"]])


@pytest.mark.parametrize(
    ("choices", "code"),
    [({"6": "stop"}, "invalid"), ({"six": "keep"}, "invalid"), ({"99": "keep"}, "unknown_name")],
)
def test_a_bad_choice_is_refused(game, failed_climb, choices, code):
    refusal = game.refusal(type="undo", choices=choices)

    assert (refusal.code, refusal.extra["field"].partition(".")[0]) == (code, "choices")


def test_a_choice_that_needs_a_die_is_refused_while_the_change_may_stop(game):
    game.play(type="encounter.start", characters=["mei", "peng", "bandit"])
    left, next_round = (
        game.play(type="encounter.leave", character="peng"),
        game.play(type="round.start"),
    )
    change = {"type": "undo", "entries": [left["seq"]], "choices": {str(next_round["seq"]): "keep"}}

    refusal = game.refusal(change)

    assert (refusal.code, refusal.extra["field"]) == ("invalid", "choices")
    entry = game.play(change, on_conflict="cascade")
    assert list(entry["dice"]) == [f"{next_round['seq']}/peng.{die}" for die in ("yin", "yang")]


def test_a_redo_brings_back_only_the_dependents_of_what_it_restores(game):
    first, its_parry, second, _ = (game.play(one) for one in (BANDIT_HITS, PARRY) * 2)
    undo(game, first, second, policy="stop")

    plan = game.play(type="redo", entries=[first["seq"]], dependents=True)["result"]

    assert plan["restored"] == [first["seq"], its_parry["seq"]]
    assert (game.sheet("mei")["breath"], game.state()["pending"]) == (21, [])


def test_following_an_entry_that_was_slipped_in(game):
    first, second = hurt(game, "mei", 1), hurt(game, "mei", 2)
    slipped = game.play(type="damage", target="mei", amount=4, before=second["seq"])

    assert game.play(type="undo", following=slipped["seq"])["result"]["undone"] == [second["seq"]]
    assert game.play(type="undo", following=first["seq"])["result"]["undone"] == [slipped["seq"]]


def test_an_entry_with_no_dice_cannot_be_rolled_again(game):
    blow = hurt(game, "mei", 1)["seq"]
    game.play(type="contest", entry=blow)

    for change in ({"type": "ruling", "decision": "reroll"}, {"type": "amend", "reroll": True}):
        refusal = game.refusal(change, entry=blow)
        assert (refusal.code, "rien à relancer" in refusal.detail) == ("refused", True)


def test_the_corrected_view_is_the_past_as_it_stands_today(game):
    blow, later = hurt(game, "mei", 8), hurt(game, "mei", 1)
    slipped = game.play(type="damage", target="mei", amount=2, before=later["seq"])
    undo(game, blow)

    def breath(entry, corrected):
        return reading.sheet(game.principal, "mei", entry["seq"], corrected)["breath"]

    assert [breath(entry, False) for entry in (blow, slipped, later)] == [13, 10, 12]
    assert [breath(entry, True) for entry in (blow, slipped, later)] == [21, 19, 18]


def test_a_blow_that_is_taken_has_no_verdict_to_impose(game):
    game.play(BANDIT_HITS)

    refusal = game.refusal(type="defend", character="mei", decline=True, verdict="success")

    assert (refusal.code, refusal.extra["field"]) == ("invalid", "verdict")


@pytest.mark.parametrize(
    "forgotten",
    [
        {"type": "damage", "target": "mei", "amount": 21},
        BANDIT_HITS,
        BANDIT_HITS | {"dice": {"yin": 1, "yang": 2}},
    ],
    ids=["felled", "hit again", "missed"],
)
def test_a_parry_outlives_what_is_slipped_in_before_it(game, forgotten):
    game.play(BANDIT_HITS)
    parry = game.play(PARRY)
    slip = forgotten | {"before": parry["seq"]}
    assert game.preview(slip)["result"]["undone"] == [parry["seq"]]

    slipped = game.play(slip, on_conflict="keep")

    assert (slipped["plan"]["undone"], now(game, parry)["result"]["hit"]) == ([], False)
    assert "waive" in now(game, slipped)["command"].keys() - slipped["command"].keys()
    assert game.state()["pending"] == []


def test_a_waived_blow_that_waits_lands_the_one_before_it(game):
    game.play(BANDIT_HITS)

    second = game.play(BANDIT_HITS, force=True, waive=True)

    assert [blow["entry"] for blow in game.state()["pending"]] == [second["seq"]]
    assert game.sheet("mei")["breath"] < 21


def test_a_verdict_in_an_amendment_prevails_over_the_choice_to_keep(game, failed_climb):
    seq = failed_climb[1]["seq"]

    amended = game.play(
        type="amend", entry=seq, changes={"verdict": "success"}, choices={str(seq): "keep"}
    )

    assert (amended["result"]["flipped"], amended["result"]["kept"]) == ([seq], [])


def test_an_answer_that_was_undone_for_its_own_sake_is_no_dependent(game):
    call = game.play(type="check.call", character="mei", aspect="wood", difficulty=7)
    blow = hurt(game, "bandit", 1)["seq"]
    game.play(type="check", character="mei", answer=True, dice=BARELY)
    game.play(type="undo", since=call["seq"])

    assert game.play(type="redo", entries=[blow], dependents=True)["result"]["restored"] == [blow]


def test_keep_does_not_help_back_the_dependent_of_an_entry_that_stays_undone(game):
    other, blow = hurt(game, "bandit", 1), hurt(game, "mei", 13)
    game.play(CLIMB, dice=BARELY)
    undo(game, other, blow, policy="cascade")

    redo = game.play(type="redo", entries=[other["seq"]], dependents=True, on_conflict="keep")

    assert redo["result"]["restored"] == [other["seq"]]


def test_dependents_are_found_from_an_earlier_undo_too(game):
    attack, parry = game.play(BANDIT_HITS), game.play(PARRY)
    undo(game, attack)
    game.play(type="redo", entries=[attack["seq"]])
    undo(game, attack)

    plan = game.play(type="redo", entries=[attack["seq"]], dependents=True)["result"]

    assert plan["restored"] == [attack["seq"], parry["seq"]]


@pytest.mark.parametrize("talent", ["Médecine", "Soins"])
def test_a_call_is_answered_by_either_name_of_a_renamed_talent(game, talent):
    game.play(type="check.call", character="mei", aspect="wood", talent="Médecine")
    game.play(type="sheet.rename", character="mei", field="talents", old="Médecine", new="Soins")

    answer = game.play(type="check", character="mei", answer=True, talent=talent, dice=BARELY)

    assert "Soins" in answer["text"]
