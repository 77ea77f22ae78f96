"""`serve` and `demo`."""

from __future__ import annotations

from typing import Annotated

import typer

from rouleau.cli.options import Database, address

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


def serve_command(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, help="How many processes answer.")] = 1,
    db: Database = None,
) -> None:
    """Serve the API and the web app."""
    from rouleau.server import serve

    serve(address(db), host, port, workers, lambda url: print(f"Serving on {url}", flush=True))
