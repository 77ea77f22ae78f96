"""The recorder: one row for each entry, holding its events.

The library's own recorders lock the whole table on each write. Here order matters only within
a campaign, so each has its own notification log, whose ids are the seqs of its entries.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, cast
from uuid import UUID

import msgspec
from eventsourcing import persistence
from eventsourcing.persistence import ApplicationRecorder, Mapper, Notification
from msgspec.structs import replace
from sqlalchemy import bindparam, select, update

from domain.engine.events import StoredEvent
from domain.history.entries import Entry, Position
from domain.history.records import Record, seal
from domain.history.streams import PositionedEvent
from infrastructure.database.connection import CampaignConnection, pages
from infrastructure.database.paging import PagedSelect
from infrastructure.database.schema import RECORD, events, streams

_RECORDS = select(*RECORD).where(events.c.campaign == bindparam("campaign"))
_RANGE = PagedSelect(_RECORDS.where(events.c.seq.between(bindparam("start"), bindparam("stop"))))
_SOME = _RECORDS.where(events.c.seq.in_(bindparam("seqs", expanding=True))).order_by(events.c.seq)
_LARGEST_REWRITE = 2**20
"""Bytes of records sent at once."""
_REWRITE = update(events).where(
    events.c.campaign == bindparam("of_campaign"), events.c.seq == bindparam("of_seq")
)
_ON_STREAM = select(streams.c.seq, streams.c.version).where(
    streams.c.campaign == bindparam("campaign"),
    streams.c.stream == bindparam("stream"),
    streams.c.version.is_not(None),
)
_LAST_ON_STREAM = _ON_STREAM.order_by(streams.c.seq.desc()).limit(1)


@dataclass(frozen=True)
class EntryNotification(Notification):
    """A whole entry, since its events were committed as one. `state` is its sealed part."""

    record: Record


@dataclass(frozen=True)
class _SelectedEvent(persistence.StoredEvent):
    position: Position


class EventMapper(Mapper[str]):
    """Stores an event's registered topic in place of a class path, and its fields as JSON."""

    def __init__(self) -> None:
        pass

    def to_stored_event(self, domain_event: Any) -> persistence.StoredEvent:
        stream, version = domain_event.originator_id, domain_event.originator_version
        payload = domain_event.payload
        return persistence.StoredEvent(stream, version, payload.topic, msgspec.json.encode(payload))

    def to_domain_event(self, stored_event: persistence.StoredEvent) -> PositionedEvent:
        stored, position = _in_entry(stored_event), cast(_SelectedEvent, stored_event).position
        return PositionedEvent(stored.stream, stored.decode(), stored.version, position=position)


class EntryRecorder(ApplicationRecorder):
    def __init__(self, db: CampaignConnection) -> None:
        self.db = db
        self.inserted_bytes = 0

    def insert_events(
        self, stored_events: Sequence[persistence.StoredEvent], **kwargs: Any
    ) -> None:
        """Seals the events into `entry`, after the hash `previous`, and sets `inserted`."""
        entry: Entry = replace(kwargs["entry"], events=tuple(map(_in_entry, stored_events)))
        record = seal(entry, kwargs["previous"], kwargs["uncovers"])
        self.insert_record(record)
        self.inserted = entry, record.hash

    def insert_record(self, record: Record) -> None:
        """For an entry that is already sealed, as in an archive."""
        seq, table, sealed, hash_ = record
        self.db.add(events, {"seq": seq, "table_part": table, "sealed_part": sealed, "hash": hash_})
        self.db.last = seq
        self.inserted_bytes += record.size

    def rewrite_records(self, records: Iterable[Record], added_bytes: int) -> None:
        """Puts blanked records in their places. The database allows it only during a redaction."""
        rows, size = [], 0
        for record in records:
            key = {"of_campaign": self.db.campaign, "of_seq": record.seq}
            rows.append(key | {"table_part": record.table, "sealed_part": record.sealed})
            if (size := size + record.size) > _LARGEST_REWRITE:
                self.db.run(_REWRITE, rows)
                rows, size = [], 0
        if rows:
            self.db.run(_REWRITE, rows)
        self.inserted_bytes += added_bytes

    def last_version(self, stream: str) -> int:
        found = self.db.on_driver(_LAST_ON_STREAM, {"stream": stream})
        return int(found[0][1]) if found else 0

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[persistence.StoredEvent]:
        found = [
            event
            for event in self._stream(str(originator_id))
            if (gt or 0) < event.originator_version <= (lte or event.originator_version)
        ]
        return (found[::-1] if desc else found)[:limit]

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[EntryNotification]:
        """Fewer than `limit`, if they are large."""
        first = max(1, (start or 0) + (not inclusive_of_start))
        last = min(first + limit - 1, self.db.last if stop is None else stop)
        campaign = self.db.campaign
        return [
            EntryNotification(campaign, one.seq, "Entry", one.sealed.encode(), one.seq, one)
            for one in map(Record._make, self.db.first_page(_RANGE, start=first, stop=last))
        ]

    def max_notification_id(self) -> int | None:
        return self.db.last or None

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise NotImplementedError("it would hold a connection: the server's feed polls instead")

    def _stream(self, stream: str) -> Iterator[_SelectedEvent]:
        seqs = sorted(seq for seq, _ in self.db.rows(_ON_STREAM, stream=stream))
        for page in pages(seqs):
            for entry in (Record._make(row).entry() for row in self.db.rows(_SOME, seqs=page)):
                for one in (event for event in entry.events if event.stream == stream):
                    state = bytes(one.data)
                    yield _SelectedEvent(stream, one.version, one.type, state, entry.position)


def _in_entry(stored: persistence.StoredEvent) -> StoredEvent:
    data = msgspec.Raw(stored.state)
    return StoredEvent(str(stored.originator_id), stored.topic, data, stored.originator_version)
