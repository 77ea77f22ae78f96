"""Connections and transactions, alike on SQLite and PostgreSQL."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, event, exc

from domain.errors import Unavailable
from domain.language.text import Text
from infrastructure.database.address import parse_address
from infrastructure.database.postgresql import begin_statement, postgresql_engine
from infrastructure.database.purging import Purger
from infrastructure.database.sqlite import create_file, sqlite_engine
from infrastructure.database.staging import Stage, driver_of, put_views_in_front

TIMEOUT = 30
"""Seconds to wait for a lock or a connection before giving up."""

_DOWN = Text(
    fr="La base de données ne répond pas[ ({cause})]. Réessayez dans un instant.",
    en="The database is not answering[ ({cause})]. Try again in a moment.",
)
_MIGRATED = Text(
    fr="La base de données est passée au schéma {found}, et ce Rouleau est fait pour le "
    "{expected} : redémarrez-le, dans sa dernière version.",
    en="The database has moved to schema {found}, and this Rouleau is for {expected}: "
    "restart it, in its latest release.",
)
_OUTAGES = (
    sqlite3.OperationalError,
    exc.OperationalError,
    exc.InterfaceError,
    exc.InternalError,
    exc.TimeoutError,
)
_REVISION = "SELECT version_num FROM alembic_version"


class Database:
    def __init__(self, address: str) -> None:
        self.url = parse_address(address)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.revision: str | None = None
        """The schema that `migrate` left. Nothing is written once another has replaced it."""
        self._write_lock = _WriteLock()
        self._purger: Purger | None = None
        if self.is_sqlite:
            try:
                create_file(Path(str(self.url.database)))
            except OSError as error:
                raise Unavailable(_DOWN(cause=f"{error.strerror}: {error.filename}")) from error
            self._writer = sqlite_engine(self.url, TIMEOUT, pool_size=1, max_overflow=0)
            self._reader = sqlite_engine(self.url, TIMEOUT, pool_size=4, max_overflow=-1)
            self._stager = sqlite_engine(
                self.url, TIMEOUT, pool_size=8, max_overflow=-1, pool_use_lifo=True
            )
            event.listen(self._stager, "connect", lambda new, _: put_views_in_front(new))
            self._purger = Purger(self.url, self._write_lock.lock)
        else:
            self._writer = self._reader = self._stager = postgresql_engine(self.url, TIMEOUT)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, durable once the block ends."""
        lock = self._write_lock if self.is_sqlite else nullcontext()
        with lock, _outages, self._writer.connect() as connection:
            connection.begin()
            self._begin_writing(connection)
            yield connection
            connection.commit()

    @contextmanager
    def stage(self) -> Iterator[Stage]:
        """For SQLite: a transaction on one campaign, which locks nothing until its `commit`."""
        try:
            with _outages, self._stager.connect() as connection:
                yield Stage(connection, self.writing_on)
        except Exception:
            # Whatever went wrong, a newer release's migration would be the cause.
            self.ping()
            raise

    @contextmanager
    def scratch(self) -> Iterator[Connection]:
        """For SQLite: a connection of its own, whose temporary tables go when the block ends."""
        engine = sqlite_engine(self.url, TIMEOUT, poolclass=NullPool)
        with _outages, engine.connect() as connection:
            yield connection

    @contextmanager
    def writing_on(self, connection: Connection) -> Iterator[None]:
        """As `write`, on a connection to SQLite that has temporary tables to copy."""
        with self._write_lock, _outages, driver_of(connection):
            self._begin_writing(connection)
            yield

    @contextmanager
    def read(self, *, consistent: bool = False) -> Iterator[Connection]:
        """`consistent` makes every statement see the same moment."""
        try:
            with _outages, self._reader.connect() as connection:
                if consistent:
                    connection.exec_driver_sql(
                        "BEGIN"
                        if self.is_sqlite
                        else begin_statement(connection, "REPEATABLE READ", TIMEOUT)
                    )
                yield connection
        except exc.ProgrammingError:
            # A missing table or column is no bug if a newer release took it away.
            if self.revision:
                self.ping()
            raise

    def ping(self) -> None:
        with _outages, self._reader.connect() as connection:
            self._require_revision(connection.exec_driver_sql(_REVISION).scalar())

    def purge(self) -> bool:
        """Leaves in SQLite's files no copy of what was deleted or overwritten.

        Call it after the commit. Writers wait while the file is rewritten. It gives False if a
        reader is in the way, and then happens as soon as that one has gone: in this process, in
        a server, or in the next to close the file.
        """
        return self._purger is None or self._purger.purge()

    def keep_purged(self) -> None:
        """For a server: finishes the purges that other processes, or a crash, left undone."""
        if self._purger:
            self._purger.watch()

    def close(self) -> None:
        if self._purger:
            self._purger.close()
        self._reader.dispose()
        self._stager.dispose()
        self._writer.dispose()

    def _begin_writing(self, connection: Connection) -> None:
        if self.is_sqlite:
            sqlite = driver_of(connection)
            sqlite.execute("BEGIN IMMEDIATE")
            found = sqlite.execute(_REVISION).fetchall() if self.revision else []
        else:
            # Writers take turns on their campaign's row, and must then see what the last one wrote.
            # Reading the revision also keeps a migration waiting until this transaction ends.
            begin = begin_statement(connection, "READ COMMITTED", TIMEOUT)
            asked = _REVISION if self.revision else "SELECT NULL"
            found = _last_result(connection, f"{begin}; {asked}")
        self._require_revision(found[0][0] if found else None)

    def _require_revision(self, found: str | None) -> None:
        if self.revision and found != self.revision:
            raise Unavailable(_MIGRATED(found=found or "?", expected=self.revision))


class _WriteLock:
    """SQLite has one writer at a time: queueing here is fair, and its busy handler is not."""

    def __init__(self) -> None:
        self.lock = threading.Lock()

    def __enter__(self) -> None:
        if not self.lock.acquire(timeout=TIMEOUT):
            raise Unavailable(_DOWN(cause="database is locked"))

    def __exit__(self, *_: object) -> None:
        self.lock.release()


def _last_result(connection: Connection, statements: str) -> list[Any]:
    """Through the driver, since SQLAlchemy reads only the first result of several."""
    driver = connection.dialect.loaded_dbapi
    cursor: Any = connection.connection.cursor()
    try:
        cursor.execute(statements, prepare=False)
        while cursor.nextset():
            pass
        return list(cursor.fetchall())
    except driver.Error as error:
        connection.invalidate(error)
        raise exc.DBAPIError.instance(statements, None, error, driver.Error) from error


class _Outages:
    """Turns the errors that are no bug of ours into `Unavailable`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        cause = getattr(error, "orig", error)
        # The bare class is SQLite's word for a file that is damaged, or no database.
        if isinstance(error, _OUTAGES) or type(cause) is sqlite3.DatabaseError:
            # PostgreSQL's messages name hosts and users: they stay in the chained cause, for logs.
            said = str(cause) if isinstance(cause, sqlite3.Error) else None
            raise Unavailable(_DOWN(cause=said)) from error


_outages = _Outages()
