"""Idempotency keys, each bound to the request and the entry that first used it."""

from __future__ import annotations

from sqlalchemy import bindparam, select

from infrastructure.database.connection import CampaignConnection
from infrastructure.database.schema import idempotency_keys

_KEY = select(idempotency_keys.c.request_hash, idempotency_keys.c.seq).where(
    idempotency_keys.c.campaign == bindparam("campaign"),
    idempotency_keys.c.key_hash == bindparam("key_hash"),
)


def bound_key(db: CampaignConnection, key_hash: str) -> tuple[str, int] | None:
    """The hash of the request that a key was first accepted with, and its entry's seq."""
    rows = db.rows(_KEY, key_hash=key_hash)
    return (rows[0].request_hash, rows[0].seq) if rows else None


def bind_key(db: CampaignConnection, key_hash: str, request_hash: str, seq: int) -> None:
    db.add(idempotency_keys, {"key_hash": key_hash, "request_hash": request_hash, "seq": seq})
