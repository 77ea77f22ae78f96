"""Lets a redaction blank the two texts of an entry. Any other update is still refused."""

from alembic import op

revision = "0006"
down_revision = "0005"

_REFUSAL = "'events are immutable'"


def _stays_or_is_blanked(part: str) -> str:
    """A blanked text starts with its first digest, which it keeps if it is blanked again."""
    opening = """'{"first_digest":"'"""
    return f"""(NEW.{part} = OLD.{part} OR (
        substr(NEW.{part}, 1, 17) = {opening} AND (
          substr(OLD.{part}, 1, 17) <> {opening}
          OR substr(NEW.{part}, 1, 81) = substr(OLD.{part}, 1, 81))))"""


# The campaign's head moves at the commit, so only the transaction of a redaction finds that row.
_IS_REDACTION = f"""
    NEW.campaign = OLD.campaign AND NEW.seq = OLD.seq AND NEW.hash = OLD.hash
    AND {_stays_or_is_blanked("table_part")} AND {_stays_or_is_blanked("sealed_part")}
    AND EXISTS (
      SELECT 1 FROM campaigns JOIN log ON log.campaign = campaigns.id
      WHERE campaigns.id = OLD.campaign AND OLD.seq <= campaigns.last_seq
        AND log.seq = campaigns.last_seq + 1 AND log.type = 'redact')"""

_GUARDS = {
    "sqlite": [
        "DROP TRIGGER events_no_update",
        f"""CREATE TRIGGER events_no_update BEFORE UPDATE ON events
            WHEN NOT (NEW.rowid = OLD.rowid AND {_IS_REDACTION})
            BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION guard_events() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
              IF TG_OP = 'DELETE' THEN
                IF NOT EXISTS (SELECT 1 FROM campaigns WHERE id = OLD.campaign) THEN
                  RETURN OLD;
                END IF;
              ELSIF TG_OP = 'UPDATE' THEN
                IF {_IS_REDACTION} THEN
                  RETURN NEW;
                END IF;
              END IF;
              RAISE EXCEPTION {_REFUSAL} USING ERRCODE = 'integrity_constraint_violation';
            END $$""",
    ],
}


def upgrade() -> None:
    for guard in _GUARDS[op.get_bind().dialect.name]:
        op.get_bind().exec_driver_sql(guard)
