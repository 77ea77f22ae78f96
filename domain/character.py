"""The character aggregate: an identity, conditions, what waits for them, and a sheet."""

from __future__ import annotations

import math
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.engine.aggregate import Aggregate, InitialState, aggregate_projector, without
from domain.engine.events import DomainEvent, Seen, stored_as
from domain.json import Json
from domain.language.names import name_key
from domain.language.text import Name
from domain.visibility.markers import (
    CONDITION,
    DIFFICULTY,
    TOTAL,
    TRUE_NAME,
    CharacterId,
    StoredText,
    Visibility,
)

CHARACTER = "character/"
"""With a character's id, the name of their stream."""
Kind = Literal["pc", "npc"]
S = TypeVar("S")


class Condition(Struct, frozen=True, omit_defaults=True):
    """While `secret` holds, the table sees `open_level`: what it knew before, 0 for nothing."""

    level: int
    last_round: int | None = None
    secret: Visibility = None
    open_level: int = 0
    longer_doses: tuple[Condition, ...] = ()
    """Those that come back when this one runs out, from the first to end to the last."""

    @property
    def end(self) -> float:
        return math.inf if self.last_round is None else self.last_round

    def outlasts(self, other: Condition) -> bool:
        return self.end > other.end

    def shifted(self, rounds: int) -> Condition:
        if self.last_round is None:
            return self
        longer_doses = tuple(dose.shifted(rounds) for dose in self.longer_doses)
        return replace(self, last_round=self.last_round + rounds, longer_doses=longer_doses)


class CalledCheck(Struct, frozen=True):
    """A check that the GM has asked for."""

    entry: int
    terms: Json
    secret: bool = False
    blind: bool = False
    hidden: bool = False


class Blow(Struct, frozen=True):
    """An attack that has hit, unless it is stopped. `traits` are the rule system's own."""

    entry: int
    attacker: CharacterId
    total: int = 0
    damage: int = 0
    traits: dict[str, int | str | bool | None] = {}
    hidden: bool = False


class Item(Struct, frozen=True):
    quantity: int = 1
    note: StoredText | None = None


class FormerName(Struct, frozen=True):
    """A key of the sheet's map `field`, which that entry renamed. The old name still finds it."""

    field: str
    old: str
    new: str
    entry: int

    def today(self, name: str) -> str:
        return self.new if name_key(name) == name_key(self.old) else name


class Alias(Struct, frozen=True, omit_defaults=True):
    """A name by which the table knows a character, once the entry `secret` is revealed."""

    name: str
    secret: Visibility = None


class Character(Aggregate, Generic[S], frozen=True):
    """`created` is the seq of the entry that made them, and `sheet` the rule system's part."""

    id: str
    name: str
    kind: Kind
    asks_defence: bool
    created: int
    sheet: S
    hidden: bool = False
    counters: dict[str, int] = {}
    conditions: dict[str, Condition] = {}
    retired: bool = False
    dead: bool = False
    call: CalledCheck | None = None
    blow: Blow | None = None
    former_names: tuple[FormerName, ...] = ()
    known_as: str | None = None
    aliases: tuple[Alias, ...] = ()
    """What the table calls them in place of `name`, oldest first. The first is never secret."""
    npc_until: Visibility = None
    """The hidden entry that made them a PC."""
    band: str | None = None
    """The name that they share with those who were created with them, and numbered."""
    profile: dict[str, str] = {}
    items: dict[str, Item] = {}
    descriptions: dict[str, str] = {}
    gm_notes: str | None = None
    absent: bool = False
    defence_chosen: bool = False
    retirement_secret: Visibility = None

    @property
    def defence_by_hand(self) -> bool:
        """Whether `asks_defence` was set by someone, and so does not follow the kind."""
        return self.defence_chosen or self.asks_defence != (self.kind == "pc")

    @property
    def phrase(self) -> Name:
        unseen = self.hidden and (self.kind == "npc" or self.npc_until)
        name = Name(self.id, self.name, self.created if unseen else None)
        if not self.aliases:
            return name
        return replace(name, aliases=tuple(Name(self.id, a.name, a.secret) for a in self.aliases))

    @property
    def hidden_changes(self) -> list[int]:
        """The hidden entries that changed what the table would see of their name or kind."""
        return sorted({*filter(None, (self.npc_until, *(one.secret for one in self.aliases)))})

    def level(self, condition: str) -> int:
        held = self.conditions.get(condition)
        return held.level if held else 0

    def with_condition(self, name: str, condition: Condition) -> Character[S]:
        return replace(self, conditions=self.conditions | {name: condition})


