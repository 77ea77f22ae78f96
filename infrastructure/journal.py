"""One campaign's records and its log, on one connection."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import merge
from typing import Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Result,
    Select,
    Table,
    and_,
    bindparam,
    func,
    or_,
    select,
)

from domain.character import CHARACTER
from domain.history.entries import CurrentEntry, Standing
from domain.history.filters import EntryFilter
from domain.history.records import HIDDEN, Record
from domain.json import Json
from domain.language.names import plain
from domain.visibility.disclosures import Author
from infrastructure.database.batch import Batch
from infrastructure.database.schema import events, log, streams

PAGE = 200
_standings = msgspec.json.Decoder(Standing)

_ADVANCE = (
    "UPDATE campaigns SET last_seq = :seq, last_hash = :hash, dice_secret = :secret WHERE id = :id"
)
_RECORD_COLUMNS = ("seq", "table_part", "sealed_part", "hash")
_RECORD = [events.c[name] for name in _RECORD_COLUMNS]
_RECORDS = (
    select(*_RECORD)
    .where(events.c.campaign == bindparam("campaign"))
    .where(events.c.seq > bindparam("after"), events.c.seq <= bindparam("upto"))
    .order_by(events.c.seq)
)
_LOGGED = (
    select(*_RECORD, log.c.standing)
    .join_from(log, events, and_(events.c.campaign == log.c.campaign, events.c.seq == log.c.seq))
    .where(log.c.campaign == bindparam("campaign"))
)
_SPAN = _LOGGED.where(
    # Said of both tables, or PostgreSQL may join from the start of the campaign.
    *(table.c.seq > bindparam("after") for table in (log, events)),
    *(table.c.seq <= bindparam("upto") for table in (log, events)),
).order_by(log.c.seq)
_SOME = _LOGGED.where(log.c.seq.in_(bindparam("seqs", expanding=True))).order_by(log.c.seq)
_SLIPPED = select(log.c.seq).where(
    log.c.campaign == bindparam("campaign"),
    log.c.anchor < log.c.seq,
    log.c.anchor > bindparam("after"),
    log.c.anchor <= bindparam("upto"),
)
_VERSION = (
    select(streams.c.version)
    .where(streams.c.campaign == bindparam("campaign"), streams.c.stream == bindparam("stream"))
    .where(streams.c.version.is_not(None))
    .order_by(streams.c.seq.desc())
    .limit(1)
)


class Journal:
    """Long reads come a page at a time, so memory does not follow history."""

    def __init__(self, connection: Connection, campaign: str, last: int) -> None:
        self._connection, self.campaign, self.last = connection, campaign, last
        self._batch = Batch(connection)

    def store(self, record: Record) -> None:
        self.add(events, dict(zip(_RECORD_COLUMNS, record, strict=True)))
        self.last = record.seq

    def add(self, table: Table, row: Json) -> None:
        """The row is sent before the next statement, or by `flush` or `advance`."""
        self._batch.add(table, row | {"campaign": self.campaign})

    def flush(self) -> None:
        self._batch.flush()

    def advance(self, last_hash: str, dice_secret: str) -> None:
        """Moves the campaign's head to the last record stored."""
        head = {"seq": self.last, "hash": last_hash, "secret": dice_secret}
        self._batch.flush(_ADVANCE, id=self.campaign, **head)

    def run(self, statement: Executable, values: Json | list[Json] | None = None) -> Result[Any]:
        self.flush()
        return self._connection.execute(statement, values)

    def rows(self, statement: Executable, **values: object) -> list[Any]:
        return list(self.run(statement, {"campaign": self.campaign, **values}).all())

    def records(self, after: int = 0, upto: int | None = None) -> Iterator[Record]:
        for start, end in self._pages(after, upto):
            yield from map(Record._make, self.rows(_RECORDS, after=start, upto=end))

    def span(self, after: int = 0, upto: int | None = None) -> Iterator[CurrentEntry]:
        """In the order of seq."""
        for start, end in self._pages(after, upto):
            yield from map(_logged, self.rows(_SPAN, after=start, upto=end))

    def get(self, seqs: list[int]) -> list[CurrentEntry]:
        pages = (seqs[start : start + PAGE] for start in range(0, len(seqs), PAGE))
        return [_logged(row) for page in pages for row in self.rows(_SOME, seqs=page)]

    def in_order_of_play(self, after: int = 0, upto: int | None = None) -> Iterator[CurrentEntry]:
        """Every entry, undone or not, whose place is after one seq and up to another."""
        for start, end in self._pages(after, upto):
            slipped = self.get([seq for (seq,) in self.rows(_SLIPPED, after=start, upto=end)])
            in_place = (current for current in self.span(start, end) if not current.entry.before)
            yield from merge(sorted(slipped, key=_position), in_place, key=_position)

    def effective_after(self, seq: int, limit: int) -> list[CurrentEntry]:
        effective = self._seqs(log.c.seq > seq, log.c.is_play, log.c.undone_by.is_(None))
        return self._fetch(effective.order_by(log.c.seq.desc()).limit(limit))[::-1]

    def last_undoer(self) -> int | None:
        undoers = select(func.max(log.c.undone_by)).where(log.c.undone_by.is_not(None))
        undoer: int | None = self.rows(undoers.where(log.c.campaign == self.campaign))[0][0]
        return undoer

    def hidden_with(self, seq: int) -> list[CurrentEntry]:
        return self._fetch(self._seqs(log.c.hidden_with == seq))

    def version(self, stream: str) -> int:
        found = self.rows(_VERSION, stream=stream)
        return int(found[0][0]) if found else 0

    def stream_seqs(self, stream: str) -> list[int]:
        """Every entry that has, or once had, anything to do with that stream."""
        query = select(streams.c.seq).where(streams.c.campaign == self.campaign)
        rows = self.rows(query.where(streams.c.stream == stream).order_by(streams.c.seq))
        return [seq for (seq,) in rows]

    def search(self, wanted: EntryFilter, reader: Author) -> list[CurrentEntry]:
        """For a player or a spectator, filters see only what their view shows."""
        is_gm = reader.role == "gm"
        query, seq = self._seqs(*_conditions(wanted, reader)), log.c.seq
        if wanted.character is not None:
            seq = streams.c.seq
            query = query.where(streams.c.campaign == self.campaign, seq == log.c.seq)
            query = query.where(streams.c.stream == CHARACTER + wanted.character)
            query = query if is_gm else query.where(streams.c.public)
        upto = self.last if wanted.before is None else min(self.last, wanted.before - 1)
        query = query.where(seq > (wanted.after or 0), seq <= upto)
        found = self._fetch(
            query.order_by(seq.desc() if wanted.descending else seq).limit(wanted.limit)
        )
        return found[::-1] if wanted.descending else found

    def _seqs(self, *conditions: ColumnElement[bool]) -> Select[Any]:
        return select(log.c.seq).where(log.c.campaign == self.campaign, *conditions)

    def _fetch(self, seqs: Select[Any]) -> list[CurrentEntry]:
        found = sorted(seq for (seq,) in self.rows(seqs))
        if found and found[-1] - found[0] == len(found) - 1:
            return list(self.span(found[0] - 1, found[-1]))
        return self.get(found)

    def _pages(self, after: int, upto: int | None) -> Iterator[tuple[int, int]]:
        upto = self.last if upto is None else upto
        return ((start, min(start + PAGE, upto)) for start in range(after, upto, PAGE))


def _conditions(wanted: EntryFilter, reader: Author) -> list[ColumnElement[bool]]:
    is_gm = reader.role == "gm"
    own = and_(log.c.audience == "author", log.c.author == reader.id)
    visible = or_(log.c.audience == "table", own)
    if wanted.type == HIDDEN:
        narrowed = [log.c.audience != "table" if is_gm else ~visible]
        wanted = wanted._replace(type=None)
    else:
        narrowed = []
    conditions: list[ColumnElement[bool]] = [
        log.c[name] == value
        for name in ("type", "session", "encounter", "status")
        if (value := getattr(wanted, name)) is not None
    ]
    words = log.c.words if is_gm else log.c.table_words
    conditions += [
        words.contains(word, autoescape=True) for word in plain(wanted.q or "").split()[:20]
    ]
    if not is_gm and (conditions or wanted.character is not None):
        conditions.append(visible)
    return narrowed + conditions


def _logged(row: Any) -> CurrentEntry:
    *record, standing = row
    laid_over = _standings.decode(standing) if standing else Standing()
    return CurrentEntry(Record(*record).entry(), record[-1], laid_over)


def _position(current: CurrentEntry) -> tuple[int, bool, int]:
    return current.entry.position
