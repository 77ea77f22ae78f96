"""Every route, in the order that they are matched and documented."""

from rouleau.api.routes import campaigns, entries, members, server, sheets

OPERATIONS = (entries.route, sheets.route, campaigns.route, members.route, server.route)
