"""Domain events, their stored form, and the registry that leads from one to the other."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec import Raw, Struct


class Seen(Enum):
    """Who is shown an event. One with a `Visibility` field also waits for that to allow it."""

    BY_GM = auto()
    ON_PC = auto()
    """By the table too, when it happens to a PC."""
    BY_TABLE = auto()


class DomainEvent(Struct, frozen=True, gc=False):
    """Something that happened to one aggregate.

    Its topic and fields are stored for ever, so a new field needs a default.
    """

    seen: ClassVar[Seen] = Seen.BY_GM
    topic: ClassVar[str]

    def mutate(self, aggregate: Any) -> Any:
        """The aggregate's next state. It runs no rule and never throws."""
        return aggregate


EVENT_TYPES: dict[str, type[DomainEvent]] = {}
EventType = TypeVar("EventType", bound=type[DomainEvent])


def stored_as(topic: str) -> Callable[[EventType], EventType]:
    """Registers an event class. A rule system's topics start with its name: `name.Event`."""

    def register(event_type: EventType) -> EventType:
        if EVENT_TYPES.setdefault(topic, event_type) is not event_type:
            raise TypeError(f"two events are stored as {topic}")
        event_type.topic = topic
        return event_type

    return register


class AggregateEvent(Struct, frozen=True, gc=False):
    """A domain event on an aggregate's stream, as projectors and the library take it.

    The version is 0 until the event is saved, and in a history that is only being tried out.
    """

    originator_id: str
    payload: DomainEvent
    originator_version: int = 0


class StoredEvent(Struct, frozen=True, omit_defaults=True, gc=False):
    """A domain event as an entry holds it: its stream, its topic and its fields as JSON."""

    stream: str
    type: str
    data: Raw
    version: int = 0

    @classmethod
    def of(cls, stream: str, event: DomainEvent, version: int = 0) -> StoredEvent:
        return cls(stream, event.topic, Raw(msgspec.json.encode(event)), version)

    def decode(self) -> DomainEvent:
        return _decoder(self.type).decode(self.data)


@cache
def _decoder(topic: str) -> msgspec.json.Decoder[DomainEvent]:
    return msgspec.json.Decoder(EVENT_TYPES[topic])
