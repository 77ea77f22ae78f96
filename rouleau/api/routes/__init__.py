"""Every route of the API, in the order that they are matched and documented."""

from fastapi.routing import APIRoute

from rouleau.api.routes import (
    admin,
    archives,
    batches,
    campaigns,
    entries,
    members,
    redactions,
    review,
    rosters,
    server,
    sheets,
)

_MODULES = (
    entries,
    batches,
    sheets,
    rosters,
    review,
    campaigns,
    members,
    redactions,
    archives,
    admin,
    server,
)
ROUTES = [
    route for module in _MODULES for route in module.router.routes if isinstance(route, APIRoute)
]
