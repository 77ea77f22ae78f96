"""Brings a database's schema up to date, once, however many processes start together."""

from __future__ import annotations

from pathlib import Path

from sqlalchemy import Connection

from domain.errors import Unavailable
from domain.language.text import Text
from infrastructure.database.engine import Database

LATEST = "0007"
MIGRATIONS = Path(__file__).parent / "migrations"
_LOCK = 0x526F756C

_NEWER = Text(
    fr="Cette base de données (schéma {found}) vient d'une version plus récente de Rouleau.",
    en="This database (schema {found}) comes from a newer release of Rouleau: upgrade Rouleau.",
)


def migrate(database: Database) -> None:
    with database.read() as connection:
        found = _revision(database, connection)
    if _is_behind(found):
        with database.write() as connection:
            _lock_schema(database, connection)
            if _is_behind(_revision(database, connection)):
                _upgrade(connection)
    database.revision = LATEST


def _is_behind(found: str | None) -> bool:
    if found and found > LATEST:
        raise Unavailable(_NEWER(found=found))
    return found != LATEST


def _lock_schema(database: Database, connection: Connection) -> None:
    """Waits for other migrations and for the writes under way, as SQLite's one lock does."""
    if not database.is_sqlite:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
        if _revision(database, connection):
            connection.exec_driver_sql("LOCK TABLE alembic_version")


def _revision(database: Database, connection: Connection) -> str | None:
    exists = (
        "SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"
        if database.is_sqlite
        else "SELECT 1 FROM pg_tables"
        " WHERE tablename = 'alembic_version' AND schemaname = current_schema()"
    )
    if not connection.exec_driver_sql(exists).scalar():
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _upgrade(connection: Connection) -> None:
    # Alembic is slow to import, and is seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
