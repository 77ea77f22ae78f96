"""The heaviest things that one table can ask of a server."""

from __future__ import annotations

import asyncio
import json
import socket
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks.clients import Access
from benchmarks.workload import EVENING, SHEET, Workload
from domain.json import Json
from rouleau.application.commands import archives, members
from rouleau.application.commands.handler import command_handler
from rouleau.application.principal import Principal, authenticate
from rouleau.application.store import Store

Load = Callable[[int], Awaitable[list[int]]]
"""Given the server's port, it gives the status of each answer that it has read."""

_NOTE: Json = {"type": "note", "text": "Il pleut."}
_ROLL: Json = {"type": "roll", "formula": "1000d2!"}
_OLD_CAMPAIGN = 5_000
_UNREAD_FOR = 3


def loads(store: Store, scale: float) -> Iterator[tuple[str, Load]]:
    """`scale` shortens only what is long because it is repeated."""
    yield from _large_commands(store, scale)
    yield from _long_notes(store)
    yield from _long_history(store, max(500, int(_OLD_CAMPAIGN * scale)))
    yield from _many_at_once(store, scale)
    yield from _chinese_notes(store)


def _large_commands(store: Store, scale: float) -> Iterator[tuple[str, Load]]:
    gm = _access(Workload(store))
    counters = {f"{number:x}": 1 for number in range(80_000)}
    update = {"type": "character.update", "character": "mei", "counters": counters}
    yield "80,000 counters, refused", _in_turn([gm.post(update)] * 3)

    large = SHEET | {"name": "Géant", "profile": {f"{n}": "x" * 9_700 for n in range(22)}}
    yield "2,000 sheets of 214 KB, refused", _in_turn([gm.post(large | {"count": 1990})] * 3)
    yield "1,990 ordinary sheets", _in_turn([gm.post(SHEET | {"name": "Garde", "count": 1990})])

    gm, rolls = _access(Workload(store)), max(100, int(300 * scale))
    yield f"{rolls} rolls of 1000d2! at once", _at_once([gm.post(_ROLL)] * rolls)

    gm = _access(Workload(store))
    entered = (_ROLL | {"dice": {"roll": [2] * twos + [1] * 1000}} for twos in (1000, 99_000))
    requests = [*map(gm.post, entered)] * 14 + [gm.post(_NOTE)] * 100
    yield "28 rolls with entered faces, then entry 100", _in_turn(requests)


def _long_notes(store: Store) -> Iterator[tuple[str, Load]]:
    table = Workload(store)
    _play(table.principal, [_NOTE | {"text": "a" * 10_000}] * 200)
    player = Access(table.principal.campaign.id, _invite(table)[0])

    async def search_and_hang_up(port: int) -> list[int]:
        await _unread(port, [_get(player, f"entries?q={'a' * 5000}b")] * 40, 0.3)
        return [await _status(port, _get(player, "state"))]

    async def leave_unread(path: str, port: int) -> list[int]:
        await _unread(port, [_get(_access(table), path)] * 80, _UNREAD_FOR)
        return [await _status(port, _get(player, "state"))]

    yield "40 searches for 5,000 letters, hung up on", search_and_hang_up
    for what, path in {
        "streams": "stream?after=0",
        "archives": "archive",
        "recaps": "recap",
        "pages of the log": "entries?limit=1000",
    }.items():
        yield f"80 {what}, never read", partial(leave_unread, path)


def _long_history(store: Store, entries: int) -> Iterator[tuple[str, Load]]:
    table = Workload(store)
    lasting = table.send({"type": "award", "target": "mei", "counters": {"sapèques": 5}})["seq"]
    table.age(entries)
    gm, of = _access(table), f"of {entries:,} entries"
    yield f"24 recaps {of} at once", _at_once([_get(gm, "recap")] * 24)
    yield f"an import {of}", _in_turn([_import(table.principal)])
    yield f"a fork {of}", _in_turn([_post(gm.head("POST", "forks"), b"{}")])
    undo = {"type": "undo", "entries": [lasting], "on_conflict": "recompute"}
    yield f"an undo {entries:,} entries back", _in_turn([gm.post(undo)])


def _many_at_once(store: Store, scale: float) -> Iterator[tuple[str, Load]]:
    gm, commands = _access(Workload(store)), (EVENING * 21)[:1000]
    body = json.dumps({"commands": commands}).encode()
    yield "a batch of 1,000 commands", _in_turn([_post(gm.head("POST", "batches"), body)])

    gm, count = _access(Workload(store)), max(200, int(1990 * scale))
    rows = ["Nom,Métal,Eau,Feu,Bois,Terre", *(f"Garde {n},2,3,2,3,3" for n in range(count))]
    roster = _post(gm.head("POST", "roster"), "\n".join(rows).encode())
    yield f"a roster of {count:,} characters", _in_turn([roster])

    table = Workload(store)
    notes = _play(table.principal, [_NOTE] * 50)
    for _, player in (_invite(table) for _ in range(20)):
        _play(player, ({"type": "contest", "entry": seq, "reason": "x" * 10_000} for seq in notes))
    requests = map(_access(table).post, [_NOTE, {"type": "undo"}] * 50)
    yield "50 undos under 1,000 long contests", _in_turn(list(requests))


def _chinese_notes(store: Store) -> Iterator[tuple[str, Load]]:
    table = Workload(store)
    notes = [_NOTE | {"text": "雨" * 10_000}] * 170
    start, *_ = _play(table.principal, [{"type": "session.start"}, *notes])
    undo = {"type": "undo", "entries": [start], "on_conflict": "recompute"}
    yield "an undo under 170 notes of 10,000 Chinese signs", _in_turn([_access(table).post(undo)])
    yield "its export", _in_turn([_get(_access(table), "archive")])
    yield "its import", _in_turn([_import(table.principal)])


def _access(table: Workload) -> Access:
    return Access(table.principal.campaign.id, table.token)


def _invite(table: Workload) -> tuple[str, Principal]:
    token = members.invite(table.principal, {"name": "Joueur", "role": "player"})["token"]
    return token, authenticate(table.principal.store, table.principal.campaign.id, token)


def _play(principal: Principal, commands: Iterable[Json]) -> list[int]:
    with command_handler(principal) as handler:
        return [handler.play(command).seq for command in commands]


def _get(access: Access, path: str) -> bytes:
    return f"{access.head('GET', path)}\r\n".encode()


def _post(head: str, body: bytes) -> bytes:
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def _import(principal: Principal) -> bytes:
    head = "POST /v1/imports HTTP/1.1\r\nHost: localhost\r\n"
    return _post(head, b"".join(archives.export(principal)))


def _in_turn(requests: list[bytes]) -> Load:
    async def load(port: int) -> list[int]:
        return [await _status(port, request) for request in requests]

    return load


def _at_once(requests: list[bytes]) -> Load:
    return lambda port: asyncio.gather(*(_status(port, request) for request in requests))


async def _status(port: int, request: bytes) -> int:
    """Reads the whole answer, and keeps none of it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(request.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
    status = int((await reader.readline()).split()[1])
    while await reader.read(2**16):
        pass
    writer.close()
    return status


async def _unread(port: int, requests: list[bytes], seconds: float) -> None:
    with ExitStack() as sockets:
        for request in requests:
            connection = sockets.enter_context(socket.socket())
            # Or the kernel would take in megabytes on the client's behalf.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.connect(("127.0.0.1", port))
            connection.sendall(request)
        await asyncio.sleep(seconds)
