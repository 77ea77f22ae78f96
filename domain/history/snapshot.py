"""A snapshot is a campaign's whole state just after one entry."""

from __future__ import annotations

from typing import NamedTuple

from domain.engine.aggregate import InitialState
from domain.history.records import NO_HASH
from domain.visibility.disclosures import Disclosures
from domain.world import AnyWorld, World

BLOCK_SIZE = 100
"""History is cut into blocks of this many entries. A snapshot is stored at the end of each."""


class Snapshot(NamedTuple):
    """Shared between threads: copy `world` before folding events into it."""

    seq: int
    hash: str
    world: AnyWorld
    disclosures: Disclosures

    @classmethod
    def empty(cls, initial: InitialState) -> Snapshot:
        """Before the first entry."""
        return cls(0, NO_HASH, World.empty(initial), Disclosures())


def block_of(position: int) -> int:
    """A block is named by the last position that it covers."""
    return -(-position // BLOCK_SIZE) * BLOCK_SIZE


def block_start(seq: int) -> int:
    """The latest entry, up to that one, after which a whole snapshot is stored."""
    return max(1, seq - seq % BLOCK_SIZE)
