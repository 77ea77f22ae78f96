from domain.campaign import SessionStarted
from domain.encounter import (
    EncounterEnded,
    EncounterStarted,
    InitiativeRolled,
    OrderSet,
    RoundStarted,
    TurnEnded,
    TurnHeld,
)
from domain.rules.indecises.actions import HeroChanged
from domain.rules.indecises.pools import (
    ActionPointsChanged,
    AllowancesRenewed,
    AllowanceUsed,
    DestinySpent,
    PointsKept,
)
from domain.rules.indecises.wounds import Healed
from tests.domain.rules.indecises.cast import (
    fight,
    garance,
    next_round,
    ogre,
    power,
    roll,
    spending,
)
from tests.support.scenario import campaign, character, encounter

ACT = {"type": "act", "character": "garance", "text": "bondir"}


def points(scenario, character="garance"):
    return scenario.sheet(character)["action_points"]


def test_initiative_is_a_d10_plus_the_level_and_ties_go_to_level_then_arrival(scenario):
    dice = {"rat-2": 8, "rat-1": 8, "garance": 6, "ogre": 0}

    scenario.when(
        type="encounter.start",
        characters=list(dice),
        dice={f"{id_}.initiative": face for id_, face in dice.items()},
    ).then(
        encounter(EncounterStarted(5, None, tuple(dice), ambush=False, hidden=False)),
        encounter(RoundStarted(1)),
        encounter(
            InitiativeRolled({"rat-2": (8, 0), "rat-1": (8, 0), "garance": (8, 2), "ogre": (10, 0)})
        ),
        encounter(OrderSet(("ogre", "garance", "rat-2", "rat-1"))),
        character("rat-2")(ActionPointsChanged(1)),
        character("rat-1")(ActionPointsChanged(1)),
        garance(ActionPointsChanged(3)),
        ogre(ActionPointsChanged(2)),
    )

    assert scenario.order == ["ogre", "garance", "rat-2", "rat-1"]


def test_each_round_rolls_initiative_again_and_loses_unused_points(scenario):
    scenario.given(fight("garance", "ogre"), spending("action"))
    scenario.when(type="turn.end", keep=True).then(
        encounter(TurnEnded("garance")), garance(PointsKept(True))
    )

    scenario.when(type="round.start", dice={"garance.initiative": 1, "ogre.initiative": 9}).then(
        encounter(RoundStarted(2), InitiativeRolled({"garance": (1 + 2, 2), "ogre": (9, 0)})),
        encounter(OrderSet(("ogre", "garance"))),
        garance(ActionPointsChanged(3 - 4), PointsKept(False), AllowancesRenewed()),
    )

    assert scenario.order == ["ogre", "garance"]
    assert (points(scenario), points(scenario, "ogre")) == (3, 2)
    scenario.when(ACT).then_refused("out_of_turn")


def test_points_are_spent_on_a_failure_too(scenario):
    scenario.given(fight("garance", "ogre"))

    assert scenario.when(power("garance", 2, points=2)).result["success"] is False

    assert points(scenario) == 1
    scenario.when(ACT | {"points": 2}).then_refused("no_action_left")


def test_force_waives_the_turn_and_points_stop_at_zero(scenario):
    scenario.given(fight("ogre", "garance"))

    scenario.when(ACT, points=9, force=True).then(garance(ActionPointsChanged(-3)))

    assert points(scenario) == 0


def test_ending_a_turn_drops_its_points(scenario):
    scenario.given(fight("garance", "ogre"))

    scenario.when(type="turn.end").then(
        encounter(TurnEnded("garance")), garance(ActionPointsChanged(-3))
    )

    assert (points(scenario), scenario.turn) == (0, "ogre")


def test_kept_points_are_spent_at_any_later_moment(scenario):
    scenario.given(fight("garance", "ogre"))
    scenario.given(type="turn.end", keep=True)

    scenario.given(ACT)
    scenario.given(type="turn.end")
    scenario.when(ACT).accepted()

    assert points(scenario) == 1


def test_there_are_no_points_outside_an_encounter(scenario):
    scenario.given(fight("garance", "ogre"))
    scenario.when(type="encounter.end").then(
        garance(ActionPointsChanged(-3)), ogre(ActionPointsChanged(-2)), encounter(EncounterEnded())
    )

    scenario.when(ACT | {"points": 7}).accepted()

    assert points(scenario) == 0
    scenario.when(spending("action")).then_refused("refused", "Hors d'une rencontre")


