"""The event table and its guards, members, idempotency keys and the projections."""

from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, Integer, Text, text

revision = "0001"
down_revision = None

_REFUSAL = "'events are immutable'"
_GUARDS = {
    "sqlite": [
        f"""CREATE TRIGGER events_no_update BEFORE UPDATE ON events
            BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
        f"""CREATE TRIGGER events_no_delete BEFORE DELETE ON events
            WHEN EXISTS (SELECT 1 FROM campaigns WHERE id = OLD.campaign)
            BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
        # INSERT OR REPLACE deletes without firing delete triggers, by key or by rowid.
        f"""CREATE TRIGGER events_no_replace BEFORE INSERT ON events
            WHEN EXISTS (SELECT 1 FROM events WHERE campaign = NEW.campaign AND seq = NEW.seq)
              OR EXISTS (SELECT 1 FROM events WHERE rowid = NEW.rowid)
            BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
    ],
    "postgresql": [
        f"""CREATE FUNCTION guard_events() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
              IF TG_OP = 'DELETE' THEN
                IF NOT EXISTS (SELECT 1 FROM campaigns WHERE id = OLD.campaign) THEN
                  RETURN OLD;
                END IF;
              END IF;
              RAISE EXCEPTION {_REFUSAL} USING ERRCODE = 'integrity_constraint_violation';
            END $$""",
        """CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE ON events
            FOR EACH ROW EXECUTE FUNCTION guard_events()""",
        """CREATE TRIGGER events_no_truncate BEFORE TRUNCATE ON events
            FOR EACH STATEMENT EXECUTE FUNCTION guard_events()""",
    ],
}


def _create(name: str, key: list[str], required: list[str], *optional: str, **options: Any) -> None:
    numbers = {"seq", "anchor", "last_seq", "undone_by", "session", "encounter", "hidden_with"}
    types: dict[str, Any] = dict.fromkeys([*numbers, "version"], Integer)
    types |= dict.fromkeys(["is_play", "public"], Boolean)
    columns = [
        Column(
            column,
            types.get(column, Text),
            primary_key=column in key,
            autoincrement=False,
            nullable=column in optional,
        )
        for column in (*key, *required, *optional)
    ]
    op.create_table(name, *columns, **options)


def upgrade() -> None:
    _create("events", ["campaign", "seq"], ["table_part", "sealed_part", "hash"])
    _create(
        "campaigns",
        ["id"],
        ["name", "system", "language", "created_at", "last_seq", "last_hash", "dice_secret"],
    )
    _create(
        "members",
        ["campaign", "id"],
        ["name", "role", "characters", "token_hash", "created_at"],
        "external_id",
    )
    _create("idempotency_keys", ["campaign", "key_hash"], ["request_hash", "seq"])
    _create(
        "log",
        ["campaign", "seq"],
        ["anchor", "type", "is_play", "status", "audience", "author", "words", "table_words"],
        *("undone_by", "session", "encounter", "hidden_with", "standing"),
    )
    _create(
        "streams", ["campaign", "stream", "seq"], ["public"], "version", sqlite_with_rowid=False
    )
    _create("sheets", ["campaign", "seq"], ["world", "minutes"])
    _create("checkpoints", ["campaign", "anchor"], ["world"])
    _create("chapters", ["campaign", "anchor"], ["guards", "for_gm"], "for_table")
    _create("trails", ["campaign", "anchor", "who"], ["for_gm"], "for_table")

    op.create_index("trails_by_who", "trails", ["campaign", "who", "anchor"])
    op.create_index("members_by_token", "members", ["campaign", "token_hash"], unique=True)
    op.create_index("log_by_session", "log", ["campaign", "session", "seq"])
    for name, column, where in (
        ("log_slipped", "anchor", text("anchor < seq")),
        ("log_undone", "undone_by", text("undone_by IS NOT NULL")),
        ("log_hidden_with", "hidden_with", text("hidden_with IS NOT NULL")),
    ):
        columns = ["campaign", column, "seq"]
        op.create_index(name, "log", columns, sqlite_where=where, postgresql_where=where)
    for guard in _GUARDS[op.get_bind().dialect.name]:
        op.execute(guard)
