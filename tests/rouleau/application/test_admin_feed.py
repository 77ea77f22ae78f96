"""What the feed across campaigns holds, on both databases."""

import io
import json
from contextlib import closing
from random import Random

import pytest
from sqlalchemy import delete, select

from domain.errors import Invalid
from infrastructure.database.engine import Database
from infrastructure.database.schema import erasures, events, feed, feed_heads
from rouleau.application.commands import archives, campaigns
from rouleau.application.principal import host_principal
from rouleau.application.queries import admin_feed
from rouleau.application.store import Store
from rouleau.systems import demos
from tests.domain.visibility.test_secrecy import MARKER, SecretiveGm
from tests.fixtures.freeze import DATABASE
from tests.fixtures.test_frozen import thawed
from tests.fixtures.test_upgrade import copy_with_its_schema
from tests.support.game import Game, Participant, as_sent

NOTE = {"type": "note", "text": "Il pleut."}


class Consumer:
    def __init__(self, store, view="gm", cursor=None):
        self.store, self.view, self.cursor = store, view, cursor

    def page(self, limit):
        after = admin_feed.read_cursor(self.store, self.cursor, "after")
        items, cursor = admin_feed.page(self.store, after, limit, self.view)
        assert len(items) <= limit
        self.cursor = str(cursor)
        return as_sent([item for _, item in items])

    def rest(self, limit=1000):
        return [item for page in iter(lambda: self.page(limit), []) for item in page]


def of(campaign, items):
    """Its seqs, and None for its erasure."""
    return [one.get("entry", {}).get("seq") for one in items if one["campaign"] == campaign]


def test_imports_and_forks_come_whole_whatever_the_page(store):
    consumer, game = Consumer(store), Game("qin", store=store)
    items = consumer.rest(2)
    for _ in range(3):
        game.play_all([NOTE] * 3)
        items += consumer.page(2)
    archive = io.BytesIO(b"".join(archives.export(game.principal)))
    copies = archives.fork(game.principal, {"at": 4}), archives.import_archive(store, archive)
    items += consumer.rest(3)

    for one in (game, *(Participant(store, copy["id"], copy["gm_token"]) for copy in copies)):
        assert [item["entry"] for item in items if item["campaign"] == one.id] == one.entries()
    assert len(items) == 10 + 5 + 11
    assert Consumer(store).rest(1) == Consumer(store).rest() == items


def test_an_erasure_is_told_once_and_takes_the_entries_away(store):
    kept, read, unread = (Game("qin", store=store) for _ in range(3))
    read.play_all([NOTE] * 3)
    midway = Consumer(store)
    while not of(read.id, midway.page(1)):
        pass
    never_relayed = Game("qin", store=store)
    for game in (read, unread, never_relayed):
        campaigns.erase(game.principal, "Test")
    kept.play(NOTE)

    within, late = Consumer(store, cursor=midway.cursor), Consumer(store)
    for consumer in (midway, within, late):
        items = consumer.rest(1)
        assert [of(game.id, items) for game in (read, unread, never_relayed)] == [[None]] * 3
        assert {"campaign": read.id, "erased": True} in items
        assert of(kept.id, items)[-1] == 2
    with store.database.read() as connection:
        assert connection.scalars(select(feed_heads.c.campaign)).all() == [kept.id]
        assert connection.execute(select(erasures)).all() == []


def test_an_id_that_is_used_again_starts_again_after_its_erasure(store, monkeypatch):
    monkeypatch.setattr(campaigns, "new_id", lambda: demos.id_of("qin"))
    first, consumer = Game("qin", store=store), Consumer(store)
    first.play_all([NOTE] * 3)
    assert of(first.id, consumer.page(1)) == [1]
    campaigns.erase(first.principal, "Test")
    Game("qin", store=store).play(NOTE)
    assert of(first.id, consumer.rest(1)) == [None, 1, 2]


def test_a_page_is_bounded_by_bytes(store, monkeypatch):
    monkeypatch.setattr(admin_feed, "LARGEST_PAGE", 100_000)
    game, consumer = Game("qin", store=store), Consumer(store)
    game.play_all([NOTE | {"text": "梅" * 10_000}] * 3)
    assert [of(game.id, consumer.page(1000)) for _ in range(4)] == [[1, 2], [3], [4], []]


def test_a_cursor_from_elsewhere_or_from_after_a_backup_is_refused(store):
    game, consumer = Game("qin", store=store), Consumer(store)
    consumer.rest()
    position, _, tag = consumer.cursor.split("-")
    wrong = ["1", "x", "0-1-0", f"{position}-2-{tag}", f"2-1-{tag}", f"{10**30}-1-{tag}"]
    with store.database.read() as connection:
        assert len(connection.execute(select(feed)).all()) == 1
    for cursor in wrong:
        with pytest.raises(Invalid, match="not from this feed"):
            Consumer(store, cursor=cursor).page(1)

    # As a backup made before the first relay has it.
    with store.database.write() as connection:
        for table in (feed, feed_heads):
            connection.execute(delete(table))
    game.play(NOTE)
    Consumer(store).rest()
    with pytest.raises(Invalid, match="restored"):
        consumer.page(1)


def test_the_table_view_is_a_spectators(tmp_path, monkeypatch):
    with Store(str(tmp_path / "rouleau.db")) as store:
        monkeypatch.setattr("tests.support.game.shared_store", lambda: store)
        gm = SecretiveGm("qin", Random(1))
        for turn in range(90):
            gm.change_the_past() if turn % 6 == 5 else gm.play()
        table, whole = Consumer(store, "table").rest(), Consumer(store).rest()
        assert [one["entry"] for one in table] == gm.game.player(role="spectator").entries()
    assert MARKER.search(json.dumps(whole))
    assert not MARKER.search(json.dumps(table))


def test_an_old_database_is_sized_and_fed_whole(database_url, tmp_path):
    frozen = tmp_path / "frozen.db"
    frozen.write_bytes(thawed("format-1", DATABASE))
    with closing(Database(str(frozen))) as source, closing(Database(database_url)) as target:
        copy_with_its_schema(source, target)

    with Store(database_url) as store:
        items, old = Consumer(store).rest(), campaigns.listing(store)
        assert len(old) == 3
        for campaign in old:
            with host_principal(store, campaign).reading() as uow:
                rows = uow.db.rows(select(events).filter_by(campaign=campaign.id).order_by("seq"))
            fed = [one["entry"] for one in items if one["campaign"] == campaign.id]
            assert [one["hash"] for one in fed] == [row.hash for row in rows]
            assert campaign.size == sum(len((r.table_part + r.sealed_part).encode()) for r in rows)
            assert campaign.last_activity == fed[-1]["at"]
