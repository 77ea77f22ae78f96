"""A chapter sums up a stretch of the effective history, so that a review need not read it again.

All of it is worked out twice: for a GM, and from the table view alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from domain.engine.system import AnySystem
from domain.history.entries import CurrentEntry
from domain.visibility.disclosures import Disclosures
from domain.visibility.markers import Visibility
from domain.world import AnyWorld
from projections.counting import Counting, Played, Shift
from projections.tallies import Tallies
from projections.trails import Tracker, Trails


class Side(NamedTuple):
    tallies: Tallies
    trails: Trails


class Chapter(NamedTuple):
    """`guards` are the entries whose `reveal` would change the table's side.

    `world` is where it ends.
    """

    gm: Side
    table: Side
    guards: set[int]
    world: AnyWorld


def sum_up(
    system: AnySystem, start: AnyWorld, entries: Iterable[CurrentEntry], veil: Disclosures
) -> Chapter:
    """`entries` are those that follow `start`, in the order of play."""
    guards: set[int] = set()

    def hides(visibility: Visibility) -> bool:
        if visibility and veil.hides(visibility):
            guards.add(visibility)
        return veil.hides(visibility)

    tracker, counting = Tracker(system, veil, hides), Counting(system, hides)
    world = start
    for current in entries:
        if not current.is_effective:
            continue
        before, world = world, world.copy()
        outcome, shifts = current.outcome, []
        for event in outcome.events:
            fact = event.decode()
            was = world.get(event.stream)
            world.apply(event.stream, fact)
            shifts.append(Shift(fact, was, world.get(event.stream)))
        tracker.follow(current.entry.position, outcome, before, world)
        counting.count(Played(current, shifts, world))
    gm, table = Side(counting.gm, tracker.gm), Side(counting.table, tracker.table)
    return Chapter(gm, table, guards, world)
