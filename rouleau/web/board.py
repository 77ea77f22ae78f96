"""The sheets and the log, arranged for a page."""

from __future__ import annotations

from typing import NamedTuple

from domain.history.entries import HISTORY_TYPES
from domain.history.records import HIDDEN
from domain.json import Json
from rouleau.application.queries import reading
from rouleau.application.queries.pools import Pools, pools_at
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.visitors import MemberVisitor

_MOST_SHEETS = 30
_MOST_CHANGES = 3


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


def board_of(visitor: MemberVisitor, at: int | None = None) -> Board:
    state = visitor.state if at is None else reading.state(visitor.principal, at)
    pools = pools_at(visitor.principal, state["seq"])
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
    return Board(state, pools, sheets, npcs_met, overflow, retired, at)


class LogLine(NamedTuple):
    """An entry as it counts today, as first recorded, and the latest entries that changed it."""

    now: Json
    first: Json
    changed_by: list[Json]

    @property
    def is_hidden(self) -> bool:
        return bool(self.now["type"] == HIDDEN)

    @property
    def reads_otherwise(self) -> bool:
        return any(self.now.get(part) != self.first.get(part) for part in ("text", "dice"))

    @property
    def is_play(self) -> bool:
        """Whether it happened in the game, and so can be undone or contested."""
        return not self.is_hidden and self.now["seq"] > 1 and self.now["type"] not in HISTORY_TYPES


def lines_of(visitor: MemberVisitor, entries: list[Json]) -> list[LogLine]:
    known = {entry["seq"]: entry for entry in entries}
    lines = []
    for entry in entries:
        seqs = entry.get("changed_by", [])[-_MOST_CHANGES:]
        known |= {seq: reading.entry(visitor.principal, seq) for seq in seqs if seq not in known}
        changed_by = [known[seq] for seq in seqs if known[seq]["type"] != HIDDEN]
        lines.append(LogLine(as_it_counts(entry), entry, changed_by))
    return lines


def line_of(visitor: MemberVisitor, seq: int) -> LogLine:
    return lines_of(visitor, [reading.entry(visitor.principal, seq)])[0]
