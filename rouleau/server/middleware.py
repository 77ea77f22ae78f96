"""What wraps every request, of the API or the web app: body limit, log, metrics and the 500."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from domain.language.text import Text
from rouleau.application.principal import is_id
from rouleau.server.bodies import size_limited
from rouleau.server.languages import preferred_language
from rouleau.server.logs import log
from rouleau.server.metrics import Metrics
from rouleau.server.problems import problem_response
from rouleau.statuses import InternalError

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_PROBES = ("/healthz", "/metrics")

_INTERNAL_ERROR = Text(
    fr="Rouleau a rencontré une erreur interne. Le journal du serveur en dit plus.",
    en="Rouleau ran into a fault of its own. The server's log says more.",
)


class RequestMiddleware:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, answered, body_unread = time.perf_counter(), False, True

        async def watched_receive() -> Message:
            nonlocal body_unread
            message = await receive()
            body_unread = message.get("more_body", False)
            return message

        async def watched_send(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                self._record(scope, message["status"], time.perf_counter() - started)
                if message["status"] >= 400 and body_unread:
                    await _drain(scope, receive)
            await send(message)

        try:
            await self._app(scope, size_limited(scope, watched_receive), watched_send)
        except ClientDisconnect:
            return
        except Exception:
            if answered:
                # The server then cuts the connection, so the client knows the answer is not whole.
                raise
            log.exception("internal error")
            problem = InternalError(_INTERNAL_ERROR())
            problem.address(preferred_language(HTTPConnection(scope), "en"))
            await problem_response(problem)(scope, receive, watched_send)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's pattern, never the URL, in which a client may have put anything.
        route = getattr(scope.get("route"), "path_format", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.count(method, route, status, seconds)
        level = logging.DEBUG if route in _PROBES and status == 200 else logging.INFO
        if log.isEnabledFor(level):
            fields = {"method": method, "route": route, "status": status}
            named = scope.get("path_params", {})
            if is_id(campaign := named.get("campaign") or named.get("id", "")):
                fields["campaign"] = campaign
            log.log(level, "request", extra={"fields": fields | {"ms": round(seconds * 1000, 1)}})


async def _drain(scope: Scope, receive: Receive) -> None:
    """Discards the rest of a refused body, for a second at most, if the connection will close.

    Closing on a client that is still sending resets it before it reads the refusal.
    """
    headers = Headers(scope=scope)
    closing = headers.get("connection", "").lower() == "close" or scope["http_version"] == "1.0"
    if closing and "expect" not in headers:
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                while (await receive()).get("more_body"):
                    pass