AnyCharacter = Character[Any]


@stored_as("CharacterCreated")
class CharacterCreated(DomainEvent, frozen=True, omit_defaults=True):
    seen = Seen.ON_PC
    entry: int
    name: str
    kind: Kind
    asks_defence: bool
    counters: dict[str, int]
    hidden: bool
    band: str | None = None


@stored_as("CharacterUpdated")
class CharacterUpdated(DomainEvent, frozen=True):
    seen = Seen.ON_PC
    name: Annotated[str, TRUE_NAME]
    kind: Kind
    asks_defence: bool
    counters: dict[str, int]

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        character = replace(character, name=self.name, kind=self.kind, counters=self.counters)
        return replace(character, asks_defence=self.asks_defence)


@stored_as("AppearanceChanged")
class AppearanceChanged(DomainEvent, frozen=True):
    known_as: str | None
    aliases: tuple[Alias, ...] = ()
    npc_until: Visibility = None

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        character = replace(character, known_as=self.known_as, aliases=self.aliases)
        return replace(character, npc_until=self.npc_until)


@stored_as("DefenceChosen")
class DefenceChosen(DomainEvent, frozen=True):
    """`asks_defence` is set by hand to what the kind gives anyway, or follows the kind again."""

    seen = Seen.ON_PC
    by_hand: bool

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, defence_chosen=self.by_hand)


@stored_as("ProfileWritten")
class ProfileWritten(DomainEvent, frozen=True):
    seen = Seen.ON_PC
    profile: dict[str, StoredText]

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, profile=self.profile)


@stored_as("ItemsWritten")
class ItemsWritten(DomainEvent, frozen=True):
    seen = Seen.ON_PC
    items: dict[str, Item]

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, items=self.items)


@stored_as("DescriptionsWritten")
class DescriptionsWritten(DomainEvent, frozen=True):
    seen = Seen.ON_PC
    descriptions: dict[str, StoredText]

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, descriptions=self.descriptions)


@stored_as("GmNotesWritten")
class GmNotesWritten(DomainEvent, frozen=True):
    gm_notes: StoredText | None

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, gm_notes=self.gm_notes)


@stored_as("AbsenceSet")
class AbsenceSet(DomainEvent, frozen=True):
    seen = Seen.ON_PC
    absent: bool

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, absent=self.absent)


@stored_as("KeyRenamed")
class KeyRenamed(DomainEvent, frozen=True):
    """Notes the former name. The events that follow it rewrite the sheet."""

    seen = Seen.ON_PC
    field: str
    old: str
    new: str
    entry: int

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        latest = FormerName(self.field, self.old, self.new, self.entry)
        reused = {name_key(self.old), name_key(self.new)}
        earlier = (
            replace(one, new=latest.today(one.new)) if one.field == self.field else one
            for one in character.former_names
            if one.field != self.field or name_key(one.old) not in reused
        )
        return replace(character, former_names=(*earlier, latest))


@stored_as("CharacterRetired")
class CharacterRetired(DomainEvent, frozen=True, omit_defaults=True):
    seen = Seen.BY_TABLE
    dead: bool
    secret: Visibility = None

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        character = replace(character, retired=True, dead=self.dead, call=None)
        return replace(character, retirement_secret=self.secret)


@stored_as("CounterChanged")
class CounterChanged(DomainEvent, frozen=True):
    seen = Seen.ON_PC
    counter: str
    by: int

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        value = character.counters.get(self.counter, 0) + self.by
        return replace(character, counters=character.counters | {self.counter: value})


@stored_as("ItemChanged")
class ItemChanged(DomainEvent, frozen=True):
    """An item at 0 leaves the sheet. With no `note`, it keeps the one that it has."""

    seen = Seen.ON_PC
    item: str
    by: int
    note: StoredText | None = None

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        held = character.items.get(self.item, Item(0))
        now = Item(held.quantity + self.by, self.note or held.note)
        if now.quantity <= 0:
            return replace(character, items=without(character.items, self.item))
        return replace(character, items=character.items | {self.item: now})


