"""The web app: pages for the table, on the same service as the API."""

from __future__ import annotations

from fastapi import FastAPI

from rouleau.service.store import Store


def install(app: FastAPI, store: Store) -> None:
    """Adds the pages to `app`, and nothing to its OpenAPI description."""
