"""Making the projections again from events alone."""

from __future__ import annotations

import hashlib
from collections.abc import Callable

from sqlalchemy import Table, select

from domain.folding import state_of
from domain.state import CAMPAIGN, CHARACTER, ENCOUNTER
from infrastructure.journal import PAGE
from infrastructure.projector import Projector
from infrastructure.recorder import Aggregates
from infrastructure.tables import PROJECTIONS
from rouleau.service.seats import Seat, Visit

Progress = Callable[[int, int], None]
"""Told how many entries are done, and how many there are."""


def rebuild(seat: Seat, progress: Progress | None = None) -> None:
    seat.require_gm()
    with seat.writing() as visit:
        _project_all(visit, progress)
    seat.store.cache.forget(seat.campaign.id)


def check(seat: Seat, progress: Progress | None = None) -> list[str]:
    """Changes nothing, and names each projection or aggregate that a rebuild would change."""
    seat.require_gm()
    with seat.writing() as visit:
        before = [_digest(visit, table) for table in PROJECTIONS]
        _project_all(visit, progress)
        tables = zip(PROJECTIONS, before, strict=True)
        faults = [table.name for table, digest in tables if _digest(visit, table) != digest]
        faults += _astray_aggregates(visit)
        visit.connection.rollback()
    return faults


def _project_all(visit: Visit, progress: Progress | None) -> None:
    projector = Projector(visit.journal, visit.system)
    projector.clear()
    for record in visit.journal.records():
        projector.project(record.entry(), record.hash)
        if progress:
            progress(record.seq, visit.journal.last)
    visit.journal.flush()
    visit.present = projector.present


def _digest(visit: Visit, table: Table) -> bytes:
    rows = select(table).where(table.c.campaign == visit.campaign.id).order_by(*table.primary_key)
    digest = hashlib.sha256()
    for row in visit.connection.execute(rows.execution_options(yield_per=PAGE)):
        digest.update(repr(tuple(row)).encode())
    return digest.digest()


def _astray_aggregates(visit: Visit) -> list[str]:
    """Each aggregate, replayed from its own stream, must be what the sheets say."""
    world, aggregates = visit.present.world, Aggregates(visit.journal, visit.system.blanks)
    streams = [CAMPAIGN, *(CHARACTER + id_ for id_ in world.characters)]
    streams += [f"{ENCOUNTER}{world.encounter.opened}"] if world.encounter else []
    return [one for one in streams if aggregates.load(one).state != state_of(world, one)]
