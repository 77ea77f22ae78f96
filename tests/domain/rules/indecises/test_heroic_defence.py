import pytest

from domain.character import BlowSettled
from domain.rules.indecises.locations import NextActionHindered
from domain.rules.indecises.pools import DestinySpent
from domain.rules.indecises.wounds import Wounded
from tests.domain.mechanics.commands import create
from tests.domain.rules.indecises.cast import fight, garance, new_game, roll
from tests.support.scenario import character, failed, passed

bo = character("bo")
THREAT = [
    create({"name": "Bo"}),
    fight("ogre", "bo", "garance"),
    roll("attack", "ogre", 30, target="bo", location="le coude"),
]
BLOW = 7


@pytest.fixture
def threatened(scenario):
    return scenario.given(*THREAT)


def test_a_hero_parries_for_another_with_destiny_and_no_point(threatened):
    decision = threatened.when(roll("defend", "garance", 50, heroic="bo"))

    decision.then(garance(DestinySpent(1), passed(70, 0, "51/100")), bo(BlowSettled(BLOW, False)))
    assert decision.text.startswith("Action héroïque : Garance s'élance pour sauver Bo.")


def test_after_a_failed_heroic_parry_the_blow_lands_on_its_target(threatened):
    threatened.when(roll("defend", "garance", 49, heroic="bo")).then(
        garance(DestinySpent(1), failed(69, -1, "51/100")),
        bo(BlowSettled(BLOW, True), Wounded(2), NextActionHindered(10)),
    )


def test_a_hero_who_declines_takes_the_blow_in_their_place(threatened):
    decision = threatened.when(type="defend", character="garance", heroic="bo", decline=True)

    decision.then(
        garance(DestinySpent(1)),
        bo(BlowSettled(BLOW, True)),
        garance(Wounded(2), NextActionHindered(10)),
    )
    assert "Garance prend le coup à la place de Bo." in decision.text


@pytest.mark.parametrize(
    ("hero", "saved", "reason"),
    [
        ("bo", "bo", "quelqu'un d'autre"),
        ("ogre", "bo", "son propre coup"),
        ("rat-1", "bo", "pas assez de Destin"),
    ],
)
def test_who_cannot_step_in(threatened, hero, saved, reason):
    threatened.when(roll("defend", hero, 50, heroic=saved)).then_refused("refused", reason)


def test_a_hero_must_be_on_their_feet_even_to_take_the_blow(threatened):
    threatened.given(type="knock_out", target="garance")

    decision = threatened.when(type="defend", character="garance", heroic="bo", decline=True)

    decision.then_refused("refused", "pas en état d'agir")


def test_undoing_the_attack_gives_the_hero_their_destiny_back():
    game = new_game()
    game.play_all(THREAT)
    parry = game.play(type="defend", character="garance", heroic="bo", decline=True)

    plan = game.play(type="undo", entries=[BLOW], on_conflict="keep")["result"]

    assert plan["moot"] == [parry["seq"]]
    assert (game.sheet("garance")["destiny"], game.sheet("garance")["state"]) == (6, "fit")
