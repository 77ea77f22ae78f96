"""One process serving on sockets that are already bound."""

from __future__ import annotations

import gc
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn

from rouleau.application.store import Store
from rouleau.server.app import create_app
from rouleau.server.context import AppContext
from rouleau.server.protocol import Protocol
from rouleau.server.stopping import GRACE, on_stop_signal
from rouleau.settings import Settings

_KEEP_ALIVE = 75
"""Longer than most proxies keep an idle connection, so that they are the ones to close it."""


class Worker(uvicorn.Server):
    def __init__(
        self,
        store: Store,
        settings: Settings,
        on_ready: Callable[[], object],
        shared: Path | None = None,
    ) -> None:
        app = create_app(store, settings, shared)
        self._host: AppContext = app.state.host
        self._on_ready = on_ready
        config = uvicorn.Config(
            app,
            http=Protocol,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_keep_alive=_KEEP_ALIVE,
            timeout_graceful_shutdown=GRACE,
            workers=1,
        )
        super().__init__(config)

    def serve_until_stopped(self, listeners: list[socket.socket]) -> None:
        # uvicorn raises the signal again once it has stopped: that must not look like a crash.
        with on_stop_signal(self.stop):
            self.run(listeners)

    def stop(self) -> None:
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            # What is loaded by now stays, and a full collection through it stalls every request.
            gc.freeze()
            self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._host.feed.close()
        await super().shutdown(sockets)
