"""The sheets and the log, arranged for a page."""

from __future__ import annotations

from typing import NamedTuple

from domain.engine.commands import WAIVERS
from domain.history.entries import HISTORY_TYPES
from domain.history.records import HIDDEN
from domain.json import Json
from rouleau.application.queries import reading
from rouleau.application.queries.pools import Pools, pools_at
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.visitors import MemberVisitor

_MOST_SHEETS = 30
_MOST_CHANGES = 3
AS_SEEN = "seen"
"""The `view` of a past moment as the table saw it then. Any other is the corrected one."""


class Board(NamedTuple):
    """The state of a campaign, with its characters sorted into what a page shows of them."""

    state: Json
    pools: Pools
    sheets: list[Json]
    """Shown as cards."""
    npcs_met: list[Json]
    """NPCs whose sheet the reader may not see."""
    overflow: list[Json]
    """Only named, when there are too many cards."""
    retired: list[Json]
    at: int | None
    """The seq of the past entry that it follows, or None for the present."""
    corrected: bool
    """Whether that past is as history stands today."""

    @property
    def query(self) -> Json:
        """What a dialog's address needs to show the same moment."""
        return {"at": self.at, "view": AS_SEEN if self.at and not self.corrected else None}


def wants_corrected(visitor: MemberVisitor) -> bool:
    return visitor.text("view") != AS_SEEN


def board_of(visitor: MemberVisitor, at: int | None = None) -> Board:
    corrected = at is not None and wants_corrected(visitor)
    state = visitor.state if at is None else reading.state(visitor.principal, at, corrected)
    pools = pools_at(visitor.principal, state["seq"], corrected)
    fighting = state["encounter"]["characters"] if state["encounter"] else []
    everyone = sorted(
        state["characters"].values(),
        key=lambda one: (
            one["id"] not in visitor.own_characters,
            one["kind"] != "pc",
            one["id"] not in fighting,
        ),
    )
    readable = [one for one in everyone if one["id"] in pools]
    in_play = [one for one in readable if not one["retired"]]
    npcs_met = [one for one in everyone if one["id"] not in pools]
    retired = [one for one in readable if one["retired"]]
    turn = state["encounter"] and state["encounter"]["turn"]
    sheets = [one for place, one in enumerate(in_play) if place < _MOST_SHEETS or one["id"] == turn]
    overflow = [one for one in in_play[_MOST_SHEETS:] if one["id"] != turn]
    return Board(state, pools, sheets, npcs_met, overflow, retired, at, corrected)


class LogLine(NamedTuple):
    """An entry as it counts today, and as first recorded."""

    now: Json
    first: Json
    changed_by: list[Json]
    """The latest entries that changed it."""
    upheld_by: Json | None
    """The latest ruling that it stands."""

    @property
    def as_first_recorded(self) -> LogLine:
        return LogLine(self.first | {"status": "active"}, self.first, [], None)

    @property
    def is_hidden(self) -> bool:
        return bool(self.now["type"] == HIDDEN)

    @property
    def is_whisper(self) -> bool:
        return self.now["type"] == "note" and bool(self.now["command"].get("to"))

    @property
    def reads_otherwise(self) -> bool:
        return any(self.now.get(part) != self.first.get(part) for part in ("text", "dice"))

    @property
    def is_play(self) -> bool:
        """Whether it happened in the game, and is not about the log itself."""
        return not self.is_hidden and self.now["seq"] > 1 and self.now["type"] not in HISTORY_TYPES

    @property
    def is_effective(self) -> bool:
        """Whether it counts in the game today, and so can be undone, amended or ruled on."""
        return self.is_play and self.now["status"] != "undone"

    @property
    def has_own_dice(self) -> bool:
        """Those named `k/name` were rolled for another entry."""
        return any("/" not in name for name in self.now.get("dice", ()))

    @property
    def plan(self) -> Json:
        """What it did to other entries, if it changed the past."""
        return _plan_of(self.first)

    @property
    def waivers(self) -> list[str]:
        """Those of `verdict`, `waive` and `without` that it counts with."""
        return [name for name in WAIVERS if self.is_effective and self.now["command"].get(name)]

    @property
    def kept_by(self) -> list[int]:
        """The changes that gave it waivers, so that it stays as it was told."""
        changes = self.changed_by if self.waivers else ()
        return [one["seq"] for one in changes if self.now["seq"] in _plan_of(one).get("kept", ())]


def _plan_of(entry: Json) -> Json:
    result = entry["result"] if entry["type"] in HISTORY_TYPES else {}
    plan: Json = entry.get("plan") or result
    return plan


def lines_of(visitor: MemberVisitor, entries: list[Json]) -> list[LogLine]:
    known = {entry["seq"]: entry for entry in entries}

    def latest(seqs: list[int], most: int) -> list[Json]:
        for seq in set(seqs[-most:]) - known.keys():
            known[seq] = reading.entry(visitor.principal, seq)
        return [known[seq] for seq in seqs[-most:] if known[seq]["type"] != HIDDEN]

    return [
        LogLine(
            as_it_counts(entry),
            entry,
            latest(entry.get("changed_by", []), _MOST_CHANGES),
            next(iter(latest(entry.get("upheld_by", []), 1)), None),
        )
        for entry in entries
    ]


def line_of(visitor: MemberVisitor, seq: int) -> LogLine:
    return lines_of(visitor, [reading.entry(visitor.principal, seq)])[0]
