"""Deciding a recorded command again, on another state."""

from __future__ import annotations

from typing import NamedTuple

from domain.character import BlowThreatened
from domain.dice.source import DiceSource, Draw, Entered, Kept, keep, no_draw
from domain.engine.commands import Command
from domain.engine.decide import Decided, decide, new_context
from domain.engine.parsing import Parsed, parse
from domain.engine.system import AnySystem
from domain.errors import Bookkeeping
from domain.json import Json
from domain.world import AnyWorld


class ReplayInput(NamedTuple):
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

    @property
    def command(self) -> Command:
        assert isinstance(self.parsed.request, Command)
        return self.parsed.request


def replay(
    system: AnySystem, world: AnyWorld, replay_input: ReplayInput, draw: Draw = no_draw
) -> Replayed:
    """Bookkeeping must not wreck a fight that was played, so it is put right unasked."""
    waivers: Json = {}
    kept = replay_input.kept
    while True:
        parsed = parse(system, replay_input.asked | waivers)
        command = parsed.request
        assert isinstance(command, Command)
        context = new_context(
            system, world, replay_input.seq, command, DiceSource(replay_input.entered, kept, draw)
        )
        # Only a `force` that the GM sent waives a once-per limit.
        context.waives_limits = command.force and "force" not in waivers
        try:
            decided = decide(context, command)
        except Bookkeeping:
            if command.force:
                raise
            waivers["force"] = True
            continue
        kept = kept | keep(decided.outcome.dice)
        waits = any(isinstance(payload, BlowThreatened) for _, payload in context.events)
        if replay_input.may_wait or not waits or "defence" in waivers:
            return Replayed(parsed, decided, replay_input.asked | context.stored, kept)
        waivers["defence"] = "passive"
