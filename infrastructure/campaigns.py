"""The campaign repository: each campaign's row, which holds its settings and its log's head."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from domain.language.text import Language
from infrastructure.database.connection import CampaignConnection
from infrastructure.database.schema import campaigns, metadata

_CAMPAIGN = select(campaigns).where(campaigns.c.id == bindparam("id"))
_LOCKED_CAMPAIGN = _CAMPAIGN.with_for_update(key_share=True)
_MOVE_HEAD = (
    "UPDATE campaigns SET last_seq = :seq, last_hash = :hash, dice_secret = :secret,"
    " positions = :positions WHERE id = :id"
)


class CampaignRow(NamedTuple):
    """`dice_secret` is for the next entry's dice. `positions` is each projection's, as JSON."""

    id: str
    name: str
    system: str
    language: Language
    created_at: str
    last_seq: int
    last_hash: str
    dice_secret: str
    positions: str = "{}"
    timezone: str | None = None


def get_campaign(connection: Connection, id_: str, *, lock: bool = False) -> CampaignRow | None:
    row = connection.execute(_LOCKED_CAMPAIGN if lock else _CAMPAIGN, {"id": id_}).first()
    return CampaignRow._make(row) if row else None


def all_campaigns(connection: Connection) -> list[CampaignRow]:
    rows = connection.execute(select(campaigns).order_by(campaigns.c.created_at, campaigns.c.id))
    return [CampaignRow._make(row) for row in rows]


def add_campaign(connection: Connection, campaign: CampaignRow) -> None:
    connection.execute(insert(campaigns), campaign._asdict())


def update_campaign(connection: Connection, id_: str, **settings: object) -> None:
    connection.execute(update(campaigns).where(campaigns.c.id == id_), settings)


def move_head(db: CampaignConnection, last_hash: str, dice_secret: str, positions: str) -> None:
    """Sent in one trip with the rows that wait to be inserted."""
    head = {"seq": db.last, "hash": last_hash, "secret": dice_secret, "positions": positions}
    db.flush(_MOVE_HEAD, id=db.campaign, **head)


def erase_campaign(connection: Connection, id_: str) -> None:
    # The event table's trigger lets rows go only once their campaign has.
    connection.execute(delete(campaigns).where(campaigns.c.id == id_))
    for table in metadata.tables.values():
        if table is not campaigns:
            connection.execute(delete(table).where(table.c.campaign == id_))
