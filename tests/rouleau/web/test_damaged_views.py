"""Pages stand up to stored table views that lack keys, or hold null in place of a word.

An earlier release removed from them whatever was spelt like a hidden NPC's id.
"""

import pytest
from fastapi.testclient import TestClient

from rouleau.application.queries import reading
from rouleau.server.app import create_app
from tests.rouleau.web.pages import Reader
from tests.support.game import demo_game
from tests.support.moves import SYSTEMS


def without_keys(value):
    return [without_keys(item) for item in value] if isinstance(value, list) else {}


def without_words(value):
    if isinstance(value, dict):
        return {key: without_words(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_words(item) for item in value if not isinstance(item, str)]
    return None if isinstance(value, str) else value


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_entry_can_be_shown_to_a_player(system, monkeypatch):
    game, whole_view = demo_game(system), reading.entry_view
    last, contested = game.state()["seq"], game.state()["contests"][0]["entry"]
    pages = ["", f"/entry?seq={contested}", f"/form/contest?entry={contested}"]
    pages += [f"/history?at={seq}&before={seq + 1}" for seq in range(last, 0, -40)]

    with TestClient(create_app(game.store), "http://localhost") as client:
        player = Reader(client, game.player(next(iter(game.state()["characters"]))))
        for damage in (without_keys, without_words):

            def damaged_view(*arguments, damage=damage):
                view = whole_view(*arguments)
                parts = view.keys() & {"command", "result", "events"}
                return view | {part: damage(view[part]) for part in parts}

            monkeypatch.setattr(reading, "entry_view", damaged_view)
            assert [path for path in pages if player.get(path).status_code != 200] == []
