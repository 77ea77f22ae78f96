"""Takes deleted text out of SQLite's files, and never waits for a reader.

`secure_delete` misses the copies that a row leaves as it moves between pages, so the database is
vacuumed. The old pages then stay until a checkpoint empties the write-ahead log, which none can
while a reader sees them. Each step that is still owed is an empty file beside the database, so
that any process can finish it.
"""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, exc

from infrastructure.database.sqlite import sqlite_engine

_PATIENCE = 0.2
"""Seconds for which writers may be kept waiting while short reads end."""
_INTERVAL = 0.25


class Purger:
    def __init__(self, url: URL, write_lock: threading.Lock) -> None:
        self._engine = sqlite_engine(url, _PATIENCE, poolclass=NullPool)
        self._vacuum_owed = Path(f"{url.database}-vacuum")
        self._checkpoint_owed = Path(f"{url.database}-checkpoint")
        self._write_lock = write_lock
        self._closed = threading.Event()
        self._watcher: threading.Thread | None = None
        self._starting = threading.Lock()

    def purge(self) -> bool:
        # The deletion is committed: a full disk must not make it look refused.
        with suppress(OSError):
            self._vacuum_owed.touch(0o600)
            if self._attempt(insist=True):
                return True
            # Another process may have been ending an earlier purge, and removed the file.
            if not self._checkpoint_owed.exists():
                self._vacuum_owed.touch(0o600)
        self.watch()
        return False

    def watch(self) -> None:
        with self._starting:
            if self._watcher is None:
                self._watcher = threading.Thread(target=self._watch, name="purge", daemon=True)
                self._watcher.start()

    def close(self) -> None:
        self._closed.set()
        if self._watcher:
            self._watcher.join()
        self._finish_what_is_owed()

    def _watch(self) -> None:
        spent = 0.0
        # However slowly attempts fail, writers have most of the time.
        while not self._closed.wait(_INTERVAL + 5 * spent):
            started = time.monotonic()
            self._finish_what_is_owed()
            spent = time.monotonic() - started

    def _finish_what_is_owed(self) -> None:
        if self._vacuum_owed.exists() or self._checkpoint_owed.exists():
            self._attempt(insist=False)

    def _attempt(self, *, insist: bool) -> bool:
        with suppress(exc.DBAPIError, OSError), self._engine.connect() as connection:
            # This kind blocks nobody, and tells whether a reader is in the way.
            _, pages, copied = connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
            if (insist or copied == pages) and self._write_lock.acquire(timeout=_PATIENCE):
                try:
                    return self._rewrite(connection)
                finally:
                    self._write_lock.release()
        return False

    def _rewrite(self, connection: Connection) -> bool:
        # Under a reader, each vacuum would add a whole copy of the database to the log.
        if not _empty_log(connection):
            return False
        if self._vacuum_owed.exists():
            connection.exec_driver_sql("VACUUM")
            self._vacuum_owed.replace(self._checkpoint_owed)
            if not _empty_log(connection):
                return False
        self._checkpoint_owed.unlink(missing_ok=True)
        return True


def _empty_log(connection: Connection) -> bool:
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
