"""Copies an SQLite database while it is in use, whatever its schema's revision."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, NullPool, create_engine

from domain.errors import Unavailable
from domain.language.text import Text
from infrastructure.database.engine import TIMEOUT

_DAMAGED = Text(
    fr="La copie n'est pas saine, et n'a pas été gardée : {cause}",
    en="The copy is not sound, and was not kept: {cause}",
)
_GAP = Text(
    fr="il manque des entrées à la campagne {id}.", en="campaign {id} is missing some entries."
)
_INCOMPLETE = (
    "SELECT id FROM campaigns WHERE last_seq <> (SELECT count(*) FROM events WHERE campaign = id)"
)


class Copied(NamedTuple):
    campaigns: int
    entries: int


def copy_database(source: Path, copy: Path) -> Copied:
    """Fills an empty file from one moment. SQLite's `.backup` starts again at each write."""
    url = URL.create("sqlite", database=str(source))
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": TIMEOUT})
    with engine.connect() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(copy),))
    with create_engine(url.set(database=str(copy)), poolclass=NullPool).connect() as connection:
        run = connection.exec_driver_sql
        if (verdict := run("PRAGMA integrity_check(1)").scalar()) != "ok":
            raise Unavailable(_DAMAGED(cause=verdict))
        if incomplete := run(_INCOMPLETE).scalar():
            raise Unavailable(_DAMAGED(cause=_GAP(id=incomplete)))
        return Copied(*run("SELECT count(*), coalesce(sum(last_seq), 0) FROM campaigns").one())
