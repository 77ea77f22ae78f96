"""The write queue: commands that need the same database lock run in their order of arrival.

A database lock is not fair, and each of its waiters holds a thread and a connection, so one busy
campaign would starve the others.
"""

from __future__ import annotations

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from domain.errors import Unavailable
from domain.language.text import Text

T = TypeVar("T")
_THREADS = 8
_TIMEOUT = 30.0
_BUSY = Text(
    fr="Le serveur est trop occupé : rien n'a été enregistré. Réessayez dans un instant.",
    en="The server is too busy: nothing was recorded. Try again in a moment.",
)


class _Job(NamedTuple):
    work: Callable[[], Any]
    outcome: Future[Any]
    deadline: float


class WriteQueue:
    """One queue for each campaign, or one for all where the database has `one_writer`."""

    def __init__(self, one_writer: bool, timeout: float = _TIMEOUT) -> None:
        self._one_writer, self._timeout = one_writer, timeout
        self._threads = ThreadPoolExecutor(_THREADS, "rouleau-write")
        self._lock = threading.Lock()
        self._waiting: dict[str, deque[_Job]] = {}

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        """Runs work that writes to a campaign, in a thread, when its turn comes."""
        key = "" if self._one_writer else campaign
        outcome: Future[T] = Future()
        with self._lock:
            idle = key not in self._waiting
            job = _Job(work, outcome, time.monotonic() + self._timeout)
            self._waiting.setdefault(key, deque()).append(job)
        if idle:
            self._threads.submit(self._drain, key)
        return await asyncio.wrap_future(outcome)

    def close(self) -> None:
        self._threads.shutdown()

    def _drain(self, key: str) -> None:
        waiting = self._waiting[key]
        while True:
            _run_job(waiting.popleft())
            with self._lock:
                if not waiting:
                    del self._waiting[key]
                    return
                crowded = len(self._waiting) > _THREADS
            if crowded:
                # Other campaigns are waiting for a thread: go to the back of the pool's queue.
                self._threads.submit(self._drain, key)
                return


def _run_job(job: _Job) -> None:
    if not job.outcome.set_running_or_notify_cancel():
        return
    try:
        if time.monotonic() > job.deadline:
            raise Unavailable(_BUSY())
        job.outcome.set_result(job.work())
    except Exception as error:
        job.outcome.set_exception(error)
