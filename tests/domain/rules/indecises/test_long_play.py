"""Whole games: the demo, random play and a fight."""

import random
from importlib.resources import files

from rouleau.formats.script import read_script
from tests.domain.rules.indecises.moves import CAST, fight
from tests.support.game import Game


def fight_of_the_cast():
    game = Game("indecises")
    game.play_all(CAST)
    game.play(type="encounter.start", characters=list(game.state()["characters"]))
    return game


def test_the_demo_plays_to_an_open_fight_and_holds_the_law():
    game = Game("indecises")
    script = files("rouleau") / "systems/indecises/demo.yaml"

    labels = game.play_script(read_script(script.read_bytes(), script.name))

    state, later_blow = game.state(), game.entry(labels["assommoir"])
    assert state["seq"] >= 100
    assert (state["session"], state["encounter"]["turn"]) == (14, "garance")
    assert [contest["entry"] for contest in state["contests"]] == [labels["botte"]]
    assert (later_blow["result"]["damage"], later_blow["now"]["result"]["damage"]) == (2, 3)
    miss = game.entry(labels["moulinet"])["now"]
    assert (miss["command"]["verdict"], miss["result"]["total"]) == ("failure", 55)
    game.check_the_law()


def test_a_sensible_fight_is_never_refused_and_ends():
    game, rng = fight_of_the_cast(), random.Random(2)

    while command := fight(rng, game.state()):
        game.play(command)

    assert "coma" in {sheet["state"] for sheet in game.state()["characters"].values()}
