"""A route is declared once. The router and the OpenAPI document are both made from that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Literal, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from domain.errors import Problem
from rouleau.api.bodies import parse_json
from rouleau.api.queries import NoQuery, given_twice
from rouleau.application.principal import Principal
from rouleau.server.context import AppContext

CAMPAIGN = "/v1/campaigns/{campaign}"
JSON = "application/json"
ARCHIVE = "Archive"
"""The body that is a file, and not JSON."""
PRIVATE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}

Access = Literal["anyone", "host", "member", "gm"]


class Call:
    """One request, as a route's function sees it. `seat` is set on a campaign's routes."""

    principal: Principal
    file: BinaryIO
    query: Any

    def __init__(self, host: AppContext, request: Request) -> None:
        self.host, self.request = host, request
        self.path: dict[str, str] = request.path_params
        self.body: bytes | Problem = b""

    @property
    def token(self) -> str | None:
        scheme, _, token = (self.header("Authorization") or "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else None

    def header(self, name: str) -> str | None:
        values = self.request.headers.getlist(name)
        if len(values) > 1:
            raise given_twice(name)
        return values[0] if values else None

    def json(self) -> Any:
        if isinstance(self.body, Problem):
            raise self.body
        return parse_json(self.body)

    def link(self, **changes: object) -> str:
        """The path of this request, with those changes to its query. None takes one out."""
        query = self.query.model_dump(exclude_unset=True) | changes
        kept = {name: value for name, value in query.items() if value is not None}
        return f"{quote(self.request.scope['path'])}?{urlencode(kept)}"


Handler = Callable[[Call], object]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Operation:
    """`body` and `answers` name schemas of the OpenAPI document, or media types."""

    method: str
    path: str
    handler: Handler
    access: Access
    answers: Mapping[int, str | tuple[str, ...] | None]
    """The first status is the usual one."""
    query: type[BaseModel] = NoQuery
    body: str | None = None
    headers: tuple[str, ...] = ()
    refusals: tuple[int, ...] = ()
    """Beyond those that follow from its access, its body and the rate limit."""
    metered: bool = False
    in_turn: Callable[[Call], bool] | None = None
    """Whether this call is a command, which waits in its campaign's lane."""

    @property
    def is_seated(self) -> bool:
        return self.access in ("member", "gm")


@dataclass
class Operations:
    tag: str
    declared: list[Operation] = field(default_factory=list)

    def __call__(self, route: str, access: Access, **details: Any) -> Callable[[H], H]:
        """The function runs in a thread. It returns JSON, None or a whole `Response`."""
        method, path = route.split()

        def declare(handler: H) -> H:
            self.declared.append(Operation(method, path, handler, access, **details))
            return handler

        return declare


def json_response(value: object, status: int = 200, location: str | None = None) -> Response:
    headers = PRIVATE | {"location": location} if location else PRIVATE
    return Response(msgspec.json.encode(value), status, headers, JSON)
