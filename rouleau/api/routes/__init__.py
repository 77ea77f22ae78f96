"""Every route of the API, in the order that they are matched and documented."""

from fastapi.routing import APIRoute

from rouleau.api.routes import (
    archives,
    campaigns,
    entries,
    members,
    review,
    rosters,
    server,
    sheets,
)

ROUTES = [
    route
    for module in (entries, sheets, rosters, review, campaigns, members, archives, server)
    for route in module.router.routes
    if isinstance(route, APIRoute)
]
