"""A process that is still running when a newer release migrates the database."""

import pytest

from domain.errors import Unavailable
from rouleau.application.commands import campaigns
from tests.support.game import Game


def test_it_writes_nothing_more_and_fails_its_health_check(store):
    game = Game("qin", store=store)
    with store.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    assert "9999" in game.refusal({"type": "note", "text": "Aube"}).detail
    assert "9999" in game.refusal({"type": "damage", "target": "nobody", "amount": 1}).detail
    for use in (store.database.ping, lambda: Game("qin", store=store)):
        with pytest.raises(Unavailable, match="9999"):
            use()
    assert [campaign.last_seq for campaign in campaigns.listing(store)] == [1]


def test_a_table_that_has_gone_is_an_outage_and_no_bug(store):
    with store.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        connection.exec_driver_sql("ALTER TABLE campaigns RENAME TO games")

    with pytest.raises(Unavailable, match=r"schema 9999|no such table"):
        campaigns.listing(store)
