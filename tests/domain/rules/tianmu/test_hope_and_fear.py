import pytest

from domain.character import CharacterRetired, CharacterUpdated, CheckRolled
from domain.rules.tianmu.budgets import ActionTaken, TokensAdded
from domain.rules.tianmu.duality import FearSpent, HopeSpent
from domain.rules.tianmu.waiting import WaitingAdded, WaitingUsed
from tests.domain.mechanics.commands import give, update
from tests.domain.rules.tianmu.cast import (
    FEAR,
    akira,
    check,
    fear_at,
    fear_for,
    fight,
    hope_at,
    hope_for,
    yuna,
)
from tests.support.scenario import campaign, encounter

LEND_HOPE = hope_for("help", "yuna", target="akira")
LEND_A_HAND = {"type": "help", "character": "yuna", "target": "akira"}


def test_hope_stops_at_five_and_costs_come_before_gains(scenario):
    scenario.given(hope_at("akira", 9))

    scenario.when(check(important=True)).accepted()
    assert scenario.of("akira", "hope") == 5
    scenario.when(check(important=True, advantage=True)).accepted()
    assert scenario.of("akira", "hope") == 5


@pytest.mark.parametrize(
    ("before", "warrior", "mage"), [(0, 1, 1), (1, 2, 2), (2, 3, 2), (5, 5, 5)]
)
def test_a_session_gives_one_hope_but_to_a_mage_only_at_one_or_less(
    scenario, before, warrior, mage
):
    scenario.given(hope_at("akira", before), hope_at("yuna", before))

    scenario.when(type="session.start").accepted()

    assert [scenario.of(who, "hope") for who in ("akira", "yuna", "oni")] == [warrior, mage, 0]


@pytest.mark.parametrize("fear", [0, 4])
def test_fear_carries_over_between_sessions_as_it_is(scenario, fear):
    scenario.given(type="session.start")
    scenario.given(fear_at(fear))

    scenario.given({"type": "session.end"}, {"type": "session.start"})

    assert scenario.fear == fear


def test_fear_stops_at_three_for_each_pc_in_play(scenario):
    scenario.given(fear_at(9), check(dice={"duality": FEAR}, tense=True))
    assert scenario.fear == 6

    scenario.when(type="character.retire", character="yuna").then(
        yuna(CharacterRetired(dead=False)), campaign(FearSpent(3))
    )

    assert scenario.fear == 3


def test_a_pc_who_becomes_an_npc_loses_their_hope(scenario):
    scenario.given(hope_at("yuna", 3))

    scenario.when(update("yuna", kind="npc")).then(
        yuna(CharacterUpdated("Yuna", "npc", asks_defence=False, counters={}), HopeSpent(3))
    )

    assert scenario.of("yuna", "hope") == 0


@pytest.mark.parametrize(
    "command",
    [
        {"type": "check", "character": "akira", "advantage": True},
        {"type": "check", "character": "oni", "advantage": True},
        LEND_HOPE,
        fear_for("hinder", target="akira"),
    ],
)
def test_force_never_waives_a_cost(scenario, command):
    scenario.when(command, force=True).then_refused("refused")


def test_the_best_help_die_counts_plus_one_and_stacks_with_advantage(scenario):
    scenario.given(hope_at("akira", 1), hope_at("yuna", 2), LEND_HOPE)
    scenario.when(LEND_HOPE).then(yuna(HopeSpent(1)), akira(WaitingAdded("help", 1)))

    helped = scenario.when(check(dice={"help": [3, 1], "advantage": 2}, advantage=True)).then(
        akira(HopeSpent(1), WaitingUsed(("help",)), CheckRolled(13, None, None, None, None))
    )

    assert (helped.result["total"], scenario.when(check()).result["total"]) == (7 + 4 + 2, 7)
    assert (scenario.of("akira", "hope"), scenario.of("yuna", "hope")) == (0, 0)


def test_the_help_action_gives_two_on_the_next_roll_for_a_token(scenario):
    scenario.given(fight())

    scenario.when(LEND_A_HAND).then(
        encounter(TokensAdded(1)), yuna(ActionTaken()), akira(WaitingAdded("help_action", 1))
    )

    assert scenario.tokens == 1
    assert (scenario.when(check()).result["total"], scenario.when(check()).result["total"]) == (
        9,
        7,
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [(LEND_HOPE, LEND_A_HAND), (LEND_A_HAND, LEND_HOPE), (LEND_A_HAND, LEND_A_HAND)],
)
def test_the_help_action_stacks_with_no_other_help(scenario, first, second):
    scenario.given(hope_at("yuna", 2), first)

    scenario.when(second).then_refused("refused", "cumule")


@pytest.mark.parametrize("command", [LEND_HOPE, LEND_A_HAND])
def test_nobody_helps_themselves(scenario, command):
    scenario.given(hope_at("yuna", 1))

    scenario.when(command, target="yuna").then_refused("refused", "allié")


