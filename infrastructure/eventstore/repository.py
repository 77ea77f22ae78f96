"""The repository: each aggregate is its latest snapshot, projected through its later events."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from eventsourcing.application import Repository
from eventsourcing.persistence import EventStore

from domain.engine.aggregate import Aggregate, InitialState
from domain.engine.events import AggregateEvent
from domain.errors import Unavailable
from domain.history.snapshot import BLOCK_SIZE, Snapshot, block_start
from domain.history.streams import effective_events
from domain.visibility.disclosures import Redacted, disclosure_events
from domain.world import World, projector_of
from infrastructure.eventstore.notification_log import EntryLog
from infrastructure.eventstore.snapshots import NEEDS_REBUILD, SnapshotStore, StateRef


class WorldRepository(Repository[str]):
    """A rule may read any aggregate, so all of a campaign's are loaded together."""

    def __init__(
        self,
        event_store: EventStore[str],
        log: EntryLog,
        snapshots: SnapshotStore,
        initial: InitialState,
    ) -> None:
        super().__init__(event_store)
        self._log, self._snapshots, self._initial = log, snapshots, initial

    def get_all(self, seq: int, cached: Snapshot | None = None) -> Snapshot:
        """Every aggregate as seen just after that entry. Reads at most one block of the log."""
        near = cached if cached and 0 < seq - cached.seq < BLOCK_SIZE else None
        start = near or Snapshot.empty(self._initial)._replace(seq=block_start(seq))
        records = self._log.records(start.seq - 1, seq)
        if near and next(records).hash != near.hash:
            # A backup was restored under this process.
            return self.get_all(seq)

        manifests = self._snapshots.between(start.seq, seq)
        latest: dict[str, Aggregate | StateRef | None] = dict(start.world.aggregates())
        later: dict[str, list[AggregateEvent]] = {}
        disclosures = start.disclosures
        for record in records:
            entry, manifest = record.effects(), manifests.get(record.seq)
            if near and any(event.type == Redacted.topic for event in entry.events):
                # Another process has blanked words that the cached snapshot still holds.
                return self.get_all(seq)
            disclosures = (manifest and manifest.disclosures) or disclosures.after(
                disclosure_events(entry.events)
            )
            if manifest:
                if manifest.is_whole:
                    latest, later = {}, {}
                for stream, ref in manifest.aggregates.items():
                    later.pop(stream, None)
                    latest[stream] = ref
                    if ref is None:
                        del latest[stream]
            elif entry.revisions or entry.before or record.seq == start.seq:
                raise Unavailable(NEEDS_REBUILD())
            else:
                for stored in entry.events:
                    event = AggregateEvent(stored.stream, stored.decode(), stored.version)
                    latest.setdefault(stored.stream)
                    later.setdefault(stored.stream, []).append(event)

        refs = {stream: ref for stream, ref in latest.items() if isinstance(ref, StateRef)}
        aggregates = {
            stream: projector_of(stream)(aggregate, later.get(stream, ()), self._initial)
            for stream, aggregate in (latest | self._snapshots.load(refs)).items()
        }
        return Snapshot(seq, record.hash, World.of(self._initial, aggregates), disclosures)

    def replay(self, stream: str) -> Any:
        """One aggregate from its own stream alone, with no snapshot."""

        def project(_: object, history: Iterable[Any]) -> Any:
            return projector_of(stream)(None, effective_events(history), self._initial)

        return self.get(stream, projector_func=project)
