"""A system that the core has never heard of gets undo, odds, secrets and archives for free.

Its API, command line and web app are tested beside theirs.
"""

from io import BytesIO

import pytest

from rouleau.application.commands import archives, rebuilding
from tests.support.game import Chair, Game

CHECK = {"type": "check", "character": "lou", "difficulty": 7}


@pytest.fixture
def game(knuckles):
    game = Game("knuckles", "en")
    game.play(type="character.create", name="Lou", nerve=2)
    game.play(type="character.create", name="Ogre", kind="npc", nerve=1)
    return game


def test_an_undo_follows_its_consequences(game):
    punch = game.play(type="attack", character="ogre", target="lou", dice={"d6": 6})
    heal = game.play(type="heal", target="lou", amount=5)
    game.play(CHECK, push=True)

    plan = game.play(type="undo", entries=[punch["seq"]])["result"]

    assert (plan["adjusted"], game.sheet("lou")["grit"]) == ([heal["seq"]], 9)
    assert rebuilding.check(game.principal) == []
    game.check_the_law()


def test_odds_come_with_each_spend(game):
    odds = game.odds(CHECK)

    assert odds["success"] == "1/3"
    assert [option["text"] for option in odds["options"]] == ["pushing takes this from 33% to 67%."]


def test_an_npcs_defence_stays_secret(game):
    seen = game.player("lou").play(type="attack", character="lou", target="ogre", dice={"d6": 1})

    assert (seen["text"], seen["result"].get("margin")) == ("Lou gets 3.", None)


def test_it_travels_in_an_archive(game):
    game.play(CHECK, push=True)

    copy = archives.import_archive(game.store, BytesIO(b"".join(archives.export(game.principal))))

    assert Chair(game.store, copy["id"], copy["gm_token"]).sheet("lou") == game.sheet("lou")
