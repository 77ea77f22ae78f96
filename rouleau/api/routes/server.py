"""What the server says of itself."""

from collections.abc import Callable
from functools import lru_cache

import msgspec
from fastapi import Request, Response

from domain.json import Json
from domain.rules import PACKAGES
from rouleau.api.dependencies import HostContext
from rouleau.api.responses.server import Health, OpenApi, Systems
from rouleau.api.route_docs import host_refusals, media_types, refusals
from rouleau.api.routing import api_router, json_response
from rouleau.application.queries.systems import describe_systems
from rouleau.server import metrics
from rouleau.server.context import app_context
from rouleau.server.streaming import PRIVATE

router = api_router("Server")


@router.get("/v1/systems", response_model=Systems, responses=refusals())
def list_systems() -> Response:
    """Describe each rule system: its commands, sheet fields and house rules."""
    return Response(_encoded(describe_systems, tuple(PACKAGES)), media_type="application/json")


@router.get("/openapi.json", response_model=OpenApi, responses=refusals())
def get_openapi(request: Request) -> Response:
    """Read this document."""
    return Response(_encoded(request.app.openapi, tuple(PACKAGES)), media_type="application/json")


@lru_cache(maxsize=4)
def _encoded(describe: Callable[[], Json], _systems: tuple[str, ...]) -> bytes:
    """A description is slow to make, and changes only with the list of rule systems."""
    return msgspec.json.encode(describe())


@router.get("/healthz", response_model=Health, responses=refusals(503))
def get_health(request: Request) -> Response:
    """Check that the database answers."""
    app_context(request).store.database.ping()
    return json_response(Health(status="ok"))


@router.get(
    "/metrics", response_class=Response, responses=media_types("text/plain") | host_refusals()
)
def get_metrics(context: HostContext) -> Response:
    """Read the metrics of all the workers, in Prometheus's text format."""
    return Response(context.metrics.render(), 200, PRIVATE, metrics.MEDIA_TYPE)
