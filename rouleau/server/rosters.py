"""A roster sent as the body of a request, to the API or to the web app."""

from __future__ import annotations

from starlette.requests import Request

from rouleau.application.commands import rosters
from rouleau.application.principal import Principal
from rouleau.formats.spreadsheets.worksheet import LARGEST_FILE
from rouleau.server.bodies import large_body
from rouleau.server.context import app_context


async def import_upload(
    request: Request, principal: Principal, preview: bool, worksheet: str | None = None
) -> rosters.Imported:
    """The file is received and read before it takes its turn in the write queue."""
    principal.require_gm()
    data = await large_body(request, LARGEST_FILE)
    context, id_ = app_context(request), principal.campaign.id
    roster = await context.read_queue.run(
        id_, "rosters", lambda: rosters.read_file(principal, data, worksheet)
    )
    return await context.write_queue.run(
        id_, lambda: rosters.import_roster(principal, roster, preview)
    )
