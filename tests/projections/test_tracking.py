"""Each projection has a position, so one that is new or behind catches up by itself."""

import re
from pathlib import Path

import pytest

from domain.errors import Problem, Unavailable
from infrastructure.database.schema import campaigns
from rouleau.application import bootstrap, unit_of_work
from rouleau.application.commands import rebuilding
from rouleau.application.queries.statistics import stats
from tests.projections.games import HIT, NOTE, check, qin

GUIDE = Path(__file__).parents[2] / "docs" / "architecture.md"


@pytest.mark.usefixtures("short_blocks")
def test_the_guides_projection_is_built_alone_and_follows_undo_and_reveal(store, monkeypatch):
    game = qin(store)
    player = game.player("mei")
    first, secret, *_ = game.play_all([NOTE, NOTE | {"hidden": True}, *[NOTE] * 20])
    guide = {}
    exec(re.search("```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1], guide)

    def counted():
        return [guide["count_notes"](member.principal) for member in (game, player)]

    monkeypatch.setattr(bootstrap, "ROLLUPS", [*bootstrap.ROLLUPS, guide["NotesProjection"]])
    with monkeypatch.context() as alone:
        alone.delattr(unit_of_work.UnitOfWork, "rebuild")
        assert counted() == [22, 21]
    game.play(type="undo", entries=[first])
    assert counted() == [21, 20]
    game.play(type="reveal", entry=secret)
    assert counted() == [21, 21]
    assert rebuilding.check(game.principal) == []


def forget_positions(store):
    with store.database.write() as connection:
        connection.execute(campaigns.update().values(positions="{}"))


@pytest.mark.parametrize("first", ["read", "write"])
def test_a_campaign_with_no_position_is_rebuilt_when_it_is_opened(store, first):
    game = qin(store)
    game.play_all([check("mei", HIT)] * 100)
    forget_positions(store)

    if first == "write":
        game.play(NOTE)

    assert stats(game.principal)["characters"]["mei"]["rolls"] == 100
    with game.principal.reading(projected=False) as uow:
        assert uow.positions == dict.fromkeys(bootstrap.projection_names(), uow.log.last)


def test_a_refused_command_does_not_throw_away_the_catching_up(store):
    game = qin(store)
    forget_positions(store)

    with pytest.raises(Problem) as refused:
        game.play(check("nobody", HIT))

    assert refused.value.code == "unknown_name"
    with game.principal.reading(projected=False) as uow:
        assert not uow.is_behind


def test_a_log_that_has_lost_its_last_entry_is_not_rebuilt_for_ever(store):
    game = qin(store, language="en")
    forget_positions(store)
    with store.database.write() as connection:
        connection.execute(campaigns.update().values(last_seq=6))

    with pytest.raises(Unavailable) as refused:
        game.state()

    assert "Entry 6 is missing" in refused.value.detail
