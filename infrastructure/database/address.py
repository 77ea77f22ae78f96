"""Reads a database's address: a file's path, or a URL."""

from __future__ import annotations

import os
import re

from sqlalchemy import URL, exc, make_url

from domain.errors import Invalid
from domain.language.text import Text

_BAD_URL = Text(
    fr="L'adresse de la base doit être un fichier, sqlite:///fichier ou postgresql://…",
    en="The database must be a file's path, sqlite:///path or postgresql://…",
)
# One letter before the colon is a Windows drive.
_SCHEME = re.compile(r"\s*[\w+-]{2,}://")
_NO_QUERY = re.compile(r"\?(?!\w+=)")


def parse_address(address: str) -> URL:
    """A path is taken letter for letter, and made absolute."""
    if not _SCHEME.match(address):
        return _file(address)
    if address.startswith("sqlite"):
        address = _NO_QUERY.sub("%3F", address)
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        raise Invalid(_BAD_URL()) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise Invalid(_BAD_URL())
    return _file(url.database or "")


def without_password(url: URL) -> str:
    """The file's path, or a URL that PostgreSQL's own programs take."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    kept = {name: value for name, value in url.query.items() if "password" not in name}
    bare = URL.create("postgresql", url.username, None, url.host, url.port, url.database, kept)
    # libpq reads a plus as itself, not as a space.
    start, mark, query = bare.render_as_string().partition("?")
    return start + mark + query.replace("+", "%20")


def _file(path: str) -> URL:
    if path in ("", ":memory:"):
        raise Invalid(_BAD_URL())
    # SQLite keeps its other files beside the one that a symbolic link leads to.
    return URL.create("sqlite", database=os.path.realpath(os.path.expanduser(path)))
