"""The write queue: a campaign's commands run in their order of arrival, and campaigns take turns.

A database lock is not fair, and each of its waiters holds a thread and a connection, so one busy
campaign would starve the others.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from domain.errors import Unavailable
from domain.language.text import Text
from rouleau.server.turns import Turns

T = TypeVar("T")
THREADS = 8
_TIMEOUT = 30.0
_BUSY = Text(
    fr="Le serveur est trop occupé : rien n'a été enregistré. Réessayez dans un instant.",
    en="The server is too busy: nothing was recorded. Try again in a moment.",
)


class WriteQueue:
    def __init__(self, timeout: float = _TIMEOUT) -> None:
        self._timeout, self._campaigns = timeout, Turns(1)
        self._threads = ThreadPoolExecutor(THREADS, "rouleau-write")

    async def run(self, campaign: str, work: Callable[[], T]) -> T:
        """Runs work that writes to a campaign, in a thread, when its turn comes."""
        deadline = time.monotonic() + self._timeout

        def unless_late() -> T:
            if time.monotonic() > deadline:
                raise Unavailable(_BUSY())
            return work()

        async with self._campaigns.of(campaign):
            return await asyncio.get_running_loop().run_in_executor(self._threads, unless_late)

    def close(self) -> None:
        self._threads.shutdown()
