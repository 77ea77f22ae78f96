"""Whom each whisper is for. No earlier entry is one, so the log needs no rebuilding."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("log", Column("listeners", Text))
