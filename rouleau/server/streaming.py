"""Answers that are sent as they are made: files, and server-sent events."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import aclosing
from functools import partial
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from rouleau.formats.buffers import Buffer
from rouleau.server.context import app_context

PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
"""Headers for an answer that is meant for one member."""
EVENTS = "text/event-stream"
_CHUNK = 2**17
_LARGEST_UNBUFFERED = 2**18


class _Streamed(StreamingResponse):
    """A streaming response that closes its source however it ends."""

    def __init__(
        self, source: AsyncGenerator[bytes, None], media_type: str, headers: Mapping[str, str]
    ) -> None:
        super().__init__(source, 200, {**PRIVATE, **headers}, media_type)
        self._source = source

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._source):
            if scope["method"] == "HEAD":
                await self._source.aclose()
            await super().__call__(scope, receive, send)


def event_stream(events: AsyncGenerator[bytes, None]) -> Response:
    """Sends events that `fastapi.sse.format_sse_event` has framed."""
    # Tells nginx to pass each event on as it comes.
    return _Streamed(events, EVENTS, {"x-accel-buffering": "no"})


async def buffered(response: Response) -> Response:
    """The same answer. A large one waits in a file, where uvicorn would keep it in memory."""
    if len(getattr(response, "body", b"")) <= _LARGEST_UNBUFFERED:
        return response
    body = await run_in_threadpool(Buffer, [bytes(response.body)])

    async def chunks() -> AsyncGenerator[bytes, None]:
        for chunk in body:
            yield chunk

    streamed = _Streamed(chunks(), "", {})
    streamed.status_code, streamed.raw_headers = response.status_code, response.raw_headers
    return streamed


class _Download(_Streamed):
    """Makes each chunk after the first in the campaign's turn, once the last has been sent."""

    def __init__(
        self, chunks: Iterator[bytes], media_type: str, headers: Mapping[str, str]
    ) -> None:
        super().__init__(self._each(_gather(chunks), chunks), media_type, headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        read_queue, campaign = app_context(request).read_queue, request.path_params["campaign"]
        self._in_turn = partial(read_queue.run, campaign, "downloads")
        await super().__call__(scope, receive, send)

    async def _each(self, chunk: bytes, chunks: Iterator[bytes]) -> AsyncGenerator[bytes, None]:
        try:
            while chunk:
                yield chunk
                chunk = await self._in_turn(partial(_gather, chunks))
        finally:
            getattr(chunks, "close", lambda: None)()


def download(chunks: Iterator[bytes], media_type: str, filename: str) -> Response:
    """A file to save. Call it in a thread: it reads the start, so a refusal gets its status."""
    named = (
        f'filename="{filename}"'
        if quote(filename) == filename
        else f"filename*=UTF-8''{quote(filename)}"
    )
    return _Download(chunks, media_type, {"content-disposition": f"attachment; {named}"})


def _gather(chunks: Iterator[bytes]) -> bytes:
    gathered = bytearray()
    for chunk in chunks:
        gathered += chunk
        if len(gathered) >= _CHUNK:
            break
    return bytes(gathered)
