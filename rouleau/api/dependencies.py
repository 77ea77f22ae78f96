"""FastAPI dependencies: who is asking, and what they sent.

All are `async` and none reads the database, so that a request makes one trip to a thread.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from rouleau.api.parameters import check_query, require_single
from rouleau.application.principal import Principal, authenticate
from rouleau.server.context import AppContext, app_context

T = TypeVar("T")
MEMBER_TOKEN = "memberToken"
_host_token = HTTPBearer(
    scheme_name="hostToken",
    description="ROULEAU_HOST_TOKEN. Where none is set, the request must come from the machine.",
    auto_error=False,
)
_admin_token = HTTPBearer(
    scheme_name="adminToken",
    description="ROULEAU_ADMIN_TOKEN. It also does all that the host token does.",
    auto_error=False,
)


@dataclass
class Caller:
    """The credentials sent to a campaign's route. `authenticate` turns them into a principal."""

    request: Request
    context: AppContext
    access: "Access"
    campaign: str
    token: str
    on_behalf_of: str | None
    was_checked: bool = False
    principal: Principal | None = None

    def authenticate(self) -> Principal:
        """Checks the token, the role and the rate limit. Call it once, in the route's thread."""
        self.was_checked = True
        store = self.context.store
        self.principal = authenticate(store, self.campaign, self.token, self.on_behalf_of)
        if self.access.gm_only:
            self.principal.require_gm()
        if self.access.rate_limited:
            self.context.limiter.charge(self.principal)
        return self.principal

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Runs work in the read queue. A route that is not `async` is run there whole."""
        return await self.context.read_queue.answer(self.request, self.token, work)


class Access(HTTPBearer):
    """The dependency that gives a route its `Caller`.

    It reads the campaign and `On-Behalf-Of` from the request itself, so that the route for
    commands can call it without FastAPI's resolver.
    """

    def __init__(self, *, gm_only: bool = False, rate_limited: bool = False) -> None:
        about = "A member's token, for one campaign."
        super().__init__(scheme_name=MEMBER_TOKEN, description=about, auto_error=False)
        self.gm_only, self.rate_limited = gm_only, rate_limited

    async def __call__(self, request: Request) -> Caller:  # type: ignore[override]
        require_single(request, "On-Behalf-Of", "Authorization")
        bearer = await super().__call__(request)
        acting_for = request.headers.get("on-behalf-of")
        request.state.caller = caller = Caller(
            request=request,
            context=app_context(request),
            access=self,
            campaign=request.path_params["campaign"],
            token=bearer.credentials if bearer else "",
            # Starlette reads a header as Latin-1, and an external id is sent in UTF-8.
            on_behalf_of=acting_for and acting_for.encode("latin-1").decode(errors="replace"),
        )
        check_query(request)
        return caller


async def _host_context(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_host_token)]
) -> AppContext:
    require_single(request, "Authorization")
    context = app_context(request)
    context.require_host(request, bearer.credentials if bearer else None)
    check_query(request)
    return context


async def _host_name(
    context: Annotated[AppContext, Depends(_host_context)],
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_host_token)],
) -> str:
    return "admin token" if bearer and context.is_admin(bearer.credentials) else "host token"


async def _admin_context(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_admin_token)]
) -> AppContext:
    context = app_context(request)
    context.require_admin(bearer.credentials if bearer else None)
    require_single(request, "Authorization")
    check_query(request)
    return context


async def _base_url(request: Request) -> str:
    return app_context(request).base_url(request)


async def _body(request: Request) -> bytes:
    return await request.body()


limited_member = Access(rate_limited=True)
AnyMember = Annotated[Caller, Depends(Access())]
LimitedMember = Annotated[Caller, Depends(limited_member)]
Gm = Annotated[Caller, Depends(Access(gm_only=True))]
LimitedGm = Annotated[Caller, Depends(Access(gm_only=True, rate_limited=True))]
HostContext = Annotated[AppContext, Depends(_host_context)]
"""The app context, for a request that has the host's token."""
HostName = Annotated[str, Depends(_host_name)]
"""Which of the two tokens it was. The host's may be shared, so each has keys of its own."""
AdminContext = Annotated[AppContext, Depends(_admin_context)]
BaseUrl = Annotated[str, Depends(_base_url)]
"""What the link of a new token starts with."""
RawBody = Annotated[bytes, Depends(_body)]
"""Parse it once the sender is known. The application validates it, by the campaign's rules."""
