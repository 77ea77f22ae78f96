"""The arguments and flags that many commands share."""

from __future__ import annotations

from typing import Annotated

import typer

from rouleau import settings


def _inherited(context: typer.Context, given: str | None) -> str | None:
    """`--db` may also stand before the command's name."""
    return given or (context.parent.params["db"] if context.parent else None)


Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        callback=_inherited,
        help="An SQLite file or a database URL. Default: ROULEAU_DATABASE_URL, or your own file.",
    ),
]


def address(db: str | None) -> str:
    return settings.database_url(db)
