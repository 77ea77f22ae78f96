"""The one application that a worker serves: the API, then the web app."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from fastapi import FastAPI
from starlette.exceptions import HTTPException

from domain.errors import Problem
from rouleau import web
from rouleau.api.endpoints import routes_for
from rouleau.api.openapi.document import document
from rouleau.api.routes import OPERATIONS
from rouleau.application.store import Store
from rouleau.server.context import AppContext
from rouleau.server.cors import ApiCors
from rouleau.server.middleware import RequestMiddleware
from rouleau.server.problems import answer_exception
from rouleau.settings import Settings


def create_app(
    store: Store, settings: Settings | None = None, shared: Path | None = None
) -> FastAPI:
    """`shared` is a folder in which the workers of one server keep their counts."""
    host = AppContext(store, settings or Settings.read(), shared)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        host.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.openapi = partial(document, OPERATIONS)  # type: ignore[method-assign]
    app.state.host = host
    app.router.routes.extend(routes_for(host, OPERATIONS))
    app.add_exception_handler(Problem, answer_exception)
    app.add_exception_handler(HTTPException, answer_exception)

    web.install(app, store)
    app.add_middleware(RequestMiddleware, metrics=host.metrics)
    if host.settings.cors_origins:
        app.add_middleware(ApiCors, origins=host.settings.cors_origins)
    return app
