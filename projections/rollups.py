"""Rollups: read models that sum up each block of the effective history on its own.

A block is summed up when play fills it, and again whenever a change to the past or a reveal
alters it. So a rollup follows undo with no code of its own, and a query reads one row a block.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import merge
from typing import Any, NamedTuple, TypeVar

import msgspec
from eventsourcing.persistence import Tracking, TrackingRecorder
from eventsourcing.projection import Projection
from msgspec import Struct

from domain.engine.events import DomainEvent
from domain.engine.system import AnySystem
from domain.history.entries import CurrentEntry
from domain.visibility.disclosures import Disclosures
from domain.world import AnyWorld
from projections.sheets.views import WorldView

T = TypeVar("T")


class Transition(Struct, frozen=True, gc=False):
    """An event, with its aggregate before (`was`) and after it (`now`). Either may be None."""

    event: DomainEvent
    was: Any
    now: Any


class PlayedEntry(Struct, frozen=True, gc=False):
    """An entry that counts, what its events did, and the world on either side of it."""

    current: CurrentEntry
    transitions: list[Transition]
    before: AnyWorld
    after: AnyWorld


class Block(NamedTuple):
    """The entries that count, in the order of play, up to the position `last`."""

    last: int
    entries: Iterable[PlayedEntry]
    system: AnySystem
    disclosures: Disclosures
    withheld: set[int]
    """Filled by `table_view`: the entries whose reveal would show the table more of this block."""

    def table_view(self, world: AnyWorld) -> WorldView:
        return WorldView(self.system, world, self.disclosures, self.withheld)


def play_through(world: AnyWorld, entries: Iterable[CurrentEntry]) -> Iterator[PlayedEntry]:
    for current in entries:
        if not current.is_effective:
            continue
        before, world = world, world.copy()
        transitions = []
        for stored in current.outcome.events:
            event = stored.decode()
            was, now = world.apply(stored.stream, event)
            transitions.append(Transition(event, was, now))
        yield PlayedEntry(current, transitions, before, world)


class Rollup(NamedTuple):
    """One block summed up twice, in values that can be written as JSON."""

    for_gm: Any
    for_table: Any


class RollupView(TrackingRecorder):
    """Where one projection's rollups are stored, by key and by block."""

    @abstractmethod
    def replace(self, block: Block, by_key: Mapping[str, Rollup]) -> None: ...

    @abstractmethod
    def mark_failed(self, block: int) -> None:
        """In place of that block's rollups, which could not be made."""

    @abstractmethod
    def failed(self) -> list[int]: ...

    @abstractmethod
    def select(self, key: str, for_gm: bool) -> Iterator[tuple[int, str]]:
        """Each block with its rollup as JSON, oldest first."""

    @abstractmethod
    def clear(self) -> None: ...


class RollupProjection(Projection[RollupView]):
    """Subclasses give a `name`, under which they are stored and tracked, and `summarise`."""

    @abstractmethod
    def summarise(self, block: Block) -> Mapping[str, Rollup]:
        """By key, such as a character's id. A projection with no use for keys gives ""."""

    def process_event(self, block: Block, tracking: Tracking) -> None:
        block = block._replace(withheld=set())
        self.view.replace(block, self.summarise(block))


class RollupReader:
    """Reads the GM's or the table's rollups.

    The last, unfilled block is summed up on the spot, and so is any that failed to be stored.
    """

    def __init__(
        self,
        projection: RollupProjection,
        open_block: Block,
        block: Callable[[int], Block],
        is_gm: bool,
    ) -> None:
        self._view, self._is_gm = projection.view, is_gm
        self._failed = {last: projection.summarise(block(last)) for last in self._view.failed()}
        self._open = projection.summarise(open_block)

    def read(self, type_: type[T], key: str = "") -> Iterator[T]:
        """One value for each block that has this key, oldest first."""
        failed = [(last, self._text(one[key])) for last, one in self._failed.items() if key in one]
        for _, text in merge(self._view.select(key, self._is_gm), failed):
            yield msgspec.json.decode(text, type=type_)
        if rollup := self._open.get(key):
            yield msgspec.json.decode(self._text(rollup), type=type_)

    def _text(self, rollup: Rollup) -> str:
        """Through JSON like those stored, so that a tuple is a list in every block."""
        return msgspec.json.encode(rollup.for_gm if self._is_gm else rollup.for_table).decode()
