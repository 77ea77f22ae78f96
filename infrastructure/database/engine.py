"""Connections and transactions, alike on SQLite and PostgreSQL."""

from __future__ import annotations

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from domain.errors import Invalid, Unavailable
from domain.language.text import Text

TIMEOUT = 30
"""Seconds to wait for a lock or a connection before giving up."""

_DOWN = Text(
    fr="La base de données ne répond pas[ ({cause})]. Réessayez dans un instant.",
    en="The database is not answering[ ({cause})]. Try again in a moment.",
)
_BAD_URL = Text(
    fr="L'adresse de la base doit être un fichier, sqlite:///fichier ou postgresql://…",
    en="The database must be a file's path, sqlite:///path or postgresql://…",
)
# A server that vanishes without a word is given up on within a minute, not in two hours.
_LIBPQ = {
    "connect_timeout": 5,
    "keepalives_idle": TIMEOUT,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 2 * TIMEOUT * 1000,
}
_OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)


class Database:
    def __init__(self, address: str) -> None:
        self.url = _url(address)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # SQLite has one writer at a time: queueing here is fair, and its busy handler is not.
        self._write_lock = threading.Lock()
        if self.is_sqlite:
            self._writer = _sqlite(self.url, pool_size=1, max_overflow=0)
            self._reader = _sqlite(self.url, pool_size=4, max_overflow=-1)
        else:
            self._writer = _postgresql(self.url)
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, durable once the block ends."""
        lock = self._sole_writer() if self.is_sqlite else nullcontext()
        with lock, _outages(), self._writer.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def read(self, *, consistent: bool = False) -> Iterator[Connection]:
        """`consistent` makes every statement see the same moment."""
        engine = self._writer if consistent and not self.is_sqlite else self._reader
        with _outages(), engine.connect() as connection:
            if consistent and self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            elif consistent:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def ping(self) -> None:
        with self.read() as connection:
            connection.exec_driver_sql("SELECT version_num FROM alembic_version").all()

    def purge(self) -> None:
        """Leaves no copy of deleted rows in SQLite's write-ahead log."""
        if self.is_sqlite:
            with self._sole_writer(), _outages(), self._writer.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        if not self._write_lock.acquire(timeout=TIMEOUT):
            raise Unavailable(_DOWN(cause="database is locked"))
        try:
            yield
        finally:
            self._write_lock.release()


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except exc.SQLAlchemyError as error:
        cause = getattr(error, "orig", None)
        # The bare class is SQLite's word for a file that is damaged, or no database.
        if not isinstance(error, _OUTAGES) and type(cause) is not sqlite3.DatabaseError:
            raise
        # PostgreSQL's messages name hosts and users: they stay in the chained cause, for logs.
        said = str(cause) if isinstance(cause, sqlite3.Error) else None
        raise Unavailable(_DOWN(cause=said)) from error


def _url(address: str) -> URL:
    if "://" not in address:
        address = f"sqlite:///{address}"
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        raise Invalid(_BAD_URL()) from None
    backend = url.drivername.partition("+")[0]
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite" or url.database in (None, "", ":memory:"):
        raise Invalid(_BAD_URL())
    path = Path(str(url.database)).expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Unavailable(_DOWN(cause=f"{error.strerror}: {path.parent}")) from error
    return URL.create("sqlite", database=str(path))


def _postgresql(url: URL) -> Engine:
    options = {name: value for name, value in _LIBPQ.items() if name not in url.query}
    engine = create_engine(
        url,
        pool_size=10,
        max_overflow=10,
        pool_timeout=TIMEOUT,
        hide_parameters=True,
        connect_args=options | {"client_encoding": "utf8"},
    )
    event.listen(engine, "connect", _configure_postgresql)
    return engine


def _configure_postgresql(connection: Any, _: Any) -> None:
    connection.execute(f"SET lock_timeout = {TIMEOUT * 1000}")
    connection.commit()


def _sqlite(url: URL, **pool: int) -> Engine:
    options = {"timeout": TIMEOUT, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(url, connect_args=options, hide_parameters=True, **pool)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    # Turning WAL on ignores the busy timeout, and workers start together.
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA secure_delete=ON")
