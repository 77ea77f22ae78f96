"""What the routes of the web app share: their dependencies, their headers and their refusals.

A request takes one trip to a thread. So the dependencies, which run on the event loop, never
touch the database: a `MemberVisitor` is authenticated by the view's first use of `principal`.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from domain.errors import Invalid, Problem, Unauthorized, Unavailable
from domain.language.text import Text
from rouleau.server.context import app_context
from rouleau.server.logs import log_outage
from rouleau.server.read_queue import taking_turns
from rouleau.server.streaming import buffered
from rouleau.statuses import status_of
from rouleau.web import access
from rouleau.web.refusals import refusal_text
from rouleau.web.visitors import MemberVisitor, Visitor

V = TypeVar("V", bound=Visitor)
_MOST_FIELDS = 10_000
_UNREADABLE = Text(fr="Ce formulaire est illisible.", en="This form cannot be read.")


class PageRoute(APIRoute):
    """A route that answers refusals in HTML, and adds the security headers to every answer."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if "GET" in options["methods"]:
            options["methods"] = ["GET", "HEAD"]
        if "{campaign}" in path:
            endpoint = taking_turns(endpoint, "visitor")
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_page(request: Request) -> Response:
            try:
                async with app_context(request).room_for_body(request):
                    response = await handle(request)
                response = await buffered(response)
            except Problem as problem:
                response = await run_in_threadpool(_refusal, request.state.visitor, problem)
            finally:
                # The visitor refers to the request, which would wait for the garbage collector.
                request.state.visitor = None
            for name, value in access.SECURITY_HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return handle_page


def page_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=PageRoute)


async def _anyone(request: Request) -> Visitor:
    return await _with_form(_checked(Visitor(request)))


async def _member(request: Request) -> MemberVisitor:
    return await _with_form(_checked(MemberVisitor(request)))


async def _uploader(request: Request) -> Visitor:
    visitor = _checked(Visitor(request))
    visitor.context.require_host(request, access.host_token(request))
    return visitor


Anyone = Annotated[Visitor, Depends(_anyone)]
Member = Annotated[MemberVisitor, Depends(_member)]
"""For the routes under `access.MEMBER_PATH`."""
Uploader = Annotated[Visitor, Depends(_uploader)]
"""The server's host, sending a file. The body is left for the view to read."""


def _checked(visitor: V) -> V:
    """Refuses a forged POST, and keeps the visitor at hand for wording any refusal."""
    visitor.request.state.visitor = visitor
    if visitor.request.method == "POST":
        access.check_csrf(visitor.request, visitor.token)
    return visitor


async def _with_form(visitor: V) -> V:
    if visitor.request.method == "POST":
        try:
            form = await visitor.request.form(max_files=0, max_fields=_MOST_FIELDS)
        except HTTPException:
            raise Invalid(_UNREADABLE()) from None
        for name, value in form.multi_items():
            visitor.data.append(name, value)
    return visitor


def queued(view: Callable[..., Response]) -> Callable[..., Awaitable[Response]]:
    """Makes a view that writes wait its turn in the write queue, and count against the limit."""

    @wraps(view)
    async def endpoint(visitor: MemberVisitor, **parameters: Any) -> Response:
        def write() -> Response:
            visitor.charge_rate_limit()
            return view(visitor, **parameters)

        return await visitor.context.write_queue.run(visitor.campaign_id, write)

    return endpoint


def done(*, go: str | None = None) -> Response:
    """Tells the page to close its dialog and catch up, or to go elsewhere."""
    return Response(None, 204, {"HX-Redirect": go} if go else {"HX-Trigger": "done"})


def _refusal(visitor: Visitor, problem: Problem) -> Response:
    """A whole page, or a toast if htmx asked. A bad cookie is reported before anything else."""
    request = visitor.request
    problem.address(visitor.browser_language)
    if isinstance(visitor, MemberVisitor):
        try:
            visitor.principal.addressed(problem)
        except Problem as denial:
            return _refusal(Visitor(request), denial)
    if isinstance(problem, Unavailable):
        log_outage(problem)
    signed_out = isinstance(problem, Unauthorized) and "member" in request.path_params
    status, message = status_of(problem), refusal_text(visitor.formatter, problem)
    if "hx-request" in request.headers:
        response = visitor.render("parts/toast.html", status, message=message)
        response.headers.update({"HX-Retarget": "#toast", "HX-Reswap": "innerHTML"})
        if signed_out:
            response.headers["HX-Refresh"] = "true"
    else:
        response = visitor.render("pages/refusal.html", status, message=message, status=status)
        if signed_out:
            access.unlist(request, response, access.MEMBER_PATH.format(**request.path_params))
    return response
