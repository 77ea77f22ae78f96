"""A block that cannot be summed up never stops play."""

from contextlib import suppress

import pytest
from sqlalchemy import exc, text

from domain.errors import Unavailable
from projections.runner import ProjectionRunner
from projections.statistics.projection import StatisticsProjection
from rouleau.application.commands import rebuilding
from rouleau.application.queries.charts import series
from rouleau.application.queries.statistics import stats
from tests.projections.games import HIT, NOTE, check, qin

pytestmark = pytest.mark.usefixtures("short_blocks")
DAMAGE = {"type": "damage", "target": "mei", "amount": 1}


@pytest.mark.parametrize(
    "failing", [(StatisticsProjection, "summarise"), (ProjectionRunner, "block")]
)
def test_play_goes_on_and_reviews_sum_the_block_up_themselves(store, monkeypatch, caplog, failing):
    def fail(*_):
        raise MemoryError

    game = qin(store)
    first, *_ = game.play_all([check("mei", HIT), DAMAGE] * 3)
    with monkeypatch.context() as broken:
        broken.setattr(*failing, fail)
        for command in [*[check("mei", HIT), DAMAGE] * 5, {"type": "undo", "entries": [first]}]:
            game.play(command)
    game.play_all([DAMAGE, *[NOTE] * 10])
    reviews = stats(game.principal), series(game.principal)

    assert "a block was not summed up" in caplog.messages
    assert reviews[0]["characters"]["mei"]["rolls"] == 7
    assert "rollups" in rebuilding.check(game.principal)
    rebuilding.rebuild(game.principal)
    assert (stats(game.principal), series(game.principal)) == reviews


def test_a_failure_of_the_database_still_refuses_the_command(store, monkeypatch):
    def lose_the_database(self, block):
        with suppress(exc.DBAPIError):
            self.view.db.run(text("SELECT * FROM nowhere"))
        return {}

    game = qin(store)
    game.play_all([NOTE] * 4)
    monkeypatch.setattr(StatisticsProjection, "summarise", lose_the_database)

    with pytest.raises((Unavailable, exc.ProgrammingError)):
        game.play(NOTE)

    assert game.state()["seq"] == 9
