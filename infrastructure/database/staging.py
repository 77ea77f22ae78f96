"""Work on one campaign that holds SQLite's only write lock just long enough to commit.

A staging connection has a temporary view in front of each table. What it writes goes to
temporary tables, which need no lock, and it reads them along with the stored rows. The commit
copies them over, unless the campaign has changed meanwhile.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import cast

from sqlalchemy import Connection, Table
from sqlalchemy.exc import PendingRollbackError

from infrastructure.database.batch import SCHEMA
from infrastructure.database.schema import HISTORY, campaigns, metadata

_STAGED = (*HISTORY, campaigns)
_IS_UNCHANGED = "SELECT 1 FROM main.campaigns WHERE " + " AND ".join(
    f"{column.name} IS ?" for column in campaigns.columns
)
_WHICH_HOLD_ROWS = "SELECT " + ", ".join(
    f"EXISTS (SELECT 1 FROM added_{one.name}) OR EXISTS (SELECT 1 FROM removed_{one.name})"
    for one in _STAGED
)
_LARGE = 1000
"""Pages of the temporary file."""


class Overtaken(Exception):
    """Someone else changed the campaign first. Nothing was written, so the work can be redone."""


class Stage:
    """One transaction on a staging connection. `write_lock` begins the one that commits it."""

    def __init__(
        self,
        connection: Connection,
        write_lock: Callable[[Connection], AbstractContextManager[object]],
    ) -> None:
        self.connection, self._write_lock = connection, write_lock
        self._sqlite = driver_of(connection)
        self._changes = self._sqlite.total_changes
        connection.begin()
        self._sqlite.execute("BEGIN")

    @property
    def holds_rows(self) -> bool:
        return bool(self._tables_with_rows())

    @contextmanager
    def commit(self, campaign: Sequence[object]) -> Iterator[None]:
        """`campaign` is its row as it was read. A batch sent in the block skips the stage."""
        run, tables = self._sqlite.execute, self._tables_with_rows()
        is_large = bool(tables) and run("PRAGMA temp.page_count").fetchall()[0][0] > _LARGE
        self.connection.info[SCHEMA] = "main."
        try:
            # A transaction that began by reading cannot write once another has committed.
            self._sqlite.commit()
            if is_large:
                # Done by `_close`, once the lock is free.
                run("PRAGMA wal_autocheckpoint=0").close()
            with self._write_lock(self.connection):
                if not run(_IS_UNCHANGED, campaign).fetchall():
                    raise Overtaken
                for table in tables:
                    name, key = table.name, _key_of(table)
                    run(f"DELETE FROM main.{name} WHERE ({key}) IN (SELECT * FROM removed_{name})")
                    run(f"INSERT INTO main.{name} SELECT * FROM added_{name}")
                yield
        finally:
            if is_large:
                self._close()
            else:
                self._empty(tables)

    def _tables_with_rows(self) -> list[Table]:
        if self._sqlite.total_changes == self._changes:
            return []
        [holds_rows] = self._sqlite.execute(_WHICH_HOLD_ROWS).fetchall()
        return [table for table, holds in zip(_STAGED, holds_rows, strict=True) if holds]

    # Neither of these raises: a commit that was made must not look refused.

    def _empty(self, tables: list[Table]) -> None:
        try:
            del self.connection.info[SCHEMA]
            for table in tables:
                self._sqlite.execute(f"DELETE FROM added_{table.name}")
                self._sqlite.execute(f"DELETE FROM removed_{table.name}")
        except (sqlite3.Error, PendingRollbackError):
            self.connection.invalidate()

    def _close(self) -> None:
        """That frees the temporary file."""
        with suppress(sqlite3.Error):
            self._sqlite.execute("PRAGMA main.wal_checkpoint(PASSIVE)").close()
        self.connection.invalidate()


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def put_views_in_front(sqlite: sqlite3.Connection) -> None:
    """Makes a staging connection. SQLite refuses its writes to any table that is not staged."""
    for table in metadata.tables.values():
        if table in _STAGED:
            copy_layout(sqlite, table, f"added_{table.name}")
            sqlite.executescript(_view_of(table))
        else:
            sqlite.execute(f"CREATE TEMP VIEW {table.name} AS SELECT * FROM main.{table.name}")


def copy_layout(sqlite: sqlite3.Connection, table: Table, name: str) -> None:
    """Makes an empty temporary table with the same columns and indexes, and with rowids."""
    stored = "SELECT type, name, sql FROM main.sqlite_master WHERE tbl_name = ? AND sql NOT NULL"
    for kind, own_name, sql in sqlite.execute(
        f"{stored} ORDER BY type DESC", [table.name]
    ).fetchall():
        layout = sql[sql.index("(") :].replace("WITHOUT ROWID", "") if kind != "trigger" else ""
        if kind == "table":
            sqlite.execute(f"CREATE TEMP TABLE {name} {layout}")
        elif kind == "index":
            sqlite.execute(f"CREATE INDEX temp.copy_of_{own_name} ON {name} {layout}")


def _view_of(table: Table) -> str:
    name, key, columns = table.name, _key_of(table), table.columns.keys()
    listed = ", ".join(columns)
    remove = f"""
        DELETE FROM added_{name} WHERE ({key}) = ({_key_of(table, "OLD.")});
        INSERT OR IGNORE INTO removed_{name}
          SELECT {key} FROM main.{name} WHERE ({key}) = ({_key_of(table, "OLD.")});"""
    add = f"INSERT INTO added_{name} ({listed}) VALUES (NEW.{', NEW.'.join(columns)});"
    typed_key = ", ".join(f"{column.name} {column.type}" for column in table.primary_key)
    return f"""
        CREATE TEMP TABLE removed_{name} ({typed_key}, PRIMARY KEY ({key})) WITHOUT ROWID;
        CREATE TEMP VIEW {name} AS
          SELECT {listed} FROM main.{name} AS stored WHERE NOT EXISTS (
            SELECT 1 FROM removed_{name} WHERE ({key}) = ({_key_of(table, "stored.")}))
          UNION ALL SELECT {listed} FROM added_{name};
        CREATE TEMP TRIGGER insert_{name} INSTEAD OF INSERT ON {name} BEGIN {add} END;
        CREATE TEMP TRIGGER update_{name} INSTEAD OF UPDATE ON {name} BEGIN {remove} {add} END;
        CREATE TEMP TRIGGER delete_{name} INSTEAD OF DELETE ON {name} BEGIN {remove} END;"""


def _key_of(table: Table, row: str = "") -> str:
    return ", ".join(row + column.name for column in table.primary_key)
