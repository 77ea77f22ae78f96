"""A review reads the entries of one block and of its page, and one row for each other block."""

from collections import Counter

import pytest
from sqlalchemy import delete

from domain.history.snapshot import BLOCK_SIZE
from infrastructure.database.connection import CampaignConnection
from infrastructure.database.schema import rollups
from infrastructure.readmodels.rollups import RollupStore
from projections.sheets.views import WorldView
from rouleau.application.commands import rebuilding
from rouleau.application.queries.charts import series
from rouleau.application.queries.explaining import explain
from rouleau.application.queries.recaps import sessions
from rouleau.application.queries.statistics import stats
from tests.projections.games import HIT, NOTE, check, qin, told

SESSIONS, OPEN, AGGREGATES = 12, 5, 5
A_SESSION = [
    {"type": "session.start"},
    *[
        check("mei", HIT),
        {"type": "damage", "target": "mei", "amount": 2, "hidden": True},
        {"type": "heal", "target": "mei", "amount": 2},
    ]
    * 33,
]


@pytest.fixture
def rows_read(monkeypatch):
    """Runs a function, and counts the entries and the other rows that the database gave it."""
    read = Counter()

    def kind_of(row):
        if "sealed_part" in row._fields:
            return "entries"
        # One short row for each entry of the blocks that are walked.
        return "positions" if "anchor" in row._fields else "other"

    def counting(fetch):
        def counted(self, statement, **values):
            found = fetch(self, statement, **values)
            read.update(map(kind_of, found))
            return found

        return counted

    def measure(function):
        read.clear()
        function()
        return read["entries"], read["other"]

    for name in ("rows", "first_page"):
        monkeypatch.setattr(CampaignConnection, name, counting(getattr(CampaignConnection, name)))
    return measure


def test_no_review_reads_the_whole_log(store, rows_read):
    game = qin(store)
    game.play_all(A_SESSION * SESSIONS)
    assert game.state()["seq"] == SESSIONS * BLOCK_SIZE + OPEN

    for member in (game, game.player("mei")):
        principal = member.principal
        assert stats(principal)["characters"]["mei"]["rolls"] == 33 * SESSIONS
        # Each review, the entries that it tells, and the rows that it reads for each block.
        for review, told_entries, rows in (
            (lambda s=principal: stats(s), 0, 2),
            (lambda s=principal: sessions(s), 0, 1),
            (lambda s=principal: series(s), 0, 5),
            (lambda s=principal: explain(s, "mei", "breath", limit=20, latest=True), 20, 1),
            (lambda s=principal: explain(s, "mei", "breath", after=600, limit=20), 21, 1),
            (lambda s=principal: explain(s, "mei", "name"), 1, 1),
            (lambda c=member: told(c, "html", 6), len(A_SESSION) + 1, 2),
        ):
            entries, other = rows_read(review)
            assert entries == OPEN + told_entries
            assert other <= rows * SESSIONS + 1 + AGGREGATES
        assert all(len(one["points"]) <= 50 for one in series(principal, points=50)["series"])


def test_only_the_command_that_fills_a_block_pays_for_it(store, rows_read):
    game = qin(store)
    game.play_all([NOTE] * (BLOCK_SIZE - 7))

    read = [rows_read(lambda: game.play(NOTE))[0] for _ in range(3)]

    assert (read[0], read[2]) == (0, 0)
    assert read[1] < BLOCK_SIZE


def test_an_old_undo_rewrites_only_the_blocks_that_it_changes(store, monkeypatch):
    game = qin(store)
    game.play_all(A_SESSION * 4)
    written, replace = set(), RollupStore.replace

    def noting(self, block, by_key):
        written.add(block.last)
        replace(self, block, by_key)

    monkeypatch.setattr(RollupStore, "replace", noting)

    game.play(type="undo", entries=[107])

    assert written == {200}
    assert stats(game.principal)["characters"]["mei"]["rolls"] == 4 * 33 - 1


def test_a_rebuild_writes_the_blocks_again(store):
    game = qin(store)
    game.play_all(A_SESSION * 2)
    before = stats(game.principal), explain(game.principal, "mei", "breath")
    with store.database.write() as connection:
        connection.execute(delete(rollups))
    assert rebuilding.check(game.principal) == ["rollups"]

    rebuilding.rebuild(game.principal)

    assert (stats(game.principal), explain(game.principal, "mei", "breath")) == before


def test_an_amendment_reads_none_of_those_before_it(store, rows_read):
    game = qin(store)
    blow = game.play(type="damage", target="mei", amount=1)["seq"]

    def amend(amount):
        return rows_read(lambda: game.play(type="amend", entry=blow, changes={"amount": amount}))

    assert len({amend(2 + turn % 2)[0] for turn in range(6)}) == 1


def test_only_the_sheets_that_changed_are_drawn(store, monkeypatch):
    game, drawn, sheet = qin(store), set(), WorldView.sheet
    game.play_all([NOTE] * BLOCK_SIZE)

    def noting(view, character):
        drawn.add(character.id)
        return sheet(view, character)

    monkeypatch.setattr(WorldView, "sheet", noting)
    game.play_all([{"type": "time.pass", "hours": 1}, *[NOTE] * BLOCK_SIZE])
    game.play(type="damage", target="mei", amount=1)
    game.play(type="undo")

    assert drawn == {"mei"}
