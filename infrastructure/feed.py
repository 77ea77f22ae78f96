"""The order of the feed across campaigns, which a relay gives to entries after they commit.

A number drawn inside a command would either need a lock across campaigns, or commit after a
higher one and be missed. So commands know nothing of the feed. Its readers run the relay, one at
a time, and it appends a span for each campaign whose notification log has grown.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    ScalarResult,
    Text,
    and_,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    update,
)

from infrastructure.database.connection import PAGE
from infrastructure.database.engine import Database
from infrastructure.database.locks import take_lock
from infrastructure.database.schema import campaigns, erasures, events, feed, feed_heads, log

ERASED = 0
"""Both seqs of the span that stands for an erasure."""

_relayed = func.coalesce(feed_heads.c.seq, 0)
_GROWN = (
    select(campaigns.c.id, campaigns.c.created_at, _relayed + 1, campaigns.c.last_seq)
    .outerjoin(
        feed_heads,
        and_(
            feed_heads.c.campaign == campaigns.c.id,
            feed_heads.c.created_at == campaigns.c.created_at,
        ),
    )
    .where(campaigns.c.last_seq > _relayed)
)


class Span(NamedTuple):
    """A run of one campaign's entries, or its erasure.

    `created_at` tells the campaign from a later one with its id, as a demo installed again has.
    `tag` tells the span from one that had its position before a backup was restored.
    """

    position: int
    tag: str
    campaign_id: str
    created_at: str
    first_seq: int
    last_seq: int


def relay(database: Database) -> None:
    """Puts in the feed all that has been committed. With nothing to put, it takes no lock."""
    with database.read() as connection:
        waiting = (_GROWN.limit(1), select(erasures).limit(1))
        if not any(connection.execute(query).first() for query in waiting):
            return
    with database.write() as connection:
        take_lock(connection, "feed")
        # In this order, so that a campaign is never seen without the erasure that freed its id.
        grown = connection.execute(_GROWN.order_by(campaigns.c.created_at, campaigns.c.id)).all()
        erased = {(id_, created_at) for id_, created_at in connection.execute(select(erasures))}
        runs = [(*campaign, ERASED, ERASED) for campaign in sorted(erased)]
        runs += [tuple(run) for run in grown if run[:2] not in erased]
        first, tag = last_position(connection) + 1, secrets.token_hex(4)
        _append(connection, [Span(at, tag, *run) for at, run in enumerate(runs, first)])


def _append(connection: Connection, spans: list[Span]) -> None:
    def for_each(statement: Any, some: list[Span]) -> None:
        if some:
            rows = [{f"of_{name}": value for name, value in one._asdict().items()} for one in some]
            connection.execute(statement, rows)

    id_, created_at = (bindparam(name, type_=Text) for name in ("of_campaign_id", "of_created_at"))
    last = bindparam("of_last_seq", type_=Integer)
    erased = [one for one in spans if one.first_seq == ERASED]
    for key in (feed.c.campaign_id, feed_heads.c.campaign, erasures.c.campaign):
        for_each(delete(key.table).where(key == id_, key.table.c.created_at == created_at), erased)
    for_each(
        insert(feed_heads).values(campaign=id_, created_at=created_at, seq=last),
        [one for one in spans if one.first_seq == 1],
    )
    for_each(
        update(feed_heads).where(feed_heads.c.campaign == id_).values(seq=last),
        [one for one in spans if one.first_seq > 1],
    )
    if spans:
        connection.execute(insert(feed), [one._asdict() for one in spans])


def last_position(connection: Connection) -> int:
    """It never goes down: an erased campaign's spans go only as its erasure is appended."""
    return connection.scalar(select(func.max(feed.c.position))) or 0


def spans_from(connection: Connection, position: int) -> Iterator[Span]:
    in_order = select(feed).order_by(feed.c.position).limit(PAGE)
    while rows := connection.execute(in_order.where(feed.c.position >= position)).all():
        yield from map(Span._make, rows)
        position = rows[-1].position + 1


def stored_sizes(connection: Connection, campaign: str, first: int, last: int) -> ScalarResult[int]:
    """The bytes that reading each of those entries would load, in order.

    SQLite loads an entry to measure it, so take no more of them than needed, and close the result.
    """

    def size(text: ColumnElement[str]) -> ColumnElement[int]:
        if connection.dialect.name == "sqlite":
            return func.length(cast(text, LargeBinary))
        return func.octet_length(text)

    its_row = log.c.campaign == events.c.campaign, log.c.seq == events.c.seq
    standing = select(size(log.c.standing)).where(*its_row).scalar_subquery()
    whole = size(events.c.table_part) + size(events.c.sealed_part) + func.coalesce(standing, 0)
    wanted = events.c.campaign == campaign, events.c.seq.between(first, last)
    return connection.scalars(select(whole).where(*wanted).order_by(events.c.seq))
