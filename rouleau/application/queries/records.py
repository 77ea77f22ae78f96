"""A campaign's stored records, as an archive holds them."""

from __future__ import annotations

from collections.abc import Iterator

from domain.history.entries import FORMAT
from domain.history.records import OpenRecord, Record
from infrastructure.database.connection import PAGE
from rouleau.application.principal import Principal
from rouleau.formats.archive import MARK, Header


def header_for(principal: Principal) -> Header:
    with principal.reading(projected=False) as uow:
        row = uow.campaign
    settings = (row.name, row.system, row.language)
    view = "gm" if principal.is_gm else "table"
    return Header(MARK, FORMAT, view, *settings, row.last_seq, row.last_hash, row.timezone)  # type: ignore[arg-type]


def records_for(principal: Principal, upto: int) -> Iterator[Record | OpenRecord]:
    records = stored_records(principal, upto)
    return records if principal.is_gm else map(OpenRecord.of, records)


def stored_records(principal: Principal, upto: int) -> Iterator[Record]:
    """Records never change, so each page has a connection of its own, and none is held."""
    after = 0
    while after < upto:
        with principal.reading(projected=False) as uow:
            page = uow.application.notification_log.records_section(after, upto)
        after = page[-1].seq if page else after + PAGE
        yield from page
