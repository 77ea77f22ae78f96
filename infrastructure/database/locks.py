"""Named locks, for what no one campaign's row can guard."""

from __future__ import annotations

import hashlib

from sqlalchemy import BigInteger, Connection, cast, func, select


def take_lock(connection: Connection, name: str) -> None:
    """Held until this write transaction ends. SQLite's one writer already holds them all."""
    if connection.dialect.name != "sqlite":
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(cast(key, BigInteger))))
