"""The read queue: all the work on a campaign that is not in the write queue.

It meters that work by token, by campaign and in all. So one reader cannot take a campaign's
threads, nor one campaign the worker's, nor all of them the connections that writers need.
"""

from __future__ import annotations

import asyncio
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any, TypeVar

import anyio
from starlette.requests import ClientDisconnect, Request

from domain.errors import TooLarge
from rouleau.application.cancellation import Cancelled, cancelled_by
from rouleau.server.turns import Turns

T = TypeVar("T")
PER_SENDER, PER_CAMPAIGN, IN_ALL = 2, 3, 9
_QUICK = 0.05
"""Seconds. Most reads are over by then, and are spared the cost of being watched."""


class ReadQueue:
    def __init__(self) -> None:
        self._senders, self._campaigns = Turns(PER_SENDER), Turns(PER_CAMPAIGN)
        self._threads = anyio.CapacityLimiter(IN_ALL)

    async def run(self, campaign: str, sender: str, work: Callable[[], T]) -> T:
        """Runs work in a thread, when its turn comes. `sender` is a token, or a kind of work."""
        async with self._senders.of((campaign, sender)), self._campaigns.of(campaign):
            return await anyio.to_thread.run_sync(work, limiter=self._threads)

    async def answer(self, request: Request, token: str, work: Callable[[], T]) -> T:
        """The same, but the work stops at its next read if the client hangs up.

        The request's body must have been read, if it is wanted.
        """
        gone, loop = threading.Event(), asyncio.get_running_loop()
        watchers: list[asyncio.Task[None]] = []
        timer = loop.call_later(
            _QUICK, lambda: watchers.append(loop.create_task(_watch(request, gone)))
        )
        try:
            with cancelled_by(gone):
                return await self.run(request.path_params["campaign"], token, work)
        except Cancelled:
            raise ClientDisconnect from None
        finally:
            # A server that is stopping gives up on the request without waiting for its thread.
            gone.set()
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()


def taking_turns(endpoint: Callable[..., Any], asker: str) -> Callable[..., Any]:
    """Runs an endpoint that is not `async` through the `in_turn` of its parameter `asker`."""
    if inspect.iscoroutinefunction(endpoint):
        return endpoint

    @wraps(endpoint)
    async def in_turn(**parameters: Any) -> Any:
        return await parameters[asker].in_turn(partial(endpoint, **parameters))

    return in_turn


async def _watch(request: Request, gone: threading.Event) -> None:
    with suppress(TooLarge):
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone.set()
