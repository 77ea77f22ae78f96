"""The Review page: charts, statistics, recaps, and the verification of the log."""

from __future__ import annotations

from starlette.responses import Response

from domain.errors import NotFound
from domain.language.names import name_key
from rouleau.application.queries import charts, recaps, statistics, verifying
from rouleau.server.streaming import download
from rouleau.web.access import MEMBER_PATH
from rouleau.web.charts import charts_of
from rouleau.web.routing import Member, done, page_router

router = page_router(MEMBER_PATH)


@router.get("/review")
def review(visitor: Member) -> Response:
    principal = visitor.principal
    session, character = visitor.number("session"), visitor.text("character")
    is_redrawn = "hx-request" in visitor.request.headers
    try:
        series = charts.series(principal, character, session)
    except NotFound:
        if not is_redrawn:
            raise
        # The session or the character on show has just been undone.
        return done(go=f"{visitor.base}/review")
    return visitor.render(
        "parts/review.html" if is_redrawn else "pages/review.html",
        session=session,
        character=character,
        sessions=recaps.sessions(principal),
        series=series,
        charts=charts_of(series),
        stats=statistics.stats(principal, session),
    )


@router.get("/recap")
def recap(visitor: Member) -> Response:
    principal, session = visitor.principal, visitor.number("session")
    format_, style = (
        name_key(visitor.text("format") or "md"),
        name_key(visitor.text("style") or "full"),
    )
    chunks = recaps.recap(principal, format_, session, style)
    name = recaps.filename(principal, format_, session, style)
    response = download(chunks, recaps.MEDIA_TYPES[format_], name)
    response.headers["Content-Security-Policy"] = recaps.CONTENT_SECURITY_POLICY
    if format_ == "html" and (session or style == "story"):
        del response.headers["Content-Disposition"]
    return response


@router.post("/verify")
def verify(visitor: Member) -> Response:
    visitor.charge_rate_limit()
    return visitor.render(
        "parts/verdict.html", verdict=verifying.verify_campaign(visitor.principal)
    )
