"""The Roster page: characters in from a spreadsheet, after a preview, and out to one."""

from __future__ import annotations

from functools import partial

from fastapi.concurrency import run_in_threadpool
from starlette.responses import Response

from rouleau.application.principal import Principal
from rouleau.application.queries.rosters import export_roster
from rouleau.formats.buffers import Buffer
from rouleau.formats.rosters.wording import read_as
from rouleau.formats.spreadsheets.worksheet import BadRoster
from rouleau.server.rosters import import_upload
from rouleau.server.streaming import download
from rouleau.statuses import status_of
from rouleau.web.access import MEMBER_PATH
from rouleau.web.routing import Member, done, page_router

router = page_router(MEMBER_PATH)
_PREVIEW = "parts/roster_preview.html"


@router.get("/roster")
def roster(visitor: Member) -> Response:
    visitor.principal.require_gm()
    return visitor.render("pages/roster.html")


@router.get("/roster/file")
def roster_file(visitor: Member) -> Response:
    is_csv, blank = visitor.text("format") == "csv", bool(visitor.text("blank"))
    visitor.charge_rate_limit()
    file = export_roster(visitor.principal, "csv" if is_csv else "xlsx", blank=blank)
    return download(iter(Buffer([file.content])), file.media_type, file.filename)


@router.post("/roster")
async def upload_roster(visitor: Member) -> Response:
    """The file is the body. Nothing is recorded until it is sent again, with `confirm`."""

    def admitted() -> Principal:
        visitor.charge_rate_limit()
        return visitor.principal

    principal, confirmed = await run_in_threadpool(admitted), bool(visitor.text("confirm"))
    try:
        imported = await import_upload(visitor.request, principal, preview=not confirmed)
    except BadRoster as refusal:
        faults = [one["detail"] for one in refusal.extra.get("faults", ())] or [refusal.detail]
        return await run_in_threadpool(visitor.render, _PREVIEW, status_of(refusal), faults=faults)
    if confirmed:
        return done(go=visitor.base)
    worded = partial(read_as, principal.system)
    return await run_in_threadpool(visitor.render, _PREVIEW, imported=imported, read_as=worded)
