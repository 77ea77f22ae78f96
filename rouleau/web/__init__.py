"""The web app: pages for the table, on the same service as the API."""

from __future__ import annotations

from fastapi import FastAPI

from rouleau.application.store import Store
from rouleau.web.pages import assets, commands, entrance, history, review, settings, table
from rouleau.web.routing import routes_for

PARTS = [part.pages for part in (entrance, table, commands, history, review, settings, assets)]


def install(app: FastAPI, store: Store) -> None:
    """Adds the pages to `app`, and nothing to its OpenAPI description."""
    app.router.routes.extend(routes_for(store, PARTS))
