"""How long one table waits while another is at its heaviest, on a server short of memory."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from itertools import cycle
from statistics import median
from typing import TypeVar

import uvloop

from benchmarks.clients import Access, Requests, send
from benchmarks.loads import loads
from benchmarks.measuring import Figure, at_most, ms, peak_megabytes
from benchmarks.workload import EVENING, Workload
from rouleau.application.store import Store
from tests.support.server import Server

T = TypeVar("T")
_CAP_MB, _LONGEST_WAIT = 512, 50
# This cap also counts the stack that each thread has reserved, used or not.
_CAPPED = f"""
import resource, threading
threading.stack_size(2**20)
resource.setrlimit(resource.RLIMIT_DATA, ({_CAP_MB} << 20,) * 2)
"""
_PAUSE = 0.005
"""Seconds between two commands of the quiet table: so few that no stall is missed."""


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    url = new_database()
    with Store(url) as store, Server(url, prelude=_CAPPED) as server:
        table = Workload(store)
        access = Access(table.principal.campaign.id, table.token)
        commands = cycle(map(access.post, EVENING))

        def waits_during(work: Callable[[int], Awaitable[T]]) -> tuple[list[float], T]:
            return uvloop.run(_playing_during(server.port, commands, work))

        waits_during(lambda _: asyncio.sleep(1))
        idle, _ = waits_during(lambda _: asyncio.sleep(3))
        usual, failures = median(idle), 0
        yield Figure("another table's usual command", f"{ms(usual)} ({ms(max(idle))} at most)")

        for name, load in loads(store, scale):
            waits, statuses = waits_during(load)
            failures += sum(status >= 500 for status in statuses)
            seen = f"{ms(max(waits))}; answered {', '.join(map(str, sorted({*statuses})))}"
            yield at_most(f"its longest wait: {name}", max(waits) / usual, _LONGEST_WAIT, of=seen)
        yield at_most("answers 500 or 503 to those loads", failures, 0, "")
        peak = peak_megabytes(server.process.pid)
        yield at_most("memory: the worker, through all of them", peak, _CAP_MB, " MB")


async def _playing_during(
    port: int, commands: Requests, work: Callable[[int], Awaitable[T]]
) -> tuple[list[float], T]:
    """How long each command took, and what the work gave. A refused command ends the run."""
    working, waits = asyncio.ensure_future(work(port)), []
    while not working.done():
        waits += await send(port, iter([next(commands)]))
        await asyncio.sleep(_PAUSE)
    return waits, working.result()
