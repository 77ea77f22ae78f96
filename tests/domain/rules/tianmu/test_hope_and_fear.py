import pytest

from tests.domain.rules.tianmu.cast import FEAR, fear_for, hope_for

LEND_HOPE = hope_for("help", "yuna", target="akira")
LEND_A_HAND = {"type": "help", "character": "yuna", "target": "akira"}


def test_hope_stops_at_five_and_costs_come_before_gains(game):
    game.set_hope("akira", 9)

    game.check(important=True)
    assert game.of("akira", "hope") == 5
    game.check(important=True, advantage=True)
    assert game.of("akira", "hope") == 5


@pytest.mark.parametrize(("before", "akira", "yuna"), [(0, 1, 1), (1, 2, 2), (2, 3, 2), (5, 5, 5)])
def test_a_session_gives_one_hope_but_to_a_mage_only_at_one_or_less(game, before, akira, yuna):
    game.set_hope("akira", before)
    game.set_hope("yuna", before)

    game.play(type="session.start")

    assert [game.of(who, "hope") for who in ("akira", "yuna", "oni")] == [akira, yuna, 0]


@pytest.mark.parametrize("fear", [0, 4])
def test_fear_carries_over_between_sessions_as_it_is(game, fear):
    game.play(type="session.start")
    game.set_fear(fear)

    game.play_all([{"type": "session.end"}, {"type": "session.start"}])

    assert game.fear == fear


def test_fear_stops_at_three_for_each_pc_in_play(game):
    game.set_fear(9)
    game.check(dice={"duality": FEAR}, tense=True)
    assert game.fear == 6

    game.play(type="character.retire", character="yuna")

    assert game.fear == 3


def test_a_pc_who_becomes_an_npc_loses_their_hope(game):
    game.set_hope("yuna", 3)

    game.edit("yuna", kind="npc")

    assert game.of("yuna", "hope") == 0


@pytest.mark.parametrize(
    "command",
    [
        {"type": "check", "character": "akira", "advantage": True},
        {"type": "check", "character": "oni", "advantage": True},
        LEND_HOPE,
        fear_for("hinder", target="akira"),
    ],
)
def test_force_never_waives_a_cost(game, command):
    assert game.refusal(command, force=True).code == "refused"


def test_the_best_help_die_counts_plus_one_and_stacks_with_advantage(game):
    game.set_hope("akira", 1)
    game.set_hope("yuna", 2)
    game.play_all([LEND_HOPE, LEND_HOPE])

    helped = game.check(dice={"help": [3, 1], "advantage": 2}, advantage=True)

    assert (helped["total"], game.check()["total"]) == (7 + 4 + 2, 7)
    assert (game.of("akira", "hope"), game.of("yuna", "hope")) == (0, 0)


def test_the_help_action_gives_two_on_the_next_roll_for_a_token(game):
    game.fight()

    game.play(LEND_A_HAND)

    assert game.tokens == 1
    assert (game.check()["total"], game.check()["total"]) == (9, 7)


@pytest.mark.parametrize(
    ("first", "second"),
    [(LEND_HOPE, LEND_A_HAND), (LEND_A_HAND, LEND_HOPE), (LEND_A_HAND, LEND_A_HAND)],
)
def test_the_help_action_stacks_with_no_other_help(game, first, second):
    game.set_hope("yuna", 2)
    game.play(first)

    assert "cumule" in game.refusal(second).detail


@pytest.mark.parametrize("command", [LEND_HOPE, LEND_A_HAND])
def test_nobody_helps_themselves(game, command):
    game.set_hope("yuna", 1)

    assert "allié" in game.refusal(command, target="yuna").detail


def test_hope_takes_a_level_off_ones_own_condition_or_an_allys(game):
    game.set_hope("yuna", 2)
    game.give("yuna", "asleep", 1)
    game.give("akira", "corrupted", 3)

    game.play(hope_for("relief", "yuna", condition="endormie"))
    game.play(hope_for("relief", "yuna", condition="corrompu", target="akira"))

    assert game.of("yuna", "conditions", "hope") == ({}, 0)
    assert game.conditions("akira") == {"corrupted": 2}


@pytest.mark.parametrize("condition", ["petrified", "unconscious", "light"])
def test_relief_lifts_neither_stone_nor_a_faint_nor_what_is_not_there(game, condition):
    game.set_hope("yuna", 1)
    game.set_fear(1)
    game.give("akira", "petrified")
    game.give("akira", "unconscious")

    for command in (hope_for("relief", "yuna"), fear_for("relieve")):
        assert game.refusal(command, target="akira", condition=condition).status == 409


@pytest.mark.parametrize(
    ("purpose", "target", "total"), [("hinder", "akira", -2), ("boost", "oni", 16)]
)
def test_each_fear_die_weighs_a_d4_plus_one_and_three_wait_at_most(game, purpose, target, total):
    game.set_fear(6)
    game.play(fear_for(purpose, target=target, amount=2))
    game.play(fear_for(purpose, target=target))

    assert "Au plus 3" in game.refusal(fear_for(purpose, target=target)).detail
    assert game.check(target, {purpose: [1, 2, 3]})["total"] == total
    assert (game.check(target)["total"], game.fear) == (7, 3)


@pytest.mark.parametrize(("purpose", "target"), [("hinder", "oni"), ("boost", "akira")])
def test_fear_hinders_only_pcs_and_boosts_only_npcs(game, purpose, target):
    game.set_fear(1)

    assert game.refusal(fear_for(purpose, target=target)).status == 409


def test_fear_gives_extends_and_relieves_a_condition_for_one_a_level(game):
    game.set_fear(6)
    vulnerable = {"target": "oni", "condition": "vulnérable"}

    game.play(fear_for("inflict", amount=2, **vulnerable))
    game.play(fear_for("inflict", **vulnerable))
    assert (game.conditions("oni"), game.fear) == ({"vulnerable": 3}, 3)
    game.play(fear_for("relieve", **vulnerable))
    assert (game.conditions("oni"), game.fear) == ({"vulnerable": 2}, 2)
    game.play(fear_for("relieve", amount=5, **vulnerable))
    assert (game.conditions("oni"), game.fear) == ({}, 0)


def test_relief_lengthens_a_poisons_count_and_fear_shortens_it(game):
    game.set_hope("akira", 1)
    game.set_fear(3)
    game.give("akira", "poisoned", 2)

    game.play(hope_for("relief", "akira", condition="poisoned"))
    assert game.conditions("akira") == {"poisoned": 3}
    game.play(fear_for("inflict", target="akira", condition="poisoned"))
    assert game.conditions("akira") == {"poisoned": 2}
    game.play(fear_for("inflict", target="akira", condition="poisoned", amount=2))
    assert game.conditions("akira") == {"unconscious": 1}


@pytest.mark.parametrize(
    ("command", "field"),
    [
        (hope_for("help", "yuna"), "target"),
        (hope_for("relief", "yuna"), "condition"),
        (fear_for("seize", target="oni"), "target"),
        (fear_for("inflict", target="oni"), "condition"),
    ],
)
def test_a_field_that_the_purpose_lacks_or_cannot_use_is_named(game, command, field):
    problem = game.refusal(command)

    assert problem.status == 422
    assert f"« {field} »" in problem.detail


def test_only_the_gm_spends_fear(game):
    game.set_fear(1)

    assert game.player("akira").refusal(fear_for("hinder", target="akira")).status == 403
