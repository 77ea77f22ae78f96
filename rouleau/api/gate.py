"""Around every request, of the API or the web app: the body limit, the log and the metrics."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from domain.errors import TooLarge
from domain.text import Text
from rouleau.api.logs import log
from rouleau.api.metrics import Metrics
from rouleau.api.problems import Bug, asked_language, problem_response
from rouleau.service.seats import is_id

MEBIBYTE = 2**20
LARGEST_BODY = MEBIBYTE
LARGEST_ARCHIVE = 1024 * MEBIBYTE
_LIMIT = "rouleau.body_limit"
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_ROUTINE = ("/healthz", "/metrics")

_TOO_LARGE = Text(
    fr="Cet envoi dépasse la limite de {size} Mio.", en="This body is over the limit of {size} MiB."
)
_BUG = Text(
    fr="Rouleau a rencontré une erreur interne. Le journal du serveur en dit plus.",
    en="Rouleau ran into a fault of its own. The server's log says more.",
)


def allow_archive(request: HTTPConnection) -> None:
    """Lifts this request's limit to an archive's. Call it once the sender is known."""
    request.scope[_LIMIT] = LARGEST_ARCHIVE


class Gate:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        passage = _Passage(scope, receive, send, self._metrics)
        try:
            await self._app(scope, passage.receive, passage.send)
        except ClientDisconnect:
            return
        except Exception:
            if passage.answered:
                # The server then cuts the connection, so the client knows the answer is not whole.
                raise
            log.exception("internal error")
            bug = Bug(_BUG())
            bug.address(asked_language(HTTPConnection(scope)))
            await problem_response(bug)(scope, receive, passage.send)


class _Passage:
    def __init__(self, scope: Scope, receive: Receive, send: Send, metrics: Metrics) -> None:
        self._scope, self._receive, self._send, self._metrics = scope, receive, send, metrics
        self._headers = Headers(scope=scope)
        self._started = time.perf_counter()
        self._received = 0
        self._more_body = True
        self.answered = False

    async def receive(self) -> Message:
        """Raises `TooLarge`: at once if the body is declared so, else as it goes over."""
        if self.answered:
            return await self._receive()
        if not self._received:
            self._check(int(self._headers.get("content-length", 0)))
        message = await self._receive()
        self._more_body = message.get("more_body", False)
        self._received += len(message.get("body", b""))
        self._check(self._received)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.answered = True
            self._record(message["status"])
            if message["status"] >= 400 and self._more_body:
                await self._hear_out()
        await self._send(message)

    def _check(self, size: int) -> None:
        limit = self._scope.get(_LIMIT, LARGEST_BODY)
        if size > limit and self._scope["method"] not in ("GET", "HEAD"):
            raise TooLarge(_TOO_LARGE(size=limit // MEBIBYTE))

    async def _hear_out(self) -> None:
        """Closing on a client that is still sending resets it before it reads the refusal."""
        closing = self._headers.get("connection", "").lower() == "close"
        if (closing or self._scope["http_version"] == "1.0") and "expect" not in self._headers:
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    while (await self._receive()).get("more_body"):
                        pass

    def _record(self, status: int) -> None:
        # The route's pattern, never the URL, in which a client may have put anything.
        route = getattr(self._scope.get("route"), "path_format", None) or "other"
        method = self._scope["method"] if self._scope["method"] in _METHODS else "other"
        seconds = time.perf_counter() - self._started
        self._metrics.count(method, route, status, seconds)
        level = logging.DEBUG if route in _ROUTINE and status == 200 else logging.INFO
        if log.isEnabledFor(level):
            fields = {"method": method, "route": route, "status": status}
            if is_id(campaign := str(self._scope.get("path_params", {}).get("campaign"))):
                fields["campaign"] = campaign
            fields["ms"] = round(seconds * 1000, 1)
            log.handle(
                log.makeRecord(
                    log.name, level, "", 0, "request", (), None, None, {"fields": fields}
                )
            )
