"""Turns a refusal into an RFC 9457 `application/problem+json` response."""

from __future__ import annotations

from collections.abc import Iterable
from http import HTTPStatus

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response

from domain.errors import Invalid, NotFound, Problem, Unavailable
from domain.language.text import Text
from rouleau.server.languages import preferred_language
from rouleau.server.logs import log_outage
from rouleau.statuses import WrongMethod, status_of

MEDIA_TYPE = "application/problem+json"
_RETRY_SECONDS = 2

NO_ROUTE = Text(
    fr="Il n'y a rien à cette adresse. /openapi.json décrit les routes.",
    en="There is nothing at this address. /openapi.json describes the routes.",
)
_WRONG_METHOD = Text(
    fr="Cette adresse ne prend que ces méthodes : {allowed}.",
    en="This address takes only these methods: {allowed}.",
)
_UNREADABLE = Text(fr="Cette demande est illisible.", en="This request cannot be read.")


def wrong_method(methods: Iterable[str]) -> WrongMethod:
    allowed = sorted(methods)
    return WrongMethod(_WRONG_METHOD(allowed=allowed), allowed=allowed)


def problem_response(problem: Problem) -> Response:
    status = status_of(problem)
    body = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": problem.code,
        "detail": problem.detail,
    } | {name: value for name, value in problem.extra.items() if value not in (None, "")}
    headers = {"content-language": problem.language, "cache-control": "no-store"}
    if status == 401:
        headers["www-authenticate"] = "Bearer"
    elif status in (429, 503):
        headers["retry-after"] = str(problem.extra.get("retry_after", _RETRY_SECONDS))
    elif "allowed" in problem.extra:
        headers["allow"] = ", ".join(problem.extra["allowed"])
    if isinstance(problem, Unavailable):
        log_outage(problem)
    return Response(msgspec.json.encode(body), status, headers, MEDIA_TYPE)


async def answer_exception(request: HTTPConnection, error: Exception) -> Response:
    """The app's exception handler, for what no route has answered itself."""
    if isinstance(error, Problem):
        return problem_response(error)
    assert isinstance(error, HTTPException)
    problem: Problem = Invalid(_UNREADABLE())
    if error.status_code == 404:
        problem = NotFound(NO_ROUTE())
    elif error.status_code == 405:
        problem = wrong_method((error.headers or {}).get("Allow", "GET").split(", "))
    problem.address(preferred_language(request, "en"))
    return problem_response(problem)
