"""Every refusal as RFC 9457 has it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from http import HTTPStatus

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response

from domain.errors import Invalid, NotFound, Problem, Unavailable
from domain.language.text import Language, Text
from rouleau.server.logs import log_outage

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
_KNOWN_LANGUAGE = re.compile(r"(?:^|,)\s*(fr|en)\b", re.IGNORECASE)


class BadHttp(Problem):
    code, status = "bad_request", 400


class WrongMethod(Problem):
    code, status = "method_not_allowed", 405

    @classmethod
    def allowing(cls, methods: Iterable[str]) -> WrongMethod:
        allowed = sorted(methods)
        return cls(_WRONG_METHOD(allowed=allowed), allowed=allowed)


class Bug(Problem):
    code, status = "internal_error", 500


def problem_response(problem: Problem) -> Response:
    body = {
        "type": "about:blank",
        "title": HTTPStatus(problem.status).phrase,
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
    } | {name: value for name, value in problem.extra.items() if value not in (None, "")}
    headers = {"content-language": problem.language, "cache-control": "no-store"}
    if problem.status == 401:
        headers["www-authenticate"] = "Bearer"
    elif problem.status in (429, 503):
        headers["retry-after"] = str(problem.extra.get("retry_after", _RETRY_SECONDS))
    elif "allowed" in problem.extra:
        headers["allow"] = ", ".join(problem.extra["allowed"])
    if isinstance(problem, Unavailable):
        log_outage(problem)
    return Response(msgspec.json.encode(body), problem.status, headers, MEDIA_TYPE)


def asked_language(request: HTTPConnection) -> Language:
    """For a refusal that comes before any campaign is known."""
    first = _KNOWN_LANGUAGE.search(request.headers.get("accept-language", ""))
    return "fr" if first and first[1].lower() == "fr" else "en"


async def answer_exception(request: HTTPConnection, error: Exception) -> Response:
    """For what is raised outside the API's own routes."""
    if isinstance(error, Problem):
        return problem_response(error)
    assert isinstance(error, HTTPException)
    problem: Problem = Invalid(_UNREADABLE())
    if error.status_code == 404:
        problem = NotFound(NO_ROUTE())
    elif error.status_code == 405:
        problem = WrongMethod.allowing((error.headers or {}).get("Allow", "GET").split(", "))
    problem.address(asked_language(request))
    return problem_response(problem)
