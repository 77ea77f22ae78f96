"""Taking a campaign away, bringing one in, and checking that none was tampered with."""

from __future__ import annotations

from typing import Literal

from starlette.responses import Response

from domain.engine.fields import Model
from domain.json import Json
from rouleau.api.operations import ARCHIVE, CAMPAIGN, Call, Operations
from rouleau.api.routes.campaigns import founded
from rouleau.application.commands import archives
from rouleau.application.queries import verifying
from rouleau.formats import archive
from rouleau.formats.compression import gzipped
from rouleau.server.streaming import download

route = Operations("Archives")
LINES, GZIP = archive.MEDIA_TYPE, "application/gzip"


class Packing(Model):
    format: Literal["jsonl", "gzip"] = "jsonl"


@route(f"GET {CAMPAIGN}/archive", "member", query=Packing, answers={200: (LINES, GZIP)})
def export_campaign(call: Call) -> Response:
    """Download the archive: all of it for a GM, and the table's part for anyone else."""
    lines, name = archives.export(call.principal), archive.filename(call.principal.campaign.name)
    if call.query.format == "gzip":
        return download(gzipped(lines), GZIP, f"{name}.gz")
    return download(lines, LINES, name)


@route(
    "POST /v1/imports",
    "host",
    query=archives.Naming,
    body=ARCHIVE,
    answers={201: "CreatedCampaign"},
)
def import_campaign(call: Call) -> Response:
    """Make a campaign from a GM's archive, once it is found whole and sound."""
    return founded(archives.import_archive(call.host.store, call.file, name=call.query.name))


@route(f"POST {CAMPAIGN}/forks", "gm", body="Fork", answers={201: "CreatedCampaign"}, metered=True)
def fork_campaign(call: Call) -> Response:
    """Make a new campaign from this one, up to an entry. Members do not follow."""
    return founded(archives.fork(call.principal, call.json()))


@route(f"GET {CAMPAIGN}/verification", "member", answers={200: "Verification"}, metered=True)
def verify_campaign(call: Call) -> Json:
    """Check the hash chain, and every server die that you may see."""
    return verifying.verify_campaign(call.principal)
