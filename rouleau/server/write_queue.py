"""Commands that would wait for the same lock wait here instead, first come first served.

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
from infrastructure.database.engine import PATIENCE

T = TypeVar("T")
_THREADS = 8
_BUSY = Text(
    fr="Le serveur est trop occupé : rien n'a été enregistré. Réessayez dans un instant.",
    en="The server is too busy: nothing was recorded. Try again in a moment.",
)


class _Job(NamedTuple):
    work: Callable[[], Any]
    outcome: Future[Any]
    deadline: float


class WriteQueue:
    def __init__(self, one_writer: bool, patience: float = PATIENCE) -> None:
        self._one_writer, self._patience = one_writer, patience
        self._threads = ThreadPoolExecutor(_THREADS, "rouleau-write")
        self._lock = threading.Lock()
        self._waiting: dict[str, deque[_Job]] = {}

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        """Runs work that writes to a campaign, in a thread, when its turn comes."""
        lane = "" if self._one_writer else campaign
        outcome: Future[T] = Future()
        with self._lock:
            idle = lane not in self._waiting
            job = _Job(work, outcome, time.monotonic() + self._patience)
            self._waiting.setdefault(lane, deque()).append(job)
        if idle:
            self._threads.submit(self._take_turn, lane)
        return await asyncio.wrap_future(outcome)

    def close(self) -> None:
        self._threads.shutdown()

    def _take_turn(self, lane: str) -> None:
        waiting = self._waiting[lane]
        while True:
            _carry_out(waiting.popleft())
            with self._lock:
                if not waiting:
                    del self._waiting[lane]
                    return
                crowded = len(self._waiting) > _THREADS
            if crowded:
                self._threads.submit(self._take_turn, lane)
                return


def _carry_out(job: _Job) -> None:
    if not job.outcome.set_running_or_notify_cancel():
        return
    try:
        if time.monotonic() > job.deadline:
            raise Unavailable(_BUSY())
        job.outcome.set_result(job.work())
    except Exception as error:
        job.outcome.set_exception(error)
