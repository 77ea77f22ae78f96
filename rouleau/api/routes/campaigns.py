"""Creating, reading, renaming and erasing a campaign."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from domain.engine.fields import Prose
from domain.json import Json
from rouleau.api.dependencies import AnyMember, BaseUrl, Gm, HostContext, HostName, RawBody
from rouleau.api.idempotency import TOKEN_KEY, IdempotencyKey
from rouleau.api.parameters import QueryModel
from rouleau.api.responses.campaigns import Campaign, CreatedCampaign
from rouleau.api.route_docs import host_refusals, json_body, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response, no_content
from rouleau.application.commands import campaigns
from rouleau.formats.json_reader import parse_json
from rouleau.links import with_link

router = api_router("Campaigns")


class EraseQuery(QueryModel):
    confirm: Prose | None = Field(None, description="The campaign's name. It is required.")


def created(campaign: Json, base: str) -> Response:
    return json_response(with_link(campaign, base), 201, CAMPAIGN.format(campaign=campaign["id"]))


@router.post(
    "/v1/campaigns",
    status_code=201,
    response_model=CreatedCampaign,
    responses=host_refusals(409, 413),
    openapi_extra=json_body("NewCampaign") | TOKEN_KEY,
)
def create_campaign(
    context: HostContext, host: HostName, body: RawBody, key: IdempotencyKey, base: BaseUrl
) -> Response:
    """Create a campaign. Its GM's token is shown only this once."""
    return created(campaigns.create(context.store, parse_json(body), key, host), base)


@router.get(CAMPAIGN, response_model=Campaign, responses=member_refusals())
def get_campaign(caller: AnyMember) -> Response:
    """Read a campaign's settings, and who you are in it."""
    return json_response(campaigns.describe(caller.authenticate()))


@router.patch(
    CAMPAIGN,
    response_model=Campaign,
    responses=member_refusals(413),
    openapi_extra=json_body("CampaignChanges"),
)
def change_campaign(caller: Gm, body: RawBody) -> Response:
    """Rename a campaign, or set its time zone. For a GM only."""
    return json_response(campaigns.change(caller.authenticate(), parse_json(body)))


@router.delete(CAMPAIGN, status_code=204, responses=member_refusals())
def erase_campaign(caller: Gm, query: Annotated[EraseQuery, Query()]) -> Response:
    """Erase a campaign for good. For a GM only."""
    campaigns.erase(caller.authenticate(), query.confirm)
    return no_content()
