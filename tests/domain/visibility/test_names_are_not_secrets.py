"""Whatever a hidden NPC is called, nothing that a player reads changes."""

import json
import re
from contextlib import suppress
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from domain.errors import Problem
from domain.language.names import name_key
from rouleau.application.queries.charts import series
from rouleau.application.queries.explaining import explain
from rouleau.application.queries.recaps import recap, sessions
from rouleau.application.queries.statistics import stats
from tests.support.game import Game
from tests.support.moves import SYSTEMS, moves_of, rules_of

GHOSTS = 120
# Times, members' ids, hashes and dice secrets differ from one campaign to the next.
RANDOM = re.compile(r'\d{4}-\d\d-\d\d[T ][\d:.]+Z?|(?<=")[0-9a-f]{16,}(?=")')


def play(system, seed, ghosts):
    """The same game whatever the ghosts' ids, with a few of them in each fight."""
    game, rng, faces = Game(system), Random(seed), Random(seed)
    cast, moves = rules_of(system).CAST, moves_of(system)
    usual = [moves[name] for name in ("check", "attack", "defend", "round.start")]
    npc = {name: value for name, value in cast[-1].items() if name != "count"}
    game.play_all([*cast, *(npc | {"name": id_, "id": id_, "hidden": True} for id_ in ghosts)])
    with patch("domain.dice.fair.fair_face", lambda *draw: faces.choice(draw[-1].faces)):
        for turn in range(60):
            state = without(game.state(), ghosts)
            move = rng.choice(usual if rng.random() < 0.5 else [*moves.values()])
            command = move(rng, state) | {"force": True}
            if turn == 10 or command["type"] == "encounter.start":
                fighters = [*state["characters"], *rng.sample(ghosts, 6)]
                command = {"type": "encounter.start", "characters": fighters, "hidden": True}
            elif turn % 15 == 14:
                command = {"type": "undo", "on_conflict": "recompute"}
            elif command["type"] == "turn.end":
                # With no character, it might name a ghost and so reveal them.
                command["hidden"] = True
            with suppress(Problem):
                game.play(command)
    return game


def without(state, ghosts):
    def others(ids):
        return [id_ for id_ in ids if id_ not in ghosts]

    sheets, encounter = state["characters"], state["encounter"]
    if encounter:
        turn = None if encounter["turn"] in ghosts else encounter["turn"]
        encounter |= {key: others(encounter[key]) for key in ("characters", "order")}
        encounter["turn"] = turn
    return state | {"characters": {id_: sheets[id_] for id_ in others(sheets)}}


def read_by_a_player(game):
    player = game.player(role="spectator")
    state, principal = player.state(), player.principal
    first, sheet = next(iter(state["characters"].items()))
    found = [
        *(player.state(at) for at in range(state["seq"], GHOSTS, -10)),
        player.entries(),
        [entry["seq"] for entry in player.entries(character=first)],
        [explain(principal, first, field) for field in sheet],
        *(review(principal) for review in (stats, series, sessions)),
        b"".join(recap(principal, "csv")).decode(),
    ]
    return json.loads(RANDOM.sub("", json.dumps(found)))


def words_in(value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (*key.split("."), *words_in(item))
    elif isinstance(value, list):
        for item in value:
            yield from words_in(item)
    elif isinstance(value, str):
        yield value


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=settings().max_examples // 50, phases=[Phase.generate])
@given(seed=st.integers(0, 2**32))
def test_hidden_npcs_named_like_fields_and_fixed_words_change_nothing(system, seed):
    plain = play(system, seed, [f"ghost-{number}" for number in range(GHOSTS)])
    expected = read_by_a_player(plain)
    # A ghost may not take the name of a character whom the game creates.
    taken = {"eloise", "garde", *map(name_key, plain.state()["characters"])}
    taken |= {name_key(sheet["name"]) for sheet in plain.state()["characters"].values()}
    words = {name_key(word): word for word in words_in(expected) if re.fullmatch(r"[A-z]+", word)}
    worst = [word for word in ("type", "hope", "chi", "destiny", "yin") if word in words]
    others = sorted(words[key] for key in words.keys() - taken - {*worst})

    ghosts = [*worst, *Random(seed).sample(others, GHOSTS - len(worst))]

    assert read_by_a_player(play(system, seed, ghosts)) == expected


def test_a_key_on_a_sheet_is_not_taken_for_a_withheld_field():
    game = Game("qin")
    mei = rules_of("qin").CAST[0] | {"talents": {"secret": 1}, "taos": {"difficulty": 1}}
    created = game.play(mei)["seq"]
    game.play(type="check.call", character="mei", aspect="wood", difficulty=9, secret=True)
    answer = game.play(type="check", character="mei", answer=True, taos={"difficulty": 1})["seq"]

    player = game.player("mei")

    assert player.entry(created)["events"][1]["profile"]["talents"] == {"secret": 1}
    assert player.entry(answer)["command"]["taos"] == {"difficulty": 1}
    assert "margin" not in player.entry(answer)["result"]
