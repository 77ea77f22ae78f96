"""Opening the database, and a campaign in it as its GM."""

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
from rouleau.application.store import Store, location
from rouleau.cli.options import database_url
from rouleau.cli.streams import as_typed, escaped

_CANNOT_USE = Text(
    fr="Impossible d'utiliser la base de données[ {file}] : {cause}",
    en="Cannot use the database[ {file}]: {cause}",
)


@contextmanager
def database_errors_as_refusals(db: str | None) -> Iterator[None]:
    """Turns a database failure into a refusal that quotes the driver.

    The server keeps those words from its clients, but whoever runs this program is the host.
    """
    try:
        yield
    except (Unavailable, DBAPIError) as fault:
        error = fault.__cause__ if isinstance(fault, Unavailable) else fault
        if not isinstance(error, DBAPIError):
            raise
        # Only a file is named: a URL may hold a password.
        file = database_url(db) if isinstance(error.orig, sqlite3.Error) else None
        refusal = Unavailable(_CANNOT_USE(file=file, cause=str(error.orig).partition("\n")[0]))
        refusal.address(fault.language if isinstance(fault, Unavailable) else "en")
        raise refusal from None


def where_campaigns_are(db: str | None) -> str:
    return f"Campaigns are kept in {escaped(as_typed(location(database_url(db))))}"


@contextmanager
def open_store(db: str | None) -> Iterator[Store]:
    with database_errors_as_refusals(db), Store(database_url(db)) as store:
        yield store


@contextmanager
def open_campaign(db: str | None, campaign: str, *, as_table: bool = False) -> Iterator[Principal]:
    """Acts as the GM, or with `as_table` as a spectator. Refusals take the campaign's language."""
    with open_store(db) as store:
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
