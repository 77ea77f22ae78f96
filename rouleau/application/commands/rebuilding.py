"""Making the projections again from the notification log."""

from __future__ import annotations

import hashlib

from sqlalchemy import Table, select

from infrastructure.database.connection import PAGE
from infrastructure.database.schema import PROJECTIONS
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import Progress, UnitOfWork

__all__ = ["Progress", "check", "rebuild"]


def rebuild(principal: Principal, progress: Progress | None = None) -> None:
    principal.require_gm()
    with principal.writing(projected=False) as uow:
        uow.rebuild(progress)


def check(principal: Principal, progress: Progress | None = None) -> list[str]:
    """Names each table that a rebuild would change, and each aggregate that disagrees with it."""
    principal.require_gm()
    with principal.writing() as uow:
        before = [_digest(uow, table) for table in PROJECTIONS]
        uow.rebuild(progress)
        uow.finish()
        tables = zip(PROJECTIONS, before, strict=True)
        faults = [table.name for table, digest in tables if _digest(uow, table) != digest]
        replay = uow.application.repository.replay
        faults += [
            name for name, one in uow.present.world.aggregates().items() if replay(name) != one
        ]
        uow.rollback()
    return faults


def _digest(uow: UnitOfWork, table: Table) -> bytes:
    rows = select(table).where(table.c.campaign == uow.campaign.id).order_by(*table.primary_key)
    digest = hashlib.sha256()
    for row in uow.connection.execute(rows.execution_options(yield_per=PAGE)):
        digest.update(repr(tuple(row)).encode())
    return digest.digest()
