"""What the table sees of hidden entries, hidden NPCs and secret checks, before and after."""

import json

import pytest

from domain.errors import Forbidden
from tests.domain.rules.qin.cast import BANDIT, dice, hurt, pick
from tests.support.game import Game
from tests.support.moves import rules_of

ANSWER = {"type": "check", "character": "mei", "answer": True}


@pytest.fixture
def player(game):
    return game.player("mei")


@pytest.fixture
def ghost(game):
    return game.play(BANDIT, type="character.create", name="Spectre", hidden=True)


def test_a_hidden_entry_is_a_placeholder_but_its_damage_shows(game, player):
    blow = game.play(type="damage", target="mei", amount=3, hidden=True)
    game.play(type="condition.apply", target="mei", condition="Maudite", hidden=True)

    assert set(player.entry(blow["seq"])) == {"seq", "at", "type", "hash", "next_commitment"}
    assert pick(player.sheet("mei"), "breath", "conditions") == (18, {})
    assert player.refusal(type="contest", entry=blow["seq"]).code == "forbidden"


def test_a_players_hidden_roll_is_theirs_and_the_gms_alone(game, player):
    roll = player.play(type="roll", formula="d20", hidden=True)

    assert game.entry(roll["seq"])["result"] == player.entry(roll["seq"])["result"]
    assert game.player("peng").entry(roll["seq"])["type"] == "hidden"


def test_a_reveal_shows_an_entry_with_its_amendment_and_its_condition(game, player):
    curse = game.play(type="condition.apply", target="mei", condition="Maudite", hidden=True)
    amend = game.play(type="amend", entry=curse["seq"], changes={"level": 2})
    assert player.entry(amend["seq"])["type"] == "hidden"

    game.play(type="reveal", entry=curse["seq"])

    assert player.entry(amend["seq"])["type"] == "amend"
    assert player.sheet("mei")["conditions"] == {"Maudite": 2}
    assert player.sheet("mei", at=amend["seq"])["conditions"] == {}
    assert game.refusal(type="reveal", entry=curse["seq"]).code == "refused"


def test_a_secret_difficulty_and_a_blind_answer_wait_for_their_reveal(game, player):
    call = {"type": "check.call", "character": "mei", "aspect": "wood", "difficulty": 9}
    secret = game.play(call, secret=True)
    assert "difficulty" not in player.state()["calls"][0]
    with pytest.raises(Forbidden, match="secrètes"):
        player.odds(ANSWER)
    answer = player.play(ANSWER, dice=dice(0, 8))
    game.play(call, blind=True)
    blind = player.play(ANSWER)

    assert pick(answer["result"], "success", "total", "margin") == (True, 11, None)
    assert blind["type"] == "hidden"
    game.play(type="reveal", entry=secret["seq"])
    assert player.entry(answer["seq"])["result"]["margin"] == 2


def test_a_hidden_npc_does_not_exist_until_an_open_command_names_them(game, player, ghost):
    unknown = player.refusal(type="attack", character="mei", target="Spectre")
    assert (unknown.code, "spectre" in player.state()["characters"]) == ("unknown_name", False)

    hurt(game, "spectre", 1)

    assert player.sheet("spectre") == {
        "id": "spectre",
        "name": "Spectre",
        "kind": "npc",
        "conditions": {},
    }
    assert player.entry(ghost["seq"])["type"] == "hidden"


def test_a_hidden_npcs_round_gives_away_neither_them_nor_the_dice_secret(game, player, ghost):
    game.play(type="encounter.start", characters=["mei", "spectre"], hidden=True)
    round_ = game.play(type="round.start", dice=dice(0, 9, "spectre"))
    rolled = game.play(type="round.start")
    hurt(game, "mei", 99)
    turn = game.play(type="turn.end")
    assert turn["command"]["character"] == "spectre"

    game.play(type="amend", entry=turn["seq"], changes={"note": "Un frisson"})

    assert "spectre" not in json.dumps([player.state(), player.entries()]).lower()
    assert "proof" in player.entry(round_["seq"])
    assert "proof" not in player.entry(rolled["seq"])


def test_an_npcs_attack_shows_its_dice_but_not_its_weapon(game, player):
    attack = {"type": "attack", "character": "bandit", "target": "mei", "weapon": "zzsecret lame"}
    seen = player.entry(game.play(attack, inner_force=1, dice=dice(1, 7))["seq"])

    assert seen["command"] == {"type": "attack", "character": "bandit", "target": "mei"}
    assert seen["dice"]["yang"][0]["face"] == 7


def test_an_open_condition_does_not_tell_the_level_that_a_hidden_one_set():
    game = Game("tianmu", "en")
    game.play_all(rules_of("tianmu").CAST)
    poison = {"type": "condition.apply", "target": "akira", "condition": "poisoned"}
    game.play(poison, level=2, hidden=True)

    entry = game.play(poison, level=5)

    assert "level 2" in entry["text"]
    assert "level 2" not in game.player().entry(entry["seq"])["text"]


def test_removing_a_hidden_condition_in_the_open_does_not_name_it(game, player):
    curse = {"target": "mei", "condition": "Maudite"}
    game.play(curse, type="condition.apply", level=3, hidden=True)
    game.play(curse, type="condition.remove", level=1)
    game.play(curse, type="condition.remove")
    assert "Maudite" not in json.dumps(player.entries())

    game.play(curse, type="condition.apply")
    removal = game.play(curse, type="condition.remove")
    assert player.entry(removal["seq"])["command"]["condition"] == "Maudite"
