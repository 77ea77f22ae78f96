"""The rows that stand beside the log: campaigns, their members, and idempotency keys."""

from __future__ import annotations

import hashlib
import secrets
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from domain.language.text import Language
from domain.visibility.disclosures import Author, Role
from infrastructure.database.schema import campaigns, idempotency_keys, members, metadata

_CAMPAIGN = select(campaigns).where(campaigns.c.id == bindparam("id"))
_LOCKED_CAMPAIGN = _CAMPAIGN.with_for_update(key_share=True)
_MEMBERS = select(members).where(members.c.campaign == bindparam("campaign"))
_SEAT = (
    select(*(members.c[name] for name in ("id", "name", "role", "characters", "external_id")))
    .add_columns(*campaigns.c)
    .where(campaigns.c.id == bindparam("campaign"), members.c.campaign == campaigns.c.id)
    .where(members.c.token_hash == bindparam("token_hash"))
)
_KEY = select(idempotency_keys.c.request_hash, idempotency_keys.c.seq).where(
    idempotency_keys.c.campaign == bindparam("campaign"),
    idempotency_keys.c.key_hash == bindparam("key_hash"),
)
_BIND_KEY = insert(idempotency_keys)


class CampaignRow(NamedTuple):
    id: str
    name: str
    system: str
    language: Language
    created_at: str
    last_seq: int
    last_hash: str
    dice_secret: str


class Member(NamedTuple):
    """`characters` maps each id to its creation's seq: a later namesake is someone else."""

    id: str
    name: str
    role: Role
    characters: dict[str, int] = {}
    external_id: str | None = None

    @property
    def author(self) -> Author:
        return Author(self.id, self.name, self.role)


def new_id() -> str:
    return secrets.token_hex(8)


def new_token() -> str:
    return "rlo_" + secrets.token_urlsafe(32)


def fingerprint(text: str) -> str:
    """Tokens are random and long, so a plain hash is enough."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def get_campaign(connection: Connection, id_: str, *, lock: bool = False) -> CampaignRow | None:
    row = connection.execute(_LOCKED_CAMPAIGN if lock else _CAMPAIGN, {"id": id_}).first()
    return CampaignRow._make(row) if row else None


def all_campaigns(connection: Connection) -> list[CampaignRow]:
    rows = connection.execute(select(campaigns).order_by(campaigns.c.created_at, campaigns.c.id))
    return [CampaignRow._make(row) for row in rows]


def add_campaign(connection: Connection, campaign: CampaignRow) -> None:
    connection.execute(insert(campaigns), campaign._asdict())


def erase_campaign(connection: Connection, id_: str) -> None:
    # The event table's trigger lets rows go only once their campaign has.
    connection.execute(delete(campaigns).where(campaigns.c.id == id_))
    for table in metadata.tables.values():
        if table is not campaigns:
            connection.execute(delete(table).where(table.c.campaign == id_))


def add_member(connection: Connection, campaign: str, member: Member, at: str) -> str:
    """Returns the member's token, which is not kept."""
    token = new_token()
    row = {"campaign": campaign, "token_hash": fingerprint(token), "created_at": at}
    connection.execute(insert(members), row | _member_columns(member))
    return token


def update_member(connection: Connection, campaign: str, member: Member) -> None:
    connection.execute(update(members).where(*_that(campaign, member.id)), _member_columns(member))


def renew_token(connection: Connection, campaign: str, id_: str) -> str:
    token = new_token()
    renewal = update(members).where(*_that(campaign, id_))
    connection.execute(renewal, {"token_hash": fingerprint(token)})
    return token


def remove_member(connection: Connection, campaign: str, id_: str) -> None:
    connection.execute(delete(members).where(*_that(campaign, id_)))


def opened_by(
    connection: Connection, campaign: str, token: str
) -> tuple[CampaignRow, Member] | None:
    """The campaign, and whose token that is."""
    row = connection.execute(
        _SEAT, {"campaign": campaign, "token_hash": fingerprint(token)}
    ).first()
    return (CampaignRow._make(row[len(Member._fields) :]), member_from(row)) if row else None


def member_by_id(connection: Connection, campaign: str, id_: str) -> Member | None:
    row = connection.execute(select(members).where(*_that(campaign, id_))).first()
    return member_from(row) if row else None


def all_members(connection: Connection, campaign: str) -> list[Member]:
    in_order = _MEMBERS.order_by(members.c.created_at, members.c.id)
    return [member_from(row) for row in connection.execute(in_order, {"campaign": campaign})]


def bound_key(connection: Connection, campaign: str, key_hash: str) -> tuple[str, int] | None:
    """The request that a key was first accepted with, and its entry."""
    row = connection.execute(_KEY, {"campaign": campaign, "key_hash": key_hash}).first()
    return (row[0], row[1]) if row else None


def bind_key(
    connection: Connection, campaign: str, key_hash: str, request_hash: str, seq: int
) -> None:
    row = {"campaign": campaign, "key_hash": key_hash, "request_hash": request_hash, "seq": seq}
    connection.execute(_BIND_KEY, row)


def _that(campaign: str, id_: str) -> tuple[Any, Any]:
    return members.c.campaign == campaign, members.c.id == id_


def _member_columns(member: Member) -> dict[str, Any]:
    return member._asdict() | {"characters": msgspec.json.encode(member.characters).decode()}


def member_from(row: Row[Any]) -> Member:
    return Member(row.id, row.name, row.role, msgspec.json.decode(row.characters), row.external_id)
