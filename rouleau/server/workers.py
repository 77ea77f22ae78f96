"""Runs uvicorn on a bound socket, in this process or in several, until SIGINT or SIGTERM."""

from __future__ import annotations

import gc
import math
import multiprocessing
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from domain.errors import Unavailable
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.application.store import Store
from rouleau.server.counters import Counters
from rouleau.server.logs import log, start_logging
from rouleau.server.memory import share_freed_memory
from rouleau.server.protocol import Protocol
from rouleau.server.settings import Settings
from rouleau.server.signals import on_stop_signal

KEEP_ALIVE = 130
"""Seconds. A proxy must be the one to close an idle connection, and Caddy waits 120."""
_SWITCH_ON_SQLITE, _SWITCH_ON_POSTGRESQL = 0.0005, 0.002
"""Seconds that a busy thread keeps the GIL from another, whose command may have to ask for it at
each call to its driver. SQLite's is called for every row and column."""
_NO_START = Text(
    fr="Un processus du serveur n'a pas pu démarrer : le journal ci-dessus dit pourquoi.",
    en="A worker could not start: the log above says why.",
)


def run_here(
    store: Store, settings: Settings, listener: socket.socket, on_ready: Callable[[], None]
) -> None:
    app = partial(_load_app, store, settings, Counters(), listens_everywhere(listener))
    server = uvicorn.Server(_config(app, settings, 1))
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
    counters = Counters(count)
    app = partial(_start_worker, database, settings, counters, listens_everywhere(listener))
    _Workers(_config(app, settings, count), listener, counters, on_ready).run()


def listens_everywhere(listener: socket.socket) -> bool:
    return listener.getsockname()[0] in ("0.0.0.0", "::")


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
        timeout_keep_alive=KEEP_ALIVE,
        timeout_graceful_shutdown=8,
        # On a busy machine a worker can be slow to answer, and is not hung.
        timeout_worker_healthcheck=60,
    )


class _Workers(Multiprocess):
    """uvicorn's supervisor, which has no callback for when workers are ready or one dies."""

    def __init__(
        self,
        config: uvicorn.Config,
        listener: socket.socket,
        counters: Counters,
        on_ready: Callable[[], None],
    ) -> None:
        super().__init__(config, [listener])
        self._counters, self._on_ready = counters, on_ready

    def init_processes(self) -> None:
        super().init_processes()
        self._assign_counters()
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
        self._assign_counters()

    def _assign_counters(self) -> None:
        for index, worker in enumerate(self.processes):
            self._counters.assign(index, worker.pid or 0)

    def handle_hup(self) -> None:
        """Closing the terminal stops the server, where uvicorn would restart its workers."""
        self.handle_term()

    def handle_ttin(self) -> None:
        """The number of workers is fixed, as their counters are."""

    handle_ttou = handle_ttin


def _load_app(store: Store, settings: Settings, counters: Counters, everywhere: bool) -> ASGIApp:
    # The supervising process serves nothing, and is spared this slow import.
    from rouleau.server.app import create_app

    share_freed_memory()
    app = create_app(store, settings, counters, everywhere)
    store.database.keep_purged()
    for name in PACKAGES:
        # Loaded later, a game would stall whoever plays it first, then every full collection.
        rule_system(name).commands  # noqa: B018
    # What is loaded by now stays, and a full collection through it stalls every request.
    gc.freeze()
    sys.setswitchinterval(_SWITCH_ON_SQLITE if store.database.is_sqlite else _SWITCH_ON_POSTGRESQL)
    return app


def _start_worker(
    database: str, settings: Settings, counters: Counters, everywhere: bool
) -> ASGIApp:
    """The app of a worker process, which ends when its parent does."""
    start_logging(settings)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_stop_after, args=(parent,), daemon=True).start()
    try:
        return _load_app(Store(database), settings, counters, everywhere)
    except Exception:
        log.exception("a worker failed")
        raise SystemExit(1) from None


def _stop_after(parent: BaseProcess) -> None:
    """A worker that outlived a killed parent would keep the port from the next server."""
    parent.join()
    signal.raise_signal(signal.SIGTERM)
