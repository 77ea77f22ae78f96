"""Rows waiting to be inserted. Sent one by one, they would cost more than deciding a command."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

import msgspec
from sqlalchemy import Connection, Table, TextClause, text

from domain.json import Json
from infrastructure.database.driver import run_on_driver
from infrastructure.database.paging import text_length
from infrastructure.database.postgresql import HUGE_ROW, close_after_use

SCHEMA = "schema"
"""In a connection's `info`, what to put before each table's name. `then` has a place for it."""
_LARGEST_BATCH = 2**20
_ROW_OVERHEAD = 100


class Batch:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._rows: defaultdict[Table, list[Json]] = defaultdict(list)
        self._size = 0

    def add(self, table: Table, row: Json) -> bool:
        """`row` has every column. Says whether the batch is now full."""
        self._rows[table].append(row)
        self._size += _ROW_OVERHEAD + text_length(row.values())
        return self._size > _LARGEST_BATCH

    def flush(self, then: str | None, values: Json) -> None:
        """`then` is SQL to send along, which must not read the new rows."""
        if not (self._rows or then):
            return
        waiting, is_huge = self._rows, self._size > HUGE_ROW
        self._rows, self._size = defaultdict(list), 0
        if is_huge and self._connection.dialect.name != "sqlite":
            close_after_use(self._connection)
        # As JSON, a huge row would be copied several times more.
        if is_huge or self._connection.dialect.name == "sqlite":
            schema = self._connection.info.get(SCHEMA, "")
            for table, rows in waiting.items():
                run_on_driver(self._connection, _plain_insert(schema, table), *rows)
            if then:
                run_on_driver(self._connection, _in_schema(schema, then), values)
        else:
            values |= {t.name: msgspec.json.encode(rows).decode() for t, rows in waiting.items()}
            run_on_driver(self._connection, _in_one_trip(frozenset(waiting), then), values)


@cache
def _plain_insert(schema: str, table: Table) -> TextClause:
    names = table.columns.keys()
    listed, bound = ", ".join(names), ", ".join(f":{name}" for name in names)
    return text(f"INSERT INTO {schema}{table.name} ({listed}) VALUES ({bound})")


@cache
def _in_schema(schema: str, sql: str) -> TextClause:
    return text(sql.format(schema=schema))


@cache
def _in_one_trip(tables: frozenset[Table], then: str | None) -> TextClause:
    inserts = ", ".join(
        f"new_{name} AS (INSERT INTO {name} SELECT * FROM"
        f" json_populate_recordset(CAST(NULL AS {name}), CAST(:{name} AS json)))"
        for name in sorted(table.name for table in tables)
    )
    last = then.format(schema="") if then else "SELECT"
    return text(f"WITH {inserts} {last}" if inserts else last)
