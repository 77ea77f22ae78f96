"""Request bodies: the limit on their size, and uploads kept on disk until they are whole."""

from __future__ import annotations

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import BinaryIO

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import Message, Receive, Scope

from domain.errors import TooLarge, Unavailable
from domain.language.text import Text
from rouleau.application.commands.archives import LARGEST_ARCHIVE

MEBIBYTE = 2**20
LARGEST_BODY = MEBIBYTE
_LIMIT = "rouleau.body_limit"

_TOO_LARGE = Text(
    fr="Cet envoi dépasse la limite de {size} Mio.", en="This body is over the limit of {size} MiB."
)
_NO_ROOM = Text(
    fr="Le serveur n'a pas pu mettre cet envoi de côté ({cause}).",
    en="The server could not set this upload aside ({cause}).",
)


def size_limited(scope: Scope, receive: Receive) -> Receive:
    """A `receive` that raises `TooLarge`: at once if the body is declared so, else as it grows.

    Starlette's `max_body_size` would replace the answer with its own, in plain English text,
    where clients expect a problem in their language and pages expect HTML.
    """
    if scope["method"] in ("GET", "HEAD"):
        return receive
    received = 0

    def check(size: int) -> None:
        if size > (limit := scope.get(_LIMIT, LARGEST_BODY)):
            raise TooLarge(_TOO_LARGE(size=limit // MEBIBYTE))

    async def limited() -> Message:
        nonlocal received
        if not received:
            check(int(Headers(scope=scope).get("content-length", 0)))
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    return limited


async def large_body(request: Request, limit: int) -> bytes:
    """A body with a higher limit than most, so check who is sending first."""
    request.scope[_LIMIT] = limit
    return await request.body()


@asynccontextmanager
async def uploaded(request: Request) -> AsyncIterator[BinaryIO]:
    """The body as a temporary file, so that no transaction waits on a slow sender.

    It may be as large as an archive, so check who is sending first.
    """
    request.scope[_LIMIT] = LARGEST_ARCHIVE
    try:
        with tempfile.TemporaryFile() as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
            file.seek(0)
            yield file
    except OSError as error:
        raise Unavailable(_NO_ROOM(cause=error.strerror or str(error))) from error
