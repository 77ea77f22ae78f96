"""Wires the projections to their tables."""

from __future__ import annotations

from functools import partial

from domain.engine.system import AnySystem
from domain.history.snapshot import Snapshot
from infrastructure.eventstore.snapshots import SnapshotStore
from infrastructure.eventstore.tracking import Positions
from infrastructure.readmodels.audit_log import AuditLog
from infrastructure.readmodels.rollups import RollupStore, blocks_withholding
from projections.audit_log.projection import AuditLogProjection
from projections.field_history.projection import FieldHistoryProjection
from projections.recaps.projection import RecapsProjection
from projections.rollups import RollupProjection
from projections.runner import ProjectionRunner
from projections.sheets.projection import SheetsProjection
from projections.statistics.projection import StatisticsProjection

ROLLUPS: list[type[RollupProjection]] = [
    StatisticsProjection,
    FieldHistoryProjection,
    RecapsProjection,
]
"""A new one needs only a line here: each campaign builds it when it is next opened."""


def projection_names() -> list[str]:
    return [AuditLogProjection.name, SheetsProjection.name, *(one.name for one in ROLLUPS)]


def projection_runner(
    system: AnySystem,
    log: AuditLog,
    snapshots: SnapshotStore,
    positions: Positions,
    present: Snapshot,
) -> ProjectionRunner:
    db = log.db
    return ProjectionRunner(
        db.campaign,
        AuditLogProjection(log, system),
        SheetsProjection(snapshots, log, present),
        [rollup(RollupStore(db, positions, rollup.name)) for rollup in ROLLUPS],
        partial(blocks_withholding, db),
    )
