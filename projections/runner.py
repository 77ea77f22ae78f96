"""Runs a campaign's projections, in the transaction that saves its entries. No rule runs here."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from eventsourcing.persistence import Tracking

from domain.history.entries import CurrentEntry
from domain.history.snapshot import block_of, block_start
from domain.world import AnyWorld
from projections.audit_log.projection import AuditLogProjection, AuditLogView
from projections.rollups import Block, PlayedEntry, RollupProjection, play_through
from projections.sheets.projection import SavedEntry, SheetsProjection

LARGEST_KEPT_BLOCK = 4 * 2**20
"""Characters of stored entries. A larger block is read again for each projection."""
_log = logging.getLogger("rouleau")


@dataclass(frozen=True)
class _Replay:
    """A block's entries, which are read and played through each time that they are iterated."""

    log: AuditLogView
    world: AnyWorld
    after: int
    last: int

    def __iter__(self) -> Iterator[PlayedEntry]:
        entries = self.log.in_order_of_play(self.after, self.last, play_only=True)
        return play_through(self.world, entries)

    def kept_if_small(self) -> Iterable[PlayedEntry]:
        kept, limit = [], self.log.characters_read + LARGEST_KEPT_BLOCK
        for played in self:
            if self.log.characters_read > limit:
                return self
            kept.append(played)
        return kept


class ProjectionRunner:
    """Hands each entry to the projections, and notes which blocks' rollups it makes stale.

    `blocks_withholding` gives the blocks that revealing an entry would change for the table.
    """

    def __init__(
        self,
        campaign: str,
        audit_log: AuditLogProjection,
        sheets: SheetsProjection,
        rollups: list[RollupProjection],
        blocks_withholding: Callable[[int], Iterable[int]],
    ) -> None:
        self.campaign, self.audit_log, self.sheets = campaign, audit_log, sheets
        self.rollups, self._blocks_withholding = rollups, blocks_withholding
        self._stale: set[int] = set()
        self._rolled_up = sheets.present.seq

    def process(self, current: CurrentEntry, world: AnyWorld | None = None) -> None:
        """Takes entries in the order of seq. The sheets read the audit log, so it goes first."""
        tracking = Tracking(self.campaign, current.seq)
        self.audit_log.process_event(current, tracking)
        self.sheets.process_event(SavedEntry(current, world), tracking)

        self._stale.update(map(block_of, self.audit_log.altered), self.sheets.altered)
        self._stale.add(block_of(current.seq))
        self.audit_log.altered.clear()
        self.sheets.altered.clear()
        for seq in set(current.entry.disclosed):
            self._stale.update(self._blocks_withholding(seq))
        if current.seq in self._stale:
            # It fills its block, whose entries a long run of them still has at hand.
            self._stale.remove(current.seq)
            self._sum_up(current.seq, self.rollups, tracking)

    def update_rollups(self) -> None:
        """Sums up each full block that has been altered, once for all the entries that did.

        A projection that was behind the others, such as a new one, is rebuilt alone.
        """
        since, last = self._rolled_up, self.sheets.present.seq
        tracking = Tracking(self.campaign, last)
        behind = [one for one in self.rollups if self._position(one) != since]
        for projection in behind:
            projection.view.clear()
        due = set(map(block_of, range(1, last + 1))) if behind else self._stale
        for position in sorted(position for position in due if position <= last):
            self._sum_up(position, self.rollups if position in self._stale else behind, tracking)
        for projection in self.rollups if last != since else behind:
            projection.view.insert_tracking(tracking)
        self._stale, self._rolled_up = set(), last

    def block(self, last: int) -> Block:
        start, world = self.sheets.view.corrected_before(max(last, 2), self.sheets.present.world)
        entries = _Replay(self.audit_log.view, world, start, last).kept_if_small()
        return Block(last, entries, self.audit_log.system, self.sheets.present.disclosures, set())

    def open_block(self) -> Block:
        """The entries since the last full block."""
        present = self.sheets.present
        if present.seq != block_start(present.seq):
            return self.block(present.seq)
        return Block(present.seq, [], self.audit_log.system, present.disclosures, set())

    def _sum_up(self, last: int, projections: list[RollupProjection], tracking: Tracking) -> None:
        """Rollups serve reviews alone, so play goes on without one that cannot be made."""
        block = None
        for projection in projections:
            try:
                block = block or self.block(last)
                projection.process_event(block, tracking)
            except Exception:
                about = {"campaign": self.campaign, "projection": projection.name, "block": last}
                _log.warning("a block was not summed up", exc_info=True, extra={"fields": about})
                projection.view.mark_failed(last)

    def _position(self, projection: RollupProjection) -> int:
        return projection.view.max_tracking_id(self.campaign) or 0
