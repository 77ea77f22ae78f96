import pytest

from domain.encounter import EncounterEnded, EncounterStarted, RoundStarted
from domain.rules.tianmu.budgets import (
    ActionTaken,
    BudgetRestored,
    OpeningChanged,
    TokensAdded,
    TokensSpent,
)
from domain.rules.tianmu.duality import FearGained, FearSpent, HopeGained
from domain.rules.tianmu.familiars import FamiliarActed
from domain.rules.tianmu.phases import PhaseStarted
from domain.rules.tianmu.wounds import Wounded
from tests.domain.mechanics.commands import update
from tests.domain.rules.tianmu.cast import (
    END_PHASE,
    FEAR,
    HOPE,
    MISS,
    akira,
    check,
    do,
    fear_at,
    fear_for,
    fight,
    new_scenario,
    oni,
    smash,
    strike,
    yuna,
)
from tests.support.scenario import campaign, encounter, failed, passed


def test_players_start_and_each_of_their_actions_adds_a_token(scenario):
    scenario.given(fight())

    scenario.when(strike()).then(
        encounter(TokensAdded(1)),
        akira(ActionTaken(), passed(12 + 5, margin=6, chance="7/12")),
        oni(Wounded(5 + 1 - 2)),
        akira(HopeGained(1)),
    )
    scenario.given(check(), do("act", "yuna", text="Elle renverse la table."))

    assert (scenario.round_and_phase, scenario.tokens) == ((1, "players"), 3)


def test_each_side_waits_for_its_phase(scenario):
    scenario.given(fight())
    scenario.when(do("act", "oni")).then_refused("out_of_turn")

    scenario.when(END_PHASE).then(encounter(PhaseStarted("gm")))

    scenario.when(do("act", "akira")).then_refused("out_of_turn")


@pytest.mark.parametrize("activations", [1, 2])
def test_an_npc_spends_a_token_an_action_up_to_its_activations(scenario, activations):
    scenario.given(update("oni", activations=activations), fight())
    scenario.given(*[{"type": "act", "character": "akira"}] * 3, END_PHASE)

    scenario.given(*[{"type": "act", "character": "oni"}] * activations)

    scenario.when(do("act", "oni")).then_refused("no_action_left", "activation")
    assert scenario.tokens == 3 - activations


def test_with_no_token_an_npc_acts_only_by_force_or_for_two_fear(scenario):
    scenario.given(update("oni", activations=2), fear_at(5), fight(), END_PHASE)
    scenario.when(do("act", "oni")).then_refused("no_action_left")

    scenario.given(do("act", "oni", force=True))
    scenario.when(fear_for("token", amount=2)).then(
        campaign(FearSpent(4)), encounter(TokensAdded(2))
    )
    scenario.when(do("act", "oni")).accepted()

    assert (scenario.tokens, scenario.fear) == (1, 1)


@pytest.mark.parametrize("type_", ["turn.end", "round.start"])
def test_a_new_round_gives_back_budgets_and_keeps_the_tokens(scenario, type_):
    scenario.given(fight(), do("familiar", "yuna", action="run"))
    scenario.given(*[{"type": "act", "character": "akira"}] * 3, END_PHASE, smash(defence="active"))

    scenario.when(type=type_).then(
        encounter(RoundStarted(2)),
        akira(BudgetRestored()),
        yuna(BudgetRestored()),
        oni(BudgetRestored()),
        encounter(PhaseStarted("players")),
    )

    scenario.when(do("familiar", "yuna", action="run")).accepted()
    assert (scenario.round_and_phase, scenario.tokens) == ((2, "players"), 2)
    assert (scenario.of("akira", "reaction"), scenario.of("oni", "actions_taken")) == (True, 0)


def test_ending_a_phase_stores_which_and_ending_the_other_does_nothing(scenario):
    scenario.given(fight())
    scenario.when(type="turn.end", phase="gm").then_refused("out_of_turn")

    scenario.when(type="turn.end", phase="gm", force=True).accepted()

    assert scenario.round_and_phase == (1, "players")
    assert scenario.when(type="turn.end").command["phase"] == "players"


def test_a_player_in_the_fight_ends_the_players_phase_but_not_the_gms(game):
    game.play(type="encounter.start", characters=["akira", "oni"])
    akira = game.player("akira")
    assert game.player("yuna").refusal(type="turn.end").code == "forbidden"

    akira.play(type="turn.end")

    assert akira.refusal(type="turn.end").code == "forbidden"


def test_the_gm_takes_the_turn_only_right_after_a_failed_roll(scenario):
    scenario.given(fight(), strike({"roll": MISS}), do("act", "yuna"))
    scenario.when(type="turn.take").then_refused("out_of_turn")

    scenario.when(check(difficulty=7)).then(
        encounter(TokensAdded(1)),
        akira(ActionTaken(), failed(7, margin=0, chance="5/12"), HopeGained(1)),
        encounter(OpeningChanged("failure")),
    )
    scenario.when(type="turn.take").then(encounter(PhaseStarted("gm")))

    assert scenario.round_and_phase == (1, "gm")