def test_a_heroic_action_comes_at_any_moment_for_one_destiny(scenario):
    scenario.given(fight("garance", "ogre", "rat-1"))
    scenario.given(type="turn.end")

    scenario.when(roll("attack", "garance", 30, target="ogre", heroic="rat-1", points=3)).accepted()

    assert (scenario.sheet("garance")["destiny"], scenario.sheet("ogre")["state"]) == (5, "bruised")
    assert scenario.turn == "ogre"


def test_heroic_actions_straight_after_cost_points_and_no_destiny(scenario):
    scenario.given(fight("ogre", "garance"))
    scenario.when(ACT, heroic="rat-1").then(
        garance(DestinySpent(1)), campaign(HeroChanged("garance"))
    )

    scenario.when(power("garance", heroic="rat-1", points=2)).accepted()

    assert (scenario.sheet("garance")["destiny"], points(scenario)) == (5, 1)
    scenario.when(ACT | {"heroic": "rat-1", "points": 2}).then_refused("no_action_left")


def test_the_end_of_the_encounter_ends_a_heroic_run(scenario):
    scenario.given(fight("garance"), campaign(HeroChanged("garance")))

    scenario.when(type="encounter.end").then(
        campaign(HeroChanged(None)), garance(ActionPointsChanged(-3)), encounter(EncounterEnded())
    )


def test_a_new_session_ends_a_heroic_run(scenario):
    scenario.given(campaign(HeroChanged("garance")))

    scenario.when(type="session.start").then(campaign(SessionStarted(1, None), HeroChanged(None)))


def test_another_action_a_turn_or_a_round_ends_a_heroic_run(scenario):
    scenario.given(fight("ogre", "rat-1", "garance"), ACT | {"heroic": "rat-1"})
    for between in (ACT | {"character": "ogre"}, {"type": "turn.end"}, {"type": "round.start"}):
        scenario.given(between, ACT | {"heroic": "rat-1"})

    assert (scenario.sheet("garance")["destiny"], points(scenario)) == (2, 3)


def test_a_heroic_action_saves_someone_else_and_is_never_free(scenario):
    penniless = {"character": "rat-1", "heroic": "garance", "force": True}

    scenario.when(ACT | {"heroic": "garance"}).then_refused("refused", "quelqu'un d'autre")
    scenario.when(ACT | penniless).then_refused("refused", "Destin")


def test_destiny_heals_one_step_a_round_unless_the_gm_says_otherwise(scenario):
    scenario.given(type="damage", target="garance", amount=4)
    scenario.given(fight("ogre", "garance"))

    scenario.when(spending("heal", amount=2)).then_refused("limit_reached")
    assert scenario.when(spending("heal")).result == {"spent": 1, "healed": 1}
    scenario.when(spending("heal")).then_refused("limit_reached")
    scenario.given(spending("heal", force=True), next_round(scenario), spending("soin"))

    assert (scenario.sheet("garance")["state"], scenario.sheet("garance")["destiny"]) == (
        "bruised",
        3,
    )


def test_outside_an_encounter_destiny_heals_freely_but_only_real_wounds(scenario):
    scenario.given(type="damage", target="garance", amount=3)

    scenario.when(spending("heal")).then(garance(DestinySpent(1), Healed(1)))

    assert scenario.when(spending("heal", amount=5)).result == {"spent": 2, "healed": 2}
    scenario.when(spending("heal")).then_refused("refused", "aucune blessure")


def test_destiny_buys_three_action_points_a_round(scenario):
    scenario.given(fight("garance", "ogre"))

    scenario.when(spending("action", amount=2)).then(
        garance(AllowanceUsed("action", 2), DestinySpent(2), ActionPointsChanged(2)),
        encounter(TurnHeld("garance")),
    )
    scenario.when(spending("action", amount=2)).then_refused("limit_reached")
    scenario.when(spending("action")).accepted()
    assert points(scenario) == 6

    scenario.given(next_round(scenario), spending("action", amount=3))
    assert scenario.sheet("garance")["destiny"] == 0


def test_an_aptitude_costs_its_price_even_when_forced(scenario):
    scenario.when(spending("aptitude", "ogre", aptitude="flair")).then(ogre(DestinySpent(3)))

    assert scenario.sheet("ogre")["destiny"] == 2
    scenario.when(spending("aptitude", "ogre", aptitude="flair", force=True)).then_refused(
        "refused", "pas assez de Destin"
    )


def test_fields_that_do_not_fit_the_purpose_are_refused(scenario):
    scenario.when(spending("aptitude")).then_refused("invalid", "champ « aptitude »")
    scenario.when(spending("aptitude", aptitude="Panache", amount=2)).then_refused(
        "invalid", "amount"
    )
    scenario.when(spending("heal", aptitude="Panache")).then_refused("invalid", "« heal »")
    scenario.when(spending("aptitude", aptitude="Panach")).then_refused("unknown_name", "Panache")
