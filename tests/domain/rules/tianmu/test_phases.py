import pytest

from tests.domain.rules.tianmu.cast import FEAR, HOPE, MISS, Scene, fear_for


def test_players_start_and_each_of_their_actions_adds_a_token(game):
    game.fight()

    game.strike()
    game.check()
    game.do("act", "yuna", text="Elle renverse la table.")

    assert (game.moment, game.tokens) == ((1, "players"), 3)


def test_each_side_waits_for_its_phase(game):
    game.fight()
    assert game.refused("act", "oni").code == "out_of_turn"

    game.end_phase()

    assert game.refused("act", "akira").code == "out_of_turn"


@pytest.mark.parametrize("activations", [1, 2])
def test_an_npc_spends_a_token_an_action_up_to_its_activations(game, activations):
    game.edit("oni", activations=activations)
    game.fight()
    game.play_all([{"type": "act", "character": "akira"}] * 3)
    game.end_phase()

    game.play_all([{"type": "act", "character": "oni"}] * activations)

    assert "activation" in game.refused("act", "oni").detail
    assert game.tokens == 3 - activations


def test_with_no_token_an_npc_acts_only_by_force_or_for_two_fear(game):
    game.edit("oni", activations=2)
    game.set_fear(5)
    game.fight()
    game.end_phase()
    assert game.refused("act", "oni").code == "no_action_left"

    game.do("act", "oni", force=True)
    game.play(fear_for("token", amount=2))
    game.do("act", "oni")

    assert (game.tokens, game.fear) == (1, 1)


@pytest.mark.parametrize("type_", ["turn.end", "round.start"])
def test_a_new_round_gives_back_budgets_and_keeps_the_tokens(game, type_):
    game.fight()
    game.do("familiar", "yuna", action="run")
    game.play_all([{"type": "act", "character": "akira"}] * 3)
    game.end_phase()
    game.smash(defence="active")

    game.play(type=type_)

    game.do("familiar", "yuna", action="run")
    assert (game.moment, game.tokens) == ((2, "players"), 2)
    assert (game.of("akira", "reaction"), game.of("oni", "actions_taken")) == (True, 0)


def test_ending_a_phase_stores_which_and_ending_the_other_does_nothing(game):
    game.fight()
    assert game.refused("turn.end", phase="gm").code == "out_of_turn"

    game.play(type="turn.end", phase="gm", force=True)

    assert game.moment == (1, "players")
    assert game.play(type="turn.end")["command"]["phase"] == "players"


def test_a_player_in_the_fight_ends_the_players_phase_but_not_the_gms(game):
    game.play(type="encounter.start", characters=["akira", "oni"])
    akira = game.player("akira")
    assert game.player("yuna").refusal(type="turn.end").status == 403

    akira.play(type="turn.end")

    assert akira.refusal(type="turn.end").status == 403


def test_the_gm_takes_the_turn_only_right_after_a_failed_roll(game):
    game.fight()
    game.strike({"roll": MISS})
    game.do("act", "yuna")
    assert game.refused("turn.take").code == "out_of_turn"

    game.check(difficulty=7)
    game.play(type="turn.take")

    assert game.moment == (1, "gm")


@pytest.mark.parametrize(
    ("rule", "face", "allowed"), [(False, FEAR, False), (True, FEAR, True), (True, HOPE, False)]
)
def test_a_house_rule_lets_a_roll_with_fear_pass_the_turn(rule, face, allowed):
    game = Scene(house_rules={"fear_passes_turn": rule})
    game.fight()

    game.strike({"duality": face})

    (game.play if allowed else game.refusal)(type="turn.take")
    assert game.moment == (1, "gm" if allowed else "players")


def test_two_fear_seize_the_turn_at_any_moment(game):
    game.set_fear(5)
    game.fight()

    game.play(fear_for("seize"))

    assert (game.moment, game.fear) == ((1, "gm"), 3)
    assert game.refusal(fear_for("seize")).code == "out_of_turn"


def test_an_ambush_opens_with_the_gms_phase_whose_activations_need_no_token(game):
    game.fight(ambush=True)

    game.do("act", "oni")

    assert (game.moment, game.tokens) == ((1, "gm"), 0)
    assert "activation" in game.refused("act", "oni").detail
    game.end_phase()
    game.end_phase()
    assert "jeton" in game.refused("act", "oni").detail


@pytest.mark.parametrize(
    ("rules", "tokens", "fear"), [({}, 2, 4), ({}, 4, 6), ({"fear_per_leftover_token": 1}, 2, 2)]
)
def test_tokens_left_at_the_end_become_fear(rules, tokens, fear):
    game = Scene(house_rules=rules)
    game.fight()
    game.play_all([{"type": "act", "character": "akira"}] * tokens)

    game.play(type="encounter.end")

    assert game.fear == fear


@pytest.mark.parametrize("action", ["run", "se cacher", "surveiller", "help"])
def test_a_familiars_first_trick_of_the_round_is_free(game, action):
    game.fight()

    game.do("familiar", "yuna", action=action)
    assert game.tokens == 0
    game.do("familiar", "yuna", action=action)
    assert game.tokens == 1


def test_anything_else_that_a_familiar_does_is_an_action(game):
    game.fight()

    game.do("familiar", "yuna", action="mordre")
    game.do("familiar", "yuna", action="run")

    assert game.tokens == 1
    assert "familier" in game.refused("familiar", "akira", action="run").detail


def test_a_familiar_adds_a_d4_to_the_next_attack_and_not_to_a_check(game):
    game.do("familiar", "yuna", action="help")
    dice = {"roll": [3, 4], "familiar": 3}

    assert game.check("yuna")["total"] == 7
    assert [game.do("attack", "yuna", dice, target="oni")["total"] for _ in range(2)] == [11, 8]


def test_a_familiar_adds_a_d4_to_evasion_against_the_next_attack(game):
    game.do("familiar", "yuna", action="help", to="evasion")

    blows = [game.smash("yuna", {"familiar": 3}, defence="passive") for _ in range(2)]

    assert [(blow["hit"], blow["margin"]) for blow in blows] == [(False, 0), (True, 3)]


def test_undoing_an_attack_forces_the_npc_that_spent_its_token(game):
    game.fight()
    game.strike({"roll": MISS})
    missed = game.state()["seq"]
    game.play(type="turn.take")
    game.smash(defence="passive")

    plan = game.play(type="undo", entries=[missed])["result"]

    assert (plan["conflicts"], plan["adjusted"]) == ([], [missed + 1, missed + 2])
    assert (game.of("akira", "hp"), game.tokens) == (15, 0)
    game.check_the_law()