@pytest.mark.parametrize(
    ("rule", "face", "allowed"), [(False, FEAR, False), (True, FEAR, True), (True, HOPE, False)]
)
def test_a_house_rule_lets_a_roll_with_fear_pass_the_turn(rule, face, allowed):
    scenario = new_scenario(house_rules={"fear_passes_turn": rule})
    scenario.given(fight())

    scenario.given(strike({"duality": face}))

    if allowed:
        scenario.when(type="turn.take").then(encounter(PhaseStarted("gm")))
    else:
        scenario.when(type="turn.take").then_refused("out_of_turn")
    assert scenario.round_and_phase == (1, "gm" if allowed else "players")


def test_two_fear_seize_the_turn_at_any_moment(scenario):
    scenario.given(fear_at(5), fight())

    scenario.when(fear_for("seize")).then(campaign(FearSpent(2)), encounter(PhaseStarted("gm")))

    assert (scenario.round_and_phase, scenario.fear) == ((1, "gm"), 3)
    scenario.when(fear_for("seize")).then_refused("out_of_turn")


def test_an_ambush_opens_with_the_gms_phase_whose_activations_need_no_token(scenario):
    scenario.when(fight(ambush=True)).then(
        encounter(EncounterStarted(5, None, ("akira", "yuna", "oni"), ambush=True, hidden=False)),
        encounter(RoundStarted(1), PhaseStarted("gm")),
    )

    scenario.when(do("act", "oni")).then(oni(ActionTaken()))

    assert (scenario.round_and_phase, scenario.tokens) == ((1, "gm"), 0)
    scenario.when(do("act", "oni")).then_refused("no_action_left", "activation")
    scenario.given(END_PHASE, END_PHASE)
    scenario.when(do("act", "oni")).then_refused("no_action_left", "jeton")


@pytest.mark.parametrize(
    ("rules", "tokens", "fear"), [({}, 2, 4), ({}, 4, 6), ({"fear_per_leftover_token": 1}, 2, 2)]
)
def test_tokens_left_at_the_end_become_fear(rules, tokens, fear):
    scenario = new_scenario(house_rules=rules)
    scenario.given(fight(), *[{"type": "act", "character": "akira"}] * tokens)

    scenario.when(type="encounter.end").then(
        encounter(TokensSpent(tokens)),
        campaign(FearGained(fear)),
        akira(BudgetRestored()),
        encounter(EncounterEnded()),
    )

    assert scenario.fear == fear


@pytest.mark.parametrize("action", ["run", "se cacher", "surveiller", "help"])
def test_a_familiars_first_trick_of_the_round_is_free(scenario, action):
    scenario.given(fight())

    scenario.when(do("familiar", "yuna", action=action)).accepted()
    assert scenario.tokens == 0
    scenario.when(do("familiar", "yuna", action=action)).accepted()
    assert scenario.tokens == 1


def test_anything_else_that_a_familiar_does_is_an_action(scenario):
    scenario.given(fight())

    scenario.given(do("familiar", "yuna", action="mordre"))
    scenario.when(do("familiar", "yuna", action="run")).then(yuna(FamiliarActed()))

    assert scenario.tokens == 1
    scenario.when(do("familiar", "akira", action="run")).then_refused("refused", "familier")


def test_a_familiar_adds_a_d4_to_the_next_attack_and_not_to_a_check(scenario):
    scenario.given(do("familiar", "yuna", action="help"))
    dice = {"roll": [3, 4], "familiar": 3}

    assert scenario.when(check("yuna")).result["total"] == 7
    assert [
        scenario.when(do("attack", "yuna", dice, target="oni")).result["total"] for _ in range(2)
    ] == [11, 8]


def test_a_familiar_adds_a_d4_to_evasion_against_the_next_attack(scenario):
    scenario.given(do("familiar", "yuna", action="help", to="evasion"))

    blows = [
        scenario.when(smash("yuna", {"familiar": 3}, defence="passive")).result for _ in range(2)
    ]

    assert [(blow["hit"], blow["margin"]) for blow in blows] == [(False, 0), (True, 3)]


def test_undoing_an_attack_forces_the_npc_that_spent_its_token(game):
    game.play(fight())
    game.play(strike({"roll": MISS}))
    missed = game.state()["seq"]
    game.play(type="turn.take")
    game.play(smash(defence="passive"))

    plan = game.play(type="undo", entries=[missed])["result"]

    assert (plan["conflicts"], plan["adjusted"]) == ([], [missed + 1, missed + 2])
    state = game.state()
    assert (state["characters"]["akira"]["hp"], state["encounter"]["tokens"]) == (15, 0)
    game.check_the_law()
