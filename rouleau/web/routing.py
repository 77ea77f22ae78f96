"""From a request to a page's function and back. Every refusal comes out as HTML."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from domain.errors import Invalid, Problem, Unauthorized, Unavailable
from domain.language.text import Text
from rouleau.application.principal import authenticate
from rouleau.application.store import Store
from rouleau.server.bodies import uploaded
from rouleau.server.context import app_context
from rouleau.server.logs import log_outage
from rouleau.web import access
from rouleau.web.visitors import Stranger, Visitor

SEAT = "/c/{campaign}/{member}"
_MOST_FIELDS = 10_000
_UNREADABLE = Text(fr="Ce formulaire est illisible.", en="This form cannot be read.")
_NO_SEAT = Text(
    fr="Ce navigateur n'a pas, ou n'a plus, sa place à cette table. Ouvrez le lien que le MJ "
    "vous a donné, ou demandez-lui-en un nouveau.",
    en="This browser has no seat at this table, or no longer does. Open the link that the GM "
    "gave you, or ask for a new one.",
)
V = TypeVar("V", bound=Callable[..., Response])


class Page(NamedTuple):
    """One that `writes` waits its turn. It counts against the rate limit, as a `costly` one does.

    An `upload` is also given the body.
    """

    method: str
    path: str
    view: Callable[..., Response]
    writes: bool = False
    costly: bool = False
    upload: bool = False


class Pages(list[Page]):
    """A view under `SEAT` takes a `Visitor`, and any other a `Stranger`."""

    def get(self, path: str) -> Callable[[V], V]:
        return partial(self._add, "GET", path)

    def post(
        self, path: str, *, writes: bool = False, costly: bool = False, upload: bool = False
    ) -> Callable[[V], V]:
        return partial(self._add, "POST", path, writes=writes, costly=costly, upload=upload)

    def _add(self, method: str, path: str, view: V, **options: bool) -> V:
        self.append(Page(method, path, view, **options))
        return view


def routes_for(store: Store, parts: Iterable[Pages]) -> list[Route]:
    return [
        Route(
            page.path,
            partial(_answer, store, page),
            methods=[page.method],
            name=page.view.__name__,
            include_in_schema=False,
        )
        for pages in parts
        for page in pages
    ]


def done(*, go: str | None = None) -> Response:
    """Tells the page to close its dialog and catch up, or to go elsewhere."""
    return Response(None, 204, {"HX-Redirect": go} if go else {"HX-Trigger": "done"})


async def _answer(store: Store, page: Page, request: Request) -> Response:
    asker: Any = Stranger(request, store, MultiDict(request.query_params.multi_items()))
    try:
        if page.path.startswith(SEAT):
            asker = await run_in_threadpool(_seated, asker)
        if page.method == "POST":
            access.require_own_page(request, asker.token)
        response = await _carry_out(page, asker)
    except Problem as problem:
        response = await run_in_threadpool(_refusal, asker, problem)
    for name, value in access.HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _seated(stranger: Stranger) -> Visitor:
    request = stranger.request
    token = request.cookies.get(access.SEAT_COOKIE, "")
    try:
        principal = authenticate(stranger.store, request.path_params["campaign"], token)
    except Unauthorized:
        raise Unauthorized(_NO_SEAT()) from None
    if principal.member.id != request.path_params["member"]:
        raise Unauthorized(_NO_SEAT())
    return Visitor(stranger, principal, token)


async def _carry_out(page: Page, asker: Any) -> Response:
    request, host = asker.request, app_context(asker.request)
    if page.upload:
        host.require_host(request, access.host_token(request))
        async with uploaded(request) as file:
            return await run_in_threadpool(page.view, asker, file)
    if page.method == "POST":
        try:
            form = await request.form(max_files=0, max_fields=_MOST_FIELDS)
        except HTTPException:
            raise Invalid(_UNREADABLE()) from None
        asker.data = MultiDict([*asker.data.multi_items(), *form.multi_items()])
    if page.writes or page.costly:
        host.limiter.charge(asker.principal)
    if page.writes:
        return await host.write_queue.run(asker.principal.campaign.id, partial(page.view, asker))
    return await run_in_threadpool(page.view, asker)


def _refusal(asker: Stranger, problem: Problem) -> Response:
    request = asker.request
    unseated = problem.status == 401 and "member" in request.path_params
    if isinstance(asker, Visitor):
        asker.principal.addressed(problem)
    else:
        problem.address(asker.say.language)
    if isinstance(problem, Unavailable):
        log_outage(problem)
    message = asker.say.refusal(problem)
    if "hx-request" not in request.headers:
        page = asker.show("pages/refusal.html", problem.status, message=message, problem=problem)
        if unseated:
            access.forget(request, page, SEAT.format(**request.path_params), token=False)
        return page
    response = asker.show("parts/toast.html", problem.status, message=message)
    response.headers.update({"HX-Retarget": "#toast", "HX-Reswap": "innerHTML"})
    if unseated:
        response.headers["HX-Refresh"] = "true"
    return response
