"""What each entry adds to the statistics: rolls, pools, damage and faces, by game session."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from domain.campaign import Campaign, FormulaRolled, SessionEnded, SessionStarted
from domain.character import BlowSettled, Character, CheckRolled
from domain.engine.decide import Outcome
from domain.engine.events import DomainEvent, Seen
from domain.engine.system import AnySystem
from domain.history.entries import CurrentEntry
from domain.json import Json
from domain.visibility.viewer import Hides
from domain.world import AnyWorld
from projections.audit_log import table_sight
from projections.tallies import Tallies, Tally, tally_of
from projections.trails import THE_TABLE

_ROLLS = (CheckRolled, FormulaRolled)
MOST_SIDES = 100
"""Larger dice are never rolled often enough for their faces to be worth counting."""


class Shift(NamedTuple):
    """A fact, with its aggregate's state before and after."""

    fact: DomainEvent
    was: Any
    now: Any


class Played(NamedTuple):
    """An entry, what its facts did, and the world as it left it."""

    current: CurrentEntry
    shifts: list[Shift]
    world: AnyWorld


class _Move(NamedTuple):
    """A pool going up or down, at that index among the entry's facts."""

    at: int
    who: str
    gauge: str
    by: int


class Counting:
    def __init__(self, system: AnySystem, hides: Hides) -> None:
        self.hides = hides
        self.gauges = [gauge for gauge in system.gauges if not gauge.is_budget]
        self.shared_gauges = system.campaign_gauges
        self.health = {gauge.name for gauge in system.gauges if gauge.is_health}
        self.gm: Tallies = {}
        self.table: Tallies = {}

    def count(self, played: Played) -> None:
        moves = _after_creation(played.shifts, list(self._moves(played.shifts)))
        self._count_for_gm(played, moves)
        self._count_for_table(played, moves)

    def _count_for_gm(self, played: Played, moves: list[_Move]) -> None:
        outcome, shifts = played.current.outcome, played.shifts
        tally = _note_entry(self.gm, played, seen=True)
        self._count_moves(tally, _unedited(outcome, moves))
        if outcome.dice:
            _count_faces(tally, msgspec.to_builtins(outcome.dice))
            for fact, _, now in shifts:
                if isinstance(fact, _ROLLS) and isinstance(now, Character):
                    _count_roll(tally, now.id, msgspec.structs.asdict(fact))
        for who, amount, _, _ in self._blows(outcome.command, outcome.result, shifts, moves):
            tally.add(who, "damage_dealt", amount)

    def _count_for_table(self, played: Played, moves: list[_Move]) -> None:
        current, shifts, world = played
        tally = _note_entry(self.table, played, seen=not current.is_hidden)
        npcs = {
            state.id
            for shift in shifts
            for state in (shift.was, shift.now)
            if isinstance(state, Character) and state.kind == "npc"
        }
        open_moves = [move for move in moves if move.who not in npcs]
        if current.is_hidden:
            self._count_moves(tally, _net(open_moves))
            return
        if counted := _unedited(current.outcome, open_moves):
            in_sight = all(self._shows(shifts[move.at].fact) for move in counted)
            self._count_moves(tally, counted if in_sight else _net(counted))

        sight = table_sight(current, current.latest.sights)
        _count_faces(tally, sight["dice"])
        for event in sight["events"] if sight["dice"] else ():
            who = event.get("character")
            if event["type"] in ("CheckRolled", "FormulaRolled") and who and who not in npcs:
                _count_roll(tally, who, event)
        blows = self._blows(sight["command"], sight["result"], shifts, open_moves)
        for who, amount, entry, hidden in blows:
            attacker = world.characters.get(who)
            if attacker and attacker.kind == "pc" and not (hidden and self.hides(entry)):
                tally.add(who, "damage_dealt", amount)

    def _shows(self, fact: DomainEvent) -> bool:
        return fact.seen is not Seen.BY_GM and not self.hides(getattr(fact, "secret", None))

    def _moves(self, shifts: list[Shift]) -> Iterator[_Move]:
        for index, (_, was, now) in enumerate(shifts):
            if isinstance(was, Character) and was.sheet is not now.sheet:
                for gauge in self.gauges:
                    if by := gauge.value(now.sheet) - gauge.value(was.sheet):
                        yield _Move(index, now.id, gauge.name, by)
            elif isinstance(was, Campaign) and was.rules is not now.rules:
                for shared in self.shared_gauges:
                    if by := shared.value(now.rules) - shared.value(was.rules):
                        yield _Move(index, THE_TABLE, shared.name, by)

    def _count_moves(self, tally: Tally, moves: list[_Move]) -> None:
        for _, who, gauge, by in moves:
            if who != THE_TABLE and gauge in self.health:
                tally.add(who, "healed" if by > 0 else "damage_taken", abs(by))
            else:
                tally.add(who, f"{'gained' if by > 0 else 'spent'}:{gauge}", abs(by))

    def _blows(
        self, command: Json, result: Json, shifts: list[Shift], moves: list[_Move]
    ) -> Iterator[tuple[str, int, int | None, bool]]:
        """Who dealt how much and, for a blow that had waited, its entry and whether it hides."""
        stated = result.get("damage") or 0 if "hit" in result else 0
        defends = command.get("type") == "defend"
        if stated and not defends and command.get("character"):
            yield command["character"], stated, None, False
        for index, (fact, was, _) in enumerate(shifts):
            if not (isinstance(fact, BlowSettled) and fact.hit and was and was.blow):
                continue
            if defends and was.id == command.get("character"):
                amount = stated
            else:
                # No result says what a blow did that landed by itself: it is the next loss,
                # unless that is the work of this entry's own attack.
                losses = [
                    -move.by
                    for move in moves
                    if move.at > index and move.who == was.id and move.gauge in self.health
                    if move.by < 0
                ]
                own = stated if command.get("target") == was.id else 0
                amount = max(0, min(sum(losses[:1]), sum(losses) - own))
            yield was.blow.attacker, amount, was.blow.entry, was.blow.hidden


