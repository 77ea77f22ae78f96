"""Sessions, the clock, encounters, conditions, called checks and waiting blows."""

import pytest

from domain.campaign import (
    FormulaRolled,
    HouseRulesSet,
    NoteWritten,
    SessionEnded,
    SessionStarted,
    TimePassed,
    Whispered,
)
from domain.character import (
    Blow,
    BlowSettled,
    BlowThreatened,
    CallClosed,
    CalledCheck,
    CheckCalled,
    ConditionApplied,
    ConditionRemoved,
)
from domain.encounter import (
    EncounterEnded,
    EncounterJoined,
    EncounterLeft,
    InitiativeRolled,
    OrderSet,
    RoundStarted,
    TurnEnded,
)
from domain.rules.qin.actions import ActionsChanged, ActionsSet
from domain.rules.qin.chi import ChiSpent
from domain.rules.qin.wounds import DamageTaken
from tests.domain.mechanics.commands import damage, give
from tests.domain.rules.qin.cast import FIGHT, bandit, dice, mei, peng, pick
from tests.support.scenario import campaign, encounter, passed


def test_entries_belong_to_the_session_that_is_open(scenario):
    played = [
        scenario.when(command).session
        for command in (
            {"type": "note", "text": "Prologue"},
            {"type": "session.start"},
            {"type": "session.start", "title": "On avait oublié de clore"},
            {"type": "session.end"},
            {"type": "note", "text": "Épilogue"},
        )
    ]

    assert played == [None, 1, 2, 2, None]
    scenario.when(type="session.end").then_refused("refused", "Aucune séance")


def test_a_new_session_closes_the_one_left_open(scenario):
    scenario.given(campaign(SessionStarted(1, None)))

    scenario.when(type="session.start", title="Le col").then(
        campaign(SessionEnded(1), SessionStarted(2, "Le col"))
    )
    scenario.when(type="session.end").then(campaign(SessionEnded(2)))


def test_a_note_belongs_to_the_campaign(scenario):
    scenario.when(type="note", text="Il neige.").then(campaign(NoteWritten("Il neige.")))


def test_a_whisper_names_its_listeners(scenario):
    scenario.when(type="note", text="Chut.", to=["mei"]).then(
        campaign(NoteWritten("Chut."), Whispered({"mei": 2}))
    )


def test_a_roll_belongs_to_whoever_makes_it(scenario):
    scenario.when(type="roll", character="mei", formula="2d6 >= 8", dice={"roll": [3, 5]}).then(
        mei(FormulaRolled("2d6 >= 8", 8, "success"))
    )


@pytest.mark.parametrize(
    ("span", "clock"),
    [({"hours": 20}, (2, 1)), ({"days": 2, "hours": 1}, (3, 6)), ({"nights": 2}, (3, 0))],
)
def test_the_clock_moves_by_hours_days_or_dawns(scenario, span, clock):
    scenario.when(type="time.pass", hours=5).then(campaign(TimePassed(5)))

    scenario.when(type="time.pass", **span).accepted()

    assert (scenario.world.campaign.day, scenario.world.campaign.hours % 24) == clock


@pytest.mark.parametrize(
    ("span", "reason"),
    [
        ({}, "une durée"),
        ({"days": 3661}, "3660 jours"),
        ({"nights": 1, "hours": 1}, "une durée"),
        ({"hours": -1}, "au moins 0"),
    ],
)
def test_a_span_of_time_must_make_sense(scenario, span, reason):
    scenario.when(type="time.pass", **span).then_refused("invalid", reason)


def test_time_stands_still_and_no_second_encounter_opens_during_one(scenario):
    scenario.given(FIGHT)

    scenario.when(type="time.pass", hours=1).then_refused("refused", "Le temps ne passe pas")
    scenario.when(type="encounter.start", characters=["mei"]).then_refused(
        "refused", "déjà en cours"
    )


def test_the_turn_skips_who_has_played_and_who_cannot_act(scenario):
    scenario.given(FIGHT, damage("mei", 99))

    assert scenario.when(type="turn.end").command["character"] == "bandit"
    assert scenario.turn == "peng"
    scenario.when(type="turn.end").then(encounter(TurnEnded("peng")))
    assert scenario.turn is None
    assert set(scenario.when(type="round.start").dice) >= {"mei.yin", "mei.yang"}


def test_who_joins_takes_their_place_in_the_order_with_a_full_budget(scenario):
    scenario.given(type="encounter.start", characters=["mei"], dice=dice(1, 2, "mei"))

    scenario.when(type="encounter.join", character="peng", dice=dice(0, 9, "peng")).then(
        encounter(EncounterJoined("peng"), InitiativeRolled({"peng": (2 + 9, 2)})),
        encounter(OrderSet(("peng", "mei"))),
        peng(ActionsSet(3)),
    )

    assert (scenario.order, scenario.sheet("peng")["actions"]) == (["peng", "mei"], 3)


def test_who_leaves_loses_their_place_and_their_budget(scenario):
    scenario.given(FIGHT)

    scenario.when(type="encounter.leave", character="peng").then(
        peng(ActionsSet(0)), encounter(EncounterLeft("peng"))
    )

    assert scenario.order == ["bandit", "mei"]


