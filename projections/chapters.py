"""A chapter sums up a stretch of the effective history, so that a review need not read it again.

All of it is worked out twice: for a GM, and from the table view alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from domain.folding import fold, state_of
from domain.history.entries import Logged
from domain.history.minutes import Minutes
from domain.state import AnyWorld
from domain.system import AnySystem
from domain.text import Guard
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


def sum_up(system: AnySystem, start: AnyWorld, entries: Iterable[Logged], veil: Minutes) -> Chapter:
    """`entries` are those that follow `start`, in the order of play."""
    guards: set[int] = set()

    def hides(guard: Guard) -> bool:
        if guard and veil.hides(guard):
            guards.add(guard)
        return veil.hides(guard)

    tracker, counting = Tracker(system, veil, hides), Counting(system, hides)
    world = start
    for logged in entries:
        if not logged.is_effective:
            continue
        before, world = world, world.copy()
        form, shifts = logged.form, []
        for event in form.events:
            fact = event.fact
            was = state_of(world, event.stream)
            fold(system.blanks, world, event.stream, fact)
            shifts.append(Shift(fact, was, state_of(world, event.stream)))
        tracker.follow(logged.entry.position, form, before, world)
        counting.count(Played(logged, shifts, world))
    gm, table = Side(counting.gm, tracker.gm), Side(counting.table, tracker.table)
    return Chapter(gm, table, guards, world)