def test_hope_takes_a_level_off_ones_own_condition_or_an_allys(scenario):
    scenario.given(hope_at("yuna", 2), give("yuna", "asleep", 1), give("akira", "corrupted", 3))

    scenario.given(hope_for("relief", "yuna", condition="endormie"))
    scenario.when(hope_for("relief", "yuna", condition="corrompu", target="akira")).accepted()

    assert scenario.of("yuna", "conditions", "hope") == ({}, 0)
    assert scenario.conditions("akira") == {"corrupted": 2}


@pytest.mark.parametrize("condition", ["petrified", "unconscious", "light"])
def test_relief_lifts_neither_stone_nor_a_faint_nor_what_is_not_there(scenario, condition):
    scenario.given(hope_at("yuna", 1), fear_at(1), give("akira", "petrified"))
    scenario.given(give("akira", "unconscious"))

    reason = "ne touche pas" if condition == "light" else "Ni l'Espoir ni la Peur"
    for command in (hope_for("relief", "yuna"), fear_for("relieve")):
        scenario.when(command, target="akira", condition=condition).then_refused("refused", reason)


@pytest.mark.parametrize(
    ("purpose", "target", "total"), [("hinder", "akira", -2), ("boost", "oni", 16)]
)
def test_each_fear_die_weighs_a_d4_plus_one_and_three_wait_at_most(
    scenario, purpose, target, total
):
    scenario.given(fear_at(6), fear_for(purpose, target=target, amount=2))
    scenario.given(fear_for(purpose, target=target))

    scenario.when(fear_for(purpose, target=target)).then_refused("refused", "Au plus 3")
    assert scenario.when(check(target, {purpose: [1, 2, 3]})).result["total"] == total
    assert (scenario.when(check(target)).result["total"], scenario.fear) == (7, 3)


@pytest.mark.parametrize(("purpose", "target"), [("hinder", "oni"), ("boost", "akira")])
def test_fear_hinders_only_pcs_and_boosts_only_npcs(scenario, purpose, target):
    scenario.given(fear_at(1))

    scenario.when(fear_for(purpose, target=target)).then_refused(
        "refused", "entrave les PJ et renforce les PNJ"
    )


def test_fear_gives_extends_and_relieves_a_condition_for_one_a_level(scenario):
    scenario.given(fear_at(6))
    vulnerable = {"target": "oni", "condition": "vulnérable"}

    scenario.given(fear_for("inflict", amount=2, **vulnerable), fear_for("inflict", **vulnerable))
    assert (scenario.conditions("oni"), scenario.fear) == ({"vulnerable": 3}, 3)
    scenario.when(fear_for("relieve", **vulnerable)).accepted()
    assert (scenario.conditions("oni"), scenario.fear) == ({"vulnerable": 2}, 2)
    scenario.when(fear_for("relieve", amount=5, **vulnerable)).accepted()
    assert (scenario.conditions("oni"), scenario.fear) == ({}, 0)


def test_relief_lengthens_a_poisons_count_and_fear_shortens_it(scenario):
    scenario.given(hope_at("akira", 1), fear_at(3), give("akira", "poisoned", 2))

    scenario.when(hope_for("relief", "akira", condition="poisoned")).accepted()
    assert scenario.conditions("akira") == {"poisoned": 3}
    scenario.when(fear_for("inflict", target="akira", condition="poisoned")).accepted()
    assert scenario.conditions("akira") == {"poisoned": 2}
    scenario.when(fear_for("inflict", target="akira", condition="poisoned", amount=2)).accepted()
    assert scenario.conditions("akira") == {"unconscious": 1}


@pytest.mark.parametrize(
    ("command", "field"),
    [
        (hope_for("help", "yuna"), "target"),
        (hope_for("relief", "yuna"), "condition"),
        (fear_for("seize", target="oni"), "target"),
        (fear_for("inflict", target="oni"), "condition"),
    ],
)
def test_a_field_that_the_purpose_lacks_or_cannot_use_is_named(scenario, command, field):
    scenario.when(command).then_refused("invalid", f"« {field} »")


def test_only_the_gm_spends_fear(game):
    game.play(fear_at(1))

    assert game.player("akira").refusal(fear_for("hinder", target="akira")).code == "forbidden"


def test_an_absent_pc_gains_no_hope_from_a_session(scenario):
    scenario.given(update("yuna", absent=True), {"type": "session.start"})

    assert (scenario.of("akira", "hope"), scenario.of("yuna", "hope")) == (1, 0)


@pytest.mark.parametrize(("before", "after"), [(2, 3), (3, 3), (5, 5)])
def test_an_absence_caps_the_fear_gained_and_takes_none_away(scenario, before, after):
    scenario.given(fear_at(before), update("yuna", absent=True))

    scenario.given(check(dice={"duality": FEAR}, tense=True))

    assert scenario.fear == after
