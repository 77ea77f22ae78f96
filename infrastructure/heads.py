"""Campaign heads: the last entry and the members of many campaigns, for live streams to poll."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from infrastructure.campaigns import CampaignRow
from infrastructure.database.connection import pages
from infrastructure.database.schema import campaigns, members
from infrastructure.members import Member, member_from

_CAMPAIGNS = select(campaigns).where(campaigns.c.id.in_(bindparam("ids", expanding=True)))
_MEMBERS = select(members).where(members.c.campaign.in_(bindparam("ids", expanding=True)))


class CampaignHead(NamedTuple):
    campaign: CampaignRow
    members: dict[str, Member]
    token_hashes: dict[str, str]


def select_heads(connection: Connection, ids: Sequence[str]) -> dict[str, CampaignHead]:
    """Members are read last, so one who was removed before an entry never comes with it."""
    found: dict[str, CampaignHead] = {}
    for page in pages(ids):
        for row in connection.execute(_CAMPAIGNS, {"ids": page}):
            found[row.id] = CampaignHead(CampaignRow._make(row), {}, {})
        for row in connection.execute(_MEMBERS, {"ids": page}):
            if head := found.get(row.campaign):
                head.members[row.id] = member_from(row)
                head.token_hashes[row.id] = row.token_hash
    return found
