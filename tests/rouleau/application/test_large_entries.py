"""Whatever reads the log holds a bounded number of bytes, however large its entries are."""

import asyncio
import gc
import tracemalloc

import pytest
from sqlalchemy.event import listen

from domain.history.filters import EntryFilter
from infrastructure.database import batch, paging
from infrastructure.database.connection import CampaignConnection
from infrastructure.readmodels import audit_log
from projections import runner
from rouleau.application.commands import archives, rebuilding
from rouleau.application.queries import feed, reading
from rouleau.application.queries.statistics import stats
from rouleau.application.store import Store
from rouleau.server.app import create_app
from tests.projections.games import HIT, NOTE, check, qin, told
from tests.support.game import Game
from tests.support.server import PATIENCE, settings_from

LONG = NOTE | {"text": "pluie " * 1600}


@pytest.fixture
def page_sizes(monkeypatch):
    """The length of each page that the database gives, but for its last row."""
    sizes, first_page = [], CampaignConnection.first_page

    def measured(self, query, **values):
        rows = first_page(self, query, **values)
        sizes.append(sum(map(paging.text_length, rows[:-1])))
        return rows

    monkeypatch.setattr(CampaignConnection, "first_page", measured)
    return sizes


def test_small_pages_give_the_same_answers(store, monkeypatch, page_sizes):
    game = qin(store)
    first, *_ = game.play_all([{"type": "session.start"}, *[LONG, check("mei", HIT)] * 20])
    game.play(type="undo", entries=[first])

    def answers():
        return (
            [game.entries(descending=down, q=q) for down in (False, True) for q in (None, "pluie")],
            game.entries(character="mei"),
            list(feed.entries_after(game.principal, 0, 47)),
            b"".join(archives.export(game.principal)),
            told(game),
            game.state(at=30),
        )

    expected = answers()
    assert max(page_sizes) > 500_000
    monkeypatch.setattr(paging, "PAGE_BYTES", 100_000)
    page_sizes.clear()

    assert answers() == expected
    assert rebuilding.check(game.principal) == []
    assert 50_000 < max(page_sizes) < 100_000


@pytest.mark.parametrize("descending", [False, True])
def test_a_page_of_the_log_ends_at_its_size_and_leads_to_the_next(monkeypatch, descending):
    game = qin()
    notes = game.play_all([LONG] * 10)
    monkeypatch.setattr(reading, "LARGEST_PAGE", 50_000)

    page, rest = reading.entries(game.principal, EntryFilter(type="note", descending=descending))

    assert (len(page), rest is None) == (2, False)
    found = game.entries(type="note", descending=descending)
    assert [entry["seq"] for entry in found] == sorted(notes, reverse=descending)


def test_where_a_players_page_ends_tells_nothing_of_hidden_entries(monkeypatch):
    game = qin()
    game.play_all([LONG | {"hidden": True}] * 10)
    monkeypatch.setattr(reading, "LARGEST_PAGE", 50_000)

    page, rest = reading.entries(game.player().principal, EntryFilter(after=5))

    assert (len(page), rest) == (10, None)


def test_the_entry_that_fills_a_block_does_not_hold_the_block(monkeypatch):
    monkeypatch.setattr(paging, "PAGE_BYTES", 100_000)
    monkeypatch.setattr(runner, "LARGEST_KEPT_BLOCK", 100_000)
    game = qin()
    game.play_all([check("mei", HIT), *[LONG] * 93])
    with game.principal.reading() as uow:
        stored = uow.size

    tracemalloc.start()
    assert game.play(NOTE)["seq"] == 100
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < stored / 3
    assert stats(game.principal)["characters"]["mei"]["rolls"] == 1


@pytest.mark.parametrize("descending", [False, True])
def test_a_long_word_is_found_whole_and_sql_gets_only_its_start(store, monkeypatch, descending):
    game, word = qin(store), "a" * 5000 + "b"
    near, *_ = game.play_all([NOTE | {"text": text} for text in ["a" * 10_000, f"x{word}y"] * 4])
    monkeypatch.setattr(audit_log, "_WINDOW", 3)
    sent = []

    with game.principal.reading() as uow:
        listen(uow.connection, "before_cursor_execute", lambda *call: sent.append(repr(call[3])))
        found = uow.log.search(EntryFilter(q=word, descending=descending), game.principal.member)

    assert found == sorted([near + 1, near + 3, near + 5, near + 7], reverse=descending)
    assert len(sent) >= 13 / 3
    assert max(map(len, sent)) < 500


@pytest.mark.parametrize("path", ["stream?after=0", "archive", "recap", "entries?limit=1000"])
def test_an_answer_that_is_never_read_holds_little_memory(path):
    game = Game("qin")
    game.play_all([LONG] * 150)
    app = create_app(game.store, settings_from({}))
    route, _, query = f"/v1/campaigns/{game.id}/{path}".partition("?")
    scope = {"type": "http", "method": "GET", "path": route, "query_string": query.encode()}
    scope["headers"] = [(b"authorization", f"Bearer {game.token}".encode())]

    async def leave_unread(count):
        """As with uvicorn, whose `send` does not return while its client is not reading."""
        stalled, never = asyncio.Barrier(count + 1), asyncio.Event()

        async def send(message):
            assert message.get("status", 200) == 200
            if len(message.get("body", b"")) > 1000:
                await stalled.wait()
                await never.wait()

        answers = [asyncio.create_task(app(dict(scope), never.wait, send)) for _ in range(count)]
        await asyncio.wait_for(stalled.wait(), PATIENCE)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
        for answer in answers:
            answer.cancel()
        await asyncio.wait(answers)
        return held

    async def held_by_each():
        await leave_unread(1)
        tracemalloc.start()
        try:
            return await leave_unread(8) / 8
        finally:
            tracemalloc.stop()
            app.state.context.feed.close()

    assert asyncio.run(held_by_each()) < 600_000


def test_a_connection_to_postgresql_is_not_kept_once_it_has_carried_a_huge_row(
    postgres, monkeypatch
):
    def backend():
        with store.database.read() as connection:
            return connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()

    for module in (batch, paging):
        monkeypatch.setattr(module, "HUGE_ROW", 20_000)
    with Store(postgres.new_database()) as store:
        game, first = Game("qin", store=store), backend()
        game.play(NOTE)
        assert backend() == first

        seq = game.play(LONG)["seq"]
        second = backend()
        assert game.entry(seq)["command"]["text"] == LONG["text"]
        assert len({first, second, backend()}) == 3
