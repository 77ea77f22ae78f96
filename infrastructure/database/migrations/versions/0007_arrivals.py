"""The campaigns that are being copied in, and whose rows do not count yet."""

from alembic import op
from sqlalchemy import Column, Double, Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "arrivals", Column("campaign", Text, primary_key=True), Column("at", Double, nullable=False)
    )
