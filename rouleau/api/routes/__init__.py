"""Every route, in the order that they are matched and documented."""

from rouleau.api.routes import archives, campaigns, entries, members, review, server, sheets

OPERATIONS = tuple(
    module.route for module in (entries, sheets, review, campaigns, members, archives, server)
)
