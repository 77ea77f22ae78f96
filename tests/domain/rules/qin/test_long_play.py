from importlib.resources import files
from random import Random

from rouleau.formats.script import read_script
from tests.domain.rules.qin.moves import CAST, fight
from tests.support.game import Game


def game_with_cast():
    game = Game("qin")
    for command in CAST:
        game.play(command)
    return game


def test_the_demo_plays_to_a_fight_with_an_open_contest():
    game, labels, entries = Game("qin"), {}, []

    for step in read_script((files("rouleau") / "systems/qin/demo.yaml").read_bytes(), "qin"):
        entries.append(game.play(step.resolved(labels)))
        labels[step.label or ""] = entries[-1]["seq"]

    state = game.state()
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
    game, rng = game_with_cast(), Random(1)
    game.play(type="encounter.start", characters=list(game.state()["characters"]))

    while command := fight(rng, game.state()):
        game.play(command)

    standing = {one["kind"] for one in game.state()["characters"].values() if not one["dying"]}
    assert len(standing) == 1
