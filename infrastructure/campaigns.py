"""The campaign repository: each campaign's row, which holds its settings and its log's head."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, tuple_, update

from domain.language.text import Language
from infrastructure.database.connection import PAGE, CampaignConnection
from infrastructure.database.driver import run_on_driver
from infrastructure.database.schema import FEED, campaigns, erasures, metadata

_CAMPAIGN = select(campaigns).where(campaigns.c.id == bindparam("id"))
_LOCKED_CAMPAIGN = _CAMPAIGN.with_for_update(key_share=True)
_MOVE_HEAD = (
    "UPDATE {schema}campaigns SET last_seq = :seq, last_hash = :hash, dice_secret = :secret,"
    " positions = :positions, size = :size, last_activity = :last_activity WHERE id = :id"
)


class CampaignRow(NamedTuple):
    """`dice_secret` is for the next entry's dice. `positions` is each projection's, as JSON.

    `origin` is the id of a fork's first ancestor. `size` is the bytes of its stored records.
    """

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
    external_id: str | None = None
    origin: str | None = None
    frozen: bool = False
    quota_mb: float | None = None
    size: int = 0
    last_activity: str = ""

    @classmethod
    def from_driver(cls, values: Sequence[object]) -> CampaignRow:
        """SQLite has no booleans."""
        row = cls._make(values)
        return row._replace(frozen=bool(row.frozen))


def get_campaign(connection: Connection, id_: str, *, lock: bool = False) -> CampaignRow | None:
    rows = run_on_driver(connection, _LOCKED_CAMPAIGN if lock else _CAMPAIGN, {"id": id_})
    return CampaignRow.from_driver(rows[0]) if rows else None


def all_campaigns(connection: Connection) -> list[CampaignRow]:
    rows = connection.execute(select(campaigns).order_by(campaigns.c.created_at, campaigns.c.id))
    return [CampaignRow._make(row) for row in rows]


def campaigns_after(
    connection: Connection, created_at: str, id_: str, external_id: str | None = None
) -> Iterator[CampaignRow]:
    """Oldest first, a page at a time."""
    age = campaigns.c.created_at, campaigns.c.id
    wanted = select(campaigns).order_by(*age).limit(PAGE)
    if external_id is not None:
        wanted = wanted.where(campaigns.c.external_id == external_id)
    while rows := connection.execute(wanted.where(tuple_(*age) > (created_at, id_))).all():
        yield from map(CampaignRow._make, rows)
        created_at, id_ = rows[-1].created_at, rows[-1].id


def count_campaigns(connection: Connection, **equal: str) -> int:
    return connection.scalar(select(func.count()).select_from(campaigns).filter_by(**equal)) or 0


def add_campaign(connection: Connection, campaign: CampaignRow) -> None:
    connection.execute(insert(campaigns), campaign._asdict())


def update_campaign(connection: Connection, id_: str, **settings: object) -> None:
    connection.execute(update(campaigns).where(campaigns.c.id == id_), settings)


def move_head(db: CampaignConnection, **head: object) -> None:
    """Sent in one trip with the rows that wait to be inserted."""
    db.flush(_MOVE_HEAD, id=db.campaign, seq=db.last, **head)


def erase_campaign(connection: Connection, campaign: CampaignRow) -> None:
    """Only its id is left, for the feed, whose relay clears its own tables."""
    # The event table's trigger lets rows go only once their campaign has.
    connection.execute(delete(campaigns).where(campaigns.c.id == campaign.id))
    for table in metadata.tables.values():
        if table not in (campaigns, *FEED):
            connection.execute(delete(table).where(table.c.campaign == campaign.id))
    connection.execute(
        insert(erasures), {"campaign": campaign.id, "created_at": campaign.created_at}
    )
