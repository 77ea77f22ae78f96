"""Characters in and out of a spreadsheet."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from domain.engine.fields import Label
from rouleau.api.dependencies import LimitedGm
from rouleau.api.parameters import QueryModel, Switch
from rouleau.api.responses.rosters import RosterImport
from rouleau.api.route_docs import file_body, media_types, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response
from rouleau.application.queries import rosters
from rouleau.formats.buffers import Buffer
from rouleau.server.rosters import import_upload
from rouleau.server.streaming import download

router = api_router("Rosters")


class ImportRosterQuery(QueryModel):
    preview: Switch = Field(False, description="Record nothing, and give the same answer.")
    worksheet: Label | None = Field(None, description="The only worksheet of a workbook to read.")


class ExportRosterQuery(QueryModel):
    format: rosters.RosterFormat = "csv"
    blank: Switch = Field(False, description="Only the headers, to fill in.")


@router.post(
    f"{CAMPAIGN}/roster",
    response_model=RosterImport,
    responses=member_refusals(409, 413, 429),
    openapi_extra=file_body(),
)
async def import_roster(
    caller: LimitedGm, request: Request, query: Annotated[ImportRosterQuery, Query()]
) -> Response:
    """Make or update characters from CSV, TSV, xlsx or ods, under any Content-Type. For a GM."""
    principal = await run_in_threadpool(caller.authenticate)
    imported = await import_upload(request, principal, query.preview, query.worksheet)
    return json_response(imported.as_json())


@router.get(
    f"{CAMPAIGN}/roster",
    response_class=Response,
    responses=media_types(*rosters.MEDIA_TYPES.values()) | member_refusals(413, 429),
)
def export_roster(caller: LimitedGm, query: Annotated[ExportRosterQuery, Query()]) -> Response:
    """Download the characters in play, with hidden NPCs and the GM's notes. For a GM."""
    file = rosters.export_roster(caller.authenticate(), query.format, blank=query.blank)
    return download(iter(Buffer([file.content])), file.media_type, file.filename)
