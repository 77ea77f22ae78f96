import re
from random import Random

import pytest

from domain.dice.source import DiceSource
from domain.engine.decide import decide, new_context
from domain.engine.parsing import parse
from domain.errors import Problem
from domain.rules.tianmu import SYSTEM
from projections.sheets.views import WorldView
from tests.domain.rules.tianmu.moves import CAST, MOVES, fight
from tests.support.game import Game, demo_game
from tests.support.moves import with_waivers
from tests.support.picks import sometimes
from tests.support.scenario import Scenario

SENTENCE = re.compile(r"\(?[A-Z0-9]\S*( \S+)*\.\)?")


def test_the_demo_plays_to_a_fight_with_an_open_contest():
    game = demo_game("tianmu")

    state = game.state()
    assert state["seq"] >= 100
    assert (state["session"], len(state["contests"]), state["encounter"]["round"]) == (3, 1, 2)
    played = {entry["type"] for entry in game.entries()}
    assert set(MOVES) - played == {"house_rules.set", "adjust"}
    assert [len(entry["result"]["kept"]) for entry in game.entries(type="undo")] == [0, 1]
    game.check_the_law()


@pytest.mark.parametrize("fighting", [False, True])
def test_every_refusal_comes_before_the_first_die_and_all_is_told_in_both_languages(fighting):
    rng, refusals = Random(2), 0
    scenario = Scenario("tianmu").given(*CAST)
    if fighting:
        scenario.given(type="encounter.start", characters=list(scenario.world.characters))
    start = world = scenario.world

    for seq in range(100, 3100):
        world = world if seq % 60 else start
        characters = world.characters.values()
        state = WorldView(SYSTEM, world).game() | {
            "calls": [{"character": one.id} for one in characters if one.call],
            "pending": [{"character": one.id} for one in characters if one.blow],
        }
        raw = rng.choice(list(MOVES.values()))(rng, state) | {"force": rng.random() < 0.3}
        raw = with_waivers(rng, "tianmu", raw) | sometimes(rng, 0.2, waive=True)
        command, dice_source = (
            parse(SYSTEM, raw).request,
            DiceSource(draw=lambda _, die: rng.choice(die.faces)),
        )
        context = new_context(SYSTEM, world, seq, command, dice_source)
        try:
            decided = decide(context, command)
        except Problem as refusal:
            assert not dice_source.used, raw
            refusals, lines = refusals + 1, [refusal.phrase]
        else:
            world, lines = context.world, decided.lines
        assert lines, raw
        hopes = [one.sheet.hope for one in world.characters.values()]
        assert min(world.campaign.rules.fear, *hopes) >= 0, raw
        for said in (line.say(language) for line in lines for language in ("fr", "en")):
            assert SENTENCE.fullmatch(said), said

    assert 0 < refusals < 2000


def test_a_sensible_fight_is_never_refused_and_ends_with_a_side_down():
    game, rng = Game("tianmu"), Random(1)
    game.play_all(CAST)
    game.play(type="encounter.start", characters=list(game.state()["characters"]))

    while command := fight(rng, game.state()):
        game.play(command)

    standing = {one["kind"] for one in game.state()["characters"].values() if one["hp"]}
    assert len(standing) == 1
