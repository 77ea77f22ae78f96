"""A campaign's stored records, as an archive holds them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from domain.errors import Unavailable
from domain.history.entries import FORMAT, REDACTION
from domain.history.records import OpenRecord, Record, first_digest
from domain.language.text import Text
from infrastructure.database.connection import PAGE
from rouleau.application.principal import Principal
from rouleau.formats.archive import MARK, Header, record_line
from rouleau.formats.buffers import Buffer

_REDACTED_MEANWHILE = Text(
    fr="Des entrées ont été caviardées pendant cette lecture : recommencez-la.",
    en="Entries were redacted while they were being read: try again.",
)


def header_for(principal: Principal) -> Header:
    with principal.reading(projected=False) as uow:
        row = uow.campaign
    settings = (row.name, row.system, row.language)
    view = "gm" if principal.is_gm else "table"
    return Header(MARK, FORMAT, view, *settings, row.last_seq, row.last_hash, row.timezone)  # type: ignore[arg-type]


def records_for(principal: Principal, upto: int) -> Iterator[Record | OpenRecord]:
    return _as_seen(principal, stored_records(principal, upto, upto))


def stored_records(principal: Principal, upto: int, last_seq: int) -> Iterator[Record]:
    """Each page has a connection of its own, and none is held. `last_seq` is the log's by now."""
    after = 0
    while after < upto:
        page, after = _page(principal, after, upto, last_seq)
        yield from page


def lines_for(principal: Principal, upto: int) -> Iterator[bytes]:
    """The archive's lines, in chunks. No record stays in memory while the reader is waited for."""

    def written(after: int) -> tuple[Buffer, int]:
        page, after = _page(principal, after, upto, upto)
        return Buffer(chain.from_iterable(map(record_line, _as_seen(principal, page)))), after

    after = 0
    while after < upto:
        lines, after = written(after)
        yield from lines


def _as_seen(principal: Principal, records: Iterable[Record]) -> Iterator[Record | OpenRecord]:
    return iter(records) if principal.is_gm else map(OpenRecord.of, records)


def _page(principal: Principal, after: int, upto: int, last_seq: int) -> tuple[list[Record], int]:
    """Also gives the seq after which the next page starts."""
    with principal.reading(consistent=True, projected=False) as uow:
        log = uow.application.notification_log
        page = log.records_section(after, upto)
        # Only a redaction changes a record, and the pages before would not match.
        is_blanked = any(first_digest(one.table) or first_digest(one.sealed) for one in page)
        if is_blanked and any(one.entry().type == REDACTION for one in log.records(last_seq)):
            raise Unavailable(_REDACTED_MEANWHILE())
    return page, page[-1].seq if page else after + PAGE
