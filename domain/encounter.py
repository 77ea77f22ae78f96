"""The encounter aggregate: who takes part, the round, and the order of turns."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from domain.engine.aggregate import Aggregate, InitialState, aggregate_projector, without
from domain.engine.events import DomainEvent, Seen, stored_as
from domain.visibility.markers import CharacterId, StoredText, Visibility

ENCOUNTER = "encounter/"
"""With the seq of the entry that started an encounter, the name of its stream."""
E = TypeVar("E")


class Encounter(Aggregate, Generic[E], frozen=True):
    """`characters` are in the order they joined, and `rules` is the rule system's own part."""

    opened: int
    name: str | None
    characters: tuple[CharacterId, ...]
    rules: E
    ambush: bool = False
    hidden: bool = False
    round: int = 0
    initiative: dict[CharacterId, tuple[int, int]] = {}
    order: tuple[CharacterId, ...] = ()
    turns_ended: tuple[CharacterId, ...] = ()
    surprised: tuple[CharacterId, ...] = ()
    """Until the end of round 1."""
    together: bool = False
    hidden_initiative: dict[CharacterId, int] = {}
    """For each total that a hidden entry rolled, that entry."""
    turn_held_by: CharacterId | None = None
    """Their turn is under way, whoever is ahead of them in the order."""

    @property
    def visibility(self) -> Visibility:
        return self.opened if self.hidden else None

    @property
    def waiting(self) -> list[str]:
        """Those who have yet to end their turn, the next first."""
        ended = set(self.turns_ended)
        ids = [id_ for id_ in self.order if id_ not in ended]
        return sorted(ids, key=lambda id_: id_ != self.turn_held_by) if self.turn_held_by else ids


AnyEncounter = Encounter[Any]


@stored_as("EncounterStarted")
class EncounterStarted(DomainEvent, frozen=True, omit_defaults=True):
    seen = Seen.BY_TABLE
    entry: int
    name: StoredText | None
    characters: tuple[CharacterId, ...]
    ambush: bool
    hidden: bool
    surprised: tuple[CharacterId, ...] = ()
    together: bool = False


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

        holder = encounter.turn_held_by
        return replace(
            encounter,
            characters=others(encounter.characters),
            order=others(encounter.order),
            turns_ended=others(encounter.turns_ended),
            initiative=without(encounter.initiative, self.character),
            surprised=others(encounter.surprised),
            hidden_initiative=without(encounter.hidden_initiative, self.character),
            turn_held_by=None if holder == self.character else holder,
        )


@stored_as("RoundStarted")
class RoundStarted(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    round: int

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(
            encounter,
            round=self.round,
            turns_ended=(),
            surprised=encounter.surprised if self.round == 1 else (),
            hidden_initiative={},
            turn_held_by=None,
        )


@stored_as("InitiativeRolled")
class InitiativeRolled(DomainEvent, frozen=True, omit_defaults=True):
    """Each character's total, and the level that breaks ties."""

    initiative: dict[CharacterId, tuple[int, int]]
    secret: Visibility = None

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        hidden = dict.fromkeys(self.initiative, self.secret) if self.secret else {}
        return replace(
            encounter,
            initiative=encounter.initiative | self.initiative,
            hidden_initiative=encounter.hidden_initiative | hidden,
        )


@stored_as("OrderSet")
class OrderSet(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    order: tuple[CharacterId, ...]

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, order=self.order)


@stored_as("OrderChosen")
class OrderChosen(DomainEvent, frozen=True):
    """The GM's own order, which even takes a turn that is under way."""

    seen = Seen.BY_TABLE
    order: tuple[CharacterId, ...]

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, order=self.order, turn_held_by=None)


@stored_as("TurnHeld")
class TurnHeld(DomainEvent, frozen=True):
    character: CharacterId

    def mutate(self, encounter: AnyEncounter) -> AnyEncounter:
        return replace(encounter, turn_held_by=self.character)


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
            event.entry,
            event.name,
            event.characters,
            initial.encounter,
            event.ambush,
            event.hidden,
            surprised=event.surprised,
            together=event.together,
        )
    return event.mutate(encounter) if encounter else None


project_encounter = aggregate_projector(mutate_encounter)
