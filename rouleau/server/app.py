"""The one application that a worker serves: the API, then the web app."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from fastapi import FastAPI
from starlette.exceptions import HTTPException

from domain.errors import Problem, Unavailable
from rouleau import web
from rouleau.api import app as api
from rouleau.application.store import Store
from rouleau.server.context import AppContext
from rouleau.server.cors import ApiCors
from rouleau.server.counters import Counters
from rouleau.server.middleware import RequestMiddleware
from rouleau.server.problems import answer_exception
from rouleau.server.settings import Settings
from rouleau.server.signals import on_stop_signal

_TIDY_EVERY = 60
"""Seconds."""


def create_app(
    store: Store,
    settings: Settings | None = None,
    counters: Counters | None = None,
    listens_everywhere: bool = False,
) -> FastAPI:
    context = AppContext(store, settings or Settings.read(), counters, listens_everywhere)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # uvicorn waits for open streams before it ends the lifespan, so the signal must end them.
        end_streams = partial(asyncio.get_running_loop().call_soon_threadsafe, context.feed.close)
        tidying = asyncio.create_task(_keep_tidy(store))
        with on_stop_signal(end_streams, chain=True):
            yield
        tidying.cancel()
        context.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.state.context = context
    api.install(app)
    app.add_exception_handler(Problem, answer_exception)
    app.add_exception_handler(HTTPException, answer_exception)

    app.include_router(web.router)
    app.add_middleware(RequestMiddleware, metrics=context.metrics)
    if context.settings.cors_origins:
        app.add_middleware(ApiCors, origins=context.settings.cors_origins)
    return app


async def _keep_tidy(store: Store) -> None:
    while True:
        with suppress(Unavailable):
            await asyncio.to_thread(store.tidy)
        await asyncio.sleep(_TIDY_EVERY)
