"""What the server says of itself."""

from __future__ import annotations

from starlette.responses import Response

from domain.state import Json
from rouleau.api import metrics
from rouleau.api.operations import PRIVATE, Call, Operations

route = Operations("Server")


@route("GET /healthz", "anyone", answers={200: "Health"}, refusals=(503,))
def get_health(call: Call) -> Json:
    """Check that the database answers."""
    call.host.store.database.ping()
    return {"status": "ok"}


@route("GET /metrics", "host", answers={200: ("text/plain",)})
def get_metrics(call: Call) -> Response:
    """Read the metrics of all the workers, in Prometheus's text format."""
    return Response(call.host.metrics.render(), 200, PRIVATE, metrics.MEDIA_TYPE)
