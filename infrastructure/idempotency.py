"""Idempotency keys, each bound to the request that first used it and to what that made."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from infrastructure.database.connection import CampaignConnection, pages
from infrastructure.database.schema import idempotency_keys, token_keys

FORGOTTEN = ""
"""In place of the hash of a redacted request, with which a guess at its words could be tried."""

_KEY = select(idempotency_keys.c.request_hash, idempotency_keys.c.seq).where(
    idempotency_keys.c.campaign == bindparam("campaign"),
    idempotency_keys.c.key_hash == bindparam("key_hash"),
)


def bound_key(db: CampaignConnection, key_hash: str) -> tuple[str, int] | None:
    """The hash of the request that a key was first accepted with, and its entry's seq."""
    return next(iter(db.on_driver(_KEY, {"key_hash": key_hash})), None)


def bind_key(db: CampaignConnection, key_hash: str, request_hash: str, seq: int) -> None:
    db.add(idempotency_keys, {"key_hash": key_hash, "request_hash": request_hash, "seq": seq})


def forget_requests(db: CampaignConnection, seqs: list[int]) -> None:
    """Their keys stay bound, or a late retry would record the words again."""
    keys = update(idempotency_keys).where(idempotency_keys.c.campaign == db.campaign)
    for page in pages(seqs):
        db.run(keys.where(idempotency_keys.c.seq.in_(page)).values(request_hash=FORGOTTEN))


def forget_invitation(db: CampaignConnection, member: str) -> None:
    keys = update(token_keys).filter_by(campaign=db.campaign, member=member)
    db.run(keys.values(request_hash=FORGOTTEN))


class TokenKey(NamedTuple):
    """A key that is bound to the member whom its request made."""

    campaign: str
    key_hash: str
    request_hash: str
    member: str
    created_at: str


def bound_token_key(connection: Connection, campaign: str, key_hash: str) -> TokenKey | None:
    wanted = token_keys.c.campaign == campaign, token_keys.c.key_hash == key_hash
    row = connection.execute(select(token_keys).where(*wanted)).first()
    return TokenKey._make(row) if row else None


def campaign_with_key(connection: Connection, key_hash: str) -> str | None:
    """The id of the campaign that a request with this key made."""
    wanted = select(token_keys.c.campaign).where(token_keys.c.key_hash == key_hash)
    campaign: str | None = connection.scalar(wanted)
    return campaign


def bind_token_key(connection: Connection, key: TokenKey) -> None:
    connection.execute(insert(token_keys), key._asdict())
