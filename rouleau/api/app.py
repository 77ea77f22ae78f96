"""Adds the API to a FastAPI app."""

from functools import partial

from fastapi import FastAPI, Request, Response

from domain.errors import NotFound
from rouleau.api.openapi import document
from rouleau.api.routes import ROUTES
from rouleau.api.routing import ApiRoute
from rouleau.server.problems import NO_ROUTE, wrong_method


def install(app: FastAPI) -> None:
    # Not `include_router`, which matches each request against its routes twice.
    app.router.routes += ROUTES
    # With no method listed, a route takes them all.
    fallback = ApiRoute("/v1/{unknown:path}", _unmatched, methods=[], operation_id="unmatched")
    app.router.routes.append(fallback)
    app.openapi = partial(document, ROUTES)  # type: ignore[method-assign]


async def _unmatched(request: Request) -> Response:
    """Refuses the rest of /v1. FastAPI would redirect a final slash, and allow only one method."""
    matching = [route for route in ROUTES if route.path_regex.match(request.scope["path"])]
    if not matching:
        raise NotFound(NO_ROUTE())
    raise wrong_method({method for route in matching for method in route.methods or ()})
