import pytest

from domain.character import ConditionApplied, ConditionRemoved
from domain.rules.tianmu.budgets import (
    ActionTaken,
    OpeningChanged,
    RoundForfeited,
    TokensAdded,
    TokensSpent,
)
from domain.rules.tianmu.conditions import HoldReleased, HoldTaken
from domain.rules.tianmu.duality import FearGained, FearSpent
from domain.rules.tianmu.grapples import FreeActionEarned
from tests.domain.mechanics.commands import give, update
from tests.domain.rules.tianmu.cast import (
    BLADE,
    END_PHASE,
    FEAR,
    HIT,
    MISS,
    akira,
    do,
    fear_at,
    fear_for,
    fight,
    oni,
    pick,
    smash,
    strike,
)
from tests.support.scenario import campaign, encounter, passed

# Its total is 12.
ONI_GRAPPLES = do("grapple", "oni", {"d20": 9}, target="akira")


@pytest.mark.parametrize(("roll", "conditions"), [([4, 5], {}), ([5, 5], {"grappled": 1})])
def test_beating_evasion_grapples_both(scenario, roll, conditions):
    scenario.when(do("grapple", "akira", {"roll": roll}, target="oni", field="Corps")).accepted()

    assert scenario.conditions("akira") == scenario.conditions("oni") == conditions


def test_attacks_on_either_of_them_get_a_d4(scenario):
    scenario.when(ONI_GRAPPLES).then(
        oni(passed(9 + 3, margin=2, chance="13/20")),
        oni(ConditionApplied("grappled", 1), HoldTaken("akira", total=12)),
        akira(ConditionApplied("grappled", 1), HoldTaken("oni", total=12)),
    )

    assert scenario.when(strike({"grappled": 2})).result["total"] == 17 + 2
    assert scenario.when(smash(dice={"grappled": 4})).result["total"] == 13 + 4


@pytest.mark.parametrize(("roll", "conditions"), [([3, 4], {"grappled": 1}), ([4, 4], {})])
def test_beating_the_grapplers_total_frees_both(scenario, roll, conditions):
    scenario.given(ONI_GRAPPLES)

    scenario.when(do("escape", "akira", {"roll": roll}, **BLADE)).accepted()

    assert scenario.conditions("akira") == scenario.conditions("oni") == conditions


@pytest.mark.parametrize("condition", ["grappled", "paralysed"])
def test_a_pc_who_breaks_free_carries_on_for_no_token_even_with_fear(scenario, condition):
    scenario.given(type="house_rules.set", rules={"fear_passes_turn": True})
    scenario.given(give("akira", condition), fight())

    scenario.when(do("escape", "akira", {"roll": HIT, "duality": FEAR}, difficulty=8)).then(
        encounter(TokensAdded(1)),
        akira(ActionTaken(), passed(12, margin=4, chance="5/18"), ConditionRemoved(condition)),
        campaign(FearGained(1)),
        encounter(OpeningChanged("fear")),
        akira(FreeActionEarned()),
        encounter(OpeningChanged(None)),
    )

    scenario.when(type="turn.take").then_refused("out_of_turn")
    scenario.when(strike()).accepted()
    assert scenario.tokens == 1
    scenario.when(strike()).accepted()
    assert scenario.tokens == 2


def test_an_npc_spends_an_activation_and_two_d6_to_break_free(scenario):
    scenario.given(fight(), do("grapple", "akira", {"roll": HIT}, target="oni"), END_PHASE)

    decision = scenario.when(do("escape", "oni", {"roll": [4, 5]}, field="zzsecret force")).then(
        encounter(TokensSpent(1)),
        oni(ActionTaken(), passed(9 + 4, margin=1, chance="5/18")),
        oni(ConditionRemoved("grappled"), HoldReleased("akira")),
        akira(HoldReleased("oni"), ConditionRemoved("grappled")),
    )

    assert pick(decision.result, "total", "success") == (13, True)
    assert (scenario.tokens, scenario.of("oni", "actions_taken")) == (0, 1)


