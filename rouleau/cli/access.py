"""Opening the database, and taking the GM's seat in a campaign."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy.exc import DBAPIError

from domain.errors import Problem, Unavailable
from domain.language.text import Text
from rouleau.application.commands import campaigns
from rouleau.application.principal import Principal, host_principal
from rouleau.application.store import Store
from rouleau.cli.options import address

_CANNOT_USE = Text(
    fr="Impossible d'utiliser la base de données[ {file}] : {cause}",
    en="Cannot use the database[ {file}]: {cause}",
)


@contextmanager
def telling_faults(db: str | None) -> Iterator[None]:
    """The service keeps the driver's words from its clients. Here the reader is the host."""
    try:
        yield
    except (Unavailable, DBAPIError) as fault:
        error = fault.__cause__ if isinstance(fault, Unavailable) else fault
        if not isinstance(error, DBAPIError):
            raise
        # Only a file is named: a URL may hold a password.
        file = address(db) if isinstance(error.orig, sqlite3.Error) else None
        told = Unavailable(_CANNOT_USE(file=file, cause=str(error.orig).partition("\n")[0]))
        told.address(fault.language if isinstance(fault, Unavailable) else "en")
        raise told from None


@contextmanager
def opened(db: str | None) -> Iterator[Store]:
    with telling_faults(db), Store(address(db)) as store:
        yield store


@contextmanager
def seated(db: str | None, campaign: str, *, as_table: bool = False) -> Iterator[Principal]:
    """Whatever is refused within is said in the campaign's language."""
    with opened(db) as store:
        principal = host_principal(store, campaigns.find(store, campaign))
        if as_table:
            principal = replace(
                principal, member=principal.member._replace(id="table", role="spectator")
            )
        try:
            yield principal
        except Problem as problem:
            principal.addressed(problem)
            raise
