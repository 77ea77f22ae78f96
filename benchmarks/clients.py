"""Bare HTTP clients, since a full one would be slower than the server."""

from __future__ import annotations

import asyncio
import json
import re
import time
from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

from benchmarks.workload import EVENING
from domain.history.snapshot import BLOCK_SIZE

CLIENTS = 8
Requests = Iterator[bytes]


class Access(NamedTuple):
    campaign: str
    token: str

    def head(self, method: str, path: str) -> str:
        return (
            f"{method} /v1/campaigns/{self.campaign}/{path} HTTP/1.1\r\n"
            f"Host: localhost\r\nAuthorization: Bearer {self.token}\r\n"
        )

    def post(self, command: object) -> bytes:
        body = json.dumps(command)
        kind = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        return f"{self.head('POST', 'entries')}{kind}\r\n{body}".encode()


async def send(port: int, requests: Requests, seconds: float = 600) -> list[float]:
    """Each one's latency."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    latencies, deadline = [], time.perf_counter() + seconds
    while (start := time.perf_counter()) < deadline and (request := next(requests, None)):
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        if not head.startswith(b"HTTP/1.1 20"):
            raise RuntimeError(body.decode())
        latencies.append(time.perf_counter() - start)
    writer.close()
    return latencies


async def one_second(port: int, clients: list[Requests]) -> list[float]:
    """The latency of every request that they get through, all at once."""
    answers = await asyncio.gather(*(send(port, client, 1) for client in clients))
    return [latency for latencies in answers for latency in latencies]


async def warmed_players(port: int, campaigns: list[Access]) -> list[Requests]:
    """One for each campaign, playing the evening over and over."""
    players: list[Requests] = [cycle(map(access.post, EVENING)) for access in campaigns]
    # Real tables are not in step, and these would otherwise all write a rollup at once.
    for index, player in enumerate(players):
        await send(port, islice(player, index * BLOCK_SIZE // len(players)))
    await one_second(port, players)
    return players
