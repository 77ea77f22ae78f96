"""What the admin routes answer."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from rouleau.api.responses.campaigns import CampaignSummary
from rouleau.api.responses.common import PageLink
from rouleau.api.responses.entries import Entry


class HostedCampaign(CampaignSummary):
    external_id: str | None
    origin: Annotated[str | None, Field(description="For a fork: its first ancestor's id.")]
    last_activity: Annotated[datetime, Field(description="When its last entry was recorded.")]
    size: Annotated[int, Field(description="Bytes of stored entries, which the quota counts.")]
    frozen: bool
    quota_mb: Annotated[float | None, Field(description="Its own, or null for the server's.")]


class HostedCampaigns(TypedDict):
    campaigns: list[HostedCampaign]
    next: PageLink


class FeedEntry(TypedDict):
    campaign: str
    entry: Entry


class FeedErasure(TypedDict):
    campaign: str
    erased: Literal[True]


class FeedPage(TypedDict):
    items: list[FeedEntry | FeedErasure]
    cursor: Annotated[str, Field(description="The next request's `after`, even with no item.")]
