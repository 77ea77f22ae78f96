from importlib.resources import files
from random import Random

from rouleau.formats.script import read_script
from tests.domain.rules.qin.moves import CAST, fight
from tests.support.game import Game


def test_the_demo_plays_to_a_fight_with_an_open_contest():
    game, script = Game("qin"), files("rouleau") / "systems/qin/demo.yaml"

    labels = game.play_script(read_script(script.read_bytes(), script.name))

    state, entries = game.state(), game.entries()
    assert len(entries) >= 150
    assert (state["session"], len(state["contests"]), state["encounter"]["round"]) == (3, 1, 2)
    assert game.sheet("peng")["tasks"]["épée"]["done"]
    assert any("Il lui manquait" in entry["text"] for entry in entries)
    (ruling,) = (entry for entry in entries if entry["type"] == "ruling")
    assert len(ruling["result"]["adjusted"]) >= 3
    parry = game.entry(labels["fourreau"] + 1)["now"]
    assert (parry["command"]["verdict"], parry["result"]["hit"]) == ("success", False)
    game.check_the_law()


def test_a_sensible_fight_is_never_refused_and_ends_with_a_side_down():
    game, rng = Game("qin"), Random(1)
    game.play_all(CAST)
    game.play(type="encounter.start", characters=list(game.state()["characters"]))

    while command := fight(rng, game.state()):
        game.play(command)

    standing = {one["kind"] for one in game.state()["characters"].values() if not one["dying"]}
    assert len(standing) == 1
