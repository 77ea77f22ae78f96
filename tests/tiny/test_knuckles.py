"""A system that the core has never heard of gets undo, odds, secrets and archives for free.

Its API, command line and web app are tested beside theirs.
"""

from io import BytesIO

import pytest

from rouleau.application.commands import archives, rebuilding
from tests.domain.mechanics.commands import give, rename
from tests.support.game import Game, Participant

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


def undo_keeping(game, entry):
    return game.play(type="undo", entries=[entry["seq"]], on_conflict="keep")["result"]


def test_a_verdict_is_kept(game):
    training = game.play(type="character.update", character="lou", nerve=4)
    check = game.play(CHECK, dice={"d6": 3})

    plan = undo_keeping(game, training)

    now = game.entry(check["seq"])["now"]
    assert (plan["kept"], now["command"]["verdict"]) == ([check["seq"]], "success")
    assert now["result"] == {"outcome": "success", "success": True, "total": 5, "margin": 0}
    game.check_the_law()


def test_a_push_that_can_no_longer_be_paid_is_waived(game):
    game.play(type="damage", target="lou", amount=10)
    rest = game.play(type="heal", target="lou", amount=3)
    check = game.play(CHECK, push=True, dice={"d6": 3})

    undo_keeping(game, rest)

    now = game.entry(check["seq"])["now"]
    assert (now["command"]["waive"], now["result"]["total"]) == (True, 7)
    assert game.sheet("lou")["grit"] == 0
    game.check_the_law()


def test_a_kept_roll_goes_without_a_die_that_it_never_had(game):
    check = game.play(CHECK, dice={"d6": 4})

    game.play(give("lou", "cheered"), before=check["seq"], on_conflict="keep")

    now = game.entry(check["seq"])["now"]
    assert (now["command"]["without"], list(now["dice"])) == (["cheer"], ["d6"])
    assert now["text"] == "Lou gets 6 against 7. (Without the die: Cheers.)"
    assert game.play(CHECK, dice={"d6": 4, "cheer": 1})["result"]["success"]
    game.check_the_law()


def test_a_counter_renamed_in_the_past_costs_no_entry(game):
    game.play(type="character.update", character="lou", counters={"coisn": 5})
    paid = game.play(type="adjust", character="lou", field="counters.coisn", by=-2)

    game.play(rename("lou", "counters", "coisn", "coins"), before=paid["seq"])

    assert game.sheet("lou")["counters"] == {"coins": 3}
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

    assert Participant(game.store, copy["id"], copy["gm_token"]).sheet("lou") == game.sheet("lou")
