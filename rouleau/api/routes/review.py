"""Looking back on what was played: sessions, statistics, charts and recaps."""

from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import Field

from domain.engine.fields import Label, whole
from rouleau.api.dependencies import AnyMember
from rouleau.api.parameters import IN_DIGITS, Ordinal, QueryModel
from rouleau.api.responses.review import Series, Sessions, Stats
from rouleau.api.route_docs import media_types, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response
from rouleau.application.queries import charts, recaps, statistics
from rouleau.server.streaming import download

router = api_router("Review")


class SessionQuery(QueryModel):
    session: Ordinal | None = Field(None, description="One game session, and not all of play.")


class SeriesQuery(SessionQuery):
    character: Label | None = Field(None, description="That one alone, and not every PC.")
    points: Annotated[int, whole(10, 1000), IN_DIGITS] = Field(200, description="In a series.")


class RecapQuery(SessionQuery):
    format: Literal["md", "html", "csv"] = "md"
    style: Literal["full", "story"] = Field(
        "full",
        description="`story` keeps notes, checks, fights in brief, awards and deaths.",
    )


@router.get(f"{CAMPAIGN}/sessions", response_model=Sessions, responses=member_refusals())
def list_sessions(caller: AnyMember) -> Response:
    """List the game sessions."""
    return json_response({"sessions": recaps.sessions(caller.authenticate())})


@router.get(f"{CAMPAIGN}/stats", response_model=Stats, responses=member_refusals())
def get_stats(caller: AnyMember, query: Annotated[SessionQuery, Query()]) -> Response:
    """Count rolls, luck, resources and damage, and test the dice for fairness."""
    return json_response(statistics.stats(caller.authenticate(), query.session))


@router.get(f"{CAMPAIGN}/series", response_model=Series, responses=member_refusals())
def get_series(caller: AnyMember, query: Annotated[SeriesQuery, Query()]) -> Response:
    """Follow each pool through the effective history, for a chart."""
    return json_response(charts.series(caller.authenticate(), **query.model_dump()))


@router.get(
    f"{CAMPAIGN}/recap",
    response_class=Response,
    responses=media_types("text/markdown", "text/html", "text/csv") | member_refusals(),
)
def get_recap(caller: AnyMember, query: Annotated[RecapQuery, Query()]) -> Response:
    """Tell the effective history."""
    wanted = (caller.authenticate(), query.format, query.session, query.style)
    file = download(
        recaps.recap(*wanted), recaps.MEDIA_TYPES[query.format], recaps.filename(*wanted)
    )
    file.headers["content-security-policy"] = recaps.CONTENT_SECURITY_POLICY
    return file
