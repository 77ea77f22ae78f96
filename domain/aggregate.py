"""The thin `eventsourcing` aggregate that campaigns, characters and encounters all are."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from eventsourcing.domain import BaseAggregate, CanMutateAggregate

from domain.facts import Event, Fact
from domain.folding import Blanks, evolve
from domain.history.entries import Position, Revised

State = TypeVar("State")


@dataclass(frozen=True)
class Happened(CanMutateAggregate[str]):
    """One event of an entry, on its aggregate."""

    originator_id: str
    originator_version: int
    timestamp: datetime
    position: Position
    event: Event

    def apply(self, aggregate: Aggregate[Any]) -> None:
        aggregate.fold(self.event.fact)


class Aggregate(BaseAggregate[str], Generic[State]):
    """An identity, a version and one frozen state, which is None while it is out of the game."""

    if TYPE_CHECKING:
        # The library would make a dataclass of annotations that it could see.
        state: State | None
        blanks: Blanks

    @classmethod
    def resume(
        cls, stream: str, version: int, state: State | None, blanks: Blanks, at: datetime
    ) -> Self:
        aggregate = cls.__new__(cls)
        aggregate.__base_init__(stream, version, at)
        aggregate.state, aggregate.blanks = state, blanks
        return aggregate

    def record(self, event: Event, position: Position, at: datetime) -> None:
        self.trigger_event(Happened, timestamp=at, position=position, event=event)

    def fold(self, fact: Fact) -> None:
        self.state = evolve(self.blanks, self.id, self.state, fact)

    @classmethod
    def replay(cls, history: Iterable[Happened], blanks: Blanks) -> Self | None:
        """From its own stream alone: each entry's latest facts, in the order of play."""
        facts: dict[Position, list[Event]] = {}
        last = None
        for last in history:
            fact = last.event.fact if last.event.type == Revised.stored_as else None
            if not isinstance(fact, Revised):
                facts.setdefault(last.position, []).append(last.event)
                continue
            for entry in fact.entries:
                counted = [Event(last.originator_id, one.type, one.data) for one in entry.facts]
                facts[Position.of(entry.seq, entry.anchor)] = counted
        if last is None:
            return None
        aggregate = cls.resume(
            last.originator_id, last.originator_version, None, blanks, last.timestamp
        )
        for position in sorted(facts):
            for event in facts[position]:
                aggregate.fold(event.fact)
        return aggregate
