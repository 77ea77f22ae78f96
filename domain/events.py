"""The facts that every rule system shares."""

from __future__ import annotations

from typing import Any, ClassVar

from msgspec.structs import replace

from domain.facts import Fact, OpeningFact, Seen, without
from domain.state import (
    CHARACTER,
    AnyCharacter,
    Blow,
    Call,
    CampaignState,
    CharacterState,
    Condition,
    EncounterState,
    Json,
    Kind,
)
from domain.text import Guard, Language


class OpenFact(Fact, frozen=True):
    seen: ClassVar[Seen] = Seen.BY_TABLE


class PcFact(Fact, frozen=True):
    seen: ClassVar[Seen] = Seen.ON_PC


# The campaign


class CampaignCreated(OpeningFact, frozen=True):
    seen = Seen.BY_TABLE
    name: str
    rule_system: str
    language: Language
    house_rules: Json

    def begin(self, stream: str, blank: Any) -> CampaignState[Any]:
        return CampaignState(self.language, self.house_rules, blank)


class HouseRulesSet(OpenFact, frozen=True):
    rules: Json

    def fold(self, state: CampaignState[Any]) -> CampaignState[Any]:
        return replace(state, house_rules=state.house_rules | self.rules)


class SessionStarted(OpenFact, frozen=True):
    number: int
    title: str | None

    def fold(self, state: CampaignState[Any]) -> CampaignState[Any]:
        return replace(state, sessions=self.number, in_session=True)


class SessionEnded(OpenFact, frozen=True):
    number: int

    def fold(self, state: CampaignState[Any]) -> CampaignState[Any]:
        return replace(state, in_session=False)


class TimePassed(OpenFact, frozen=True):
    hours: int

    def fold(self, state: CampaignState[Any]) -> CampaignState[Any]:
        return replace(state, hours=state.hours + self.hours)


class NoteWritten(OpenFact, frozen=True):
    text: str


class FormulaRolled(OpenFact, frozen=True):
    formula: str
    total: int
    outcome: str | None


# Characters


class CharacterCreated(OpeningFact, frozen=True):
    seen = Seen.ON_PC
    entry: int
    name: str
    kind: Kind
    asks_defence: bool
    counters: dict[str, int]
    hidden: bool

    def begin(self, stream: str, blank: Any) -> AnyCharacter:
        id_ = stream.removeprefix(CHARACTER)
        who = (id_, self.name, self.kind, self.asks_defence, self.entry)
        return CharacterState(*who, blank, self.hidden, self.counters)


class CharacterUpdated(PcFact, frozen=True):
    name: str
    kind: Kind
    asks_defence: bool
    counters: dict[str, int]

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        state = replace(state, name=self.name, kind=self.kind, counters=self.counters)
        return replace(state, asks_defence=self.asks_defence)


class CharacterRetired(OpenFact, frozen=True):
    dead: bool

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, retired=True, dead=self.dead, call=None)


class CounterChanged(PcFact, frozen=True):
    counter: str
    by: int

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        value = state.counters.get(self.counter, 0) + self.by
        return replace(state, counters=state.counters | {self.counter: value})


class ConditionApplied(OpenFact, frozen=True):
    condition: str
    level: int
    last_round: int | None = None
    secret: Guard = None

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        held, open_level = state.conditions.get(self.condition), 0
        if held and self.secret is not None:
            open_level = held.level if held.secret is None else held.open_level
        condition = Condition(self.level, self.last_round, self.secret, open_level)
        return replace(state, conditions=state.conditions | {self.condition: condition})


class ConditionRemoved(OpenFact, frozen=True):
    condition: str
    secret: Guard = None

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, conditions=without(state.conditions, self.condition))


class CheckRolled(PcFact, frozen=True):
    """`chance` is the exact chance that it had of succeeding, for measuring luck."""

    total: int
    outcome: str | None
    success: bool | None
    margin: int | None
    chance: str | None


class CheckCalled(Fact, frozen=True):
    call: Call

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, call=self.call)


class CallClosed(Fact, frozen=True):
    answered: bool

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, call=None)


class BlowThreatened(Fact, frozen=True):
    blow: Blow

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, blow=self.blow)


class BlowSettled(OpenFact, frozen=True):
    entry: int
    hit: bool

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, blow=None)


# Encounters


class EncounterStarted(OpeningFact, frozen=True):
    seen = Seen.BY_TABLE
    entry: int
    name: str | None
    characters: tuple[str, ...]
    ambush: bool
    hidden: bool

    def begin(self, stream: str, blank: Any) -> EncounterState[Any]:
        scene = (self.entry, self.name, self.characters)
        return EncounterState(*scene, blank, self.ambush, self.hidden)


class EncounterJoined(OpenFact, frozen=True):
    character: str

    def fold(self, state: EncounterState[Any]) -> EncounterState[Any]:
        return replace(state, characters=(*state.characters, self.character))


class EncounterLeft(OpenFact, frozen=True):
    character: str

    def fold(self, state: EncounterState[Any]) -> EncounterState[Any]:
        def others(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(id_ for id_ in ids if id_ != self.character)

        return replace(
            state,
            characters=others(state.characters),
            order=others(state.order),
            turns_ended=others(state.turns_ended),
            initiative=without(state.initiative, self.character),
        )


class RoundStarted(OpenFact, frozen=True):
    round: int

    def fold(self, state: EncounterState[Any]) -> EncounterState[Any]:
        return replace(state, round=self.round, turns_ended=())


class InitiativeRolled(Fact, frozen=True):
    """Each character's total, and the level that breaks ties."""

    initiative: dict[str, tuple[int, int]]

    def fold(self, state: EncounterState[Any]) -> EncounterState[Any]:
        return replace(state, initiative=state.initiative | self.initiative)


class OrderSet(OpenFact, frozen=True):
    order: tuple[str, ...]

    def fold(self, state: EncounterState[Any]) -> EncounterState[Any]:
        return replace(state, order=self.order)


class TurnEnded(OpenFact, frozen=True):
    character: str

    def fold(self, state: EncounterState[Any]) -> EncounterState[Any]:
        return replace(state, turns_ended=(*state.turns_ended, self.character))


class EncounterEnded(OpenFact, frozen=True):
    def fold(self, state: EncounterState[Any]) -> None:
        return None
