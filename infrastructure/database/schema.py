"""The schema. Every key but the feed's starts with the campaign's id, so a cluster can shard."""

from __future__ import annotations

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
)

metadata = MetaData()


def _key(name: str, type_: Any = Text) -> Column[Any]:
    return Column(name, type_, primary_key=True, autoincrement=False)


def _required(name: str, type_: Any = Text) -> Column[Any]:
    return Column(name, type_, nullable=False)


# The only truth. One row holds an entry and its events; triggers keep it from changing.
events = Table(
    "events",
    metadata,
    _key("campaign"),
    _key("seq", Integer),
    _required("table_part"),
    _required("sealed_part"),
    _required("hash"),
)
RECORD = [events.c[name] for name in ("seq", "table_part", "sealed_part", "hash")]

# Not in the log, and not to be made again from it.
campaigns = Table(
    "campaigns",
    metadata,
    _key("id"),
    _required("name"),
    _required("system"),
    _required("language"),
    _required("created_at"),
    _required("last_seq", Integer),
    _required("last_hash"),
    _required("dice_secret"),
    Column("positions", Text, nullable=False, server_default="{}"),
    Column("timezone", Text),
    Column("external_id", Text),
    Column("origin", Text),
    Column("frozen", Boolean, nullable=False, server_default=false()),
    Column("quota_mb", Double),
    Column("size", BigInteger, nullable=False, server_default="0"),
    Column("last_activity", Text, nullable=False, server_default=""),
    Index("campaigns_by_age", "created_at", "id"),
    # A sharded table can have no unique index without its key, so a named lock keeps it unique.
    Index("campaigns_by_external_id", "external_id"),
    Index("campaigns_by_origin", "origin"),
)
members = Table(
    "members",
    metadata,
    _key("campaign"),
    _key("id"),
    _required("name"),
    _required("role"),
    _required("characters"),
    Column("external_id", Text),
    _required("token_hash"),
    _required("created_at"),
    # With the idempotency key that made the member, it gives their token until its first use.
    Column("token_salt", Text),
    Index("members_by_token", "campaign", "token_hash", unique=True),
)
idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    _key("campaign"),
    _key("key_hash"),
    _required("request_hash"),
    _required("seq", Integer),
)
token_keys = Table(
    "token_keys",
    metadata,
    _key("campaign"),
    _key("key_hash"),
    _required("request_hash"),
    _required("member"),
    _required("created_at"),
    Index("token_keys_by_hash", "key_hash"),
)

# A campaign that is being copied in, with the time of its latest step.
arrivals = Table("arrivals", metadata, _key("campaign"), _required("at", Double))

# The feed across campaigns. It has no column named `campaign`, since it is not to be sharded.
feed = Table(
    "feed",
    metadata,
    _key("position", BigInteger),
    _required("tag"),
    _required("campaign_id"),
    _required("created_at"),
    _required("first_seq", Integer),
    _required("last_seq", Integer),
    Index("feed_by_campaign", "campaign_id"),
)
# How far the relay has put each campaign in the feed, and the erasures that it has yet to put.
feed_heads = Table(
    "feed_heads", metadata, _key("campaign"), _key("created_at"), _required("seq", Integer)
)
erasures = Table("erasures", metadata, _key("campaign"), _key("created_at"))
FEED = (feed, feed_heads, erasures)

# Projections. The audit log: how each entry stands, and the streams that it touches or names.
log = Table(
    "log",
    metadata,
    _key("campaign"),
    _key("seq", Integer),
    _required("anchor", Integer),
    _required("type"),
    _required("is_play", Boolean),
    _required("status"),
    Column("undone_by", Integer),
    Column("session", Integer),
    Column("encounter", Integer),
    _required("audience"),
    _required("author"),
    Column("hidden_with", Integer),
    _required("words"),
    _required("table_words"),
    Column("standing", Text),
    Column("listeners", Text),
)


def _sparse(name: str, column: str, where: Any) -> Index:
    """An index that ordinary commands do not pay for.

    The migration makes it partial on PostgreSQL too: saying so here would import that dialect.
    """
    columns = (log.c.campaign, log.c[column], log.c.seq)
    return Index(name, *columns, sqlite_where=where)


_sparse("log_slipped", "anchor", log.c.anchor < log.c.seq)
_sparse("log_undone", "undone_by", log.c.undone_by.is_not(None))
_sparse("log_hidden_with", "hidden_with", log.c.hidden_with.is_not(None))
Index("log_by_session", log.c.campaign, log.c.session, log.c.seq)

streams = Table(
    "streams",
    metadata,
    _key("campaign"),
    _key("stream"),
    _key("seq", Integer),
    Column("version", Integer),
    _required("public", Boolean),
    sqlite_with_rowid=False,
)

# The sheets: each state that an aggregate has had in a snapshot, and the manifests that name them.
aggregate_states = Table(
    "aggregate_states", metadata, _key("campaign"), _key("digest"), _required("state")
)
snapshots = Table(
    "snapshots",
    metadata,
    _key("campaign"),
    _key("seq", Integer),
    _required("manifest"),
    _required("is_whole", Boolean),
    Column("disclosures", Text),
)
corrected_snapshots = Table(
    "corrected_snapshots",
    metadata,
    _key("campaign"),
    _key("position", Integer),
    _required("manifest"),
)

# Every rollup projection. `for_table` is null where the table sees the same as the GM.
rollups = Table(
    "rollups",
    metadata,
    _key("campaign"),
    _key("projection"),
    _key("block", Integer),
    _key("key"),
    _required("for_gm"),
    Column("for_table", Text),
    Index("rollups_by_key", "campaign", "projection", "key", "block"),
)
# The entries, by `seq`, whose reveal would change the table's side of a block.
rollup_secrets = Table(
    "rollup_secrets",
    metadata,
    _key("campaign"),
    _key("projection"),
    _key("block", Integer),
    _key("seq", Integer),
    Index("rollup_secrets_by_seq", "campaign", "seq"),
)

PROJECTIONS = (
    log,
    streams,
    aggregate_states,
    snapshots,
    corrected_snapshots,
    rollups,
    rollup_secrets,
)
HISTORY = (events, idempotency_keys, *PROJECTIONS)
"""All that recording an entry writes, but for the campaign's row."""
