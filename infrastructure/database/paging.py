"""Long reads come a page at a time, so that memory grows neither with history nor with entries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, Text, bindparam, func, select

from domain.caching import cached_property
from domain.json import Json
from infrastructure.database.postgresql import HUGE_ROW, close_after_use

PAGE = 200
"""Rows."""
PAGE_BYTES = 2**20
T = TypeVar("T")


def pages(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + PAGE] for start in range(0, len(items), PAGE))


class PagedSelect:
    """Gives a query's first rows, in the order of its first column, until they fill a page.

    The row that passes `PAGE_BYTES` is the last, so a page is empty only if nothing matches.
    """

    def __init__(self, query: Select[Any], *, descending: bool = False) -> None:
        self._query, self._descending = query, descending
        self._ordered = query.order_by(self._order(query.selected_columns[0]))

    def first_page(self, connection: Connection, values: Json) -> list[Any]:
        if connection.dialect.name != "sqlite":
            page = list(connection.execute(self._cut, values | {"bytes": PAGE_BYTES}).all())
            if page and text_length(page[-1]) > HUGE_ROW:
                close_after_use(connection)
            return page
        rows, room = [], PAGE_BYTES
        with connection.execute(self._ordered, values) as result:
            for row in result:
                rows.append(row)
                room -= text_length(row)
                if room <= 0:
                    break
        return rows

    @cached_property
    def _cut(self) -> Select[Any]:
        """PostgreSQL sends a whole result at once, but can measure a text without loading it."""
        columns = self._query.selected_columns
        texts = (one for one in columns if isinstance(one.type, Text))
        first, *others = (func.coalesce(func.octet_length(one), 0) for one in texts)
        size = sum(others, first + 0)
        before = func.sum(size).over(order_by=self._order(columns[0])) - size
        rows = self._query.add_columns(before.label("bytes_before")).subquery()
        *wanted, bytes_before = rows.c
        fitting = select(*wanted).where(bytes_before < bindparam("bytes"))
        return fitting.order_by(self._order(wanted[0]))

    def _order(self, column: Any) -> Any:
        return column.desc() if self._descending else column


def text_length(row: Iterable[object]) -> int:
    return sum([len(value) for value in row if type(value) is str])
