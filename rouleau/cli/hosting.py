"""`serve` and `demo`."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Annotated, Final
from urllib.parse import urlsplit

import typer

from domain.rules import rule_system
from rouleau.cli.access import database_errors_as_refusals, open_store, where_campaigns_are
from rouleau.cli.options import PORT, Database, database_url
from rouleau.cli.progress import progress_bar
from rouleau.cli.qr_codes import qr_code
from rouleau.cli.terminal import heading, show, show_whole
from rouleau.links import is_loopback, join_link
from rouleau.network import http_url, network_addresses
from rouleau.systems import demos

_LOOPBACK: Final = "127.0.0.1"
_EVERYWHERE: Final = "0.0.0.0"

Port = Annotated[
    int, typer.Option("--port", metavar="PORT", min=0, max=65535, help="0 takes any free port.")
]
Lan = Annotated[
    bool, typer.Option("--lan", help="Serve the home network too, for the players' phones.")
]


def serve_command(
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Any but loopback needs ROULEAU_HOST_TOKEN or --lan."),
    ] = _LOOPBACK,
    port: Port = PORT,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="How many processes.")] = 1,
    lan: Lan = False,
    db: Database = None,
) -> None:
    """Serve the API and the web app."""
    _serve(db, host, port, workers, lan)


def demo_command(port: Port = PORT, lan: Lan = False, db: Database = None) -> None:
    """Play a sample campaign in each system, serve them, and print their links."""
    with open_store(db) as store:
        for system in demos.systems():
            with progress_bar(rule_system(system).title.en) as progress:
                demos.install(store, system, progress)
    _serve(db, _LOOPBACK, port, 1, lan, with_demos=True)


def _serve(
    db: str | None, host: str, port: int, workers: int, lan: bool, *, with_demos: bool = False
) -> None:
    # The server is slow to import, and `--help` has no use for it.
    from rouleau.server.serve import serve
    from rouleau.server.settings import Settings

    host = _EVERYWHERE if lan and host == _LOOPBACK else host

    def ready(url: str) -> None:
        base = Settings.read().public_url or url
        if with_demos:
            _print_links(db, base, lan)
        lines = [f"Rouleau is serving on {url} (Ctrl-C stops it).", where_campaigns_are(db)]
        if base != url:
            lines.append(f"Links start with {base}.")
        if lan:
            lines += _for_phones(base, url, host)
        # In one write: a script may read the first line and close the pipe.
        typer.echo("\n".join(lines), sys.stdout)

    # Ctrl-C is how a server is meant to end.
    with database_errors_as_refusals(db), suppress(KeyboardInterrupt):
        serve(database_url(db), host, port, workers, ready, lan=lan)


def _for_phones(base: str, url: str, host: str) -> list[str]:
    if is_loopback(base):
        return ["This machine is on no network: join the Wi-Fi, so that phones can reach it."]
    lines = [qr_code(base), "Phones on the same network can open that address."]
    port = urlsplit(url).port or 80
    if host == _EVERYWHERE:
        if others := network_addresses()[1:]:
            lines.append(f"If not, try {' or '.join(http_url(one, port) for one in others)}.")
        # A browser is signed in at one address only.
        lines.append(f"On this machine, go on using {http_url(_LOOPBACK, port)}.")
    return [*lines, "Each player needs their own link: invite them from the campaign's Settings."]


def _print_links(db: str | None, url: str, lan: bool) -> None:
    """Called once the port is bound: new links revoke those of a demo that may still be serving."""
    with open_store(db) as store:
        for system in demos.systems():
            campaign, gm, player = demos.issue_tokens(store, system)
            show(heading(campaign.name, rule_system(system).title.en))
            show_whole(f"  GM:     {join_link(url, campaign.id, gm)}")
            show_whole(f"  Player: {(link := join_link(url, campaign.id, player))}")
            typer.echo(qr_code(link) if lan and not is_loopback(link) else "", sys.stdout)
    show("Open a GM's link and the player's side by side, to see both sides of the table.")
