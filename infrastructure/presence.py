"""How far many campaigns have got, and who sits at them, in two queries."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from infrastructure.database.schema import campaigns, members
from infrastructure.registry import CampaignRow, Member, member_from

_AT_ONCE = 500
_CAMPAIGNS = select(campaigns).where(campaigns.c.id.in_(bindparam("ids", expanding=True)))
_MEMBERS = select(members).where(members.c.campaign.in_(bindparam("ids", expanding=True)))


class Presence(NamedTuple):
    campaign: CampaignRow
    members: dict[str, Member]
    token_hashes: dict[str, str]


def presences(connection: Connection, ids: Sequence[str]) -> dict[str, Presence]:
    """Members are read last: whoever was turned out before an entry is missing beside it."""
    found: dict[str, Presence] = {}
    for start in range(0, len(ids), _AT_ONCE):
        some = {"ids": ids[start : start + _AT_ONCE]}
        for row in connection.execute(_CAMPAIGNS, some):
            found[row.id] = Presence(CampaignRow._make(row), {}, {})
        for row in connection.execute(_MEMBERS, some):
            if presence := found.get(row.campaign):
                presence.members[row.id] = member_from(row)
                presence.token_hashes[row.id] = row.token_hash
    return found
