from collections import Counter
from copy import copy
from fractions import Fraction
from itertools import product

import pytest

from tests.domain.mechanics.commands import give
from tests.domain.rules.tianmu import heaviest
from tests.domain.rules.tianmu.cast import AIM, fear_at, fear_for, hope_at, hope_for
from tests.support.game import Game

CHECK = {"type": "check", "character": "akira", "difficulty": 11, **AIM}
ATTACK = {"type": "attack", "character": "akira", "target": "oni"}
SMASH = {"type": "attack", "character": "oni", "target": "yuna", "defence": "passive"}
TAG_TEAM = ATTACK | {"type": "tag_team", "partner": "yuna"}
TWO_D6 = [("roll", 6)] * 2
HELP = hope_for("help", "yuna", target="akira")


def every_result(scenario, command, dice):
    """Decides the command once for each way that the dice can fall."""
    for faces in product(*(range(1, sides + 1) for _, sides in dice)):
        entered = {}
        for (name, _), face in zip(dice, faces, strict=True):
            entered.setdefault(name, []).append(face)
        yield copy(scenario).when(command, dice=entered).result


@pytest.mark.parametrize(
    ("given", "command", "dice"),
    [
        ([], CHECK | {"advantage": True}, [*TWO_D6, ("advantage", 4)]),
        (
            [HELP, HELP, fear_for("hinder", target="akira")],
            CHECK,
            [*TWO_D6, ("help", 4), ("help", 4), ("hinder", 4)],
        ),
        (
            [give("oni", name) for name in ("grappled", "vulnerable", "fearsome", "light")],
            ATTACK | {"near": ["oni"], "modifier": -5},
            [*TWO_D6, ("grappled", 4), ("vulnerable", 4), ("fearsome", 4)],
        ),
        (
            [
                {"type": "familiar", "character": "yuna", "action": "help", "to": "evasion"},
                fear_for("boost", target="oni", amount=2),
            ],
            SMASH,
            [("d20", 20), ("boost", 4), ("boost", 4), ("familiar", 4)],
        ),
        ([give("yuna", "paralysed")], SMASH, [("d20", 20)]),
        ([], TAG_TEAM, [*TWO_D6, ("partner.roll", 6), ("partner.roll", 6)]),
        ([], {"type": "bugi", "character": "akira", "bugi": "Iai"}, TWO_D6),
        (
            [{"type": "attack", "character": "oni", "target": "akira", "dice": {"d20": 9}}],
            {"type": "defend", "character": "akira"},
            TWO_D6,
        ),
    ],
    ids=["advantage", "help", "attack", "npc", "paralysed", "tag team", "bugi", "parry"],
)
def test_odds_equal_a_count_over_every_throw(game, scenario, given, command, dice):
    steps = [hope_at("akira", 5), hope_at("yuna", 5), fear_at(6), *given]
    game.play_all(steps)
    scenario.given(*steps)

    odds, results = game.odds(command), list(every_result(scenario, command, dice))

    def counts(chances):
        return {name: Fraction(chance) * len(results) for name, chance in chances.items()}

    assert Fraction(odds["success"]) * len(results) == sum(one["success"] for one in results)
    assert counts(odds["outcomes"]) == Counter(one["outcome"] for one in results)
    assert counts(odds["totals"]) == Counter(str(one["total"]) for one in results)


def test_odds_with_advantage_are_offered_to_whoever_has_hope(game):
    assert (game.odds(CHECK)["success"], game.odds(CHECK)["options"]) == ("5/12", [])

    game.play(hope_at("akira", 1))

    (option,) = game.odds(CHECK)["options"]
    assert (option["spend"], option["success"]) == ({"advantage": True}, "55/72")


def test_the_heaviest_attack_is_legal_and_has_odds_for_both_advantages():
    game = Game("tianmu")
    game.play_all(heaviest.SETUP)

    odds = game.odds(heaviest.ATTACK)
    entry = game.play(heaviest.ATTACK, advantage=True, partner_advantage=True)

    assert sum(map(Fraction, odds["totals"].values())) == 1
    assert [list(one["spend"]) for one in odds["options"]] == [["advantage"], ["partner_advantage"]]
    assert sum(map(len, entry["dice"].values())) == 30
