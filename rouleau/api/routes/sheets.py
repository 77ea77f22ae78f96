"""The state of the game, now or at a past entry."""

from typing import Annotated, Literal

from fastapi import Path, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from domain.engine.fields import Prose
from rouleau.api.dependencies import AnyMember, Gm
from rouleau.api.parameters import Count, Ordinal, PageSize, QueryModel, Switch, page_link
from rouleau.api.responses.secrets import Secrets
from rouleau.api.responses.sheets import Explanation, Sheet, State
from rouleau.api.route_docs import media_types, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response
from rouleau.application.principal import Principal
from rouleau.application.queries import explaining, reading
from rouleau.printing import printed_sheet

router = api_router("Sheets")
# `path`, because a name may hold a slash.
_CHARACTER = f"{CAMPAIGN}/characters/{{character:path}}"
CharacterName = Annotated[str, Path(description="A character's id or name.")]


class StateQuery(QueryModel):
    at: Count | None = Field(None, description="As the table saw it just after that entry.")
    corrected: Switch = Field(
        False, description="With `at`: that place as history stands today, corrections and all."
    )


class SheetQuery(StateQuery):
    format: Literal["json", "html"] = Field("json", description="`html` is a page to print.")


class ExplainQuery(QueryModel):
    field: Prose = Field(description="A field's name or label. A dot leads into a map.")
    after: Count | None = Field(None, description="The steps that follow that entry.")
    before: Ordinal | None = Field(None, description="The steps just before that entry.")
    latest: Switch = Field(False, description="The last steps, and not the first.")
    limit: PageSize = 100


@router.get(f"{CAMPAIGN}/state", response_model=State, responses=member_refusals())
def get_state(caller: AnyMember, query: Annotated[StateQuery, Query()]) -> Response:
    """Read every sheet, the clock, the encounter and what is waiting."""
    return json_response(reading.state(caller.authenticate(), query.at, query.corrected))


@router.get(f"{CAMPAIGN}/secrets", response_model=Secrets, responses=member_refusals())
def get_secrets(caller: Gm, query: Annotated[StateQuery, Query()]) -> Response:
    """List what the state hides from the table, each with the entry whose reveal would show it."""
    return json_response(reading.secrets(caller.authenticate(), query.at, query.corrected))


@router.get(f"{CAMPAIGN}/explain", response_model=Explanation, responses=member_refusals())
def explain_table_field(
    caller: AnyMember, request: Request, query: Annotated[ExplainQuery, Query()]
) -> Response:
    """List the effective entries that made a field of the whole table what it is, oldest first."""
    return _explanation(caller.authenticate(), request, None, query)


@router.get(f"{_CHARACTER}/explain", response_model=Explanation, responses=member_refusals())
def explain_field(
    caller: AnyMember,
    request: Request,
    character: CharacterName,
    query: Annotated[ExplainQuery, Query()],
) -> Response:
    """List the effective entries that made a field what it is, oldest first."""
    return _explanation(caller.authenticate(), request, character, query)


@router.get(
    _CHARACTER, response_model=Sheet, responses=media_types("text/html") | member_refusals()
)
def get_sheet(
    caller: AnyMember, character: CharacterName, query: Annotated[SheetQuery, Query()]
) -> Response:
    """Read one character's sheet."""
    wanted = (caller.authenticate(), character, query.at, query.corrected)
    if query.format == "html":
        page = printed_sheet(*wanted)
        return HTMLResponse(page.html, headers=page.headers)
    return json_response(reading.sheet(*wanted))


def _explanation(
    principal: Principal, request: Request, character: str | None, query: ExplainQuery
) -> Response:
    page = explaining.explain(principal, character, **query.model_dump())
    after, before = page["next"], page["previous"]
    links = {
        "next": after and page_link(request, query, after=after, before=None, latest=None),
        "previous": before and page_link(request, query, after=None, before=before, latest=None),
    }
    return json_response(page | links)
