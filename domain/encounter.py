"""The encounter aggregate: who takes part, the round, and the order of turns."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from domain.engine.aggregate import Aggregate, InitialState, aggregate_projector, without
from domain.engine.events import DomainEvent, Seen, stored_as
from domain.visibility.markers import CharacterId

ENCOUNTER = "encounter/"
"""With the seq of the entry that started an encounter, the name of its stream."""
E = TypeVar("E")


class Encounter(Aggregate, Generic[E], frozen=True):
    """`characters` are in the order they joined, and `rules` is the rule system's own part."""

    opened: int
    name: str | None
    characters: tuple[str, ...]
    rules: E
    ambush: bool = False
    hidden: bool = False
    round: int = 0
    initiative: dict[str, tuple[int, int]] = {}
    order: tuple[str, ...] = ()
    turns_ended: tuple[str, ...] = ()


AnyEncounter = Encounter[Any]


@stored_as("EncounterStarted")
class EncounterStarted(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    entry: int
    name: str | None
    characters: tuple[CharacterId, ...]
    ambush: bool
    hidden: bool


@stored_as("EncounterJoined")
class EncounterJoined(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    character: CharacterId

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, characters=(*encounter.characters, self.character))


@stored_as("EncounterLeft")
class EncounterLeft(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    character: CharacterId

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        def others(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(id_ for id_ in ids if id_ != self.character)

        return replace(
            encounter,
            characters=others(encounter.characters),
            order=others(encounter.order),
            turns_ended=others(encounter.turns_ended),
            initiative=without(encounter.initiative, self.character),
        )


@stored_as("RoundStarted")
class RoundStarted(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    round: int

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, round=self.round, turns_ended=())


@stored_as("InitiativeRolled")
class InitiativeRolled(DomainEvent, frozen=True):
    """Each character's total, and the level that breaks ties."""

    initiative: dict[CharacterId, tuple[int, int]]

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, initiative=encounter.initiative | self.initiative)


@stored_as("OrderSet")
class OrderSet(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    order: tuple[CharacterId, ...]

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, order=self.order)


@stored_as("TurnEnded")
class TurnEnded(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    character: CharacterId

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, turns_ended=(*encounter.turns_ended, self.character))


@stored_as("EncounterEnded")
class EncounterEnded(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE

    def mutate(self, encounter: AnyEncounter) -> None:
        return None


class EncounterRulesEvent(DomainEvent, Generic[E], frozen=True):
    """Base of the events that change a rule system's part of the encounter."""

    def apply(self, rules: E) -> E:
        return rules

    def mutate(self, encounter: Encounter[E]) -> Encounter[E]:
        return replace(encounter, rules=self.apply(encounter.rules))


def mutate_encounter(
    encounter: AnyEncounter | None, stream: str, event: DomainEvent, initial: InitialState
) -> AnyEncounter | None:
    if isinstance(event, EncounterStarted):
        return Encounter(
            event.entry, event.name, event.characters, initial.encounter, event.ambush, event.hidden
        )
    return event.mutate(encounter) if encounter else None


project_encounter = aggregate_projector(mutate_encounter)
