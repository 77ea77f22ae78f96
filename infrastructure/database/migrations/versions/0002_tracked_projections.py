"""Snapshots of what changed, shared tables for rollups, and each projection's position.

Only projections are dropped. A campaign has no position yet, so it is rebuilt when first opened.
"""

from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, Integer, Text

revision = "0002"
down_revision = "0001"


def _key(name: str, type_: Any = Text) -> Column[Any]:
    return Column(name, type_, primary_key=True, autoincrement=False)


def _required(name: str, type_: Any = Text) -> Column[Any]:
    return Column(name, type_, nullable=False)


def upgrade() -> None:
    for table in ("sheets", "checkpoints", "chapters", "trails"):
        op.drop_table(table)
    op.add_column("campaigns", Column("positions", Text, nullable=False, server_default="{}"))
    op.create_table("aggregate_states", _key("campaign"), _key("digest"), _required("state"))
    op.create_table(
        "snapshots",
        _key("campaign"),
        _key("seq", Integer),
        _required("manifest"),
        _required("is_whole", Boolean),
        Column("disclosures", Text),
    )
    op.create_table(
        "corrected_snapshots", _key("campaign"), _key("position", Integer), _required("manifest")
    )
    op.create_table(
        "rollups",
        _key("campaign"),
        _key("projection"),
        _key("block", Integer),
        _key("key"),
        _required("for_gm"),
        Column("for_table", Text),
    )
    op.create_table(
        "rollup_secrets",
        _key("campaign"),
        _key("projection"),
        _key("block", Integer),
        _key("seq", Integer),
    )
    op.create_index("rollups_by_key", "rollups", ["campaign", "projection", "key", "block"])
    op.create_index("rollup_secrets_by_seq", "rollup_secrets", ["campaign", "seq"])
