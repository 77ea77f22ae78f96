"""The statements that commands send most, run on the driver's own cursor.

Through a `Connection`, each costs several times what the database takes to answer it. These give
plain tuples, convert no type, and fail with SQLAlchemy's errors like any other.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import itemgetter
from typing import Any, cast

from sqlalchemy import ClauseElement, Connection, SelectBase, exc
from sqlalchemy.dialects import registry
from sqlalchemy.sql.compiler import SQLCompiler

from domain.json import Json


def run_on_driver(connection: Connection, statement: ClauseElement, *rows: Json) -> list[Any]:
    """Runs it once for each of the `rows`. The statement is one that is built only once."""
    dialect = connection.dialect
    sql, parameters_of = _compiled(statement, dialect.name)
    cursor = connection.connection.cursor()
    try:
        if len(rows) == 1:
            cursor.execute(sql, parameters_of(rows[0]))
        else:
            cursor.executemany(sql, [*map(parameters_of, rows)])
        return list(cursor.fetchall()) if isinstance(statement, SelectBase) else []
    except dialect.loaded_dbapi.Error as error:
        if dialect.is_disconnect(error, connection.connection, cursor):
            connection.invalidate(error)
        raise exc.DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error) from error


@cache
def _compiled(statement: ClauseElement, database: str) -> tuple[str, Callable[[Json], Any]]:
    """Parameters go by position, since `sqlite3` lets go of the GIL to look up each name."""
    dialect = registry.load(database)(paramstyle="qmark" if database == "sqlite" else "format")
    compiled = cast(SQLCompiler, statement.compile(dialect=dialect))
    names = compiled.positiontup or []
    fixed = {name: value for name, value in compiled.params.items() if value is not None}
    pick = itemgetter(*names) if len(names) > 1 else lambda row: [row[name] for name in names]
    return str(compiled), (lambda row: pick(fixed | row)) if fixed else pick
