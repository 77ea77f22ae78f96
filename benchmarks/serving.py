"""A real server: commands over HTTP, many open streams, and many campaigns."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import uvloop

from benchmarks.clients import CLIENTS, Access, one_second, send, warmed_players
from benchmarks.measuring import Figure, at_least, at_most, growth, peak_megabytes
from benchmarks.workload import EVENING, Workload
from rouleau.application.store import Store
from tests.support.server import Server

_STREAMS, _CAMPAIGNS = 200, 1_000
_WITH_A_TRIVIAL_ROUTE = """
from rouleau.server import app as module
def create_app(*arguments, create=module.create_app):
    app = create(*arguments)
    async def trivial():
        return {"ok": True}
    app.get("/trivial")(trivial)
    app.router.routes.insert(0, app.router.routes.pop())
    return app
module.create_app = create_app
"""
_TRIVIAL = b"GET /trivial HTTP/1.1\r\nHost: localhost\r\n\r\n"


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    url = new_database()
    with Store(url) as store, Server(url, prelude=_WITH_A_TRIVIAL_ROUTE) as server:
        workloads = [Workload(store) for _ in range(max(CLIENTS + 1, int(_CAMPAIGNS * scale)))]
        yield from uvloop.run(_throughput(server.port, workloads[:CLIENTS], max(3, int(5 * scale))))
        yield from uvloop.run(_streams(server, workloads[CLIENTS]))

        for workload in workloads[CLIENTS + 1 :]:
            uvloop.run(send(server.port, map(_access(workload).post, EVENING[:1])))
        measure = f"memory: a worker serving {len(workloads):,} campaigns"
        yield at_most(measure, peak_megabytes(server.process.pid), 250, " MB")


async def _throughput(port: int, workloads: list[Workload], rounds: int) -> list[Figure]:
    players = await warmed_players(port, [_access(workload) for workload in workloads])
    commands, trivial = [], []
    for _ in range(rounds):
        commands.append(await one_second(port, players))
        trivial.append(await one_second(port, [cycle([_TRIVIAL]) for _ in workloads]))

    rate, trivial_rate = (median(map(len, seconds)) for seconds in (commands, trivial))
    latencies = [latency for second in commands for latency in second]
    usual, slow = median(latencies), quantiles(latencies, n=100)[-1]
    rates = f"{rate:.0f}/s against {trivial_rate:.0f}/s"
    return [
        at_least("HTTP commands, against a trivial route", rate / trivial_rate, 0.15, of=rates),
        growth("HTTP commands, p99 against the median", slow, usual, 5),
    ]


def _access(workload: Workload) -> Access:
    return Access(workload.principal.campaign.id, workload.token)


async def _streams(server: Server, workload: Workload) -> list[Figure]:
    async def listen(opened: asyncio.Barrier) -> list[int]:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(
            f"{_access(workload).head('GET', 'stream')}Last-Event-ID: {first - 1}\r\n\r\n".encode()
        )
        await reader.readuntil(b"\r\n\r\n")
        await opened.wait()
        seqs: list[int] = []
        while wanted[-1] not in seqs:
            seqs += map(int, re.findall(rb"^id: ?(\d+)", await reader.readline()))
        await done.wait()
        writer.close()
        return seqs

    first, opened, done = workload.last + 1, asyncio.Barrier(_STREAMS + 1), asyncio.Event()
    wanted = list(range(first, first + len(EVENING)))
    listeners = asyncio.gather(*(listen(opened) for _ in range(_STREAMS)))
    await opened.wait()
    # Written by this process, as the command line would: the server has to find out.
    await asyncio.to_thread(workload.play)
    await asyncio.sleep(2)
    held = _connections(server, workload)
    done.set()
    whole = sum(seqs == wanted for seqs in await asyncio.wait_for(listeners, 60))
    return [
        at_least(f"streams that got every entry, of {_STREAMS}", whole, _STREAMS, ""),
        at_most("database connections with those streams open", held, _STREAMS // 5, ""),
    ]


def _connections(server: Server, workload: Workload) -> int:
    database = workload.principal.store.database
    if database.is_sqlite:
        files = Path(f"/proc/{server.process.pid}/fd").iterdir()
        return sum(str(file.resolve()) == f"{database.url.database}-wal" for file in files)
    with database.read() as connection:
        mine = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        return int(connection.exec_driver_sql(mine).scalar_one())
