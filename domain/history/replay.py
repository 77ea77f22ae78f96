"""Deciding a recorded command again, on another state."""

from __future__ import annotations

from typing import NamedTuple

from domain.commands.base import Command
from domain.deciding import Decided, decide, set_table
from domain.dice.cup import Cup, Draw, Entered, Kept, keep, no_draw
from domain.errors import Bookkeeping
from domain.events import BlowThreatened
from domain.parsing import Parsed, parse
from domain.state import AnyWorld, Json
from domain.system import AnySystem


class Order(NamedTuple):
    """An entry to decide again: its command as sent or amended, and its dice."""

    seq: int
    asked: Json
    kept: Kept
    may_wait: bool
    entered: Entered = {}


class Replayed(NamedTuple):
    parsed: Parsed
    decided: Decided
    asked: Json
    kept: Kept


def replay(system: AnySystem, world: AnyWorld, order: Order, draw: Draw = no_draw) -> Replayed:
    """Bookkeeping must not wreck a fight that was played, so it is put right unasked."""
    waivers: Json = {}
    kept = order.kept
    while True:
        parsed = parse(system, order.asked | waivers)
        command = parsed.request
        assert isinstance(command, Command)
        table = set_table(system, world, order.seq, command, Cup(order.entered, kept, draw))
        # Only a `force` that the GM sent waives a once-per limit.
        table.waives_limits = command.force and "force" not in waivers
        try:
            decided = decide(table, command)
        except Bookkeeping:
            if command.force:
                raise
            waivers["force"] = True
            continue
        kept = kept | keep(decided.form.dice)
        waits = any(isinstance(fact, BlowThreatened) for _, fact in table.facts)
        if order.may_wait or not waits or "defence" in waivers:
            return Replayed(parsed, decided, order.asked | table.stored, kept)
        waivers["defence"] = "passive"
