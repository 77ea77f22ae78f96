"""Answers that are sent as they are made: files, and server-sent events."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import aclosing
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
"""Headers for an answer that is meant for one member."""
EVENTS = "text/event-stream"
_CHUNK = 2**17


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


def download(chunks: Iterator[bytes], media_type: str, filename: str) -> Response:
    """A file to save. Call it in a thread: it reads the start, so a refusal gets its status."""
    start = _gather(chunks)

    async def source() -> AsyncGenerator[bytes, None]:
        try:
            chunk = start
            while chunk:
                yield chunk
                chunk = await run_in_threadpool(_gather, chunks)
        finally:
            getattr(chunks, "close", lambda: None)()

    named = (
        f'filename="{filename}"'
        if quote(filename) == filename
        else f"filename*=UTF-8''{quote(filename)}"
    )
    return _Streamed(source(), media_type, {"content-disposition": f"attachment; {named}"})


def _gather(chunks: Iterator[bytes]) -> bytes:
    gathered = bytearray()
    for chunk in chunks:
        gathered += chunk
        if len(gathered) >= _CHUNK:
            break
    return bytes(gathered)
