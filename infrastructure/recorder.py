"""The `eventsourcing` application, on a recorder of our own that stores one row an entry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, cast
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.persistence import AggregateRecorder, InfrastructureFactory, Mapper, StoredEvent
from eventsourcing.popo import POPOFactory
from eventsourcing.utils import Environment, EnvType
from msgspec import Raw
from msgspec.structs import replace

from domain.aggregate import Aggregate, Happened
from domain.campaign import Campaign
from domain.character import Character
from domain.encounter import Encounter
from domain.facts import Event
from domain.folding import Blanks, state_of
from domain.history.entries import Entry, Position
from domain.history.records import seal
from domain.state import CAMPAIGN, CHARACTER
from infrastructure.journal import PAGE, Journal
from infrastructure.moments import Moment


@dataclass(frozen=True)
class PlacedEvent(StoredEvent):
    position: Position
    at: datetime


class FactMapper(Mapper[str]):
    """Stores a fact's stable name in place of a class path, and its data untouched."""

    def __init__(self) -> None:
        pass

    def to_stored_event(self, domain_event: Any) -> PlacedEvent:
        event, version = domain_event.event, domain_event.originator_version
        place = (domain_event.position, domain_event.timestamp)
        return PlacedEvent(event.stream, version, event.type, bytes(event.data), *place)

    def to_domain_event(self, stored_event: StoredEvent) -> Happened:
        stored = cast(PlacedEvent, stored_event)
        event = replace(_event(stored), version=0)
        return Happened(event.stream, stored.originator_version, stored.at, stored.position, event)


class EntryRecorder(AggregateRecorder):
    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        self.entry: Entry = replace(kwargs["entry"], events=tuple(map(_event, stored_events)))
        self.record = seal(self.entry, kwargs["previous"], kwargs["uncovers"])
        self.journal.store(self.record)

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[StoredEvent]:
        found = [
            event
            for event in self._stream(str(originator_id))
            if (gt or 0) < event.originator_version <= (lte or event.originator_version)
        ]
        return (found[::-1] if desc else found)[:limit]

    def _stream(self, stream: str) -> Iterator[PlacedEvent]:
        seqs = self.journal.stream_seqs(stream)
        for start in range(0, len(seqs), PAGE):
            for logged in self.journal.get(seqs[start : start + PAGE]):
                place = (logged.entry.position, datetime.fromisoformat(logged.entry.at))
                for event in logged.entry.events:
                    if event.stream == stream:
                        yield PlacedEvent(
                            stream, event.version, event.type, bytes(event.data), *place
                        )


class Aggregates(Application[str]):
    """One campaign's aggregates, within one transaction."""

    def __init__(self, journal: Journal, blanks: Blanks) -> None:
        self.entries, self.blanks = EntryRecorder(journal), blanks
        super().__init__()

    def append(self, present: Moment, entry: Entry, uncovers: list[str]) -> tuple[Entry, str]:
        """Gives each event its aggregate's next version, and stores them all as one entry."""
        at = datetime.fromisoformat(entry.at)
        touched: dict[str, Aggregate[Any]] = {}
        happened: list[Any] = []
        for event in entry.events:
            if event.stream not in touched:
                touched[event.stream] = self._resume(present, event.stream, at)
            touched[event.stream].record(event, entry.position, at)
            happened += touched[event.stream].collect_events()
        # `save` would only collect these again, through a slow check of each against a protocol.
        self.events.put(happened, entry=entry, previous=present.hash, uncovers=uncovers)
        return self.entries.entry, self.entries.record.hash

    def load(self, stream: str) -> Aggregate[Any]:
        """From its own events alone, with no snapshot."""

        def project(_: object, history: Iterable[Any]) -> Aggregate[Any] | None:
            return _class_of(stream).replay(history, self.blanks)

        return self.repository.get(stream, projector_func=project)

    def _resume(self, present: Moment, stream: str, at: datetime) -> Aggregate[Any]:
        version = present.versions.get(stream) or self.entries.journal.version(stream)
        state = state_of(present.world, stream)
        return _class_of(stream).resume(stream, version, state, self.blanks, at)

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library would otherwise take its settings from the process's environment.
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        return _factory()

    def construct_mapper(self) -> FactMapper:
        return FactMapper()

    def construct_recorder(self) -> Any:
        return self.entries


@cache
def _factory() -> InfrastructureFactory[Any]:
    """Only asked for an event store around our mapper and recorder."""
    return POPOFactory(Environment("rouleau", {}))


def _class_of(stream: str) -> type[Aggregate[Any]]:
    return (
        Campaign if stream == CAMPAIGN else Character if stream.startswith(CHARACTER) else Encounter
    )


def _event(stored: StoredEvent) -> Event:
    return Event(
        str(stored.originator_id), stored.topic, Raw(stored.state), stored.originator_version
    )
