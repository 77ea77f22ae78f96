"""A campaign's life, from its creation to its erasure."""

from __future__ import annotations

from pydantic import Field
from starlette.responses import Response

from domain.engine.fields import Model, Prose
from domain.json import Json
from rouleau.api.operations import CAMPAIGN, Call, Operations, json_response
from rouleau.application.commands import campaigns

route = Operations("Campaigns")


class Erasure(Model):
    confirm: Prose | None = Field(None, description="The campaign's name. It is required.")


def founded(campaign: Json) -> Response:
    return json_response(campaign, 201, CAMPAIGN.format(campaign=campaign["id"]))


@route("POST /v1/campaigns", "host", body="NewCampaign", answers={201: "CreatedCampaign"})
def create_campaign(call: Call) -> Response:
    """Create a campaign. Its GM's token is shown only this once."""
    return founded(campaigns.create(call.host.store, call.json()))


@route(f"GET {CAMPAIGN}", "member", answers={200: "Campaign"})
def get_campaign(call: Call) -> Json:
    """Read a campaign's settings, and who you are in it."""
    return campaigns.describe(call.principal)


@route(f"DELETE {CAMPAIGN}", "gm", query=Erasure, answers={204: None})
def erase_campaign(call: Call) -> None:
    """Erase a campaign for good."""
    campaigns.erase(call.principal, call.query.confirm)
