"""Deciding a recorded command again, on another world."""

from __future__ import annotations

from typing import NamedTuple

from domain.character import BlowThreatened
from domain.dice.source import DiceSource, Draw, Entered, NeedsDie, RolledDice, by_slot, no_draw
from domain.engine.commands import Command
from domain.engine.decide import Decided, Outcome, decide, new_context
from domain.engine.parsing import Parsed, parse
from domain.engine.system import AnySystem
from domain.errors import Bookkeeping
from domain.history.entries import CurrentEntry
from domain.json import Json
from domain.world import AnyWorld


class ReplayInput(NamedTuple):
    """An entry to decide again: its command as sent or amended, its dice, and any `waivers`."""

    seq: int
    asked: Json
    dice: RolledDice
    may_wait: bool
    entered: Entered = {}
    waivers: Json = {}
    rules_version: int | None = None
    """None for an entry that is being slipped in, which follows today's rules."""
    encounter: int | None = None
    """The seq that opened the one that it was played in. It goes to no other."""
    is_stored: bool = False
    """False for new input: a command that is being slipped in, or amended to hold more."""

    @classmethod
    def of(cls, current: CurrentEntry) -> ReplayInput:
        recorded = (current.seq, current.asked, current.dice, current.waited)
        return cls(
            *recorded,
            waivers=current.waivers,
            is_stored=True,
            rules_version=current.latest.rules_version,
            encounter=current.latest.encounter,
        )


class Replayed(NamedTuple):
    parsed: Parsed
    decided: Decided
    asked: Json
    dice: RolledDice

    @property
    def command(self) -> Command:
        assert isinstance(self.parsed.request, Command)
        return self.parsed.request

    @property
    def outcome(self) -> Outcome:
        return self.decided.outcome

    def has_verdict_of(self, result: Json) -> bool:
        return self.command.verdict_in(self.outcome.result) == self.command.verdict_in(result)


def replay(
    system: AnySystem, world: AnyWorld, entry: ReplayInput, draw: Draw = no_draw
) -> Replayed:
    """Bookkeeping must not wreck a fight that was played, so it is put right unasked."""
    added, dice = dict(entry.waivers), entry.dice
    while True:
        parsed = parse(system, entry.asked | added)
        command = parsed.request
        assert isinstance(command, Command)
        source = DiceSource(entry.entered, dice, draw)
        context = new_context(system, world, entry.seq, command, source)
        context.rules_version = entry.rules_version or system.rules_version
        context.played_in = entry.encounter
        context.is_replay = entry.is_stored
        # Only a `force` that the GM sent waives a once-per limit.
        context.waives_limits = command.force and "force" not in added
        try:
            decided = decide(context, command)
        except Bookkeeping:
            if command.force:
                raise
            added["force"] = True
            continue
        except NeedsDie as need:
            need.rolled = dice | by_slot(source.used)
            raise
        dice = dice | by_slot(decided.outcome.dice)
        threats = (event for _, event in context.events if isinstance(event, BlowThreatened))
        waits = any(threat.blow.entry == entry.seq for threat in threats)
        if entry.may_wait or not waits or "defence" in added:
            parsed = parsed.also_naming(context.also_named)
            return Replayed(parsed, decided, entry.asked | context.stored, dice)
        added["defence"] = "passive"