def test_a_condition_lasts_its_rounds_or_the_encounter(scenario):
    scenario.given(FIGHT)
    scenario.when(give("mei", "Éblouie", rounds=1)).then(
        mei(ConditionApplied("Éblouie", 1, last_round=2))
    )
    scenario.given(give("mei", "Sonnée", rounds=9), give("mei", "Maudite", 2))

    scenario.when(type="round.start").accepted()
    assert list(scenario.sheet("mei")["conditions"]) == ["Éblouie", "Sonnée", "Maudite"]
    scenario.when(type="round.start", dice=FIGHT["dice"]).then(
        encounter(RoundStarted(3)),
        mei(ConditionRemoved("Éblouie")),
        encounter(InitiativeRolled({"mei": (7, 3), "peng": (3, 2), "bandit": (11, 2)})),
        encounter(OrderSet(("bandit", "mei", "peng"))),
    )
    assert list(scenario.sheet("mei")["conditions"]) == ["Sonnée", "Maudite"]
    scenario.when(type="encounter.end").then(
        mei(ConditionRemoved("Sonnée"), ActionsSet(0)),
        peng(ActionsSet(0)),
        bandit(ActionsSet(0)),
        encounter(EncounterEnded()),
    )
    assert scenario.sheet("mei")["conditions"] == {"Maudite": 2}
    scenario.when(type="condition.remove", target="mei", condition="maudite").then(
        mei(ConditionRemoved("Maudite"))
    )
    assert scenario.sheet("mei")["conditions"] == {}


def test_a_call_replaces_the_last_and_is_answered_once(scenario):
    called = CalledCheck(5, {"aspect": "wood", "difficulty": 13})
    scenario.when(type="check.call", characters=["mei", "peng"], aspect="wood", difficulty=13).then(
        mei(CheckCalled(called)), peng(CheckCalled(called))
    )
    scenario.given(type="check.call", character="mei", aspect="wood", difficulty=5, modifier=1)
    answer = {"type": "check", "character": "mei", "answer": True}

    scenario.when(answer, difficulty=3).then_refused("invalid", "fixé par la demande")
    decision = scenario.when(answer, inner_force=1, dice=dice(1, 2)).then(
        mei(CallClosed(answered=True), ChiSpent(2), passed(6, margin=1, chance="99/100"))
    )

    assert pick(decision.result, "total", "margin") == (6, 1)
    scenario.when(answer).then_refused("refused", "Aucun test demandé")
    scenario.when(type="check.cancel", character="peng").then(peng(CallClosed(answered=False)))
    assert scenario.calls == []


@pytest.fixture
def blow(scenario):
    """Metal 2 + talent 1 + a die of 6 beats Mei's defence of 8, for 3 + 2 + 6 damage."""
    scenario.given(FIGHT)
    return scenario.when(type="attack", character="bandit", target="mei", dice=dice(1, 7)).then(
        bandit(ActionsChanged(-1), passed(9, margin=1, chance="39/100")),
        mei(BlowThreatened(Blow(6, "bandit", total=9, damage=11, traits={"balance": 0}))),
    )


@pytest.mark.parametrize(
    "command",
    [
        {"type": "attack", "character": "peng", "target": "mei", "dice": dice(0, 0)},
        {"type": "encounter.leave", "character": "mei"},
        {"type": "round.start"},
        {"type": "encounter.end"},
    ],
)
def test_a_waiting_blow_holds_things_up_until_it_is_forced_to_land(scenario, blow, command):
    assert pick(blow.result, "hit", "pending", "damage") == (None, True, 0)
    scenario.when(command).then_refused("blow_waiting")

    scenario.when(command, force=True).accepted()

    assert (scenario.waiting_blows, scenario.sheet("mei")["breath"]) == ([], 10)


def test_a_blow_lands_by_itself_once_its_target_cannot_defend(scenario, blow):
    scenario.when(type="act", character="mei").accepted()
    assert scenario.waiting_blows

    scenario.when(type="act", character="mei").then(
        mei(ActionsChanged(-1), BlowSettled(6, hit=True), DamageTaken(11))
    )

    assert (scenario.waiting_blows, scenario.sheet("mei")["breath"]) == ([], 10)


def test_a_gm_settles_attack_and_defence_in_one_command(scenario):
    faces = dice(1, 7) | dice(0, 9, "defence")

    decision = scenario.when(
        type="attack", character="bandit", target="mei", defence="active", dice=faces
    ).then(
        bandit(passed(2 + 1 + 6, margin=1, chance="39/100")),
        mei(passed(3 + 1 + 9, margin=4, chance="39/100")),
    )

    assert pick(decision.result, "success", "hit", "pending") == (True, False, False)


def test_a_house_rule_goes_back_to_its_default_with_null(scenario):
    scenario.when(type="house_rules.set", rules={"players_enter_dice": False}).accepted()
    assert scenario.world.campaign.house_rules["players_enter_dice"] is False

    scenario.when(type="house_rules.set", rules={"players_enter_dice": None}).then(
        campaign(HouseRulesSet({"players_enter_dice": True}))
    )

    assert scenario.world.campaign.house_rules["players_enter_dice"] is True


def test_a_face_to_spare_is_ignored_unless_it_is_off_the_die(scenario):
    roll = {"type": "roll", "formula": "1d8+1d4"}

    assert scenario.when(roll, dice={"roll": [2, 3, 8]}).result == {"total": 5}
    scenario.when(roll, dice={"roll": [2, 3, 9]}).then_refused("bad_dice")
