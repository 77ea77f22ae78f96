"""For whoever runs the server: every campaign, its limits, and the feed of all their entries."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import Header, Path, Query, Request, Response
from pydantic import Field

from domain.engine.fields import Label, Prose
from rouleau.api.dependencies import AdminContext, BaseUrl, RawBody
from rouleau.api.idempotency import TOKEN_KEY, IdempotencyKey
from rouleau.api.parameters import PageSize, QueryModel, page_link, require_single
from rouleau.api.responses.admin import FeedPage, HostedCampaign, HostedCampaigns
from rouleau.api.responses.campaigns import InvitedMember
from rouleau.api.route_docs import json_body, refusals
from rouleau.api.routing import api_router, json_response, no_content
from rouleau.api.server_sent_events import HEARTBEAT, LAST_EVENT, OPEN, data_event
from rouleau.application.commands import admin, campaigns, members
from rouleau.application.queries import admin_feed
from rouleau.formats.json_reader import parse_json
from rouleau.links import with_link
from rouleau.server.admin_feed import follow_feed
from rouleau.server.streaming import EVENTS, event_stream

router = api_router("Admin")
_CAMPAIGNS = "/v1/admin/campaigns"
_CAMPAIGN = f"{_CAMPAIGNS}/{{id}}"
_REFUSALS = (401, 422, 503)
CampaignId = Annotated[str, Path(alias="id", description="A campaign's id.")]


class CampaignsQuery(QueryModel):
    after: Label | None = Field(None, description="As `next` gives it.")
    limit: PageSize = 100
    q: Prose | None = Field(
        None, description="Words that must all be in its name or external id, or be its id."
    )
    external_id: Label | None = None


class AdminEraseQuery(QueryModel):
    confirm: Prose | None = Field(None, description="If given, it must be the campaign's name.")


class FeedQuery(QueryModel):
    after: Prose | None = Field(None, description="A cursor. With none, it is the beginning.")
    limit: PageSize = 100
    view: admin_feed.View = "table"


@router.get(_CAMPAIGNS, response_model=HostedCampaigns, responses=refusals(*_REFUSALS))
def admin_list_campaigns(
    context: AdminContext, request: Request, query: Annotated[CampaignsQuery, Query()]
) -> Response:
    """List the campaigns, oldest first."""
    found, after = admin.search(context.store, **query.model_dump())
    link = after and page_link(request, query, after=after)
    return json_response({"campaigns": found, "next": link})


@router.get(_CAMPAIGN, response_model=HostedCampaign, responses=refusals(404, *_REFUSALS))
def admin_get_campaign(context: AdminContext, id_: CampaignId) -> Response:
    """Read one campaign's size and limits."""
    return json_response(admin.overview(admin.principal_in(context.store, id_).campaign))


@router.patch(
    _CAMPAIGN,
    response_model=HostedCampaign,
    responses=refusals(404, 409, 413, *_REFUSALS),
    openapi_extra=json_body("AdminChanges"),
)
def admin_change_campaign(context: AdminContext, id_: CampaignId, body: RawBody) -> Response:
    """Freeze or thaw a campaign, or set its quota or its external id."""
    return json_response(admin.change(admin.principal_in(context.store, id_), parse_json(body)))


@router.delete(_CAMPAIGN, status_code=204, responses=refusals(404, *_REFUSALS))
def admin_erase_campaign(
    context: AdminContext, id_: CampaignId, query: Annotated[AdminEraseQuery, Query()]
) -> Response:
    """Erase a campaign for good."""
    principal = admin.principal_in(context.store, id_)
    campaigns.erase(principal, principal.campaign.name if query.confirm is None else query.confirm)
    return no_content()


@router.post(
    f"{_CAMPAIGN}/members",
    status_code=201,
    response_model=InvitedMember,
    responses=refusals(404, 409, 413, *_REFUSALS),
    openapi_extra=json_body("NewMember") | TOKEN_KEY,
)
def admin_invite_member(
    context: AdminContext, id_: CampaignId, body: RawBody, key: IdempotencyKey, base: BaseUrl
) -> Response:
    """Add a member, as a GM would. With the role `gm`, it is the way back from a lost token."""
    principal = admin.principal_in(context.store, id_)
    return json_response(
        with_link(members.invite(principal, parse_json(body), key), base, id_), 201
    )


@router.get(
    "/v1/admin/feed",
    response_model=FeedPage,
    responses={200: {"content": {EVENTS: {}}}} | refusals(*_REFUSALS),
)
def admin_read_feed(
    context: AdminContext,
    request: Request,
    query: Annotated[FeedQuery, Query()],
    last_event: Annotated[
        str | None, Header(alias=LAST_EVENT, description="A cursor, which comes before `after`.")
    ] = None,
) -> Response:
    """Read every entry of every campaign: a page or, on `Accept`, server-sent events."""
    require_single(request, LAST_EVENT)
    written, field = (last_event, LAST_EVENT) if last_event else (query.after, "after")
    after = admin_feed.read_cursor(context.store, written, field)
    if EVENTS in request.headers.get("accept", "").lower():
        return event_stream(_events(follow_feed(context, after, query.limit, query.view)))
    items, cursor = admin_feed.page(context.store, after, query.limit, query.view)
    return json_response({"items": [item for _, item in items], "cursor": str(cursor)})


async def _events(pages: AsyncGenerator[admin_feed.FeedPage, None]) -> AsyncGenerator[bytes, None]:
    yield OPEN
    async with aclosing(pages):
        async for page in pages:
            yield b"".join(data_event(cursor, item) for cursor, item in page.items) or HEARTBEAT
