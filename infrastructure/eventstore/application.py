"""The `eventsourcing` application, for one campaign within one transaction."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from eventsourcing.application import Application
from eventsourcing.persistence import InfrastructureFactory
from eventsourcing.popo import POPOFactory
from eventsourcing.utils import Environment, EnvType

from domain.engine.aggregate import InitialState
from domain.engine.events import AggregateEvent, DomainEvent
from domain.world import AnyWorld
from infrastructure.database.connection import PAGE, CampaignConnection
from infrastructure.eventstore.notification_log import EntryLog
from infrastructure.eventstore.recorder import EntryRecorder, EventMapper
from infrastructure.eventstore.repository import WorldRepository
from infrastructure.eventstore.snapshots import SnapshotStore


class CampaignApplication(Application[str]):
    if TYPE_CHECKING:
        recorder: EntryRecorder

        @property
        def repository(self) -> WorldRepository: ...

        @property
        def notification_log(self) -> EntryLog: ...

    def __init__(
        self, db: CampaignConnection, snapshots: SnapshotStore, initial: InitialState
    ) -> None:
        self._db, self._snapshot_store, self._initial = db, snapshots, initial
        super().__init__()

    def numbered(
        self, world: AnyWorld, events: Iterable[tuple[str, DomainEvent]]
    ) -> list[AggregateEvent]:
        """Gives each event decided on that world the next version of its stream."""
        versions: dict[str, int] = {}
        numbered = []
        for stream, payload in events:
            if stream not in versions:
                # A stream outlives its aggregate: a creation may be undone, an encounter over.
                held = world.get(stream)
                versions[stream] = held.version if held else self.recorder.last_version(stream)
            versions[stream] += 1
            numbered.append(AggregateEvent(stream, payload, versions[stream]))
        return numbered

    def close(self) -> None:
        """It holds nothing of its own: the connection is the unit of work's."""

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library would otherwise take its settings from the process's environment.
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        return _factory()

    def construct_mapper(self) -> EventMapper:
        return EventMapper()

    def construct_recorder(self) -> EntryRecorder:
        return EntryRecorder(self._db)

    def construct_notification_log(self) -> EntryLog:
        return EntryLog(self.recorder, section_size=PAGE)

    def construct_repository(self) -> WorldRepository:
        log = self.construct_notification_log()
        return WorldRepository(self.events, log, self._snapshot_store, self._initial)


@cache
def _factory() -> InfrastructureFactory[Any]:
    """Only asked for an event store around our mapper and recorder."""
    return POPOFactory(Environment("rouleau", {}))
