"""Making the projections again from events alone."""

from __future__ import annotations

import hashlib
from collections.abc import Callable

from sqlalchemy import Table, select

from infrastructure.database.schema import PROJECTIONS
from infrastructure.journal import PAGE
from infrastructure.projector import Projector
from rouleau.application.principal import Principal, UnitOfWork

Progress = Callable[[int, int], None]
"""Told how many entries are done, and how many there are."""


def rebuild(principal: Principal, progress: Progress | None = None) -> None:
    principal.require_gm()
    with principal.writing() as uow:
        _project_all(uow, progress)
    principal.store.cache.forget(principal.campaign.id)


def check(principal: Principal, progress: Progress | None = None) -> list[str]:
    """Changes nothing, and names each projection or aggregate that a rebuild would change."""
    principal.require_gm()
    with principal.writing() as uow:
        before = [_digest(uow, table) for table in PROJECTIONS]
        _project_all(uow, progress)
        tables = zip(PROJECTIONS, before, strict=True)
        faults = [table.name for table, digest in tables if _digest(uow, table) != digest]
        uow.connection.rollback()
    return faults


def _project_all(uow: UnitOfWork, progress: Progress | None) -> None:
    projector = Projector(uow.journal, uow.system)
    projector.clear()
    for record in uow.journal.records():
        projector.project(record.entry(), record.hash)
        if progress:
            progress(record.seq, uow.journal.last)
    uow.journal.flush()
    uow.present = projector.present


def _digest(uow: UnitOfWork, table: Table) -> bytes:
    rows = select(table).where(table.c.campaign == uow.campaign.id).order_by(*table.primary_key)
    digest = hashlib.sha256()
    for row in uow.connection.execute(rows.execution_options(yield_per=PAGE)):
        digest.update(repr(tuple(row)).encode())
    return digest.digest()