def test_an_escape_needs_a_hold_and_a_number_to_beat(scenario):
    scenario.when(do("escape", "akira")).then_refused("refused", "Rien ne retient")

    scenario.given(give("akira", "grappled"))

    scenario.when(do("escape", "akira")).then_refused("invalid", "difficulty")


@pytest.mark.parametrize(
    "command",
    [
        {"type": "damage", "target": "oni", "amount": 60},
        {"type": "character.retire", "character": "oni"},
        {"type": "condition.remove", "target": "oni", "condition": "grappled"},
    ],
)
def test_a_hold_ends_when_one_side_is_out_of_it(scenario, command):
    scenario.given(ONI_GRAPPLES)

    scenario.when(command).accepted()

    assert scenario.conditions("akira") == {}


def test_attacks_on_the_paralysed_always_hit_and_cannot_be_parried(scenario):
    scenario.given(give("akira", "paralysed"))

    assert pick(scenario.when(smash(dice={"d20": 1})).result, "hit", "pending", "damage") == (
        True,
        False,
        5,
    )
    scenario.when(do("attack", "oni", target="akira", defence="active")).then_refused(
        "refused", "ne peut pas agir"
    )


@pytest.mark.parametrize(("roll", "conditions"), [(MISS, {"paralysed": 2}), ([1, 2], {})])
def test_escaping_paralysis_must_beat_its_level(scenario, roll, conditions):
    scenario.given(give("akira", "paralysed", 2))

    scenario.when(do("escape", "akira", {"roll": roll})).accepted()

    assert scenario.conditions("akira") == conditions


def test_a_token_ends_paralysis_with_no_roll_and_the_round_with_it(scenario):
    scenario.given(update("oni", activations=2), fight(), give("akira", "paralysed", 30))
    scenario.given(give("oni", "paralysed", 30))

    scenario.when(do("escape", "akira", rest=True)).accepted()
    assert (scenario.conditions("akira"), scenario.tokens) == ({}, 1)
    scenario.when(do("act", "akira")).then_refused("no_action_left", "n'agit plus")
    scenario.given(END_PHASE, do("escape", "oni", rest=True))
    assert (scenario.conditions("oni"), scenario.tokens) == ({}, 0)
    scenario.when(do("act", "oni")).then_refused("no_action_left", "n'agit plus")
    scenario.given(END_PHASE, do("act", "akira"))


def test_two_fear_end_paralysis_whatever_its_level_and_the_round_with_it(scenario):
    scenario.given(fear_at(3), give("oni", "paralysed", 9), fight(ambush=True))

    scenario.when(fear_for("relieve", target="oni", condition="paralysed")).then(
        campaign(FearSpent(2)), oni(ConditionRemoved("paralysed"), RoundForfeited())
    )

    assert (scenario.conditions("oni"), scenario.fear) == ({}, 1)
    scenario.when(do("act", "oni")).then_refused("no_action_left", "n'agit plus")


def test_nobody_grapples_themselves(scenario):
    scenario.when(do("grapple", "akira", target="akira")).then_refused(
        "refused", "ne peut pas s'agripper"
    )


def test_an_escape_may_name_one_hold_of_several(scenario):
    scenario.given(ONI_GRAPPLES, do("grapple", "yuna", {"roll": HIT}, target="akira", modifier=9))

    assert (
        scenario.when(do("escape", "akira", {"roll": [4, 4]}, **BLADE)).result["success"] is False
    )
    assert (
        scenario.when(do("escape", "akira", {"roll": [4, 4]}, target="oni", **BLADE)).result[
            "success"
        ]
        is True
    )

    assert scenario.conditions("oni") == {}
    assert scenario.conditions("akira") == scenario.conditions("yuna") == {"grappled": 1}
    scenario.when(type="escape", character="akira", target="oni").then_refused(
        "refused", "Oni ne retient pas"
    )
    scenario.when(do("escape", "akira", {"roll": HIT}, target="yuna", modifier=20)).accepted()
    assert scenario.conditions("akira") == scenario.conditions("yuna") == {}
