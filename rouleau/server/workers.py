"""Runs uvicorn on a bound socket, in this process or in several, until SIGINT or SIGTERM."""

from __future__ import annotations

import gc
import math
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from domain.errors import Unavailable
from domain.language.text import Text
from rouleau.application.store import Store
from rouleau.server.logs import log, start_logging
from rouleau.server.protocol import Protocol
from rouleau.server.settings import Settings
from rouleau.server.signals import on_stop_signal

_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_NO_START = Text(
    fr="Un processus du serveur n'a pas pu démarrer : le journal ci-dessus dit pourquoi.",
    en="A worker could not start: the log above says why.",
)


def run_here(
    store: Store, settings: Settings, listener: socket.socket, on_ready: Callable[[], None]
) -> None:
    server = uvicorn.Server(_config(partial(_load_app, store, settings), settings, 1))
    server.config.load()
    # uvicorn raises the signal again once it has stopped: that must not look like a crash.
    with on_stop_signal(partial(setattr, server, "should_exit", True)):
        on_ready()
        server.run([listener])


def run_workers(
    count: int,
    database: str,
    settings: Settings,
    listener: socket.socket,
    on_ready: Callable[[], None],
) -> None:
    with tempfile.TemporaryDirectory(prefix="rouleau-") as counters:
        # The Prometheus client reads it on import, so workers must inherit it.
        os.environ[_METRICS_FOLDER] = counters
        config = _config(partial(_start_worker, database, settings, counters), settings, count)
        workers = _Workers(config, listener, on_ready)
        try:
            workers.run()
        finally:
            del os.environ[_METRICS_FOLDER]


def _config(factory: Callable[[], ASGIApp], settings: Settings, workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=workers,
        http=Protocol,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.trusted_proxies,
        # Longer than most proxies keep an idle connection, so that they are the ones to close it.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=8,
        # On a busy machine a worker can be slow to answer, and is not hung.
        timeout_worker_healthcheck=60,
    )


class _Workers(Multiprocess):
    """uvicorn's supervisor, which has no callback for when workers are ready or one dies."""

    def __init__(
        self, config: uvicorn.Config, listener: socket.socket, on_ready: Callable[[], None]
    ) -> None:
        super().__init__(config, [listener])
        self._on_ready = on_ready

    def init_processes(self) -> None:
        super().init_processes()
        if all(worker.wait_until_ready(math.inf) for worker in self.processes):
            self._on_ready()
        elif not self.signal_queue:
            self.terminate_all()
            self.join_all()
            raise Unavailable(_NO_START())

    def keep_subprocess_alive(self) -> None:
        before = set(self.processes)
        super().keep_subprocess_alive()
        for dead in before - set(self.processes):
            fields = {"worker": dead.pid, "exit_code": dead.exitcode}
            log.error("a worker died", extra={"fields": fields})
            # Or its streams would count as open for ever.
            mark_process_dead(dead.pid)  # type: ignore[no-untyped-call]

    def handle_hup(self) -> None:
        """Closing the terminal stops the server, where uvicorn would restart its workers."""
        self.handle_term()


def _load_app(store: Store, settings: Settings, counters: Path | None = None) -> ASGIApp:
    # The supervising process serves nothing, and is spared this slow import.
    from rouleau.server.app import create_app

    app = create_app(store, settings, counters)
    # What is loaded by now stays, and a full collection through it stalls every request.
    gc.freeze()
    return app


def _start_worker(database: str, settings: Settings, counters: str) -> ASGIApp:
    """The app of a worker process, which ends when its parent does."""
    start_logging(settings)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_stop_after, args=(parent,), daemon=True).start()
    try:
        return _load_app(Store(database), settings, Path(counters))
    except Exception:
        log.exception("a worker failed")
        raise SystemExit(1) from None


def _stop_after(parent: BaseProcess) -> None:
    """A worker that outlived a killed parent would keep the port from the next server."""
    parent.join()
    signal.raise_signal(signal.SIGTERM)
