"""Aggregates in the immutable style of the `eventsourcing` library: a value and a projector."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.engine.events import AggregateEvent, DomainEvent


class Aggregate(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """`version` is that of the last saved event on its stream."""

    version: int = 0


class Nothing(Struct, frozen=True):
    """For a rule system that keeps nothing of its own on the campaign or the encounter."""


class InitialState(NamedTuple):
    """A rule system's part of each aggregate, before any event has changed it."""

    sheet: Any
    campaign: Any
    encounter: Any


A = TypeVar("A", bound=Aggregate)
Mutator = Callable[[A | None, str, DomainEvent, InitialState], A | None]
Projector = Callable[[A | None, Iterable[AggregateEvent], InitialState], A | None]
"""Folds events into an aggregate. None stands for one that is not yet, or no longer, there."""


def aggregate_projector(mutate: Mutator[A]) -> Projector[A]:
    def project(
        aggregate: A | None, events: Iterable[AggregateEvent], initial: InitialState
    ) -> A | None:
        version = 0
        for event in events:
            aggregate = mutate(aggregate, event.originator_id, event.payload, initial)
            version = event.originator_version
        return replace(aggregate, version=version) if aggregate and version else aggregate

    return project


def without(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in mapping.items() if name != key}
