"""The house rule `players_set_terms`, and the terms in a sentence."""

import pytest

from tests.domain.mechanics.commands import update
from tests.support.game import Game
from tests.support.moves import SYSTEMS, rules_of

ATTACK = {"type": "attack", "target": "foe"}
THRUST = {"type": "bugi", "bugi": "Balayage", "target": "foe"}
RESERVED = [
    *((system, ATTACK, {"modifier": 2}, "a modifier of +2") for system in SYSTEMS),
    ("indecises", ATTACK, {"points": 0}, "no action point"),
    ("indecises", {"type": "act"}, {"points": 0}, "no action point"),
    ("indecises", ATTACK, {"difficulty": "easy"}, "easy"),
    ("tianmu", {"type": "check"}, {"important": True}, "an important roll"),
    ("tianmu", {"type": "check"}, {"tense": True}, "a tense scene"),
    ("tianmu", {"type": "grapple", "target": "foe"}, {"modifier": 1}, "a modifier of +1"),
    ("tianmu", THRUST, {"difficulty": 3}, "against 3"),
]
HARMLESS = [
    *((system, ATTACK | {"modifier": -2}) for system in SYSTEMS),
    ("indecises", ATTACK | {"difficulty": "hard", "points": 2}),
    ("tianmu", {"type": "check", "modifier": 2, "difficulty": 3, "important": False}),
    ("tianmu", THRUST | {"difficulty": 12}),
    ("tianmu", {"type": "potion", "heal": 2, "thrown": True, "target": "foe", "modifier": 2}),
]


def new_game(system, **house_rules):
    game, sheet = Game(system, "en", house_rules), rules_of(system).CAST[0]
    game.play(sheet | {"id": "hero", "name": "Hero"})
    game.play(sheet | {"id": "foe", "name": "Foe", "kind": "npc"})
    return game


@pytest.mark.parametrize(("system", "command", "term", "said"), RESERVED)
def test_a_player_sets_a_term_for_all_to_read_until_the_gm_keeps_it(system, command, term, said):
    game, command = new_game(system), command | term | {"character": "hero"}
    player = game.player("hero")
    assert said in player.play(command)["text"]

    game.play(type="house_rules.set", rules={"players_set_terms": False})

    refusal = player.refusal(command)
    assert (refusal.code, f"“{next(iter(term))}”" in refusal.detail) == ("forbidden", True)
    assert said in player.entry(game.play(command)["seq"])["text"]


@pytest.mark.parametrize(("system", "command"), HARMLESS)
def test_what_makes_no_attack_easier_is_always_the_players(system, command):
    player = new_game(system, players_set_terms=False).player("hero")

    assert player.play(command, character="hero")["type"] == command["type"]


def test_a_player_answers_a_call_on_the_gms_terms():
    game = new_game("tianmu", players_set_terms=False)
    game.play(type="check.call", character="hero", important=True, modifier=2)

    answer = game.player("hero").play(type="check", character="hero", answer=True)

    assert answer["result"]["duality"] in ("hope", "fear")


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_modifier_of_an_npcs_attack_is_for_the_gm(system):
    game = new_game(system)
    game.play(update("hero", asks_defence=False))

    entry = game.play(type="attack", character="foe", target="hero", modifier=7)

    assert "a modifier of +7" in entry["text"]
    assert "modifier" not in game.player("hero").entry(entry["seq"])["text"]
