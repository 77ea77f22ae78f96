"""One aggregate's history, read from its own stream alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from domain.engine.events import AggregateEvent, DomainEvent, StoredEvent
from domain.history.entries import Position, Revised


class PositionedEvent(AggregateEvent, frozen=True, kw_only=True):
    """A saved event, with its entry's position in the order of play."""

    position: Position


def effective_events(history: Iterable[PositionedEvent]) -> Iterator[AggregateEvent]:
    """Each entry's latest events, in the order of play. They bear the stream's last version."""
    by_position: dict[Position, list[DomainEvent]] = {}
    stream, version = "", 0
    for event in history:
        stream, version = event.originator_id, event.originator_version
        if not isinstance(event.payload, Revised):
            by_position.setdefault(event.position, []).append(event.payload)
            continue
        for entry in event.payload.entries:
            by_position[Position.of(entry.seq, entry.anchor)] = [
                StoredEvent(stream, one.type, one.data).decode() for one in entry.events
            ]
    for position in sorted(by_position):
        yield from (AggregateEvent(stream, payload, version) for payload in by_position[position])
