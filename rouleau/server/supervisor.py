"""Keeps several workers running on the same sockets, and leaves none behind."""

from __future__ import annotations

import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, NamedTuple

from prometheus_client.multiprocess import mark_process_dead

from domain.errors import Unavailable
from domain.language.text import Text
from rouleau.application.store import Store
from rouleau.server.logs import log, start_logging
from rouleau.server.stopping import GRACE, on_stop_signal
from rouleau.settings import Settings

_TICK = 0.2
_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_NO_START = Text(
    fr="Un processus du serveur n'a pas pu démarrer : le journal ci-dessus dit pourquoi.",
    en="A worker could not start: the log above says why.",
)


class Orders(NamedTuple):
    database: str
    settings: Settings
    listeners: list[socket.socket]


class Supervisor:
    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._processes = multiprocessing.get_context("spawn")
        self._readiness, self._report = self._processes.Pipe(duplex=False)
        self._workers: list[BaseProcess] = []
        self._stopping = False

    def run(self, count: int, on_ready: Callable[[], object]) -> None:
        with tempfile.TemporaryDirectory(prefix="rouleau-") as shared, on_stop_signal(self._stop):
            # The Prometheus client reads it on import, so workers must inherit it.
            os.environ[_METRICS_FOLDER] = shared
            try:
                self._workers += (self._spawn(shared) for _ in range(count))
                if self._all_start():
                    on_ready()
                while not self._stopping:
                    self._replace_the_dead(shared)
            finally:
                del os.environ[_METRICS_FOLDER]
                self._end_all()

    def _stop(self) -> None:
        self._stopping = True

    def _spawn(self, shared: str) -> BaseProcess:
        worker = self._processes.Process(target=_work, args=(self._orders, shared, self._report))
        worker.start()
        return worker

    def _all_start(self) -> bool:
        starting = len(self._workers)
        while starting and not self._stopping:
            if not all(worker.is_alive() for worker in self._workers):
                raise Unavailable(_NO_START())
            if self._readiness.poll(_TICK):
                self._readiness.recv_bytes()
                starting -= 1
        return not starting

    def _replace_the_dead(self, shared: str) -> None:
        time.sleep(_TICK)
        while self._readiness.poll():
            self._readiness.recv_bytes()
        for index, worker in enumerate(self._workers):
            if not worker.is_alive() and not self._stopping:
                fields = {"worker": worker.pid, "exit_code": worker.exitcode}
                log.error("a worker died", extra={"fields": fields})
                mark_process_dead(worker.pid, shared)  # type: ignore[no-untyped-call]
                self._workers[index] = self._spawn(shared)

    def _end_all(self) -> None:
        for listener in self._orders.listeners:
            listener.close()
        for worker in self._workers:
            worker.terminate()
        deadline = time.monotonic() + 2 * GRACE
        for worker in self._workers:
            worker.join(max(deadline - time.monotonic(), 0))
            worker.kill()
            worker.join()


def _work(orders: Orders, shared: str, report: Any) -> None:
    # Ctrl-C reaches every process. One that is still starting waits for the parent's word.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_logging(orders.settings)
    try:
        from rouleau.server.worker import Worker

        with Store(orders.database) as store:
            worker = Worker(store, orders.settings, lambda: report.send_bytes(b""), Path(shared))
            threading.Thread(target=_stop_when_orphaned, args=(worker.stop,), daemon=True).start()
            worker.serve_until_stopped(orders.listeners)
    except Exception:
        log.exception("a worker failed")
        raise SystemExit(1) from None


def _stop_when_orphaned(stop: Callable[[], None]) -> None:
    """A worker that outlived a killed parent would keep the port from the next server."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        stop()
