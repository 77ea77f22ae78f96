"""The unit of work: one campaign within one transaction, with its event store and projections."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import msgspec
from sqlalchemy import Connection

from domain.caching import cached_property
from domain.engine.events import DomainEvent
from domain.errors import NotFound, Unavailable
from domain.history.entries import CurrentEntry, Entry
from domain.history.records import Record
from domain.history.snapshot import Snapshot
from domain.language.text import Text
from domain.visibility.disclosures import Author
from domain.world import AnyWorld
from infrastructure.campaigns import get_campaign, move_head, update_campaign
from infrastructure.database.connection import CampaignConnection
from infrastructure.database.schema import PROJECTIONS
from infrastructure.database.staging import Stage
from infrastructure.eventstore.application import CampaignApplication
from infrastructure.eventstore.snapshots import SnapshotStore
from infrastructure.eventstore.tracking import Positions
from infrastructure.members import member_by_id
from infrastructure.readmodels.audit_log import AuditLog
from infrastructure.readmodels.kept_entries import FOR_A_REPLAY
from projections.rollups import Block, RollupProjection, RollupReader
from projections.runner import ProjectionRunner
from rouleau.application.bootstrap import projection_names, projection_runner

if TYPE_CHECKING:
    from rouleau.application.principal import Principal

NO_CAMPAIGN = Text(fr="Cette campagne n'existe pas.", en="There is no such campaign.")
_MISSING_ENTRY = Text(
    fr="L'entrée {seq} manque dans la base de données : restaurez une sauvegarde.",
    en="Entry {seq} is missing from the database: restore a backup.",
)
Progress = Callable[[int, int], None]
"""Told how many entries are done, and how many there are."""


class UnitOfWork:
    """Opened by `Principal.reading`, `Principal.writing` or `Principal.update`."""

    def __init__(self, principal: Principal, connection: Connection, *, lock: bool) -> None:
        campaign = get_campaign(connection, principal.campaign.id, lock=lock)
        if campaign is None:
            raise NotFound(NO_CAMPAIGN())
        self.principal, self.connection, self.campaign = principal, connection, campaign
        self.system, self.dice_secret = principal.system, campaign.dice_secret
        self.positions = msgspec.json.decode(campaign.positions, type=Positions)
        self.db = CampaignConnection(connection, campaign.id, campaign.last_seq)
        self.log = AuditLog(self.db, self.positions)
        self.snapshots = SnapshotStore(self.db, self.positions, self.system.initial_state)
        self._last_activity = campaign.last_activity
        self._runner: ProjectionRunner | None = None
        self.changed = False

    @cached_property
    def application(self) -> CampaignApplication:
        return CampaignApplication(self.db, self.snapshots, self.system.initial_state)

    # Loading

    @property
    def present(self) -> Snapshot:
        """Every aggregate, after the last entry."""
        return self._runner.sheets.present if self._runner else self._committed

    @cached_property
    def _committed(self) -> Snapshot:
        campaign, cache = self.campaign, self.principal.store.cache
        if not campaign.last_seq:
            return Snapshot.empty(self.system.initial_state)
        snapshot = cache.get(campaign.id)
        if snapshot is None or snapshot.hash != campaign.last_hash:
            snapshot = self.application.repository.get_all(campaign.last_seq, snapshot)
            cache.put(campaign.id, snapshot)
        return snapshot

    @property
    def author(self) -> Author:
        """Whom a new entry is by. Their name may have been redacted while the request waited."""
        member = self.principal.member
        if member.id in self.present.disclosures.redacted:
            member = member_by_id(self.connection, self.campaign.id, member.id) or member
        return member.author

    def rollups(self, kind: type[RollupProjection]) -> RollupReader:
        """That projection, as this principal may see it. Needs a `consistent` read."""
        [projection] = (one for one in self.projections.rollups if isinstance(one, kind))
        block, is_gm = self.projections.block, self.principal.is_gm
        return RollupReader(projection, self._open_block, block, is_gm)

    @cached_property
    def _open_block(self) -> Block:
        return self.projections.open_block()

    # Saving

    @property
    def size(self) -> int:
        """The bytes of the campaign's records, those of this transaction included."""
        added = self.application.recorder.inserted_bytes if self.changed else 0
        return self.campaign.size + added

    def save(
        self,
        entry: Entry,
        events: Iterable[tuple[str, DomainEvent]],
        world: AnyWorld | None,
        uncovers: list[str],
    ) -> CurrentEntry:
        """Stores the events as that entry, and projects it. `world` has them folded in."""
        application, present = self.application, self.present
        numbered = application.numbered(present.world, events)
        application.save(*numbered, entry=entry, previous=present.hash, uncovers=uncovers)
        self._last_activity = entry.at
        return self._project(
            CurrentEntry(*application.recorder.inserted).as_first_answered(), world
        )

    def restore(self, record: Record) -> CurrentEntry:
        """Stores and projects an entry that was sealed elsewhere."""
        self.application.recorder.insert_record(record)
        return self._replay(record)

    def rewrite(self, blanked: Iterable[Record], added_bytes: int) -> None:
        """Stores the records that the entry just saved has blanked, and ends the work.

        All that was made from them is dropped. The next unit of work makes it again.
        """
        self.application.recorder.rewrite_records(blanked, added_bytes)
        self.finish()
        for table in PROJECTIONS:
            self.db.delete(table)
        update_campaign(self.connection, self.campaign.id, positions="{}")
        # Or else the present, which still holds the words, would be cached.
        self.changed = False

    def finish(self) -> None:
        """All that is left to write before the commit."""
        self._update_rollups()
        self._flush()

    def commit(self, stage: Stage) -> None:
        """Finishes work that is on a stage, and does all that it can before taking the lock."""
        self._update_rollups()
        if self.changed or stage.holds_rows:
            with stage.commit(self.campaign):
                self._flush()

    def _update_rollups(self) -> None:
        if self.changed:
            self.projections.update_rollups()

    def _flush(self) -> None:
        if self.changed:
            move_head(
                self.db,
                hash=self.present.hash,
                secret=self.dice_secret,
                positions=msgspec.json.encode(self.positions, order="deterministic").decode(),
                size=self.size,
                last_activity=self._last_activity,
            )
        self.db.flush()

    def rollback(self) -> None:
        self.db.flush()
        self.connection.rollback()
        self.changed = False

    # Projecting

    @property
    def projections(self) -> ProjectionRunner:
        return self._runner or self._start_projections(self._committed)

    @property
    def is_behind(self) -> bool:
        """Whether a projection has yet to process some entries, as after an upgrade."""
        return any(self.positions.get(name, 0) != self.db.last for name in projection_names())

    def catch_up(self) -> None:
        """If only rollups are behind, `finish` rebuilds them alone."""
        if any(self.positions.get(one.name) != self.db.last for one in (self.log, self.snapshots)):
            self.rebuild()
        self.changed = True

    def rebuild(self, progress: Progress | None = None) -> None:
        """Makes every projection again from the notification log."""
        runner = self._start_projections(Snapshot.empty(self.system.initial_state))
        self.log.clear()
        self.snapshots.clear()
        for projection in runner.rollups:
            projection.view.clear()
        records = self.application.notification_log.records()
        for seq in range(1, self.db.last + 1):
            record = next(records, None)
            if record is None or record.seq != seq:
                raise Unavailable(_MISSING_ENTRY(seq=seq))
            self._replay(record)
            if progress:
                progress(seq, self.db.last)

    def _start_projections(self, present: Snapshot) -> ProjectionRunner:
        parts = (self.system, self.log, self.snapshots, self.positions, present)
        self._runner = projection_runner(*parts)
        return self._runner

    def _replay(self, record: Record) -> CurrentEntry:
        current = CurrentEntry(record.entry(), record.hash).as_first_answered()
        self.log.kept.room = FOR_A_REPLAY
        self.log.kept.add(current, len(record.table) + len(record.sealed))
        return self._project(current)

    def _project(self, current: CurrentEntry, world: AnyWorld | None = None) -> CurrentEntry:
        self.projections.process(current, world)
        self.changed = True
        return current
