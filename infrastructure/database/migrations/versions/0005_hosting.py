"""What a host manages of each campaign, and the tables of the feed across campaigns."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Text, false

revision = "0005"
down_revision = "0004"

_SIZE_OF_RECORD = {
    "sqlite": "length(CAST(table_part AS BLOB)) + length(CAST(sealed_part AS BLOB))",
    "postgresql": "octet_length(table_part) + octet_length(sealed_part)",
}
_TIME_OF_RECORD = {
    "sqlite": "json_extract(table_part, '$.at')",
    "postgresql": "CAST(table_part AS json) ->> 'at'",
}


def upgrade() -> None:
    for column in (
        Column("external_id", Text),
        Column("origin", Text),
        Column("frozen", Boolean, nullable=False, server_default=false()),
        Column("quota_mb", Double),
        Column("size", BigInteger, nullable=False, server_default="0"),
        Column("last_activity", Text, nullable=False, server_default=""),
    ):
        op.add_column("campaigns", column)
    dialect = op.get_bind().dialect.name
    own_records = "FROM events WHERE events.campaign = campaigns.id"
    size = f"(SELECT sum({_SIZE_OF_RECORD[dialect]}) {own_records})"
    time = f"(SELECT {_TIME_OF_RECORD[dialect]} {own_records} AND seq = campaigns.last_seq)"
    op.execute(
        f"UPDATE campaigns SET size = coalesce({size}, 0),"
        f" last_activity = coalesce({time}, created_at)"
    )
    op.create_index("campaigns_by_age", "campaigns", ["created_at", "id"])
    op.create_index("campaigns_by_external_id", "campaigns", ["external_id"])
    op.create_index("campaigns_by_origin", "campaigns", ["origin"])
    op.create_index("token_keys_by_hash", "token_keys", ["key_hash"])

    op.create_table(
        "feed",
        Column("position", BigInteger, primary_key=True, autoincrement=False),
        Column("tag", Text, nullable=False),
        Column("campaign_id", Text, nullable=False),
        Column("created_at", Text, nullable=False),
        Column("first_seq", Integer, nullable=False),
        Column("last_seq", Integer, nullable=False),
    )
    op.create_index("feed_by_campaign", "feed", ["campaign_id"])
    for name, *others in (("feed_heads", Column("seq", Integer, nullable=False)), ("erasures",)):
        key = (Column(column, Text, primary_key=True) for column in ("campaign", "created_at"))
        op.create_table(name, *key, *others)
