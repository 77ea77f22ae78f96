"""The member repository: who belongs to a campaign, and the hashes of their tokens."""

from __future__ import annotations

import hashlib
import hmac
import secrets
from base64 import urlsafe_b64encode
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from domain.visibility.disclosures import Author, Role
from domain.world import AnyWorld
from infrastructure.campaigns import CampaignRow
from infrastructure.database.driver import run_on_driver
from infrastructure.database.schema import campaigns, members

_TOKEN_PREFIX = "rlo_"
_MEMBERS = select(members).where(members.c.campaign == bindparam("campaign"))
_BY_TOKEN = (
    select(*(members.c[name] for name in ("id", "name", "role", "characters", "external_id")))
    .add_columns(members.c.token_salt, *campaigns.c)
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

    def characters_in(self, world: AnyWorld) -> list[str]:
        """Those of their characters whose creation still counts."""
        return [
            id_
            for id_, created in self.characters.items()
            if id_ in world.characters and world.characters[id_].created == created
        ]


class TokenHolder(NamedTuple):
    """`is_repeatable` while a retry of the request that gave the token could give it again."""

    campaign: CampaignRow
    member: Member
    is_repeatable: bool


def new_id() -> str:
    return secrets.token_hex(8)


def new_token() -> str:
    return _TOKEN_PREFIX + secrets.token_urlsafe(32)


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
    connection.execute(renewal, {"token_hash": fingerprint(token), "token_salt": None})
    return token


def issue_repeatable_token(connection: Connection, campaign: str, id_: str, key: str) -> str:
    """Gives the member a token that `key` can work out again. Neither of the two is kept."""
    salt = secrets.token_hex(32)
    token = _derived_token(key, salt)
    renewal = update(members).where(*_by_id(campaign, id_))
    connection.execute(renewal, {"token_hash": fingerprint(token), "token_salt": salt})
    return token


def repeat_token(connection: Connection, campaign: str, id_: str, key: str) -> str | None:
    """None once the token has been used, replaced or revoked."""
    salt = connection.scalar(select(members.c.token_salt).where(*_by_id(campaign, id_)))
    return _derived_token(key, salt) if salt else None


def mark_token_used(connection: Connection, campaign: str, id_: str) -> None:
    connection.execute(update(members).where(*_by_id(campaign, id_)), {"token_salt": None})


def _derived_token(key: str, salt: str) -> str:
    digest = hmac.digest(salt.encode(), key.encode("utf-8", "surrogatepass"), "sha256")
    return _TOKEN_PREFIX + urlsafe_b64encode(digest).decode().rstrip("=")


def remove_member(connection: Connection, campaign: str, id_: str) -> None:
    connection.execute(delete(members).where(*_by_id(campaign, id_)))


def member_by_token(connection: Connection, campaign: str, token: str) -> TokenHolder | None:
    wanted = {"campaign": campaign, "token_hash": fingerprint(token)}
    if not (rows := run_on_driver(connection, _BY_TOKEN, wanted)):
        return None
    id_, name, role, characters, external_id, salt, *found = rows[0]
    member = Member(id_, name, role, msgspec.json.decode(characters), external_id)
    return TokenHolder(CampaignRow.from_driver(found), member, salt is not None)


def member_by_id(connection: Connection, campaign: str, id_: str) -> Member | None:
    row = connection.execute(select(members).where(*_by_id(campaign, id_))).first()
    return member_from(row) if row else None


def members_by_external_id(connection: Connection, campaign: str, external_id: str) -> list[Member]:
    wanted = _MEMBERS.where(members.c.external_id == external_id)
    return [member_from(row) for row in connection.execute(wanted, {"campaign": campaign})]


def all_members(connection: Connection, campaign: str) -> list[Member]:
    in_order = _MEMBERS.order_by(members.c.created_at, members.c.id)
    return [member_from(row) for row in connection.execute(in_order, {"campaign": campaign})]


def _by_id(campaign: str, id_: str) -> tuple[Any, Any]:
    return members.c.campaign == campaign, members.c.id == id_


def _member_columns(member: Member) -> dict[str, Any]:
    return member._asdict() | {"characters": msgspec.json.encode(member.characters).decode()}


def member_from(row: Row[Any]) -> Member:
    return Member(row.id, row.name, row.role, msgspec.json.decode(row.characters), row.external_id)
