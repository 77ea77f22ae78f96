"""What the server says of itself."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import msgspec
from starlette.responses import Response

from domain.json import Json
from domain.rules import PACKAGES
from rouleau.api.openapi.systems import describe_systems
from rouleau.api.operations import JSON, PRIVATE, Call, Operations
from rouleau.server import metrics

route = Operations("Server")


@route("GET /v1/systems", "anyone", answers={200: "Systems"})
def list_systems(call: Call) -> Response:
    """Describe each rule system: its commands, sheet fields and house rules."""
    return Response(_encoded(describe_systems, tuple(PACKAGES)), media_type=JSON)


@route("GET /openapi.json", "anyone", answers={200: "OpenApi"})
def get_openapi(call: Call) -> Response:
    """Read this document."""
    return Response(_encoded(call.request.app.openapi, tuple(PACKAGES)), media_type=JSON)


@lru_cache(maxsize=4)
def _encoded(describe: Callable[[], Json], _systems: tuple[str, ...]) -> bytes:
    return msgspec.json.encode(describe())


@route("GET /healthz", "anyone", answers={200: "Health"}, refusals=(503,))
def get_health(call: Call) -> Json:
    """Check that the database answers."""
    call.host.store.database.ping()
    return {"status": "ok"}


@route("GET /metrics", "host", answers={200: ("text/plain",)})
def get_metrics(call: Call) -> Response:
    """Read the metrics of all the workers, in Prometheus's text format."""
    return Response(call.host.metrics.render(), 200, PRIVATE, metrics.MEDIA_TYPE)
