"""The audit log's tables: written by its projection, and read by seq, position or filter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import islice, starmap
from typing import Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Select,
    Update,
    and_,
    bindparam,
    delete,
    func,
    select,
    union_all,
    update,
)

from domain.character import CHARACTER
from domain.history.entries import CurrentEntry, Standing
from domain.history.filters import EntryFilter
from domain.history.records import Record
from domain.json import Json
from domain.visibility.viewer import Reader
from infrastructure.database.connection import PAGE, CampaignConnection, pages
from infrastructure.database.paging import PagedSelect
from infrastructure.database.schema import RECORD, events, log, streams
from infrastructure.eventstore.tracking import Positions, TrackedView
from infrastructure.readmodels.kept_entries import KeptEntries, read_standing
from infrastructure.readmodels.log_filters import (
    conditions_for,
    listener_key,
    visible_to,
    words_for,
)
from projections.audit_log.projection import AuditLogProjection, AuditLogView, IndexedEntry

_WINDOW = 2000
"""The most entries that one statement looks through for words."""

_ENTRIES = (
    select(log.c.seq, *RECORD[1:], log.c.standing)
    .join_from(log, events, and_(events.c.campaign == log.c.campaign, events.c.seq == log.c.seq))
    .where(log.c.campaign == bindparam("campaign"))
)
_IN_SPAN = _ENTRIES.where(
    # Said of both tables, or PostgreSQL may join from the start of the campaign.
    *(table.c.seq.between(bindparam("first"), bindparam("last")) for table in (log, events))
)
_AMONG = _ENTRIES.where(log.c.seq.in_(bindparam("seqs", expanding=True)))
_SPAN, _SOME = (
    {descending: PagedSelect(query, descending=descending) for descending in (False, True)}
    for query in (_IN_SPAN, _AMONG)
)
_STANDINGS = PagedSelect(
    select(log.c.seq, log.c.standing).where(
        log.c.campaign == bindparam("campaign"),
        log.c.seq.between(bindparam("first"), bindparam("last")),
        log.c.standing.is_not(None),
    )
)
_ANCHORED = select(log.c.seq, log.c.anchor).where(
    log.c.campaign == bindparam("campaign"),
    log.c.anchor > bindparam("after"),
    log.c.anchor <= bindparam("upto"),
)
_POSITIONS = {
    play_only: union_all(
        anchored.where(log.c.anchor < log.c.seq),
        anchored.where(
            log.c.anchor == log.c.seq,
            log.c.seq > bindparam("after"),
            log.c.seq <= bindparam("upto"),
        ),
    )
    for play_only, anchored in {False: _ANCHORED, True: _ANCHORED.where(log.c.is_play)}.items()
}
_THAT_STREAM = [
    streams.c[name] == bindparam(f"of_{name}") for name in ("campaign", "stream", "seq")
]
_UPDATE_STREAM = update(streams).where(*_THAT_STREAM)
_DELETE_STREAM = delete(streams).where(*_THAT_STREAM)


class AuditLog(TrackedView, AuditLogView):
    def __init__(self, db: CampaignConnection, positions: Positions) -> None:
        super().__init__(db, positions, AuditLogProjection.name)
        self.kept = KeptEntries()

    @property
    def last(self) -> int:
        return self.db.last

    # Writing

    def insert(self, indexed: IndexedEntry) -> None:
        entry = indexed.current.entry
        fixed = {
            "seq": entry.seq,
            "anchor": entry.anchor,
            "type": entry.type,
            "is_play": entry.is_play,
            "author": entry.by.id,
            "hidden_with": entry.hidden_with,
        }
        self.db.add(log, fixed | _changing_columns(indexed))
        versions = {event.stream: event.version for event in entry.events}
        for stream, public in indexed.streams.items():
            self._add_stream(entry.seq, stream, public, versions.get(stream))

    def update(self, changes: list[tuple[IndexedEntry, IndexedEntry]]) -> None:
        if not changes:
            return
        rows = []
        for was, now in changes:
            key = {"of_campaign": self.db.campaign, "of_seq": now.current.seq}
            columns = _changing_columns(now)
            rows.append(key | columns)
            self.kept.restate(now.current.seq, columns["standing"])
            for stream in was.streams.keys() - now.streams.keys():
                self.db.run(_DELETE_STREAM, key | {"of_stream": stream})
            for stream, public in now.streams.items():
                if stream not in was.streams:
                    self._add_stream(now.current.seq, stream, public, None)
                elif was.streams[stream] != public:
                    self.db.run(_UPDATE_STREAM, key | {"of_stream": stream, "public": public})
        self.db.on_driver(_update_of(tuple(columns)), *rows)

    def clear(self) -> None:
        super().clear()
        self.kept.clear()
        for table in (log, streams):
            self.db.delete(table)

    def _add_stream(self, seq: int, stream: str, public: bool, version: int | None) -> None:
        self.db.add(streams, {"seq": seq, "stream": stream, "public": public, "version": version})

    # Reading

    def get(self, seqs: list[int]) -> list[CurrentEntry]:
        return list(self.each(sorted(set(seqs))))

    def span(self, after: int, upto: int) -> Iterator[CurrentEntry]:
        """In the order of seq."""
        return self.each(range(after + 1, upto + 1))

    def each(self, seqs: Sequence[int]) -> Iterator[CurrentEntry]:
        """The seqs are distinct, and sorted either way. Only one page is held at a time."""
        for page in pages(seqs):
            if kept := self.kept.all_of(page):
                yield from kept
                continue
            wanted = page
            while wanted and (rows := self._first_page(wanted)):
                wanted = wanted[wanted.index(rows[-1].seq) + 1 :]
                yield from map(self._current, rows)

    def in_order_of_play(
        self, after: int = 0, upto: int | None = None, *, play_only: bool = False
    ) -> Iterator[CurrentEntry]:
        upto = self.last if upto is None else upto
        for start in range(after, upto, PAGE):
            span = {"after": start, "upto": min(start + PAGE, upto)}
            anchors = sorted(self.db.on_driver(_POSITIONS[play_only], span))
            in_place = self.each([seq for seq, at in anchors if at == seq])
            if slipped := self.get([seq for seq, at in anchors if at != seq]):
                yield from merge(sorted(slipped, key=_position), in_place, key=_position)
            else:
                yield from in_place

    def slipped_in(self, reader: Reader) -> dict[int, int]:
        """By seq, the anchor of each entry that this reader can see was slipped in."""
        slipped = self._seqs(log.c.anchor < log.c.seq).add_columns(log.c.anchor)
        rows = self.db.rows(slipped if reader.role == "gm" else slipped.where(visible_to(reader)))
        return {row[0]: row[1] for row in rows}

    def standings(self, first: int, last: int) -> Iterator[tuple[int, Standing]]:
        """In the order of seq, for those entries that a later one has changed."""
        while first <= last:
            stop = min(last, first + _WINDOW - 1)
            rows = self.db.first_page(_STANDINGS, first=first, last=stop)
            first = (rows[-1].seq if rows else stop) + 1
            yield from ((seq, read_standing(standing)) for seq, standing in rows)

    def effective_after(self, seq: int, limit: int) -> list[CurrentEntry]:
        effective = self._seqs(log.c.seq > seq, log.c.is_play, log.c.undone_by.is_(None))
        return self._fetch(effective.order_by(log.c.seq.desc()).limit(limit))[::-1]

    def last_undoer(self) -> int | None:
        undoers = select(func.max(log.c.undone_by)).where(log.c.undone_by.is_not(None))
        undoer: int | None = self.db.rows(undoers.where(log.c.campaign == self.db.campaign))[0][0]
        return undoer

    def hidden_with(self, seq: int) -> list[CurrentEntry]:
        return self._fetch(self._seqs(log.c.hidden_with == seq))

    def has_author(self, member: str) -> bool:
        return bool(self.db.rows(self._seqs(log.c.author == member).limit(1)))

    def latest_of_each_author(self) -> list[CurrentEntry]:
        latest = select(func.max(log.c.seq)).where(log.c.campaign == self.db.campaign)
        return self._fetch(latest.group_by(log.c.author))

    def search(self, wanted: EntryFilter, reader: Reader) -> list[int]:
        """The seqs found. For a player or a spectator, filters see only what their view shows."""
        is_gm = reader.role == "gm"
        query, seq = self._seqs(*conditions_for(wanted, reader)), log.c.seq
        if wanted.character is not None:
            seq = streams.c.seq
            query = query.where(streams.c.campaign == self.db.campaign, seq == log.c.seq)
            query = query.where(streams.c.stream == CHARACTER + wanted.character)
            query = query if is_gm else query.where(streams.c.public)
        query = query.where(seq.between(bindparam("first"), bindparam("last")))
        first = (wanted.after or 0) + 1
        last = self.last if wanted.before is None else min(self.last, wanted.before - 1)
        if wanted.terms:
            found = self._with_terms(query, wanted, words_for(reader), range(first, last + 1))
            return list(islice(found, wanted.limit))
        query = query.order_by(seq.desc() if wanted.descending else seq).limit(wanted.limit)
        return [one for (one,) in self.db.rows(query, first=first, last=last)]

    def _with_terms(
        self, query: Select[Any], wanted: EntryFilter, words: ColumnElement[str], seqs: range
    ) -> Iterator[int]:
        """SQL has looked only for the start of each term. Python finds the rest in linear time.

        No statement covers more than a window of the log, so a search can be stopped.
        """
        candidates = PagedSelect(query.add_columns(words), descending=wanted.descending)
        terms, seqs = wanted.terms, seqs[::-1] if wanted.descending else seqs
        while seqs:
            window = seqs[:_WINDOW]
            first, last = sorted((window[0], window[-1]))
            rows = self.db.first_page(candidates, first=first, last=last)
            seqs = seqs[seqs.index(rows[-1].seq if rows else window[-1]) + 1 :]
            for seq, text in rows:
                if all(term.seq == seq or term.text in text for term in terms):
                    yield seq

    def _seqs(self, *conditions: ColumnElement[bool]) -> Select[Any]:
        return select(log.c.seq).where(log.c.campaign == self.db.campaign, *conditions)

    def _fetch(self, seqs: Select[Any]) -> list[CurrentEntry]:
        return self.get([seq for (seq,) in self.db.rows(seqs)])

    def _first_page(self, seqs: Sequence[int]) -> list[Any]:
        descending, (first, last) = seqs[0] > seqs[-1], sorted((seqs[0], seqs[-1]))
        if last - first == len(seqs) - 1:
            return self.db.first_page(_SPAN[descending], first=first, last=last)
        return self.db.first_page(_SOME[descending], seqs=list(seqs))

    def _current(self, row: Any) -> CurrentEntry:
        seq, table, sealed, hash_, standing = row
        size = len(table) + len(sealed) + len(standing or "")
        self.characters_read += size
        entry = self.kept.entry(seq) or Record(seq, table, sealed, hash_).entry()
        current = CurrentEntry(entry, hash_, read_standing(standing))
        self.kept.add(current, size)
        return current


@cache
def _update_of(columns: tuple[str, ...]) -> Update:
    entry = log.c.campaign == bindparam("of_campaign"), log.c.seq == bindparam("of_seq")
    return update(log).where(*entry).values({name: bindparam(name) for name in columns})


def _changing_columns(indexed: IndexedEntry) -> Json:
    current = indexed.current
    standing = msgspec.json.encode(current.standing).decode()
    return {
        "status": current.status,
        "undone_by": current.standing.undone_by,
        "session": current.outcome.session,
        "encounter": current.latest.encounter,
        "audience": current.entry.audience if current.is_hidden else "table",
        "listeners": "".join(starmap(listener_key, indexed.listeners.items())) or None,
        "words": indexed.words,
        "table_words": indexed.table_words,
        "standing": None if standing == "{}" else standing,
    }


def _position(current: CurrentEntry) -> tuple[int, bool, int]:
    return current.entry.position
