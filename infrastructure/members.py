"""The member repository: who belongs to a campaign, and the hashes of their tokens."""

from __future__ import annotations

import hashlib
import secrets
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from domain.visibility.disclosures import Author, Role
from infrastructure.campaigns import CampaignRow
from infrastructure.database.schema import campaigns, members

_MEMBERS = select(members).where(members.c.campaign == bindparam("campaign"))
_BY_TOKEN = (
    select(*(members.c[name] for name in ("id", "name", "role", "characters", "external_id")))
    .add_columns(*campaigns.c)
    .where(campaigns.c.id == bindparam("campaign"), members.c.campaign == campaigns.c.id)
    .where(members.c.token_hash == bindparam("token_hash"))
)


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


def add_member(connection: Connection, campaign: str, member: Member, at: str) -> str:
    """Returns the member's token, which is not kept."""
    token = new_token()
    row = {"campaign": campaign, "token_hash": fingerprint(token), "created_at": at}
    connection.execute(insert(members), row | _member_columns(member))
    return token


def update_member(connection: Connection, campaign: str, member: Member) -> None:
    connection.execute(update(members).where(*_by_id(campaign, member.id)), _member_columns(member))


def renew_token(connection: Connection, campaign: str, id_: str) -> str:
    token = new_token()
    renewal = update(members).where(*_by_id(campaign, id_))
    connection.execute(renewal, {"token_hash": fingerprint(token)})
    return token


def remove_member(connection: Connection, campaign: str, id_: str) -> None:
    connection.execute(delete(members).where(*_by_id(campaign, id_)))


def member_by_token(
    connection: Connection, campaign: str, token: str
) -> tuple[CampaignRow, Member] | None:
    """The campaign, and whose token that is."""
    row = connection.execute(
        _BY_TOKEN, {"campaign": campaign, "token_hash": fingerprint(token)}
    ).first()
    return (CampaignRow._make(row[len(Member._fields) :]), member_from(row)) if row else None


def member_by_id(connection: Connection, campaign: str, id_: str) -> Member | None:
    row = connection.execute(select(members).where(*_by_id(campaign, id_))).first()
    return member_from(row) if row else None


def all_members(connection: Connection, campaign: str) -> list[Member]:
    in_order = _MEMBERS.order_by(members.c.created_at, members.c.id)
    return [member_from(row) for row in connection.execute(in_order, {"campaign": campaign})]


def _by_id(campaign: str, id_: str) -> tuple[Any, Any]:
    return members.c.campaign == campaign, members.c.id == id_


def _member_columns(member: Member) -> dict[str, Any]:
    return member._asdict() | {"characters": msgspec.json.encode(member.characters).decode()}


def member_from(row: Row[Any]) -> Member:
    return Member(row.id, row.name, row.role, msgspec.json.decode(row.characters), row.external_id)
