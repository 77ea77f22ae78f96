"""The dice that a form offers boxes for."""

import pytest

from domain.errors import Problem
from rouleau.application.queries.previews import dice_needed
from tests.domain.rules.tianmu.cast import AKIRA, ONI, YUNA
from tests.support.game import Game
from tests.support.moves import rules_of

ANSWER = {"type": "check", "character": "akira", "answer": True}
ATTACK = {"type": "attack", "character": "akira", "target": "oni"}


def offered(member, command, faces=None):
    """The sides of each die, by name."""
    dice = dice_needed(member.principal, command, faces or {})
    return {name: [die.sides for die in some] for name, some in dice.items()}


def with_cast(system):
    game = Game(system)
    game.play_all(rules_of(system).CAST)
    return game, *list(game.state()["characters"])[:2]


@pytest.fixture
def game():
    game = Game("tianmu")
    game.play_all({"type": "character.create", **sheet} for sheet in (AKIRA, YUNA, ONI))
    return game


@pytest.mark.parametrize(
    ("system", "terms", "dice"),
    [
        ("qin", {"aspect": "wood", "difficulty": 9}, {"yin": [10], "yang": [10]}),
        ("tianmu", {"difficulty": 9, "important": True}, {"roll": [6, 6], "duality": [6]}),
        ("indecises", {"characteristic": "mind"}, {"tens": [10], "units": [10]}),
    ],
)
def test_an_answer_to_a_secret_call_offers_its_dice(system, terms, dice):
    game, hero, _ = with_cast(system)
    game.play(type="check.call", character=hero, secret=True, **terms)

    assert offered(game.player(hero), ANSWER | {"character": hero}) == dice


@pytest.mark.parametrize(
    ("system", "names"), [("qin", ["yin", "yang"]), ("indecises", ["tens", "units"])]
)
def test_the_defenders_dice_are_offered_only_for_an_active_defence(system, names):
    game, hero, other = with_cast(system)
    attack = {"type": "attack", "character": hero, "target": other}

    assert list(offered(game, attack)) == names
    assert list(offered(game, attack | {"defence": "active"}))[2:] == [
        f"defence.{name}" for name in names
    ]


def test_an_automatic_success_offers_no_dice_for_its_side():
    game, hero, other = with_cast("qin")
    check = {"type": "check", "character": hero, "aspect": "wood", "difficulty": 1, "auto": True}
    opposed = check | {"type": "check.opposed", "opponent": {"character": other, "aspect": "wood"}}

    assert offered(game, check) == {}
    assert list(offered(game, opposed)) == ["opponent.yin", "opponent.yang"]


def test_a_system_outside_the_package_offers_its_dice(knuckles):
    game = Game("knuckles")
    game.play(type="character.create", name="Akira", nerve=2)
    game.play(type="check.call", character="akira")

    assert offered(game, ANSWER) == {"d6": [6]}


def test_an_exploding_die_grows_with_the_faces_typed(game):
    roll = {"type": "roll", "formula": "d6!"}

    assert offered(game, roll) == {"roll": [6]}
    assert offered(game, roll, {"roll": [6, 6]}) == {"roll": [6, 6, 6]}
    assert offered(game, roll, {"roll": [6, 2]}) == {"roll": [6, 6]}


def test_a_potion_offers_its_healing_and_once_thrown_its_aim(game):
    potion = {"type": "potion", "character": "akira", "target": "yuna", "heal": "2d4"}

    assert offered(game, potion) == {"heal": [4, 4]}
    assert offered(game, potion | {"thrown": True}) == {"roll": [6, 6], "heal": [4, 4]}


@pytest.mark.parametrize("faces", [[1, 1], [6, 6]])
def test_damage_is_offered_whether_or_not_the_faces_typed_hit(game, faces):
    game.play(type="wield", character="akira", weapons=["arc"])

    dice = offered(game.player("akira"), ATTACK, {"roll": faces})

    assert dice == {"roll": [6, 6], "damage": [6], "duality": [6]}


def test_a_hidden_conditions_die_is_offered_to_a_player_once_revealed(game):
    player = game.player("akira")
    hidden = game.play(type="condition.apply", target="oni", condition="vulnerable", hidden=True)

    assert list(offered(game, ATTACK)) == ["roll", "vulnerable", "duality"]
    assert list(offered(player, ATTACK)) == ["roll", "duality"]
    game.play(type="reveal", entry=hidden["seq"])
    assert list(offered(player, ATTACK)) == ["roll", "vulnerable", "duality"]


def test_a_hidden_characters_die_is_not_offered_to_a_player(game):
    game.play(type="character.create", name="Yurei", kind="npc", hp_max=5, hidden=True)
    game.play(type="condition.apply", target="yurei", condition="fearsome", hidden=True)
    check = {"type": "check", "character": "akira", "near": ["yurei"]}

    with pytest.raises(Problem) as refusal:
        offered(game.player("akira"), check)

    assert refusal.value.code == "unknown_name"
    assert list(offered(game, check)) == ["roll", "fearsome"]


def test_a_hidden_call_is_no_call_to_its_player(game):
    game.play(type="check.call", character="akira", important=True, hidden=True)

    with pytest.raises(Problem) as refusal:
        offered(game.player("akira"), ANSWER)

    assert refusal.value.phrase.say("en") == "No called check is waiting for Akira."


def test_dice_are_offered_out_of_turn(game):
    game.play(type="encounter.start", characters=["akira", "oni"], ambush=True)

    assert list(offered(game.player("akira"), ATTACK)) == ["roll", "duality"]
