"""The write queue: a campaign's commands run in their order of arrival, and campaigns take turns.

A database lock is not fair, and each of its waiters holds a thread and a connection, so one busy
campaign would starve the others.
"""

from __future__ import annotations

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from domain.errors import Unavailable
from domain.language.text import Text
from rouleau.server.turns import Turns

T = TypeVar("T")
THREADS = 8
_TIMEOUT = 30.0
_QUICK = 0.01
"""Seconds after which a job is long, times `at_once`, since those that run together share a CPU."""
_BUSY = Text(
    fr="Le serveur est trop occupé : rien n'a été enregistré. Réessayez dans un instant.",
    en="The server is too busy: nothing was recorded. Try again in a moment.",
)


class WriteQueue:
    """Only `at_once` quick jobs run together, since threads that vie for the GIL slow each other.

    A job that turns out long no longer counts, so another thread takes over those that wait.
    """

    def __init__(self, at_once: int, timeout: float = _TIMEOUT) -> None:
        self._at_once, self._timeout, self._campaigns = at_once, timeout, Turns(1)
        self._threads = ThreadPoolExecutor(THREADS, "rouleau-write")
        self._lock = threading.Lock()
        self._waiting: deque[_Job] = deque()
        self._running: dict[_Job, float] = {}
        """With the time at which each stops being quick."""
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        """Runs work that writes to a campaign, in a thread, when its turn comes."""
        job = _Job(work, time.monotonic() + self._timeout)
        async with self._campaigns.of(campaign):
            self._waiting.append(job)
            self._start_threads()
            result: T = await job.outcome
            return result

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._threads.shutdown()

    def _start_threads(self) -> None:
        while job := self._next_job():
            self._threads.submit(self._run_jobs, job)
        if self._waiting and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_QUICK, self._look_again)

    def _look_again(self) -> None:
        self._timer = None
        self._start_threads()

    def _run_jobs(self, job: _Job | None) -> None:
        """That one, then those that wait, for as long as there is room."""
        while job:
            job.run()
            job = self._next_job(ended=job)

    def _next_job(self, ended: _Job | None = None) -> _Job | None:
        with self._lock:
            if ended:
                del self._running[ended]
            now = time.monotonic()
            quick = sum(now < until for until in self._running.values())
            if not self._waiting or quick >= self._at_once or len(self._running) == THREADS:
                return None
            job = self._waiting.popleft()
            self._running[job] = now + _QUICK * self._at_once
            return job


class _Job:
    """Made in the event loop and run in a thread."""

    def __init__(self, work: Callable[[], Any], deadline: float) -> None:
        self._work, self._deadline = work, deadline
        self.outcome: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    def run(self) -> None:
        tell = self.outcome.get_loop().call_soon_threadsafe
        try:
            if self.outcome.cancelled() or time.monotonic() > self._deadline:
                raise Unavailable(_BUSY())
            tell(self._settle, self.outcome.set_result, self._work())
        except BaseException as error:
            tell(self._settle, self.outcome.set_exception, error)

    def _settle(self, set_: Callable[[Any], None], value: object) -> None:
        if not self.outcome.cancelled():
            set_(value)
        # An error's traceback leads back here, and would keep the request until a collection.
        del self.outcome
