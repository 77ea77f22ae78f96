"""The few statements that every command sends, run on the driver's own cursor.

Through a `Connection`, each costs several times what the database takes to answer it. These give
plain tuples, convert no type, and fail with SQLAlchemy's errors like any other.
"""

from __future__ import annotations

from functools import cache
from typing import Any

from sqlalchemy import ClauseElement, Connection, exc
from sqlalchemy.dialects import registry

from domain.json import Json


def run_on_driver(connection: Connection, statement: ClauseElement, *rows: Json) -> list[Any]:
    """Runs it once for each of the `rows`. The statement is one that is built only once."""
    dialect = connection.dialect
    sql = _compiled(statement, dialect.name)
    cursor = connection.connection.cursor()
    try:
        if len(rows) == 1:
            cursor.execute(sql, rows[0])
        else:
            cursor.executemany(sql, rows)
        return list(cursor.fetchall()) if cursor.description else []
    except dialect.loaded_dbapi.Error as error:
        if dialect.is_disconnect(error, connection.connection, cursor):
            connection.invalidate(error)
        raise exc.DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error) from error


@cache
def _compiled(statement: ClauseElement, database: str) -> str:
    by_name = "named" if database == "sqlite" else "pyformat"
    return str(statement.compile(dialect=registry.load(database)(paramstyle=by_name)))
