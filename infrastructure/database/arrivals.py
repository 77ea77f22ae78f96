"""Brings a long new campaign into SQLite in short steps, between which other campaigns write.

It is built in temporary tables, then copied over. No route can reach its rows until its own row
in `campaigns` comes, last. Until then a row in `arrivals` says that they may have to be deleted.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import ColumnElement, Connection, Delete, delete, insert, select, tuple_, update

from domain.errors import Unavailable
from domain.language.text import Text
from infrastructure.database.engine import TIMEOUT, Database
from infrastructure.database.paging import PAGE
from infrastructure.database.schema import HISTORY, arrivals, campaigns
from infrastructure.database.staging import copy_layout, driver_of

STEP_BYTES = 2**21
ABANDONED_AFTER = 2 * TIMEOUT
"""Seconds without a step, after which the process that was copying is taken to be dead."""
_ROW_OVERHEAD = 200
_GIVEN_UP = 0.0

_INTERRUPTED = Text(
    fr="La copie s'est interrompue trop longtemps, et rien n'en a été gardé : recommencez.",
    en="The copy stalled for too long, and none of it was kept: try again.",
)
_Step = list[tuple[str, int, int]]
"""Tables, each with a first and a last rowid."""


class Arrival:
    """Write the campaign on `connection`, `copy` it, then `complete` it where its row is added."""

    def __init__(self, database: Database, connection: Connection, campaign: str) -> None:
        self._database, self.connection, self._campaign = database, connection, campaign
        self._sqlite = driver_of(connection)
        for table in (*HISTORY, campaigns):
            # A temporary table hides the stored one of the same name.
            copy_layout(self._sqlite, table, table.name)
        self._sqlite.execute("BEGIN")

    def copy(self) -> None:
        self._sqlite.commit()
        steps = list(self._steps())
        with self._database.write() as connection:
            connection.execute(insert(arrivals).values(campaign=self._campaign, at=time.time()))
        # A commit would make its checkpoint before the lock is let go.
        self._sqlite.execute("PRAGMA wal_autocheckpoint=0").close()
        for step in steps:
            with _then_resting(meanwhile=self._checkpoint):
                self._copy_step(step)

    def complete(self, connection: Connection) -> None:
        _require_row(connection.execute(delete(arrivals).where(*self._while_alive())).rowcount)

    def _copy_step(self, step: _Step) -> None:
        alive = update(arrivals).where(*self._while_alive())
        with self._database.writing_on(self.connection):
            _require_row(self.connection.execute(alive.values(at=time.time())).rowcount)
            for table, *rowids in step:
                rows = f"SELECT * FROM temp.{table} WHERE rowid BETWEEN ? AND ?"
                self._sqlite.execute(f"INSERT INTO main.{table} {rows}", rowids)

    def _checkpoint(self) -> None:
        self._sqlite.execute("PRAGMA main.wal_checkpoint(PASSIVE)").close()

    def _while_alive(self) -> tuple[ColumnElement[bool], ...]:
        return arrivals.c.campaign == self._campaign, arrivals.c.at != _GIVEN_UP

    def _steps(self) -> Iterator[_Step]:
        step: _Step = []
        room = STEP_BYTES
        for table in HISTORY:
            lengths = (f"ifnull(length(CAST({one.name} AS BLOB)), 0)" for one in table.columns)
            sizes = f"SELECT rowid, {' + '.join(lengths)} FROM temp.{table.name} ORDER BY rowid"
            first = rowid = 0
            for rowid, size in self._sqlite.execute(sizes):
                if (room := room - size - _ROW_OVERHEAD) <= 0:
                    yield [*step, (table.name, first, rowid)]
                    step, room, first = [], STEP_BYTES, rowid + 1
            step.append((table.name, first, rowid))
        yield step


@contextmanager
def arriving(database: Database, campaign: str) -> Iterator[Arrival]:
    """Leaves nothing of a campaign that is not complete when the block ends."""
    try:
        with database.scratch() as connection:
            yield Arrival(database, connection, campaign)
    finally:
        # If the database is down, `discard_abandoned` will see to it.
        with suppress(Unavailable):
            _discard(database, arrivals.c.campaign == campaign)
            discard_abandoned(database)


def discard_abandoned(database: Database) -> None:
    """Deletes what a process had copied before it was killed."""
    _discard(database, arrivals.c.at < time.time() - ABANDONED_AFTER)


def _discard(database: Database, which: ColumnElement[bool]) -> None:
    with database.read() as connection:
        if connection.execute(select(arrivals).where(which)).first() is None:
            return
    # From here on, a process that was only stalled can neither go on nor complete.
    with database.write() as connection:
        connection.execute(update(arrivals).where(which).values(at=_GIVEN_UP))
        given_up = connection.scalars(select(arrivals.c.campaign).filter_by(at=_GIVEN_UP)).all()
    for campaign in given_up:
        for table in HISTORY:
            some = select(*table.primary_key).filter_by(campaign=campaign).limit(PAGE)
            while _deletes(database, delete(table).where(tuple_(*table.primary_key).in_(some))):
                pass
        _deletes(database, delete(arrivals).filter_by(campaign=campaign))


def _deletes(database: Database, statement: Delete) -> bool:
    with _then_resting(), database.write() as connection:
        return connection.execute(statement).rowcount > 0


def _require_row(count: int) -> None:
    if not count:
        raise Unavailable(_INTERRUPTED())


@contextmanager
def _then_resting(meanwhile: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Another process only tries the lock now and then, so it must often be free."""
    started = time.monotonic()
    yield
    freed = time.monotonic()
    meanwhile()
    time.sleep(max(0, freed + min((freed - started) / 2, 0.05) - time.monotonic()))