@stored_as("ConditionApplied")
class ConditionApplied(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    condition: Annotated[str, CONDITION]
    level: Annotated[int, CONDITION]
    last_round: int | None = None
    secret: Visibility = None

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        held, open_level = character.conditions.get(self.condition), 0
        if held and self.secret is not None:
            open_level = held.level if held.secret is None else held.open_level
        condition = Condition(self.level, self.last_round, self.secret, open_level)
        if held and held.longer_doses:
            longer_doses = tuple(dose for dose in held.longer_doses if dose.outlasts(condition))
            condition = replace(condition, longer_doses=longer_doses)
        return character.with_condition(self.condition, condition)


@stored_as("DoseSetAside")
class DoseSetAside(DomainEvent, frozen=True, omit_defaults=True):
    """A dose of a condition waits under a shorter one, in place of any that ends with it."""

    condition: str
    level: int
    last_round: int | None = None
    secret: Visibility = None
    open_level: int = 0

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        dose = Condition(self.level, self.last_round, self.secret, self.open_level)
        held = character.conditions.get(self.condition, dose)
        by_end = {one.end: one for one in (*held.longer_doses, dose)}
        longer_doses = tuple(by_end[end] for end in sorted(by_end))
        return character.with_condition(self.condition, replace(held, longer_doses=longer_doses))


@stored_as("DoseRanOut")
class DoseRanOut(DomainEvent, frozen=True):
    """The next longer dose of a condition takes over."""

    condition: str

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        held = character.conditions.get(self.condition)
        if held is None or not held.longer_doses:
            return character
        following = replace(held.longer_doses[0], longer_doses=held.longer_doses[1:])
        return character.with_condition(self.condition, following)


@stored_as("ConditionRemoved")
class ConditionRemoved(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    condition: Annotated[str, CONDITION]
    secret: Visibility = None

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, conditions=without(character.conditions, self.condition))


@stored_as("DurationsShifted")
class DurationsShifted(DomainEvent, frozen=True):
    """They now count their rounds in another encounter, which is `by` rounds further on."""

    by: int

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        conditions = {name: held.shifted(self.by) for name, held in character.conditions.items()}
        return replace(character, conditions=conditions)


@stored_as("CheckRolled")
class CheckRolled(DomainEvent, frozen=True):
    """`chance` is the exact chance that it had of succeeding, for measuring luck."""

    seen = Seen.ON_PC
    total: Annotated[int, TOTAL]
    outcome: str | None
    success: bool | None
    margin: Annotated[int | None, DIFFICULTY]
    chance: Annotated[str | None, DIFFICULTY]


@stored_as("CheckCalled")
class CheckCalled(DomainEvent, frozen=True):
    call: CalledCheck

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, call=self.call)


@stored_as("CallClosed")
class CallClosed(DomainEvent, frozen=True):
    answered: bool

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, call=None)


@stored_as("BlowThreatened")
class BlowThreatened(DomainEvent, frozen=True):
    blow: Blow

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, blow=self.blow)


@stored_as("BlowSettled")
class BlowSettled(DomainEvent, frozen=True):
    seen = Seen.BY_TABLE
    entry: int
    hit: bool

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, blow=None)


class SheetEvent(DomainEvent, Generic[S], frozen=True):
    """Base of the events that change a rule system's part of a character."""

    def apply(self, sheet: S) -> S:
        return sheet

    def mutate(self, character: AnyCharacter) -> AnyCharacter:
        return replace(character, sheet=self.apply(character.sheet))


def mutate_character(
    character: AnyCharacter | None, stream: str, event: DomainEvent, initial: InitialState
) -> AnyCharacter | None:
    if isinstance(event, CharacterCreated):
        return Character(
            id=stream.removeprefix(CHARACTER),
            name=event.name,
            kind=event.kind,
            asks_defence=event.asks_defence,
            created=event.entry,
            sheet=initial.sheet,
            hidden=event.hidden,
            counters=event.counters,
            band=event.band,
        )
    return event.mutate(character) if character else None


project_character = aggregate_projector(mutate_character)
