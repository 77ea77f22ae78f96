"""The frozen state of each aggregate, and the world that they make up together.

Each has a slot that its rule system fills: a character's `sheet`, the others' `rules`.
"""

from __future__ import annotations

from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from domain.text import Guard, Language, Name

S = TypeVar("S")
C = TypeVar("C")
E = TypeVar("E")

Json = dict[str, Any]
Kind = Literal["pc", "npc"]
HOURS_A_DAY = 24

CAMPAIGN = "campaign"
CHARACTER = "character/"
ENCOUNTER = "encounter/"


class Nothing(Struct, frozen=True):
    """For a system that keeps nothing of its own on the campaign or the encounter."""


class Condition(Struct, frozen=True, omit_defaults=True):
    """While `secret` holds, the table sees `open_level`: what it knew before, 0 for nothing."""

    level: int
    last_round: int | None = None
    secret: Guard = None
    open_level: int = 0


class Call(Struct, frozen=True):
    """A check that the GM has asked for."""

    entry: int
    terms: Json
    secret: bool = False
    blind: bool = False
    hidden: bool = False


class Blow(Struct, frozen=True):
    """An attack that has hit, unless it is stopped. `traits` are the rule system's own."""

    entry: int
    attacker: str
    total: int = 0
    damage: int = 0
    traits: dict[str, int | str | bool | None] = {}
    hidden: bool = False


class CharacterState(Struct, Generic[S], frozen=True, omit_defaults=True):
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
    call: Call | None = None
    blow: Blow | None = None

    @property
    def phrase(self) -> Name:
        unseen = self.hidden and self.kind == "npc"
        return Name(self.id, self.name, self.created if unseen else None)

    def level(self, condition: str) -> int:
        held = self.conditions.get(condition)
        return held.level if held else 0


class CampaignState(Struct, Generic[C], frozen=True):
    language: Language
    house_rules: Json
    rules: C
    sessions: int = 0
    in_session: bool = False
    hours: int = 0

    @property
    def session(self) -> int | None:
        return self.sessions if self.in_session else None

    @property
    def day(self) -> int:
        return self.hours // HOURS_A_DAY + 1


class EncounterState(Struct, Generic[E], frozen=True):
    """`characters` are in the order they joined; `initiative` is a total and its tie-break."""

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


class World(Struct, Generic[S, C, E]):
    """Every aggregate's state at one moment. Only a private copy is ever changed."""

    campaign: CampaignState[C]
    characters: dict[str, CharacterState[S]]
    encounter: EncounterState[E] | None = None

    def copy(self) -> World[S, C, E]:
        return World(self.campaign, dict(self.characters), self.encounter)

    def same_as(self, other: World[S, C, E]) -> bool:
        """Equal, the order of maps included: the first weapon on a sheet is the one in hand."""
        return self == other and msgspec.json.encode(self) == msgspec.json.encode(other)


AnyWorld = World[Any, Any, Any]
AnyCharacter = CharacterState[Any]
