"""The world: all the aggregates of one campaign, at one point of its history."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import compress
from operator import is_not
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from domain.campaign import CAMPAIGN, C, Campaign, project_campaign
from domain.character import CHARACTER, Character, S, project_character
from domain.encounter import ENCOUNTER, E, Encounter, project_encounter
from domain.engine.aggregate import Aggregate, InitialState, Projector
from domain.engine.events import AggregateEvent, DomainEvent, StoredEvent
from domain.preparation import PREPARATION, Preparation, project_preparation
from domain.visibility.viewer import Hides

K = TypeVar("K")


def projector_of(stream: str) -> Projector[Any]:
    if stream.startswith(CHARACTER):
        return project_character
    if stream == PREPARATION:
        return project_preparation
    return project_campaign if stream == CAMPAIGN else project_encounter


class World(Struct, Generic[S, C, E], gc=False):
    """Aggregates are frozen, so a copy is cheap. Only a private copy is ever changed.

    Characters are in the order of their creation, and running encounters in that of their start.
    """

    initial: InitialState
    campaign: Campaign[C]
    characters: dict[str, Character[S]] = {}
    encounters: dict[int, Encounter[E]] = {}
    preparation: Preparation | None = None

    @classmethod
    def empty(cls, initial: InitialState) -> AnyWorld:
        """Before the first entry."""
        return World(initial, Campaign("fr", {}, initial.campaign))

    @classmethod
    def of(cls, initial: InitialState, aggregates: Mapping[str, Aggregate | None]) -> AnyWorld:
        world = cls.empty(initial)
        for stream, aggregate in aggregates.items():
            world.put(stream, aggregate)
        return world

    @property
    def encounter(self) -> Encounter[E] | None:
        """The oldest running encounter."""
        return next(iter(self.encounters.values()), None)

    @property
    def prepared(self) -> Preparation:
        return self.preparation or Preparation()

    def encounter_of(self, character: str) -> Encounter[E] | None:
        """A character is in one at most."""
        return next((one for one in self.encounters.values() if character in one.characters), None)

    def rounds_counted_by(self, character: str) -> Encounter[E] | None:
        """The encounter that their durations run in: their own, or for an onlooker the oldest."""
        return self.encounter_of(character) or self.encounter

    def round_of(self, character: str) -> int:
        """The round that their durations are counted from, which is 0 with no encounter."""
        encounter = self.rounds_counted_by(character)
        return encounter.round if encounter else 0

    def encounters_seen(self, hides: Hides) -> list[Encounter[E]]:
        """The table knows of a hidden encounter only if a PC is in it."""
        return [
            one
            for one in self.encounters.values()
            if not hides(one.visibility)
            or any(self.characters[id_].kind == "pc" for id_ in one.characters)
        ]

    def aggregates(self) -> dict[str, Aggregate]:
        """By stream."""
        return {
            CAMPAIGN: self.campaign,
            **{CHARACTER + id_: one for id_, one in self.characters.items()},
            **{f"{ENCOUNTER}{opened}": one for opened, one in self.encounters.items()},
            **({PREPARATION: self.preparation} if self.preparation else {}),
        }

    def get(self, stream: str) -> Any:
        if stream.startswith(CHARACTER):
            return self.characters.get(stream.removeprefix(CHARACTER))
        if stream == PREPARATION:
            return self.preparation
        return self.campaign if stream == CAMPAIGN else self.encounters.get(_opened(stream))

    def put(self, stream: str, aggregate: Any) -> None:
        """None takes the aggregate out."""
        if stream == CAMPAIGN:
            self.campaign = aggregate
        elif stream.startswith(CHARACTER):
            _put(self.characters, stream.removeprefix(CHARACTER), aggregate)
        elif stream == PREPARATION:
            self.preparation = aggregate
        else:
            _put(self.encounters, _opened(stream), aggregate)

    def apply(self, stream: str, event: DomainEvent) -> tuple[Any, Any]:
        """Folds one event in, and gives its aggregate before and after."""
        events, id_ = (AggregateEvent(stream, event),), stream.removeprefix(CHARACTER)
        # A shortcut for the most common case, since an undo folds thousands of events.
        if id_ != stream and (was := self.characters.get(id_)):
            now = project_character(was, events, self.initial)
            _put(self.characters, id_, now)
            return was, now
        was = self.get(stream)
        now = projector_of(stream)(was, events, self.initial)
        if now is not was:
            self.put(stream, now)
        return was, now

    def fold(self, events: Iterable[StoredEvent]) -> None:
        """Runs no rule, so a fix to a rule changes no stored campaign."""
        for stored in events:
            self.apply(stored.stream, stored.decode())

    def copy(self) -> World[S, C, E]:
        characters, encounters = dict(self.characters), dict(self.encounters)
        return World(self.initial, self.campaign, characters, encounters, self.preparation)

    def same_as(self, other: World[S, C, E]) -> bool:
        """Equal, the order of maps included: the first weapon on a sheet is the one in hand."""
        if self != other or not self.same_order_as(other):
            return False
        encode = msgspec.json.encode
        return all(encode(self.get(one)) == encode(other.get(one)) for one in self.replaced(other))

    def same_order_as(self, other: World[S, C, E]) -> bool:
        """Whether they have the same streams, in the same order."""
        mine, theirs = (
            [*one.characters, *one.encounters, not one.preparation] for one in (self, other)
        )
        return mine == theirs

    def replaced(self, other: World[S, C, E]) -> list[str]:
        """The streams whose aggregate is not the very same object in both: all that may differ."""
        return [
            *([CAMPAIGN] if self.campaign is not other.campaign else []),
            *(CHARACTER + id_ for id_ in replaced_keys(self.characters, other.characters)),
            *(f"{ENCOUNTER}{seq}" for seq in replaced_keys(self.encounters, other.encounters)),
            *([PREPARATION] if self.preparation is not other.preparation else []),
        ]


def replaced_keys(old: dict[K, Any], new: dict[K, Any]) -> list[K]:
    """Those whose value is not the very same object in both: the old ones, then the new."""
    if list(old) == list(new):
        return list(compress(old, map(is_not, old.values(), new.values())))
    return [key for key in old | new if old.get(key) is not new.get(key)]


def _opened(stream: str) -> int:
    return int(stream.removeprefix(ENCOUNTER))


def _put(aggregates: dict[Any, Any], key: str | int, aggregate: Any) -> None:
    if aggregate is None:
        aggregates.pop(key, None)
    else:
        aggregates[key] = aggregate


AnyWorld = World[Any, Any, Any]
