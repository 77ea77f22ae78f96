"""A campaign's time zone, and the idempotency keys of requests that give a token."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("campaigns", Column("timezone", Text))
    op.add_column("members", Column("token_salt", Text))
    op.create_table(
        "token_keys",
        Column("campaign", Text, primary_key=True),
        Column("key_hash", Text, primary_key=True),
        Column("request_hash", Text, nullable=False),
        Column("member", Text, nullable=False),
        Column("created_at", Text, nullable=False),
    )