def _after_creation(shifts: list[Shift], moves: list[_Move]) -> list[_Move]:
    new = {now.id for _, was, now in shifts if was is None and isinstance(now, Character)}
    return [move for move in moves if move.who not in new] if new else moves


def _unedited(outcome: Outcome, moves: list[_Move]) -> list[_Move]:
    """Editing a sheet moves its pools too, but nobody is hurt or healed by it."""
    if outcome.command["type"] != "character.update":
        return moves
    return [move for move in moves if move.who != outcome.command["character"]]


def _net(moves: list[_Move]) -> list[_Move]:
    """All that can be read off the sheets, before and after."""
    totals: dict[tuple[str, str], int] = {}
    for _, who, gauge, by in moves:
        totals[who, gauge] = totals.get((who, gauge), 0) + by
    return [_Move(0, who, gauge, by) for (who, gauge), by in totals.items()]


def _note_entry(tallies: Tallies, played: Played, seen: bool) -> Tally:
    """The state tells everyone where a session starts and ends, but not its title."""
    entry, outcome = played.current.entry, played.current.outcome
    for fact, _, _ in played.shifts:
        if isinstance(fact, SessionStarted):
            tally_of(tallies, fact.number).first = entry.position.anchor
        elif isinstance(fact, SessionEnded):
            tally_of(tallies, fact.number).last = entry.position.anchor
    tally = tally_of(tallies, outcome.session)
    if not seen:
        return tally
    tally.entries += 1
    if entry.type in ("session.start", "session.end"):
        tally.title = tally.title or outcome.command.get("title")
    # An entry that was slipped in bears the time of a later day.
    if not entry.before:
        tally.started_at, tally.ended_at = tally.started_at or entry.at, entry.at
    return tally


def _count_faces(tally: Tally, dice: Json) -> None:
    for name, rolled in dice.items():
        for die in rolled if "/" not in name else ():
            if 1 < die["sides"] <= MOST_SIDES:
                tally.add_face(f"{die['sides']}/{die['first']}/{die['source']}", die["face"])


def _count_roll(tally: Tally, who: str, roll: Json) -> None:
    tally.add(who, "rolls")
    outcome = roll.get("outcome")
    if outcome:
        tally.add(who, f"outcome:{outcome}")
    # A formula that compares has only an outcome.
    success = roll.get("success", outcome and outcome == "success")
    if success is not None:
        tally.add(who, "successes" if success else "failures")
        if roll.get("chance"):
            tally.add(who, f"chance:{roll['chance']}")
            tally.add(who, "weighed_successes", int(success))
