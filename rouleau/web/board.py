"""The sheets and the log, arranged for a page."""

from __future__ import annotations

from typing import NamedTuple

from domain.history.entries import HISTORY_TYPES
from domain.history.records import HIDDEN
from domain.json import Json
from projections.audit_log import as_it_counts
from rouleau.application.queries import previews, reading
from rouleau.web.visitors import Visitor

_MOST_SHEETS = 30
_MOST_CHANGES = 3


class Board(NamedTuple):
    """`sheets` are laid out whole, `faces` are NPCs as players see them, the rest only named."""

    state: Json
    pools: previews.Pools
    sheets: list[Json]
    faces: list[Json]
    offstage: list[Json]
    retired: list[Json]
    at: int | None


def board_of(visitor: Visitor, at: int | None = None) -> Board:
    state = visitor.state if at is None else reading.state(visitor.principal, at)
    pools = previews.pools(visitor.principal, state["seq"])
    fighting = state["encounter"]["characters"] if state["encounter"] else []
    everyone = sorted(
        state["characters"].values(),
        key=lambda one: (
            one["id"] not in visitor.own,
            one["kind"] != "pc",
            one["id"] not in fighting,
        ),
    )
    whole = [one for one in everyone if one["id"] in pools]
    in_play = [one for one in whole if not one["retired"]]
    faces = [one for one in everyone if one["id"] not in pools]
    retired = [one for one in whole if one["retired"]]
    turn = state["encounter"] and state["encounter"]["turn"]
    sheets = [one for place, one in enumerate(in_play) if place < _MOST_SHEETS or one["id"] == turn]
    offstage = [one for one in in_play[_MOST_SHEETS:] if one["id"] != turn]
    return Board(state, pools, sheets, faces, offstage, retired, at)


class Line(NamedTuple):
    """An entry as it counts today, as first recorded, and the latest entries that changed it."""

    now: Json
    first: Json
    changers: list[Json]

    @property
    def is_veiled(self) -> bool:
        return bool(self.now["type"] == HIDDEN)

    @property
    def reads_otherwise(self) -> bool:
        return any(self.now.get(part) != self.first.get(part) for part in ("text", "dice"))

    @property
    def is_play(self) -> bool:
        return not self.is_veiled and self.now["seq"] > 1 and self.now["type"] not in HISTORY_TYPES


def lines_of(visitor: Visitor, entries: list[Json]) -> list[Line]:
    known = {entry["seq"]: entry for entry in entries}
    lines = []
    for entry in entries:
        seqs = entry.get("changed_by", [])[-_MOST_CHANGES:]
        known |= {seq: reading.entry(visitor.principal, seq) for seq in seqs if seq not in known}
        changers = [known[seq] for seq in seqs if known[seq]["type"] != HIDDEN]
        lines.append(Line(as_it_counts(entry), entry, changers))
    return lines


def line_of(visitor: Visitor, seq: int) -> Line:
    return lines_of(visitor, [reading.entry(visitor.principal, seq)])[0]
