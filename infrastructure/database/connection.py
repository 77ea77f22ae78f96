"""A connection that reads and writes the rows of one campaign."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import ClauseElement, Connection, Executable, Result, Table, delete

from domain.json import Json
from infrastructure.database.batch import Batch
from infrastructure.database.driver import run_on_driver
from infrastructure.database.paging import PAGE, PagedSelect, pages

__all__ = ["PAGE", "CampaignConnection", "pages"]
T = TypeVar("T")


class CampaignConnection:
    """`last` is the seq of the campaign's last entry, as this transaction sees it."""

    def __init__(self, connection: Connection, campaign: str, last: int) -> None:
        self._connection, self.campaign, self.last = connection, campaign, last
        self._batch = Batch(connection)
        self._failure: BaseException | None = None
        self.before_each_query: Callable[[], None] | None = None

    def add(self, table: Table, row: Json) -> None:
        """The row is sent before the next statement, or by `flush`. Do not use the dict again."""
        row["campaign"] = self.campaign
        if self._batch.add(table, row):
            self.flush()

    def flush(self, then: str | None = None, **values: object) -> None:
        self._attempt(self._batch.flush, then, values)

    def run(self, statement: Executable, values: Json | list[Json] | None = None) -> Result[Any]:
        self.flush()
        return self._attempt(self._connection.execute, statement, values)

    def rows(self, statement: Executable, **values: object) -> list[Any]:
        """The statement may use the parameter `campaign`."""
        result = self.run(statement, {"campaign": self.campaign, **values})
        return list(self._attempt(result.all))

    def on_driver(self, statement: ClauseElement, *rows: Json) -> list[Any]:
        """As `rows`, and several times quicker, within the limits of `run_on_driver`."""
        self.flush()
        with_campaign = ({"campaign": self.campaign} | row for row in rows)
        return self._attempt(run_on_driver, self._connection, statement, *with_campaign)

    def first_page(self, query: PagedSelect, **values: object) -> list[Any]:
        self.flush()
        values["campaign"] = self.campaign
        return self._attempt(query.first_page, self._connection, values)

    def delete(self, table: Table, **equal: object) -> None:
        self.run(delete(table).filter_by(campaign=self.campaign, **equal))

    def _attempt(self, statement: Callable[..., T], *arguments: Any) -> T:
        """A failure may have lost rows or ended the transaction, so catching it mends nothing."""
        if self._failure:
            raise self._failure
        if self.before_each_query:
            self.before_each_query()
        try:
            return statement(*arguments)
        except BaseException as failure:
            self._failure = failure
            raise
