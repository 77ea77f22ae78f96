"""The API's route class, and how a route answers."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool

from domain.errors import NotFound, Problem
from rouleau.api.dependencies import Caller
from rouleau.api.parameters import invalid_parameter
from rouleau.server.context import app_context
from rouleau.server.languages import preferred_language
from rouleau.server.problems import NO_ROUTE, problem_response
from rouleau.server.read_queue import taking_turns
from rouleau.server.streaming import PRIVATE, buffered

CAMPAIGN = "/v1/campaigns/{campaign}"
Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def api_router(tag: str) -> APIRouter:
    return APIRouter(
        tags=[tag], route_class=ApiRoute, generate_unique_id_function=lambda route: route.name
    )


def json_response(value: object, status: int = 200, location: str | None = None) -> Response:
    """FastAPI sends a `Response` as it is, without validating it against `response_model`."""
    headers: Mapping[str, str] = PRIVATE | {"location": location} if location else PRIVATE
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def no_content() -> Response:
    return Response(None, 204, PRIVATE)


class ApiRoute(APIRoute):
    """A route that answers each refusal as a problem in its reader's language, and takes HEAD."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if path.startswith(CAMPAIGN):
            endpoint = taking_turns(endpoint, "caller")
        super().__init__(path, endpoint, **options)
        if self.methods and "GET" in self.methods:
            self.methods.add("HEAD")

    def get_route_handler(self) -> Handler:
        return answering_refusals(super().get_route_handler())


def answering_refusals(handler: Handler) -> Handler:
    async def answer(request: Request) -> Response:
        try:
            if "\0" in request.scope["path"]:
                raise NotFound(NO_ROUTE())
            async with app_context(request).room_for_body(request):
                response = await handler(request)
            return await buffered(response)
        except RequestValidationError as failure:
            return await _refuse(request, invalid_parameter(request, failure))
        except Problem as problem:
            return await _refuse(request, problem)
        finally:
            # The caller refers to the request, which would wait for the garbage collector.
            request.state.caller = None

    return answer


async def _refuse(request: Request, problem: Problem) -> Response:
    caller: Caller | None = getattr(request.state, "caller", None)
    if caller and not caller.was_checked:
        # A bad token comes before any other fault, and a good one gives the campaign's language.
        try:
            await run_in_threadpool(caller.authenticate)
        except Problem as refusal:
            problem = refusal
    if caller and caller.principal:
        caller.principal.addressed(problem)
    elif problem.language == "en":
        problem.address(preferred_language(request, "en"))
    return problem_response(problem)
