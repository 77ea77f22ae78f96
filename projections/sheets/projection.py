"""The sheets projection: the present state of every aggregate, and snapshots of the past.

It keeps two series. Snapshots *as seen* are what the table saw just after an entry. *Corrected*
snapshots are the effective history as it stands today, and a change to the past rewrites them.
"""

from __future__ import annotations

from abc import abstractmethod

from eventsourcing.persistence import Tracking, TrackingRecorder
from eventsourcing.projection import Projection
from msgspec import Struct
from msgspec.structs import replace

from domain.history.entries import CurrentEntry, Entry
from domain.history.snapshot import Snapshot, block_of, block_start
from domain.world import AnyWorld
from projections.audit_log.projection import AuditLogView


class SavedEntry(Struct, frozen=True):
    """An entry to project. `world` is the state after it, if deciding it has just given that."""

    current: CurrentEntry
    world: AnyWorld | None = None


class SnapshotView(TrackingRecorder):
    @abstractmethod
    def insert_whole(self, snapshot: Snapshot) -> None:
        """Stores the present, both as seen and as corrected."""

    @abstractmethod
    def insert_changes(self, seq: int, before: AnyWorld, after: AnyWorld) -> None: ...

    @abstractmethod
    def corrected_before(self, position: int, present: AnyWorld) -> tuple[int, AnyWorld]:
        """The last corrected snapshot before that position, and its own position.

        It shares with `present` the aggregates that no entry has touched since.
        """

    @abstractmethod
    def correct(self, position: int, world: AnyWorld) -> bool:
        """Replaces the corrected snapshot at that position, and says whether it differed."""

    @abstractmethod
    def clear(self) -> None: ...


class SheetsProjection(Projection[SnapshotView]):
    name = "sheets"

    def __init__(self, view: SnapshotView, log: AuditLogView, present: Snapshot) -> None:
        super().__init__(view)
        self.log, self.present = log, present
        self.altered: set[int] = set()
        """The blocks whose entries now start from another snapshot."""

    def process_event(self, saved: SavedEntry, tracking: Tracking) -> None:
        entry, before = saved.current.entry, self.present.world
        versions = {event.stream: event.version for event in entry.events}
        if entry.changes_the_past:
            world = self._refold(entry)
            for stream in before.replaced(world):
                if stream not in versions and world.get(stream):
                    world.put(stream, before.get(stream))
        elif saved.world:
            world = saved.world
        else:
            world = before.copy()
            world.fold(entry.outcome.events)
        for stream, version in versions.items():
            if aggregate := world.get(stream):
                world.put(stream, replace(aggregate, version=version))

        disclosures = self.present.disclosures.after(entry.disclosure_events)
        self.present = Snapshot(entry.seq, saved.current.hash, world, disclosures)
        if entry.seq == block_start(entry.seq):
            self.view.insert_whole(self.present)
        elif entry.changes_the_past:
            self.view.insert_changes(entry.seq, before, world)
        self.view.insert_tracking(tracking)

    def _refold(self, entry: Entry) -> AnyWorld:
        """Folds the effective history again from before the change, correcting snapshots."""
        anchors = [revision.anchor for revision in entry.revisions]
        anchors += [entry.before] if entry.before else []
        position, world = self.view.corrected_before(min(anchors), self.present.world)
        is_corrected = False
        while True:
            start, position = position, min(entry.seq, block_of(position + 1))
            for current in self.log.in_order_of_play(start, position, play_only=True):
                if current.is_effective:
                    world.fold(current.outcome.events)
                    if is_corrected:
                        self.altered.add(block_of(position))
            if position == entry.seq:
                return world
            is_corrected = self.view.correct(position, world)
            if not is_corrected and position >= max(anchors):
                # The change has worn off, so the present is what it was.
                return self.present.world.copy()
