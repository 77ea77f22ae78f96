"""A connection that reads and writes the rows of one campaign."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Result, Table, delete

from domain.json import Json
from infrastructure.database.batch import Batch

PAGE = 200
"""Long reads come this many rows at a time, so that memory does not grow with history."""
T = TypeVar("T")


class CampaignConnection:
    """`last` is the seq of the campaign's last entry, as this transaction sees it."""

    def __init__(self, connection: Connection, campaign: str, last: int) -> None:
        self._connection, self.campaign, self.last = connection, campaign, last
        self._batch = Batch(connection)

    def add(self, table: Table, row: Json) -> None:
        """The row is sent before the next statement, or by `flush`."""
        self._batch.add(table, row | {"campaign": self.campaign})

    def flush(self, then: str | None = None, **values: object) -> None:
        self._batch.flush(then, **values)

    def run(self, statement: Executable, values: Json | list[Json] | None = None) -> Result[Any]:
        self.flush()
        return self._connection.execute(statement, values)

    def rows(self, statement: Executable, **values: object) -> list[Any]:
        """The statement may use the parameter `campaign`."""
        return list(self.run(statement, {"campaign": self.campaign, **values}).all())

    def delete(self, table: Table, **equal: object) -> None:
        self.run(delete(table).filter_by(campaign=self.campaign, **equal))


def pages(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + PAGE] for start in range(0, len(items), PAGE))
