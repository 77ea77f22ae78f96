"""Exporting, importing, forking and verifying a campaign."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response

from rouleau.api.dependencies import (
    AnyMember,
    BaseUrl,
    HostContext,
    HostName,
    LimitedGm,
    LimitedMember,
    RawBody,
)
from rouleau.api.idempotency import TOKEN_KEY, IdempotencyKey
from rouleau.api.parameters import QueryModel
from rouleau.api.responses.campaigns import CreatedCampaign, Verification
from rouleau.api.route_docs import (
    ANY_FILE,
    file_body,
    host_refusals,
    json_body,
    media_types,
    member_refusals,
)
from rouleau.api.routes.campaigns import created
from rouleau.api.routing import CAMPAIGN, api_router, json_response
from rouleau.application.commands import archives
from rouleau.application.queries import verifying
from rouleau.formats import archive
from rouleau.formats.compression import gzipped
from rouleau.formats.json_reader import parse_json
from rouleau.server.bodies import uploaded
from rouleau.server.streaming import download

router = api_router("Archives")
_GZIP = "application/gzip"


class ExportQuery(QueryModel):
    format: Literal["jsonl", "gzip"] = "jsonl"


class ImportQuery(archives.Naming, QueryModel):
    pass


@router.get(
    f"{CAMPAIGN}/archive",
    response_class=Response,
    # The third is never sent. A client generator that knows neither of the others needs it.
    responses=media_types(archive.MEDIA_TYPE, _GZIP, ANY_FILE) | member_refusals(),
)
def export_campaign(caller: AnyMember, query: Annotated[ExportQuery, Query()]) -> Response:
    """Download the archive: all of it for a GM, and the table's part for anyone else."""
    principal = caller.authenticate()
    lines, name = archives.export(principal), archives.filename(principal)
    if query.format == "gzip":
        return download(gzipped(lines), _GZIP, f"{name}.gz")
    return download(lines, archive.MEDIA_TYPE, name)


@router.post(
    "/v1/imports",
    status_code=201,
    response_model=CreatedCampaign,
    responses=host_refusals(409, 413),
    openapi_extra=file_body() | TOKEN_KEY,
)
async def import_campaign(
    context: HostContext,
    host: HostName,
    request: Request,
    query: Annotated[ImportQuery, Query()],
    key: IdempotencyKey,
    base: BaseUrl,
) -> Response:
    """Make a campaign from a GM's archive: JSON Lines, or gzip of it, under any Content-Type."""
    async with uploaded(request) as file:
        imported = await context.run_import(
            lambda: archives.import_archive(
                context.store, file, **query.model_dump(), key=key, sender=host
            )
        )
    return created(imported, base)


@router.post(
    f"{CAMPAIGN}/forks",
    status_code=201,
    response_model=CreatedCampaign,
    responses=member_refusals(409, 413, 429),
    openapi_extra=json_body("Fork") | TOKEN_KEY,
)
def fork_campaign(caller: LimitedGm, body: RawBody, key: IdempotencyKey, base: BaseUrl) -> Response:
    """Make a new campaign from this one, up to an entry. Members do not follow. For a GM only."""
    return created(archives.fork(caller.authenticate(), parse_json(body), key), base)


@router.get(f"{CAMPAIGN}/verification", response_model=Verification, responses=member_refusals(429))
def verify_campaign(caller: LimitedMember) -> Response:
    """Check the hash chain, and every server die that you may see."""
    return json_response(verifying.verify_campaign(caller.authenticate()))
