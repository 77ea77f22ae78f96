"""Taking stock: charts, luck, recaps, and the check of the whole record."""

from __future__ import annotations

from starlette.responses import Response

from rouleau.application.queries import charts, recaps, statistics, verifying
from rouleau.server.streaming import download
from rouleau.web.charts import charts_of
from rouleau.web.routing import SEAT, Pages
from rouleau.web.visitors import Visitor

pages = Pages()


@pages.get(f"{SEAT}/review")
def review(visitor: Visitor) -> Response:
    principal, session, character = (
        visitor.principal,
        visitor.number("session"),
        visitor.text("character"),
    )
    series = charts.series(principal, character, session)
    return visitor.show(
        "pages/review.html",
        session=session,
        character=character,
        sessions=recaps.sessions(principal),
        series=series,
        charts=charts_of(series),
        stats=statistics.stats(principal, session),
    )


@pages.get(f"{SEAT}/recap")
def recap(visitor: Visitor) -> Response:
    principal, session, format_ = (
        visitor.principal,
        visitor.number("session"),
        visitor.text("format") or "md",
    )
    chunks = recaps.recap(principal, format_, session)
    name = recaps.filename(principal, format_, session)
    response = download(chunks, recaps.MEDIA_TYPES[format_], name)
    response.headers["Content-Security-Policy"] = recaps.CONTENT_SECURITY_POLICY
    if format_ == "html" and session:
        del response.headers["Content-Disposition"]
    return response


@pages.post(f"{SEAT}/verify", costly=True)
def verify(visitor: Visitor) -> Response:
    return visitor.show("parts/verdict.html", verdict=verifying.verify_campaign(visitor.principal))
