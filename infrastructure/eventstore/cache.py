"""The latest committed snapshot of the campaigns in use.

The library's own cache would survive a rollback. This one is filled only after a commit, and a
snapshot is used only while its hash is the campaign's last.
"""

from __future__ import annotations

import threading

from cachetools import LRUCache

from domain.history.snapshot import Snapshot

MOST_AGGREGATES = 20_000


class SnapshotCache:
    def __init__(self) -> None:
        self._snapshots: LRUCache[str, Snapshot] = LRUCache(
            MOST_AGGREGATES, getsizeof=lambda snapshot: len(snapshot.world.characters) + 2
        )
        self._lock = threading.Lock()

    def get(self, campaign: str) -> Snapshot | None:
        with self._lock:
            return self._snapshots.get(campaign)

    def put(self, campaign: str, snapshot: Snapshot) -> None:
        with self._lock:
            self._snapshots[campaign] = snapshot

    def forget(self, campaign: str) -> None:
        with self._lock:
            self._snapshots.pop(campaign, None)
