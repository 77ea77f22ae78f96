"""Keeping the story: the fewest waivers with which an entry still has the verdict that was told.

The waivers are `verdict`, `waive` and `without`. They stand in the entry's revised command, so
that a fresh campaign which is sent that command reaches the same state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from domain.dice.rolls import Die
from domain.dice.source import Draw, NeedsDie, no_draw
from domain.engine.system import AnySystem
from domain.engine.verdicts import JudgedCommand
from domain.errors import NoBlow, Problem
from domain.history import wording
from domain.history.entries import CurrentEntry
from domain.history.replay import Replayed, ReplayInput, replay
from domain.json import Json
from domain.world import AnyWorld

Attempt = Replayed | Problem | NeedsDie
"""An entry decided again, or what stopped that."""


@dataclass
class Retelling:
    """Tries one entry on one world, and compares it with how it was `told`."""

    system: AnySystem
    world: AnyWorld
    told: CurrentEntry
    loses_defence: Callable[[Replayed], object]
    """Whether a blow lands at once there, that a later entry was told to have answered."""

    def attempt(self, entry: ReplayInput, draw: Draw = no_draw) -> Attempt:
        try:
            replayed = replay(self.system, self.world, entry, draw)
        except (Problem, NeedsDie) as obstacle:
            return obstacle
        if replayed.decided.context.answers_blow not in (None, self.told.latest.answers):
            return NoBlow(wording.OTHER_BLOW())
        return replayed

    def fits(self, attempt: Attempt) -> bool:
        return (
            isinstance(attempt, Replayed)
            and attempt.has_verdict_of(self.told.outcome.result)
            and not self.loses_defence(attempt)
        )

    def with_own_waivers(self, entry: ReplayInput, first: Iterable[Json] = ()) -> Attempt:
        """Drops the waivers that it has, unless it needs them. Those in `first` come before."""
        for waivers in (*first, *([{}] if entry.waivers else [])):
            attempt = self.attempt(entry._replace(waivers=waivers))
            if self.fits(attempt):
                return attempt
        return self.attempt(entry)

    def keep(self, entry: ReplayInput, draw: Draw) -> Attempt:
        """Grants every waiver, then takes back each one that it can do without."""
        waivers: Json = {**entry.waivers, "waive": True}
        command = self.system.commands[self.told.entry.type]
        if issubclass(command, JudgedCommand):
            waivers["verdict"] = command.verdict_to_impose(self.told.outcome.result)

        def draw_but_modifiers(name: str, die: Die) -> int:
            return (no_draw if self.system.is_modifier_die(name) else draw)(name, die)

        kept = self.attempt(entry._replace(waivers=waivers), draw_but_modifiers)
        while isinstance(kept, NeedsDie):
            waivers["without"] = [*(entry.asked | waivers).get("without", ()), kept.name]
            entry = entry._replace(dice=kept.rolled)
            kept = self.attempt(entry._replace(waivers=waivers), draw_but_modifiers)
        if not isinstance(kept, Replayed):
            return kept

        entry, outcome = entry._replace(dice=kept.dice), waivers.get("verdict", {}).get("outcome")
        for lighter in ({"waive": None}, {"verdict": outcome}, {"verdict": None}):
            fewer = {name: value for name, value in (waivers | lighter).items() if value}
            if fewer != waivers and self.fits(
                attempt := self.attempt(entry._replace(waivers=fewer))
            ):
                waivers, kept = fewer, attempt
        return kept
