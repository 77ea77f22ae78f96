"""How an SQLite file is created and connected to."""

from __future__ import annotations

import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event


def create_file(path: Path) -> None:
    """For its owner alone, since it holds the dice's secrets. SQLite's other files follow it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)


def sqlite_engine(url: URL, timeout: float, **pool: Any) -> Engine:
    options = {"timeout": timeout, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(url, connect_args=options, hide_parameters=True, **pool)
    event.listen(engine, "connect", lambda connection, _: _configure(connection, timeout))
    return engine


def _configure(connection: sqlite3.Connection, timeout: float) -> None:
    # On macOS, a plain fsync leaves a commit in the drive's cache.
    connection.execute("PRAGMA fullfsync=ON")
    # Turning WAL on ignores the busy timeout, and workers start together.
    deadline = time.monotonic() + timeout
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
