"""What a command is compared with: the database's floor, and stock `eventsourcing`."""

from __future__ import annotations

import sqlite3
import time
from collections import defaultdict
from itertools import count
from typing import Any
from uuid import UUID

import msgspec
import psycopg
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from sqlalchemy import make_url

from domain.history.entries import Entry

_SHORTEST, _LONGEST = 75, 125
"""An aggregate is used between these lengths, so that it holds 100 events on average."""


class Floor:
    """One raw insert and commit, as durable as Rouleau's."""

    def __init__(self, url: str) -> None:
        self._connection: Any
        if url.startswith("sqlite"):
            self._connection = sqlite3.connect(str(make_url(url).database), isolation_level=None)
            self._connection.execute("PRAGMA journal_mode=WAL")
            self._connection.execute("PRAGMA synchronous=FULL")
            self._insert = "INSERT INTO floor VALUES (?, ?)"
        else:
            plain = make_url(url).set(drivername="postgresql").render_as_string(False)
            self._connection = psycopg.connect(plain, autocommit=True)
            self._insert = "INSERT INTO floor VALUES (%s, %s)"
        self._connection.execute("CREATE TABLE floor (seq INTEGER PRIMARY KEY, body TEXT)")
        self._seqs = count()

    def record(self, entry: Entry) -> float:
        row = (next(self._seqs), msgspec.json.encode(entry.events).decode())
        start = time.perf_counter()
        self._connection.execute(self._insert, row)
        return time.perf_counter() - start

    def close(self) -> None:
        self._connection.close()


class Stream(Aggregate):
    @event("Happened")
    def note(self, kind: str, data: dict[str, Any]) -> None:
        self.latest = (kind, data)


class Stock:
    """The library's own persistence. It decides nothing, and projects nothing."""

    def __init__(self, url: str, *, cached: bool) -> None:
        cache = {"AGGREGATE_CACHE_MAXSIZE": "1000"} if cached else {}
        self._application: Application[UUID] = Application(env=_environment(url) | cache)
        self._aggregates: dict[str, tuple[UUID, int]] = {}

    def record(self, entry: Entry) -> float:
        by_stream = defaultdict(list)
        for one in entry.events:
            kind = "encounter" if one.stream.startswith("encounter/") else one.stream
            by_stream[kind].append((one.type, msgspec.json.decode(one.data)))
        ids = {stream: self._aggregate_for(stream, *by_stream[stream][0]) for stream in by_stream}

        start = time.perf_counter()
        loaded: dict[str, Stream] = {s: self._application.repository.get(ids[s]) for s in by_stream}
        for stream, aggregate in loaded.items():
            for noted in by_stream[stream]:
                aggregate.note(*noted)
        self._application.save(*loaded.values())
        elapsed = time.perf_counter() - start

        self._aggregates |= {stream: (one.id, one.version) for stream, one in loaded.items()}
        return elapsed

    def close(self) -> None:
        self._application.close()

    def _aggregate_for(self, stream: str, kind: str, data: dict[str, Any]) -> UUID:
        if stream in self._aggregates and self._aggregates[stream][1] < _LONGEST:
            return self._aggregates[stream][0]
        fresh = Stream()
        while fresh.version < _SHORTEST:
            fresh.note(kind, data)
        self._application.save(fresh)
        # Fills the cache, if there is one, outside the time that is measured.
        self._application.repository.get(fresh.id)
        return fresh.id


def _environment(url: str) -> dict[str, str]:
    where = make_url(url)
    if url.startswith("sqlite"):
        return {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(where.database)}
    return {
        "PERSISTENCE_MODULE": "eventsourcing.postgres",
        "POSTGRES_DBNAME": str(where.database),
        "POSTGRES_HOST": where.host or "",
        "POSTGRES_PORT": str(where.port or 5432),
        "POSTGRES_USER": where.username or "",
        "POSTGRES_PASSWORD": where.password or "none",
    }
