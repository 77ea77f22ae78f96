"""What each entry adds to the statistics: rolls, pools, damage and faces, by game session."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from domain.events import (
    BlowSettled,
    CheckRolled,
    FormulaRolled,
    SessionEnded,
    SessionStarted,
)
from domain.facts import Fact, Seen
from domain.history.entries import Logged
from domain.state import AnyWorld, CampaignState, CharacterState, Json
from domain.system import AnySystem, Hides
from projections.audit_log import table_sight
from projections.trails import THE_TABLE

OUTSIDE = 0
"""Stands for a session's number, for what is played outside any."""
MOST_SIDES = 100
"""Larger dice are never rolled often enough for their faces to be worth counting."""

Counts = dict[str, int]
"""A key is a word, or a word and a detail: `rolls`, `spent:mana`, `chance:51/100`."""


class Tally(Struct, omit_defaults=True):
    """One game session, or its part in one chapter. `faces` goes by `sides/first/source`."""

    first: int | None = None
    last: int | None = None
    title: str | None = None
    started_at: str | None = None
    ended_at: str | None = None
    entries: int = 0
    counts: dict[str, Counts] = {}
    faces: dict[str, dict[int, int]] = {}

    def add(self, who: str, key: str, amount: int = 1) -> None:
        if amount:
            counts = self.counts.setdefault(who, {})
            counts[key] = counts.get(key, 0) + amount

    def add_face(self, kind: str, face: int, times: int = 1) -> None:
        faces = self.faces.setdefault(kind, {})
        faces[face] = faces.get(face, 0) + times

    def extend(self, later: Tally) -> None:
        self.first, self.last = self.first or later.first, later.last or self.last
        self.title, self.entries = self.title or later.title, self.entries + later.entries
        self.started_at = self.started_at or later.started_at
        self.ended_at = later.ended_at or self.ended_at
        for who, counts in later.counts.items():
            for key, amount in counts.items():
                self.add(who, key, amount)
        for kind, faces in later.faces.items():
            for face, times in faces.items():
                self.add_face(kind, face, times)


Tallies = dict[int, Tally]


def tally_of(tallies: Tallies, session: int | None) -> Tally:
    number = session or OUTSIDE
    return tallies.get(number) or tallies.setdefault(number, Tally())


class Shift(NamedTuple):
    """A fact, with its aggregate's state before and after."""

    fact: Fact
    was: Any
    now: Any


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

    def count(self, logged: Logged, shifts: list[Shift], world: AnyWorld) -> None:
        """`world` is as the entry left it."""
        moves = list(self._moves(shifts))
        self._count_for_gm(logged, shifts, moves)
        self._count_for_table(logged, shifts, moves, world)

    def _count_for_gm(self, logged: Logged, shifts: list[Shift], moves: list[_Move]) -> None:
        form, tally = logged.form, tally_of(self.gm, logged.form.session)
        _note_entry(self.gm, logged, shifts, seen=True)
        _count_faces(tally, msgspec.to_builtins(form.dice))
        for fact, _, now in shifts if form.dice else ():
            if isinstance(fact, CheckRolled | FormulaRolled) and isinstance(now, CharacterState):
                _count_roll(tally, now.id, msgspec.structs.asdict(fact))
        self._count_moves(tally, _played(logged, shifts, moves))
        for who, amount, _, _ in self._blows(form.command, form.result, shifts, moves):
            tally.add(who, "damage_dealt", amount)

    def _count_for_table(
        self, logged: Logged, shifts: list[Shift], moves: list[_Move], world: AnyWorld
    ) -> None:
        tally = tally_of(self.table, logged.form.session)
        _note_entry(self.table, logged, shifts, seen=not logged.is_hidden)
        npcs = {
            state.id
            for shift in shifts
            for state in (shift.was, shift.now)
            if isinstance(state, CharacterState) and state.kind == "npc"
        }
        open_moves = [move for move in moves if move.who not in npcs]
        if logged.is_hidden:
            self._count_moves(tally, _net(_after_creation(shifts, open_moves)))
            return
        played = _played(logged, shifts, open_moves)
        in_sight = all(self._shows(shifts[move.at].fact) for move in played)
        self._count_moves(tally, played if in_sight else _net(played))

        sight = table_sight(logged, logged.latest.sights)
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

    def _shows(self, fact: Fact) -> bool:
        return fact.seen is not Seen.BY_GM and not self.hides(getattr(fact, "secret", None))

    def _moves(self, shifts: list[Shift]) -> Iterator[_Move]:
        for index, (_, was, now) in enumerate(shifts):
            if isinstance(was, CharacterState) and was.sheet is not now.sheet:
                for gauge in self.gauges:
                    if by := gauge.value(now.sheet) - gauge.value(was.sheet):
                        yield _Move(index, now.id, gauge.name, by)
            elif isinstance(was, CampaignState) and was.rules is not now.rules:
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
    new = {now.id for _, was, now in shifts if was is None and isinstance(now, CharacterState)}
    return [move for move in moves if move.who not in new]


def _played(logged: Logged, shifts: list[Shift], moves: list[_Move]) -> list[_Move]:
    """Writing a sheet moves its pools too, but nobody is hurt or healed by it."""
    edited = logged.form.command["character"] if logged.entry.type == "character.update" else None
    return [move for move in _after_creation(shifts, moves) if move.who != edited]


def _net(moves: list[_Move]) -> list[_Move]:
    """All that can be read off the sheets, before and after."""
    totals: dict[tuple[str, str], int] = {}
    for _, who, gauge, by in moves:
        totals[who, gauge] = totals.get((who, gauge), 0) + by
    return [_Move(0, who, gauge, by) for (who, gauge), by in totals.items()]


def _note_entry(tallies: Tallies, logged: Logged, shifts: list[Shift], seen: bool) -> None:
    """The state tells everyone where a session starts and ends, but not its title."""
    entry, form = logged.entry, logged.form
    for fact, _, _ in shifts:
        if isinstance(fact, SessionStarted):
            tally_of(tallies, fact.number).first = entry.position.anchor
        elif isinstance(fact, SessionEnded):
            tally_of(tallies, fact.number).last = entry.position.anchor
    if not seen:
        return
    tally = tally_of(tallies, form.session)
    tally.entries += 1
    if entry.type in ("session.start", "session.end"):
        tally.title = tally.title or form.command.get("title")
    # An entry that was slipped in bears the time of a later day.
    if not entry.before:
        tally.started_at, tally.ended_at = tally.started_at or entry.at, entry.at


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
