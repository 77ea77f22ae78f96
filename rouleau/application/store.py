"""What one process shares between its requests: the database's connections, and the cache."""

from __future__ import annotations

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Self
from weakref import WeakValueDictionary

from domain.history.snapshot import Snapshot
from infrastructure.database.address import parse_address, without_password
from infrastructure.database.arrivals import discard_abandoned
from infrastructure.database.engine import Database
from infrastructure.database.migrate import migrate
from infrastructure.eventstore.cache import SnapshotCache
from rouleau.application.quotas import Quotas


class Store:
    """An open database. Threads may share one, and any number of processes may have their own."""

    def __init__(self, address: str) -> None:
        self.quotas = Quotas.read()
        self.database = Database(address)
        self.cache = SnapshotCache()
        self.listeners: list[Callable[[str, int], None]] = []
        """Told a campaign's id and last seq after each commit made by this process."""
        self.catching_up: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        migrate(self.database)

    def committed(self, campaign: str, present: Snapshot) -> None:
        self.cache.put(campaign, present)
        for listener in self.listeners:
            listener(campaign, present.seq)

    def tidy(self) -> None:
        """Deletes what is left of imports and forks whose process was killed."""
        if self.database.is_sqlite:
            discard_abandoned(self.database)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def location(address: str) -> str:
    """A database's whole path, or its URL, fit to be shown."""
    return without_password(parse_address(address))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
