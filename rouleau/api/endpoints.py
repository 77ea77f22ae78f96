"""From a request to a route's function and back, with a single trip to a thread."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from domain.errors import NotFound, Problem, TooLarge
from rouleau.api.operations import ARCHIVE, PRIVATE, Call, Operation, Operations, json_response
from rouleau.api.queries import read_query
from rouleau.application.principal import authenticate
from rouleau.server.bodies import uploaded
from rouleau.server.context import AppContext
from rouleau.server.languages import preferred_language
from rouleau.server.problems import NO_ROUTE, problem_response, wrong_method


def routes_for(host: AppContext, groups: Iterable[Operations]) -> list[Route]:
    paths: dict[str, dict[str, Operation]] = {}
    for group in groups:
        for operation in group.declared:
            paths.setdefault(operation.path, {})[operation.method] = operation
    # Whatever else is asked under /v1 is refused as the API refuses, not as the web app does.
    paths["/v1/{unknown:path}"] = {}
    return [_Named(path, _Endpoint(host, methods)) for path, methods in paths.items()]


class _Named(Route):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self
        await super().handle(scope, receive, send)


class _Endpoint:
    def __init__(self, host: AppContext, methods: dict[str, Operation]) -> None:
        self._host = host
        self._methods = methods | ({"HEAD": methods["GET"]} if "GET" in methods else {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        call = Call(self._host, Request(scope, receive))
        try:
            response = await self._answer(call)
        except Problem as problem:
            if hasattr(call, "principal"):
                call.principal.addressed(problem)
            elif problem.language == "en":
                problem.address(preferred_language(call.request, "en"))
            response = problem_response(problem)
        await response(scope, receive, send)

    async def _answer(self, call: Call) -> Response:
        request = call.request
        if not self._methods or "\0" in request.scope["path"]:
            raise NotFound(NO_ROUTE())
        operation = self._methods.get(request.method)
        if operation is None:
            raise wrong_method(self._methods)
        if operation.access == "host":
            self._host.require_host(request, call.token)
        work = partial(_carry_out, operation, call)
        if operation.body == ARCHIVE:
            async with uploaded(request) as call.file:
                return await run_in_threadpool(work)
        if operation.body:
            try:
                call.body = await request.body()
            except TooLarge as refusal:
                # Raised once the sender is known, to be told in their campaign's language.
                call.body = refusal
        if operation.in_turn and operation.in_turn(call):
            return await self._host.write_queue.run(call.path["campaign"], work)
        return await run_in_threadpool(work)


def _carry_out(operation: Operation, call: Call) -> Response:
    if operation.is_seated:
        member = call.header("On-Behalf-Of")
        call.principal = authenticate(call.host.store, call.path["campaign"], call.token, member)
    if operation.access == "gm":
        call.principal.require_gm()
    if operation.metered:
        call.host.limiter.charge(call.principal)
    # Probes and crawlers add what they like to the addresses that are open to all.
    if operation.access != "anyone":
        call.query = read_query(operation.query, call.request.scope["query_string"])
    answer, status = operation.handler(call), next(iter(operation.answers))
    if isinstance(answer, Response):
        return answer
    return Response(None, status, PRIVATE) if answer is None else json_response(answer, status)
