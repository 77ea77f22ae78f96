"""Facts: what happened to an aggregate, and how each folds into its state.

Folding runs no rule and never throws. A fact's class name and fields are stored for ever:
give a new field a default, and keep `stored_as` when renaming a class.
"""

from __future__ import annotations

from enum import Enum, auto
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from domain.state import AnyCharacter, C, CampaignState, E, EncounterState, S

FACTS: dict[str, type[Fact]] = {}
T = TypeVar("T")


class Seen(Enum):
    """Who is shown a fact. One with a `secret` field also waits for that guard to lift."""

    BY_GM = auto()
    ON_PC = auto()
    """By the table too, when it happens to a PC."""
    BY_TABLE = auto()


class Fact(Struct, frozen=True):
    seen: ClassVar[Seen] = Seen.BY_GM
    system: ClassVar[str] = ""
    stored_as: ClassVar[str]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__name__.endswith("Fact"):
            return
        if "stored_as" not in vars(cls):
            cls.stored_as = f"{cls.system}.{cls.__name__}".lstrip(".")
        if FACTS.setdefault(cls.stored_as, cls) is not cls:
            raise TypeError(f"two facts are stored as {cls.stored_as}")

    def fold(self, state: Any) -> Any:
        """The aggregate's next state."""
        return state


class OpeningFact(Fact, frozen=True):
    def begin(self, stream: str, blank: Any) -> Any:
        """The aggregate's first state, around the rule system's blank part."""
        raise NotImplementedError


class SheetFact(Fact, Generic[S], frozen=True):
    """Changes a rule system's part of a character."""

    def apply(self, sheet: S) -> S:
        return sheet

    def fold(self, state: AnyCharacter) -> AnyCharacter:
        return replace(state, sheet=self.apply(state.sheet))


class CampaignFact(Fact, Generic[C], frozen=True):
    """Changes a rule system's part of the campaign."""

    def apply(self, rules: C) -> C:
        return rules

    def fold(self, state: CampaignState[C]) -> CampaignState[C]:
        return replace(state, rules=self.apply(state.rules))


class EncounterFact(Fact, Generic[E], frozen=True):
    """Changes a rule system's part of the encounter."""

    def apply(self, rules: E) -> E:
        return rules

    def fold(self, state: EncounterState[E]) -> EncounterState[E]:
        return replace(state, rules=self.apply(state.rules))


class Event(Struct, frozen=True, omit_defaults=True):
    """A fact on a stream, as stored. `version` is given when it is appended."""

    stream: str
    type: str
    data: Raw
    version: int = 0

    @classmethod
    def of(cls, stream: str, fact: Fact) -> Event:
        return cls(stream, fact.stored_as, Raw(msgspec.json.encode(fact)))

    @property
    def fact(self) -> Fact:
        return _decoder(self.type).decode(self.data)


@cache
def _decoder(stored_as: str) -> msgspec.json.Decoder[Fact]:
    return msgspec.json.Decoder(FACTS[stored_as])


def without(mapping: dict[str, T], key: str) -> dict[str, T]:
    return {name: value for name, value in mapping.items() if name != key}
