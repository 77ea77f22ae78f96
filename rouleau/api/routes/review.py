"""Looking back on what was played."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field
from starlette.responses import Response

from domain.engine.fields import Label, Model, whole
from domain.json import Json
from rouleau.api.operations import CAMPAIGN, Call, Operations
from rouleau.api.queries import IN_DIGITS, Ordinal
from rouleau.application.queries import charts, recaps, statistics
from rouleau.server.streaming import download

route = Operations("Review")


class Period(Model):
    session: Ordinal | None = Field(None, description="One game session, and not all of play.")


class Chart(Period):
    character: Label | None = Field(None, description="That one alone, and not every PC.")
    points: Annotated[int, whole(10, 1000), IN_DIGITS] = Field(200, description="In a series.")


class Telling(Period):
    format: Literal["md", "html", "csv"] = "md"


@route(f"GET {CAMPAIGN}/sessions", "member", answers={200: "Sessions"})
def list_sessions(call: Call) -> Json:
    """List the game sessions."""
    return {"sessions": recaps.sessions(call.principal)}


@route(f"GET {CAMPAIGN}/stats", "member", query=Period, answers={200: "Stats"})
def get_stats(call: Call) -> Json:
    """Count rolls, luck, resources and damage, and test the dice for fairness."""
    return statistics.stats(call.principal, call.query.session)


@route(f"GET {CAMPAIGN}/series", "member", query=Chart, answers={200: "Series"})
def get_series(call: Call) -> Json:
    """Follow each pool through the effective history, for a chart."""
    return charts.series(call.principal, **call.query.model_dump())


@route(
    f"GET {CAMPAIGN}/recap",
    "member",
    query=Telling,
    answers={200: ("text/markdown", "text/html", "text/csv")},
)
def get_recap(call: Call) -> Response:
    """Tell the effective history."""
    wanted = (call.principal, call.query.format, call.query.session)
    told = download(
        recaps.recap(*wanted), recaps.MEDIA_TYPES[call.query.format], recaps.filename(*wanted)
    )
    told.headers["content-security-policy"] = recaps.CONTENT_SECURITY_POLICY
    return told
