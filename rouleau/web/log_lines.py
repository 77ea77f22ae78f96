"""The log's entries, arranged for a page."""

from __future__ import annotations

from typing import NamedTuple

from domain.dice.source import own_dice
from domain.engine.commands import WAIVERS
from domain.history.entries import HISTORY_TYPES
from domain.history.records import HIDDEN
from domain.json import Json
from rouleau.application.queries import reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.visitors import MemberVisitor

_MOST_CHANGES = 3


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
        return bool(own_dice(self.now.get("dice", {})))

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
