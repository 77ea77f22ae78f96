"""Backing the whole database up. It opens no `Store`, which would migrate it first."""

from __future__ import annotations

from pathlib import Path

from domain.errors import Invalid, NotFound
from domain.language.text import Text
from infrastructure.database.address import parse_address
from infrastructure.database.backup import copy_database

__all__ = ["copy_database", "file_to_copy"]

_NO_DATABASE = Text(
    fr="Il n'y a pas de base de données à sauvegarder en {path} : indiquez-la avec --db.",
    en="There is no database to back up at {path}: name it with --db.",
)
_ITSELF = Text(
    fr="{path} est un fichier de la base elle-même : choisissez un autre nom.",
    en="{path} is one of the database's own files: choose another name.",
)
_OWN_FILES = ("", "-wal", "-shm", "-journal", "-vacuum", "-checkpoint")


def file_to_copy(address: str, target: Path) -> Path | None:
    """The SQLite file at that address, once it is known to be there. None for PostgreSQL."""
    url = parse_address(address)
    if url.get_backend_name() != "sqlite":
        return None
    source = Path(str(url.database))
    if not source.is_file() or not source.stat().st_size:
        raise NotFound(_NO_DATABASE(path=str(source)))
    for own in (Path(f"{source}{ending}") for ending in _OWN_FILES):
        if own == target.resolve() or (own.exists() and target.exists() and own.samefile(target)):
            raise Invalid(_ITSELF(path=str(target)))
    return source
