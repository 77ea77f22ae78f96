"""Around every request, of the API or the web app: the body limit, the log and the metrics."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from domain.errors import TooLarge
from domain.language.text import Text
from rouleau.application.commands.archives import LARGEST_ARCHIVE
from rouleau.application.principal import is_id
from rouleau.server.logs import log
from rouleau.server.metrics import Metrics
from rouleau.server.problems import Bug, asked_language, problem_response

MEBIBYTE = 2**20
LARGEST_BODY = MEBIBYTE
_LIMIT = "rouleau.body_limit"
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_ROUTINE = ("/healthz", "/metrics")
_Recorder = Callable[[Scope, int, float], None]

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
    def __init__(self, app: ASGIApp, metrics: Metrics, routes: Sequence[BaseRoute]) -> None:
        self._app, self._metrics = app, metrics
        self._patterns = {
            id(route.endpoint if isinstance(route, Route) else route.app): route.path_format
            for route in routes
            if isinstance(route, Route | Mount)
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        passage = _Passage(scope, receive, send, self._record)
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

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's pattern, never the URL, in which a client may have put anything.
        route = self._patterns.get(id(scope.get("endpoint")), "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count(method, route, status, seconds)
        level = logging.DEBUG if route in _ROUTINE and status == 200 else logging.INFO
        if log.isEnabledFor(level):
            fields = {"method": method, "route": route, "status": status}
            if is_id(campaign := scope.get("path_params", {}).get("campaign", "")):
                fields["campaign"] = campaign
            log.log(level, "request", extra={"fields": fields | {"ms": round(seconds * 1000, 1)}})


class _Passage:
    """One request on its way in, and its answer on the way out."""

    def __init__(self, scope: Scope, receive: Receive, send: Send, record: _Recorder) -> None:
        self._scope, self._receive, self._send, self._record = scope, receive, send, record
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
            self._record(self._scope, message["status"], time.perf_counter() - self._started)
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
