"""`serve` and `demo`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Final

import typer

from domain.rules import rule_system
from rouleau.cli.access import database_errors_as_refusals, open_store
from rouleau.cli.options import PORT, Database, database_url
from rouleau.cli.progress import progress_bar
from rouleau.cli.terminal import heading, show, show_whole
from rouleau.links import join_link
from rouleau.systems import demos

_LOOPBACK: Final = "127.0.0.1"

Port = Annotated[
    int, typer.Option("--port", metavar="PORT", min=0, max=65535, help="0 takes any free port.")
]


def serve_command(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs ROULEAU_HOST_TOKEN.")
    ] = _LOOPBACK,
    port: Port = PORT,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="How many processes.")] = 1,
    db: Database = None,
) -> None:
    """Serve the API and the web app."""
    _serve(db, host, port, workers, _say_ready)


def demo_command(port: Port = PORT, db: Database = None) -> None:
    """Play a sample campaign in each system, serve them, and print their links."""
    with open_store(db) as store:
        for system in demos.systems():
            with progress_bar(rule_system(system).title.en) as progress:
                demos.install(store, system, progress)
    _serve(db, _LOOPBACK, port, 1, partial(_print_links, db))


def _serve(
    db: str | None, host: str, port: int, workers: int, on_ready: Callable[[str], None]
) -> None:
    # The server is slow to import, and `--help` has no use for it.
    from rouleau.server.serve import serve

    # Ctrl-C is how a server is meant to end.
    with database_errors_as_refusals(db), suppress(KeyboardInterrupt):
        serve(database_url(db), host, port, workers, on_ready)


def _say_ready(url: str) -> None:
    show_whole(f"Rouleau is serving on {url} (Ctrl-C stops it).")


def _print_links(db: str | None, url: str) -> None:
    """Called once the port is bound: new links revoke those of a demo that may still be serving."""
    with open_store(db) as store:
        for system in demos.systems():
            campaign, gm, player = demos.issue_tokens(store, system)
            show(heading(campaign.name, rule_system(system).title.en))
            show_whole(f"  GM:     {join_link(url, campaign.id, gm)}")
            show_whole(f"  Player: {join_link(url, campaign.id, player)}\n")
    show("Open a GM's link and the player's side by side, to see both sides of the table.")
    _say_ready(url)
